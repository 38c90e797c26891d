"""Games that `check` and `tune` ask for as they go, kept only as running sums."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from chronosim.inputs import InputError
from chronosim.metrics.games import Games
from chronosim.metrics.metric import Metric
from chronosim.metrics.own import Query
from chronosim.metrics.registry import Scope, deal_sums, metrics_for, under
from chronosim.rules import Rules
from chronosim.runs import Batch, Request, Workers
from chronosim.stats import DealSums, Sample
from chronosim.studies import Playable, deals_for


@dataclass(frozen=True)
class Matchup:
    """Some rules, and the strategies that play them."""

    label: str
    rules: Rules
    strategies: tuple[str, ...]


class Quota(NamedTuple):
    """Deals to play, and the sample to add them to. No two in one call have the same label and player count."""

    table: Playable
    players: int
    deals: range
    sample: Sample[Metric]


Play = Callable[[Sequence[Quota]], None]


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
        # Quotas that differ only in their rules go in one request, so that equal rules are played once.
        together: dict[tuple[int, range, _Recipe], dict[str, Quota]] = {}
        recipes: dict[tuple[str, int], _Recipe] = {}
        for quota in quotas:
            recipe = recipes[quota.table.label, quota.players] = _Recipe.of(quota)
            together.setdefault((quota.players, quota.deals, recipe), {})[quota.table.label] = quota
        requests = [Request([each.table for each in group.values()], *key[:2]) for key, group in together.items()]
        groups = list(together.values())
        for index, by_label in workers.play(requests, reduce=partial(_sums, recipes), progress=progress):
            if isinstance(by_label, InputError):
                raise by_label
            for label, sums in by_label.items():
                table, players, _, sample = groups[index][label]
                sample.add(under(table.rules.at(players), sample.metrics, sums))

    return play


class _Recipe(NamedTuple):
    """A quota's metrics in a form that can be sent: a built-in one by its name, and a user's whole."""

    scope: Scope
    metrics: tuple[str | Metric, ...]

    @classmethod
    def of(cls, quota: Quota) -> "_Recipe":
        metrics = quota.sample.metrics
        scope = Scope.of([quota.table], quota.players)
        scope = scope._replace(rounds=max(scope.rounds, *(each.min_rounds for each in metrics)))
        return cls(scope, tuple(each if isinstance(each.count, Query) else each.name for each in metrics))


def _sums(recipes: Mapping[tuple[str, int], _Recipe], batch: Batch) -> dict[str, DealSums] | InputError:
    games = Games(*batch)
    scope, wanted = recipes[games.heads["variant"][0], games.players]
    known = {metric.name: metric for metric in metrics_for(games.players, *scope)}
    try:
        return deal_sums(games, [known[each] if isinstance(each, str) else each for each in wanted])
    except InputError as error:  # a user's metric is at fault, and no game
        return error
