"""What the engine refuses: an action that the rules forbid, and a change to a list that it has handed out."""

from collections.abc import Iterable
from typing import Any, TypeVar

from chronosim.inputs import InputError

Item = TypeVar("Item")


class IllegalAction(InputError):
    """The action is misspelt, or not legal now. The message names the rule, and the game is unchanged."""


class NotAnAction(IllegalAction, TypeError):
    """What was given doesn't even have the type of an action."""


class ReadOnly(list[Item]):
    """A copy of something in the game, so setting an item must not seem to change the game."""

    def __init__(self, items: Iterable[Item] = (), refusal: str = "") -> None:
        super().__init__(items)
        self._refusal = refusal

    def __setitem__(self, index: Any, item: Any) -> None:
        raise TypeError(self._refusal)
