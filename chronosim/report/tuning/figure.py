"""Figures of candidates against their targets: a dot and an interval for each condition, over the range allowed."""

import math
from collections.abc import Iterator, Sequence

from chronosim.metrics import Condition, Evidence, scale
from chronosim.report.figures.canvas import BLUE, RED, canvas, drawing, finish, label
from chronosim.report.figures.charts import drawn, limits
from chronosim.report.page import Figure, Panel
from chronosim.report.targets import shown_as
from chronosim.report.wording import at, few
from chronosim.tuning import Solution

ALLOWED = "#cfe8dd"
MOST_ROWS = 25


def figures(solution: Solution) -> Iterator[Figure]:
    """One for each target, with a panel for before, after and each other setting."""
    part = solution.part
    trials = [*([solution.before] if solution.after.changes else []), solution.after, *solution.repeats]
    groups: dict[tuple[int, bool], list[Condition]] = {}
    for condition in part.conditions:
        groups.setdefault((condition.target, shown_as(condition).share), []).append(condition)
    for number, group in enumerate((group for group in groups.values() if len(group) <= MOST_ROWS), 1):
        rows = [[finding for finding in trial.evidence if finding.condition in group] for trial in trials]
        unit = shown_as(group[0])
        ends = [end * scale(unit) for each in group for end in (each.low, each.high) if math.isfinite(end)]
        reach = limits((drawn(unit, each.answer.estimate) for row in rows for each in row), *ends)
        with drawing():
            panels = [
                _panel(f"after, {trial.name}" if trial in solution.repeats else trial.name, row, reach)
                for trial, row in zip(trials, rows, strict=True)
                if row
            ]
        titles = few(list(dict.fromkeys(each.metric.title for each in group)))
        yield Figure(
            f"players-{'-'.join(map(str, part.counts))}-target-{number}",
            f"{titles}, on fresh deals, with 95% intervals.",
            panels,
            [(ALLOWED, "allowed"), (BLUE, "dot: inside"), (RED, "cross: outside")],
        )


def _panel(title: str, findings: Sequence[Evidence], reach: tuple[float, float]) -> Panel:
    conditions = [finding.condition for finding in findings]
    several_metrics = len({each.metric.name for each in conditions}) > 1
    several_counts = len({each.players for each in conditions}) > 1
    names = [_row_name(each, several_metrics, several_counts) for each in conditions]
    unit, left = shown_as(conditions[0]), 14 + 5.2 * max(map(len, names))
    axes = canvas(title, width=150 + left, height=62 + 20 * len(findings), left=left)
    for place, finding in enumerate(findings):
        condition = finding.condition
        low, high, start, end = (
            min(max(limit * scale(unit), reach[0]), reach[1])
            for limit in (condition.low, condition.high, *finding.answer.ends)
        )
        axes.barh(place, high - low, left=low, height=1, color=ALLOWED)
        colour = BLUE if finding.inside else RED
        axes.plot([start, end], [place, place], color=colour, linewidth=1.4)
        axes.plot(finding.value * scale(unit), place, "o" if finding.inside else "X", color=colour, markersize=5)
    axis = "%" if unit.share else ""
    if conditions[0].across:
        axis = f"{axis} from the average".strip()
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=reach, ylim=(len(names) - 0.5, -0.5), xlabel=axis)
    axes.locator_params(axis="x", nbins=5)
    return finish(axes, f"{title}: {', '.join(names)} against the range allowed")


def _row_name(condition: Condition, several_metrics: bool, several_counts: bool) -> str:
    if not several_counts:
        return label(condition.metric.title, 24)
    return f"{label(condition.metric.title, 20)}, {condition.players}p" if several_metrics else at(condition.players)
