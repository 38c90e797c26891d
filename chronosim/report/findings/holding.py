"""Whether a finding holds in other games: on a study's other maps and tables, or with its confirming player."""

from enum import Enum, auto
from typing import NamedTuple

from chronosim.metrics import Key, Metric
from chronosim.report.subject import Subject
from chronosim.stats import Answer, Estimate
from chronosim.studies import Arm


class Status(Enum):
    HOLDS = auto()
    REVERSED = auto()
    ABSENT = auto()
    UNCLEAR = auto()


class Claim(NamedTuple):
    """A clear difference: `after` minus `before`, or without a `before` a win rate minus the fair share."""

    metric: Metric
    players: int
    before: Arm | None
    after: Arm
    estimate: Estimate

    @property
    def small(self) -> float:
        """In other games it is absent if they rule out half of it, or a difference worth noticing."""
        found = abs(self.estimate.value)
        return max(found / 2, min(found, self.metric.noticeable))

    def status(self, again: Answer, blind: bool = False) -> Status:
        """How it fares, by the same difference in other games. Players who are `blind` to the rule settle nothing."""
        if blind:
            return Status.UNCLEAR
        if again.clear:
            return Status.HOLDS if again.estimate.value * self.estimate.value > 0 else Status.REVERSED
        low, high = again.ends
        return Status.ABSENT if (high if self.estimate.value > 0 else -low) < self.small else Status.UNCLEAR


def standings(subject: Subject, claim: Claim) -> dict[Status, list[Arm]]:
    """The settings, each as its baseline, by how the claim fares in them. A study of one setting has none."""
    found: dict[Status, list[Arm]] = {}
    for place, arm in enumerate(subject.in_settings(claim.after) if len(subject.settings) > 1 else ()):
        if claim.before:
            step = subject.step(subject.in_settings(claim.before)[place], arm, claim.players, claim.metric.name)
            comparison = step and step.comparison
        else:
            comparison = subject.measures.comparisons.get(Key("fair", arm.label, claim.players, claim.metric.name))
        if comparison:
            blind = not comparison.best.clear and subject.is_blind(arm)
            found.setdefault(claim.status(comparison.best.answer, blind), []).append(subject.baseline_of(arm))
    return found
