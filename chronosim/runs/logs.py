"""Logs and progress: from each worker to the parent, and from there to the terminal and the run's log file."""

from __future__ import annotations

import contextlib
import logging
import multiprocessing
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from multiprocessing_logging import MultiProcessingHandler
from tqdm import tqdm

log = logging.getLogger("chronosim")
_START_METHOD = threading.Lock()


class Relay(logging.Handler):
    """Hands a worker's record to this process's loggers, as if it had been made here."""

    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class _Counter(logging.Handler):
    def __init__(self, receiver: logging.Handler) -> None:
        super().__init__()
        self._receiver = receiver
        self.count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self._receiver.emit(record)
        self.count += 1


class WorkerLog(MultiProcessingHandler):  # type: ignore[misc]
    """One worker's queue of records. A queue shared by all would wedge when one of them is killed in mid-record."""

    def __init__(self, receiver: logging.Handler) -> None:
        self._counter = _Counter(receiver)
        with _START_METHOD:  # the library makes its queue for the default start method
            default = multiprocessing.get_start_method(allow_none=True)
            multiprocessing.set_start_method("spawn", force=True)
            try:
                super().__init__("worker log", self._counter)
            finally:
                multiprocessing.set_start_method(default, force=True)

    def leave_to_worker(self) -> None:
        """Close our own writing end, so that the queue ends when the worker does."""
        self.queue._writer.close()

    def catch_up(self, sent: int) -> None:
        """Wait briefly for records that are on their way, so that a chunk's logs come before its outcome."""
        deadline = time.monotonic() + 1
        while self._counter.count < sent and time.monotonic() < deadline:
            time.sleep(0.002)

    def close(self) -> None:
        # The library's own would wait 5 s for a killed worker's records, and call qsize(), which macOS lacks.
        self._receive_thread.join(0.2)
        logging.Handler.close(self)


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        source = "" if record.name.partition(".")[0] == log.name else f"[{record.name}] "
        with contextlib.suppress(OSError, ValueError):  # a terminal that has gone is no reason to stop
            tqdm.write(f"{level}{source}{self.format(record)}", file=sys.stderr)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by whoever saves games, and not for each record."""


@contextlib.contextmanager
def logging_to(*, quiet: bool = False) -> Iterator[None]:
    """Show logs on stderr, clear of any progress bar. `quiet` leaves only warnings."""
    # tqdm's default lock is a system semaphore, which a killed run would leave behind.
    tqdm.set_lock(threading.RLock())
    level = log.level
    log.setLevel(logging.DEBUG)
    try:
        with _handling(_Terminal(logging.WARNING if quiet else logging.INFO)):
            yield
    finally:
        log.setLevel(level)


def progress_bar(title: str | None, total: int, *, done: int = 0, quiet: bool = False) -> tqdm[NoReturn]:
    """A count of games on stderr, for a `with` block."""
    return tqdm(
        desc=title,
        total=total,
        initial=done,
        unit=" games",
        disable=quiet,
        smoothing=0.05,
        miniters=1,
        mininterval=0.2 if sys.stderr.isatty() else 5,  # a redirected bar is a line in a log
        dynamic_ncols=True,
    )


def logging_to_file(path: Path) -> contextlib.AbstractContextManager[None]:
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s [%(process)d] %(message)s"))
    return _handling(handler)


@contextlib.contextmanager
def _handling(handler: logging.Handler) -> Iterator[None]:
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
