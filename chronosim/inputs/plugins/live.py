"""Classes that no file holds, as in a notebook's cell or a script, made into a plugin that any worker can load."""

import dis
import hashlib
import io
import linecache
import os
import pickle
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

from chronosim.inputs.errors import InputError, wrong_type
from chronosim.inputs.plugins.helpers import is_library
from chronosim.inputs.plugins.memory import remember
from chronosim.inputs.plugins.plugin import Plugin, read_plugin
from chronosim.inputs.sections import as_list

PluginSource = str | os.PathLike[str] | type

PYTHON = str(sys.implementation.cache_tag)
_HERE: dict[str, type] = {}  # by digest. Unpickling in this process would write over the user's classes


def plugins_from(sources: object) -> list[Plugin]:
    """From Python: one or several of a path, the name of a shipped plugin, and a class."""
    for source in (listed := as_list(sources)):
        if not isinstance(source, str | os.PathLike | type):
            raise wrong_type("a plugin", "a path, a name or a class", source)
    return [plugin_of(each) if isinstance(each, type) else read_plugin(each) for each in dict.fromkeys(listed)]


def plugin_of(cls: type) -> Plugin:
    """The class goes by value, with the functions and data that it uses from the user's modules, as those are now."""
    import cloudpickle

    loaded = {name: module for name, module in list(sys.modules.items()) if isinstance(module, ModuleType)}
    own = {name for name, module in loaded.items() if str(vars(module).get("__file__")).endswith(".py")}
    libraries = set(filter(is_library, {name.partition(".")[0] for name in own}))
    own = {name for name in own if name.partition(".")[0] not in libraries and loaded[name].__name__ == name}
    registered = own - cloudpickle.list_registry_pickle_by_value()
    own.add("__main__")
    methods = [value.__code__ for value in vars(cls).values() if isinstance(value, FunctionType)]
    cells = {code.co_filename: linecache.getlines(code.co_filename) for code in methods}  # for tracebacks
    try:
        for name in registered:
            cloudpickle.register_pickle_by_value(loaded[name])
        digest, imported = _describe(cls, own)
        pickled = cloudpickle.dumps((cls, imported, sorted(own), cells))
    except Exception as error:
        raise InputError(
            f"{cls.__name__} can't be sent to the workers, because of something that it holds or uses: {error}. "
            "Make that in __init__, or put the class in a plugin file."
        ) from None
    finally:
        for name in registered:
            cloudpickle.unregister_pickle_by_value(loaded[name])
    _HERE[digest] = cls
    return Plugin(f"<{cls.__name__}>", digest, pickle.dumps((PYTHON, pickled)))


def plugin_of_this_process(cls: type) -> Plugin:
    """A class as it is, for games that need no worker."""
    _HERE[key := f"{id(cls):x}"] = cls
    return Plugin(f"<{cls.__name__}>", key, b"")


def revived(plugin: Plugin) -> ModuleType:
    """A module that holds the plugin's class."""
    if plugin.sha256 not in _HERE:
        python, pickled = pickle.loads(plugin.as_file().read_bytes())
        if python != PYTHON:  # its bytecode could crash this one
            raise InputError(f"{plugin.path} was defined under {python}, and this is {PYTHON}; put it in a plugin file")
        cls, imported, own, cells = pickle.loads(pickled)
        sys.modules.update(imported)
        remember([cls, *imported.values()], own)
        linecache.cache.update({file: (len(lines), None, lines, file) for file, lines in cells.items()})
        _HERE[plugin.sha256] = cls
    module = ModuleType(plugin.path)
    vars(module)["cls"] = _HERE[plugin.sha256]
    return module


def _describe(cls: type, by_value: set[str]) -> tuple[str, dict[str, ModuleType]]:
    """A digest, and the user's modules that the class imports as it runs.

    The digest is the same for the same definitions in another session, which cloudpickle's own bytes are not.
    """
    import cloudpickle

    seen: dict[int, int] = {}
    imported: dict[str, ModuleType] = {}

    class Describer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> Any:
            if type(thing) in (set, frozenset):
                return sorted(map(repr, thing))
            if isinstance(thing, CodeType):
                names = [step.argval for step in dis.get_instructions(thing) if step.opname == "IMPORT_NAME"]
                modules = {name: sys.modules[name] for name in names if name in by_value - {"__main__"}}
                imported.update(modules)
                return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames, modules]
            if not isinstance(thing, type | FunctionType | ModuleType) or _importable(thing, by_value):
                return None
            if id(thing) in seen:
                return seen[id(thing)]
            seen[id(thing)] = len(seen)
            return _parts(thing)

    stream = io.BytesIO()
    describer = Describer(stream)
    describer.fast = True  # no memo: whether two equal strings are one object varies from session to session
    describer.dump((cls,))
    return hashlib.sha256(stream.getvalue()).hexdigest(), imported


def _importable(thing: type | FunctionType | ModuleType, by_value: set[str]) -> bool:
    if isinstance(thing, ModuleType):
        return thing.__name__ not in by_value
    return thing.__module__ not in by_value and thing.__module__ in sys.modules and "<" not in thing.__qualname__


def _parts(thing: type | FunctionType | ModuleType) -> list[Any]:
    if isinstance(thing, ModuleType):
        return [item for item in vars(thing).items() if not item[0].startswith("__")]
    if isinstance(thing, type):
        ignored = ("__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl")
        return [thing.__name__, thing.__bases__, [item for item in vars(thing).items() if item[0] not in ignored]]
    used = [(name, thing.__globals__[name]) for name in _names(thing.__code__) if name in thing.__globals__]
    cells = [cell.cell_contents for cell in thing.__closure__ or ()]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used, cells]


def _names(code: CodeType) -> list[str]:
    """The globals that a function reads, and those of the functions inside it."""
    own = [step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    return [*own, *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner))]
