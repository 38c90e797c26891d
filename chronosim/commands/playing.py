"""What the commands that play games share: workers, their logs and a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from chronosim import engine
from chronosim.metrics import Play, playing
from chronosim.runs import Workers, log, logging_to, progress_bar, stops_as_ctrl_c
from chronosim.studies import Study


@dataclass(frozen=True)
class Where:
    """Where and how games are played, as the flags of the same names say."""

    workers: int | None = None
    scheduler: str | None = None
    timeout: float = 60
    quiet: bool = False


@contextmanager
def open_workers(study: Study, where: Where) -> Iterator[Workers]:
    """Workers with the study's plugins. Meanwhile logs go to stderr, and a stop signal raises KeyboardInterrupt."""
    with logging_to(quiet=where.quiet), stops_as_ctrl_c():
        warn_if_interpreted()
        with Workers(study, where.workers, where.scheduler, where.timeout) as workers:
            yield workers


@contextmanager
def playing_games(study: Study, where: Where, title: str, total: int) -> Iterator[Play]:
    """Fill samples behind a progress bar, towards a total of games that may not be reached."""
    with open_workers(study, where) as workers, progress_bar(title, total, quiet=where.quiet) as bar:
        yield playing(workers, bar.update)


def warn_if_interpreted() -> None:
    if not engine.COMPILED:
        log.warning(
            "the core is not compiled, so games are many times slower, though their results are the same. "
            "Install a C compiler and Python's headers, and then install chronosim again."
        )
