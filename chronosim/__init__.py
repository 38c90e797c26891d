"""A balance laboratory for Khronos. The names in `__all__` and `chronosim.testing` are public; the rest is private."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chronosim.engine._actions import Action
    from chronosim.engine._game import Game
    from chronosim.engine._refusal import IllegalAction
    from chronosim.rules._errors import InputError
    from chronosim.rules._load import load_rules
    from chronosim.rules._model import Rules
    from chronosim.runs._open import Run, open_run
    from chronosim.strategies._strategy import Strategy
    from chronosim.strategies._view import View

__version__ = "0.1.0"
__all__ = [
    "Action",
    "Game",
    "IllegalAction",
    "InputError",
    "Rules",
    "Run",
    "Strategy",
    "View",
    "load_rules",
    "open_run",
]

# Imported on first use, so that `chronosim --help` and a worker's start pay only for what they need.
_HOMES = {
    "Action": "engine._actions",
    "Game": "engine._game",
    "IllegalAction": "engine._refusal",
    "InputError": "rules._errors",
    "Rules": "rules._model",
    "Run": "runs._open",
    "Strategy": "strategies._strategy",
    "View": "strategies._view",
    "load_rules": "rules._load",
    "open_run": "runs._open",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'chronosim' has no attribute {name!r}")
    globals()[name] = value = getattr(_import_module(f"chronosim.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
