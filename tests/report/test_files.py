"""A report is written whole or not at all, and removes nothing."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.report.reports import files, reported
from tests.runs.helpers import invoke


def test_a_report_removes_no_file(tmp_path):
    folder = reported(tmp_path, "players = 2\ngames = 2")
    shutil.copy(folder / "report" / "figures" / "boards-1-1.svg", folder / "report" / "figures" / "boards-9-1.svg")
    before = files(folder / "report")
    invoke("report", folder)
    assert files(folder / "report") == before


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
def test_a_report_that_fails_half_way_leaves_the_old_one_even_under_a_notebook(tmp_path):
    import resource

    folder = reported(tmp_path, "players = 2\ngames = 2")
    for path in (folder / "report").rglob("*.*"):
        path.write_bytes(b"old " + path.read_bytes())
    before = files(folder / "report")
    failed = subprocess.run(
        [sys.executable, "-m", "chronosim", "report", folder],
        env=os.environ | {"MPLBACKEND": "no_such_backend"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert failed.returncode == 3
    assert "index.html" in failed.stderr
    assert files(folder / "report") == before


def test_a_csv_file_that_a_spreadsheet_holds_open_is_named_and_nothing_is_replaced(tmp_path, monkeypatch):
    folder = reported(tmp_path, "players = 2\ngames = 2")
    for path in (folder / "report").rglob("*.*"):
        path.write_bytes(b"old " + path.read_bytes())
    before, replace = files(folder / "report"), os.replace

    def as_on_windows(source, target):
        if "effects.csv" in (Path(source).name, Path(target).name):
            raise PermissionError(errno.EACCES, "The process cannot access the file")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert "effects.csv" in invoke("report", folder, code=3).stderr
    assert files(folder / "report") == before
