"""Playing games with users' code at the table: the same in a worker as under --one-game."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import random
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import chronosim
from chronosim.engine import Game, HouseRuleFailed, Log
from chronosim.inputs import Plugin
from chronosim.rules import Rules
from chronosim.runs.backends.jobs import Failure
from chronosim.strategies import Strategy, StrategyFailed, play
from chronosim.studies import registry_for

# The items of the array through which a supervisor sees what a worker is doing.
SEAT, GAME, BEGUN, LOGGED = range(4)  # BEGUN counts games, and LOGGED counts records
NOBODY = -1
_PACKAGE = Path(chronosim.__file__).parent


class Referee:
    """Seats strategies and starts games, so that a game depends on its seed and not on the games before it."""

    def __init__(self, plugins: Sequence[Plugin], doing: Any = None) -> None:
        self._doing = [NOBODY, NOBODY, 0, 0] if doing is None else doing
        self._folder = Path.cwd()
        self._registry = registry_for(plugins)
        # A process that a plugin spawns inherits this, and so can find the plugin's functions.
        multiprocessing.current_process()._config["chronosim"] = _Loading(plugins)  # type: ignore[attr-defined]

    def strategy(self, spec: str) -> Strategy:
        return self._registry.factory(spec)()

    def begin(self, seed: int, number: int | None = None) -> None:
        """Start a game's clock, undo any change of folder, and seed the generators that plugins use unasked."""
        self._doing[SEAT], self._doing[GAME] = NOBODY, seed % 2**63 if number is None else number
        self._doing[BEGUN] += 1
        with contextlib.suppress(OSError):  # the user may have renamed it since
            os.chdir(self._folder)
        random.seed(f"globals {seed}")
        np.random.seed(random.getrandbits(32))
        if torch := sys.modules.get("torch"):
            torch.manual_seed(random.getrandbits(32))

    def play(
        self,
        rules: Rules,
        seats: Sequence[str | Strategy],
        seed: int,
        log: Log | None = None,
        number: int | None = None,
    ) -> Game:
        self.begin(seed, number)
        seated = []
        try:
            for seat, each in enumerate(seats):
                self._doing[SEAT] = seat
                seated.append(self.strategy(each) if isinstance(each, str) else each)
        except BaseException as error:
            raise StrategyFailed(len(seated), f"could not be made: {error!r}") from error
        self._doing[SEAT] = NOBODY
        game = play(rules, seated, seed, log, self._doing)
        self.rest()
        return game

    def rest(self) -> None:
        """What follows is no game's work."""
        self._doing[SEAT] = self._doing[GAME] = NOBODY

    def failure(self, error: BaseException) -> Failure:
        """Say who is to blame for an error that ended the game in hand."""
        game, seat = (None if self._doing[item] == NOBODY else self._doing[item] for item in (GAME, SEAT))
        if isinstance(error, StrategyFailed):
            return Failure(error.reason, game, error.seat, _users_traceback(error.__cause__))
        if isinstance(error, HouseRuleFailed):
            return Failure(
                error.reason, game, None, _users_traceback(error.__cause__), hook=error.hook, rule=error.rule
            )
        if isinstance(error, KeyboardInterrupt):  # workers ignore Ctrl-C, so a plugin raised it
            return Failure("raised KeyboardInterrupt", game, seat, _users_traceback(error))
        return Failure("chronosim itself failed", game, trace="".join(traceback.format_exception(error)))


class _Loading:
    """Unpickling it imports the plugins."""

    def __init__(self, plugins: Sequence[Plugin]) -> None:
        self._plugins = plugins

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self._plugins,)


def _load(plugins: Sequence[Plugin]) -> _Loading:
    registry_for(plugins)
    return _Loading(plugins)


def is_ours(file: str) -> bool:
    """Whether a frame is chronosim's and not a plugin's. Compiled frames have relative paths."""
    path = _PACKAGE.parent / file.removeprefix("build/core/")
    return path.is_relative_to(_PACKAGE) and not path.is_relative_to(_PACKAGE / "configs")


def _users_traceback(error: BaseException | None) -> str:
    """A traceback with only the plugins' frames. If there are none, the fault is ours, and it has all."""
    if error is None:
        return ""
    report = traceback.TracebackException.from_exception(error)
    if theirs := [frame for frame in report.stack if not is_ours(frame.filename)]:
        report.stack[:] = theirs
    return "".join(report.format())
