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
from typing import Any, NoReturn

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

STAGE = Path("build/core")
CHECKS = os.environ.get("CHRONOSIM_CHECKS", "").split()  # the compiler's flags for the build of scripts/check_core.py
C_TYPES = {"Long": "long long", "Short": "short", "Char": "signed char", "bool": "bint"}
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": bool(CHECKS),
    "wraparound": False,
    "initializedcheck": bool(CHECKS),
    "auto_pickle": False,
}


class BuildCore(build_ext):
    """Without a C compiler the same files run interpreted. With one, a failure to compile is an error, and is shown."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        write_if_changed(trial := STAGE / "trial.c", "#include <Python.h>\n")
        try:
            self.compiler.compile([str(trial)], output_dir=self.build_temp)
        except (BaseError, CCompilerError, OSError) as error:
            print(f"chronosim: no C compiler works, so the core will run interpreted: {error}", file=sys.stderr)
            for extension in self.extensions:  # a stale one would hide its source
                filename = self.get_ext_filename(extension.name)  # type: ignore[no-untyped-call]
                Path(filename).unlink(missing_ok=True)
                Path(self.build_lib, filename).unlink(missing_ok=True)
            self.extensions = []
        super().build_extensions()


class Module:
    """A module as Cython gets it. Its numbers and structs move to the .pxd, and imports of C names become cimports.

    Whatever would mean something else after that is refused.
    """

    def __init__(self, name: str) -> None:
        self.path = Path(*name.split("."))
        self.lines = self.path.with_suffix(".py").read_text(encoding="utf-8").removesuffix("\n").split("\n")
        written = self.path.with_suffix(".pxd").read_text(encoding="utf-8")
        self.is_header = written.startswith("# A header")  # all of it is inlined, so it makes no extension
        self.numbers: dict[str, Any] = {}
        self.declarations = ["cimport cython"]
        self._drop_copies()
        self._drop_interpreted_parts()
        tree = self._tree()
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

    def _tree(self) -> ast.Module:
        return ast.parse("\n".join(self.lines))

    def _refuse(self, node: ast.stmt | ast.expr, what: str) -> NoReturn:
        raise SystemExit(f"{self.path}.py, line {node.lineno}: a compiled module can't have {what}")

    def _replace(self, node: ast.stmt, text: str = "") -> None:
        """Line numbers stay as they are."""
        first, last = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]), node.end_lineno or 0
        before, after = (
            self.lines[node.lineno - 1][: node.col_offset],
            self.lines[last - 1].encode()[node.end_col_offset :],
        )
        if before.strip() or after.lstrip().startswith(b";"):
            self._refuse(node, "two statements on this line")
        self.lines[first - 1 : last] = [text, *[""] * (last - first)]

    def _drop_copies(self) -> None:
        """C copies a struct or an array by itself, so `copied(x)` becomes `(x)`."""
        calls = [node.func for node in ast.walk(self._tree()) if isinstance(node, ast.Call)]
        for name in sorted(calls, key=lambda each: -each.col_offset):
            if ast.unparse(name) == "copied":
                line = self.lines[name.lineno - 1].encode()
                self.lines[name.lineno - 1] = (line[: name.col_offset] + line[name.end_col_offset :]).decode()

    def _drop_interpreted_parts(self) -> None:
        for node in ast.walk(self._tree()):
            if isinstance(node, ast.If) and ast.unparse(node.test) == "not w.COMPILED":
                if node.orelse or not self.lines[node.lineno - 1].lstrip().startswith("if "):
                    self._refuse(node, "`not w.COMPILED` with an else or an elif")
                self._replace(node, " " * node.col_offset + "pass")

    def _import(self, node: ast.ImportFrom) -> None:
        kept = []
        for alias in node.names:
            name = alias.asname or alias.name
            if node.level or name == "*" or (alias.name == "copied" and alias.asname):
                self._refuse(node, "a relative import, an import of *, or another name for copied")
            if (whole := compiled(f"{node.module}.{alias.name}")) and whole.is_header:
                self.declarations.append(f"cimport {node.module}.{alias.name} as {name}")
                self.numbers[name] = SimpleNamespace(**whole.numbers)
            elif (home := compiled(str(node.module))) and alias.name in home.c_names:
                self.declarations.append(f"from {node.module} cimport {ast.unparse(alias)}")
                self.numbers[name] = home.numbers.get(alias.name)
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
        for field in node.body[1:] if ast.get_docstring(node) else node.body:
            if node.bases or not isinstance(field, ast.AnnAssign):
                self._refuse(field, "a struct with a base class, or with anything but annotated fields")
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
        if node.decorator_list or node.args.defaults:
            self._refuse(node, "an inlined function with a decorator or a default")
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
            extensions.append(
                Extension(name, [source.as_posix()], extra_compile_args=flags + CHECKS, extra_link_args=CHECKS)
            )
    return sorted(extensions, key=lambda each: -Path(*each.sources).stat().st_size)  # so that cores finish together


if __name__ == "__main__":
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
