"""A study's targets, as conditions on one metric at one player count, and how games bear on them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chronosim.metrics.metric import Metric
from chronosim.stats import ALPHA, Measure, Verdict, bound_rate, claim_rate, critical, within

Estimates = Mapping[int, Mapping[str, Measure]]  # by player count and metric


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

    def quantity(self, values: Mapping[int, Any]) -> Any:
        """From the metric's value by player count. Values are numbers, or arrays with one for each candidate."""
        if not self.across:
            return values[self.players]
        average = self._average(values)
        return (values[self.players] - average) / self._unit(average)

    def variance(self, values: Mapping[int, Any], variances: Mapping[int, Any]) -> Any:
        """The quantity's variance, by the delta method. Player counts share no deals."""
        if not self.across:
            return variances[self.players]
        unit = self._unit(self._average(values))
        share = (values[self.players] / unit if self.relative else 1) / len(self.across)
        return sum(((count == self.players) - share) ** 2 * variances[count] for count in self.across) / unit**2

    def excess(self, quantity: Any) -> Any:
        """How far outside its limits a quantity is, in this scale; below 0 inside them."""
        return np.maximum(self.low - quantity, quantity - self.high) / self.scale

    def _average(self, values: Mapping[int, Any]) -> Any:
        return sum(values[count] for count in self.across) / len(self.across)

    def _unit(self, average: Any) -> Any:
        return abs(average) + 1e-12 if self.relative else 1.0


@dataclass(frozen=True)
class Evidence:
    """What some games say about a condition."""

    condition: Condition
    value: float  # NaN if the games had nothing to count
    low: float
    high: float
    to_fail: tuple[float, float]  # a wider interval, which allows for all else that could have failed
    games: int

    @property
    def verdict(self) -> Verdict:
        return within((self.condition.low, self.condition.high), (self.low, self.high), self.to_fail)

    @property
    def inside(self) -> bool:
        """Whether the estimate itself is within the limits."""
        return self.condition.low <= self.value <= self.condition.high

    @property
    def excess(self) -> float:
        return math.inf if math.isnan(self.value) else float(self.condition.excess(self.value))

    @property
    def games_needed(self) -> int | None:
        """About how many games would decide it if the estimate is right; None if no number would."""
        gap = min(abs(self.value - self.condition.low), abs(self.value - self.condition.high))
        low, high = (self.low, self.high) if self.inside else self.to_fail
        reach = max(high - self.value, self.value - low)
        return math.ceil(self.games * (reach / gap) ** 2) if gap > 0 and math.isfinite(reach) else None


def judge_targets(
    conditions: Sequence[Condition], measures: Estimates, look: int = 0, settings: int = 1
) -> list[Evidence]:
    """Judge conditions that must all be met, in each of so many settings."""
    return [
        find(each, measures, bound_rate(look), claim_rate(look) / len(conditions) / settings) for each in conditions
    ]


def find(condition: Condition, measures: Estimates, to_pass: float = ALPHA, to_fail: float = ALPHA) -> Evidence:
    """Judge a condition by intervals that miss the truth with these two chances."""
    metric, anything = condition.metric, (-math.inf, math.inf)
    seen = {count: measures[count][metric.name] for count in condition.counts if metric.name in measures[count]}
    if len(seen) < len(condition.counts):
        return Evidence(condition, math.nan, *anything, anything, 0)
    values = {count: measure.value for count, measure in seen.items()}
    value, games = condition.quantity(values), seen[condition.players].games
    if any(math.isinf(measure.error) for measure in seen.values()):
        return Evidence(condition, value, *anything, anything, games)

    def interval(alpha: float) -> tuple[float, float]:
        t = critical(min(measure.deals for measure in seen.values()) - 1, alpha)
        if condition.across:
            reach = t * math.sqrt(condition.variance(values, {count: each.variance(t) for count, each in seen.items()}))
            return value - reach, value + reach
        low, high = seen[condition.players].interval(t)
        # What has happened once can happen: that alone refutes `max = 0`, and likewise `min = 1` for a share.
        low = low if metric.signed else max(low, min(value, 1e-9))
        return low, min(high, max(value, 1 - 1e-9)) if metric.bounded else high

    return Evidence(condition, value, *interval(to_pass), interval(min(to_fail, to_pass)), games)
