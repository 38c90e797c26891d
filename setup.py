"""Compile the core: every module that has a .pxd beside it. It is built whole or not at all."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# These .pxd files stand in for their .py at compile time, so that constants and bit tricks are inlined.
HEADERS = {"_bits", "_words"}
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
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
                Path(self.build_lib, self.get_ext_filename(extension.name)).unlink(missing_ok=True)
            self.extensions = []


def core() -> list[Extension]:
    flags = [] if sys.platform == "win32" else ["-O2", "-g0"]
    modules = [pxd.with_suffix("") for pxd in sorted(Path("chronosim").rglob("*.pxd")) if pxd.stem not in HEADERS]
    return [Extension(".".join(path.parts), [f"{path.as_posix()}.py"], extra_compile_args=flags) for path in modules]


setup(
    ext_modules=cythonize(core(), build_dir="build/cython", compiler_directives=DIRECTIVES, quiet=True),
    cmdclass={"build_ext": BuildCore},
)
