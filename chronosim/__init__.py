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

# Each name is imported on first use, from the first of these that exports it. So `chronosim --help` and a worker's
# start pay only for what they need.
_HOMES = ("inputs", "rules", "engine", "studies", "strategies", "commands.python", "runs")


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'chronosim' has no attribute {name!r}")
    homes = (_import_module(f"chronosim.{home}") for home in _HOMES)
    globals()[name] = value = next(getattr(home, name) for home in homes if hasattr(home, name))
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
