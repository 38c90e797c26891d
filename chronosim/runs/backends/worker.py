"""A worker process, from the inside: it does the chunks that come down its pipe until told to stop."""

from __future__ import annotations

import contextlib
import faulthandler
import logging
import logging.handlers
import multiprocessing
import os
import signal
import sys
import time
from typing import TYPE_CHECKING, Any

from chronosim.runs.backends.jobs import Failure, Outcome, Played, unpack
from chronosim.runs.backends.offspring import lead_a_family
from chronosim.runs.backends.referee import LOGGED

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from chronosim.runs.backends.cast import Cast

READY = "ready"


def serve(pipe: Connection, stacks: Connection, logs: Any, doing: Any, cast: Cast) -> None:
    _settle_in(stacks, _Outbox(logs, doing))
    with contextlib.suppress(EOFError, OSError):  # the parent has gone
        try:
            referee = cast.load(doing)
        except Exception as error:
            pipe.send(Failure(f"a worker could not start: {error}"))
            return
        pipe.send(READY)
        while (chunk := pipe.recv()) is not None:
            began = time.perf_counter()
            outcome: Outcome
            try:
                outcome = Played(*unpack(chunk.job).carry_out(chunk.games, referee), time.perf_counter() - began)
            except BaseException as error:
                outcome = referee.failure(error)
            referee.rest()
            pipe.send(outcome)


class _Outbox(logging.handlers.QueueHandler):
    def __init__(self, queue: Any, doing: Any) -> None:
        super().__init__(queue)
        self._doing = doing

    def enqueue(self, record: logging.LogRecord) -> None:
        # Whatever a plugin put in `extra` may not survive pickling, or not exist in the parent.
        plain = {key: value for key, value in vars(record).items() if type(value) in (str, int, float, type(None))}
        super().enqueue(logging.makeLogRecord(plain))
        self._doing[LOGGED] += 1


def _settle_in(stacks: Connection, logs: logging.Handler) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    lead_a_family()
    # What a plugin prints is no result, nor is what its C code or its children print.
    sys.stdout = sys.stderr
    with contextlib.suppress(OSError):
        os.dup2(2, 1)
    multiprocessing.set_start_method(None, force=True)  # a plugin's own pool starts as it would in any program
    logging.basicConfig(handlers=[logs], level=logging.INFO, format="%(message)s", force=True)
    logging.captureWarnings(True)
    if sys.platform == "win32":
        if sys.stderr:
            faulthandler.enable(all_threads=False)  # its pipes are no files, so a crash goes to the terminal
    else:
        faulthandler.enable(stacks.fileno(), all_threads=False)
        faulthandler.register(signal.SIGUSR1, stacks.fileno(), all_threads=False)
