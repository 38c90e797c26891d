"""When scripts/launch.py installs again. A stand-in for pip notes what it is asked."""

import runpy
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def checkout(tmp_path):
    for name in ("scripts/launch.py", "pyproject.toml", "constraints.txt", "setup.py"):
        (tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, tmp_path / "old" / name)
    return tmp_path / "old"


def launch(checkout, monkeypatch):
    """Whether it made the environment, and what it had pip install."""
    script = runpy.run_path(str(checkout / "scripts" / "launch.py"))["main"].__globals__
    asked = []

    def make(command):
        asked.append("environment")
        shutil.rmtree(script["VENV"], ignore_errors=True) if "--clear" in command else None
        script["PROGRAMS"].mkdir(parents=True)
        for name in ("python", "pip"):
            (script["PROGRAMS"] / name).symlink_to(sys.executable)

    monkeypatch.setattr("subprocess.call", make)
    script["install"] = lambda *requests: asked.extend(" ".join(words) for words in requests)
    script["make_environment"]()
    script["bring_up_to_date"]([])
    return asked


@pytest.mark.skipif(sys.platform == "win32", reason="makes links, and names a compiler by CC")
def test_it_installs_once_and_again_for_a_compiler_or_a_move(checkout, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    everything = launch(checkout, monkeypatch)
    _, build, core, _ = everything
    assert "cython" in build
    assert "--no-build-isolation" in core  # or else the pinned Cython would not be the one that builds
    assert launch(checkout, monkeypatch) == []
    monkeypatch.setenv("CC", sys.executable)
    assert launch(checkout, monkeypatch) == [core]
    assert launch(checkout.rename(checkout.with_name("new")), monkeypatch) == everything


@pytest.mark.parametrize("name", ["bench.py", "bench_env.py"])
def test_a_benchmark_gets_its_peers(checkout, monkeypatch, name):
    script = runpy.run_path(str(checkout / "scripts" / "launch.py"))["main"].__globals__
    script["make_environment"] = lambda: None
    script["bring_up_to_date"] = sys.exit
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    with pytest.raises(SystemExit, match="bench"):
        script["main"](["python", f"scripts/{name}"])
