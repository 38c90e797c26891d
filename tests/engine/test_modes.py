"""The same files, compiled and interpreted. Interpreted, every index is checked."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import chronosim
from chronosim.engine import words as _words

PACKAGE = Path(chronosim.__file__).parent
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def sources_only(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interpreted")
    shutil.copytree(PACKAGE, folder / "chronosim", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    return folder


def python(folder, *words):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run([sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_compiled_and_interpreted_cores_play_identical_games(sources_only):
    compiled, *games = python(PACKAGE.parent, HERE / "playthroughs.py").split()
    interpreted, *same_games = python(sources_only, HERE / "playthroughs.py").split()
    assert (compiled, interpreted) == ("True", "False"), "the tests need a C compiler at install time"
    assert len(games) == 5
    assert games == same_games


def test_the_cases_pass_interpreted(sources_only):
    shutil.copytree(HERE / "cases", sources_only / "cases")
    shutil.copy(HERE / "test_cases.py", sources_only)
    assert "370 passed" in python(sources_only, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_cases.py")


def test_the_c_constants_equal_the_python_ones():
    declared = re.findall(r"(\w+) = (-?\d+)", (PACKAGE / "engine" / "words.pxd").read_text(encoding="utf-8"))
    words = {name: value for name, value in vars(_words).items() if name.isupper()}
    assert {name: int(value) for name, value in declared} == words | {"COMPILED": 1}
