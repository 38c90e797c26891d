"""The message for a game that failed: which game, whose fault, and how to see it again."""

from collections.abc import Sequence

from chronosim.inputs import Plugin
from chronosim.runs.advice import one_game_command
from chronosim.runs.backends.jobs import Failure
from chronosim.runs.errors import GameFailed, RunError, Unrepeatable
from chronosim.studies import Match


def explain(failure: Failure, losses: int, match: Match | None, plugins: Sequence[Plugin]) -> RunError:
    """`match` is the game that failed, if it was one of a plan's."""
    lost = f"{losses + 1} workers in a row were lost on the same games, perhaps for lack of memory. The last"
    if failure.final:
        return Unrepeatable(failure.reason)
    if failure.game is None:
        return RunError(_with_trace(f"{lost} {failure.reason}." if failure.outside else failure.reason, failure))
    game = f"the game of seed {failure.game}"
    if match:
        game = (
            f"game {match.game} (seed {match.seed}, deal {match.deal}, {len(match.seats)} players, "
            f'variant "{match.labels[0]}")'
        )
    seats = match.seats if match else ()
    house = [name for name, _ in match.rules.at(len(seats)).house] if match else []
    if house and not failure.rule and (failure.hook or (failure.seat is None and not failure.trace)):
        failure = failure._replace(rule='" or "'.join(house))
    if failure.outside:
        who = _culprit(failure, seats)
        message = f"{lost} {failure.reason} in {game}" + (f", while {who} was deciding." if who else ".")
    else:
        message = game_failed(game, failure, seats)
    if match and all(plugin.is_file for plugin in plugins):
        message += (
            "\nThat game was not scored. To play just that game, in one process (add --pdb for the debugger):"
            f"\n  {one_game_command(match, plugins)}"
        )
    return GameFailed(message)


def game_failed(game: str, failure: Failure, seats: Sequence[str]) -> str:
    if who := _culprit(failure, seats):
        return _with_trace(f"{game} failed: {who} {failure.reason}", failure)
    table = f" of {', '.join(dict.fromkeys(seats))}" if seats else ""
    return _with_trace(f"{game}{table} failed: {failure.reason}", failure)


def _culprit(failure: Failure, seats: Sequence[str]) -> str:
    rule = f'house rule "{failure.rule}"' if failure.rule else "a house rule"
    if failure.hook or failure.rule:
        return f"the hook {failure.hook} of {rule}" if failure.hook else rule
    if failure.seat is None:
        return ""
    who = f'strategy "{seats[failure.seat]}"' if seats else "the strategy"
    return f"{who} in seat {failure.seat}"


def _with_trace(head: str, failure: Failure) -> str:
    return f"{head}\n{failure.trace}".rstrip()
