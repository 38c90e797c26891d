"""Copies of the house rules for trials, one for each state that the rules have been in."""

import pickle
from copy import deepcopy
from typing import Any

from chronosim.engine.house.failure import HouseRuleFailed


class Copies:
    """Numbers the states. A trial borrows the rules in one state, runs their hooks, and hands them back."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._kept: list[list[Any]] = []  # by number; no hook ever runs on these
        self._spare: dict[int, list[Any]] = {}  # copies that a trial left unchanged

    def number(self, rules: list[Any]) -> int:
        """The number of the state that these instances are in."""
        try:
            contents: object = pickle.dumps([rule.__getstate__() for rule in rules])
        except Exception:  # what cannot be compared is taken to be new
            contents = object()
        if contents not in self._numbers:
            self._kept.append([_copy_of(rule) for rule in rules])
            self._numbers[contents] = len(self._kept) - 1
        return self._numbers[contents]

    def borrow(self, number: int) -> list[Any]:
        return self._spare.pop(number, None) or deepcopy(self._kept[number])

    def hand_back(self, rules: list[Any]) -> int:
        """Return the number of the state that the hooks have left them in."""
        number = self.number(rules)
        self._spare[number] = rules
        return number


def _copy_of(rule: Any) -> Any:
    try:
        return deepcopy(rule)
    except Exception as error:
        reason = f"left something on self that cannot be copied, so no player can try a move: {error}"
        raise HouseRuleFailed(rule.name, "__init__", reason) from error
