"""How flags are declared, and those that several commands share."""

from collections.abc import Callable, Iterable
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]
Option = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
STUDY_FLAGS = ("source", "players", "games", "seed", "strategies", "plugins", "rules", "sets", "varies")


def option(usage: str, help: str, kind: Any = None, **more: Any) -> Option:
    """`usage` is as --help shows it: "--games N" takes a value, and "--quiet" is a switch."""
    name, _, value = usage.partition(" ")
    return click.option(name, metavar=value or None, is_flag=not value, help=help, type=kind, **more)


def repeatable(usage: str, parameter: str, help: str, kind: Any = None) -> Option:
    name, value = usage.split()
    return click.option(name, parameter, multiple=True, metavar=value, help=help, type=kind)


def together(*options: Option) -> Option:
    """One decorator that adds all these options."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def strategy_option(help: str) -> Option:
    return repeatable("--strategy NAME[:key=value,...]", "strategies", help)


plugin_option = repeatable("--plugin FILE.py", "plugins", "Strategies, house rules or metrics. Repeatable.")
rules_option = option("--rules FILE", "A rules file.  [default: the published rules]")
set_option = repeatable("--set KEY=VALUE", "sets", "Change a rule. Repeatable.")
out_option = option("--out DIR", "The folder to write to.  [default: a new numbered one under runs/]", PATH)
worker_options = together(
    option("--workers N", "Processes to play in.  [default: one per core]", int),
    option("--scheduler ADDRESS", "Play on a Dask cluster, at tcp://HOST:PORT."),
    option("--timeout SECONDS", "The longest that one game may take.  [default: 60]", default=60.0),
    option("--quiet", "Show no progress, only warnings and results."),
)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"warning: {warning}", err=True)


def study_options(function: Command) -> Command:
    """Add [STUDY] and the flags that override it. The command gets the `study`, and those flags that were `given`."""

    @click.argument("source", metavar="[STUDY]", required=False)
    @option("--players COUNTS", "Player counts, as 4 or 2,3 or 2-5.  [default: 2-5]")
    @option("--games N", "Games per variant and player count.  [default: 200]", int)
    @option("--seed N", "The seed that every deal comes from.  [default: 1]", int)
    @strategy_option("Who plays. Repeat it for a tournament.  [default: master:effort=1]")
    @plugin_option
    @rules_option
    @set_option
    @repeatable("--vary KEY=A,B,C", "varies", "Try each value as a variant. Repeatable.")
    @wraps(function)
    def with_study(**flags: Any) -> Any:
        from chronosim.studies import study_from_flags

        keys = (*STUDY_FLAGS, "confirm", "learn")  # only `run` has the last two
        given = {key: value for key in keys if (value := flags.pop(key, None)) not in (None, ())}
        study = study_from_flags(**given)
        warn(study.warnings())
        return function(study=study, given=given, **flags)

    return with_study
