"""Report how one finished run differs from another."""

from pathlib import Path

from chronosim.inputs import InputError
from chronosim.report import listed, write_comparison
from chronosim.runs import open_run, resume_command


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
    if any(folder.resolve() == (run._folder / "report").resolve() for run in runs):
        raise InputError(f"--out {folder} holds that run's own report; give another folder")
    try:
        return write_comparison(runs, folder)
    except (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError) as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}. Give another folder with --out.") from None
