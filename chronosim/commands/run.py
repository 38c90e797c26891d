"""`run`: play a study into a folder and report on it, say what that would take, or play one of its games."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chronosim.commands.playing import Where, open_workers, warn_if_interpreted
from chronosim.runs import (
    Folder,
    GameFailed,
    RunError,
    describe,
    estimate,
    logging_to,
    play_one_game,
    play_study,
    resume_command,
    saved_study,
    writing,
)
from chronosim.studies import Study


def run(study: Study, out: Path | None, where: Where, *, resume: bool = False, report: bool = True) -> str:
    """Play the games that the folder lacks, and return a summary for the terminal."""
    with open_workers(study, where) as workers, Folder(out) as folder, _saying_how_to_resume(folder, where, report):
        games = play_study(study, folder, workers, resume=resume, quiet=where.quiet)
        if not report:
            return f"{games:,} games are in {folder.path}"
        workers.close()
        from chronosim.commands.report import report_run  # only now, for matplotlib is slow to load

        with writing(folder.path):
            return report_run(folder.path)


def dry_run(study: Study, out: Path | None, where: Where, *, resume: bool = False) -> Iterator[str]:
    """The study as it was read, and then the games, time and disk that it would take."""
    yield from describe(study)
    with open_workers(study, where) as workers:
        yield from estimate(study, workers, out, resume)


def one_game(study: Study, seed: int, *, debug: bool = False, quiet: bool = False) -> str:
    with logging_to(quiet=quiet):
        warn_if_interpreted()
        return play_one_game(study, seed, debug)


def study_to_resume(study: Study, folder: Path, given: set[str]) -> Study:
    """The folder's own study, unless more than its games were `given`."""
    saved = None if given - {"games"} else saved_study(folder)
    if saved is None:
        return study
    return replace(saved, games=study.games) if given else saved


@contextlib.contextmanager
def _saying_how_to_resume(folder: Folder, where: Where, report: bool) -> Iterator[None]:
    flags = ["--workers", str(where.workers)] if where.workers else []
    flags += ["--scheduler", where.scheduler] if where.scheduler else []
    flags += ["--timeout", f"{where.timeout:g}"] * (where.timeout != Where.timeout) + ["--no-report"] * (not report)
    advice = f"The games saved so far are kept. To carry on:\n  {resume_command(folder.path, *flags)}"
    try:
        yield
    except KeyboardInterrupt:
        if not folder.begun:
            raise
        raise KeyboardInterrupt(f"interrupted. {advice}") from None
    except RunError as error:
        if not folder.begun or isinstance(error, GameFailed):  # mending a plugin rules out resuming
            raise
        raise RunError(f"{error}\n{advice}") from None
