"""`chronosim tune` from the command line, on real games of `random`."""

import csv

import pytest

from chronosim import load_rules, open_run
from tests.cli.test_check import GIFT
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
    assert "The tuned rules meet every target." in result.stdout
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
    assert "Nothing that the search found" in rules.read_text(encoding="utf-8")


def test_it_writes_over_nothing(tuned):
    assert "already holds tuned.toml" in tune(tuned[0].parent, 11, code=2).stderr


def test_a_study_without_a_target_is_refused():
    assert "needs a STUDY" in invoke("tune", code=2).stderr
    assert "no [[target]]" in invoke("tune", "styles", "--vary", "cost.travel=0,2", "--dry-run", code=2).stderr


@pytest.mark.parametrize(
    ("name", "said"),
    [("fair-seats", "4 players: 2,401 candidates"), ("even-crowding", "256 candidates"), ("reason", ": 40 cand")],
)
def test_a_dry_run_of_each_shipped_tuning_counts_its_candidates_and_writes_nothing(name, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert said in invoke("tune", name, "--dry-run").stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("metric", "rounds", "last"), [("*", [5, 6], None), ("*", [9], None), ("8", [5, 9], 8)])
def test_targets_follow_the_rounds_that_each_candidate_has(tmp_path, metric, rounds, last):
    head = 'players = 2\ngames = 40\nstrategies = "random"\n[set]\nincome_rounds = [3]'
    study = f'{head}\n[[target]]\nmetric = "leader_wins_round_{metric}"\nmax = 0.7\n[tune.values]\nrounds = {rounds}'
    (tmp_path / "study.toml").write_text(study, encoding="utf-8")
    invoke("tune", tmp_path / "study.toml", "--workers", 1, "--out", tmp_path / "out")
    with (tmp_path / "out" / "report" / "candidates.csv").open(encoding="utf-8-sig", newline="") as file:
        after = [row["metric"] for row in csv.DictReader(file) if row["candidate"] == "after"]
    played = load_rules(tmp_path / "out" / "tuned.toml").rounds
    assert after == [f"leader_wins_round_{number}" for number in ([last] if last else range(1, played))]
    assert not last or played == 9


def test_a_house_rule_s_option_is_tuned_for_a_metric_of_the_study_s_own(tmp_path):
    (tmp_path / "gift.py").write_text(GIFT, encoding="utf-8")
    head = 'players = 2\ngames = 30\nstrategies = "random"\nplugins = "gift.py"'
    metric = '[[metric]]\nname = "given"\ntable = "turns"\ncount = "house_ecus"'
    study = f'{head}\n{metric}\n[[target]]\nmetric = "given"\nmin = 0.5\n[tune.values]\n"house.gift.ecus" = [0, 1, 3]'
    (tmp_path / "study.toml").write_text(study, encoding="utf-8")
    text = invoke("tune", tmp_path / "study.toml", "--workers", 1, "--out", tmp_path / "out", "--no-report").stdout
    assert "house.gift.ecus = 1, which met the targets" in text
    invoke("check", tmp_path / "study.toml", "--rules", tmp_path / "out" / "tuned.toml", "--update", "--dry-run")
