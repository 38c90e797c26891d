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
    def stage(source, pxd=""):
        files = {"sizes.py": "WIDTH = 3\n", "sizes.pxd": "", "mine.py": f"{source}\n", "mine.pxd": pxd}
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        return setup["Module"]("mine")

    return stage


def test_only_calls_of_copied_are_dropped(stage):
    module = stage('tile = ["é copied(x)", copied(copied(old)), box.copied(1)]  # copied(y)')
    assert module.lines == ['tile = ["é copied(x)", ((old)), box.copied(1)]  # copied(y)']


def test_an_import_keeps_its_alias(stage):
    module = stage("from sizes import WIDTH as SIDE, other as more\nAREA = SIDE * SIDE")
    assert module.lines == ["from sizes import other as more", ""]
    assert {"from sizes cimport WIDTH as SIDE", "cdef enum: AREA = 9"} <= set(module.pxd.splitlines())


def test_an_inlined_function_is_rewritten_like_any_other(stage):
    source = "def first(x):\n    if not w.COMPILED:\n        check(x)\n    return copied(x)"
    assert stage(source, "cdef inline int first(int x) noexcept").pxd.endswith("noexcept:\n    pass\n    return x")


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
        ("@cache\ndef first(x):\n    return x", 2),
    ],
)
def test_what_would_change_its_meaning_is_refused(stage, source, line):
    with pytest.raises(SystemExit, match=rf"mine\.py, line {line}: a compiled module can't have"):
        stage(source, "cdef inline int first(int x) noexcept")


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
    core = {pxd.with_suffix(suffix) for pxd in ROOT.glob("chronosim/**/*.pxd") for suffix in (".py", ".pxd")}
    assert core - watched == set()
