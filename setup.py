"""Compile the core: every module that has a .pxd beside it. It is built whole or not at all."""

import ast
import os
import platform
import re
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

STAGE = Path("build/core")
# These .pxd files stand in for their .py at compile time, so that constants and bit tricks are inlined.
HEADERS = {"bits", "words"}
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


def declared(module: str) -> set[str]:
    """The C functions and classes in a module's .pxd."""
    pxd = Path(*module.split(".")).with_suffix(".pxd")
    text = pxd.read_text(encoding="utf-8") if pxd.exists() else ""
    return set(re.findall(r"^(?:cp?def|    int) [\w ]*?(\w+)[(:]", text, re.MULTILINE))


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def stage(pxd: Path) -> Path:
    """Copy a module for Cython, turning its imports of C names into cimports. Line numbers stay as they are."""
    source = pxd.with_suffix(".py").read_text(encoding="utf-8")
    lines, cimports = source.splitlines(), ["cimport cython"]
    for node in ast.parse(source).body:
        if not isinstance(node, ast.ImportFrom) or not node.module:
            continue
        kept = []
        for alias in node.names:
            if alias.name in HEADERS:
                cimports.append(f"cimport {node.module}.{ast.unparse(alias)}")
            elif alias.name in declared(node.module):
                cimports.append(f"from {node.module} cimport {alias.name}")
            else:
                kept.append(ast.unparse(alias))
        for line in range(node.lineno - 1, node.end_lineno or node.lineno):
            lines[line] = ""
        if kept:
            lines[node.lineno - 1] = f"from {node.module} import {', '.join(kept)}"
    for package in list(pxd.parents)[:-1]:
        write_if_changed(STAGE / package / "__init__.py", "")
    write_if_changed(STAGE / pxd, "\n".join([*cimports, pxd.read_text(encoding="utf-8")]))
    write_if_changed(STAGE / pxd.with_suffix(".py"), "\n".join([*lines, ""]))
    return STAGE / pxd.with_suffix(".py")


def core() -> list[Extension]:
    flags = [] if sys.platform == "win32" else ["-O2", "-g0", "-ftree-vectorize"]
    if sys.platform == "linux" and platform.machine() == "x86_64":
        flags.append("-mpopcnt")  # NumPy and polars need it too
    staged = {pxd: stage(pxd) for pxd in sorted(Path("chronosim").rglob("*.pxd"))}
    return [
        Extension(".".join(pxd.with_suffix("").parts), [source.as_posix()], extra_compile_args=flags)
        for pxd, source in staged.items()
        if pxd.stem not in HEADERS
    ]


setup(
    packages=[*find_packages(include=["chronosim*"]), "chronosim.configs"],
    package_dir={"chronosim.configs": "configs"},
    ext_modules=cythonize(core(), include_path=[str(STAGE)], compiler_directives=DIRECTIVES, quiet=True),
    cmdclass={"build_ext": BuildCore},
)
