"""The lists that a game hands out are copies. Setting an item in one must not seem to change the game."""

from collections.abc import Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")


class ReadOnly(list[Item]):
    def __init__(self, items: Iterable[Item] = (), refusal: str = "") -> None:
        super().__init__(items)
        self._refusal = refusal

    def __setitem__(self, index: Any, item: Any) -> None:
        raise TypeError(self._refusal)
