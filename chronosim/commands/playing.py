"""What the commands that play games share: workers, their logs and a progress bar."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from chronosim import engine
from chronosim.inputs import InputError
from chronosim.metrics import Play, playing
from chronosim.runs import (
    GameFailed,
    Run,
    RunError,
    Teacher,
    Workers,
    log,
    logging_to,
    progress_bar,
    read_models,
    stops_as_ctrl_c,
)
from chronosim.studies import Arm, Study, registry_for, takes_a_model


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


@contextmanager
def saying_how_to_resume(command: str, can_resume: Callable[[], bool]) -> Iterator[None]:
    advice = f"What has been saved so far is kept. To carry on:\n  {command}"
    try:
        yield
    except (KeyboardInterrupt, RunError) as error:
        if not can_resume() or isinstance(error, GameFailed):  # mending a plugin rules out resuming
            raise
        raise type(error)(f"{str(error) or 'interrupted.'}\n{advice}") from None


def teacher(study: Study, workers: Workers, where: Where, earlier: Run | None = None) -> Teacher:
    """What has the player learn an arm's rules. Whatever it learned in an `earlier` run stands."""
    registry = registry_for(study.plugins)
    lessons: dict[str, bytes | None] = {}
    if earlier and any(takes_a_model(registry.factory(spec)) for spec in study.settings[0].strategies):
        models = read_models(earlier.folder, earlier.manifest.models)
        lessons = {arm.label: models[arm.label].source if arm.label in models else None for arm in study.arms}

    def teach(arm: Arm) -> bytes | None:
        from chronosim import training

        if arm.label not in lessons:
            lessons[arm.label] = training.adapt(study, workers, arm, where.quiet)
        return lessons[arm.label]

    return teach


def warn_if_interpreted() -> None:
    if not engine.COMPILED:
        log.warning(
            "the core is not compiled, so games are many times slower, though their results are the same. "
            "Install a C compiler and Python's headers, and then install chronosim again."
        )
