"""A report is written whole or not at all, and removes nothing but its own figures."""

import os
import shutil
import subprocess
import sys

import pytest

from chronosim.report.page import Figure, Page, Panel, Section
from chronosim.report.render import write_page
from tests.report.reports import files, reported

PANEL = Panel('<svg viewBox="0 0 10 10"></svg>', "nothing")


def page_of(*figures):
    return Page("A page", "", [Section("a", "A", [Figure(name, "", [PANEL]) for name in figures])])


def test_only_the_figures_of_the_last_report_are_removed(tmp_path):
    write_page(page_of("kept", "stale", "redrawn"), tmp_path)
    shutil.copy(tmp_path / "figures" / "stale.svg", tmp_path / "figures" / "effect-copy.svg")
    (tmp_path / "figures" / "redrawn.svg").write_text("<svg/>", encoding="utf-8")
    write_page(page_of("kept"), tmp_path)
    assert {path.stem for path in (tmp_path / "figures").iterdir()} == {"kept", "effect-copy", "redrawn"}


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
