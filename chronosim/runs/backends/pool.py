"""The local back end: a few worker processes."""

from __future__ import annotations

import logging
import sys
import time
from multiprocessing.connection import wait
from pathlib import Path
from typing import TYPE_CHECKING

from chronosim.runs.backends.jobs import Chunk, Failure, Outcome
from chronosim.runs.backends.process import Worker
from chronosim.runs.backends.signals import children_deaf_to_ctrl_c, ctrl_c_held
from chronosim.runs.errors import RunError
from chronosim.runs.logs import Relay

if TYPE_CHECKING:
    from chronosim.runs.backends.cast import Cast

TICK_SECONDS = 0.1
LONGEST_TICK = 0.5  # time during which the parent was itself stopped or asleep is nobody's fault
PARTING_SECONDS = 0.7
WORKER_BYTES = 300 * 2**20
MOST_ON_WINDOWS = 30  # it waits on 63 handles at most, and each worker has two


def default_workers(memory_limit: Path = Path("/sys/fs/cgroup/memory.max")) -> int:
    """One for each core that this process may use, as far as a container's memory allows."""
    import loky

    cores: int = loky.cpu_count()
    try:
        return max(1, min(cores, int(memory_limit.read_bytes()) // WORKER_BYTES - 1))  # one share is the parent's
    except (OSError, ValueError):  # there is no limit
        return cores


class Pool:
    """Each worker is started when there is first a chunk for it."""

    def __init__(self, cast: Cast, workers: int, timeout: float, logs: logging.Handler | None = None) -> None:
        self.workers = self.slots = min(workers, MOST_ON_WINDOWS) if sys.platform == "win32" else workers
        self._cast = cast
        self._timeout = timeout
        self._logs = logs or Relay()
        self._workers: list[Worker] = []
        self._looked = time.monotonic()

    def submit(self, chunk: Chunk) -> None:
        worker = next((worker for worker in self._workers if worker.chunk is None), None)
        if worker is None:
            try:
                with ctrl_c_held(), children_deaf_to_ctrl_c():
                    worker = Worker(self._cast, self._logs)
                    self._workers.append(worker)
            except OSError as error:
                raise RunError(f"can't start worker {len(self._workers) + 1}: {error}. Try fewer --workers.") from None
        worker.take(chunk)

    def collect(self) -> list[tuple[Chunk, Outcome]]:
        signs = [sign for worker in self._workers for sign in (worker.pipe, worker.process.sentinel)]
        stirred = wait(signs, max(0.005, min(TICK_SECONDS, self._timeout / 10)))
        looked, self._looked = self._looked, time.monotonic()
        ended = []
        for worker in list(self._workers):
            chunk, outcome = worker.chunk, None
            if worker.pipe in stirred or not worker.process.is_alive():  # its children may hold its pipes open
                outcome = worker.listen()
            outcome = outcome or worker.watch(min(self._looked - looked, LONGEST_TICK), self._timeout)
            if isinstance(outcome, Failure):
                self._dismiss([worker])
            if chunk and outcome:
                ended.append((chunk, outcome))
        return ended

    def abandon(self) -> None:
        self._dismiss([worker for worker in self._workers if worker.chunk])

    def close(self) -> None:
        self._dismiss(list(self._workers))

    def _dismiss(self, workers: list[Worker]) -> None:
        with ctrl_c_held():
            for worker in workers:
                worker.ask_to_stop()
            deadline = time.monotonic() + PARTING_SECONDS
            for worker in workers:
                worker.bury(deadline)
                self._workers.remove(worker)
