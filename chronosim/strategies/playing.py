# compiled
"""Playing one game between strategies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from chronosim.engine.actions import Action, action_of
from chronosim.engine.base_game import BaseGame
from chronosim.engine.bits import Whole, hybrid, raises
from chronosim.engine.game import Game
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.log import Log
from chronosim.engine.refusal import IllegalAction
from chronosim.inputs import wrong_type
from chronosim.rules import Rules
from chronosim.strategies.failure import StrategyFailed
from chronosim.strategies.strategy import Strategy
from chronosim.strategies.view import View


@hybrid
def play(
    rules: Rules, strategies: Sequence[Strategy], seed: Whole, log: Log | None = None, deciding: Any = None
) -> Game:
    """Play a whole game. For whoever watches the time, `deciding[0]` is the seat that is thinking, or -1."""
    game: BaseGame = Game(rules, len(strategies), seed)
    state, game.is_in_a_run = game.state, True
    views = [View(game, seat, seed) for seat in range(len(strategies))]
    choosers = [strategy.choose for strategy in strategies]
    shown = -1
    if log is not None:
        game.write_to(log)
    while not state.winners:
        seat = state.actor
        if deciding is not None and seat != shown:
            deciding[0] = shown = seat
        action = ask(choosers[seat], views[seat])
        if deciding is not None and game.hooks is not None:
            deciding[0] = shown = -1
        game.take(action)
    game.log = None
    return game  # type: ignore[return-value]


@hybrid
def decide(strategy: Strategy, view: View) -> Action:
    """The strategy's choice, which is legal, or else StrategyFailed."""
    if view is None:
        raise wrong_type("the view", "a View", view)
    return action_of(ask(strategy.choose, view))


@raises
def ask(choose: Any, view: View) -> int:
    seat = view.seat
    try:
        choice = choose(view)
    except (KeyboardInterrupt, HouseRuleFailed):
        raise
    except SystemExit as error:
        raise StrategyFailed(seat, f"called exit({error.code!r})") from error
    except BaseException as error:
        raise StrategyFailed(seat, f"raised {type(error).__name__}: {error}") from error
    if choice is None:
        raise StrategyFailed(seat, "returned nothing: choose(view) must return an Action or its text")
    try:
        return view.checked(choice)
    except IllegalAction as error:
        raise StrategyFailed(seat, f"returned an illegal action: {error}") from None
