"""Estimates as the cells of a table, and the tables that several sections share."""

from collections.abc import Iterable
from dataclasses import replace

from chronosim.metrics import Comparison, Estimate, Key, Metric, amount, number, places, span
from chronosim.report.page import Cell, Table
from chronosim.report.subject import Subject
from chronosim.report.wording import at
from chronosim.studies import Arm

BLANK = Cell("\N{EN DASH}")
CLEAR = "Bold marks a clear difference: more than chance gives, even among so many comparisons."
POINTS = "A difference between shares is in percentage points."
TINT = 0.35


def value_cell(
    metric: Metric, estimate: Estimate | None, bar: float | None = None, fair: Comparison | None = None
) -> Cell:
    """A value above its interval. `bar` is the value that fills the bar, and `fair` marks a clear departure."""
    if estimate is None:
        return BLANK
    text = amount(metric, estimate.value, places(metric, estimate))
    length = None if not bar else min(1.0, max(0.0, estimate.value / bar))
    below = span(metric, estimate) if estimate.high else ""
    return Cell(text, below, bool(fair and fair.clear), _tint(fair), length)


def effect_cell(metric: Metric, comparison: Comparison | None) -> Cell:
    """A difference above its interval."""
    if comparison is None:
        return BLANK
    if comparison.same:
        return Cell("same")
    return replace(difference_cell(metric, comparison.estimate), strong=comparison.clear, shade=_tint(comparison))


def difference_cell(metric: Metric, estimate: Estimate) -> Cell:
    text = number(metric, estimate.value, places(metric, estimate), signed=True)
    return Cell(text, span(metric, estimate, signed=True))


def fair_cell(subject: Subject, arm: Arm, players: int, name: str) -> Cell:
    """A value that is marked where it clearly isn't the fair one."""
    value = subject.measures.value(arm, players, name)
    fair = subject.measures.comparisons.get(Key("fair", arm.label, players, name))
    return value_cell(subject.metric(name), value, fair=fair) if value else BLANK


def by_count(subject: Subject, caption: str, names: Iterable[str], arm: Arm | None = None) -> Table:
    """The main arm's metrics, a row for each that it has, with a column for each player count."""
    rows: list[list[str | Cell]] = []
    for name in names:
        values = [subject.measures.value(arm or subject.main, count, name) for count in subject.players]
        if any(values):
            metric = subject.metric(name)
            rows.append([metric.title, *(value_cell(metric, value) for value in values)])
    return Table(caption, ["", *map(at, subject.players)], rows)


def _tint(comparison: Comparison | None) -> float:
    if comparison is None or not comparison.clear:
        return 0.0
    return TINT if comparison.estimate.value > 0 else -TINT
