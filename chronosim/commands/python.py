"""Running a study and reading its results from a script or a notebook."""

from functools import cached_property
from os import PathLike
from pathlib import Path

import polars as pl

from chronosim import runs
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
        from chronosim.metrics import measure

        return measure(self).tables()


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
    from chronosim.commands.run import Options, run, study_to_resume

    folder = None if out is None else Path(out)
    options = Options(workers, scheduler, timeout, quiet, folder, resume, until_clear, budget, report)
    loaded = study if isinstance(study, Study) else load_study(study)
    return Run(run(loaded if study else study_to_resume(loaded, options, set()), options, str))
