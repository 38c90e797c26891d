"""`chronosim check`: guard a study's targets, and its metrics against a baseline."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import chronosim
from chronosim.cli.options import STUDY_KEYWORDS, narrowed, no_resume_option, study_options, worker_options

if TYPE_CHECKING:
    from chronosim.studies import Study

EXIT_CODES = {"within": 0, "beyond": 1, "open": 2}
FILE = click.Path(path_type=Path, dir_okay=False)


@click.command("check")
@study_options
@click.option("--update", is_flag=True, help="Play a new baseline and write it, instead of checking.")
@click.option("--strict", is_flag=True, help="Also fail on what is undecided, or on a changed rule that no game met.")
@click.option("--baseline", type=FILE, metavar="FILE", help="The baseline.  [default: STUDY.baseline.json]")
@click.option("--junit", type=FILE, metavar="FILE", help="Write the results as JUnit XML.")
@click.option("--summary", type=FILE, metavar="FILE", help="Write a Markdown summary, for a pull request.")
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write junit.xml and summary.md here.",
)
@worker_options
@click.option("--dry-run", is_flag=True, help="Read the study and the baseline, and say what would be played.")
@click.option("--no-report", is_flag=True, help="Print only the verdict and what failed or is undecided.")
@no_resume_option
def command(
    study: Study,
    update: bool,
    strict: bool,
    baseline: Path | None,
    junit: Path | None,
    summary: Path | None,
    out: Path | None,
    dry_run: bool,
    no_report: bool,
    **where: Any,
) -> None:
    """Check a study's targets, and that no metric has moved from its baseline.

    STUDY is a study file, or the name of one that comes with chronosim, such as ci. Flags override it.
    If nothing names the players, they are the baseline's.
    Exits with 0 if the check passes, 1 if it fails, and 2 if its games are too few to decide anything.
    """
    from chronosim.commands.check import CheckCommand
    from chronosim.commands.playing import Where
    from chronosim.studies import study_from_flags

    typed = click.get_current_context().params

    def played_by(strategies: Sequence[str]) -> Study:
        flags: dict[str, Any] = {keyword: typed.get(keyword) for keyword in STUDY_KEYWORDS if keyword != "strategies"}
        return study_from_flags(typed["study"], strategies=strategies, **flags)

    if update and (junit or summary or out):
        raise chronosim.InputError("--update checks nothing, so it has no results for --junit, --summary or --out.")
    check = CheckCommand(study, baseline, narrowed(), played_by)
    if update or dry_run:
        click.echo(check.update(Where(**where), dry_run) if update else check.dry_run())
        return
    junit, summary = junit or (out and out / "junit.xml"), summary or (out and out / "summary.md")
    verdict, text = check.run(Where(**where), strict=strict, junit=junit, summary=summary, brief=no_report)
    click.echo(text)
    click.get_current_context().exit(EXIT_CODES[verdict.value])
