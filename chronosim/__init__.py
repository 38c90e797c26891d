"""A balance laboratory for Khronos. The names in `__all__` and `chronosim.testing` are public; the rest is private."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chronosim.commands.python import Run, open_run, run_study
    from chronosim.engine import Action, Game, IllegalAction
    from chronosim.inputs import File, InputError
    from chronosim.rules import HouseRule, Rules, load_rules
    from chronosim.runs import RunError
    from chronosim.strategies import Strategy, View
    from chronosim.studies import Metric, load_study, strategy

__version__ = "0.2.0"
__all__ = [
    "Action",
    "File",
    "Game",
    "HouseRule",
    "IllegalAction",
    "InputError",
    "Metric",
    "Rules",
    "Run",
    "RunError",
    "Strategy",
    "View",
    "load_rules",
    "load_study",
    "open_run",
    "run_study",
    "strategy",
]

# Imported on first use, so that `chronosim --help` and a worker's start pay only for what they need.
_HOMES = {
    "Action": "engine",
    "File": "inputs",
    "Game": "engine",
    "HouseRule": "rules",
    "IllegalAction": "engine",
    "InputError": "inputs",
    "Metric": "studies",
    "Rules": "rules",
    "Run": "commands.python",
    "RunError": "runs",
    "Strategy": "strategies",
    "View": "strategies",
    "load_rules": "rules",
    "load_study": "studies",
    "strategy": "studies",
    "open_run": "commands.python",
    "run_study": "commands.python",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'chronosim' has no attribute {name!r}")
    globals()[name] = value = getattr(_import_module(f"chronosim.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
