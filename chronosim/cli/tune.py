"""`chronosim tune`: search for the smallest change to the rules that meets a study's targets."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import chronosim
from chronosim.cli.options import out_option, study_options, worker_options
from chronosim.cli.playing import narrowed, no_resume_option, playing_games

if TYPE_CHECKING:
    from chronosim.studies import Study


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
    from chronosim.report import tuning_output as report
    from chronosim.runs import writing
    from chronosim.tuning import Tuner

    if study.path is None:
        raise chronosim.InputError("tune needs a STUDY with a [[target]], as in: chronosim tune fair-seats")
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
    from chronosim.report import TUNED
    from chronosim.runs import MANIFEST, new_numbered

    try:
        folder = out or new_numbered()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise chronosim.InputError(f"--out: can't use {out or 'runs'} as a folder: {cause}.") from None
    for name in (TUNED, MANIFEST, "report"):
        if (folder / name).exists():
            raise chronosim.InputError(
                f"--out: {folder} already holds {name}, and tune writes over nothing. Give another folder."
            )
    return folder
