"""What scripts like to change around them: the folder, the import path, the environment, logging and warnings."""

import logging
import os
import random
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

_ROOT = logging.getLogger()


def _folder() -> str | None:
    try:
        return os.getcwd()  # noqa: PTH109 (a Path would take ten times as long, at every decision)
    except OSError:  # it has been deleted
        return None


def _set_variables(variables: dict[Any, Any]) -> None:
    os.environ.clear()
    os.environ.update({os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()})


def _items(owner: object, name: str) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    return lambda: getattr(owner, name)[:], lambda items: getattr(owner, name).__setitem__(slice(None), items)


# How to read each, and how to write it.
_SETTINGS: list[tuple[Callable[[], Any], Callable[[Any], object]]] = [
    (_folder, lambda folder: os.chdir(folder or ".")),
    (vars(os.environ)["_data"].copy, _set_variables),  # copying os.environ itself would slow every decision
    _items(sys, "path"),
    _items(warnings, "filters"),
    _items(_ROOT, "handlers"),
    (lambda: _ROOT.level, _ROOT.setLevel),
    (lambda: _ROOT.manager.disable, logging.disable),
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (np.geterr, lambda errors: np.seterr(**errors)),
    *((partial(getattr, sys, name), partial(setattr, sys, name)) for name in ("stdout", "stderr")),
]


@contextmanager
def kept_apart(own: dict[int, Any]) -> Iterator[None]:
    """Give a block the settings in `own`, and afterwards move those that it has changed there."""
    outside = [read() for read, _ in _SETTINGS]
    for place, value in own.items():
        _SETTINGS[place][1](value)
    try:
        yield
    finally:
        own.clear()
        for place, (read, write) in enumerate(_SETTINGS):
            if (value := read()) != outside[place]:
                own[place] = value
                write(outside[place])


@contextmanager
def seeded_alike() -> Iterator[None]:
    """Around an import: what it draws is the same in every process, and the generators and Ctrl-C stay as they were."""
    states = random.getstate(), np.random.get_state()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)
