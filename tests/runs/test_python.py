"""Studies from a script with no __main__ guard, and from a real Jupyter kernel."""

import subprocess
import sys

import polars as pl
import pytest

import chronosim
from tests.runs.helpers import PATIENCE

CLASSES = """
import chronosim
PLACE = -1

def pick(actions):
    return actions[PLACE]

class Hasty(chronosim.Strategy):
    name = "hasty"
    def choose(self, view):
        return pick(view.legal_actions())

class Gift(chronosim.HouseRule):
    name = "gift"
    def before_turn(self, table):
        table.pay(table.seat, 2)
"""
RUN = """
gift = {{"house.gift": [True]}}
study = chronosim.load_study(None, players=2, games={games}, strategies=[Hasty], plugins=[Gift], vary=gift)
run = chronosim.run_study(study, out="run", workers=1, resume=True, report=False, quiet=True)
print(run.results.collect()["house_ecus"].sum(), run.effects.filter(metric="ecus").height)
"""


def test_a_script_is_run_once_and_another_session_resumes_its_run(tmp_path):
    def session(games, classes=CLASSES):
        (tmp_path / "script.py").write_text(f"print('begun'){classes}{RUN.format(games=games)}", encoding="utf-8")
        return subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)

    first = session(3)
    assert (first.stdout, first.stderr) == ("begun\n84 1\n", "")
    assert session(4).stdout == "begun\n112 1\n"
    assert "has changed" in session(5, CLASSES.replace("-1", "0")).stderr


def test_a_notebook_plays_what_its_cells_now_define(tmp_path):
    from jupyter_client.manager import run_kernel

    def cell(code):
        shown = []
        reply = kernel.execute_interactive(code, output_hook=shown.append, timeout=PATIENCE)["content"]
        return reply.get("evalue") or "".join(each["content"].get("text", "") for each in shown)

    with run_kernel(kernel_name="python3", cwd=str(tmp_path)) as kernel:
        assert cell("import sys; print(sys.prefix)").strip() == sys.prefix
        cell(CLASSES)
        assert cell(RUN.format(games=3)) == "84 1\n"
        cell("PLACE = 99999")
        failure = cell(RUN.format(games=3).replace('"run"', '"other"'))
    assert 'strategy "hasty" in seat 0 raised IndexError' in failure
    assert "line 5, in pick" in failure
    assert "--one-game" not in failure


def test_the_tables_are_the_reports(tmp_path, capsys):
    study = chronosim.load_study(None, players=2, games=12, strategies=["random"], vary={"start_ecus": [9]})
    run = chronosim.run_study(study, tmp_path, workers=1)
    assert isinstance(run, chronosim.Run)
    assert capsys.readouterr().out == ""
    for name in ("metrics", "effects"):
        ours, written = getattr(chronosim.open_run(tmp_path), name), pl.read_csv(tmp_path / "report" / f"{name}.csv")
        assert (ours.columns, ours["metric"].to_list()) == (written.columns, written["metric"].to_list())


@pytest.mark.parametrize("keywords", [{"workers": 0}, {"timeout": 0}, {"resume": True}, {"study": "surcharge"}])
def test_bad_keywords_are_refused_before_any_folder(keywords, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(chronosim.InputError):
        chronosim.run_study(**keywords)
    assert not list(tmp_path.iterdir())
