"""The commands that serve a page to the browser: `play` and `map`."""

import sys
import threading
import webbrowser
from typing import Any

import click

from chronosim.cli.options import PATH, option, plugin_option, repeatable, rules_option, set_option, strategy_option

port_option = option("--port N", "[default: any that is free]", click.IntRange(0, 65535), default=0)


def open_in_browser(url: str) -> None:
    """Only for a person at a terminal. It takes a thread, since opening a text browser waits until that is closed."""
    if sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


@click.command
@option("--players N", "Seats at the table.  [default: 2, or as many as are named]", click.IntRange(2, 5))
@repeatable("--seat N", "seats", "A person's seat, from 0. Repeat it to share the screen.  [default: 0]", int)
@repeatable("--name NAME", "names", "A person's name. Repeatable.")
@strategy_option("Who plays the other seats, in order. Repeatable.  [default: master]")
@plugin_option
@rules_option
@set_option
@option("--seed N", "The seed of the deal.  [default: a new one]", int)
@port_option
@option("--out FILE", "The record to save.  [default: a new numbered one under games/]", PATH)
@option("--resume", "Carry on the game in --out, or else the latest under games/.")
def play(**flags: Any) -> None:
    """Play a game in the browser, against master or any strategies.

    The game is saved after every action. Stop with Ctrl-C.
    """
    from chronosim.commands.play import TableFlags, open_table

    server = open_table(TableFlags(**flags))
    click.echo(f"The table is open at {server.url}\nThe game is saved in {server.sitting.path}. Stop with Ctrl-C.")
    open_in_browser(server.url)
    server.serve()
    if not server.sitting.game.over:
        click.echo(f"\nCarry on with: {server.resume_command}")


@click.command("map")
@click.argument("path", metavar="[FILE]", type=PATH, default="board.txt")
@option("--photo IMAGE", "A photo of the board.", PATH)
@repeatable("--set KEY=VALUE", "sets", "Add a terrain, as terrain.swamp.symbol=s.")
@port_option
def paint_map(**flags: Any) -> None:
    """Paint a map in the browser, with or without a photo.

    FILE is the map to change or to make, and is board.txt unless you name another. The name of a built-in map
    starts a copy of it. Stop with Ctrl-C.
    """
    from chronosim.commands.map import open_editor

    server = open_editor(**flags)
    click.echo(f"The editor is open at {server.url}\nIts Save button writes {server.tracing.path}. Stop with Ctrl-C.")
    open_in_browser(server.url)
    server.serve()
    if rescued := server.tracing.rescue():
        click.echo(f"\nYou had not saved your last changes, so they are in {rescued}.")
    elif server.tracing.path.exists():
        click.echo(f"\nStudy the map with: {server.study_command}")
