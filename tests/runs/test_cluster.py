"""A real scheduler and real workers, on the loopback address only."""

import contextlib
import json
import shutil
import socket
import subprocess
import sys

import psutil
import pytest

import chronosim
from chronosim.runs.backends import cluster
from tests.runs.helpers import PATIENCE, PLUGIN, TOLL, assert_same_rows, gone, invoke, run, started, wait_for

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--protocol", "tcp", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The cluster's own folder. While `gate` exists there, the plugin waits."""
    home = tmp_path_factory.mktemp("cluster")
    (home / "marks").mkdir()
    return home


@pytest.fixture(scope="module")
def scheduler(home):
    """The address of a scheduler with one worker, under a nanny as `dask worker` has by default."""
    file = home / "scheduler.json"

    def address():
        with contextlib.suppress(OSError, ValueError):
            return json.loads(file.read_text(encoding="utf-8"))["address"]

    with (
        started("scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, module="dask", cwd=home, **SILENT),
        worker(wait_for(address), home),
    ):
        yield address()


@contextlib.contextmanager
def worker(address, home, *flags, cwd=None):
    env = {"MOODY_GATE": str(home / "gate"), "MOODY_MARKS": str(home / "marks")}
    words = ("worker", address, *LOOPBACK, "--nthreads", 1, "--local-directory", home, *flags)
    with distributed.Client(address, set_as_default=False) as client:
        others = len(client.nthreads())
        with started(*words, module="dask", env=env, cwd=cwd or home, **SILENT) as process:
            wait_for(lambda: len(client.nthreads()) > others)
            yield process
        wait_for(lambda: len(client.nthreads()) == others)


def test_a_lost_worker_loses_nothing_and_the_rows_are_a_local_runs(scheduler, home, study, unbroken, tmp_path):
    plugin = shutil.copyfile(PLUGIN, tmp_path / "moody.py")
    words = ("run", "--plugin", plugin, *study[2:], "--out", tmp_path / "run", "--scheduler", scheduler, "--no-report")
    (home / "gate").touch()
    with worker(scheduler, home, "--no-nanny") as doomed, started(*words) as process:
        wait_for((tmp_path / "run" / "run.json").exists)
        plugin.unlink()  # the workers have only what was shipped
        wait_for(lambda: any((home / "marks" / str(child.pid)).exists() for child in doomed.children()))
        children = doomed.children()
        doomed.kill()
        wait_for(lambda: all(map(gone, children)))
        (home / "gate").unlink()
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, message
    assert_same_rows(tmp_path / "run", unbroken)
    assert (tmp_path / "run" / "run.log").read_text(encoding="utf-8").count("a game of 3 begins") == 60


def test_check_gives_the_same_baseline_and_verdict_on_either_back_end(scheduler, tmp_path):
    study = tmp_path / "gate.toml"
    study.write_text('players = [2]\ngames = 40\nstrategies = ["random"]\n', encoding="utf-8")
    invoke("check", study, "--update", "--baseline", tmp_path / "far.json", "--scheduler", scheduler)
    invoke("check", study, "--update", "--baseline", tmp_path / "near.json", "--workers", 1)
    assert (tmp_path / "far.json").read_bytes() == (tmp_path / "near.json").read_bytes()
    words = ("check", study, "--baseline", tmp_path / "far.json", "--set", "start_ecus=30")
    assert invoke(*words, "--scheduler", scheduler, code=1).stdout == invoke(*words, "--workers", 1, code=1).stdout


def test_tune_finds_the_same_rules_and_figures_on_either_back_end(scheduler, tmp_path):
    study = tmp_path / "tuning.toml"
    target = '[[target]]\nmetric = "ecus"\nmin = 30\n'
    study.write_text(f'players = [2]\ngames = 40\nstrategies = ["random"]\n{target}', encoding="utf-8")
    words = ("tune", study, "--vary", "start_ecus=20,40", "--no-report", "--out")
    far = invoke(*words, tmp_path / "far", "--scheduler", scheduler).stdout
    near = invoke(*words, tmp_path / "near", "--workers", 1).stdout
    assert far.splitlines()[:-1] == near.splitlines()[:-1]
    assert chronosim.load_rules(tmp_path / "far" / "tuned.toml").at(2)["start_ecus"] == (40, 40)


def test_a_house_rule_plays_there_as_here(scheduler, tmp_path):
    flags = ("--plugin", TOLL, "--vary", "house.toll.ecus=2", "--strategy", "random", "--players", 2, "--games", 3)
    run(tmp_path / "far", *flags, "--scheduler", scheduler)
    run(tmp_path / "near", *flags)
    assert_same_rows(tmp_path / "far", tmp_path / "near")


def test_a_hung_game_times_out_and_frees_its_worker(scheduler, home, tmp_path):
    before = set((home / "marks").iterdir())
    flags = ("--plugin", PLUGIN, "--strategy", "moody:fault=spin", "--players", 2, "--games", 24, "--timeout", 1)
    message = run(tmp_path, *flags, "--scheduler", scheduler, code=3).stderr
    assert 'strategy "moody:fault=spin" in seat 1 was still playing' in message
    assert "--one-game" in message
    players = [int(mark.name) for mark in set((home / "marks").iterdir()) - before]
    assert players
    wait_for(
        lambda: all(each.status() != psutil.STATUS_RUNNING for each in psutil.process_iter() if each.pid in players)
    )


def test_a_worker_with_another_version_is_refused(scheduler, home, tmp_path):
    (tmp_path / "chronosim.py").write_text('__version__ = "0.0.1"\n', encoding="utf-8")
    with worker(scheduler, home, "--no-nanny", cwd=tmp_path):
        message = run(tmp_path / "run", "--scheduler", scheduler, code=2).stderr
    assert f"has chronosim 0.0.1, but this is version {chronosim.__version__}" in message
    assert not (tmp_path / "run").exists()


def test_a_worker_with_other_code_or_data_is_refused(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "chronosim.runs.backends.cluster.build_fingerprint", lambda: {"chronosim's weights.json": ["0"]}
    )
    message = run(tmp_path, "--strategy", "random", "--games", 1, "--scheduler", scheduler, code=3).stderr
    assert "differs from this one in chronosim's weights.json" in message


def test_another_python_is_refused_first_and_is_sent_no_bytecode(scheduler, tmp_path, monkeypatch):
    submit, sent = distributed.Client.submit, []
    monkeypatch.setattr(
        distributed.Client,
        "submit",
        lambda client, task, **options: sent.append(task) or submit(client, task, **options),
    )
    run(tmp_path / "same", "--strategy", "random", "--players", 2, "--games", 1, "--scheduler", scheduler)
    assert [b"cloudpickle" in distributed.protocol.pickle.dumps(task) for task in sent] == [False]
    monkeypatch.setattr(cluster, "PYTHON", "3.0")
    message = run(tmp_path / "run", "--scheduler", scheduler, code=2).stderr
    assert f"Dask at {scheduler} runs Python 3.{sys.version_info.minor}, but this is Python 3.0" in message


def test_an_unreachable_scheduler_a_bad_address_and_a_missing_extra(tmp_path, monkeypatch):
    monkeypatch.setattr("chronosim.runs.backends.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:  # it holds a port, and doesn't listen
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"can't reach a Dask scheduler at {address}" in run(tmp_path, "--scheduler", address, code=2).stderr
        assert "tcp://HOST:PORT" in run(tmp_path, "--scheduler", "", code=2).stderr
        monkeypatch.setitem(sys.modules, "distributed", None)
        advice = run(tmp_path, "--scheduler", address, code=2).stderr
        assert sys.executable in advice
        assert "dask[distributed]" in advice
    assert not list(tmp_path.iterdir())


def test_training_plays_there_as_here(scheduler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ("train", "--players", 2, "--games", 5, "--plugin", TOLL, "--set", "house.toll.ecus=2", "--quiet")
    far = invoke(*words, "--out", "far.model", "--scheduler", scheduler).stdout
    near = invoke(*words, "--out", "near.model", "--workers", 1).stdout
    assert "Alone against" in far
    assert far.replace("far.model", "near.model").replace("far-training", "near-training") == near
