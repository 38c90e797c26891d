"""The strategies, house rules or metrics that can be asked for by name."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Generic, TypeVar

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.plugins.options import name_of
from chronosim.inputs.plugins.plugin import Plugin, blamed_on, import_plugin
from chronosim.inputs.wording import quote

BUILT_IN_ORIGIN, OWN_ORIGIN = "built in", "this program"
KINDS = ("Strategy", "HouseRule", "Metric")
Base = TypeVar("Base")


@dataclass(frozen=True)
class Entry(Generic[Base]):
    name: str
    cls: type[Base]
    origin: str
    plugin: Plugin | None = None


class Catalogue(Generic[Base]):
    """The named subclasses of `base`: built in, in some plugins and, once they are asked for, installed."""

    def __init__(
        self, base: type[Base], noun: str, group: str, plugins: Iterable[Plugin], built_in: Iterable[type[Base]] = ()
    ) -> None:
        self.base, self.noun, self.group = base, noun, group
        self._entries: dict[str, Entry[Base]] = {}
        for cls in built_in:
            self._add(cls, BUILT_IN_ORIGIN)
        for plugin in plugins:
            module = import_plugin(plugin)
            with located(plugin.path):
                for cls in self._classes_in(module):
                    self._add(cls, plugin.path, plugin)

    def __iter__(self) -> Iterator[Entry[Base]]:
        self.broken  # noqa: B018 (adds the installed ones)
        return iter(self._entries.values())

    def get(self, name: str) -> Entry[Base] | None:
        key = self.key(name)
        if key not in self._entries and key in self.broken:
            raise InputError(self.broken[key])
        return self._entries.get(key) or self._defined_here(key)

    def _defined_here(self, key: str) -> Entry[Base] | None:
        """A class of the running program, such as a notebook's. Of several with one name, it is the latest."""
        classes = [self.base]
        for cls in classes:
            classes += cls.__subclasses__()
        named = [cls for cls in classes if isinstance(name := name_of(cls), str) and self.key(name) == key]
        named = [cls for cls in named if not cls.__module__.startswith("chronosim")]
        if not named:
            return None
        current = [cls for cls in named if getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls]
        cls = (current or named)[-1]
        self.vet(cls, name_of(cls))
        return Entry(name_of(cls), cls, OWN_ORIGIN)

    def key(self, name: str) -> str:
        """What all the spellings of a name have in common."""
        return name.strip().casefold()

    def vet(self, cls: type[Base], name: str) -> None:
        """Raise InputError if the class cannot serve."""

    @cached_property
    def broken(self) -> dict[str, str]:
        """Adds the entry points, and gives why each that failed to import did so. It stops only who asks for it."""
        from importlib.metadata import entry_points

        broken = {}
        for point in sorted(entry_points(group=self.group), key=lambda point: point.name):
            origin = f"entry point {point.name} = {point.value}"
            try:
                with blamed_on(f"{origin}: failed to import"):
                    found = point.load()
            except InputError as error:
                broken[self.key(point.name)] = str(error)
                continue
            with located(origin):
                classes = self._classes_in(found) if isinstance(found, ModuleType) else [found]
                if not classes or not all(isinstance(cls, type) and issubclass(cls, self.base) for cls in classes):
                    raise InputError(
                        f"must name a subclass of chronosim.{self.base.__name__}, or a module that defines some"
                    )
                for cls in classes:
                    self._add(cls, origin)
        return broken

    def _add(self, cls: type[Base], origin: str, plugin: Plugin | None = None) -> None:
        name = name_of(cls)
        if not isinstance(name, str) or not name or name != name.strip() or not name.isprintable():
            example = quote(cls.__name__.lower())
            raise InputError(f"the class {cls.__name__} needs a name of its own, such as name = {example}")
        self.vet(cls, name)
        first = self._entries.setdefault(self.key(name), Entry(name, cls, origin, plugin))
        if first.cls is not cls:
            raise InputError(
                f"duplicate {self.noun} name {quote(name)}: the class {first.cls.__name__} ({first.origin}) has it"
                f" already, so give the class {cls.__name__} another"
            )

    def _classes_in(self, module: ModuleType) -> list[type[Base]]:
        """Those that a module defines. A class with no name of its own may only be a base for others."""
        classes = [
            value
            for value in vars(module).values()
            if isinstance(value, type) and issubclass(value, self.base) and value.__module__ == module.__name__
        ]
        bases = {base for cls in classes for base in cls.__mro__[1:]}
        return [cls for cls in dict.fromkeys(classes) if name_of(cls) is not None or cls not in bases]


def refuse_if_empty(plugin: Plugin) -> None:
    """The kinds of plugin are known here by name alone, since their packages lie above this one."""
    for value in vars(import_plugin(plugin)).values():
        bases = value.__mro__[1:] if isinstance(value, type) else type(value).__mro__
        if any(base.__name__ in KINDS and base.__module__.startswith("chronosim.") for base in bases):
            return
    raise InputError(
        f"{plugin.path}: defines no strategy, house rule or metric: write a subclass of chronosim.Strategy with a"
        " name and a choose method, or one of chronosim.HouseRule with a name and a hook"
    )
