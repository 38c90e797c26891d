"""Which house rules take part in trials, and copies of them for each state that they have been in."""

import dis
import pickle
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType
from typing import Any

from chronosim.engine.house.failure import HouseRuleFailed

_PAYING = ("pay", "set", "adjust", "forbid")


def matters_to_trials(rule: object) -> bool:
    """A rule that only watches the game, or only draws cards, is left out of trials and so costs no time."""
    hooks = [hook for name in ("after_action", "after_turn") if (hook := getattr(rule, name, None))]
    for hook in hooks:
        code = getattr(getattr(hook, "__func__", None), "__code__", None)
        if code is None or code.co_argcount < 2 or _may_pay(code, code.co_varnames[1]):
            return True
    return getattr(rule, "winners", None) is not None


@lru_cache(maxsize=256)
def _may_pay(code: CodeType, table: str) -> bool:
    """False only if every use of the variable `table` is plainly one like `table.round`, and none hands it on."""
    for load, following in pairwise(dis.get_instructions(code)):
        names = load.argval if isinstance(load.argval, tuple) else (load.argval,)
        if table in names and ("LOAD_FAST" in load.opname or load.opname == "LOAD_DEREF"):
            is_attribute = following.opname in ("LOAD_ATTR", "LOAD_METHOD") and names.index(table) == len(names) - 1
            if not is_attribute or following.argval in _PAYING:
                return True
    return any(_may_pay(inner, table) for inner in code.co_consts if isinstance(inner, CodeType))


class Copies:
    """Numbers the states. A trial borrows the rules in one state, runs their hooks, and hands them back."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._makers: list[Callable[[], list[Any]]] = []  # by number
        self._spare: dict[int, list[Any]] = {}  # copies that are ready for the next trial

    def number(self, rules: list[Any]) -> int:
        """The number of the state that these instances are in."""
        states = [rule.__getstate__() for rule in rules]
        try:
            pickled = pickle.dumps(states)
        except Exception:  # what cannot be compared is taken to be new
            pickled = b""
        if pickled not in self._numbers or not pickled:
            is_plain = not any(hasattr(rule, "__setstate__") for rule in rules)
            if pickled and is_plain and all(state is None or type(state) is dict for state in states):
                self._makers.append(partial(_unpickled, list(map(type, rules)), pickled))  # quicker than deepcopy
            else:
                self._makers.append(partial(deepcopy, list(map(_copy_of, rules))))
            self._numbers[pickled] = len(self._makers) - 1
        return self._numbers[pickled]

    def borrow(self, number: int) -> list[Any]:
        return self._spare.pop(number, None) or self._makers[number]()

    def hand_back(self, rules: list[Any]) -> int:
        """Return the number of the state that the hooks have left them in."""
        number = self.number(rules)
        self._spare[number] = rules
        return number


def _unpickled(classes: list[type], pickled: bytes) -> list[Any]:
    rules: list[Any] = list(map(object.__new__, classes))
    for rule, state in zip(rules, pickle.loads(pickled), strict=True):
        vars(rule).update(state or {})
    return rules


def _copy_of(rule: Any) -> Any:
    try:
        return deepcopy(rule)
    except Exception as error:
        reason = f"left something on self that cannot be copied, so no player can try a move: {error}"
        raise HouseRuleFailed(rule.name, "__init__", reason) from error
