"""The kinds of panel that reports draw. Call them inside `drawing()`."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from chronosim.metrics import Estimate, Metric, scale
from chronosim.report.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALE,
    PALETTE,
    canvas,
    finish,
    label,
    labels,
)
from chronosim.report.page import Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Limits = tuple[float, float]
LARGE = (330, 200)  # points, for a panel that stands alone


class Dot(NamedTuple):
    name: str
    estimate: Estimate | None
    filled: bool = True


class Line(NamedTuple):
    name: str
    estimates: Sequence[Estimate | None]


class Square(NamedTuple):
    text: str
    shade: float  # from -1 (orange) to 1 (blue)
    marked: bool = False
    framed: bool = False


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
    bars: bool = False,
) -> Panel:
    """A dot and an interval for each row, under its name, against a dashed reference or on a bar from zero."""
    axes = canvas(title, height=58 + 26 * len(rows), left=8)
    axes.set(xlim=reach, ylim=(len(rows) - 0.6, -0.7), yticks=[], xlabel=axis)
    axes.spines["left"].set_visible(False)
    _ticks(axes.xaxis, percent)
    if reference is not None:
        axes.axvline(reference, color=GREY, linewidth=0.8, linestyle="--")
    if not bars:
        axes.plot([*reach, math.nan] * len(rows), np.repeat(range(len(rows)), 3), color=PALE, linewidth=0.7, zorder=0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.3}
    for place, name in enumerate(labels([row.name for row in rows], 42)):
        axes.text(reach[0], place - 0.22, name, fontsize=8, bbox=backing)
    for filled in (False, True):
        shown = [(place, row.estimate) for place, row in enumerate(rows) if row.estimate and row.filled == filled]
        if shown:
            places, colour = [place for place, _ in shown], BLUE if filled else GREY
            ends, along = _whiskers(places, [estimate for _, estimate in shown], reach)
            if bars:
                axes.barh(places, [estimate.value for _, estimate in shown], height=0.3, color=colour, alpha=0.35)
            axes.plot(ends, along, color=colour, linewidth=1.4)
            face = colour if filled else "white"
            axes.plot([e.value for _, e in shown], places, "o", color=colour, markerfacecolor=face, markersize=4.5)
    return finish(axes, f"{title}: {axis}, for {', '.join(row.name for row in rows)}")


def lines(
    title: str,
    steps: Sequence[float] | Sequence[str],
    series: Sequence[Line],
    reach: Limits,
    axis: str,
    reference: float | None = None,
    percent: bool = False,
    large: bool = False,
) -> Panel:
    """Estimates along an axis. Steps that are words are spaced evenly, and not joined.

    A large panel names its lines; small ones share the colours of `legend`.
    """
    axes = canvas(title, *LARGE) if large else canvas(title)
    words = any(isinstance(step, str) for step in steps)
    places = [float(step if isinstance(step, int | float) and not words else place) for place, step in enumerate(steps)]
    _steps(axes, places, [step if isinstance(step, str) else f"{step:g}" for step in steps])
    axes.set(ylim=reach, xlabel=label(axis, 38))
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
        curves += axes.plot(at, values, color=colour, marker=marker, markersize=size, linewidth=0 if words else 1.3)
    if large:
        axes.legend(curves, labels([line.name for line in series], 20), frameon=False, fontsize=8, labelspacing=0.2)
    return finish(axes, f"{title}, by {axis}")


def legend(names: Sequence[str]) -> list[tuple[str, str]]:
    """The colours that `lines` and `stacks` give to their series."""
    return [(PALETTE[index % len(PALETTE)], name) for index, name in enumerate(names)]


def stacks(title: str, names: Sequence[str], parts: Sequence[Sequence[float]], axis: str) -> Panel:
    """A bar for each name, of parts in the colours of `legend`; `parts` is by part, then by name."""
    axes = canvas(title, *LARGE, left=52)
    start, longest = np.zeros(len(names)), float(np.sum(parts, axis=0).max())
    for index, part in enumerate(parts):
        axes.barh(range(len(names)), part, left=start, color=PALETTE[index], edgecolor="white", height=0.7)
        for place, size in enumerate(part):
            if size > 0.07 * longest:
                ink = "white" if PALETTE[index] in (BLUE, GREEN) else INK
                axes.text(start[place] + size / 2, place, f"{size:.0f}", ha="center", va="center", color=ink, size=8)
        start += part
    axes.set_yticks(range(len(names)), labels(names, 11))
    axes.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5))
    _ticks(axes.xaxis, percent=False)
    return finish(axes, f"{title}, for {', '.join(names)}")


def heat(
    title: str, across: tuple[str, Sequence[str]], down: tuple[str, Sequence[str]], squares: Sequence[Sequence[Square]]
) -> Panel:
    """A grid by two keys, each with its values. Where the figures wouldn't fit, a dot marks a square instead."""
    from matplotlib.colors import to_rgb

    rows, columns = len(down[1]), len(across[1])
    left = 22 + 5 * min(9, max(map(len, down[1])))
    axes = canvas(title, height=56 + min(max(24 * rows, 72), 170), left=left)
    shades = np.array([[square.shade for square in row] for row in squares])[:, :, None]
    full = np.where(shades > 0, to_rgb(BLUE), to_rgb(ORANGE))
    picture = 0.96 + (full - 0.96) * np.abs(shades) * np.where(shades > 0, 0.62, 0.9)
    axes.imshow(picture.repeat(8, axis=0).repeat(8, axis=1), interpolation="none", aspect="auto", origin="lower",
                extent=(-0.5, columns - 0.5, -0.5, rows - 0.5))  # fmt: skip
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(-0.5, rows - 0.5))
    _margins(axes, across, down, left)
    cells = [(x, y, square) for y, row in enumerate(squares) for x, square in enumerate(row)]
    if rows <= 10 and columns * (2 + max(len(square.text) for *_, square in cells)) <= 36:
        for x, y, square in cells:
            text, weight = (square.text + "*", "bold") if square.marked else (square.text, "normal")
            axes.text(x, y, text, ha="center", va="center_baseline", fontsize=8.5, fontweight=weight)
    elif marked := [(x, y) for x, y, square in cells if square.marked]:
        axes.plot(*zip(*marked, strict=True), ".", color=INK, markersize=2.5)
    for x, y, square in cells:
        if square.framed:
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * 0.47 + (x, y)
            axes.plot(*corners.T, color=INK, linewidth=1.1)
    return finish(axes, f"{title}: a heat map by {across[0]} and {down[0]}")


def _margins(axes: "Axes", across: tuple[str, Sequence[str]], down: tuple[str, Sequence[str]], left: float) -> None:
    """Label a grid with plain text, since a report has dozens of grids and real axes double the time of each."""
    from matplotlib.figure import Figure
    from matplotlib.transforms import offset_copy

    figure = axes.get_figure()
    assert isinstance(figure, Figure)

    def write(x: float, y: float, right: float, up: float, text: str, **style: Any) -> None:
        shifted = offset_copy(axes.transData, figure, right, up, "points")
        axes.text(x, y, text, transform=shifted, fontsize=8.5, **style)

    axes.set_axis_off()
    for place, name in _fitting(across[1]):
        write(place, -0.5, 0, -11, name, ha="center")
    for place, name in list(enumerate(labels(down[1], 9)))[:: math.ceil(len(down[1]) / 12)]:
        write(-0.5, place, -4, -3, name, ha="right")
    write(len(across[1]) / 2 - 0.5, -0.5, 0, -24, label(across[0], 34), ha="center", color=GREY)
    upright = {"ha": "center", "rotation": 90, "rotation_mode": "anchor", "color": GREY}
    write(-0.5, len(down[1]) / 2 - 0.5, 12 - left, 0, label(down[0], 26), **upright)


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

    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda value, _: f"{round(value, 9) + 0:g}{'%' if percent else ''}".replace("-", "\N{MINUS SIGN}")
    )
