"""`chronosim import`."""

from pathlib import Path

import click

from chronosim.cli.options import out_option, plugin_option


@click.command("import")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option
@plugin_option
def command(records: tuple[Path, ...], out: Path | None, plugins: tuple[str, ...]) -> None:
    """Turn games that people played into a run's folder.

    A RECORD is a game that was typed or saved by `play`, or a folder of such .txt files. Then `report`, `replay`,
    `review` and `compare` work on the games as on any run.
    """
    from chronosim.commands.importing import import_records

    for text in import_records(records, out, plugins):
        click.echo(text)
