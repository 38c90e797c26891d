"""`chronosim run`: play a study into a folder, and report on it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import chronosim
from chronosim.cli.options import STUDY_KEYWORDS, out_option, study_options, worker_options

if TYPE_CHECKING:
    from chronosim.runs import Folder
    from chronosim.studies import Study


class _RunCommand(click.Command):
    """Answers a stop signal from the start, while the study is still being read and there is no folder."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from chronosim.runs import stops_as_ctrl_c

        try:
            with stops_as_ctrl_c():
                return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            if interrupt.args or ctx.params["dry_run"] or ctx.params["one_game"] is not None:
                raise
            from chronosim.studies import shell_line

            resume = ["--resume"] if ctx.params["out"] and not ctx.params["resume"] else []
            again = shell_line(["chronosim", "run", *ctx.meta["typed"], *resume])
            raise KeyboardInterrupt(f"interrupted before any game was played. To carry on:\n  {again}") from None


@click.command("run", cls=_RunCommand)
@study_options
@out_option
@worker_options
@click.option("--resume", is_flag=True, help="Carry on with the run in --out, or extend it to more --games.")
@click.option("--dry-run", is_flag=True, help="Show the map and the rules as read, and estimate the time and disk.")
@click.option("--no-report", is_flag=True, help="Only play and log the games.")
@click.option(
    "--one-game",
    type=click.IntRange(0, 2**63 - 1),
    metavar="SEED",
    help="Play only the game of this seed, in this process, with the strategies in seat order.",
)
@click.option("--pdb", is_flag=True, help="With --one-game: open the debugger where a strategy fails.")
def command(
    study: Study,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    timeout: float,
    quiet: bool,
    resume: bool,
    dry_run: bool,
    no_report: bool,
    one_game: int | None,
    pdb: bool,
) -> None:
    """Play a study, log every game and write its report.

    STUDY is a study file, or the name of one that comes with chronosim, such as surcharges. Flags override it.
    """
    from chronosim.runs import Player, logging_to

    if resume and out is None:
        raise chronosim.InputError("--resume needs the run's folder: add --out DIR.")
    if pdb and one_game is None:
        raise chronosim.InputError("--pdb goes with --one-game SEED.")
    with logging_to(quiet=quiet):
        if resume and out:
            study = _study_to_resume(study, out)
        warn_if_interpreted()
        if one_game is not None:
            from chronosim.runs import play_one_game

            click.echo(play_one_game(study, one_game, pdb))
        elif dry_run:
            from chronosim.runs import describe, estimate

            click.echo("\n".join(describe(study)))
            with Player(study, workers, scheduler, timeout) as player:
                click.echo("\n".join(estimate(study, player, out, resume)))
        else:
            from chronosim.runs import Folder, play_study

            player = Player(study, workers, scheduler, timeout)
            with player, Folder(out) as folder, _saying_how_to_resume(folder):
                games = play_study(study, folder, player, resume=resume, quiet=quiet)
                player.close()
                click.echo(f"{games:,} games are in {folder.path}" if no_report else _report(folder.path))


def warn_if_interpreted() -> None:
    from chronosim.engine import COMPILED
    from chronosim.runs import log

    if not COMPILED:
        log.warning(
            "the core is not compiled, so games are many times slower, though their results are the same. "
            "Install a C compiler, and then install chronosim again."
        )


def _report(folder: Path) -> str:
    from chronosim.report import write_report
    from chronosim.runs import writing

    with writing(folder):
        return write_report(folder)


def _study_to_resume(study: Study, folder: Path) -> Study:
    """The folder's own study, unless the command describes one."""
    from chronosim.runs import saved_study

    flags = click.get_current_context().params
    given = {name for name in ("study", *STUDY_KEYWORDS) if flags[name] not in (None, ())}
    saved = None if given - {"games"} else saved_study(folder)
    if saved is None:
        return study
    return replace(saved, games=study.games) if given else saved


@contextlib.contextmanager
def _saying_how_to_resume(folder: Folder) -> Iterator[None]:
    from chronosim.runs import GameFailed, RunError, resume_command

    flags = click.get_current_context().params
    more = [word for name in ("workers", "scheduler") if flags[name] for word in (f"--{name}", str(flags[name]))]
    more += ["--timeout", f"{flags['timeout']:g}"] * (flags["timeout"] != 60) + ["--no-report"] * flags["no_report"]

    advice = f"The games saved so far are kept. To carry on:\n  {resume_command(folder.path, *more)}"
    try:
        yield
    except KeyboardInterrupt:
        if not folder.begun:
            raise
        raise KeyboardInterrupt(f"interrupted. {advice}") from None
    except RunError as error:
        if not folder.begun or isinstance(error, GameFailed):  # mending a plugin rules out resuming
            raise
        raise RunError(f"{error}\n{advice}") from None
