"""The kinds of panel that reports draw."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics import grouped
from chronosim.report.figures.canvas import canvas, finish, label, labels
from chronosim.report.page import Panel
from chronosim.stats import ALPHA, Estimate, Interval

ROW_WIDTH = 640  # points, for all the panels that stand side by side
BACKING = {"color": "white", "pad": 0}  # so that the dashed line doesn't cross a name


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
