"""Compile the core: every module whose first line is `# compiled`. It is built whole or not at all."""

import ast
import gc
import multiprocessing
import os
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

STAGE = Path("build/staged")
CHECKS = os.environ.get("CHRONOSIM_CHECKS", "").split()  # the compiler's flags for the build of scripts/check_core.py
COMPILED, HEADER = "# compiled", "# compiled into its importers"  # a header makes no extension of its own
C_TYPES = {
    "int": "int",
    "bool": "bint",
    "Long": "long long",
    "Short": "short",
    "Char": "signed char",
    "Byte": "unsigned char",
}
BUILT_IN_TYPES = {"str", "list", "tuple", "dict", "frozenset", "bytearray"}  # Cython has quick paths for these
ACCESS = {"Readable": "readonly ", "Writable": "public "}
MARKS = {"inline", "raises", "exposed", "hybrid", "extensible", "acyclic"}  # the decorators of engine/bits.py
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": bool(CHECKS),
    "wraparound": False,
    "initializedcheck": bool(CHECKS),
    "auto_pickle": False,
    "binding": False,  # Python then checks the type of `self`, so that no call from a user's program can crash it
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
    """A module as Cython gets it: its `lines`, and a `pxd` that is made from its annotations and marks.

    Numbers, structs and inlined functions move to the .pxd, and imports of C names become cimports. Whatever would
    mean something else after that is refused. A .pxd that lies beside the module is added as it is.
    """

    def __init__(self, name: str) -> None:
        self.path = Path(*name.split(".")).with_suffix(".py")
        self.lines = self.path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
        twins = self.path.with_suffix(".pxd")
        self.is_header = self.lines[0] == HEADER
        self.numbers: dict[str, Any] = {}
        self.structs: set[str] = set()
        self.classes: dict[str, set[str]] = {}
        self.declarations = ["cimport cython"]
        self._drop_copies()
        body = self._tree().body
        for node in body:
            if isinstance(node, ast.ImportFrom):
                self._import(node)
            elif isinstance(node, ast.Assign):
                self._numbers(node)
            elif isinstance(node, ast.ClassDef) and "struct" in marks_of(node):
                self._struct(node)
            elif isinstance(node, ast.ClassDef):
                self._note_class(node)
        self.declarations.append(twins.read_text(encoding="utf-8") if twins.exists() else "")
        for node in body:
            if isinstance(node, ast.ClassDef) and node.name in self.classes:
                self._class(node)
        self._drop_interpreted_parts()
        for node in self._tree().body:
            if isinstance(node, ast.FunctionDef) and (not self.is_header or "inline" in marks_of(node)):
                self.declarations += self._function(node)
                if "inline" in marks_of(node):
                    self._inline(node)
        self.pxd = "\n".join(self.declarations)
        self.c_names = set(
            re.findall(r"^(?:cp?def|    (?:int|long|void|bytes)) [\w ]*?(\w+)[(:]", self.pxd, re.MULTILINE)
        )
        self.c_names |= self.numbers.keys()

    @property
    def _plain(self) -> set[str]:
        """The results that are no Python objects, and so can't carry an exception."""
        return {"void", *C_TYPES.values(), *self.structs}

    def _tree(self) -> ast.Module:
        return ast.parse("\n".join(self.lines))

    def _refuse(self, node: ast.stmt | ast.expr, what: str) -> NoReturn:
        raise SystemExit(f"{self.path}, line {node.lineno}: a compiled module can't have {what}")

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
                if alias.name in home.structs:
                    self.structs.add(name)
                elif alias.name in home.classes:
                    self.classes[name] = home.classes[alias.name]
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
        self.structs.add(node.name)
        for field in node.body[1:] if ast.get_docstring(node) else node.body:
            if node.bases or not isinstance(field, ast.AnnAssign):
                self._refuse(field, "a struct with a base class, or with anything but annotated fields")
            kind, name = ast.unparse(field.annotation), ast.unparse(field.target)
            if kind.startswith("list[") and isinstance(field.value, ast.Call):
                kind, name = kind[5:-1], f"{name}[{eval(ast.unparse(field.value.args[0]), dict(self.numbers))}]"
            self.declarations.append(f"    {C_TYPES.get(kind, kind)} {name}")
        self._replace(node)

    def _note_class(self, node: ast.ClassDef) -> None:
        """A class stays a Python class if it has a Python base or decorator. `classes` has the others' attributes."""
        bases = list(map(ast.unparse, node.bases))
        if marks_of(node) <= MARKS and self.classes.keys() >= set(bases):
            self.classes[node.name] = set()
        elif any(isinstance(each, ast.FunctionDef) for each in node.body):
            self._refuse(node, "a Python class with methods")

    def _class(self, node: ast.ClassDef) -> None:
        marks, base = self._take_marks(node), "".join(map(ast.unparse, node.bases))
        if not base and "extensible" not in marks:
            self.declarations.append("@cython.final")
        if "acyclic" in marks:
            self.declarations += ["@cython.no_gc", "@cython.freelist(8)"]
        self.declarations.append(f"cdef class {node.name}({base}):" if base else f"cdef class {node.name}:")
        inherited = self.classes.get(base, set())
        members = dict(self._attributes(node, inherited))
        self.classes[node.name] = inherited | members.keys()
        methods = [self._function(each, node.name) for each in node.body if isinstance(each, ast.FunctionDef)]
        attributes = sorted(members.values(), key=array_length)  # so that the small ones share the processor's cache
        self.declarations += [f"    {line}" for lines in (attributes, *methods, ["pass"]) for line in lines]

    def _attributes(self, node: ast.ClassDef, inherited: set[str]) -> Iterator[tuple[str, str]]:
        """Each attribute has the type of its annotation, or else the one type that its values plainly have."""
        annotated: dict[str, ast.expr] = {}
        types: dict[str, set[str]] = defaultdict(set)
        for member in node.body:
            if isinstance(member, ast.AnnAssign) and not member.value:
                annotated[ast.unparse(member.target)] = member.annotation
                self._replace(member)
            elif isinstance(member, ast.FunctionDef):
                parameters = {each.arg: self._type(each.annotation) for each in member.args.args}
                for statement in ast.walk(member):
                    for name, value in assigned_to_self(statement):
                        types[name] |= {self._type_of_value(value, parameters)} - {""}
                        if isinstance(statement, ast.AnnAssign):
                            annotated[name] = statement.annotation
                self._drop_blanks(member)
        for name in sorted({*annotated, *types} - inherited):
            access, annotation = "", annotated.get(name)
            if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) in ACCESS:
                access, annotation = ACCESS[ast.unparse(annotation.value)], annotation.slice
            is_array = any(kind.endswith("]") for kind in types[name])
            found = {self._type(annotation)} if annotation and not is_array else types[name]
            if len(found) != 1:
                self._refuse(node, f"an attribute whose type is unclear; annotate {name}")
            yield name, f"cdef {access}{found.pop()} {name}"

    def _type_of_value(self, value: ast.expr | None, parameters: dict[str, str]) -> str:
        """The type of a number, a truth, a parameter or something newly made. Any other is left open."""
        if isinstance(value, ast.Call):
            maker, arguments = ast.unparse(value.func), list(map(ast.unparse, value.args))
            if maker in ("zeros", "records"):
                size, kind = [*arguments, "int"][:2] if maker == "zeros" else arguments[::-1]
                return f"{C_TYPES.get(kind, kind)}[{eval(size, dict(self.numbers))}]"
            return maker if maker in self.structs or maker in self.classes else ""
        text = ast.unparse(value) if value else ""
        if text in ("True", "False") or isinstance(value, ast.Compare):
            return "bint"
        return "int" if re.fullmatch(r"-?\d+|w\.\w+", text) else parameters.get(text, "")

    def _drop_blanks(self, method: ast.FunctionDef) -> None:
        """C arrays and structs are part of their object and start as zeros, so nothing needs to make them."""
        for statement in method.body if method.name == "__init__" else ():
            blanks = [
                self._type_of_value(value, {}).endswith("]") or (value and ast.unparse(value)[:-2] in self.structs)
                for _, value in assigned_to_self(statement)
            ]
            if any(blanks) and not all(blanks):
                self._refuse(statement, "an array or a struct that is made together with something else")
            if any(blanks):
                self._replace(statement, " " * statement.col_offset + "pass")

    def _function(self, node: ast.FunctionDef, owner: str = "") -> list[str]:
        """The lines that make it a C function. There are none for one that Python calls."""
        marks = self._take_marks(node)
        if marks - MARKS or "exposed" in marks or node.name.startswith("__"):
            return []
        if node.args.vararg or node.args.kwonlyargs or node.args.kwarg or node.args.posonlyargs:
            self._refuse(node, "a C function with * or / among its parameters; mark it @exposed")
        result, ending = self._type(node.returns, owner), ""
        if "raises" in marks:
            result, ending = ("object", "") if result == "void" else (result, " except? -1")
        elif result in self._plain:
            ending = " noexcept"
            if any(isinstance(each, ast.Raise | ast.Assert) for each in ast.walk(node)):
                self._refuse(node, "a C function that raises; mark it @raises")
        listed = [
            each.arg if each.arg == "self" else f"{self._type(each.annotation)} {each.arg}" for each in node.args.args
        ]
        for index in range(-len(node.args.defaults), 0):
            listed[index] += "=*"
        typed = [
            f"{each.target.id}={self._type(each.annotation, owner).replace('long long', 'cython.longlong')}"
            for each in ast.walk(node)
            if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
        ]
        keyword = "cpdef" if "hybrid" in marks else "cdef inline" if "inline" in marks else "cdef"
        return [
            *(["@cython.final"] if "inline" in marks and owner else []),
            *([f"@cython.locals({', '.join(typed)})"] if typed else []),
            f"{keyword} {result} {node.name}({', '.join(listed)}){ending}",
        ]

    def _take_marks(self, node: ast.FunctionDef | ast.ClassDef) -> set[str]:
        for decorator in node.decorator_list:
            if ast.unparse(decorator) in MARKS:
                self.lines[decorator.lineno - 1] = ""
        return marks_of(node)

    def _type(self, annotation: ast.expr | None, owner: str = "") -> str:
        """The C type that an annotation stands for. Whatever C has no better type for is a Python object."""
        text = ast.unparse(annotation) if annotation else ""
        name, _, inner = text.removesuffix(" | None").removesuffix("]").partition("[")
        if name in ("Array", "Buffer"):
            return C_TYPES[inner] + ("*" if name == "Array" else "[::1]")
        if name in BUILT_IN_TYPES or name in self.classes or text in self.structs:
            return name
        return {**C_TYPES, "None": "void", "Self": owner}.get(text) or "object"

    def _inline(self, node: ast.FunctionDef) -> None:
        """Other modules can inline a function only if its body is in the .pxd."""
        if marks_of(node) != {"inline"} or node.args.defaults or self._type(node.returns) not in self._plain:
            self._refuse(node, "an inlined function that has another decorator or a default, or returns an object")
        body = textwrap.indent("\n".join(map(ast.unparse, node.body)), "    ")
        self.declarations[-1] += f":\n{body}"
        self._replace(node)

    def stage(self) -> Path:
        for package in list(self.path.parents)[:-1]:
            write_if_changed(STAGE / package / "__init__.py", "")
        write_if_changed(STAGE / self.path.with_suffix(".pxd"), f"{self.pxd}\n")
        write_if_changed(STAGE / self.path, "\n".join([*self.lines, ""]))
        return STAGE / self.path


def marks_of(node: ast.FunctionDef | ast.ClassDef) -> set[str]:
    return set(map(ast.unparse, node.decorator_list))


def array_length(declaration: str) -> int:
    return int(found[1]) if (found := re.search(r"\[(\d+)\]", declaration)) else 0


def assigned_to_self(node: ast.AST) -> Iterator[tuple[str, ast.expr | None]]:
    """The attributes that a statement sets, each with its own value if it has one."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple):
                pairs = list(zip_longest(target.elts, getattr(node.value, "elts", [])))
            for each, value in pairs:
                if isinstance(each, ast.Attribute) and ast.unparse(each.value) == "self":
                    yield each.attr, value


@cache
def compiled(name: str) -> Module | None:
    source = Path(*name.split(".")).with_suffix(".py")
    is_marked = source.exists() and source.read_text(encoding="utf-8").startswith((f"{COMPILED}\n", f"{HEADER}\n"))
    return Module(name) if is_marked else None


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def core() -> list[Extension]:
    flags = [] if sys.platform == "win32" else ["-O2", "-g0", "-ftree-vectorize", "-fno-wrapv"]
    if sys.platform == "linux" and " avx2 " in Path("/proc/cpuinfo").read_text():
        flags += ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]  # polars needs them too, and the games are the same without
    extensions = []
    for name in (".".join(path.with_suffix("").parts) for path in sorted(Path("chronosim").rglob("*.py"))):
        if module := compiled(name):
            source = module.stage().as_posix()
            if not module.is_header:
                extensions.append(Extension(name, [source], extra_compile_args=flags + CHECKS, extra_link_args=CHECKS))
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
