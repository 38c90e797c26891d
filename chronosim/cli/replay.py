"""`chronosim replay`."""

import shutil
from pathlib import Path

import click

import chronosim

WIDE_ENOUGH = 200  # for three boards of any size, when the text goes to a file or a pipe


@click.command("replay")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("game", type=int)
@click.option("--html", metavar="FILE", type=click.Path(path_type=Path), help="Write a viewer for a browser instead.")
def command(folder: Path, game: int, html: Path | None) -> None:
    """Show one game of a run, turn by turn.

    GAME is its number, from 0, as in the `game` column and the report's links.
    """
    from chronosim.report import replay_game, replay_lines, write_replay
    from chronosim.runs import open_run

    run = open_run(folder)
    if html is None:
        width = shutil.get_terminal_size(fallback=(WIDE_ENOUGH, 0)).columns
        click.echo("\n".join(replay_lines(replay_game(run, game), width)))
        return
    try:
        write_replay(run, game, html)
    except (IsADirectoryError, NotADirectoryError, FileExistsError, FileNotFoundError, PermissionError) as error:
        raise chronosim.InputError(f"--html: cannot write {html}: {error.strerror}") from None
    click.echo(f"Wrote {html}")
