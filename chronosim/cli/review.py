"""`chronosim review`."""

from collections.abc import Sequence
from pathlib import Path

import click

from chronosim.cli.replay import game_options


@click.command("review")
@game_options
def command(source: Path, game: int | None, html: Path | None, plugins: Sequence[str]) -> None:
    """Find the turns that cost most in a recorded game, or in one game of a run.

    It shows each seat's chance of winning over the game, a better turn for each costly one, and how much came from the
    cards. The page draws the better turns on the boards.
    """
    from chronosim.commands.review import review_game

    click.echo(review_game(source, game, plugins, html))
