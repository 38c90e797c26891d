"""Logs and progress: from each worker to the parent, and from there to the terminal and the run's log file."""

from __future__ import annotations

import contextlib
import logging
import re
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from chronosim.inputs import PACKAGE_PREFIX

log = logging.getLogger("chronosim")


def relay(record: logging.LogRecord) -> None:
    """Hand a worker's record to this process's loggers, as if it had been made here."""
    logging.getLogger(record.name).handle(record)


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        name = re.sub(rf"^{PACKAGE_PREFIX}\w+\.", "", record.name)
        source = "" if name.partition(".")[0] == log.name else f"[{name}] "
        with contextlib.suppress(OSError, ValueError):  # a terminal that has gone is no reason to stop
            tqdm.write(f"{level}{source}{self.format(record)}", file=sys.stderr)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by whoever saves games, and not for each record."""


_terminal = _Terminal()


@contextlib.contextmanager
def logging_to(*, quiet: bool = False) -> Iterator[None]:
    """Show logs on stderr, clear of any progress bar. `quiet` leaves only warnings, and hides the bars too."""
    # tqdm's default lock is a system semaphore, which a killed run would leave behind.
    tqdm.set_lock(threading.RLock())
    level = log.level
    log.setLevel(logging.DEBUG)
    _terminal.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        with _handling(_terminal):
            yield
    finally:
        log.setLevel(level)
        _terminal.setLevel(logging.INFO)


def progress_bar(title: str | None, total: int, done: int = 0) -> tqdm[NoReturn]:
    """A count of games on stderr, for a `with` block."""
    return tqdm(
        desc=title,
        total=total,
        initial=done,
        unit=" games",
        disable=_terminal.level > logging.INFO,
        smoothing=0.05,
        miniters=1,
        mininterval=0.2 if sys.stderr.isatty() else 5,  # a redirected bar is a line in a log
        dynamic_ncols=True,
        leave=None,  # a bar inside another goes when it is done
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
