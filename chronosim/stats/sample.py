"""One arm's games, kept as running sums, for judging at any error rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from chronosim.stats.intervals import Ratio
from chronosim.stats.tally import DealSums, Tally

FEWEST_DEALS = 10  # with fewer, a metric's scatter is too uncertain to judge it by


@dataclass(frozen=True)
class Measure:
    """One metric, from some games."""

    value: float
    error: float  # the standard error
    step: float  # how far one more event would move the value
    games: int
    deals: int  # those in which the metric had something to count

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


class Sample:
    """The games of one table at one player count."""

    def __init__(self, metrics: Sequence[Ratio]) -> None:
        self.metrics = metrics
        self.games = 0
        self._tally = Tally(metrics)

    def add(self, sums: DealSums) -> None:
        self.games += int(sums.games.sum())
        self._tally.add([sums.numerators], [sums.denominators])

    def measures(self) -> dict[str, Measure]:
        """By name, every metric that had something to count."""
        estimates, measures = self._tally.estimates(), {}
        for metric, (_, total) in zip(self.metrics, self._tally.sums.tolist(), strict=True):
            if found := estimates.get(metric.name):
                error = found.error if found.deals >= FEWEST_DEALS else math.inf
                step = metric.grain / total
                measures[metric.name] = Measure(found.value, error, step, self.games, found.deals)
        return measures
