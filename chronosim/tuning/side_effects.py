"""What else the winner of a tuning changes."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from chronosim.metrics import Metric, Sample
from chronosim.stats import Question, judge


class SideEffect(NamedTuple):
    metric: Metric
    players: int
    before: float
    after: float
    size: float  # beside how much the games differ from each other


def side_effects(sides: Iterable[tuple[Sample, Sample]], keys: Collection[str], targets: set[str]) -> list[SideEffect]:
    """Each metric's largest clear and sizeable change. What a changed rule prices comes after its consequences.

    The games before and after are taken as unpaired, which errs on the wide side.
    """
    found, questions = [], []
    for before, after in sides:
        old, new = before.measures(), after.measures()
        for metric in after.metrics:
            name, was, now = metric.name, old.get(metric.name), new.get(metric.name)
            if was and now and targets.isdisjoint([name, name.partition("[")[0]]) and "_round_" not in name:
                size = abs(now.value - was.value) / max(was.spread, now.spread, metric.noticeable)
                found.append(SideEffect(metric, after.players, was.value, now.value, size))
                questions.append(Question.difference(now.minus(was, metric), metric.noticeable))
    told: dict[str, SideEffect] = {}
    clear = (each for each, answer in zip(found, judge(questions), strict=True) if answer.clear)
    # One stands for all the seats, and what the whole table shows is not told for one strategy.
    for each in sorted(clear, key=lambda each: ("[" in each.metric.name, -each.size)):
        if abs(each.after - each.before) >= min(each.metric.noticeable, abs(each.before) / 2):
            told.setdefault(re.sub(r"(_\d)?(\[.*)?$", "", each.metric.name), each)
    return sorted(told.values(), key=lambda each: (any(map(each.metric.is_priced_by, keys)), -each.size))
