"""Running a study and reading its results from a script or a notebook."""

from __future__ import annotations

import math
from functools import cached_property
from os import PathLike
from pathlib import Path

import polars as pl

from chronosim import runs
from chronosim.inputs import InputError
from chronosim.studies import Study, load_study


class Run(runs.Run):
    """A run's games, in order, as polars LazyFrames, and what they show. An unfinished run has those saved so far."""

    @property
    def metrics(self) -> pl.DataFrame:
        """Each metric of each variant, with its interval, as in the report's metrics.csv."""
        return self._tables[0]

    @property
    def effects(self) -> pl.DataFrame:
        """Each variant's differences from its baseline, as in the report's effects.csv."""
        return self._tables[1]

    @cached_property
    def _tables(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        from chronosim.report import Report

        if not self.whole_games:
            raise InputError(f"{self.folder} has no deal yet that every variant has played.")
        return Report(self).tables()


def open_run(folder: str | PathLike[str]) -> Run:
    """Open the folder that `chronosim run` wrote, and check every file in it against its checksum."""
    return Run(folder)


def run_study(
    study: Study | str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float = 60,
    resume: bool = False,
    until_clear: bool = False,
    budget: int | None = None,
    report: bool = True,
    quiet: bool = False,
) -> Run:
    """Play a study as `chronosim run` does, whose flags the keywords are. `study` may also be its name or path."""
    from chronosim.commands.playing import Where
    from chronosim.commands.run import run, study_to_resume

    for name, count in {"workers": workers, "budget": budget}.items():
        if count is not None and (type(count) is not int or count < 1):
            raise InputError(f"{name} must be a whole number from 1, not {count!r}.")
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
    if resume and out is None:
        raise InputError("resume needs the run's folder: give out.")
    folder = None if out is None else Path(out)
    loaded = study if isinstance(study, Study) else load_study(None if study is None else str(Path(study)))
    if study is None and folder and resume:
        loaded = study_to_resume(loaded, folder, set())
    where = Where(workers, scheduler, timeout, quiet)
    return Run(run(loaded, folder, where, str, resume=resume, until_clear=until_clear, budget=budget, report=report))
