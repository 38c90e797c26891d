"""Users' strategies: a Python file, run from its bytes so that any worker plays the same code, or an entry point."""

import hashlib
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.text import decode, find_file, read_bytes, shipped_configs

PACKAGE = Path(__file__).parents[2]


@dataclass(frozen=True)
class Plugin:
    """A plugin file. One read back from a run's folder has no `source`, and is read again from `path` if needed."""

    path: str
    sha256: str
    source: bytes | None = field(default=None, compare=False, repr=False)


def shipped_plugins() -> list[Path]:
    return sorted((shipped_configs() / "plugins").glob("*.py"))


def read_plugin(name: str | Path, folder: Path = Path()) -> Plugin:
    path = find_file(name, folder, "plugin file", shipped_plugins())
    return plugin_from(str(path.resolve()), read_bytes(path))


def plugin_from(path: str, source: bytes) -> Plugin:
    return Plugin(path, hashlib.sha256(source).hexdigest(), source)


def import_plugin(plugin: Plugin) -> ModuleType:
    """Run the file, once in each process."""
    stem = re.sub(r"\W", "_", Path(plugin.path).stem)
    name = f"chronosim_plugin_{stem}_{plugin.sha256[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    text = _text_of(plugin)
    # Tracebacks show these lines even on a machine without the file.
    linecache.cache[plugin.path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], plugin.path)
    folder = str(Path(plugin.path).parent)
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that it finds its neighbours and they shadow nothing
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = plugin.path
    try:
        with blamed_on(f"{plugin.path}: failed to import"):
            exec(compile(text, plugin.path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _text_of(plugin: Plugin) -> str:
    source = plugin.source
    if source is None:
        source = read_bytes(Path(plugin.path))
        if plugin_from(plugin.path, source) != plugin:
            raise InputError(f"{plugin.path}: has changed since the study was read")
    if b"\0" not in source:
        with suppress(SyntaxError, UnicodeDecodeError, LookupError):
            return decode_source(source)  # Python's own way, which honours a coding comment
    with located(plugin.path):
        return decode(source)


@contextmanager
def blamed_on(what: str) -> Iterator[None]:
    """Turn whatever a user's code raises, `exit` included, into an InputError that shows their own line."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        places = [
            (frame.filename, frame.lineno, frame.line)
            for frame in traceback.extract_tb(error.__traceback__)[1:]
            if _is_users(frame.filename)
        ]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno, error.text))
            cause = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, InputError):
            cause = str(error)
        # The first line of theirs that ran, and the last in that folder or a syntax error's own.
        own = [place for place in places[1:] if Path(place[0]).parent == Path(places[0][0]).parent]
        shown = places[:1] + (places[1:] if isinstance(error, SyntaxError) else own)[-1:]
        lines = [f"    {file}, line {number}: {(line or '').strip()}" for file, number, line in shown]
        raise InputError("\n".join([f"{what}: {cause}", *lines])) from None


def _is_users(filename: str) -> bool:
    path = Path(filename)
    return (
        not filename.startswith("<")
        and (not path.is_relative_to(PACKAGE) or "configs" in path.parts)
        and "importlib" not in path.parts
    )
