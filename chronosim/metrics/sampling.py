"""Games that `check` and `tune` ask for as they go, kept only as running sums."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from chronosim.metrics.games import Games
from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import deal_sums, metrics_for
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
    sample: Sample


Play = Callable[[Sequence[Quota]], None]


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


Wanted = tuple[int, tuple[str, ...], tuple[str, ...]]  # the rounds, the strategies and the metrics' names


def playing(workers: Workers, progress: Callable[[int], object] | None = None) -> Play:
    """Carry out quotas on the workers. `progress` is told of each few games."""

    def play(quotas: Sequence[Quota]) -> None:
        # Quotas that differ only in their rules go in one request, so that equal rules are played once.
        together: dict[tuple[int, range, Wanted], list[Quota]] = {}
        wants: dict[tuple[str, int], Wanted] = {}
        for quota in quotas:
            table, names = quota.table, tuple(metric.name for metric in quota.sample.metrics)
            wanted = wants[table.label, quota.players] = (table.rules.rounds, tuple(table.strategies), names)
            together.setdefault((quota.players, quota.deals, wanted), []).append(quota)
        requests = [Request([each.table for each in group], *key[:2]) for key, group in together.items()]
        samples = [{each.table.label: each.sample for each in group} for group in together.values()]
        for index, by_label in workers.play(requests, reduce=partial(_sums, wants), progress=progress):
            for label, sums in by_label.items():
                samples[index][label].add(sums)

    return play


def _sums(wants: Mapping[tuple[str, int], Wanted], batch: Batch) -> dict[str, DealSums]:
    games = Games(*batch)
    rounds, strategies, names = wants[games.heads["variant"][0], games.players]
    known = {metric.name: metric for metric in metrics_for(games.players, rounds, strategies)}
    return deal_sums(games, [known[name] for name in names])
