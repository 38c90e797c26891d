"""Compile the core: every module that has a .pxd beside it. It is built whole or not at all."""

import ast
import gc
import multiprocessing
import os
import platform
import re
import sys
import textwrap
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

STAGE = Path("build/core")
C_TYPES = {"Long": "long long", "Short": "short", "Char": "signed char", "bool": "bint"}
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "auto_pickle": False,
}


class BuildCore(build_ext):
    """Without a working compiler, leave no extension behind: the same files then run interpreted."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"chronosim: the core was not compiled and will run interpreted: {error}", file=sys.stderr)
            for extension in self.extensions:
                filename = self.get_ext_filename(extension.name)  # type: ignore[no-untyped-call]
                Path(filename).unlink(missing_ok=True)
                Path(self.build_lib, filename).unlink(missing_ok=True)
            self.extensions = []


class Module:
    """A module as Cython gets it. Its numbers and structs move to the .pxd, and imports of C names become cimports."""

    def __init__(self, name: str) -> None:
        self.path = Path(*name.split("."))
        source = self.path.with_suffix(".py").read_text(encoding="utf-8")
        written = self.path.with_suffix(".pxd").read_text(encoding="utf-8")
        self.is_header = written.startswith("# A header")  # all of it is inlined, so it makes no extension
        self.lines = re.sub(r"\bcopied\(", "(", source).splitlines()
        self.numbers: dict[str, Any] = {}
        self.declarations = ["cimport cython"]
        tree = ast.parse(source)
        for inner in ast.walk(tree):
            if isinstance(inner, ast.If) and ast.unparse(inner.test) == "not w.COMPILED":
                self._replace(inner, " " * inner.col_offset + "pass")
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                self._import(node)
            elif isinstance(node, ast.Assign):
                self._numbers(node)
            elif isinstance(node, ast.ClassDef) and "struct" in map(ast.unparse, node.decorator_list):
                self._struct(node)
            elif isinstance(node, ast.FunctionDef):
                written = self._inline(node, written)
        self.pxd = "\n".join([*self.declarations, written])
        self.c_names = set(
            re.findall(r"^(?:cp?def|    (?:int|long|void|bytes)) [\w ]*?(\w+)[(:]", self.pxd, re.MULTILINE)
        )
        self.c_names |= self.numbers.keys()

    def _replace(self, node: ast.stmt, text: str = "") -> None:
        """Line numbers stay as they are."""
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        self.lines[first - 1 : node.end_lineno] = [text, *[""] * ((node.end_lineno or first) - first)]

    def _import(self, node: ast.ImportFrom) -> None:
        kept = []
        for alias in node.names:
            if (whole := compiled(f"{node.module}.{alias.name}")) and whole.is_header:
                self.declarations.append(f"cimport {node.module}.{ast.unparse(alias)}")
                self.numbers[alias.asname or alias.name] = SimpleNamespace(**whole.numbers)
            elif (home := compiled(str(node.module))) and alias.name in home.c_names:
                self.declarations.append(f"from {node.module} cimport {alias.name}")
                self.numbers[alias.name] = home.numbers.get(alias.name)
            else:
                kept.append(ast.unparse(alias))
        self._replace(node, f"from {node.module} import {', '.join(kept)}" if kept else "")

    def _numbers(self, node: ast.Assign) -> None:
        assigned: dict[str, Any] = {}
        try:
            exec(ast.unparse(node), dict(self.numbers), assigned)
        except (NameError, TypeError):
            return  # it needs more than numbers
        if all(type(value) is int and abs(value) < 2**31 for value in assigned.values()):
            self.numbers |= assigned
            self.declarations += [f"cdef enum: {name} = {value}" for name, value in assigned.items()]
            self._replace(node)

    def _struct(self, node: ast.ClassDef) -> None:
        self.declarations.append(f"cdef struct {node.name}:")
        for field in (each for each in node.body if isinstance(each, ast.AnnAssign)):
            kind, name = ast.unparse(field.annotation), ast.unparse(field.target)
            if kind.startswith("list[") and isinstance(field.value, ast.Call):
                kind, name = kind[5:-1], f"{name}[{eval(ast.unparse(field.value.args[0]), dict(self.numbers))}]"
            self.declarations.append(f"    {C_TYPES.get(kind, kind)} {name}")
        self._replace(node)

    def _inline(self, node: ast.FunctionDef, pxd: str) -> str:
        """Other modules can inline a function only if its body is in the .pxd."""
        declared = re.search(rf"^cdef inline [\w ]+ {node.name}\(.* noexcept$", pxd, re.MULTILINE)
        if not declared:
            return pxd
        self._replace(node)
        body = textwrap.indent("\n".join(map(ast.unparse, node.body)), "    ")
        return pxd.replace(declared[0], f"{declared[0]}:\n{body}")

    def stage(self) -> Path:
        for package in list(self.path.parents)[:-1]:
            write_if_changed(STAGE / package / "__init__.py", "")
        write_if_changed(STAGE / self.path.with_suffix(".pxd"), self.pxd)
        write_if_changed(STAGE / self.path.with_suffix(".py"), "\n".join([*self.lines, ""]))
        return STAGE / self.path.with_suffix(".py")


@cache
def compiled(name: str) -> Module | None:
    return Module(name) if Path(*name.split(".")).with_suffix(".pxd").exists() else None


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def core() -> list[Extension]:
    flags = [] if sys.platform == "win32" else ["-O2", "-g0", "-ftree-vectorize", "-fno-wrapv"]
    if sys.platform == "linux" and platform.machine() == "x86_64":
        flags.append("-mpopcnt")  # NumPy and polars need it too
    extensions = []
    for name in (".".join(pxd.with_suffix("").parts) for pxd in sorted(Path("chronosim").rglob("*.pxd"))):
        module = compiled(name)
        assert module
        source = module.stage()
        if not module.is_header:
            extensions.append(Extension(name, [source.as_posix()], extra_compile_args=flags))
    return sorted(extensions, key=lambda each: -Path(*each.sources).stat().st_size)  # so that cores finish together


gc.disable()  # Cython's trees all live to the end, and scanning them takes a fifth of its time
# Cython's pool can start only by forking, since a build runs this file by other means than importing it.
processes = os.cpu_count() or 0 if multiprocessing.get_start_method() == "fork" else 0
setup(
    packages=[*find_packages(include=["chronosim*"]), "chronosim.configs"],
    package_dir={"chronosim.configs": "configs"},
    ext_modules=cythonize(
        core(), nthreads=processes, include_path=[str(STAGE)], compiler_directives=DIRECTIVES, quiet=True
    ),
    cmdclass={"build_ext": BuildCore},
)
