"""The lists that a game hands out are copies. Setting an item in one must not seem to change the game."""

import warnings
from collections.abc import Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")
ADVICE = "edit game.position(), and start from that with Game.from_position"


class ReadOnly(list[Item]):
    def __init__(self, items: Iterable[Item] = (), refusal: str = "") -> None:
        super().__init__(items)
        self._refusal = refusal

    def __setitem__(self, index: Any, item: Any) -> None:
        raise TypeError(self._refusal)


class Counts(list[int]):
    """Programs do their own sums in such a copy, so it only warns."""

    def __setitem__(self, seat: Any, count: Any) -> None:
        warnings.warn(f"this changes a copy, and not the game; to change the game, {ADVICE}", stacklevel=2)
        super().__setitem__(seat, count)
