"""The flags that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]
Option = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
STUDY_FLAGS = ("source", "players", "games", "seed", "strategies", "plugins", "rules", "sets", "varies")

plugin_option = click.option(
    "--plugin", "plugins", multiple=True, metavar="FILE.py", help="Strategies, house rules or metrics. Repeatable."
)
rules_option = click.option("--rules", metavar="FILE", help="A rules file.  [default: the published rules]")
set_option = click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Change a rule. Repeatable.")
out_option = click.option(
    "--out", type=PATH, metavar="DIR", help="The folder to write to.  [default: a new numbered one under runs/]"
)


def strategy_option(help: str) -> Option:
    return click.option("--strategy", "strategies", multiple=True, metavar="NAME[:key=value,...]", help=help)


def together(*options: Option) -> Option:
    """One decorator that adds all these options."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


worker_options = together(
    click.option("--workers", type=int, metavar="N", help="Processes to play in.  [default: one per core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, at tcp://HOST:PORT."),
    click.option(
        "--timeout", default=60.0, metavar="SECONDS", help="The longest that one game may take.  [default: 60]"
    ),
    click.option("--quiet", is_flag=True, help="Show no progress, only warnings and results."),
)


def study_options(function: Command) -> Command:
    """Add [STUDY] and the flags that override it. The command gets the `study`, and those flags that were `given`."""

    @click.argument("source", metavar="[STUDY]", required=False)
    @click.option("--players", metavar="COUNTS", help="Player counts, as 4 or 2,3 or 2-5.  [default: 2-5]")
    @click.option("--games", type=int, metavar="N", help="Games per variant and player count.  [default: 200]")
    @click.option("--seed", type=int, metavar="N", help="The seed that every deal comes from.  [default: 1]")
    @strategy_option("Who plays. Repeat it for a tournament.  [default: master:effort=1]")
    @plugin_option
    @rules_option
    @set_option
    @click.option(
        "--vary", "varies", multiple=True, metavar="KEY=A,B,C", help="Try each value as a variant. Repeatable."
    )
    @wraps(function)
    def with_study(**flags: Any) -> Any:
        from chronosim.studies import study_from_flags

        keys = (*STUDY_FLAGS, "confirm", "learn")  # only `run` has the last two
        given = {key: value for key in keys if (value := flags.pop(key, None)) not in (None, ())}
        study = study_from_flags(**given)
        for warning in study.warnings():
            click.echo(f"warning: {warning}", err=True)
        return function(study=study, given=given, **flags)

    return with_study
