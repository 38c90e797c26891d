"""A study's targets, as conditions on one metric at one player count, and how games bear on them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.metric import Metric
from chronosim.stats import ALPHA, NOTHING_COUNTED, Answer, Estimate, Interval, Question, Verdict, combined, judge


class Seen(NamedTuple):
    """What the games at one player count showed."""

    estimates: Mapping[str, Estimate]  # by metric
    games: int


@dataclass(frozen=True)
class Condition:
    """A quantity that must lie from `low` to `high`: the metric, or how far it is from its average `across` counts."""

    target: int  # which of the study's, from 1
    metric: Metric
    players: int
    low: float = -math.inf
    high: float = math.inf
    across: tuple[int, ...] = ()
    relative: bool = False  # whether that distance is a fraction of the average

    @property
    def name(self) -> tuple[int, str]:
        """What it shares with the same condition on another variant, or in another setting."""
        return self.target, self.metric.name

    @property
    def counts(self) -> tuple[int, ...]:
        """The player counts whose games it needs."""
        return self.across or (self.players,)

    @property
    def scale(self) -> float:
        """The unit in which misses of different targets compare: half the range allowed, or else the one limit."""
        limits = [limit for limit in (self.low, self.high) if math.isfinite(limit)] or [0.0]
        return (max(limits) - min(limits)) / 2 or abs(limits[0]) or 1.0

    def question(self, seen: Mapping[int, Seen], look: int = 0, error_rate: float = ALPHA) -> Question:
        """Whether it is met, given the games at each player count."""
        own = {count: seen[count].estimates.get(self.metric.name, NOTHING_COUNTED) for count in self.counts}
        estimate = self._estimate(own) if all(each.deals for each in own.values()) else NOTHING_COUNTED
        return Question(estimate, (self.low, self.high), seen[self.players].games, look, error_rate)

    def quantity(self, values: Mapping[int, Any]) -> Any:
        """From the metric's value by player count. Values are numbers, or arrays with one for each candidate."""
        if not self.across:
            return values[self.players]
        average = self._average(values)
        return (values[self.players] - average) / self._unit(average)

    def variance(self, values: Mapping[int, Any], variances: Mapping[int, Any]) -> Any:
        """The quantity's variance, for a search that weighs many candidates at once. Player counts share no deals."""
        return sum(slope**2 * variances[count] for count, slope in self._slopes(values).items())

    def excess(self, quantity: Any) -> Any:
        """How far outside its limits a quantity is, in this scale; below 0 inside them."""
        return np.maximum(self.low - quantity, quantity - self.high) / self.scale

    def gap(self, interval: Interval) -> float:
        """How far the nearer end of an interval is outside the limits; below 0 if it reaches into them."""
        return max(self.low - interval[1], interval[0] - self.high)

    def _estimate(self, estimates: Mapping[int, Estimate]) -> Estimate:
        if not self.across:
            return estimates[self.players]
        values = {count: each.value for count, each in estimates.items()}
        terms = [(slope, estimates[count]) for count, slope in self._slopes(values).items()]
        return combined(terms, self.quantity(values) - sum(slope * each.value for slope, each in terms))

    def _slopes(self, values: Mapping[int, Any]) -> dict[int, Any]:
        """How much the quantity moves with the metric at each player count."""
        if not self.across:
            return {self.players: 1.0}
        unit = self._unit(self._average(values))
        share = (values[self.players] / unit if self.relative else 1) / len(self.across)
        return {count: ((count == self.players) - share) / unit for count in self.across}

    def _average(self, values: Mapping[int, Any]) -> Any:
        return sum(values[count] for count in self.across) / len(self.across)

    def _unit(self, average: Any) -> Any:
        return abs(average) + 1e-12 if self.relative else 1.0


class Evidence(NamedTuple):
    """What some games say about a condition."""

    condition: Condition
    answer: Answer

    @property
    def verdict(self) -> Verdict:
        return self.answer.verdict

    @property
    def value(self) -> float:
        """NaN if the games had nothing to count."""
        return self.answer.estimate.value

    @property
    def games(self) -> int:
        return self.answer.question.games

    @property
    def inside(self) -> bool:
        """Whether the estimate itself is within the limits."""
        return self.excess <= 0

    @property
    def excess(self) -> float:
        return math.inf if math.isnan(self.value) else float(self.condition.excess(self.value))

    @property
    def lacking(self) -> float:
        """How much looser the limits must be to hold the whole interval. Below 0, how much tighter they could be."""
        return max(self.condition.low - self.answer.ends[0], self.answer.ends[1] - self.condition.high)


def span_of_miss(evidence: Sequence[Evidence]) -> Interval:
    """The least and the most by which some rules may miss these targets, each in its own scale."""
    least = (max(0.0, each.condition.gap(each.answer.ends)) / each.condition.scale for each in evidence)
    most = (max(0.0, each.lacking) / each.condition.scale for each in evidence)
    return math.hypot(*least), math.hypot(*most)


def worst_of(evidence: Iterable[Evidence]) -> Evidence:
    """On the target that is missed by most."""
    return max(evidence, key=lambda each: (each.verdict.severity, each.excess))


def deciding(evidence: Iterable[Evidence]) -> Evidence | None:
    """Of targets that must all be met, the open one that more games must wait for.

    One miss decides them all, so that is the miss that would show soonest, or else the last target to be met.
    """
    undecided = [each for each in evidence if each.verdict is Verdict.OPEN and each.answer.games_needed]
    undecided.sort(key=lambda each: each.answer.games_needed or 0)
    return next((each for each in undecided if not each.inside), undecided[-1] if undecided else None)


def judge_targets(
    conditions: Sequence[Condition], seen: Mapping[int, Seen], look: int = 0, error_rate: float = ALPHA
) -> list[Evidence]:
    """Judge conditions that must all be met."""
    return list(map(Evidence, conditions, judge([each.question(seen, look, error_rate) for each in conditions])))
