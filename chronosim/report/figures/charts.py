"""The kinds of panel that reports draw."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chronosim.metrics import grouped
from chronosim.report.figures.canvas import BLUE, GREY, MARKERS, PALE, PALETTE, canvas, drawing, finish, label, labels
from chronosim.report.page import Panel
from chronosim.stats import Estimate

if TYPE_CHECKING:
    from matplotlib.axis import Axis

Limits = tuple[float, float]
ROW_WIDTH = 690  # points, for all the panels that stand side by side
LINES_SIZE = (350, 215)


class Dot(NamedTuple):
    panel: str  # its title
    name: str
    estimate: Estimate
    filled: bool
    reference: float | None = None  # where its panel has a dashed line


class Line(NamedTuple):
    name: str
    estimates: Sequence[Estimate | None]
    ringed: int | None = None  # the place of a point to mark


def limits(estimates: Iterable[Estimate | None], *include: float) -> Limits:
    """A range that holds these intervals and values, for panels that share an axis."""
    ends = [end for e in estimates if e for end in (e.low, e.value, e.high) if math.isfinite(end)] + list(include)
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    pad = (high - low) * 0.08 or abs(high) * 0.1 or 0.1
    return low - pad, high + pad


def dots(rows: Sequence[Dot], axis: str, share: bool) -> list[Panel]:
    """A dot and an interval for each row, under its name. The panels stand side by side, and have one scale."""
    reach = limits((row.estimate for row in rows), *(row.reference for row in rows if row.reference is not None))
    panels = grouped(rows, lambda row: row.panel)
    width = ROW_WIDTH / max(2, min(len(panels), 4))
    return [_dots(title, own, reach, axis, share, width) for title, own in panels.items()]


@drawing()
def _dots(title: str, rows: Sequence[Dot], reach: Limits, axis: str, share: bool, width: float) -> Panel:
    axes = canvas(title, width, 58 + 26 * len(rows), left=12)
    axes.set(xlim=reach, ylim=(len(rows) - 0.6, -0.7), yticks=[], xlabel=label(axis, int(width / 4.8)))
    axes.spines["left"].set_visible(False)
    _ticks(axes.xaxis, share)
    for reference in {row.reference for row in rows if row.reference is not None}:
        axes.axvline(reference, color=GREY, linewidth=0.8, linestyle="--")
    axes.hlines(range(len(rows)), *reach, color=PALE, linewidth=0.7, zorder=0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.3}
    names = labels([row.name for row in rows], int(width / 4.8))
    for place, (_, _, estimate, filled, _) in enumerate(rows):
        axes.text(reach[0], place - 0.22, names[place], fontsize=8, bbox=backing)
        colour, face = (BLUE, BLUE) if filled else (GREY, "white")
        axes.plot(np.clip([estimate.low, estimate.high], *reach), [place, place], color=colour, linewidth=1.4)
        axes.plot(estimate.value, place, "o", color=colour, markerfacecolor=face, markersize=4.5)
    return finish(axes, f"{title}: {axis}, for {', '.join(row.name for row in rows)}")


@drawing()
def lines(
    title: str,
    steps: Sequence[float | str],
    series: Sequence[Line],
    reach: Limits,
    axis: str,
    reference: float | None = None,
    share: bool = False,
) -> Panel:
    """Estimates along an axis, with a line for each series. If any step is a word, the steps are spaced evenly."""
    axes = canvas(title, *LINES_SIZE, left=36)
    words = any(isinstance(step, str) for step in steps)
    places = [float(step if isinstance(step, int | float) and not words else place) for place, step in enumerate(steps)]
    names = [step if isinstance(step, str) else f"{step:g}" for step in steps]
    every = math.ceil(len(names) * (1 + max(map(len, names))) / 32)  # so that they fit along the bottom
    axes.set_xticks(places[::every], names[::every])
    axes.set(ylim=reach, xlabel=label(axis, 60), xmargin=0.1)
    axes.grid(axis="y")
    _ticks(axes.yaxis, share)
    if reference is not None:
        axes.axhline(reference, color=GREY, linewidth=0.8, linestyle="--")
    curves = []
    for index, line in enumerate(series):
        shown = [(at, e.value, e.low, e.high) for at, e in zip(places, line.estimates, strict=True) if e]
        at, values, *ends = np.reshape(shown, (-1, 4)).T
        colour, marker = PALETTE[index % len(PALETTE)], MARKERS[index % len(MARKERS)]
        axes.vlines(at, *np.clip(ends, *reach), color=colour, linewidth=1)
        size = 3.5 if len(at) < 25 else 1.5
        curves += axes.plot(at, values, color=colour, marker=marker, markersize=size, linewidth=1.3)
        if line.ringed is not None and (point := line.estimates[line.ringed]):
            ring = (places[line.ringed], point.value)
            axes.plot(*ring, "o", markersize=10 + 2 * index, markerfacecolor="none", color=colour, clip_on=False)
    axes.legend(curves, labels([line.name for line in series], 28), frameon=False, fontsize=8.5, labelspacing=0.2)
    return finish(axes, f"{title}, by {axis}")


def _ticks(axis: "Axis", share: bool) -> None:
    from matplotlib.ticker import MaxNLocator

    scale, unit = (100, "%") if share else (1, "")
    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(scale * value, 9) + 0:g}{unit}".replace("-", "\N{MINUS SIGN}"))
