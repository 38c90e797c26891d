"""What a plugin does beside choosing changes neither the rows nor the paths, and ends with the run."""

import os
import re
import signal

import psutil
import pytest

import chronosim
from tests.runs.helpers import PATIENCE, assert_same_rows, gone, posix_only, run, started, wait_for

PLUGIN = """
import logging, multiprocessing, os, random, subprocess, sys, time
import numpy, chronosim

def double(number):
    return 2 * number

class Mine(chronosim.Strategy):
    name = "mine"
    def choose(self, view):
        actions = view.legal_actions()
        {}
"""
ONE_GAME = ("--players", 2, "--games", 1)


def mine(folder, body, name="mine.py"):
    (folder / name).write_text(PLUGIN.format(body), encoding="utf-8")
    return "--plugin", folder / name, "--strategy", "mine"


def test_global_generators_and_the_folder_start_afresh_in_each_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deep" / "deep").mkdir(parents=True)
    dice = "actions[(random.randrange(99) + numpy.random.randint(99) + len(os.getcwd())) % len(actions)]"
    flags = (*mine(tmp_path, f"os.path.isdir('deep') and os.chdir('deep'); return {dice}"), "--players", 2)
    run("whole", *flags, "--games", 6)
    run("halves", *flags, "--games", 3)
    run("halves", "--resume", "--games", 6)
    assert_same_rows(tmp_path / "halves", tmp_path / "whole")
    seats = chronosim.open_run("whole").results.filter(deal=5).collect()
    text = run("unused", *flags, "--one-game", seats["seed"][0]).stdout
    assert [int(ecus) for ecus in re.findall(r"(\d+) écus", text)] == seats["ecus"].to_list()
    assert os.getcwd() == str(tmp_path)  # noqa: PTH109


@pytest.mark.parametrize("how", [("--no-report", "--games", 1), ("--one-game", 1)], ids=["run", "one game"])
def test_a_plugin_may_have_a_pool_and_what_it_prints_is_no_result(tmp_path, how):
    body = """if view.round == 1:
            with multiprocessing.get_context([None, "spawn"][view.seat]).Pool(1) as pool:
                print("doubled", pool.map(double, [21]))
            os.system("echo from a child")
        return "end\""""
    with started("run", *mine(tmp_path, body), "--players", 2, *how, cwd=tmp_path) as process:
        out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, err
    assert (err.count("doubled [42]"), err.count("from a child")) == (2, 2)
    assert "doubled" not in out
    assert "child" not in out


@posix_only
@pytest.mark.parametrize(
    ("ending", "own_session"), [("timeout", True), ("SIGINT", True), ("SIGKILL", False), ("one game", True)]
)
def test_no_child_of_a_plugin_outlives_the_run(tmp_path, ending, own_session):
    body = f"""child = subprocess.Popen(["sleep", "300"], start_new_session={own_session})
        os.symlink(str(child.pid), "child")
        child.wait()"""
    flags = {"timeout": ("--timeout", 1), "one game": ("--one-game", 1)}.get(ending, ())
    with started("run", *mine(tmp_path, body, "score_table.py"), *ONE_GAME, *flags, cwd=tmp_path) as process:
        wait_for((tmp_path / "child").is_symlink)
        child = psutil.Process(int((tmp_path / "child").readlink().name))
        if ending != "timeout":
            wait_for(lambda: process.status() == psutil.STATUS_SLEEPING)  # Python misses a signal just before a wait
            process.send_signal(getattr(signal, ending, signal.SIGINT))
        _, message = process.communicate(timeout=PATIENCE)
        wait_for(lambda: gone(child))
    if ending in ("timeout", "one game"):
        assert re.search(r'Traceback.*\n  File ".*score_table.py", line 14, in choose', message)


@posix_only
@pytest.mark.parametrize("name", ["my_worker.py", "playing.py", "café.py"])
def test_a_crash_shows_the_plugins_line_whatever_its_file_is_called(tmp_path, name):
    message = run(tmp_path / "run", *mine(tmp_path, "os.abort()", name), *ONE_GAME, code=3).stderr
    assert f'{name}", line 12, in choose' in message
