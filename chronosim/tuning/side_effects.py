"""What else the winner of a tuning changes, on the deals that it shares with the rules as they stood."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from chronosim.metrics import Metric
from chronosim.stats import Estimate, Question, Sample, judge

MOST_DEALS = 5000  # that are kept to be paired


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
            if metric.name in changes and metric.name not in targets and "_round_" not in metric.name:
                spread = max(was[metric.name].spread, now[metric.name].spread, metric.noticeable)
                found.append(SideEffect(metric, players, was[metric.name].value, changes[metric.name]))
                sizes.append(abs(changes[metric.name].value) / spread)
    judgements = judge([Question(each.change, each.metric.noticeable) for each in found])
    clear = [
        (any(map(each.metric.is_priced_by, keys)), -size, each)
        for each, size, judgement in zip(found, sizes, judgements, strict=True)
        if judgement.clear and abs(each.change.value) >= min(each.metric.noticeable, abs(each.before) / 2)
    ]
    largest: dict[str, SideEffect] = {}
    for *_, effect in sorted(clear, key=lambda entry: entry[:2]):
        largest.setdefault(re.sub(r"\[.*|_\d$", "", effect.metric.name), effect)  # one for all seats or strategies
    return list(largest.values())
