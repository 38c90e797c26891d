"""Making plugins forget earlier games: before each game, their variables get back the values that their import gave.

A large value, such as a table read from a file, is left as it is, since copying it for every game would be too slow.
So is an object that we can't look into, such as the results of a function under `functools.cache`. Whether those
change a game is for the referee to find out, by playing it again.
"""

import random
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from operator import is_not
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

LARGE = 10_000  # items in one value, at any depth
_COLLECTIONS = (dict, set, list, deque, tuple, frozenset)
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_PLAIN = (type(None), int, float, str, bytes, range, ModuleType, type, FunctionType, BuiltinFunctionType, property)
_STATELESS = ("typing", "__future__", "pathlib", "re", "logging")  # no object of these modules remembers a game

_packages: set[str] = set()  # the top-level packages whose code is a plugin's
_saved: dict[int, tuple[Any, Any]] = {}  # by id: something that can change, and a copy of its contents
_out_of_reach: list[object] = []


def remember(values: Iterable[object], modules: Iterable[str] = ()) -> None:
    """Note the present contents of these values, and of all that they lead to in plugins' own code.

    `modules` names further modules whose top-level packages are such code.
    """
    _packages.update(map(_top, modules))
    waiting: list[Any] = list(values)
    while waiting:
        value = waiting.pop()
        if id(value) in _saved or value is sys.modules:
            continue
        if _has_variables(value):
            _saved[id(value)] = value, _variables(value)
            waiting += _variables(value).values()
        elif isinstance(value, FunctionType | staticmethod | classmethod) and hasattr(value, "__wrapped__"):
            waiting.append(value.__wrapped__)
        elif isinstance(value, _GENERATORS):
            _saved[id(value)] = value, None
        elif isinstance(value, np.ndarray) and not _is_large(value):
            _saved[id(value)] = value, value.copy()
        elif isinstance(value, _COLLECTIONS) and not _is_large(value):
            _saved[id(value)] = value, dict(value) if isinstance(value, dict) else list(value)
            waiting += _items(value)
        elif not isinstance(value, _PLAIN) and _top(type(value).__module__) not in _STATELESS:
            _out_of_reach.append(value)
        if isinstance(value, FunctionType) and _has_variables(value):
            waiting += [value.__globals__, value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())]


def may_keep_something() -> bool:
    """Whether a plugin has a value that `forget` can't put back."""
    return bool(_out_of_reach)


def forget(seed: int) -> None:
    """Put back what plugins have changed, and seed their own generators for a game."""
    if any(_has_loaded(value, old) for value, old in _saved.values() if isinstance(old, dict)):
        # All the variables stay as that game left them, since one of them may say that the other is loaded.
        values = [value for value, _ in _saved.values()]
        _saved.clear()
        remember(values)
    for value, old in _saved.values():
        if isinstance(value, np.random.Generator):
            value.bit_generator.state = type(value.bit_generator)(seed := seed + 1).state
        elif isinstance(value, random.Random | np.random.RandomState):
            value.seed(seed := seed + 1)
        elif _has_variables(value):
            _restore_variables(value, old)
        elif isinstance(value, np.ndarray):
            if value.flags.writeable:
                value[...] = old
        elif not isinstance(value, tuple | frozenset) and _has_changed(value, old):
            value.clear()
            (value.update if isinstance(value, dict | set) else value.extend)(old)


def _has_changed(now: Any, old: Any) -> bool:
    return len(now) != len(old) or any(map(is_not, chain(now, _items(now)), chain(old, _items(old))))


def _has_loaded(value: Any, old: dict[Any, Any]) -> bool:
    """Whether a variable or a key that had no value now has a large one, or an open file or the like.

    That is what `if MODEL is None: MODEL = ...` leaves behind.
    """
    now = _variables(value) if _has_variables(value) else value
    return any(
        old.get(key) is None and (hasattr(type(item), "__exit__") or _is_large(item)) for key, item in now.items()
    )


def _top(module: object) -> str:
    return str(module).partition(".")[0]


def _has_variables(value: Any) -> bool:
    """Whether it is a plugin's own module, class, function or object, a module's globals, or a closure's cell."""
    if isinstance(value, FunctionType):
        value = value.__globals__
    elif isinstance(value, ModuleType):
        value = vars(value)
    if isinstance(value, _COLLECTIONS):
        return isinstance(value, dict) and _top(value.get("__name__")) in _packages
    if isinstance(value, SimpleNamespace | CellType):
        return True
    owner = value if isinstance(value, type) else type(value)
    return _top(owner.__module__) in _packages and hasattr(value, "__dict__")


def _variables(value: Any) -> dict[str, Any]:
    if isinstance(value, CellType):
        with suppress(ValueError):  # it is empty
            return {"cell_contents": value.cell_contents}
        return {}
    named = value if isinstance(value, dict) else vars(value)
    return {name: item for name, item in named.items() if not name.endswith("__") or isinstance(item, FunctionType)}


def _restore_variables(value: Any, old: dict[str, Any]) -> None:
    now = _variables(value)
    is_attribute = isinstance(value, type | CellType)
    named = value if is_attribute or isinstance(value, dict) else vars(value)
    write, delete = (setattr, delattr) if is_attribute else (dict.__setitem__, dict.__delitem__)
    for name in now.keys() - old.keys():
        if not isinstance(now[name], ModuleType):  # Python would not import it again
            delete(named, name)
    for name, item in old.items():
        if name not in now or now[name] is not item:
            write(named, name, item)


def _items(collection: Any) -> Iterable[Any]:
    return collection.values() if isinstance(collection, dict) else collection


def _is_large(value: Any) -> bool:
    """An object of a library, such as a network or a DataFrame, counts as large."""
    size, waiting, seen = 0, [value], set()
    while waiting and size <= LARGE:
        value = waiting.pop()
        if isinstance(value, str | bytes):
            size += len(value) // 100
        elif isinstance(value, np.ndarray):
            size += value.size
        elif id(value) in seen or isinstance(value, (*_PLAIN, *_GENERATORS, np.generic)):
            continue
        elif isinstance(value, _COLLECTIONS) or _has_variables(value):
            seen.add(id(value))
            parts = value if isinstance(value, _COLLECTIONS) else _variables(value)
            size += len(parts)
            waiting += islice(_items(parts), LARGE)
        elif (home := _top(type(value).__module__)) not in sys.stdlib_module_names and home not in (
            "chronosim",
            *_packages,
        ):
            return True
    return size > LARGE
