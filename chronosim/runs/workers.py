"""Playing games on workers: cutting the work into chunks, keeping every worker busy, and dealing with failures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from chronosim.runs.backends.cast import Cast
from chronosim.runs.backends.jobs import Backend, Chunk, Failure, Played, pack
from chronosim.runs.backends.pool import Pool, default_workers
from chronosim.runs.backends.referee import Referee
from chronosim.runs.blame import explain
from chronosim.runs.logs import log
from chronosim.runs.orders import SAVE_SECONDS, Call, Order
from chronosim.runs.store.tables import Batch
from chronosim.studies import Match, Plan, Playable, Series, Study, by_strategies

Task = TypeVar("Task")
Result = TypeVar("Result")

FIRST_CHUNK = 24  # games, before their speed is known
LARGEST_CHUNK = 1000  # games; this bounds a worker's memory
LONGEST_SECONDS = 0.8 * SAVE_SECONDS
SHORTEST_SECONDS = 0.1
REPLACEMENTS = 3  # of workers lost on one chunk


class Request(NamedTuple):
    """Some deals at one player count, for every one of the arms."""

    arms: Sequence[Playable]
    players: int
    deals: range


class Workers:
    """Processes, here or on a cluster, that last from one call of `play` to the next. Use it in a `with` block."""

    def __init__(
        self, study: Study, workers: int | None = None, scheduler: str | None = None, timeout: float = 60
    ) -> None:
        self._seed = study.seed
        self._cast = Cast.of(study)
        self._pace: float | None = None  # games a second on one worker
        self._backend: Backend
        if scheduler is None:
            self._backend = Pool(self._cast, workers or default_workers(), timeout)
        else:
            from chronosim.runs.backends.cluster import Cluster

            self._backend = Cluster(scheduler, self._cast, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.close()

    @property
    def count(self) -> int:
        return max(1, self._backend.workers)

    def play(
        self,
        requests: Iterable[Request],
        reduce: Callable[[Batch], Any] | None = None,
        seed: int | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Iterator[tuple[int, Any]]:
        """Yield a request's index with a batch of its games, or with what `reduce` made of that in the worker.

        A request comes back in several batches and in no fixed order, each holding whole deals of some of its arms.
        """
        work = []
        for index, request in enumerate(requests):
            for arms in by_strategies(request.arms):
                series = Series(arms, request.players)
                order = Order(Plan(self._seed if seed is None else seed, [series]), reduce or _as_it_is, True)
                games = range(request.deals.start * series.deal_size, request.deals.stop * series.deal_size)
                work.append((index, order, [games]))
        for index, played in self.carry_out(work):
            if progress:
                progress(len(played.games))
            yield index, played.value

    def carry_out(self, work: Iterable[tuple[int, Order, Sequence[range]]]) -> Iterator[tuple[int, Played]]:
        """Play ranges of the games of some orders. Each result comes with the number that its order was given.

        When a game fails, the games before it and those in other workers' hands are delivered first.
        """
        waiting = _Waiting(work)
        in_hand = 0
        done: list[tuple[int, Played]] = []
        failures: list[tuple[Chunk, Failure, Match]] = []
        try:
            while waiting.games or in_hand or done:
                while waiting.games and in_hand < self._backend.slots:
                    self._backend.submit(waiting.cut(self._chunk_size(waiting.games)))
                    in_hand += 1
                yield from done  # only now, so that no worker idles while the caller is busy
                done = []
                for chunk, outcome in self._backend.collect() if in_hand else []:
                    in_hand -= 1
                    if isinstance(outcome, Played):
                        self._pace = len(outcome.games) / max(outcome.seconds, 1e-6)
                        waiting.put_back(chunk._replace(games=range(outcome.games.stop, chunk.games.stop), losses=0))
                        done.append((chunk.request, outcome))
                    elif again := _second_chance(chunk, outcome):
                        waiting.put_back(again)
                    else:
                        order = waiting.orders[chunk.job]
                        match = None if outcome.game is None else order.as_seated(order.plan.match(outcome.game))
                        if match is None or order.whole_deals:  # such games are only counted, so none are worth saving
                            yield from done
                            raise explain(outcome, chunk.losses, match, self._cast.plugins)
                        failures.append((chunk, outcome, match))
                        waiting.wind_down(chunk, match.game)
        finally:
            self._backend.abandon()
        if failures:
            chunk, failure, match = min(failures, key=lambda failed: failed[2].game)
            raise explain(failure, chunk.losses, match, self._cast.plugins)

    def map(self, function: Callable[[Task, Referee], Result], tasks: Iterable[Task]) -> Iterator[tuple[int, Result]]:
        """Yield each task's index with what `function(task, referee)` returned in a worker, as they end.

        The function must be importable. Games begun through the referee have the timeout, and the usual reports.
        """
        chunks = (Chunk(index, pack(Call(function, task)), range(1)) for index, task in enumerate(tasks))
        in_hand = 0
        done: list[tuple[int, Result]] = []
        try:
            while True:
                while in_hand < self._backend.slots and (chunk := next(chunks, None)):
                    self._backend.submit(chunk)
                    in_hand += 1
                yield from done
                if not in_hand:
                    return
                done = []
                for chunk, outcome in self._backend.collect():
                    if isinstance(outcome, Played):
                        in_hand -= 1
                        done.append((chunk.request, outcome.value))
                    elif again := _second_chance(chunk, outcome):
                        self._backend.submit(again)
                    else:
                        yield from done
                        raise explain(outcome, chunk.losses, None, self._cast.plugins)
        finally:
            self._backend.abandon()

    def _chunk_size(self, left: int) -> int:
        """Chunks take about two seconds, and shrink towards the end so that the workers finish together."""
        share = math.ceil(left / self.count)
        if self._pace is None:
            return min(share, FIRST_CHUNK)
        seconds = min(max(share / self._pace, SHORTEST_SECONDS), LONGEST_SECONDS)
        return min(math.ceil(seconds * self._pace), LARGEST_CHUNK)


def _second_chance(chunk: Chunk, failure: Failure) -> Chunk | None:
    if not failure.outside or chunk.losses >= REPLACEMENTS:
        return None
    log.warning("a worker %s; another will play its games again", failure.reason)
    return chunk._replace(losses=chunk.losses + 1)


class _Waiting:
    """The games that no worker has yet."""

    def __init__(self, work: Iterable[tuple[int, Order, Sequence[range]]]) -> None:
        self.orders: dict[bytes, Order] = {}
        self._chunks: deque[Chunk] = deque()
        self._end = math.inf
        for request, order, ranges in work:
            packed = pack(order)
            self.orders[packed] = order
            self._chunks.extend(Chunk(request, packed, games) for games in ranges if games)
        self.games = sum(len(chunk.games) for chunk in self._chunks)

    def cut(self, size: int) -> Chunk:
        chunk = self._chunks.popleft()
        self.games -= len(chunk.games)
        stop = self.orders[chunk.job].stop_after(chunk.games[:size][-1])
        self.put_back(chunk._replace(games=range(stop, chunk.games.stop)))
        return chunk._replace(games=range(chunk.games.start, stop))

    def put_back(self, chunk: Chunk) -> None:
        if chunk.games and chunk.games.start < self._end:
            self._chunks.appendleft(chunk)
            self.games += len(chunk.games)

    def wind_down(self, chunk: Chunk, failed: int) -> None:
        """Begin no later game than one that failed, and play again those that were lost with it."""
        self._end = min(self._end, failed)
        self._chunks = deque(each for each in self._chunks if each.games.start < self._end)
        if lost := range(chunk.games.start, failed):
            self._chunks.appendleft(chunk._replace(games=lost, losses=0))
        self.games = sum(len(each.games) for each in self._chunks)


def _as_it_is(batch: Batch) -> Batch:
    return batch
