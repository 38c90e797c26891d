"""Games that `check` and `tune` ask for as they go, kept only as running sums."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chronosim.metrics.intervals import Tally
from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import DealSums, metrics_for
from chronosim.rules import Rules
from chronosim.studies import Playable, deals_for

FEWEST_DEALS = 10  # with fewer, a metric's scatter is too uncertain to judge it by


@dataclass(frozen=True)
class Table:
    """Some rules, and the strategies that play them."""

    label: str
    rules: Rules
    strategies: tuple[str, ...]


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

    def __init__(self, metrics: Sequence[Metric]) -> None:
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


class Order(NamedTuple):
    """Deals to play, and the sample to add them to. No two in one call have the same label and player count."""

    table: Playable
    players: int
    deals: range
    sample: Sample


Play = Callable[[Sequence[Order]], None]


def metrics_of(table: Playable, players: int) -> dict[str, Metric]:
    """By name, the metrics that this table's games have."""
    return {metric.name: metric for metric in metrics_for(players, table.rules.rounds, table.strategies)}


def deals_of(table: Playable, players: int, games: int) -> int:
    return deals_for(games, table.strategies, players)


def linked(groups: Iterable[Iterable[int]]) -> list[tuple[int, ...]]:
    """Merge the groups of player counts that share a member."""
    merged: list[set[int]] = []
    for group in map(set, groups):
        touching = [other for other in merged if other & group]
        merged = [other for other in merged if not other & group] + [group.union(*touching)]
    return sorted(tuple(sorted(group)) for group in merged if group)
