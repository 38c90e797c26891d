"""`chronosim tune`: search for the smallest change to the rules that meets a study's targets."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chronosim.cli.options import narrowed, no_resume_option, out_option, study_options, worker_options

if TYPE_CHECKING:
    from chronosim.studies import Study


@click.command("tune")
@study_options
@out_option
@worker_options
@click.option("--dry-run", is_flag=True, help="Say how many candidates there are and how many games would be played.")
@click.option("--no-report", is_flag=True, help="Write only tuned.toml.")
@no_resume_option
def command(study: Study, out: Path | None, dry_run: bool, no_report: bool, **where: Any) -> None:
    """Find the smallest change to the rules that meets a study's targets.

    STUDY is a study file, or the name of one that comes with chronosim, such as fair-seats. Flags override it:
    --games is how many confirm the winner at each player count, and the search grows with it.
    """
    from chronosim.commands.playing import Where
    from chronosim.commands.tune import tune

    click.echo(tune(study, out, Where(**where), narrowed=narrowed(), page=not no_report, dry_run=dry_run))
