"""The kinds of panel that reports draw. Call them inside `drawing()`."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chronosim.metrics import Estimate, Metric, scale
from chronosim.report.figures.canvas import BLUE, GREY, MARKERS, PALE, PALETTE, canvas, finish, label, labels
from chronosim.report.page import Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Limits = tuple[float, float]
ROW_WIDTH = 690  # points, for all the panels that stand side by side
LINES_SIZE = (350, 215)


class Dot(NamedTuple):
    name: str
    estimate: Estimate | None
    filled: bool = True


class Line(NamedTuple):
    name: str
    estimates: Sequence[Estimate | None]
    ringed: int | None = None  # the place of a point to mark


def drawn(metric: Metric, estimate: Estimate | None) -> Estimate | None:
    """An estimate in the unit of a chart's axis."""
    return estimate.scaled(scale(metric)) if estimate else None


def limits(estimates: Iterable[Estimate | None], *include: float) -> Limits:
    """A range that holds these intervals and values, for panels that share an axis."""
    ends = [end for e in estimates if e for end in (e.low, e.value, e.high) if math.isfinite(end)] + list(include)
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    pad = (high - low) * 0.08 or abs(high) * 0.1 or 1.0
    return low - pad, high + pad


def dots(
    title: str,
    rows: Sequence[Dot],
    reach: Limits,
    axis: str,
    reference: float | None = None,
    percent: bool = False,
    among: int = 4,
) -> Panel:
    """A dot and an interval for each row, under its name, against a dashed reference. It is one `among` so many."""
    width = ROW_WIDTH / max(2, min(among, 4))
    axes = canvas(title, width, 58 + 26 * len(rows), left=12)
    axes.set(xlim=reach, ylim=(len(rows) - 0.6, -0.7), yticks=[], xlabel=label(axis, int(width / 4.8)))
    axes.spines["left"].set_visible(False)
    _ticks(axes.xaxis, percent)
    if reference is not None:
        axes.axvline(reference, color=GREY, linewidth=0.8, linestyle="--")
    axes.plot([*reach, math.nan] * len(rows), np.repeat(range(len(rows)), 3), color=PALE, linewidth=0.7, zorder=0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.3}
    for place, name in enumerate(labels([row.name for row in rows], int(width / 4.8))):
        axes.text(reach[0], place - 0.22, name, fontsize=8, bbox=backing)
    for filled in (False, True):
        shown = [(place, row.estimate) for place, row in enumerate(rows) if row.estimate and row.filled == filled]
        if shown:
            places, colour = [place for place, _ in shown], BLUE if filled else GREY
            ends, along = _whiskers(places, [estimate for _, estimate in shown], reach)
            axes.plot(ends, along, color=colour, linewidth=1.4)
            face = colour if filled else "white"
            axes.plot([e.value for _, e in shown], places, "o", color=colour, markerfacecolor=face, markersize=4.5)
    return finish(axes, f"{title}: {axis}, for {', '.join(row.name for row in rows)}")


def lines(
    title: str,
    steps: Sequence[float | str],
    series: Sequence[Line],
    reach: Limits,
    axis: str,
    reference: float | None = None,
    percent: bool = False,
) -> Panel:
    """Estimates along an axis, with a line for each series. If any step is a word, the steps are spaced evenly."""
    axes = canvas(title, *LINES_SIZE)
    words = any(isinstance(step, str) for step in steps)
    places = [float(step if isinstance(step, int | float) and not words else place) for place, step in enumerate(steps)]
    _steps(axes, places, [step if isinstance(step, str) else f"{step:g}" for step in steps])
    axes.set(ylim=reach, xlabel=label(axis, 60))
    axes.grid(axis="y")
    _ticks(axes.yaxis, percent)
    if reference is not None:
        axes.axhline(reference, color=GREY, linewidth=0.8, linestyle="--")
    curves = []
    for index, line in enumerate(series):
        shown = [(place, estimate) for place, estimate in zip(places, line.estimates, strict=True) if estimate]
        at, estimates = [place for place, _ in shown], [estimate for _, estimate in shown]
        colour, marker = PALETTE[index % len(PALETTE)], MARKERS[index % len(MARKERS)]
        ends, along = _whiskers(at, estimates, reach)
        axes.plot(along, ends, color=colour, linewidth=1)
        values, size = [estimate.value for estimate in estimates], 3.5 if len(at) < 25 else 1.5
        curves += axes.plot(at, values, color=colour, marker=marker, markersize=size, linewidth=1.3)
        if line.ringed is not None and (point := line.estimates[line.ringed]):
            ring = (places[line.ringed], point.value)
            axes.plot(*ring, "o", markersize=10 + 2 * index, markerfacecolor="none", color=colour, clip_on=False)
    axes.legend(curves, labels([line.name for line in series], 28), frameon=False, fontsize=8.5, labelspacing=0.2)
    return finish(axes, f"{title}, by {axis}")


def _fitting(names: Sequence[str]) -> list[tuple[int, str]]:
    """The names to write along the bottom, with their places: all of them if they fit, or else every so many."""
    every = math.ceil(len(names) * (1 + min(8, max(map(len, names)))) / 32)
    return list(enumerate(labels(names, max(8, 32 // len(names)))))[::every]


def _whiskers(places: Sequence[float], estimates: Sequence[Estimate], reach: Limits) -> tuple[list[float], list[float]]:
    """The intervals as one broken line: their ends, and where each stands."""
    ends = [end for e in estimates for end in (max(e.low, reach[0]), min(e.high, reach[1]), math.nan)]
    return ends, [float(place) for place in places for _ in range(3)]


def _steps(axes: "Axes", places: Sequence[float], names: Sequence[str]) -> None:
    shown = _fitting(names)
    axes.set_xticks([places[place] for place, _ in shown], [name for _, name in shown])
    pad = (max(places) - min(places)) * max(0.05, 0.3 / len(places)) or 1.0
    axes.set_xlim(min(places) - pad, max(places) + pad)


def _ticks(axis: "Axis", percent: bool) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda value, _: f"{round(value, 9) + 0:g}{'%' if percent else ''}".replace("-", "\N{MINUS SIGN}")
    )
