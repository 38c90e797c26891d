"""`chronosim map`."""

from collections.abc import Sequence
from pathlib import Path

import click

from chronosim.cli.play import open_in_browser, port_option


@click.command("map")
@click.argument("file", type=click.Path(path_type=Path), default="board.txt")
@click.option("--photo", type=click.Path(path_type=Path), metavar="IMAGE", help="A photo of the board.")
@click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Add a terrain, as terrain.swamp.symbol=s.")
@port_option
def command(file: Path, photo: Path | None, sets: Sequence[str], port: int) -> None:
    """Paint a map in the browser, over a photo of the board if you have one.

    FILE is the map to change or to make, and is board.txt unless you name another. The name of a built-in map
    starts a copy of it. Stop with Ctrl-C.
    """
    from chronosim.commands.map import open_editor

    server = open_editor(file, photo, sets, port)
    click.echo(f"The editor is open at {server.url}\nIts Save button writes {server.tracing.path}. Stop with Ctrl-C.")
    open_in_browser(server.url)
    server.serve()
    if rescued := server.tracing.rescue():
        click.echo(f"\nYou had not saved your last changes, so they are in {rescued}.")
    elif server.tracing.path.exists():
        click.echo(f"\nStudy the map with: {server.study_command}")
