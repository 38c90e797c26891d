"""A worker process, from the outside: starting it, and noticing when it hangs, crashes or is killed."""

from __future__ import annotations

import contextlib
import logging
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator
from itertools import dropwhile
from types import ModuleType
from typing import TYPE_CHECKING, Any

from chronosim.rules import HOOKS
from chronosim.runs.backends.jobs import Chunk, Failure, Outcome
from chronosim.runs.backends.offspring import Family
from chronosim.runs.backends.referee import BEGUN, GAME, NOBODY, SEAT, is_ours
from chronosim.runs.backends.worker import READY, serve

if TYPE_CHECKING:
    from chronosim.runs.backends.cast import Cast

SPAWN = multiprocessing.get_context("spawn")  # never fork: polars hangs after it
CHORE_SECONDS = 120  # the least that a worker is allowed for starting, or for making tables
ENVIRONMENT = {
    # There is a worker for each core already. polars and NumPy read these as they load, before any code of ours runs.
    **dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1"),
    "PYTHONHASHSEED": "0",  # so that a plugin's sets have the same order in every worker
}
_ESCAPE = re.compile(r"\\x\w{2}|\\u\w{4}|\\U\w{8}")  # faulthandler writes only ASCII
_STARTING = threading.Lock()


@contextlib.contextmanager
def _inherited() -> Iterator[None]:
    """Lend this process what a new worker should inherit, since multiprocessing has no other way to give it.

    That includes an empty __main__: the worker would otherwise run the user's script again.
    """
    with _STARTING:
        main, before = sys.modules["__main__"], {name: os.environ[name] for name in ENVIRONMENT if name in os.environ}
        os.environ.update(ENVIRONMENT)
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            for name in ENVIRONMENT:
                del os.environ[name]
            os.environ.update(before)


class Worker:
    """Nothing is shared between workers, so the death of one wedges no other."""

    def __init__(self, cast: Cast, logs: logging.Handler) -> None:
        self.chunk: Chunk | None = None
        self._ready = False
        self._doing: Any = SPAWN.RawArray("q", [NOBODY, NOBODY, 0])
        self._last_seen = (NOBODY, 0)
        self._waited = 0.0
        self.pipe, far_pipe = SPAWN.Pipe()
        self._stacks, far_stacks = SPAWN.Pipe(duplex=False)
        self._logs = logs
        arguments = (far_pipe, far_stacks, self._doing, cast)
        self.process = SPAWN.Process(target=serve, args=arguments, name="chronosim worker", daemon=True)
        with _inherited():
            self.process.start()
        self._family = Family(self.process)
        # With the far ends closed here, the worker's death reads as the end of each pipe, even in mid-message.
        far_pipe.close()
        far_stacks.close()

    def take(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self._waited = 0.0
        if self._ready:
            self._send(chunk)

    def listen(self) -> Outcome | None:
        """Read the worker's message, or find out how it died."""
        try:
            if not self.pipe.poll():
                return self._post_mortem()
            message: Outcome | logging.LogRecord | str = self.pipe.recv()
        except (EOFError, OSError):
            return self._post_mortem()
        if isinstance(message, logging.LogRecord):
            self._logs.emit(message)
            return None
        if isinstance(message, str):
            self._ready = message == READY
            if self.chunk:
                self.take(self.chunk)
            return None
        self.chunk = None
        return message

    def watch(self, seconds: float, timeout: float) -> Failure | None:
        """Count the time that the worker has spent on one thing, and say if that is too long."""
        if self.chunk is None:
            return None
        seen, self._last_seen = self._last_seen, (self._doing[GAME], self._doing[BEGUN])
        self._waited = self._waited + seconds if seen == self._last_seen else 0.0
        if seen[0] == NOBODY:
            if self._waited > max(timeout, CHORE_SECONDS):
                return self._failure(f"did not answer for {self._waited:.0f} s", outside=True)
        elif self._waited > timeout:
            if sys.platform != "win32" and self.process.pid:
                os.kill(self.process.pid, signal.SIGUSR1)  # asks for its stack
                self._stacks.poll(0.3)
                time.sleep(0.05)
            return self._failure(f"was still playing when the game passed --timeout ({timeout:g} s)")
        return None

    def ask_to_stop(self) -> None:
        self._family.count()
        if self.chunk is None and self._ready:
            self._send(None)
        else:
            self.process.kill()

    def bury(self, deadline: float) -> None:
        self.process.join(max(0.0, deadline - time.monotonic()))
        self._family.end()
        self.process.kill()
        self.process.join()
        self.pipe.close()
        self._stacks.close()

    def _send(self, chunk: Chunk | None) -> None:
        with contextlib.suppress(OSError):  # it is dead, as the next look will show
            self.pipe.send(chunk)

    def _post_mortem(self) -> Failure:
        self.process.join(1)
        code = self.process.exitcode
        if code is None:
            return self._failure("closed the worker's pipe")
        if sys.platform == "win32":  # where a process that was killed looks like one that exited
            crashed = code >= 0xC0000000
            return self._failure(
                f"crashed the interpreter ({code:#x})" if crashed else f"ended with code {code}", outside=not crashed
            )
        if code >= 0:
            return self._failure(f"ended the process with exit code {code}")
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        if name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGTRAP"):
            return self._failure(f"crashed the interpreter ({name})")
        return self._failure(f"was killed ({name})", outside=True)

    def _failure(self, reason: str, outside: bool = False) -> Failure:
        game, seat = self._doing[GAME], self._doing[SEAT]
        frames = self._stack()
        lines = [f'  File "{file}", line {line}, in {name}' for file, line, name in frames]
        trace = "\n".join(["Traceback (most recent call last):", *lines]) if frames else ""
        if self.chunk is None or game == NOBODY:
            return Failure(reason if outside else f"a worker {reason}", trace=trace, outside=outside)
        # While a seat decides, a built-in player may call a hook too, to see what is coming.
        hook = next((name for _, _, name in frames[: None if seat == NOBODY else 1] if name in HOOKS), None)
        return Failure(reason, game, None if seat == NOBODY else seat, trace, outside, hook)

    def _stack(self) -> list[tuple[str, str, str]]:
        """The file, line and function of each frame from a plugin's first, if the worker's faulthandler gave them."""
        if sys.platform == "win32" or not self._stacks.poll():
            return []
        dump = os.read(self._stacks.fileno(), 1 << 16).decode("ascii", "replace")
        frames = [
            (_ESCAPE.sub(lambda code: chr(int(code[0][2:], 16)), file), line, name)
            for file, line, name in reversed(re.findall(r'^  File "(.*)", line (\d+) in (.*)', dump, re.MULTILINE))
        ]
        if any(is_ours(file) for file, _, _ in frames):  # a very deep stack is cut off above our own frames
            frames = list(dropwhile(lambda frame: not is_ours(frame[0]), frames))
        return [frame for frame in frames if not is_ours(frame[0])]
