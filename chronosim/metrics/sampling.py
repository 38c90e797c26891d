"""Filling samples with real games. Workers send back only each deal's sums."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from chronosim.metrics.games import Games
from chronosim.metrics.registry import DealSums, deal_sums, metrics_for
from chronosim.metrics.sample import Order, Play
from chronosim.runs import Batch, Player, Request

Wanted = tuple[int, tuple[str, ...], tuple[str, ...]]  # the rounds, the strategies and the metrics' names


def playing(player: Player, progress: Callable[[int], object] | None = None) -> Play:
    """Carry out orders on the player's workers. `progress` is told of each few games."""

    def play(orders: Sequence[Order]) -> None:
        # Orders that differ only in their rules go in one request, so that equal rules are played once.
        together: dict[tuple[int, range, Wanted], list[Order]] = {}
        wants: dict[tuple[str, int], Wanted] = {}
        for order in orders:
            table, names = order.table, tuple(metric.name for metric in order.sample.metrics)
            wanted = wants[table.label, order.players] = (table.rules.rounds, tuple(table.strategies), names)
            together.setdefault((order.players, order.deals, wanted), []).append(order)
        requests = [Request([each.table for each in group], *key[:2]) for key, group in together.items()]
        samples = [{each.table.label: each.sample for each in group} for group in together.values()]
        for index, by_label in player.play(requests, reduce=partial(_sums, wants), progress=progress):
            for label, sums in by_label.items():
                samples[index][label].add(sums)

    return play


def _sums(wants: Mapping[tuple[str, int], Wanted], batch: Batch) -> dict[str, DealSums]:
    games = Games(*batch)
    rounds, strategies, names = wants[games.heads["variant"][0], games.players]
    known = {metric.name: metric for metric in metrics_for(games.players, rounds, strategies)}
    return deal_sums(games, [known[name] for name in names])
