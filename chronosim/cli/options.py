"""The flags that `run`, `check` and `tune` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

STUDY_KEYWORDS = ("players", "games", "seed", "strategies", "plugins", "rules", "sets", "varies", "confirm", "learn")

plugin_option = click.option(
    "--plugin", "plugins", multiple=True, metavar="FILE.py", help="A Python file of strategies. Repeatable."
)
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to write to.  [default: a new numbered one under runs/]",
)


def _refuse_resume(context: click.Context, parameter: click.Parameter, given: bool) -> None:
    if given:
        context.fail(f"{context.info_name} keeps no games, so there is nothing to --resume; run it again.")


no_resume_option = click.option("--resume", is_flag=True, hidden=True, expose_value=False, callback=_refuse_resume)


def narrowed() -> bool:
    """Whether --players chose the player counts."""
    return click.get_current_context().params["players"] is not None


def study_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add [STUDY] and the flags that override it. The command gets them as one loaded `study`."""

    @click.argument("study", required=False)
    @click.option("--players", metavar="COUNTS", help="Player counts, as 4 or 2,3 or 2-5.  [default: 2-5]")
    @click.option("--games", type=int, metavar="N", help="Games per variant and player count.  [default: 200]")
    @click.option("--seed", type=int, metavar="N", help="The seed that every deal comes from.  [default: 1]")
    @click.option(
        "--strategy",
        "strategies",
        multiple=True,
        metavar="NAME[:key=value,...]",
        help="Who plays. Repeat it for a tournament.  [default: master:effort=1]",
    )
    @plugin_option
    @click.option("--rules", metavar="FILE", help="A rules file.  [default: the published rules]")
    @click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Change a rule everywhere. Repeatable.")
    @click.option(
        "--vary",
        "varies",
        multiple=True,
        metavar="KEY=A,B,C",
        help="Try each value of a rule as a variant. Repeatable.",
    )
    @wraps(function)
    def with_study(study: str | None, **flags: Any) -> Any:
        from chronosim.studies import study_from_flags

        loaded = study_from_flags(study, **{keyword: flags.pop(keyword, None) for keyword in STUDY_KEYWORDS})
        for warning in loaded.warnings():
            click.echo(f"warning: {warning}", err=True)
        return function(study=loaded, **flags)

    return with_study


def worker_options(function: Command) -> Command:
    """Add `workers`, `scheduler`, `timeout` and `quiet`: where and how the games are played."""
    options = [
        click.option(
            "--workers", type=click.IntRange(min=1), metavar="N", help="Processes to play in.  [default: one per core]"
        ),
        click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, at tcp://HOST:PORT."),
        click.option(
            "--timeout",
            type=click.FloatRange(0, min_open=True),
            default=60,
            metavar="SECONDS",
            help="The longest that one game may take.  [default: 60]",
        ),
        click.option("--quiet", is_flag=True, help="Show no progress, only warnings and results."),
    ]
    for option in reversed(options):
        function = option(function)
    return function
