"""Games that `check` and `tune` ask for as they go, kept only as running sums."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from chronosim.inputs import InputError
from chronosim.metrics.games import Games
from chronosim.metrics.metric import Metric
from chronosim.metrics.own import Query
from chronosim.metrics.registry import Scope, deal_sums, metrics_for, under
from chronosim.metrics.targets.target import Seen
from chronosim.rules import Rules
from chronosim.runs import Batch, Request, Workers
from chronosim.stats import FEWEST_DEALS, DealSums, Measure, Tally
from chronosim.studies import Playable, deals_for


class Matchup(NamedTuple):
    """Some rules, and the strategies that play them."""

    label: str
    rules: Rules
    strategies: Sequence[str]


class Sample:
    """The games of one table at one player count, from `first_deal` on."""

    def __init__(self, table: Playable, players: int, metrics: Iterable[Metric], first_deal: int = 0) -> None:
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
# A sample's metrics in a form that a worker can be sent: a built-in one by its name, and a user's whole.
_Recipe = tuple[Scope, tuple[str | Metric, ...]]


def deals_of(table: Playable, players: int, games: int) -> int:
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
        recipes = {place: _recipe(sample) for place, sample in samples.items()}
        # Tables that differ only in their rules go in one request, so that equal rules are played once.
        together: dict[tuple[int, range, _Recipe], list[Playable]] = {}
        for sample, deals in quotas:
            recipe = recipes[sample.table.label, sample.players]
            together.setdefault((sample.players, deals, recipe), []).append(sample.table)
        requests = [Request(tables, players, deals) for (players, deals, _), tables in together.items()]
        for index, by_label in workers.play(requests, reduce=partial(_sums, recipes), progress=progress):
            if isinstance(by_label, InputError):
                raise by_label
            for label, sums in by_label.items():
                sample = samples[label, requests[index].players]
                sample.add(under(sample.table.rules.at(sample.players), sample.metrics, sums))

    return play


def _recipe(sample: Sample) -> _Recipe:
    scope = Scope.of([sample.table], sample.players)
    scope = scope._replace(rounds=max(scope.rounds, *(each.min_rounds for each in sample.metrics)))
    return scope, tuple(each if isinstance(each.count, Query) else each.name for each in sample.metrics)


def _sums(recipes: Mapping[tuple[str, int], _Recipe], batch: Batch) -> dict[str, DealSums] | InputError:
    games = Games(*batch)
    scope, wanted = recipes[games.heads["variant"][0], games.players]
    known = {metric.name: metric for metric in metrics_for(games.players, *scope)}
    try:
        return deal_sums(games, [known[each] if isinstance(each, str) else each for each in wanted])
    except InputError as error:  # a user's metric is at fault, and no game
        return error
