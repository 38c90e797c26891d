"""What `check` and `tune` share: workers behind a progress bar."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from chronosim.metrics import Play
    from chronosim.studies import Study


def _refuse_resume(context: click.Context, parameter: click.Parameter, given: bool) -> None:
    if given:
        context.fail(f"{context.info_name} keeps no games, so there is nothing to --resume; run it again.")


no_resume_option = click.option("--resume", is_flag=True, hidden=True, expose_value=False, callback=_refuse_resume)


def narrowed() -> bool:
    """Whether --players chose the player counts."""
    return click.get_current_context().params["players"] is not None


@contextmanager
def playing_games(study: Study, title: str, total: int) -> Iterator[Play]:
    """Play where the command's flags say, towards a total of games that may not be reached."""
    from tqdm import tqdm

    from chronosim.cli.run import warn_if_interpreted
    from chronosim.metrics import playing
    from chronosim.runs import Player, logging_to, stops_as_ctrl_c

    flags = click.get_current_context().params
    pause = 0.2 if sys.stderr.isatty() else 5  # a redirected bar is a line in a log
    with logging_to(quiet=flags["quiet"]), stops_as_ctrl_c():
        warn_if_interpreted()
        with (
            Player(study, flags["workers"], flags["scheduler"], flags["timeout"]) as player,
            tqdm(
                desc=title, total=total, unit=" games", disable=flags["quiet"], mininterval=pause, smoothing=0.05
            ) as bar,
        ):
            yield playing(player, bar.update)
