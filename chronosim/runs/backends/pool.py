"""Worker processes, from the outside. A thread supervises each, and notices when it hangs, crashes or is killed."""

import contextlib
import logging
import multiprocessing
import os
import pickle
import queue
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import dropwhile
from multiprocessing import resource_tracker
from pathlib import Path
from types import ModuleType
from typing import Any

from chronosim.inputs import Plugin, is_ours
from chronosim.rules import HOOKS
from chronosim.runs.backends.offspring import descendants, guard_of, kill
from chronosim.runs.errors import Failure, RunError
from chronosim.runs.jobs import Played
from chronosim.runs.logs import relay
from chronosim.runs.referee import BEGUN, GAME, NOBODY, in_hand

SPAWN = multiprocessing.get_context("spawn")  # never fork: polars hangs after it
TICK_SECONDS = 0.1
LONGEST_TICK = 0.5  # time during which the parent was itself stopped or asleep is nobody's fault
CHORE_SECONDS = 120  # the least that a worker is allowed for starting, or for making tables
PARTING_SECONDS = 0.7
WORKER_BYTES = 300 * 2**20
ENVIRONMENT = {
    # There is a worker for each core already. polars and NumPy read these as they load, before any code of ours runs.
    **dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1"),
    "PYTHONHASHSEED": "0",  # so that a plugin's sets have the same order in every worker
}
# What a new worker runs. Its libraries load faster while nothing searches them for garbage.
BOOT = "import gc; gc.disable(); from chronosim.runs.backends.worker import serve; serve(*arguments)"
_STARTING = threading.Lock()

Outcome = Played | Failure


def default_workers(memory_limit: Path = Path("/sys/fs/cgroup/memory.max")) -> int:
    """One for each core that this process may use, as far as a container's memory allows."""
    import loky

    cores: int = loky.cpu_count()
    try:
        return max(1, min(cores, int(memory_limit.read_bytes()) // WORKER_BYTES - 1))  # one share is the parent's
    except (OSError, ValueError):  # there is no limit
        return cores


class Pool:
    """The local back end. Ctrl-C never reaches a worker's thread, so it leaves no worker half started or stopped."""

    def __init__(self, plugins: Sequence[Plugin], timeout: float, workers: int) -> None:
        self.workers = self.slots = workers
        self._threads = {Worker(plugins, timeout): ThreadPoolExecutor(1) for _ in range(workers)}
        self._busy: dict[Future[Outcome], Worker] = {}

    def submit(self, job: bytes, games: range) -> Future[Outcome]:
        worker = next(worker for worker in self._threads if worker not in self._busy.values())
        self._threads[worker].submit(worker.start).result()
        self._busy[future := self._threads[worker].submit(worker.do, job, games, relay)] = worker
        return future

    def collect(self, ended: queue.SimpleQueue[Any]) -> tuple[Future[Outcome], Outcome]:
        """Wait for the next chunk to end."""
        while True:
            with contextlib.suppress(queue.Empty):  # an endless wait could miss Ctrl-C
                del self._busy[future := ended.get(timeout=TICK_SECONDS)]
                return future, future.result()

    def abandon(self, futures: Collection[Future[Outcome]]) -> None:
        self._stop([self._busy.pop(future) for future in futures if future in self._busy])

    def close(self) -> None:
        self._busy.clear()
        self._stop(self._threads)

    def _stop(self, workers: Collection["Worker"]) -> None:
        for worker in workers:
            worker.is_wanted = False
        wait([self._threads[worker].submit(worker.stop) for worker in workers])


class Worker:
    """One process at a time. Nothing is shared between workers, so the death of one wedges no other."""

    def __init__(self, plugins: Sequence[Plugin], timeout: float) -> None:
        self._plugins, self._timeout = pickle.dumps(plugins), timeout
        self._is_running = False
        self.is_wanted = True  # another thread clears it to break off the chunk in hand

    def start(self) -> None:
        """Start a process, unless there is one."""
        self.is_wanted = True
        if self._is_running:
            return
        try:
            self._doing: Any = SPAWN.RawArray("q", [NOBODY, NOBODY, 0])
            self._pipe, far_pipe = SPAWN.Pipe()
            self._stacks, far_stacks = SPAWN.Pipe(duplex=False)
            with far_pipe, far_stacks:  # once these are closed here, the worker's death reads as the end of each pipe
                arguments = far_pipe, far_stacks, self._doing, self._plugins
                self._process = SPAWN.Process(target=exec, args=(BOOT, {"arguments": arguments}))
                _start(self._process)
            self._guard, self._is_running = guard_of(self._process.pid or 0), True
        except OSError as error:
            raise RunError(f"can't start a worker: {error}. Try fewer --workers.") from None

    def do(self, job: bytes, games: range, log: Callable[[logging.LogRecord], None]) -> Outcome:
        """Have the process do a chunk. Any failure ends the process."""
        try:
            self._pipe.send((job, games))
            outcome = self._supervise(log)
        except (EOFError, OSError):
            outcome = self._post_mortem()
        if isinstance(outcome, Failure):
            self.stop(0)
        return outcome

    def stop(self, patience: float = PARTING_SECONDS) -> None:
        if self._is_running:
            strays = descendants(self._process.pid or 0)  # now, since some may have left its group
            self._pipe.close()
            self._process.join(patience)
            self._process.kill()
            kill(strays)
            if self._guard:
                self._guard.communicate()
            self._process.join()
            self._stacks.close()
            self._is_running = False

    def _supervise(self, log: Callable[[logging.LogRecord], None]) -> Outcome:
        waited, seen = 0.0, None  # the time that it has spent on one thing, and that thing
        while self.is_wanted:
            began = time.monotonic()
            if self._pipe.poll(TICK_SECONDS):
                message: Outcome | logging.LogRecord = self._pipe.recv()
                if not isinstance(message, logging.LogRecord):
                    return message
                log(message)
            elif not self._process.is_alive():  # its children may hold its pipe open
                return self._post_mortem()
            before, seen = seen, (self._doing[GAME], self._doing[BEGUN])
            waited = waited + min(time.monotonic() - began, LONGEST_TICK) if seen == before else 0
            if seen[0] == NOBODY and waited > max(self._timeout, CHORE_SECONDS):
                return self._failure(f"did not answer for {waited:.0f} s", outside=True)
            if seen[0] != NOBODY and waited > self._timeout:
                if sys.platform != "win32" and self._process.pid:
                    os.kill(self._process.pid, signal.SIGUSR1)  # asks for its stack
                    self._stacks.poll(0.3)
                    time.sleep(0.05)
                return self._failure(f"was still playing when the game passed --timeout ({self._timeout:g} s)")
        return Failure("was no longer wanted")

    def _post_mortem(self) -> Failure:
        self._process.join(1)
        code = self._process.exitcode
        if code is None:
            return self._failure("closed the worker's pipe")
        if code >= 0:
            # On Windows, a process that was killed looks like one that exited.
            return self._failure(f"ended the process with exit code {code}", outside=sys.platform == "win32")
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        if name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGTRAP"):
            return self._failure(f"crashed the interpreter ({name})")
        return self._failure(f"was killed ({name})", outside=True)

    def _failure(self, reason: str, outside: bool = False) -> Failure:
        (game, seat), frames = in_hand(self._doing), self._stack()
        lines = [f'  File "{file}", line {line}, in {name}' for file, line, name in frames]
        trace = "\n".join(["Traceback (most recent call last):", *lines]) if frames else ""
        # While a seat decides, a built-in player may call a hook too, to see what is coming.
        hook = next((name for _, _, name in frames[: None if seat is None else 1] if name in HOOKS), None)
        return Failure(reason, game, seat, trace, hook, outside=outside)

    def _stack(self) -> list[tuple[str, str, str]]:
        """The file, line and function of each frame from a plugin's first, if the worker's faulthandler gave them."""
        if sys.platform == "win32" or not self._stacks.poll():
            return []
        dump = os.read(self._stacks.fileno(), 1 << 16).decode("ascii", "replace")
        dump = re.sub(r"\\x\w{2}|\\u\w{4}|\\U\w{8}", lambda code: chr(int(code[0][2:], 16)), dump)  # it writes ASCII
        frames = re.findall(r'^  File "(.*)", line (\d+) in (.*)', dump, re.MULTILINE)[::-1]
        # A very deep stack is cut off above our own frames.
        frames = list(dropwhile(lambda frame: not is_ours(frame[0]), frames)) or frames
        return [frame for frame in frames if not is_ours(frame[0])]


def _start(process: multiprocessing.process.BaseProcess) -> None:
    """Lend this process what a new worker should inherit, since multiprocessing has no other way to give it.

    That includes an empty __main__: the worker would otherwise run the user's script again.
    """
    if sys.platform != "win32":  # it can't be interrupted while it boots, before it has learned to ignore Ctrl-C
        resource_tracker.ensure_running()  # starting that later would undo the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    process.daemon = True
    with _STARTING:
        main, before = sys.modules["__main__"], {name: os.environ[name] for name in ENVIRONMENT if name in os.environ}
        os.environ.update(ENVIRONMENT)
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
            for name in ENVIRONMENT:
                del os.environ[name]
            os.environ.update(before)
