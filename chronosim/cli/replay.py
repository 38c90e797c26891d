"""`chronosim replay`."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import click

from chronosim.cli.options import Command, plugin_option

WIDE_ENOUGH = 200  # for three boards of any size, when the text goes to a file or a pipe


def game_options(function: Command) -> Command:
    """Add `source`, `game`, `html` and `plugins`: a record, or a game of a run."""
    options = [
        click.argument("source", metavar="FILE|DIR", type=click.Path(path_type=Path)),
        click.argument("game", type=int, required=False),
        click.option("--html", metavar="FILE", type=click.Path(path_type=Path), help="Write a page for a browser."),
        plugin_option,
    ]
    for option in reversed(options):
        function = option(function)
    return function


@click.command("replay")
@game_options
def command(source: Path, game: int | None, html: Path | None, plugins: Sequence[str]) -> None:
    """Show a recorded game, or one game of a run, turn by turn.

    GAME is its number in the run, from 0, as in the `game` column and the report's links.
    """
    from chronosim.commands.replay import show_replay

    width = shutil.get_terminal_size(fallback=(WIDE_ENOUGH, 0)).columns
    click.echo(show_replay(source, game, plugins, html, width))
