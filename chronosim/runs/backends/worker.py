"""A worker process, from the inside: it does the chunks that come down its pipe, until that is closed."""

import contextlib
import faulthandler
import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from chronosim.runs.backends.offspring import lead_a_family
from chronosim.runs.errors import Failure
from chronosim.runs.jobs import Played
from chronosim.runs.referee import Referee

LOG_SECONDS = 5  # the longest that an outcome waits for the records before it


def serve(pipe: Connection, stacks: Connection, doing: Any, plugins: bytes) -> None:
    outbox, unpack = _Outbox(pipe), lru_cache(maxsize=1)(pickle.loads)
    _settle_in(stacks, outbox)
    with contextlib.suppress(EOFError, OSError):  # the parent has closed the pipe, or has gone
        job, games = pipe.recv()  # first, so that the parent is watching the clock while the plugins load
        try:
            referee = Referee(pickle.loads(plugins), doing)
        except Exception as error:
            outbox.send(Failure(f"could not start: {error}"))
            return
        while True:
            began = time.perf_counter()
            outcome: Played | Failure
            try:
                done, value = unpack(job).carry_out(games, referee)
                outcome = Played(done, value, time.perf_counter() - began)
            except BaseException as error:
                outcome = referee.failure(error)
            referee.rest()
            outbox.send(outcome)
            job, games = pipe.recv()


class _Outbox(logging.Handler):
    """Sends the parent this worker's log records and outcomes, in the order in which they were made.

    multiprocessing-logging gathers the records, also from the processes that a plugin forks.
    """

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe, self._sending, self._caught_up = pipe, threading.Lock(), threading.Event()
        # Only the semaphores of a forking queue leave nothing behind when the worker is killed.
        multiprocessing.set_start_method(None if sys.platform == "win32" else "fork", force=True)
        self.funnel = _Funnel("worker log", self)
        multiprocessing.set_start_method(None, force=True)  # a plugin's own pool starts as it would in any program

    def emit(self, record: logging.LogRecord) -> None:
        if record.name is None:
            self._caught_up.set()
        else:
            with self._sending:
                self._pipe.send(record)

    def send(self, outcome: Played | Failure) -> None:
        self._caught_up.clear()
        self.funnel.emit(logging.makeLogRecord({}))  # a record with no name marks the end of the queue
        self._caught_up.wait(LOG_SECONDS)
        with self._sending:
            self._pipe.send(outcome)


class _Funnel(MultiProcessingHandler):  # type: ignore[misc]
    def emit(self, record: logging.LogRecord) -> None:
        # Whatever a plugin put in `extra` may not survive pickling, or not exist in the parent.
        plain = {key: value for key, value in vars(record).items() if type(value) in (str, int, float, type(None))}
        try:
            super().emit(logging.makeLogRecord(plain | {"msg": self.format(record), "args": None, "exc_text": None}))
        except Exception:
            self.handleError(record)

    def close(self) -> None:
        """The queue is empty after each outcome, so there is nothing to wait for."""


def _settle_in(stacks: Connection, outbox: _Outbox) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    lead_a_family()
    gc.freeze()  # the libraries need not be searched for garbage
    gc.enable()
    # What a plugin prints is no result, nor is what its C code or its children print.
    sys.stdout = sys.stderr
    with contextlib.suppress(OSError):
        os.dup2(2, 1)
    logging.basicConfig(handlers=[outbox.funnel], level=logging.INFO, format="%(message)s", force=True)
    logging.captureWarnings(True)
    if sys.platform == "win32":
        if sys.stderr:
            faulthandler.enable(all_threads=False)  # its pipes are no files, so a crash goes to the terminal
    else:
        faulthandler.enable(stacks.fileno(), all_threads=False)
        faulthandler.register(signal.SIGUSR1, stacks.fileno(), all_threads=False)
