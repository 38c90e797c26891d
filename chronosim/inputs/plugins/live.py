"""Classes that no file holds, as in a notebook's cell or a script, made into a plugin that any worker can load."""

import dis
import hashlib
import io
import linecache
import os
import pickle
import sys
from types import CodeType, FunctionType
from typing import Any

from chronosim.inputs.errors import InputError
from chronosim.inputs.plugins.helpers import is_library
from chronosim.inputs.plugins.plugin import Plugin, read_plugin
from chronosim.inputs.sections import as_list
from chronosim.inputs.wording import quote

PluginSource = str | os.PathLike[str] | type

PYTHON = str(sys.implementation.cache_tag)
_HERE: dict[str, tuple[type, ...]] = {}  # by digest. Unpickling in this process would write over the user's classes


def plugins_from(sources: object) -> list[Plugin]:
    """From Python: one or several of a path, the name of a shipped plugin, and a class."""
    for source in (listed := as_list(sources)):
        if not isinstance(source, str | os.PathLike | type):
            raise InputError(f"a plugin is a path, a name or a class, not {quote(source)}")
    return [plugin_of(each) if isinstance(each, type) else read_plugin(each) for each in dict.fromkeys(listed)]


def plugin_of(*classes: type) -> Plugin:
    """The classes go by value, with the functions and data of their own module that they use, as those are now."""
    import cloudpickle

    names = ", ".join(each.__name__ for each in classes)
    homes = {base.__module__ for each in classes for base in each.__mro__} - cloudpickle.list_registry_pickle_by_value()
    homes = {name for name in homes if name in sys.modules and not is_library(name.partition(".")[0])}
    try:
        for name in homes:
            cloudpickle.register_pickle_by_value(sys.modules[name])
        pickled = cloudpickle.dumps((classes, _sources(classes)))
        digest = _digest(classes, homes | {"__main__"})
    except Exception as error:
        raise InputError(
            f"{names} can't be sent to the workers, because of something that it holds or uses: {error}. "
            "Make that in __init__, or put the class in a plugin file."
        ) from None
    finally:
        for name in homes:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])
    _HERE[digest] = classes
    return _plugin(names, digest, pickled)


def plugin_of_this_process(cls: type) -> Plugin:
    """A class as it is, for games that need no worker."""
    _HERE[key := f"{id(cls):x}"] = (cls,)
    return _plugin(cls.__name__, key, b"")


def _plugin(names: str, digest: str, pickled: bytes) -> Plugin:
    source = f"from {__name__} import revive\nglobals().update(revive({digest!r}, {PYTHON!r}, {pickled!r}))\n"
    return Plugin(f"<{names}>", digest, source.encode("ascii"))


def revive(digest: str, python: str, pickled: bytes) -> dict[str, type]:
    if python != PYTHON:  # its bytecode could crash this one
        raise InputError(f"it was defined under {python}, and this is {PYTHON}; put it in a plugin file")
    classes, sources = (_HERE[digest], {}) if digest in _HERE else pickle.loads(pickled)
    for file, lines in sources.items():
        linecache.cache[file] = (len(lines), None, lines, file)
    return {f"class_{index}": each for index, each in enumerate(classes)}


def _sources(classes: tuple[type, ...]) -> dict[str, list[str]]:
    """The cells that hold their methods, for tracebacks."""
    methods = [value for each in classes for value in vars(each).values() if isinstance(value, FunctionType)]
    return {file: linecache.getlines(file) for file in {method.__code__.co_filename for method in methods}}


def _digest(classes: tuple[type, ...], by_value: set[str]) -> str:
    """The same for the same definitions in another session, which cloudpickle's own bytes are not."""
    import cloudpickle

    seen: dict[int, int] = {}

    class Describer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> Any:
            if type(thing) in (set, frozenset):
                return sorted(map(repr, thing))
            if isinstance(thing, CodeType):
                return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
            if not isinstance(thing, type | FunctionType) or _importable(thing, by_value):
                return None
            if id(thing) in seen:
                return seen[id(thing)]
            seen[id(thing)] = len(seen)
            return _parts(thing)

    stream = io.BytesIO()
    describer = Describer(stream)
    describer.fast = True  # no memo: whether two equal strings are one object varies from session to session
    describer.dump(classes)
    return hashlib.sha256(stream.getvalue()).hexdigest()


def _importable(thing: type | FunctionType, by_value: set[str]) -> bool:
    return thing.__module__ not in by_value and thing.__module__ in sys.modules and "<" not in thing.__qualname__


def _parts(thing: type | FunctionType) -> list[Any]:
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
