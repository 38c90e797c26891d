"""What the commands that play games share: workers, their logs and a progress bar."""

import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache

from chronosim import engine
from chronosim.inputs import InputError
from chronosim.metrics import Play, playing
from chronosim.runs import GameFailed, RunError, Teacher, Workers, log, logging_to, progress_bar
from chronosim.studies import Arm, Study


@dataclass(frozen=True)
class Where:
    """Where and how games are played, as the flags of the same names say."""

    workers: int | None = None
    scheduler: str | None = None
    timeout: float = 60
    quiet: bool = False

    def __post_init__(self) -> None:
        check_count("--workers", self.workers)
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout < math.inf:
            raise InputError(f"--timeout must be a number of seconds above 0, not {self.timeout!r}.")

    def flags(self) -> list[str]:
        """Those that a command needs in order to play in the same place."""
        changed = (key for key in ("workers", "scheduler", "timeout") if getattr(self, key) != getattr(Where, key))
        return [word for key in changed for word in (f"--{key}", str(getattr(self, key)))]


def check_count(flag: str, count: object) -> None:
    if count is not None and (type(count) is not int or count < 1):
        raise InputError(f"{flag} must be a whole number from 1, not {count!r}.")


@contextmanager
def open_workers(study: Study, where: Where) -> Iterator[Workers]:
    """Workers with the study's plugins. Meanwhile logs go to stderr.

    A job scheduler's SIGTERM, or a closed terminal (but not under nohup), then stops them in good order as Ctrl-C does.
    """
    with logging_to(quiet=where.quiet), ExitStack() as restoring:
        for stop in signal.Signals if threading.current_thread() is threading.main_thread() else ():
            if stop.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(stop) is signal.SIG_DFL:
                restoring.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        warn_if_interpreted()
        with Workers(study, where.workers, where.scheduler, where.timeout) as workers:
            yield workers


@contextmanager
def playing_games(study: Study, where: Where, title: str, total: int) -> Iterator[Play]:
    """Fill samples behind a progress bar, towards a total of games that may not be reached."""
    with open_workers(study, where) as workers, progress_bar(title, total) as bar:
        yield playing(workers, bar.update)


@contextmanager
def saying_how_to_resume(command: str, can_resume: Callable[[], bool]) -> Iterator[None]:
    advice = f"What has been saved so far is kept. To carry on:\n  {command}"
    try:
        yield
    except (KeyboardInterrupt, RunError, OSError) as error:
        # Mending a plugin rules out resuming, and a closed pipe stops no games.
        if not can_resume() or isinstance(error, GameFailed | BrokenPipeError):
            raise
        if isinstance(error, KeyboardInterrupt):
            raise KeyboardInterrupt(f"interrupted. {advice}") from None
        raise RunError(f"{error}\n{advice}") from None


def teacher(study: Study, workers: Workers) -> Teacher:
    """A teacher that trains the player on an arm's rules the first time that it is asked for them."""

    @cache
    def teach(arm: Arm) -> bytes | None:
        from chronosim import training

        model = training.adapt(study, workers, arm)
        log.info("%s: %s", arm.label, "the learned model plays" if model else "learning gained nothing clear")
        return model

    return teach


def warn_if_interpreted() -> None:
    if not engine.COMPILED:
        log.warning(
            "the core is not compiled, so games are many times slower, though their results are the same. "
            "Install a C compiler and Python's headers, and then install chronosim again."
        )
