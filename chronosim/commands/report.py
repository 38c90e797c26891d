"""Write a run's report from its folder alone."""

from os import PathLike

from chronosim.inputs import InputError
from chronosim.report import write_report
from chronosim.runs import open_run, resume_command


def report_run(folder: str | PathLike[str]) -> str:
    """Write report/ in a run's folder, and return a summary for the terminal."""
    run = open_run(folder)
    if not run._whole:
        raise InputError(
            f"{run._folder} has no deal yet that every variant has played, so there is nothing to report. "
            f"Go on with:\n  {resume_command(run._folder)}"
        )
    return write_report(run)
