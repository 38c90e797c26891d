"""Finding a plugin's helpers: the modules beside it that it can import, at the top or in the middle of a game."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import NamedTuple

from chronosim.inputs.errors import InputError
from chronosim.inputs.text import decode, read_bytes

ANY = "*"  # stands for the name in an import that is worked out as the plugin runs


class Layout(NamedTuple):
    """A plugin's own code. Paths are from `root`, with / between their parts."""

    root: Path
    file: str
    sources: dict[str, bytes]
    names: set[str]  # the top-level names under which its code imports these files


def layout_of(file: Path, source: bytes) -> Layout:
    top, imported = file, set(imported_by(source))
    while (top.parent / "__init__.py").is_file() and top.parent != top:
        top = top.parent
    if file.name != "__init__.py" and not imported & {"", top.name}:
        top = file  # it stands alone, though in a package
    elif top == file and "" in imported:
        top = file.parent  # a package with no __init__.py
    root, inner = top.parent, file.relative_to(top.parent).as_posix()
    sources = dict(_sources_of(top, root))
    names = set() if is_library(top.stem) or (top == file and top.stem in imported) else {top.stem}
    wanted, seen = [name for text in sources.values() for name in imported_by(text)], {top.stem}
    for name in wanted:
        if name == ANY and name not in seen:
            wanted += (path.stem for path in root.glob("*.py"))
        elif name not in seen and (found := dict(_helper(name, root))):
            names.add(name)
            sources |= found
            wanted += (name for text in found.values() for name in imported_by(text))
        seen.add(name)
    return Layout(root, inner, sources | {inner: source}, names)


def is_library(name: str) -> bool:
    """Whether a top-level module is Python's or an installed one, which nothing beside a plugin may shadow."""
    installed = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return name in ("chronosim", "__main__", *sys.stdlib_module_names) or bool(PathFinder.find_spec(name, installed))


def text_of(source: bytes) -> str:
    if b"\0" not in source:
        with suppress(SyntaxError, UnicodeDecodeError, LookupError):
            return decode_source(source)  # Python's own way, which honours a coding comment
    return decode(source)


def _helper(name: str, root: Path) -> Iterable[tuple[str, bytes]]:
    if name.isidentifier() and not is_library(name):
        if (root / name / "__init__.py").is_file():
            return _sources_of(root / name, root)
        if (root / f"{name}.py").is_file():
            return _sources_of(root / f"{name}.py", root)
        with suppress(ValueError):  # as in Python, a folder with no __init__.py comes last
            if (root / name).is_dir() and not getattr(find_spec(name), "origin", None):
                return _sources_of(root / name, root)
    return ()


def _sources_of(module: Path, root: Path) -> Iterator[tuple[str, bytes]]:
    if not module.is_dir():
        yield module.relative_to(root).as_posix(), read_bytes(module, 100)
        return
    for path in sorted(module.iterdir()):
        is_code = path.suffix == ".py" if path.is_file() else path.is_dir() and not (path / "pyvenv.cfg").exists()
        if is_code and path.name.removesuffix(".py").isidentifier() and not (path.is_dir() and path.is_symlink()):
            yield from _sources_of(path, root)


def imported_by(source: bytes) -> Iterator[str]:
    """Top-level names, and "" for a relative import."""
    try:
        tree = ast.parse(text_of(source))
    except (SyntaxError, ValueError, RecursionError, InputError):
        return  # importing it will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "" if node.level else (node.module or "").partition(".")[0]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            name = getattr(node.args[0], "value", None) if node.args else None
            yield name.partition(".")[0] if isinstance(name, str) else ANY
