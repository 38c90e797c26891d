"""`chronosim tune`: search for the smallest change to the rules that meets a study's targets."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from chronosim.cli._options import out_option, study_options, worker_options
from chronosim.cli._playing import narrowed, no_resume_option, playing_games
from chronosim.rules._errors import InputError

if TYPE_CHECKING:
    from chronosim.runs._study import Study


@click.command("tune")
@study_options
@out_option
@worker_options
@click.option("--dry-run", is_flag=True, help="Say how many candidates there are and how many games would be played.")
@click.option("--no-report", is_flag=True, help="Write only tuned.toml.")
@no_resume_option
def command(study: Study, out: Path | None, dry_run: bool, no_report: bool, **_: object) -> None:
    """Find the smallest change to the rules that meets a study's targets.

    STUDY is a study file, or the name of one that comes with chronosim, such as fair-seats. Flags override it:
    --games is how many confirm the winner at each player count, and the search grows with it.
    """
    from chronosim.analysis._tune import Tuner
    from chronosim.report import _tune as report
    from chronosim.runs._folder import writing

    if study.path is None:
        raise InputError("tune needs a STUDY with a [[target]], as in: chronosim tune fair-seats")
    tuner = Tuner(study, narrowed())
    if dry_run:
        click.echo(report.plan(tuner))
        return
    folder = _empty_folder(out)
    with playing_games(study, "tuning", tuner.planned_games) as play:
        tuning = tuner.confirm(*tuner.search(play), play)
    click.echo(report.terminal(tuning))
    with writing(folder):
        (folder / report.TUNED).write_text(report.rules_file(tuning), encoding="utf-8", errors="replace", newline="\n")
        click.echo(f"Rules: {folder / report.TUNED}")
        if not no_report:
            report.write_report(tuning, folder / "report", study.command("tune"))
            click.echo(f"Report: {folder / 'report' / 'index.html'}")


def _empty_folder(out: Path | None) -> Path:
    """A folder that holds no earlier result. It is made now, so that a bad --out costs no games."""
    from chronosim.report._tune import TUNED
    from chronosim.runs._folder import new_numbered
    from chronosim.runs._manifest import MANIFEST

    try:
        folder = out or new_numbered()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"--out: can't use {out or 'runs'} as a folder: {cause}.") from None
    for name in (TUNED, MANIFEST, "report"):
        if (folder / name).exists():
            raise InputError(
                f"--out: {folder} already holds {name}, and tune writes over nothing. Give another folder."
            )
    return folder
