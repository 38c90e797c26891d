"""A metric's figures as rows, which both the first page's chart and the explorer draw."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from chronosim.metrics import Comparison, Key, Metric
from chronosim.report.changes import Change
from chronosim.report.findings.baseline import losses
from chronosim.report.names import row_name
from chronosim.report.subject import Subject
from chronosim.report.wording import thing_name
from chronosim.stats import Estimate
from chronosim.studies import Arm

POOLED = "all variants together"


class Row(NamedTuple):
    players: int
    name: str
    value: Estimate
    reference: float | None  # what its difference is from, such as the baseline's value or the fair share
    comparison: Comparison | None
    blind: bool = False


def most_moved(subject: Subject, arms: Sequence[Arm], names: Sequence[str], most: int) -> list[Arm]:
    """In their own order: the baselines, and as many of the arms that move these metrics most as there is room for."""

    def moved(arm: Arm) -> float:
        effects = ((name, subject.measures.effect(arm, n, name)) for n in subject.players for name in names)
        sizes = (abs(each.estimate.value) / subject.metric(name).noticeable for name, each in effects if each)
        return math.inf if arm.label == arm.baseline else round(max(sizes, default=0), 9)

    kept = {arm.label for arm in sorted(arms, key=moved, reverse=True)[:most]}
    return [arm for arm in arms if arm.label in kept]


def variant_rows(subject: Subject, arms: Sequence[Arm], metric: Metric) -> list[Row]:
    measures, rows = subject.measures, []
    for players in subject.players:
        for arm in arms:
            if value := measures.value(arm, players, metric.name):
                fair = measures.comparisons.get(Key("fair", arm.label, players, metric.name))
                comparison = fair or measures.effect(arm, players, metric.name)
                base = measures.value(subject.baseline_of(arm), players, metric.name) if subject.compared else None
                reference = value.value - fair.estimate.value if fair else base.value if base else None
                rows.append(Row(players, row_name(subject, arm), value, reference, comparison, subject.is_blind(arm)))
                if fair and fair.pooled and arm == subject.main:
                    rows.append(Row(players, POOLED, fair.pooled.levels[0], reference, fair.pooled))
    return rows


def step_rows(subject: Subject, change: Change, metric: Metric, only_pooled: bool = False) -> dict[float | str, Row]:
    """By the value of a varied number, each against the first."""
    rows: dict[float | str, Row] = {}
    for value, arm in zip(change.values[1:], change.arms[1:], strict=False):
        step = subject.step(change.arms[0], arm, change.players, metric.name)
        if step and (step.pooled or not only_pooled):
            rows.setdefault(change.values[0], Row(change.players, "", step.old, step.old.value, None))
            rows[value] = Row(change.players, "", step.new, step.old.value, step.comparison, subject.is_blind(arm))
    return rows


def loss_rows(subject: Subject, metric: str) -> list[Row]:
    found = sorted(losses(subject, metric), key=lambda loss: loss[1])
    return [Row(players, thing_name(barred), loss.estimate, 0, loss) for barred, players, loss in found]
