"""The base class of every player."""

from typing import ClassVar

from chronosim.engine import Action
from chronosim.strategies.view import View


class Strategy:
    """A player. One new instance is made for each game and seat.

    Give it a `name` and a `choose`. Its options are the annotated keyword parameters of its `__init__`.
    """

    name: ClassVar[str]

    def choose(self, view: View) -> Action | str:
        """Return one of `view.legal_actions()`, or its text."""
        raise NotImplementedError(f"{type(self).__name__} has no choose(view) method")
