"""Games that `check` and `tune` ask for as they go, kept only as running sums."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import cloudpickle

from chronosim.inputs import InputError
from chronosim.metrics.games import Games
from chronosim.metrics.lists import grouped
from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import deal_sums, under
from chronosim.metrics.targets import Seen
from chronosim.runs import Batch, Request, Workers
from chronosim.stats import FEWEST_DEALS, DealSums, Measure, Tally
from chronosim.studies import Matchup, deals_for


class Sample:
    """The games of one table at one player count, from `first_deal` on."""

    def __init__(self, table: Matchup, players: int, metrics: Iterable[Metric], first_deal: int = 0) -> None:
        self.table, self.players, self.metrics = table, players, list(metrics)
        self.first_deal = self.next_deal = first_deal
        self.games = 0
        self.tally = Tally(self.metrics)

    def up_to(self, games: int) -> "Quota":
        """Take the next deals, as many as bring it up to so many games."""
        deals = range(self.next_deal, self.first_deal + deals_of(self.table, self.players, games))
        self.next_deal += len(deals)
        return self, deals

    def add(self, sums: DealSums) -> None:
        self.games += int(sums.games.sum())
        self.tally.add_sums([sums])

    def seen(self) -> Seen:
        return Seen(self.tally.estimates(), self.games)

    def measures(self) -> dict[str, Measure]:
        """By name, every metric that had something to count."""
        estimates, measures = self.tally.estimates(), {}
        for metric, (_, total) in zip(self.metrics, self.tally.sums.tolist(), strict=True):
            if found := estimates.get(metric.name):
                spread = found.error * math.sqrt(self.games) if found.deals >= FEWEST_DEALS else math.inf
                grain = metric.grain / total * self.games
                measures[metric.name] = Measure(found.value, spread, grain, self.games, found.deals)
        return measures


Quota = tuple[Sample, range]  # a sample, and the deals to add to it
Play = Callable[[Sequence[Quota]], None]  # no two of the samples may have the same label and player count


def deals_of(table: Matchup, players: int, games: int) -> int:
    return deals_for(games, table.strategies, players)


def linked(groups: Iterable[Iterable[int]]) -> list[tuple[int, ...]]:
    """Merge the groups of player counts that share a member."""
    merged: list[set[int]] = []
    for group in map(set, groups):
        touching = [other for other in merged if other & group]
        merged = [other for other in merged if not other & group] + [group.union(*touching)]
    return sorted(tuple(sorted(group)) for group in merged if group)


def playing(workers: Workers, progress: Callable[[int], object] | None = None) -> Play:
    """Fill quotas on the workers, which send back only each deal's sums. `progress` is told of each few games."""

    def play(quotas: Sequence[Quota]) -> None:
        samples = {(sample.table.label, sample.players): sample for sample, _ in quotas}
        # Metrics are counted by lambdas, which only cloudpickle can send to a worker.
        reduce = partial(_sums, {place: cloudpickle.dumps(sample.metrics) for place, sample in samples.items()})
        # Tables that differ only in their rules go in one request, so that equal rules are played once.
        together = grouped(quotas, lambda quota: (quota[0].players, quota[1], tuple(quota[0].metrics)))
        requests = [
            Request([sample.table for sample, _ in own], players, deals)
            for (players, deals, _), own in together.items()
        ]
        for found in workers.play(requests, reduce, progress):
            if isinstance(found, InputError):
                raise found
            players, by_label = found
            for label, sums in by_label.items():
                sample = samples[label, players]
                sample.add(under(sample.table.rules.at(players), sample.metrics, sums))

    return play


def _sums(metrics: Mapping[tuple[str, int], bytes], batch: Batch) -> tuple[int, dict[str, DealSums]] | InputError:
    """The batch's player count, and each of its tables' sums."""
    games = Games(*batch)
    try:
        return games.players, deal_sums(games, cloudpickle.loads(metrics[min(games.by_arm), games.players]))
    except InputError as error:  # a user's metric is at fault, and no game
        return error
