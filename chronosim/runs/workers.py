"""Playing games on workers: cutting the work into chunks, keeping every worker busy, and dealing with failures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from chronosim.runs.advice import one_game_command
from chronosim.runs.backends.cast import Cast
from chronosim.runs.backends.cores import allowed_workers, default_workers
from chronosim.runs.backends.jobs import Backend, Chunk, Failure, Order, Played, unpack
from chronosim.runs.backends.pool import Pool
from chronosim.runs.backends.worker import SAVE_SECONDS
from chronosim.runs.errors import GameFailed, RunError
from chronosim.runs.logs import log
from chronosim.studies import Plan, Playable, Series, by_strategies

if TYPE_CHECKING:
    from chronosim.runs.store.tables import Batch
    from chronosim.studies import Study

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
            self._backend = Pool(self._cast, allowed_workers(workers) if workers else default_workers(), timeout)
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
        """Play ranges of the games of some orders. Each result comes with the number that its order was given."""
        waiting = _Waiting(work)
        in_hand = 0
        done: list[tuple[int, Played]] = []
        try:
            while waiting.games or in_hand or done:
                while waiting.games and in_hand < self._backend.slots:
                    self._backend.submit(waiting.cut(self._chunk_size(waiting.games)))
                    in_hand += 1
                yield from done  # only now, so that no worker idles while the caller is busy
                done, failures = [], []
                for chunk, outcome in self._backend.collect() if in_hand else []:
                    in_hand -= 1
                    if isinstance(outcome, Played):
                        self._pace = len(outcome.games) / max(outcome.seconds, 1e-6)
                        waiting.put_back(chunk._replace(games=range(outcome.games.stop, chunk.games.stop), losses=0))
                        done.append((chunk.request, outcome))
                    elif outcome.outside and chunk.losses < REPLACEMENTS:
                        log.warning("a worker %s; another will play its games again", outcome.reason)
                        waiting.put_back(chunk._replace(losses=chunk.losses + 1))
                    else:
                        failures.append(self._explain(chunk, outcome))
                if failures:
                    yield from done
                    raise failures[0]
        finally:
            self._backend.abandon()

    def _chunk_size(self, left: int) -> int:
        """Chunks take about two seconds, and shrink towards the end so that the workers finish together."""
        share = math.ceil(left / self.count)
        if self._pace is None:
            return min(share, FIRST_CHUNK)
        seconds = min(max(share / self._pace, SHORTEST_SECONDS), LONGEST_SECONDS)
        return min(math.ceil(seconds * self._pace), LARGEST_CHUNK)

    def _explain(self, chunk: Chunk, failure: Failure) -> RunError:
        trace = [failure.trace.rstrip()] if failure.trace else []
        lost = f"{chunk.losses + 1} workers in a row were lost on the same games, perhaps for lack of memory. The last"
        if failure.game is None:
            return RunError("\n".join([f"{lost} {failure.reason}." if failure.outside else failure.reason, *trace]))
        match = unpack(chunk.order).plan.match(failure.game)
        game = (
            f"game {match.game} (seed {match.seed}, deal {match.deal}, {len(match.seats)} players, "
            f'variant "{match.labels[0]}")'
        )
        who = "" if failure.seat is None else f'strategy "{match.seats[failure.seat]}" in seat {failure.seat}'
        if failure.outside:
            head = f"{lost} {failure.reason} in {game}" + (f", while {who} was deciding." if who else ".")
        elif who:
            head = f"{game} failed: {who} {failure.reason}"
        else:
            head = f"{game} of {', '.join(dict.fromkeys(match.seats))} failed: {failure.reason}"
        advice = "That game was not scored. To play just that game, in one process (add --pdb for the debugger):"
        return GameFailed("\n".join([head, *trace, advice, f"  {one_game_command(match, self._cast.plugins)}"]))


class _Waiting:
    """The games that no worker has yet."""

    def __init__(self, work: Iterable[tuple[int, Order, Sequence[range]]]) -> None:
        self._orders: dict[bytes, Order] = {}
        self._chunks: deque[Chunk] = deque()
        for request, order, ranges in work:
            packed = order.pack()
            self._orders[packed] = order
            self._chunks.extend(Chunk(request, packed, games) for games in ranges if games)
        self.games = sum(len(chunk.games) for chunk in self._chunks)

    def cut(self, size: int) -> Chunk:
        chunk = self._chunks.popleft()
        self.games -= len(chunk.games)
        stop = self._orders[chunk.order].stop_after(chunk.games[:size][-1])
        self.put_back(chunk._replace(games=range(stop, chunk.games.stop)))
        return chunk._replace(games=range(chunk.games.start, stop))

    def put_back(self, chunk: Chunk) -> None:
        if chunk.games:
            self._chunks.appendleft(chunk)
            self.games += len(chunk.games)


def _as_it_is(batch: Batch) -> Batch:
    return batch
