"""One arm's games, kept as running sums, and the summary of a metric that a baseline stores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from chronosim.stats.estimate import Estimate, apart, critical
from chronosim.stats.intervals import Ratio, level
from chronosim.stats.questions import FEWEST_DEALS
from chronosim.stats.tally import DealSums, Tally

Counted = TypeVar("Counted", bound=Ratio)


@dataclass(frozen=True)
class Measure:
    """One metric from some games, in the few numbers that a baseline stores."""

    value: float
    spread: float  # the standard deviation from one game to the next; infinite if the deals are too few to tell
    grain: float  # how far one event moves one game
    games: int
    deals: int  # those in which the metric had something to count

    def minus(self, was: "Measure", ratio: Ratio) -> Estimate:
        """The change from an earlier measure, on other deals."""
        change, deals = apart(self.estimate(ratio), was.estimate(ratio)), min(self.deals, was.deals)

        def formula(rate: float) -> tuple[float, float]:
            # A few games can miss a rare event altogether, so they are never credited with less scatter than the
            # earlier ones showed, nor with less than a few unseen events would give.
            t, (down, up) = critical(max(deals - 1, 1), rate), change.reach(rate)
            variance = was.spread**2 * (1 / self.games + 1 / was.games) + (t * self.grain / self.games) ** 2
            return max(down, t * math.sqrt(variance)), max(up, t * math.sqrt(variance))

        return Estimate.by(formula, change.value, change.error, deals)

    def estimate(self, ratio: Ratio) -> Estimate:
        """With the interval that its kind of figure has."""
        if math.isinf(self.spread):
            return Estimate(self.value, -math.inf, math.inf, math.inf, self.deals)
        variance, step = self.spread**2 / self.games, self.grain / self.games
        # How many deals had an event is not stored. This is how many would give such a value and such a variance.
        if ratio.signed:
            seen = (variance + self.value**2 / self.deals) / step**2
        else:
            seen = self.value**2 / (variance + self.value**2 / self.deals) if self.value else 0
        return level(ratio, self.value, variance * (self.deals - 1) / self.deals, self.deals, seen, step)


class Sample(Generic[Counted]):
    """The games of one arm at one player count. Deals numbered below `kept` are kept, to be paired."""

    def __init__(self, metrics: Sequence[Counted], kept: int = 0) -> None:
        self.metrics = metrics
        self.games = 0
        self.next_deal = 0  # after the last that it has
        self.tally = Tally(metrics)
        self._kept = kept
        self._batches: list[DealSums] = []

    def add(self, sums: DealSums) -> None:
        self.games += int(sums.games.sum())
        self.next_deal = max(self.next_deal, int(sums.deals.max()) + 1)
        self.tally.add_sums([sums])
        if sums.deals.min() < self._kept:
            self._batches.append(sums.where(sums.deals < self._kept))

    def measures(self) -> dict[str, Measure]:
        """By name, every metric that had something to count."""
        estimates, measures = self.tally.estimates(), {}
        for metric, (_, total) in zip(self.metrics, self.tally.sums.tolist(), strict=True):
            if found := estimates.get(metric.name):
                spread = found.error * math.sqrt(self.games) if found.deals >= FEWEST_DEALS else math.inf
                grain = metric.grain / total * self.games
                measures[metric.name] = Measure(found.value, spread, grain, self.games, found.deals)
        return measures

    @property
    def deals(self) -> DealSums:
        """Those that were kept, in order."""
        whole = DealSums(*map(np.concatenate, zip(*(vars(each).values() for each in self._batches), strict=True)))
        return whole.where(np.argsort(whole.deals))

    def minus(self, other: "Sample[Counted]") -> dict[str, Estimate]:
        """The paired differences on the deals that both have kept. They must have the same metrics."""
        tally = Tally(self.metrics, (1, -1))
        tally.add_sums([self.deals, other.deals])
        return tally.estimates()
