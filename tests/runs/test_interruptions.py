import errno
import os
import signal
from pathlib import Path

import psutil
import pytest

import chronosim
from tests.runs.helpers import (
    PATIENCE,
    assert_same_rows,
    gone,
    has_saved,
    invoke,
    offered_command,
    posix_only,
    run,
    snapshot,
    started,
    wait_for,
)


def playing(study, folder, marks, **env):
    """The study on a worker that leaves its process id in `marks` once it has played 24 games, a first chunk."""
    marks.mkdir()
    env = {"MOODY_MARKS": str(marks), "MOODY_AFTER": "24", **env}
    return started("run", *study, "--out", folder, "--no-report", "--workers", 1, env=env)


def marked(marks):
    return [psutil.Process(int(mark.name)) for mark in wait_for(lambda: list(marks.iterdir()))]


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_no_worker_and_resumes_to_the_same_rows(study, unbroken, tmp_path, how):
    folder = tmp_path / "my run"
    with playing(study, folder, tmp_path / "marks", MOODY_STUCK="1") as process:
        marked(tmp_path / "marks")
        wait_for(lambda: has_saved(folder))
        children = process.children(recursive=True)
        assert "another run is using" in run(folder, *study, "--resume", code=2).stderr
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))  # Ctrl-C goes to the group
        _, message = process.communicate(timeout=PATIENCE)
        wait_for(lambda: all(map(gone, children)))
    saved = snapshot(folder, "*.parquet")
    assert chronosim.open_run(folder).results.collect()["game"].n_unique() == 24
    if how == "SIGKILL":
        assert "unfinished" in invoke("report", folder).stdout.lower()
        run(folder, *study, "--resume")
    else:
        assert process.returncode == 130
        assert "Traceback" not in message
        invoke(*offered_command(message))
    assert saved.items() <= snapshot(folder, "*.parquet").items()
    assert_same_rows(folder, unbroken)


@posix_only
def test_ctrl_c_while_workers_start_is_as_quiet(study, tmp_path):
    with started("run", *study, "--out", tmp_path, "--workers", 2, env={"MOODY_SLEEP": "9"}) as process:
        wait_for(lambda: len(process.children()) > 1)
        os.killpg(process.pid, signal.SIGINT)
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert "Traceback" not in message
    assert "--resume" in offered_command(message)


def test_slow_games_are_saved_long_before_their_chunk_ends(study, tmp_path):
    with playing(study, tmp_path / "run", tmp_path / "marks", MOODY_AFTER="0", MOODY_SLEEP="1.3"):
        wait_for(lambda: has_saved(tmp_path / "run"))
    assert len(chronosim.open_run(tmp_path / "run").manifest.parts[0].games) <= 2


def test_a_worker_killed_from_outside_is_replaced(study, unbroken, tmp_path):
    gate = tmp_path / "gate"
    gate.touch()
    with playing(study, tmp_path / "run", tmp_path / "marks", MOODY_GATE=str(gate)) as process:
        marked(tmp_path / "marks")[0].kill()
        gate.unlink()
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    assert "another will play its games again" in message
    assert_same_rows(tmp_path / "run", unbroken)


@posix_only
def test_a_file_size_limit_ends_the_run_and_it_resumes(study, unbroken, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    with started("run", *study, "--out", tmp_path, "--no-report", preexec_fn=limit) as process:
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 3
    assert "File too large" in message
    assert "Traceback" not in message
    invoke(*offered_command(message))
    assert_same_rows(tmp_path, unbroken)


def test_a_disk_that_stays_full_loses_no_saved_part(study, unbroken, tmp_path, monkeypatch):
    """It fills at the second part's journal line, and then run.json can't be written either."""
    real_open, full = Path.open, []

    def failing_open(path, mode="r", *arguments, **options):
        if mode in ("wb", "ab") and (full or (path.name == "journal.jsonl" and path.exists())):
            full.append(path)
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing_open)
        assert "No space left on device" in run(tmp_path, *study, code=3).stderr
    assert "the other 96 of 120" in run(tmp_path, "--resume").stderr
    assert_same_rows(tmp_path, unbroken)
