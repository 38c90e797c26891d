"""The commands that play a study: `run`, `check`, `tune` and `train`."""

from typing import Any

import click

from chronosim.cli.options import PATH, option, out_option, study_options, worker_options

EXIT_CODES = {"within": 0, "beyond": 1, "open": 2}


@click.command
@study_options
@option("--confirm NAME", "Who plays the leading findings again, or none.  [default: the study's]")
@option(
    "--learn/--no-learn",
    "Whether master first learns each variant.  [default: where a house rule or a reward matters]",
    default=None,
)
@out_option
@worker_options
@option("--until-clear", "Play on where a primary question is undecided, up to --budget.")
@option(
    "--budget N", "The most games per variant and player count, with --until-clear.  [default: 16 times --games]", int
)
@option("--resume", "Carry on with the run in --out, or add games, players or variants.")
@option("--dry-run", "Show the map and the rules as read, and estimate the time and disk.")
@option("--no-report", "Only play and log the games.")
@option(
    "--one-game SEED",
    "Play only the game of this seed, in this process, with the strategies in seat order.",
    click.IntRange(0, 2**63 - 1),
)
@option("--pdb", "With --one-game: open the debugger where a strategy fails.")
def run(**flags: Any) -> None:
    """Play a study, log every game and write its report.

    STUDY is a study file, or the name of one that comes with chronosim, such as surcharges. Flags override it.
    """
    from chronosim.commands.run import run_command

    run_command(click.echo, **flags)


@click.command
@study_options
@option("--update", "Play a new baseline and write it, instead of checking.")
@option("--strict", "Also fail on what is undecided, or on a changed rule that no game met.")
@option("--baseline FILE", "The baseline.  [default: STUDY.baseline.json]", PATH)
@option("--junit FILE", "Write the results as JUnit XML.", PATH)
@option("--summary FILE", "Write a Markdown summary, for a pull request.", PATH)
@option("--out DIR", "Write junit.xml and summary.md here.", PATH)
@worker_options
@option("--dry-run", "Read the study and the baseline, and say what would be played.")
@option("--no-report", "Print only the verdict and what failed or is undecided.")
def check(**flags: Any) -> None:
    """Check a study's targets, and that no metric has moved from its baseline.

    STUDY and the flags are as for run.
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
@option("--dry-run", "Say how many candidates there are and how many games would be played.")
@option("--no-report", "Write only tuned.toml.")
def tune(**flags: Any) -> None:
    """Find the smallest change to the rules that meets a study's targets.

    STUDY and the flags are as for run, but --games is how many confirm the winner at each player count, and the
    search grows with it.
    """
    from chronosim.commands.tune import tune_study

    click.echo(tune_study(**flags))


@click.command
@study_options
@option("--out FILE", "The model to write, beside its report.", PATH, default="trained.model", show_default=True)
@option("--against NAME", "Learn to beat this strategy, alone among copies of it.")
@option("--model FILE", "The network to start from.  [default: the shipped one]")
@option("--from-nothing", "Start from a network that knows nothing.")
@option("--any-rules", "Play random rules, maps and player counts.")
@option(
    "--effort N", "The networks' effort in the last match.  [default: 1, or 2 with --against]", click.IntRange(1, 3)
)
@worker_options
@option("--resume", "Carry on with the training of --out.")
def train(**flags: Any) -> None:
    """Teach master your rules, or how to beat one strategy.

    STUDY and the flags give the rules and player counts, and one network learns them all. The new network is written
    only if it clearly wins a match on fresh deals. Play it with --strategy master:model=FILE.
    """
    from chronosim.commands.train import train_model

    click.echo(train_model(**flags))


for parameter in (each for each in train.params if isinstance(each, click.Option)):
    parameter.hidden = parameter.name == "strategies"
    if parameter.name == "games":
        parameter.help = "Games to learn from, in all.  [default: 10000]"
