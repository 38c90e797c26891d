"""`chronosim report`."""

from pathlib import Path

import click


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write a run's report again, from its folder alone.

    The report of an unfinished run uses the whole deals that every variant has played.
    """
    from chronosim.commands.report import report_run

    click.echo(report_run(folder))
