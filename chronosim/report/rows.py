"""A metric's figures as rows, which both the first page's chart and the explorer draw."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chronosim.metrics import Change, Comparison
from chronosim.report.findings.baseline import losses
from chronosim.report.names import values_name
from chronosim.report.subject import Subject
from chronosim.report.wording import thing_name
from chronosim.stats import Estimate
from chronosim.studies import Arm


class Row(NamedTuple):
    name: str
    players: int
    value: Estimate
    comparison: Comparison | None = None  # with the baseline, or with the fair share


def most_moved(subject: Subject, arms: Sequence[Arm], names: Sequence[str], most: int) -> list[Arm]:
    """In their own order: the baselines, and as many of the arms that move these metrics most as there is room for."""

    def moved(arm: Arm) -> float:
        effects = filter(None, (subject.measures.effect(arm, n, name) for n in subject.players for name in names))
        sizes = (abs(each.estimate.value) / each.metric.noticeable for each in effects)
        return math.inf if arm.is_baseline else round(max(sizes, default=0), 9)

    kept = {arm.label for arm in sorted(arms, key=moved, reverse=True)[:most]}
    return [arm for arm in arms if arm.label in kept]


def arm_rows(subject: Subject, arm: Arm, metric: str, name: str) -> Iterator[Row]:
    """One for each player count."""
    for players in subject.players:
        if value := subject.measures.value(arm, players, metric):
            yield Row(name, players, value, subject.measures.effect(arm, players, metric))


def step_rows(subject: Subject, change: Change, metric: str) -> dict[float | str, Row]:
    """By the value of a varied number, each against the first."""
    rows: dict[float | str, Row] = {}
    names = {value: values_name([(change.name, value)]) for value in change.values}
    for value, arm in zip(change.values[1:], change.arms[1:], strict=False):
        if step := subject.step(change.arms[0], arm, change.players, metric):
            first = change.values[0]
            rows.setdefault(first, Row(names[first], change.players, step.old))
            rows[value] = Row(names[value], change.players, step.new, step)
    return rows


def loss_rows(subject: Subject, metric: str) -> list[Row]:
    return [Row(thing_name(barred), n, loss.new, loss) for (barred, n), loss in losses(subject, metric).items()]
