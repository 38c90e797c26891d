"""Strategies by name, the built-in ones among them."""

import re
from collections.abc import Iterable, Sequence

from chronosim.bots import BUILT_IN
from chronosim.inputs import InputError, Plugin, PluginSource, plugins_from, quote, spell
from chronosim.strategies import Registry, Strategy


def registry_for(plugins: Iterable[Plugin] = ()) -> Registry:
    """The built-in players, with those of some plugins and the installed ones."""
    return Registry(plugins, BUILT_IN)


def strategy(spec: str, *, plugins: PluginSource | Iterable[PluginSource] = ()) -> Strategy:
    """A new player for one game and seat, named as after --strategy: to call, or to wrap in a strategy of your own.

    >>> strategy("planner:nodes=500").name
    'planner'
    """
    if not isinstance(spec, str):
        raise InputError(f'strategy takes a name such as "planner:nodes=500", not {quote(spec)}')
    return registry_for(plugins_from(plugins)).factory(spec)()


def player_flags(specs: Sequence[str], plugins: Sequence[Plugin]) -> list[str]:
    """The --strategy and --plugin flags that seat these players from any folder."""
    words = []
    for spec in specs:
        for file in filter(lambda plugin: plugin.named, plugins):
            spelled = rf"""(?<==)(["']?){re.escape(file.named)}\1(?=,|$)"""
            spec = re.sub(spelled, (spell(file.path) if "," in file.path else file.path).replace("\\", r"\\"), spec)
        words += ["--strategy", spec]
    return words + [word for each in plugins if each.is_file and not each.named for word in ("--plugin", each.path)]
