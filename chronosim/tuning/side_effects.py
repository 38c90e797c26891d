"""What else the winner of a tuning changes."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from chronosim.metrics import Metric, Sample
from chronosim.stats import Estimate, Question, judge


class SideEffect(NamedTuple):
    metric: Metric
    players: int
    before: float
    change: Estimate
    size: float  # beside how much the games differ from each other


def side_effects(
    sides: Iterable[tuple[Sample, Sample]], keys: Collection[str], targets: Collection[str]
) -> list[SideEffect]:
    """Each metric's largest clear and sizeable change. What a changed rule prices comes after its consequences.

    The games before and after are taken as unpaired, which errs on the wide side.
    """
    found = []
    for before, after in sides:
        was, now = before.measures(), after.measures()
        for metric in (each for each in after.metrics if each.name in was and each.name in now):
            name = metric.name
            if name not in targets and _whole(name) not in targets and "_round_" not in name:
                change = now[name].minus(was[name], metric)
                size = abs(change.value) / max(was[name].spread, now[name].spread, metric.noticeable)
                found.append(SideEffect(metric, after.players, was[name].value, change, size))
    answers = judge([Question.difference(each.change, each.metric.noticeable) for each in found])
    told: dict[str, SideEffect] = {}
    clear = (each for each, answer in zip(found, answers, strict=True) if answer.clear)
    # One stands for all the seats, and what the whole table shows is not told for one strategy.
    for each in sorted(clear, key=lambda each: ("[" in each.metric.name, -each.size)):
        if abs(each.change.value) >= min(each.metric.noticeable, abs(each.before) / 2):
            told.setdefault(re.sub(r"_\d$", "", _whole(each.metric.name)), each)
    return sorted(told.values(), key=lambda each: (any(map(each.metric.is_priced_by, keys)), -each.size))


def _whole(name: str) -> str:
    """A metric's name without the strategy that it is for."""
    return name.partition("[")[0]
