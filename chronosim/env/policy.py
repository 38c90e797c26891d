"""How a policy decides, in the environment and as a strategy."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import Action, Game, IllegalAction, NotAnAction
from chronosim.env.encoding import encoder_of
from chronosim.inputs import wrong_type
from chronosim.strategies import Strategy, View

Seen = dict[str, NDArray[Any]]


class Decider:
    """One decision as a policy meets it: in one step, or in two if a surcharge can be paid in several ways."""

    def __init__(self, game: Game) -> None:
        self.encoder = encoder_of(game.rules.at(game.players))
        self.waiting: Action | None = None  # a tile whose surcharge is still to be named

    def observe(self, game: Game, seat: int) -> Seen:
        """Only the deciding seat gets a mask, since that would give its hand away."""
        encoder, decides = self.encoder, seat == game.actor
        return {
            "observation": encoder.observe(game, seat, self.waiting if decides else None),
            "action_mask": encoder.mask(game, self.waiting) if decides else np.zeros(len(encoder.names), np.int8),
        }

    def choose(self, game: Game, index: SupportsIndex | None) -> Action | None:
        """The action that an index completes, for the engine to judge, or None if it takes a second step."""
        names = self.encoder.names
        if index is None or not 0 <= operator.index(index) < len(names):
            raise NotAnAction(f"an action is a number from 0 to {len(names) - 1}, not {index}")
        name = names[index]
        if self.waiting is None and not name.startswith("pay"):
            action = Action(name)
            ways = self.encoder.ways(game, action)
            self.waiting = action if len(ways) > 1 else None
            return None if self.waiting else ways[0]
        ways = self.encoder.ways(game, self.waiting) if self.waiting else []
        for way in ways:
            if name == f"pay {way.cards}":
                self.waiting = None
                return way
        raise IllegalAction(f'"{name}" is not legal: it does not pay a surcharge that is owed (rule 5.1)')


class Policy(Strategy):
    """Give it a `name` and an `act`. It is shown just what the environment would show."""

    def act(self, seen: Seen) -> SupportsIndex:
        """Return an index at which `seen["action_mask"]` is 1."""
        raise NotImplementedError(f"{type(self).__name__} has no act(seen) method")

    def choose(self, view: View) -> Action:
        if not isinstance(view, View):
            raise wrong_type("the view", "a View", view)
        game = view.sample()
        decider, action = Decider(game), None
        while action is None:
            action = decider.choose(game, self.act(decider.observe(game, view.seat)))
        return action
