"""What else the winner of a tuning changes, on the deals that it shares with the rules as they stood."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from chronosim.metrics import Metric
from chronosim.stats import Estimate, Question, Sample, judge

MOST_DEALS = 2000  # that are kept to be paired


class SideEffect(NamedTuple):
    metric: Metric
    players: int
    before: float
    change: Estimate


def side_effects(
    before: Mapping[int, Sample[Metric]],
    after: Mapping[int, Sample[Metric]],
    keys: Collection[str],
    targets: Collection[str],
) -> list[SideEffect]:
    """Each metric's largest clear and sizeable change. What a changed rule prices comes after its consequences."""
    found, sizes = [], []
    for players, sample in after.items():
        was, now, changes = before[players].measures(), sample.measures(), sample.minus(before[players])
        for metric in sample.metrics:
            if (
                metric.name in changes
                and {metric.name, _whole(metric)}.isdisjoint(targets)
                and "_round_" not in metric.name
            ):
                spread = max(was[metric.name].spread, now[metric.name].spread, metric.noticeable)
                found.append(SideEffect(metric, players, was[metric.name].value, changes[metric.name]))
                sizes.append(abs(changes[metric.name].value) / spread)
    judgements = judge([Question.difference(each.change, each.metric.noticeable) for each in found])
    clear = [
        (any(map(each.metric.is_priced_by, keys)), -size, each)
        for each, size, judgement in zip(found, sizes, judgements, strict=True)
        if judgement.clear and abs(each.change.value) >= min(each.metric.noticeable, abs(each.before) / 2)
    ]
    # What the whole table shows is not told for one strategy.
    names = {each.metric.name for *_, each in clear if "[" not in each.metric.name}
    clear = [entry for entry in clear if entry[2].metric.name in names or _whole(entry[2].metric) not in names]
    largest: dict[str, SideEffect] = {}
    for *_, effect in sorted(clear, key=lambda entry: entry[:2]):
        largest.setdefault(re.sub(r"_\d$", "", _whole(effect.metric)), effect)  # one for all seats or strategies
    return list(largest.values())


def _whole(metric: Metric) -> str:
    """The name without the strategy that it is for."""
    return metric.name.partition("[")[0]
