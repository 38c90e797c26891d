"""Report how one finished run differs from another."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chronosim.inputs import InputError, read_plugin
from chronosim.metrics import TwoRuns, with_metrics
from chronosim.outputs import check_folder
from chronosim.report import foreign_file, listed, write_comparison
from chronosim.runs import open_run, resume_command


def compare_runs(first: Path, second: Path, folder: Path | None = None, plugins: Sequence[str] = ()) -> str:
    """Write the report of the second run minus the first, by default inside the second, and return its summary."""
    runs = (open_run(first), open_run(second))
    for run in runs:
        if not run.finished:
            raise InputError(f"{run.folder} is unfinished. Finish it with:\n  {resume_command(run.folder)}")
    if set(runs[0].study.players).isdisjoint(runs[1].study.players):
        counts = "; ".join(f"{run.folder} has {listed(run.study.players)}" for run in runs)
        raise InputError(f"the runs have no player count in common: {counts}")
    asking = replace(runs[1].study, plugins=tuple(map(read_plugin, plugins)), metrics=(), headline=())
    asked = with_metrics(asking).metrics
    folder = folder or second / f"compared-with-{first.resolve().name}"
    if folder.resolve() in [run.folder.resolve() / "report" for run in runs]:
        raise InputError(f"--out {folder} is for that run's own report; give another folder")
    if file := foreign_file(runs, folder):
        raise InputError(
            f"{file} would be replaced, but it is not from a comparison of these two runs, or it has been edited. "
            "Move it, or give another --out."
        )
    check_folder(folder)
    return write_comparison(TwoRuns(runs, asked), folder)
