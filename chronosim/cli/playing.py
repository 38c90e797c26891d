"""What `check` and `tune` share: workers behind a progress bar."""

from __future__ import annotations

from contextlib import AbstractContextManager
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


def playing_games(study: Study, title: str, total: int) -> AbstractContextManager[Play]:
    from chronosim.commands import playing

    flags = click.get_current_context().params
    where = playing.Where(flags["workers"], flags["scheduler"], flags["timeout"], flags["quiet"])
    return playing.playing_games(study, where, title, total)
