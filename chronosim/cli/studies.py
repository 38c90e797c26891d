"""The commands that play a study: `run`, `check` and `tune`."""

from typing import Any

import click

from chronosim.cli.options import PATH, out_option, study_options, worker_options

EXIT_CODES = {"within": 0, "beyond": 1, "open": 2}


@click.command
@study_options
@click.option(
    "--confirm", metavar="NAME", help="Who plays the leading findings again, or none.  [default: the study's]"
)
@click.option(
    "--learn/--no-learn",
    default=None,
    help="Whether master first learns each variant.  [default: where a house rule or a reward matters]",
)
@out_option
@worker_options
@click.option("--until-clear", is_flag=True, help="Play on where a primary question is undecided, up to --budget.")
@click.option(
    "--budget",
    type=int,
    metavar="N",
    help="The most games per variant and player count, with --until-clear.  [default: 16 times --games]",
)
@click.option("--resume", is_flag=True, help="Carry on with the run in --out, or add games, players or variants.")
@click.option("--dry-run", is_flag=True, help="Show the map and the rules as read, and estimate the time and disk.")
@click.option("--no-report", is_flag=True, help="Only play and log the games.")
@click.option(
    "--one-game",
    type=click.IntRange(0, 2**63 - 1),
    metavar="SEED",
    help="Play only the game of this seed, in this process, with the strategies in seat order.",
)
@click.option("--pdb", is_flag=True, help="With --one-game: open the debugger where a strategy fails.")
def run(**flags: Any) -> None:
    """Play a study, log every game and write its report.

    STUDY is a study file, or the name of one that comes with chronosim, such as surcharges. Flags override it.
    """
    from chronosim.commands.run import run_command

    run_command(click.echo, **flags)


@click.command
@study_options
@click.option("--update", is_flag=True, help="Play a new baseline and write it, instead of checking.")
@click.option("--strict", is_flag=True, help="Also fail on what is undecided, or on a changed rule that no game met.")
@click.option("--baseline", type=PATH, metavar="FILE", help="The baseline.  [default: STUDY.baseline.json]")
@click.option("--junit", type=PATH, metavar="FILE", help="Write the results as JUnit XML.")
@click.option("--summary", type=PATH, metavar="FILE", help="Write a Markdown summary, for a pull request.")
@click.option("--out", type=PATH, metavar="DIR", help="Write junit.xml and summary.md here.")
@worker_options
@click.option("--dry-run", is_flag=True, help="Read the study and the baseline, and say what would be played.")
@click.option("--no-report", is_flag=True, help="Print only the verdict and what failed or is undecided.")
def check(**flags: Any) -> None:
    """Check a study's targets, and that no metric has moved from its baseline.

    STUDY is a study file, or the name of one that comes with chronosim, such as ci. Flags override it.
    If nothing names the players, they are the baseline's.
    Exits with 0 if the check passes, 1 if it fails, and 2 if its games are too few to decide anything.
    """
    from chronosim.commands.check import check_study

    verdict, text = check_study(**flags)
    click.echo(text)
    click.get_current_context().exit(EXIT_CODES[verdict.value])


@click.command
@study_options
@out_option
@worker_options
@click.option("--dry-run", is_flag=True, help="Say how many candidates there are and how many games would be played.")
@click.option("--no-report", is_flag=True, help="Write only tuned.toml.")
def tune(**flags: Any) -> None:
    """Find the smallest change to the rules that meets a study's targets.

    STUDY is a study file, or the name of one that comes with chronosim, such as fair-seats. Flags override it:
    --games is how many confirm the winner at each player count, and the search grows with it.
    """
    from chronosim.commands.tune import tune_study

    click.echo(tune_study(**flags))
