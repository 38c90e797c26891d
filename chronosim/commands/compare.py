"""Report how one finished run differs from another."""

from pathlib import Path

from chronosim.inputs import InputError
from chronosim.outputs import check_folder
from chronosim.report import foreign_file, listed, write_comparison
from chronosim.runs import MANIFEST, open_run, resume_command


def compare_runs(first: Path, second: Path, folder: Path | None = None) -> str:
    """Write the report of the second run minus the first, by default inside the second, and return its summary."""
    runs = (open_run(first), open_run(second))
    for run in runs:
        if not run._finished:
            raise InputError(f"{run._folder} is unfinished. Finish it with:\n  {resume_command(run._folder)}")
    if set(runs[0]._study.players).isdisjoint(runs[1]._study.players):
        counts = "; ".join(f"{run._folder} has {listed(run._study.players)}" for run in runs)
        raise InputError(f"the runs have no player count in common: {counts}")
    folder = folder or second / f"compared-with-{first.resolve().name}"
    if folder.resolve().name == "report" and (folder.resolve().parent / MANIFEST).is_file():
        raise InputError(f"--out {folder} holds that run's own report; give another folder")
    if name := foreign_file(folder):
        raise InputError(f"{folder / name} is not from a comparison, and would be replaced. Give another --out.")
    check_folder(folder)
    return write_comparison(runs, folder)
