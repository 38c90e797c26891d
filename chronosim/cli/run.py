"""`chronosim run`: play a study into a folder, and report on it."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

import chronosim
from chronosim.cli.options import STUDY_KEYWORDS, out_option, study_options, worker_options

if TYPE_CHECKING:
    from chronosim.studies import Study


class _RunCommand(click.Command):
    """Answers a stop signal from the start, while the study is still being read and there is no folder."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from chronosim.runs import stops_as_ctrl_c

        try:
            # A process that a plugin forks in --one-game would inherit the handlers, and not end when told to.
            with stops_as_ctrl_c() if ctx.params["one_game"] is None else nullcontext():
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
def command(study: Study, dry_run: bool, one_game: int | None, pdb: bool, no_report: bool, **flags: Any) -> None:
    """Play a study, log every game and write its report.

    STUDY is a study file, or the name of one that comes with chronosim, such as surcharges. Flags override it.
    """
    from chronosim.commands import run

    if pdb and one_game is None:
        raise chronosim.InputError("--pdb goes with --one-game SEED.")
    options = run.Options(**flags, report=not no_report)
    typed = click.get_current_context().params
    study = run.study_to_resume(
        study, options, {key for key in ("study", *STUDY_KEYWORDS) if typed[key] not in (None, ())}
    )
    if one_game is not None:
        click.echo(run.one_game(study, one_game, debug=pdb, quiet=options.quiet))
    elif dry_run:
        for line in run.dry_run(study, options):
            click.echo(line)
    else:
        run.run(study, options, click.echo)
