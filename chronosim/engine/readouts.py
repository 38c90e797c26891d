"""The lists that a game hands out are copies. Setting an item in one must not seem to change the game."""

import warnings
from typing import Any

_ADVICE = "edit game.position(), and start from that with Game.from_position"


class Hands(list[str]):
    def __setitem__(self, seat: Any, cards: Any) -> None:
        raise TypeError(f"a game's hands cannot be set; {_ADVICE}")


class Counts(list[int]):
    """Programs do their own sums in such a copy, so it only warns."""

    def __setitem__(self, seat: Any, count: Any) -> None:
        warnings.warn(f"this changes a copy, and not the game; to change the game, {_ADVICE}", stacklevel=2)
        super().__setitem__(seat, count)
