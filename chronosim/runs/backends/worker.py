"""A worker process, from the inside: it plays the chunks that come down its pipe until told to stop."""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import logging
import logging.handlers
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from typing import TYPE_CHECKING, Any

from chronosim.runs.backends.jobs import Chunk, Failure, Outcome, Played, unpack

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from chronosim.runs.backends.cast import Cast
    from chronosim.strategies import Registry

# A worker hands in what it has after this long, so that an interruption loses little however slow the games are.
SAVE_SECONDS = 2.5
# The items of the array through which the supervisor sees what a worker is doing.
SEAT, GAME, LOGGED = range(3)  # GAME counts from the chunk's first; LOGGED counts records, modulo 2**16
NOBODY = -1
READY = "ready"
_PR_SET_PDEATHSIG = 1


def serve(pipe: Connection, stacks: Connection, logs: Any, doing: Any, cast: Cast) -> None:
    _settle_in(stacks, _Outbox(logs, doing))
    with contextlib.suppress(EOFError, OSError):  # the parent has gone
        try:
            import chronosim.runs.store.frames  # noqa: F401 - so that loading polars isn't charged to a game's timeout

            registry = cast.load()
        except Exception as error:
            pipe.send(Failure(f"a worker could not start: {error}"))
            return
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # again, for polars has set a handler of its own
        pipe.send(READY)
        while (chunk := pipe.recv()) is not None:
            try:
                outcome = play_chunk(chunk, registry, doing)
            except Exception:
                game = None if doing[GAME] == NOBODY else chunk.games.start + doing[GAME]
                outcome = Failure("chronosim itself failed", game, trace=traceback.format_exc())
            doing[GAME] = NOBODY
            pipe.send(outcome)


def play_chunk(chunk: Chunk, registry: Registry, doing: Any) -> Outcome:
    from chronosim.engine import Log
    from chronosim.runs.store.frames import tabulate
    from chronosim.strategies import StrategyFailed, play

    order = unpack(chunk.order)
    began = time.perf_counter()
    log = Log()
    matches = []
    for match in order.plan.matches(chunk.games):
        doing[GAME] = match.game - chunk.games.start
        seated = []
        try:
            for seat, spec in enumerate(match.seats):
                doing[SEAT] = seat
                seated.append(registry.factory(spec)())
        except BaseException as error:
            return Failure(f"could not be made: {error!r}", match.game, len(seated), own_traceback(error))
        try:
            play(match.rules, seated, match.seed, log, doing)
        except StrategyFailed as failed:
            return Failure(failed.reason, match.game, failed.seat, own_traceback(failed.__cause__))
        except KeyboardInterrupt as error:  # workers ignore Ctrl-C, so the strategy raised it
            return Failure("raised KeyboardInterrupt", match.game, doing[SEAT], own_traceback(error))
        matches.append(match)
        if time.perf_counter() - began > SAVE_SECONDS and not (order.whole_deals and match.rotations_left):
            break
    doing[GAME] = NOBODY
    value = order.finish(tabulate(log, matches))
    return Played(range(chunk.games.start, matches[-1].stop), value, time.perf_counter() - began)


def own_traceback(error: BaseException | None) -> str:
    """A strategy's traceback, without the frames that led to it."""
    if error is None:
        return ""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(_CALLERS):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)) if frames else ""


_CALLERS = ("chronosim.runs.", "chronosim.strategies.playing", "chronosim.strategies.registry", "chronosim.engine.")


class _Outbox(logging.handlers.QueueHandler):
    def __init__(self, queue: Any, doing: Any) -> None:
        super().__init__(queue)
        self._doing = doing

    def enqueue(self, record: logging.LogRecord) -> None:
        # Whatever a plugin put in `extra` may not survive pickling, or not exist in the parent.
        plain = {key: value for key, value in vars(record).items() if type(value) in (str, int, float, type(None))}
        super().enqueue(logging.makeLogRecord(plain))
        self._doing[LOGGED] = (self._doing[LOGGED] + 1) % 2**16


def _settle_in(stacks: Connection, logs: logging.Handler) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _end_with_parent()
    sys.stdout = sys.stderr  # a plugin's print() is no result
    logging.basicConfig(handlers=[logs], level=logging.INFO, format="%(message)s", force=True)
    logging.captureWarnings(True)
    if sys.platform == "win32":
        if sys.stderr:
            faulthandler.enable(all_threads=False)  # its pipes are no files, so a crash goes to the terminal
    else:
        faulthandler.enable(stacks.fileno(), all_threads=False)
        faulthandler.register(signal.SIGUSR1, stacks.fileno(), all_threads=False)


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, name="watch the parent", daemon=True).start()
    if sys.platform == "linux":
        # That thread never runs while a plugin is stuck in C code, so where the kernel can do the job, it does too.
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
