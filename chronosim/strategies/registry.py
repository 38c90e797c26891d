"""Every strategy by name, and what a spec such as `planner:nodes=20000` means."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from chronosim.inputs import (
    InputError,
    Plugin,
    blamed_on,
    fold,
    import_plugin,
    located,
    near_match,
    quote,
    split_commas,
)
from chronosim.strategies.options import REQUIRED, options_of
from chronosim.strategies.strategy import Strategy

ENTRY_POINT_GROUP = "chronosim.strategies"
BUILT_IN_ORIGIN = "built in"


@dataclass(frozen=True)
class Entry:
    strategy: type[Strategy]
    origin: str


@dataclass(frozen=True)
class Factory:
    """Call it for a new instance. `spec` is the text that names it in a run's tables."""

    spec: str
    strategy: type[Strategy]
    keywords: dict[str, Any]
    attributes: dict[str, Any]

    def __call__(self) -> Strategy:
        if not self.keywords and not self.attributes:
            return self.strategy()
        # Copies, so that one game cannot leave anything in a list for the next.
        player = self.strategy.__new__(self.strategy)
        for name, value in deepcopy(self.attributes).items():
            setattr(player, name, value)
        self.strategy.__init__(player, **deepcopy(self.keywords))
        return player


class Registry:
    """The built-in strategies, those of some plugin files, and, once they are asked for, the installed ones."""

    def __init__(self, plugins: Iterable[Plugin], built_in: Iterable[type[Strategy]]) -> None:
        self._entries: dict[str, Entry] = {}
        self._factories: dict[str, Factory] = {}
        self.broken: dict[str, str] = {}  # why each entry point that failed to import did so
        self._has_installed = False
        for strategy in built_in:
            self._add(strategy, BUILT_IN_ORIGIN)
        for plugin in plugins:
            module = import_plugin(plugin)
            with located(plugin.path):
                for strategy in strategies_in(module):
                    self._add(strategy, plugin.path)

    def __iter__(self) -> Iterator[Entry]:
        self._add_installed()
        return iter(self._entries.values())

    def check(self, spec: str) -> str:
        """Return a spec in its one spelling, once its strategy has had the chance to refuse the options."""
        self._add_installed()
        factory = self.factory(spec)
        if factory.keywords or factory.attributes:  # any other failure is left to a worker, which may safely crash
            with blamed_on(f"strategy {quote(factory.spec)}"):
                factory()
        return factory.spec

    def factory(self, spec: str) -> Factory:
        if spec not in self._factories:
            strategy, options = self._find(spec.strip())
            with located(f"strategy {quote(spec)}"):
                self._factories[spec] = make_factory(strategy, options)
        return self._factories[spec]

    def _find(self, spec: str) -> tuple[type[Strategy], str]:
        """The strategy that a spec starts with, and the text of its options."""
        for end in (len(spec), *(index for index, letter in enumerate(spec) if letter == ":")):
            if entry := self._entries.get(spec[:end].strip().casefold()):
                return entry.strategy, spec[end + 1 :]
        if not self._has_installed:
            self._add_installed()
            return self._find(spec)
        name = spec.partition(":")[0].strip()
        if name.casefold() in self.broken:
            raise InputError(self.broken[name.casefold()])
        hint = near_match(name, [entry.strategy.name for entry in self])
        if "," in name:
            hint = "; give each strategy on its own, as in --strategy greedy --strategy random"
        elif not hint.endswith("?"):
            hint += "; add your own with --plugin FILE.py"
        raise InputError(f"unknown strategy {quote(name)}{hint}")

    def _add(self, strategy: type[Strategy], origin: str) -> None:
        name = vars(strategy).get("name")
        if not isinstance(name, str) or not name or name != name.strip() or not name.isprintable():
            example = quote(strategy.__name__.lower())
            raise InputError(f"the class {strategy.__name__} needs a name of its own, such as name = {example}")
        if strategy.choose is Strategy.choose:
            raise InputError(f"the class {strategy.__name__} has no choose(self, view) method")
        first = self._entries.setdefault(name.casefold(), Entry(strategy, origin))
        if first.strategy is not strategy:
            raise InputError(
                f"duplicate strategy name {quote(name)}: the class {first.strategy.__name__} ({first.origin}) has it"
                f" already, so give the class {strategy.__name__} another"
            )

    def _add_installed(self) -> None:
        """Add the entry points. One that fails to import stops only those who ask for it."""
        if self._has_installed:
            return
        from importlib.metadata import entry_points

        self._has_installed = True
        for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
            origin = f"entry point {point.name} = {point.value}"
            try:
                with blamed_on(f"{origin}: failed to import"):
                    found = point.load()
            except InputError as error:
                self.broken[point.name.casefold()] = str(error)
                continue
            with located(origin):
                if not isinstance(found, ModuleType) and not (isinstance(found, type) and issubclass(found, Strategy)):
                    raise InputError("must name a subclass of chronosim.Strategy, or a module that defines some")
                for strategy in strategies_in(found) if isinstance(found, ModuleType) else [found]:
                    self._add(strategy, origin)


def make_factory(strategy: type[Strategy], text: str) -> Factory:
    """A factory for the strategy with the options in `text`, written as `key=value,key=value`."""
    options = options_of(strategy)
    by_spelling = {fold(name): name for name in options}
    given: dict[str, str] = {}
    for part in filter(None, split_commas(text)):
        key, _, value = (piece.strip() for piece in part.partition("="))
        name = key if key in options else by_spelling.get(fold(key))
        if name is None:
            hint = near_match(key, options) if options else f"; {strategy.name} takes no options"
            raise InputError(f"unknown option {quote(key)}{hint}")
        if not value:
            raise InputError(f"the option {name} needs a value, as in {strategy.name}:{name}=VALUE")
        if name in given:
            raise InputError(f"the option {name} is given twice")
        given[name] = value
    for name, option in options.items():
        if option.default is REQUIRED and name not in given:
            raise InputError(f"the option {name} has no default, so give it, as in {strategy.name}:{name}=VALUE")
    values = {name: options[name].read(value) for name, value in given.items()}
    spelled = ",".join(f"{name}={value}" for name, value in given.items())
    return Factory(
        f"{strategy.name}:{spelled}" if given else strategy.name,
        strategy,
        keywords={name: value for name, value in values.items() if options[name].is_keyword},
        attributes={name: value for name, value in values.items() if not options[name].is_keyword},
    )


def strategies_in(module: ModuleType) -> list[type[Strategy]]:
    """The strategies that a module defines. A class with no name of its own may only be a base for others."""
    classes = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Strategy) and value.__module__ == module.__name__
    ]
    bases = {base for found in classes for base in found.__mro__[1:]}
    found = [found for found in dict.fromkeys(classes) if "name" in vars(found) or found not in bases]
    if not found:
        raise InputError("defines no strategy: write a subclass of chronosim.Strategy with a name and a choose method")
    return found
