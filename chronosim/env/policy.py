"""A policy as a strategy."""

from typing import SupportsIndex

from chronosim.engine import Action
from chronosim.env.decision import Decider, Seen
from chronosim.inputs import wrong_type
from chronosim.strategies import Strategy, View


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
