"""The same files, compiled and interpreted. Interpreted, every index is checked."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import chronosim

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
    assert len(games) == 9
    assert games == same_games


def test_the_cases_pass_interpreted(sources_only):
    shutil.copytree(HERE / "cases", sources_only / "cases")
    shutil.copy(HERE / "test_cases.py", sources_only)
    assert "370 passed" in python(sources_only, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_cases.py")


def test_a_pickle_from_one_core_opens_in_the_other(sources_only):
    game = chronosim.Game(chronosim.load_rules(), 3, 1)
    for step in range(40):
        game.apply(game.legal_actions()[step * 97 % len(game.legal_actions())])
    (sources_only / "game").write_bytes(pickle.dumps(game))
    python(sources_only, "-c", "import pickle; pickle.dump(pickle.load(open('game', 'rb')), open('again', 'wb'))")
    again = pickle.loads((sources_only / "again").read_bytes())
    assert (again.position(), again.legal_actions()) == (game.position(), game.legal_actions())
