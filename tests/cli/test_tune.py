"""`chronosim tune` from the command line, on real games of `random`."""

import csv
import re
from pathlib import Path

import pytest

from chronosim import load_rules, open_run
from tests.runs.helpers import invoke, run

# Without prices or bonuses, the écus after round 1 are those that the players began with, so the answer is known.
STUDY = """
name = "<b>rich</b> & $famous$"
players = [2]
games = 200
strategies = ["random"]

[set]
cost = { exchange = 0, travel = 0, demolish = 0 }
bonus = { might = 0, faith = 0 }

[[target]]
metric = "ecus_round_1"
min = LEAST

[tune.values]
"start_ecus.2p.0" = [10, 20, 30]
cubes = [20]
"""


def tune(folder, least, *words, code=0):
    (folder / "study.toml").write_text(STUDY.replace("LEAST", str(least)), encoding="utf-8")
    return invoke("tune", folder / "study.toml", "--workers", 1, "--out", folder / "out", *words, code=code)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    return folder / "out", tune(folder, 11)


def test_it_writes_the_smallest_change_that_meets_the_target_and_shows_progress(tuned):
    out, result = tuned
    assert "The tuned rules meet every target on fresh seeds." in result.stdout
    assert "tuning" in result.stderr
    rules = load_rules(out / "tuned.toml")
    assert (rules.at(2)["start_ecus"], rules.at(3)["start_ecus"], rules.cubes, rules.cost.travel) == (
        (20, 4),
        (4,) * 3,
        25,
        0,
    )


def test_run_accepts_tuned_toml_and_gives_the_figure_that_was_reported(tuned, tmp_path):
    out, _ = tuned
    run(tmp_path, "--rules", out / "tuned.toml", "--players", 2, "--strategy", "random", "--games", 20)
    with (out / "report" / "candidates.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["candidate"]: row for row in csv.DictReader(file)}
    assert {"before", "after", "runner-up 1"} <= rows.keys()
    assert (rows["before"]["result"], rows["after"]["result"]) == ("missed", "met")
    assert float(rows["after"]["value"]) == open_run(tmp_path).turns.filter(round=1).collect()["ecus"].mean() == 12


def test_the_report_opens_and_keeps_the_study_s_name_as_text(tuned, page):
    report = tuned[0] / "report"
    page.goto((report / "index.html").as_uri())
    assert "<b>rich</b> & $famous$" in page.inner_text("h1")
    assert all(words in page.inner_text("body") for words in ("before", "after", "runner-up 1"))
    assert "start_ecus.2p = " in (report / "report.md").read_text(encoding="utf-8")


def test_when_nothing_meets_the_target_it_says_so_and_gives_the_nearest(tmp_path):
    text = tune(tmp_path, 50, "--no-report").stdout
    assert "Nothing that the search found meets the targets with 2 players" in text
    (rules,) = (tmp_path / "out").iterdir()
    assert load_rules(rules).at(2)["start_ecus"] == (30, 4)
    assert "come nearest" in rules.read_text(encoding="utf-8")


def test_it_writes_over_nothing(tuned):
    assert "already holds tuned.toml" in tune(tuned[0].parent, 11, code=2).stderr


def test_a_study_without_a_target_is_refused():
    assert "needs a STUDY" in invoke("tune", code=2).stderr
    assert "no [[target]]" in invoke("tune", "surcharges", "--dry-run", code=2).stderr


@pytest.mark.parametrize(
    ("name", "said"), [("fair-seats", "4 players: 2,401 candidates"), ("even-crowding", "65,536 candidates")]
)
def test_a_dry_run_of_each_shipped_tuning_counts_its_candidates_and_writes_nothing(name, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert said in invoke("tune", name, "--dry-run").stdout
    assert list(tmp_path.iterdir()) == []


def test_the_manual_s_study_can_be_tuned(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "tune.md").read_text(encoding="utf-8")
    (tmp_path / "seats.toml").write_text(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[0], encoding="utf-8")
    assert "108 candidates" in invoke("tune", tmp_path / "seats.toml", "--dry-run").stdout
