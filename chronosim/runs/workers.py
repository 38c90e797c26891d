"""Playing games on workers: cutting the work into chunks, keeping every worker busy, and dealing with failures."""

import math
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeVar

from chronosim.runs.backends.cluster import Cluster
from chronosim.runs.backends.pool import Pool, default_workers
from chronosim.runs.errors import REPLACEMENTS, explain
from chronosim.runs.jobs import SAVE_SECONDS, Job, Order, Played
from chronosim.runs.logs import log
from chronosim.runs.referee import Referee
from chronosim.runs.store.tables import Batch, terrains_of
from chronosim.studies import Matchup, Plan, Series, Study, by_strategies

Result = TypeVar("Result")

FIRST_CHUNK = 24  # games, before their speed is known
LARGEST_CHUNK = 1000  # games; this bounds a worker's memory
LONGEST_SECONDS = 0.8 * SAVE_SECONDS
SHORTEST_SECONDS = 0.1


class Request(NamedTuple):
    """Some deals at one player count, for every one of the arms."""

    arms: Sequence[Matchup]
    players: int
    deals: range


class Chunk(NamedTuple):
    job: Job
    games: range
    losses: int = 0  # of workers that were playing it

    def part(self, start: int, stop: int) -> "Chunk":
        return self._replace(games=range(start, stop))


class Workers(AbstractContextManager["Workers"]):
    """Processes, here or on a cluster, that last from one call of `play` to the next. Use it in a `with` block."""

    def __init__(
        self, study: Study, workers: int | None = None, scheduler: str | None = None, timeout: float = 60
    ) -> None:
        self._study = study
        self._pace: float | None = None  # games a second on one worker
        self._backend = (
            Pool(study.plugins, timeout, workers or default_workers())
            if scheduler is None
            else Cluster(study.plugins, timeout, scheduler)
        )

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
        reduce: Callable[[Batch], Result],
        progress: Callable[[int], object] | None = None,
    ) -> Iterator[Result]:
        """Yield what `reduce` made of each batch of the games, in the worker.

        A request comes back in several batches and in no fixed order, each holding whole deals of some of its arms.
        """
        chunks = []
        for arms, players, deals in requests:
            for table in by_strategies(arms):
                series = Series(table, players)
                order = Order(reduce, Plan(self._study.seed, [series]), terrains_of(table), whole_deals=True)
                chunks.append(Chunk(order, range(deals.start * series.deal_size, deals.stop * series.deal_size)))
        for played in self.carry_out(chunks):
            if progress:
                progress(len(played.games))
            yield played.value

    def map(
        self, function: Callable[[int, Referee], Result], numbers: range, progress: Callable[[Result], object]
    ) -> list[Result]:
        """What the function returns in a worker for each number, in order. `progress` is told of each as it comes.

        The function must be importable. Games begun through the referee have the timeout, and the usual reports.
        """
        results = {}
        for played in self.carry_out([Chunk(Job(function), numbers)]):
            for number, result in zip(played.games, played.value, strict=True):
                results[number] = result
                progress(result)
        return [results[number] for number in numbers]

    def carry_out(self, chunks: Iterable[Chunk]) -> Iterator[Played]:
        """Cut the chunks to size, and yield each piece as it ends.

        When one of a run's games fails, all the games before it are delivered first, and no later one is begun.
        """
        waiting = deque(chunks)
        in_hand: dict[Any, Chunk] = {}  # by their futures
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        done, failed_game, error = None, math.inf, None
        try:
            while True:
                while waiting and len(in_hand) < self._backend.slots:
                    chunk = waiting.popleft()
                    if chunk.games and chunk.games.start < failed_game:
                        chunk = self._cut(chunk, waiting)
                        in_hand[future := self._backend.submit(chunk.job.packed, chunk.games)] = chunk
                        future.add_done_callback(ended.put)
                if done:
                    yield done  # only now, so that no worker idles while the caller is busy
                if not in_hand:
                    break
                future, outcome = self._backend.collect(ended)
                chunk, done = in_hand.pop(future), None
                if isinstance(outcome, Played):
                    self._pace = len(outcome.games) / max(outcome.seconds, 1e-6)
                    waiting.appendleft(Chunk(chunk.job, chunk.games[len(outcome.games) :]))
                    done = outcome
                elif outcome.outside and chunk.losses < REPLACEMENTS:
                    log.warning("a worker %s; another will play its games again", outcome.reason)
                    waiting.appendleft(chunk._replace(losses=chunk.losses + 1))
                else:
                    match = None if outcome.game is None else chunk.job.match(outcome.game)
                    if match is None or chunk.job.whole_deals:  # such games are only counted, so none are worth saving
                        raise explain(outcome, match, self._study.plugins)
                    if match.game < failed_game:
                        failed_game, error = match.game, explain(outcome, match, self._study.plugins)
                        waiting.appendleft(chunk.part(chunk.games.start, match.game))
        finally:
            self._backend.abandon(in_hand)
        if error:
            raise error

    def _cut(self, chunk: Chunk, waiting: deque[Chunk]) -> Chunk:
        """Take about two seconds' work, or less towards the end so that the workers finish together. The rest waits."""
        share = sum(len(each.games) for each in (chunk, *waiting)) / self.count
        size = min(share, FIRST_CHUNK)
        if self._pace:
            size = min(max(share, SHORTEST_SECONDS * self._pace), LONGEST_SECONDS * self._pace, LARGEST_CHUNK)
        stop = chunk.job.stop_after(chunk.games[: math.ceil(size)][-1])
        waiting.appendleft(chunk.part(stop, chunk.games.stop))
        return chunk.part(chunk.games.start, stop)
