"""One arm's games, kept as running sums, for judging at any error rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from chronosim.stats.intervals import Estimate, Ratio
from chronosim.stats.student import critical
from chronosim.stats.tally import DealSums, Tally, shared

FEWEST_DEALS = 10  # with fewer, a metric's scatter is too uncertain to judge it by

Counted = TypeVar("Counted", bound=Ratio)


@dataclass(frozen=True)
class Measure:
    """One metric, from some games."""

    value: float
    error: float  # the standard error
    step: float  # how far one more event would move the value
    games: int
    deals: int  # those in which the metric had something to count
    reported: Estimate | None = None  # with the interval that a report gives it

    @property
    def spread(self) -> float:
        """The standard deviation from one game to the next."""
        return self.error * math.sqrt(self.games)

    @property
    def grain(self) -> float:
        """How far one event moves one game."""
        return self.step * self.games

    def variance(self, t: float) -> float:
        """The value's variance, for an interval of t standard errors.

        Rare events show too little scatter, and none if none was seen. So some unseen ones are allowed for: as many as
        make the bound after no event that of Wilson's interval. Beside a common metric's scatter they vanish.
        """
        return self.error**2 + (t * self.step) ** 2

    def interval(self, t: float) -> tuple[float, float]:
        """Of t standard errors, but never less than the reported one, which allows for skew and for clumps."""
        down = up = t * math.sqrt(self.variance(t))
        if own := self.reported:
            factor = t / critical(self.deals - 1)
            down, up = max(down, factor * (own.value - own.low)), max(up, factor * (own.high - own.value))
        return self.value - down, self.value + up


def measures_of(tally: Tally, games: int) -> dict[str, Measure]:
    """By name, every metric of one arm that had something to count."""
    estimates, measures = tally.estimates(), {}
    for metric, (_, total) in zip(tally.metrics, tally.sums.tolist(), strict=True):
        if found := estimates.get(metric.name):
            error = found.error if found.deals >= FEWEST_DEALS else math.inf
            measures[metric.name] = Measure(found.value, error, metric.grain / total, games, found.deals, found)
    return measures


class Sample(Generic[Counted]):
    """The games of one arm at one player count. Deals numbered below `kept` are kept, to be paired."""

    def __init__(self, metrics: Sequence[Counted], kept: int = 0) -> None:
        self.metrics = metrics
        self.games = 0
        self.tally = Tally(metrics)
        self._kept = kept
        self._batches: list[DealSums] = []

    def add(self, sums: DealSums) -> None:
        self.games += int(sums.games.sum())
        self.tally.add([sums.numerators], [sums.denominators])
        if sums.deals.min() < self._kept:
            self._batches.append(sums.where(sums.deals < self._kept))

    def measures(self) -> dict[str, Measure]:
        return measures_of(self.tally, self.games)

    @property
    def deals(self) -> DealSums:
        """Those that were kept, in order."""
        whole = DealSums(*map(np.concatenate, zip(*(vars(each).values() for each in self._batches), strict=True)))
        return whole.where(np.argsort(whole.deals))

    def minus(self, other: "Sample[Counted]") -> dict[str, Estimate]:
        """The paired differences on the deals that both have kept. They must have the same metrics."""
        sides, tally = shared([self.deals, other.deals]), Tally(self.metrics, (1, -1))
        tally.add([side.numerators for side in sides], [side.denominators for side in sides])
        return tally.estimates()
