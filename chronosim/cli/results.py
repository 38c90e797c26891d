"""The commands that read games which have been played: `report`, `compare`, `import`, `replay` and `review`."""

from typing import Any

import click

from chronosim.cli.options import PATH, option, out_option, plugin_option, together

game_options = together(
    click.argument("source", metavar="FILE|DIR", type=PATH),
    click.argument("game", type=int, required=False),
    option("--html FILE", "Write a page for a browser.", PATH),
    plugin_option,
)


@click.command
@click.argument("folder", metavar="DIR", type=PATH)
@option("--study FILE", "Ask this file's [[metric]]s, headline and [[target]]s of the same games.")
@plugin_option
def report(**flags: Any) -> None:
    """Write a run's report again, from its folder alone.

    With --study or --plugin it goes into a folder of its own, such as DIR/report-more for more.toml.
    """
    from chronosim.commands.report import report_run

    click.echo(report_run(**flags))


@click.command
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
@option("--out DIR", "Where to write the report.  [default: B/compared-with-A]", PATH)
@plugin_option
def compare(**flags: Any) -> None:
    """Report how run B differs from run A.

    Variants are matched by name. If one run holds imported games, the report says where people play differently.
    """
    from chronosim.commands.compare import compare_runs

    click.echo(compare_runs(**flags))


@click.command("import")
@click.argument("sources", metavar="RECORD...", nargs=-1, required=True, type=PATH)
@out_option
@plugin_option
def import_games(**flags: Any) -> None:
    """Turn games that people played into a run's folder.

    A RECORD is a game that was typed or saved by `play`, or a folder of such .txt files.
    """
    from chronosim.commands.importing import import_records

    for text in import_records(**flags):
        click.echo(text)


@click.command
@game_options
def replay(**flags: Any) -> None:
    """Show a recorded game, or one game of a run, turn by turn.

    GAME is its number in the run, from 0, as in the `game` column and the report's links.
    """
    from chronosim.commands.replay import show_game

    click.echo(show_game(**flags, review=False))


@click.command
@game_options
def review(**flags: Any) -> None:
    """Find the turns that cost most in a record or a run's game.

    It shows each seat's chance of winning over the game, a better turn for each costly one, and how much came from the
    cards. The page draws the better turns on the boards.
    """
    from chronosim.commands.replay import show_game

    click.echo(show_game(**flags, review=True))
