"""The strategies that come with chronosim."""

from chronosim.engine._actions import Action
from chronosim.strategies._chance import any_action
from chronosim.strategies._strategy import Strategy
from chronosim.strategies._view import View


class Random(Strategy):
    """Takes any legal action, each as likely as the next."""

    name = "random"

    def choose(self, view: View) -> Action:
        return any_action(view)


BUILT_IN: tuple[type[Strategy], ...] = (Random,)
