"""How setup.py turns a module into what Cython compiles, and what it refuses."""

import runpy
import sysconfig
import tomllib
from pathlib import Path

import pytest
from setuptools import Distribution, Extension
from setuptools.errors import CompileError

ROOT = Path(__file__).parent.parent


@pytest.fixture
def setup(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runpy.run_path(str(ROOT / "setup.py"))


@pytest.fixture
def stage(setup):
    def stage(source):
        files = {"sizes.py": "# compiled\nWIDTH = 3\n", "mine.py": f"# compiled\n{source}\n"}
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        return setup["Module"]("mine")

    return stage


def test_only_calls_of_copied_are_dropped(stage):
    module = stage('tile = ["é copied(x)", copied(copied(old)), box.copied(1)]  # copied(y)')
    assert module.lines[1:] == ['tile = ["é copied(x)", ((old)), box.copied(1)]  # copied(y)']


def test_an_import_keeps_its_alias(stage):
    module = stage("from sizes import WIDTH as SIDE, other as more\nAREA = SIDE * SIDE")
    assert module.lines[1:] == ["from sizes import other as more", ""]
    assert {"from sizes cimport WIDTH as SIDE", "cdef enum: AREA = 9"} <= set(module.pxd.splitlines())


def test_an_inlined_function_is_rewritten_like_any_other(stage):
    source = "@inline\ndef first(x: int) -> int:\n    if not w.COMPILED:\n        check(x)\n    return copied(x)"
    assert stage(source).pxd.endswith("cdef inline int first(int x) noexcept:\n    pass\n    return x")


SHELF = """
from sizes import WIDTH
@extensible
class Shelf:
    def __init__(self, name: str) -> None:
        self.rows = zeros(2 * WIDTH, Short)
        self.name, self.is_full = name, False
        self.key: Readable[Long] = 0
    @raises
    def find(self, rows: Array[int], rules: Rules) -> int:
        total: Long = 0
    @hybrid
    def copy(self, deep: bool = True) -> Self: ...
    @exposed
    def show(self) -> None: ...
class Rack(Shelf):
    def clear(self) -> None:
        self.key, self.count = 0, 0
"""


def test_declarations_are_made_from_annotations_values_and_marks(stage):
    module = stage(SHELF)
    assert [line.strip() for line in module.pxd.splitlines()[3:]] == [
        "cdef class Shelf:",
        "cdef bint is_full",
        "cdef readonly long long key",
        "cdef str name",
        "cdef short[6] rows",
        "@cython.locals(total=cython.longlong)",
        "cdef int find(self, int* rows, object rules) except? -1",
        "cpdef Shelf copy(self, bint deep=*)",
        "pass",
        "cdef class Rack(Shelf):",
        "cdef int count",
        "cdef void clear(self) noexcept",
        "pass",
    ]
    assert not any("zeros" in line or "@" in line for line in module.lines)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("if not w.COMPILED:\n    slow()\nelse:\n    fast()", 1),
        ("if early:\n    pass\nelif not w.COMPILED:\n    slow()", 3),
        ("WIDTH = 3; start()", 1),
        ("start(); WIDTH = 3", 1),
        ("from .sizes import WIDTH", 1),
        ("from sizes import *", 1),
        ("from words import copied as twin", 1),
        ("@struct\nclass Tile:\n    x: int\n    def move(self): pass", 4),
        ("@cache\n@inline\ndef first(x: int) -> int:\n    return x", 3),
        ("@inline\ndef first(x: int = 1) -> int:\n    return x", 2),
        ("@inline\ndef first(x: str) -> str:\n    return x", 2),
        ("def first(x: int) -> int:\n    raise ValueError", 1),
        ("def first(*x: int) -> int: ...", 1),
        ("class Step(NamedTuple):\n    def show(self): ...", 1),
        ("class Box:\n    def fill(self):\n        self.size = measure()", 1),
        ("class Box:\n    def fill(self, key: Long):\n        self.key = 0\n        self.key = key", 1),
        ("class Box:\n    def __init__(self):\n        self.rows, self.size = zeros(3), 3", 3),
    ],
)
def test_what_would_change_its_meaning_is_refused(stage, source, line):
    with pytest.raises(SystemExit, match=rf"mine\.py, line {line + 1}: a compiled module can't have"):
        stage(source)


def build(setup):
    Path("broken.c").write_text("#error the cause\n", encoding="utf-8")
    command = setup["BuildCore"](Distribution({"ext_modules": [Extension("broken", ["broken.c"])]}))
    command.ensure_finalized()
    command.run()


@pytest.mark.skipif(not sysconfig.get_config_var("CC"), reason="names a compiler by CC")
def test_a_failed_build_shows_the_compilers_message_and_only_a_missing_compiler_is_forgiven(setup, monkeypatch, capfd):
    with pytest.raises(CompileError):
        build(setup)
    assert "the cause" in capfd.readouterr().err
    monkeypatch.setenv("CC", "no-such-compiler")
    build(setup)
    assert "will run interpreted" in capfd.readouterr().err


def test_uv_builds_again_when_any_compiled_module_changes():
    keys = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["uv"]["cache-keys"]
    watched = {file for key in keys for file in ROOT.glob(key["file"])}
    core = set(ROOT.glob("chronosim/**/*.pxd"))
    core |= {file for file in ROOT.glob("chronosim/**/*.py") if file.read_bytes().startswith(b"# compiled")}
    assert core - watched == set()
