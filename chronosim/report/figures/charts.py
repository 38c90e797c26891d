"""The kinds of panel that reports draw, each an SVG that is the same byte for byte every time."""

import io
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics import grouped
from chronosim.report.escape import one_line
from chronosim.report.page import Panel
from chronosim.stats import ALPHA, Estimate, Interval

ROW_WIDTH = 640  # points, for all the panels that stand side by side
BACKING = {"color": "white", "pad": 0}  # so that the dashed line doesn't cross a name
_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "chronosim",
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a name is a dollar
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Dot(NamedTuple):
    panel: str  # its title
    name: str
    estimate: Estimate
    filled: bool
    reference: float | None = None  # where its panel has a dashed line


class Line(NamedTuple):
    name: str
    points: Mapping[Any, Estimate]  # by their place along the axis; if any is a word, they are spaced evenly
    ringed: object = None  # the place of a point to mark


def limits(values: Iterable[float | None]) -> Interval:
    """A range that holds those of the values that are finite, so that several panels can have one scale."""
    ends = [value for value in values if value is not None and math.isfinite(value)]
    low, high = min(ends, default=0), max(ends, default=0)
    pad = (high - low) * 0.08 or 0.1
    return low - pad, high + pad


def dots(rows: Sequence[Dot], axis: str, share: bool) -> list[Panel]:
    """A dot and an interval for each row, under its name. The panels stand side by side, and have one scale."""
    reach = limits(end for _, _, each, _, reference in rows for end in (each.low, each.value, each.high, reference))
    panels, drawn = grouped(rows, lambda row: row.panel), []
    width = ROW_WIDTH / max(2, min(len(panels), 4))
    for title, own in panels.items():
        with canvas(title, width, 58 + 26 * len(own)) as axes:
            axes.set(xlim=reach, ylim=(len(own) - 0.6, -0.7), yticks=[], xlabel=label(axis, int(width / 5)))
            axes.spines.left.set_visible(False)
            if share:
                axes.xaxis.set_major_formatter(_percent)
            for reference in {row.reference for row in own} - {None}:
                axes.axvline(reference, color="grey", linewidth=0.8, linestyle="--")
            axes.hlines(range(len(own)), *reach, color="gainsboro", linewidth=0.7, zorder=0)
            names = labels([row.name for row in own], int(width / 4.8))
            for place, (_, _, estimate, filled, _) in enumerate(own):
                axes.text(reach[0], place - 0.22, names[place], fontsize=8, in_layout=False, bbox=BACKING)
                colour = "C0" if filled else "grey"
                axes.plot(np.clip([estimate.low, estimate.high], *reach), [place, place], color=colour)
                axes.plot(estimate.value, place, "o", color=colour, markerfacecolor=colour if filled else "white")
            drawn.append(finish(axes, f"{title}: {axis}, for {', '.join(row.name for row in own)}"))
    return drawn


def lines(title: str, series: Sequence[Line], axis: str, share: bool) -> Panel:
    """Estimates along an axis, with a line for each series. Shares are drawn from 0."""
    with canvas(title, ROW_WIDTH / 2, 205) as axes:
        axes.set_xlabel(label(axis, 60))
        axes.locator_params("x", integer=True)
        axes.grid(axis="y", alpha=0.4)
        if share:
            axes.yaxis.set_major_formatter(_percent)
            axes.axhline(0, color="grey", linewidth=0.8)
        for (name, points, ringed), marker in zip(series, cycle("osD^")):
            steps, values = np.array(list(points)), np.array([each.value for each in points.values()])
            reach = np.transpose([each.reach(ALPHA) for each in points.values()])
            curve, *_ = axes.errorbar(steps, values, reach, marker=marker, markersize=3.5, label=label(name))
            ring = [step == ringed for step in points]
            axes.plot(steps[ring], values[ring], "o", markersize=12, fillstyle="none", color=curve.get_color())
        axes.legend(frameon=False)
        return finish(axes, f"{title}, by {axis}")


def _percent(share: float, _: int) -> str:
    return f"{round(100 * share, 9) + 0:g}%"


@contextmanager
def canvas(title: str, width: float, height: float) -> Iterator[Any]:
    """The axes of a new panel, in the report's style whatever the user's own settings. Sizes are in points."""
    # Importing matplotlib fails if MPLBACKEND names a backend that isn't installed, as it does under a notebook.
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    import matplotlib.figure
    import matplotlib.style

    if backend:
        os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend  # for the user's own plots; ours need none

    # These are Okabe and Ito's colours, which stay apart under every common colour blindness.
    with matplotlib.style.context(["default", "seaborn-v0_8-colorblind", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # browsers draw it
        axes = matplotlib.figure.Figure((width / 72, height / 72), layout="constrained").subplots()
        axes.set_title(label(title, int(width / 6.5)), loc="left", fontsize=9.5, fontweight="bold")
        axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
        yield axes


def finish(axes: Any, alt: str) -> Panel:
    """The drawn panel; `alt` describes it to a reader who can't see it."""
    text = io.StringIO()
    axes.figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    # A browser's own sans-serif type looks better than the one that the panel was laid out in, and is no wider.
    return Panel(text.getvalue().replace("'DejaVu Sans', ", ""), alt)


def label(text: str, most: int = 40) -> str:
    """A user's name as a label of at most so many characters. Its end is kept, since that is where names differ."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\N{HORIZONTAL ELLIPSIS}{text[-(most - most // 2) :]}"


def labels(names: Sequence[str], most: int = 40) -> list[str]:
    """Names as labels. If cutting them would make two alike, they are numbered, and lose the start that they share."""
    if len({label(name, most) for name in names}) < len(set(names)):
        start = os.path.commonprefix([name for name in names if len(name) > most])  # noqa: RUF071 (these are no paths)
        names = [f"{number} {name.removeprefix(start)}" for number, name in enumerate(names, 1)]
    return [label(name, most) for name in names]
