"""Strategies by name, the built-in ones among them."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from chronosim.bots import BUILT_IN
from chronosim.inputs import (
    BUILT_IN_ORIGIN,
    Plugin,
    PluginSource,
    options_of,
    plugins_from,
    spell,
    wrong_type,
)
from chronosim.strategies import Factory, Registry, Strategy
from chronosim.studies.study import Study


def registry_for(plugins: Iterable[Plugin] = ()) -> Registry:
    """The built-in players, with those of some plugins and the installed ones."""
    return Registry(plugins, BUILT_IN)


def strategy(spec: str, *, plugins: PluginSource | Iterable[PluginSource] = ()) -> Strategy:
    """A new player for one game and seat, named as after --strategy: to call, or to wrap in a strategy of your own.

    >>> strategy("planner:nodes=500").name
    'planner'
    """
    if not isinstance(spec, str):
        raise wrong_type("a strategy", 'a name such as "planner:nodes=500"', spec)
    return registry_for(plugins_from(plugins)).factory(spec)()


def searchers(specs: Iterable[str], study: Study) -> list[Factory]:
    """Those of a study's strategies that are built in and weigh their moves."""
    players = map(registry_for(study.plugins).factory, specs)
    return [each for each in players if each.entry.origin == BUILT_IN_ORIGIN and each.entry.name != "random"]


def learners(study: Study) -> set[str]:
    """Those of its built-in players that play by a learned model, and have been given none."""
    players = searchers(chain(*study.tables), study)
    return {each.spec for each in players if "model" in options_of(each.cls) and "model" not in each.texts}


def with_option(spec: str, option: str) -> str:
    return f"{spec}{',' if ':' in spec else ':'}{option}"


def player_flags(specs: Sequence[str], plugins: Sequence[Plugin]) -> list[str]:
    """The --strategy and --plugin flags that seat these players from any folder."""
    words = []
    for spec in specs:
        for file in filter(lambda plugin: plugin.named, plugins):
            spelled = rf"""(?<==)(["']?){re.escape(file.named)}\1(?=,|$)"""
            spec = re.sub(spelled, (spell(file.path) if "," in file.path else file.path).replace("\\", r"\\"), spec)
        words += ["--strategy", spec]
    return words + [word for each in plugins if each.is_file and not each.named for word in ("--plugin", each.path)]
