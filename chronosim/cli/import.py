"""`chronosim import`."""

from pathlib import Path

import click


@click.command("import")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new folder for the games.  [default: the next of runs/001, runs/002, ...]",
)
@click.option("--plugin", "plugins", metavar="FILE", multiple=True, help="A plugin with house rules or metrics.")
def command(records: tuple[Path, ...], out: Path | None, plugins: tuple[str, ...]) -> None:
    """Turn games that people played into a run's folder.

    A RECORD is a game that was typed or saved by `play`, or a folder of such .txt files. Then `report`, `replay`,
    `review` and `compare` work on the games as on any run.
    """
    from chronosim.commands.importing import import_records

    for text in import_records(records, out, plugins):
        click.echo(text)
