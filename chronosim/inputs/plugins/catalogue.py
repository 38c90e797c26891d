"""The strategies, house rules or metrics that can be asked for by name."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Generic, TypeVar

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.plugins.blame import blamed_on
from chronosim.inputs.plugins.importing import import_plugin, is_of_a_plugin, kind_of
from chronosim.inputs.plugins.memory import remember
from chronosim.inputs.plugins.options import name_of
from chronosim.inputs.plugins.plugin import Plugin
from chronosim.inputs.wording import quote

BUILT_IN_ORIGIN, OWN_ORIGIN = "built in", "this program"
Base = TypeVar("Base")


@dataclass(frozen=True)
class Entry(Generic[Base]):
    name: str
    cls: type[Base]
    origin: str

    @property
    def is_defined_here(self) -> bool:
        return self.origin == OWN_ORIGIN


class Catalogue(Generic[Base]):
    """The named subclasses of `base`: built in, in some plugins and, once they are asked for, installed."""

    def __init__(
        self, base: type[Base], noun: str, group: str, plugins: Iterable[Plugin], built_in: Iterable[type[Base]] = ()
    ) -> None:
        self.base, self.noun, self.group = base, noun, group
        self._entries: dict[str, Entry[Base]] = {}
        for cls in built_in:
            self._add(cls, BUILT_IN_ORIGIN)
        found = [(plugin.path, *self._classes_in(import_plugin(plugin))) for plugin in plugins]
        for path, offered, _ in found:
            with located(path):
                for cls in offered:
                    self._add(cls, path)
        taken = set(self._entries)
        for path, _, borrowed in found:
            with located(path):
                for cls in borrowed:
                    if self.key(name_of(cls)) not in taken:
                        self._add(cls, path)

    def __iter__(self) -> Iterator[Entry[Base]]:
        self.broken  # noqa: B018 (adds the installed ones)
        return iter(self._entries.values())

    def __contains__(self, name: str) -> bool:
        """Whether it is known without a search of what is installed."""
        return self.key(name) in self._entries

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
        named = [cls for cls in named if not _is_ours(cls) and not is_of_a_plugin(cls)]
        if not named:
            return None
        current = [cls for cls in named if getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls]
        cls = (current or named)[-1]
        return Entry(self._name(cls), cls, OWN_ORIGIN)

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
                    remember([found], [point.module])
            except InputError as error:
                broken[self.key(point.name)] = str(error)
                continue
            with located(origin):
                classes = self._classes_in(found)[0] if isinstance(found, ModuleType) else [found]
                if not classes or not all(isinstance(cls, type) and issubclass(cls, self.base) for cls in classes):
                    raise InputError(
                        f"must name a subclass of chronosim.{self.base.__name__}, or a module that defines some"
                    )
                for cls in classes:
                    self._add(cls, origin)
        return broken

    def _name(self, cls: type[Base]) -> str:
        name = name_of(cls)
        if not isinstance(name, str) or not name or name != name.strip() or not name.isprintable():
            example = quote(cls.__name__.lower())
            raise InputError(f"the class {cls.__name__} needs a name of its own, such as name = {example}")
        self.vet(cls, name)
        return name

    def _add(self, cls: type[Base], origin: str) -> None:
        name = self._name(cls)
        first = self._entries.setdefault(self.key(name), Entry(name, cls, origin))
        if first.cls is not cls:
            raise InputError(
                f"duplicate {self.noun} name {quote(name)}: the class {first.cls.__name__} ({first.origin}) has it"
                f" already, so give the class {cls.__name__} another"
            )

    def _classes_in(self, module: ModuleType) -> tuple[list[type[Base]], list[type[Base]]]:
        """Those that a module offers, and those that it only borrows, which give way to any other of their name.

        It offers those that it defines, or else those that it imports. A base for others needs no name.
        """
        values = [value for value in vars(module).values() if isinstance(value, type) and not _is_ours(value)]
        classes = list(dict.fromkeys(value for value in values if issubclass(value, self.base)))
        bases = {base for cls in classes for base in cls.__mro__[1:]}
        own = [cls for cls in classes if cls.__module__ == module.__name__]
        offered = [cls for cls in own or classes if name_of(cls) is not None or cls not in bases]
        if any(kind_of(value) and value.__module__ == module.__name__ for value in values):
            others = [cls for cls in classes if cls not in own and self._can_serve(cls)]
            return [cls for cls in offered if cls in own], others
        return [cls for cls in offered if self._can_serve(cls)] or offered, []

    def _can_serve(self, cls: type[Base]) -> bool:
        try:
            self._name(cls)
        except InputError:
            return False
        return True


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("chronosim.")


def refuse_if_empty(plugin: Plugin) -> None:
    for value in vars(import_plugin(plugin)).values():
        if kind_of(value) and not _is_ours(value) if isinstance(value, type) else kind_of(type(value)):
            return
    raise InputError(
        f"{plugin.path}: defines no strategy, house rule or metric: write a subclass of chronosim.Strategy with a"
        " name and a choose method, or one of chronosim.HouseRule with a name and a hook"
    )
