"""Playing games with users' code at the table: the same in a worker as under --one-game."""

import io
import logging
import multiprocessing
import random
import sys
import traceback
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from chronosim.engine import Game, HouseRuleFailed, Log
from chronosim.inputs import BUILT_IN_ORIGIN, Plugin, is_ours, kept_apart, may_keep_something, quote, start_afresh
from chronosim.rules import Rules
from chronosim.runs.errors import Failure, Unrepeatable
from chronosim.runs.logs import log as logger
from chronosim.strategies import Strategy, StrategyFailed, play
from chronosim.studies import registry_for

# The items of the array through which a supervisor sees what a worker is doing.
SEAT, GAME, BEGUN = range(3)  # BEGUN counts games
NOBODY = -1
CHECKS = {2 * 8**power for power in range(9)}  # the numbers of games after which the first is played again


class Referee:
    """Seats strategies and starts games, so that a game depends on its seed and not on the games before it."""

    def __init__(self, plugins: Sequence[Plugin], doing: Any = None) -> None:
        self._doing = [NOBODY, NOBODY, 0] if doing is None else doing
        self.registry = registry_for(plugins)
        self._first: dict[str, tuple[Rules, Sequence[str], int, object]] = {}  # by the plugins in play
        self._played: Counter[str] = Counter()
        # A process that a plugin spawns inherits this, and so can find the plugin's functions.
        vars(multiprocessing.current_process())["_config"]["chronosim"] = plugins

    def begin(self, seed: int, number: int | None = None) -> None:
        """Start a game's clock, put back what plugins have changed, and seed the generators that they use unasked."""
        self._doing[SEAT], self._doing[GAME] = NOBODY, seed % 2**63 if number is None else number
        self._doing[BEGUN] += 1
        random.seed(f"globals {seed}")
        np.random.seed(random.getrandbits(32))
        if torch := sys.modules.get("torch"):
            torch.manual_seed(random.getrandbits(32))
        start_afresh(random.Random(f"own {seed}").getrandbits(31))

    def play(
        self,
        rules: Rules,
        seats: Sequence[str | Strategy],
        seed: int,
        log: Log | None = None,
        number: int | None = None,
    ) -> Game:
        """Play a game. Now and then the first game of the same plugins is played again, to see that it ends alike."""
        with kept_apart({}):
            game = self._play(rules, seats, seed, log, number)
        specs = [each for each in seats if isinstance(each, str)]
        own = sorted({spec for spec in specs if self.registry.factory(spec).entry.origin != BUILT_IN_ORIGIN})
        plugins = [f"the house rule {quote(name)}" for name in rules.house]
        who = " or ".join(plugins + [f"the strategy {quote(spec)}" for spec in own])
        if who and len(specs) == len(seats):
            self._first.setdefault(who, (rules, specs, seed, _ending(game)))
            self._played[who] += 1
            if self._played[who] in CHECKS:
                self._check(who, number)
        return game

    def _check(self, who: str, number: int | None) -> None:
        rules, seats, seed, first = self._first[who]

        def again() -> object:
            with kept_apart({}):
                logging.disable()  # what it logs and prints has been seen once
                sys.stdout = io.StringIO()
                return _ending(self._play(rules, seats, seed, None, number))

        if (second := again()) == first:
            return
        if may_keep_something() or again() == second:
            raise Unrepeatable(
                f"{who} keeps something from one game to the next, so the figures would be wrong: the game of seed"
                f" {seed} ended differently when it was played again. Keep a game's state on self, from __init__ on,"
                " and draw chance only from view.rng or table.rng."
            )
        self._played[who] = max(CHECKS)
        logger.warning("%s plays the same deal differently each time, so this run can't be repeated", who)

    def _play(
        self, rules: Rules, seats: Sequence[str | Strategy], seed: int, log: Log | None, number: int | None
    ) -> Game:
        self.begin(seed, number)
        seated = []
        try:
            for seat, each in enumerate(seats):
                self._doing[SEAT] = seat
                seated.append(self.registry.factory(each)() if isinstance(each, str) else each)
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
        game, seat = in_hand(self._doing)
        if isinstance(error, Unrepeatable):
            return Failure(str(error), final=True)
        if isinstance(error, StrategyFailed):
            return Failure(error.reason, game, error.seat, _users_traceback(error.__cause__))
        if isinstance(error, HouseRuleFailed):
            return Failure(error.reason, game, None, _users_traceback(error.__cause__), error.hook, error.rule)
        if isinstance(error, KeyboardInterrupt):  # workers ignore Ctrl-C, so a plugin raised it
            return Failure("raised KeyboardInterrupt", game, seat, _users_traceback(error))
        return Failure("met a fault in chronosim itself", game, trace="".join(traceback.format_exception(error)))


def in_hand(doing: Any) -> list[int | None]:
    """The game that a worker is playing, and the seat that is deciding."""
    return [None if doing[item] == NOBODY else doing[item] for item in (GAME, SEAT)]


def _ending(game: Game) -> object:
    return game.position(), game.winners


def _users_traceback(error: BaseException | None) -> str:
    """A traceback with only the plugins' frames. If there are none, the fault is ours, and it has all."""
    if error is None:
        return ""
    report = traceback.TracebackException.from_exception(error)
    if theirs := [frame for frame in report.stack if not is_ours(frame.filename)]:
        report.stack[:] = theirs
    return "".join(report.format())
