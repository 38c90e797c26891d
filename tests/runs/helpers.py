"""Running chronosim as its users do, and a plugin that misbehaves to order."""

import contextlib
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from chronosim import open_run
from chronosim.cli.main import main

PLUGIN = Path(__file__).parent / "moody.py"
FORMAT_1 = Path(__file__).parent / "format-1"  # never write this again: every later version must open it
TOLL = Path(__file__).parent / "toll.py"
MOODY = ("--plugin", PLUGIN, "--strategy", "moody")
PATIENCE = 60  # seconds; only a test that is failing waits this long

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")


def invoke(*words, code=0, env=None):
    """Run a command in this process. Its workers are real processes all the same."""
    result = CliRunner().invoke(main, [str(word) for word in words], env=env, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def run(out, *words, code=0, env=None):
    return invoke("run", "--out", out, "--no-report", "--workers", 1, *words, code=code, env=env)


@contextlib.contextmanager
def started(*words, env=None, module="chronosim", **options):
    """A process in a group of its own, which is gone when the block ends."""
    command = [sys.executable, "-m", module, *map(str, words)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}
    with psutil.Popen(command, env=environment, encoding="utf-8", start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                for each in [*process.children(recursive=True), process]:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        each.kill()


def offered_command(message):
    """The words after `chronosim` in the command that a message ends with."""
    program, *words = shlex.split(message.strip().splitlines()[-1], posix=os.name == "posix")
    assert program == "chronosim"
    return words


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def parts(folder):
    return sorted((folder / "results").glob("*.parquet"))


def has_saved(folder):
    with contextlib.suppress(FileNotFoundError):
        return (folder / "journal.jsonl").read_bytes().endswith(b"\n")


def snapshot(folder, pattern="*"):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob(pattern) if path.is_file()}


def assert_same_rows(folder, reference):
    """Row for row and in order; and no file lies about that would give a direct reader any others."""
    ours, theirs = open_run(folder), open_run(reference)
    for table in ("results", "turns", "actions"):
        assert_frame_equal(getattr(ours, table).collect(), getattr(theirs, table).collect())
        assert len(list((folder / table).iterdir())) == len(ours.manifest.parts)
