"""`chronosim report`."""

from pathlib import Path

import click


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--study", metavar="FILE", help="Ask this file's [[metric]]s, headline and [[target]]s of the same games."
)
@click.option("--plugin", "plugins", multiple=True, metavar="FILE.py", help="Add this file's metrics. Repeatable.")
def command(folder: Path, study: str | None, plugins: tuple[str, ...]) -> None:
    """Write a run's report again, from its folder alone.

    The report of an unfinished run uses the whole deals that every variant has played. With --study or --plugin
    the report goes into a folder of its own, such as DIR/report-more for more.toml.
    """
    from chronosim.commands.report import report_run

    click.echo(report_run(folder, study, plugins))
