"""The settings of a whole process that scripts like to change. A plugin's hold only while its own code runs."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

_ROOT = logging.getLogger()
_VARIABLES: dict[Any, Any] = vars(os.environ)["_data"]  # copying os.environ itself would slow every decision


def _attribute(owner: object, name: str) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    return partial(getattr, owner, name), partial(setattr, owner, name)


def _items(owner: object, name: str) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    return lambda: getattr(owner, name)[:], lambda items: getattr(owner, name).__setitem__(slice(None), items)


# How to read each, and how to write it.
SETTINGS: list[tuple[Callable[[], Any], Callable[[Any], object]]] = [
    _attribute(sys, "stdout"),
    _attribute(sys, "stderr"),
    _items(warnings, "filters"),
    _items(_ROOT, "handlers"),
    (lambda: _ROOT.level, _ROOT.setLevel),
    (lambda: _ROOT.manager.disable, logging.disable),
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (np.geterr, lambda errors: np.seterr(**errors)),
]


class Settings:
    """Those that one plugin has changed, with its environment variables."""

    def __init__(self) -> None:
        self._own: dict[int, Any] = {}  # by their place in SETTINGS
        self._variables: dict[str, str | None] = {}

    def arrive(self) -> None:
        self._outside = [read() for read, _ in SETTINGS], _VARIABLES.copy()
        for place, value in self._own.items():
            SETTINGS[place][1](value)
        _export(self._variables)

    def leave(self) -> None:
        values, variables = self._outside
        now = [read() for read, _ in SETTINGS]
        self._own = {} if now == values else {place: own for place, own in enumerate(now) if own != values[place]}
        for place in self._own:
            SETTINGS[place][1](values[place])
        if variables != _VARIABLES:
            changed = {name for name, _ in variables.items() ^ _VARIABLES.items()}
            before = {
                os.fsdecode(name): os.fsdecode(variables[name]) if name in variables else None for name in changed
            }
            self._variables |= {name: os.environ.get(name) for name in before}
            _export(before)


def _export(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
