"""The clear effects of a change on each metric, and how much each is worth telling."""

import math
import re
from dataclasses import dataclass, replace

from chronosim.metrics import Metric
from chronosim.report.changes import Change
from chronosim.report.subject import Subject
from chronosim.stats import Estimate
from chronosim.studies import Arm

SLIGHT = 0.05  # of a metric's own size
PRIMARY_WEIGHT = 3


@dataclass(frozen=True)
class Effect:
    """A clear difference in one metric, from one arm of a change to another."""

    metric: Metric
    change: Change
    before: Arm
    after: Arm
    old: float
    estimate: Estimate
    pooled: bool  # whether it is averaged over the values of the other varied rules

    @property
    def players(self) -> int:
        return self.change.players

    @property
    def new(self) -> float:
        return max(round(self.old + self.estimate.value, 12), -math.inf if self.metric.signed else 0)

    @property
    def rises(self) -> bool:
        return self.estimate.value > 0

    @property
    def step(self) -> tuple[float | str, ...]:
        """The varied rule's value before and after; empty for any other change."""
        values, arms = self.change.values, self.change.arms
        return (values[arms.index(self.before)], values[arms.index(self.after)]) if values else ()

    @property
    def direct(self) -> bool:
        """Whether the changed rule puts a price or a reward on this very thing."""
        return any(map(self.metric.is_priced_by, self.change.rules))

    @property
    def large(self) -> bool:
        """Whether it is worth noticing, and for an exploratory metric also beside that metric's own size.

        Something rare that doubles or halves counts too.
        """
        sizeable = self._noticeable >= 1 and (self.metric.primary or self._relative >= SLIGHT)
        return sizeable or (self._relative >= 1 / 2 and self._noticeable >= 1 / 5)

    @property
    def weight(self) -> float:
        """Its size, in a unit that unlike metrics share."""
        weight = max(min(self._noticeable, self._relative / SLIGHT), self._relative * 2 if self.large else 0)
        return round(weight * (PRIMARY_WEIGHT if self.metric.primary else 1), 9)

    def reversed(self) -> "Effect":
        return replace(self, before=self.after, after=self.before, old=self.new, estimate=self.estimate.scaled(-1))

    @property
    def _noticeable(self) -> float:
        return round(abs(self.estimate.value) / self.metric.noticeable, 9)

    @property
    def _relative(self) -> float:
        size = max(abs(self.old), abs(self.new), self.metric.noticeable if self.metric.signed else 0)
        return min(1, abs(self.estimate.value) / size) if size else 0.0


def family_of(metric: Metric) -> str:
    """Metrics that tell much the same, such as one for each round, have one family and are told once."""
    name = re.sub(r"_round_\d+$|(?<=_seat)_\d$|\[.*", "", metric.name)
    return "crowding" if name.startswith("covered_") else name


def effects_of(subject: Subject, change: Change) -> list[Effect]:
    """Every clear effect between two arms of a change."""
    found = []
    for before, after in change.pairs():
        for name in subject.measures.values[before.label, change.players]:
            step = subject.step(before, after, change.players, name)
            # Of what a tournament counts for each strategy, only the wins are told. The explorer has the rest.
            if step and step.comparison.clear and ("[" not in name or name.startswith("win[")):
                estimate = step.comparison.estimate
                found.append(Effect(subject.metric(name), change, before, after, step.old.value, estimate, step.pooled))
    return found
