"""Importing a plugin from its bytes, so that no edit changes a run and a worker needs no file.

Each plugin is imported into a package of its own, so the `util.py` of two plugins are two modules. While a plugin's
code runs, the plain name `util` stands for its own. This keeps plugins from mixing, but it is no defence against one.
"""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_loader
from pathlib import PurePosixPath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from chronosim.inputs.errors import located
from chronosim.inputs.plugins.blame import blamed_on
from chronosim.inputs.plugins.helpers import Layout, imported_by, is_library, text_of
from chronosim.inputs.plugins.live import revived
from chronosim.inputs.plugins.memory import forget, remember
from chronosim.inputs.plugins.plugin import PACKAGE_PREFIX, RECEIVED, Plugin
from chronosim.inputs.plugins.surroundings import kept_apart, seeded_alike

KINDS = ("Strategy", "HouseRule", "Metric")  # known here by name alone, since their packages lie above this one
# A plugin that imports only these changes nothing around it, so its methods are called directly, which is faster.
HARMLESS = {"__future__", "chronosim", "collections", "dataclasses", "enum", "functools", "itertools", "math"}
HARMLESS |= {"operator", "random", "re", "statistics", "typing"}

_packages: dict[str, "_Package"] = {}
_running: list["_Package"] = []  # a strategy may play a sample, which calls another plugin's house rule


def import_plugin(plugin: Plugin) -> ModuleType:
    """Run its file, once in each process. A file that an option names is an empty module."""
    if plugin.named:
        return ModuleType("file")
    if not plugin.is_file:
        return revived(plugin)
    if plugin.package not in _packages:
        plugin = plugin.with_source()
    if plugin.package not in _packages:
        _packages[plugin.package] = _Package(plugin)
    return _packages[plugin.package].main


def modules_of(plugin: Plugin) -> dict[str, ModuleType]:
    """By plain name, the modules that an imported plugin took from folders that it put on the path."""
    package = _packages.get(plugin.package)
    return {name: module for name, module in package.modules().items() if name not in package.files} if package else {}


def start_afresh(seed: int) -> None:
    """Before a game: every plugin is again as its import left it."""
    forget(seed)
    for package in _packages.values():
        package.surroundings = dict(package.first_surroundings)


def is_of_a_plugin(cls: type) -> bool:
    return cls.__module__.startswith(PACKAGE_PREFIX)


def kind_of(cls: type) -> type | None:
    """chronosim's base class of a strategy, a house rule or a metric."""
    return next(
        (base for base in cls.__mro__ if base.__name__ in KINDS and base.__module__.startswith("chronosim.")), None
    )


class _Package:
    """The modules of one plugin, and their loader."""

    def __init__(self, plugin: Plugin) -> None:
        assert plugin.layout
        self.plugin, self.name, self.layout = plugin, plugin.package, plugin.layout
        folders = [
            f"{folder}/__init__.py" for file in self.layout.sources for folder in PurePosixPath(file).parents[:-1]
        ]
        self.files = {_plain_name(file): file for file in [*folders, *self.layout.sources]}
        self._aliases: dict[str, ModuleType] = {}  # the modules that it has asked for by their plain names
        self.surroundings: dict[int, Any] = {}  # those that it has changed
        self.first_surroundings: dict[int, Any] = {}  # as its import left them
        self._program_path = sys.path[:]
        sys.modules[self.name] = ModuleType(self.name)
        sys.modules[self.name].__path__ = []

    @cached_property
    def main(self) -> ModuleType:
        with blamed_on(f"{self.plugin.path}: failed to import"), seeded_alike(), self._entered():
            main = import_module(f"{self.name}.{_plain_name(self.layout.file)}")
        modules = self.modules().values()
        if {name for source in self.layout.sources.values() for name in imported_by(source)} - HARMLESS:
            classes = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
            for owner in {owner for cls in classes if kind_of(cls) for owner in cls.__mro__}:
                if owner.__module__.startswith(self.name):
                    self._enclose(owner)
        remember(modules, [self.name])
        self.first_surroundings = dict(self.surroundings)
        return main

    def modules(self) -> dict[str, ModuleType]:
        """Those that are imported, by their plain names."""
        return {name.partition(".")[2]: each for name, each in sys.modules.items() if name.startswith(f"{self.name}.")}

    @contextmanager
    def _entered(self) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in {*self.layout.names, *self._aliases} if name in sys.modules}
        sys.modules.update(self._aliases)
        _running.append(self)
        try:
            with kept_apart(self.surroundings):
                yield
        finally:
            _running.remove(self)
            for name in self._aliases:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def _enclose(self, cls: type) -> None:
        """Give a class's methods the plugin's own modules and surroundings, whoever calls them."""
        for name, method in list(vars(cls).items()):
            if isinstance(method, FunctionType) and (name == "__init__" or not name.startswith("_")):
                setattr(cls, name, self._enclosed(method))

    def _enclosed(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def enclosed(*arguments: Any, **keywords: Any) -> Any:
            if self in _running[-1:]:
                return method(*arguments, **keywords)
            with self._entered():
                return method(*arguments, **keywords)

        return enclosed

    def owns(self, top: str) -> bool:
        """Whether a top-level module lies beside the plugin, or in a folder that the plugin has put on the path."""
        if top in self.layout.names or top in self._aliases:
            return True
        folders = [entry for entry in sys.path if entry not in self._program_path]
        if not PathFinder.find_spec(top, self._program_path):
            folders.append(str(self.layout.root))
        sys.modules[self.name].__path__ = folders
        return bool(PathFinder.find_spec(top, folders)) and not is_library(top)

    def helper(self, plain: str) -> ModuleType:
        module = self._aliases[plain] = import_module(f"{self.name}.{plain}")
        if "main" in vars(self):  # it is first imported in the middle of a game
            remember([module])
        return module

    def spec(self, name: str) -> ModuleSpec | None:
        """None leaves a module whose bytes we don't hold to Python's own finder."""
        file = self.files.get(name.partition(".")[2])
        return spec_from_loader(name, _Loader(name, self.layout, file)) if file else None


class _Loader(SourceFileLoader):
    """Loads a module from the bytes that a plugin holds. A folder with no __init__.py gets an empty one."""

    def __init__(self, name: str, layout: Layout, file: str) -> None:
        super().__init__(name, str(layout.root / file))
        self._source = layout.sources.get(file, b"")

    def get_code(self, fullname: str) -> CodeType:
        with located(self.path):
            text = text_of(self._source)
        # Tracebacks show these lines even on a machine without the file.
        linecache.cache[self.path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], self.path)
        return compile(text, self.path, "exec", dont_inherit=True)


class _Finder:
    """Finds plugins' modules by their full names, and those of the running plugin by their plain ones."""

    def find_spec(self: Any, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top in _packages:
            return _packages[top].spec(name)
        if name in RECEIVED:  # a pickle from another process names one of this plugin's classes
            import_plugin(RECEIVED[name])
            return ModuleSpec(name, self, loader_state=sys.modules[name])
        if _running and _running[-1].owns(top):
            return ModuleSpec(name, self, loader_state=_running[-1].helper(name))
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: Any) -> None:
        """Answer with the module that `find_spec` has imported already."""
        sys.modules[placeholder.__name__] = placeholder.__spec__.loader_state


def _plain_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace(".", "_").replace("/", ".")


sys.meta_path.insert(0, _Finder())
