"""The errors of a run, and the message for a game that failed: which game, whose fault, and how to see it again."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chronosim.inputs import Plugin, spell
from chronosim.rules import differences, published
from chronosim.studies import Match, player_flags, shell_line

REPLACEMENTS = 3  # of workers that are lost on the same games


class RunError(RuntimeError):
    """Games failed or data is damaged. The message says which, and what to do."""


class GameFailed(RunError):
    """One game could not be played to its end, most often through a strategy's fault."""


class Unrepeatable(GameFailed):
    """A plugin's games depend on those that it has played before."""


def listed(lines: Sequence[str], most: int = 10) -> str:
    """The first few, each on an indented line of its own."""
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "".join(f"\n  {line}" for line in [*lines[:most], *more])


def resume_command(folder: Path, *more: str) -> str:
    return shell_line(["chronosim", "run", "--out", str(folder), "--resume", *more])


class Failure(NamedTuple):
    """Why a worker gave nothing."""

    reason: str
    game: int | None = None  # its number, or in a task its seed
    seat: int | None = None  # whose strategy is to blame
    trace: str = ""
    hook: str | None = None  # of a house rule that is to blame instead
    rule: str | None = None
    outside: bool = False  # the worker was killed, perhaps through no fault of the game
    final: bool = False  # no one game is to blame, but resuming would not help

    def message(self, game: str, seats: Sequence[str] = ()) -> str:
        rule = f'house rule "{self.rule}"' if self.rule else "a house rule"
        if self.hook:
            who = f"the hook {self.hook} of {rule}"
        elif self.seat is not None:
            who = (f'strategy "{seats[self.seat]}"' if seats else "the strategy") + f" in seat {self.seat}"
        else:
            who = rule if self.rule else "its worker"
        return f"{game} failed: {who} {self.reason}\n{self.trace}".rstrip()


def explain(failure: Failure, match: Match | None, plugins: Sequence[Plugin]) -> RunError:
    """`match` is the game that failed, if it was one of a plan's."""
    if failure.final:
        return Unrepeatable(failure.reason)
    if failure.outside:
        lost = f"{REPLACEMENTS + 1} workers in a row were lost on the same games, perhaps for lack of memory."
        failure = failure._replace(reason=f"{failure.reason}. {lost}")
    if failure.game is None:
        return RunError(f"a worker {failure.reason}\n{failure.trace}".rstrip())
    if match is None:
        return GameFailed(failure.message(f"the game of seed {failure.game}"))
    if not failure.rule and (failure.hook or (failure.seat is None and not failure.trace)):
        failure = failure._replace(rule='" or "'.join(match.rules.house))  # a worker that died could not say which
    about = f'seed {match.seed}, deal {match.deal}, {len(match.seats)} players, variant "{match.labels[0]}"'
    message = failure.message(f"game {match.game} ({about})", match.seats)
    if all(plugin.is_file for plugin in plugins):
        message += (
            "\nThat game was not scored. To play just that game, in one process (add --pdb for the debugger):"
            f"\n  {_one_game_command(match, plugins)}"
        )
    return GameFailed(message)


def _one_game_command(match: Match, plugins: Sequence[Plugin]) -> str:
    """It needs no study file and no run's folder, which `check` and `tune` don't have."""
    words = ["chronosim", "run", "--one-game", str(match.seed), "--players", str(len(match.seats))]
    words += player_flags(match.seats if len(set(match.seats)) > 1 else match.seats[:1], plugins)
    for key, (_, value) in differences(published(), match.rules).items():
        if key == "map":
            value = match.rules.map.built_in_name or value["rows"]
        words += ["--set", f"{key}={spell(value)}"]
    return shell_line(words)
