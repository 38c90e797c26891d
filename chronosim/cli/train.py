"""`chronosim train`: teach `master` some rules, or how to beat one strategy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import chronosim
from chronosim.cli.options import PATH, study_options, worker_options

if TYPE_CHECKING:
    from chronosim.studies import Study

GAMES = 10_000


@click.command("train")
@study_options
@click.option(
    "--out",
    type=PATH,
    default="trained.model",
    show_default=True,
    metavar="FILE",
    help="The model to write. Its report goes in a folder beside it.",
)
@click.option("--against", metavar="NAME", help="Learn to beat this strategy, alone among copies of it.")
@click.option("--model", metavar="FILE", help="The network to start from.  [default: the shipped one]")
@click.option("--from-nothing", is_flag=True, help="Start from a network that knows nothing.")
@click.option("--any-rules", is_flag=True, help="Play random rules, maps and player counts.")
@click.option(
    "--effort",
    type=click.IntRange(1, 3),
    metavar="N",
    help="The networks' effort in the last match.  [default: 1, or 2 with --against]",
)
@worker_options
@click.option("--resume", is_flag=True, help="Carry on with the training of --out.")
def command(
    study: Study,
    given: dict[str, Any],
    out: Path,
    against: str | None,
    model: str | None,
    from_nothing: bool,
    any_rules: bool,
    effort: int | None,
    resume: bool,
    **where: Any,
) -> None:
    """Teach master your rules, or how to beat one strategy.

    STUDY and the flags give the rules and player counts, and one network learns them all. The new network is written
    only if it clearly wins a match on fresh deals. Play it with --strategy master:model=FILE.
    """
    from chronosim.commands import train
    from chronosim.commands.playing import Where
    from chronosim.training import Options

    if "strategies" in given:
        raise chronosim.InputError("train has no --strategy: master plays itself, or the strategy after --against.")
    if model and from_nothing:
        raise chronosim.InputError("give --model or --from-nothing, not both.")
    if any_rules and given.keys() & {"source", "players", "rules", "sets", "varies"}:
        raise chronosim.InputError("--any-rules chooses the rules and the player counts itself, so give neither.")
    if resume and not any([given, against, model, from_nothing, any_rules, effort]):
        request = train.saved_request(out)
    else:
        options = Options(given.get("games", GAMES), against, any_rules, effort or (2 if against else 1))
        request = train.new_request(study, options, model, from_nothing=from_nothing)
    click.echo(train.train(request, out, Where(**where), resume=resume))


for parameter in (each for each in command.params if isinstance(each, click.Option)):
    parameter.hidden = parameter.name == "strategies"
    if parameter.name == "games":
        parameter.help = f"Games to learn from, in all.  [default: {GAMES}]"
