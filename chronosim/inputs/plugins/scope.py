"""Importing a plugin so that its side effects stay inside it.

While a plugin's code runs, the process has that plugin's own modules, import path, current folder and settings, and
prints go to stderr. As soon as it returns, all is put back. This keeps plugins from mixing; it is no defence.
"""

import copy
import os
import pickle
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial, wraps
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from chronosim.inputs.plugins.blame import blamed_on
from chronosim.inputs.plugins.helpers import Layout
from chronosim.inputs.plugins.loader import Loader
from chronosim.inputs.plugins.plugin import Plugin
from chronosim.inputs.plugins.settings import Settings

KINDS = ("Strategy", "HouseRule", "Metric")  # known here by name alone, since their packages lie above this one

_scopes: dict[tuple[str, str], "Scope"] = {}
_entered: list["Scope"] = []  # a strategy may play a sample, which calls another plugin's house rule
_switching = threading.Lock()
_homes: dict[type, "Scope"] = {}


def import_plugin(plugin: Plugin) -> ModuleType:
    """Run its file, once in each process. A file that an option names is an empty module."""
    return ModuleType("file") if plugin.named else scope_of(plugin).module


def scope_of(plugin: Plugin) -> "Scope":
    """Enter it to call any other function of the plugin's than the methods that chronosim's base classes name."""
    if plugin.source is None and (plugin.path, plugin.digest) not in _scopes:
        plugin = plugin.with_source()
    key = plugin.path, plugin.digest
    if key not in _scopes:
        _scopes[key] = Scope(plugin)
    return _scopes[key]


def home_of(cls: type) -> AbstractContextManager[object]:
    """The scope in which a class's module can be found, if it needs one."""
    return _homes.get(cls) or nullcontext()


def start_afresh(cls: type) -> None:
    """Before a game: its plugin is again in the folder where its import left it, whatever earlier games did."""
    if scope := _homes.get(cls):
        scope._folder = scope._first_folder


def helpers_of(plugin: Plugin) -> dict[str, bytes]:
    """By module: the code of the helpers beside a plugin, and of what it imported from folders that it named."""
    if plugin.named:
        return {}
    scope = scope_of(plugin)
    files = {name: str(vars(module).get("__file__")) for name, module in scope.modules.items()}
    others = {
        name: Path(file) for name, file in files.items() if name not in scope.loader.files and file.endswith(".py")
    }
    sources = {
        name: scope.loader.layout.sources[file]
        for name, file in scope.loader.files.items()
        if file != scope.loader.layout.file
    }
    return sources | {name: path.read_bytes() for name, path in others.items() if path.is_file()}


def is_of_a_plugin(cls: type) -> bool:
    visible = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    return cls in _homes or (not visible and any(cls.__module__ in scope.modules for scope in _scopes.values()))


def kind_of(cls: type) -> type | None:
    """chronosim's base class of a strategy, a house rule or a metric."""
    return next(
        (base for base in cls.__mro__ if base.__name__ in KINDS and base.__module__.startswith("chronosim.")), None
    )


class Scope:
    """A plugin's part of the process, which a `with` block enters."""

    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin
        name = f"plugin_{plugin.sha256[:12]}"
        layout = plugin.layout or Layout("", plugin.path, name, {plugin.path: plugin.source or b""})
        self.loader = Loader(layout)
        self.modules: dict[str, ModuleType] = {}
        self._names = {name.rsplit(".", up)[0] for name in self.loader.files for up in range(name.count(".") + 1)}
        # Its own entries of sys.path, before and after the program's. Its folder comes last, to shadow nothing.
        self._before: list[str] = []
        self._after = [layout.root] if plugin.layout else []
        self._folder: str | None = None
        self._settings = Settings()
        with blamed_on(f"{plugin.path}: failed to import"), _importing(), self:
            self.module = import_module(layout.module)
        self._first_folder = self._folder
        for module in list(self.modules.values()):
            for cls in [value for value in vars(module).values() if isinstance(value, type) and self.owns(value)]:
                if _homes.setdefault(cls, self) is self and kind_of(cls):
                    self._enclose(cls)

    def owns(self, cls: type) -> bool:
        return cls.__module__ in self.modules

    def __enter__(self) -> None:
        with _switching:
            was = _entered[-1:]
            _entered.append(self)
            _switch(was)

    def __exit__(self, *_: object) -> None:
        with _switching:
            was = _entered[-1:]
            del _entered[-1 - _entered[::-1].index(self)]  # the last, unless threads take turns
            _switch(was)

    def _arrive(self) -> None:
        hidden = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self.modules)
        self._outside = hidden, sys.path[:], _current_folder(), sys.stdout, len(sys.modules)
        sys.path[:] = self._path = [*self._before, *sys.path, *self._after]
        sys.meta_path.insert(0, self.loader)
        sys.stdout = sys.stderr
        self._settings.arrive()
        if self._folder:
            with suppress(OSError):
                os.chdir(self._folder)

    def _leave(self) -> None:
        self._settings.leave()
        hidden, path, folder, sys.stdout, count = self._outside
        sys.meta_path.remove(self.loader)
        if sys.path != self._path:
            kept = next((place for place in range(len(sys.path)) if sys.path[place : place + 2] == path[:2]), 0)
            self._before, self._after = sys.path[:kept], [entry for entry in sys.path[kept:] if entry not in path]
        sys.path[:] = path
        for name in list(islice(reversed(sys.modules), max(0, len(sys.modules) - count))):
            if self._is_own(name.partition(".")[0]):
                self._names.add(name)
        self.modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(hidden)
        self._folder = None if (now := _current_folder()) == folder else now
        if folder and now != folder:
            os.chdir(folder)

    def _is_own(self, top: str) -> bool:
        """Whether a top-level module came from the plugin's folder, or from one that it put on the path."""
        if top in self._names or top == "chronosim":
            return top in self._names
        found = vars(sys.modules[top]) if isinstance(sys.modules.get(top), ModuleType) else {}
        place = next(iter(found.get("__path__") or ()), found.get("__file__"))
        own = [Path(entry).resolve() for entry in (*self._before, *self._after) if "-packages" not in str(entry)]
        return place is not None and Path(place).parent.resolve() in own

    def _enclose(self, cls: Any) -> None:
        """Make the methods that chronosim calls enter this scope, and let instances be copied outside it."""
        base: Any = kind_of(cls)
        called = ["__init__", *getattr(base, "_hooks", ()), *(name for name in dir(base) if name[0] != "_")]
        for owner in filter(self.owns, cls.__mro__):
            for name in called:
                method = vars(owner).get(name)
                wrapper = type(method) if isinstance(method, staticmethod | classmethod) else None
                function = getattr(method, "__func__", method)
                if isinstance(function, FunctionType) and not hasattr(function, "_scope"):
                    setattr(owner, name, wrapper(self._entering(function)) if wrapper else self._entering(function))
        if cls.__reduce_ex__ is object.__reduce_ex__ and not hasattr(cls, "__deepcopy__"):
            cls.__reduce_ex__ = lambda instance, protocol: self._reduce(instance, protocol)
            # Inside the scope there is no __deepcopy__, so the copying itself is Python's own.
            deep_copy = self._entering(copy.deepcopy)
            cls.__deepcopy__ = property(lambda each: None if _entered[-1:] == [self] else partial(deep_copy, each))

    def _entering(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def entering(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        entering._scope = self  # type: ignore[attr-defined]
        return entering

    def _reduce(self, instance: object, protocol: int) -> Any:
        if _entered[-1:] == [self] or type(instance) not in _homes:
            return object.__reduce_ex__(instance, protocol)
        with self:
            return _unpickle, (self.plugin, pickle.dumps(instance, protocol))


def _switch(was: list[Scope]) -> None:
    if was != _entered[-1:]:
        for scope in was:
            scope._leave()
        for scope in _entered[-1:]:
            scope._arrive()


def _unpickle(plugin: Plugin, pickled: bytes) -> object:
    with scope_of(plugin):
        return pickle.loads(pickled)


def _current_folder() -> str | None:
    try:
        return os.getcwd()  # noqa: PTH109 (a Path would take ten times as long, at every decision)
    except OSError:
        return None


@contextmanager
def _importing() -> Iterator[None]:
    """What a plugin draws meanwhile is the same in every process. Generators and Ctrl-C are left as they were."""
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
