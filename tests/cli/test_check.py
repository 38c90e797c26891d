"""`chronosim check` from the command line, on real games of `random`."""

import json
import re
import runpy
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from chronosim.gate.gate import Gate
from chronosim.studies.load import load_study
from tests.runs.helpers import PLUGIN, invoke, offered_command

ROOT = Path(__file__).parents[2]
STUDY = """
players = [2]
games = 400
strategies = ["random"]

[check]
metrics = ["ecus_round_1", "cards_played", "win_seat_0"]
tolerance = { ecus_round_1 = 0.5, cards_played = 2, win_seat_0 = 0.2 }

[[target]]
fair_seats = 0.25
"""


def check(study, *words, code=0):
    return invoke("check", study, "--workers", 1, "--quiet", *words, code=code)


def junit_cases(file):
    """By name, the tag of each case's outcome, or None where it passed."""
    cases = ElementTree.parse(file).iter("testcase")
    return {case.get("name"): next((child.tag for child in case), None) for case in cases}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "gate.toml").write_text(STUDY, encoding="utf-8")
    check(folder / "gate.toml", "--update")
    return folder


@pytest.fixture
def study(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "my [game] é") / "gate.toml"


@pytest.fixture
def baseline(study):
    return study.with_name("gate.baseline.json")


def test_a_missing_baseline_is_mended_by_the_command_offered_which_leaves_out_the_change_being_tried(study, baseline):
    before = baseline.read_bytes()
    baseline.unlink()
    message = check(study, "--set", "cost.travel=3", code=2).stderr
    assert "gate.baseline.json is missing" in message
    invoke(*offered_command(message))
    assert baseline.read_bytes() == before
    assert json.loads(before)["variants"][0]["counts"][0]["games"] == 1600


def test_unchanged_rules_pass_on_another_seed_and_stop_early(study, baseline, tmp_path):
    before = baseline.read_bytes()
    text = check(study, "--seed", 77, "--games", 6400, "--strict", "--out", tmp_path / "out").stdout
    assert text.splitlines()[-1] == "Balance check passed. Targets: 2 met. Metrics: 3 within tolerance."
    assert "could have hidden" in text
    assert "on seed 77" in text
    assert "played 6,400 games" not in text
    assert list(junit_cases(tmp_path / "out" / "junit.xml").values()) == [None] * 5
    assert "Balance check passed" in (tmp_path / "out" / "summary.md").read_text(encoding="utf-8")
    assert baseline.read_bytes() == before


def test_a_real_change_fails_and_says_what_moved_and_what_differs(study, tmp_path):
    junit, summary = tmp_path / "new" / "results.xml", tmp_path / "new" / "comment.md"
    text = check(study, "--set", "start_ecus=20", "--junit", junit, "--summary", summary, code=1).stdout
    assert "2 players: ecus_round_1 was " in text.partition("Failed:")[2]
    assert "start_ecus = 20 (was 4)" in text
    assert text.splitlines()[-1].startswith("Balance check FAILED")
    assert junit_cases(junit)["ecus_round_1"] == "failure"
    assert junit_cases(junit)["win_seat_0"] != "failure"
    page = summary.read_text(encoding="utf-8")
    assert "| ecus_round_1 | 2 players |" in page
    assert "start_ecus = 20 (was 4)" in page
    invoke(*offered_command(next(line for line in text.splitlines() if line.endswith("--update"))))
    assert "are the baseline's." in check(study, "--set", "start_ecus=20").stdout


@pytest.mark.parametrize(("flags", "code", "tag"), [((), 0, "skipped"), (("--strict",), 1, "failure")])
def test_what_is_undecided_is_listed_with_its_games_and_fails_only_when_strict(study, tmp_path, flags, code, tag):
    text = check(study, "--games", 20, "--junit", tmp_path / "j.xml", *flags, code=code).stdout
    undecided = text.partition("Undecided:")[2]
    assert "needs about" in next(line for line in undecided.splitlines() if "win_seat_0 was" in line)
    assert ("FAILED under --strict" in text) == bool(flags)
    assert junit_cases(tmp_path / "j.xml")["win_seat_0"] == tag


def test_targets_alone_need_no_baseline_and_a_missed_one_fails(tmp_path):
    study = tmp_path / "targets.toml"
    target = '[[target]]\nmetric = "win_seat_0"\nplayers = [2]\nmin = 0.9\n'
    study.write_text(f'players = [2]\nstrategies = ["random"]\n[check]\nmetrics = []\n{target}', encoding="utf-8")
    text = check(study, code=1).stdout
    assert "the target is at least 90%" in text.partition("Failed:")[2]
    assert "--update" not in text
    assert list(tmp_path.iterdir()) == [study]


def test_other_strategies_and_another_version_are_named(study, baseline):
    baseline.write_text(json.dumps(json.loads(baseline.read_bytes()) | {"chronosim": "0.0.1"}), encoding="utf-8")
    text = check(study, "--strategy", "greedy", "--dry-run").stdout
    assert 'strategies = ["greedy"] (was ["random"])' in text
    assert "(was 0.0.1)" in text


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, ("--players", "2,3"), "has no games with 3 players"),
        (None, ("--vary", "cubes=9"), 'has no variant "cubes=9"'),
        ("<<<<<<< HEAD\n{}", (), "has merge conflicts"),
        ('{"format": 99}', (), "has format 99"),
        ('{"format": 1}', (), "is damaged"),
    ],
)
def test_an_unfitting_baseline_is_exit_2_with_the_command_that_mends_it(study, baseline, content, flags, cause):
    if content:
        baseline.write_text(content, encoding="utf-8")
    message = check(study, *flags, code=2).stderr
    assert cause in message
    assert sorted(offered_command(message)) == sorted(["check", str(study), *flags, "--update"])


def test_a_broken_plugin_is_exit_3_and_leaves_the_baseline_as_it_was(study, baseline):
    before = baseline.read_bytes()
    message = check(study, "--update", "--plugin", PLUGIN, "--strategy", "moody:fault=raise", code=3).stderr
    assert "too many swords" in message
    assert "--one-game" in offered_command(message)
    assert baseline.read_bytes() == before


def test_bad_flags_are_refused_before_any_game(study):
    assert "needs a STUDY" in invoke("check", code=2).stderr
    assert "nothing to --resume" in check(study, "--resume", code=2).stderr
    assert "--update checks nothing" in check(study, "--update", "--out", study.parent, code=2).stderr
    assert "cannot be written" in check(study, "--junit", study / "results.xml", code=2).stderr


def test_the_shipped_gate_guards_every_player_count_with_greedy():
    gate = Gate(load_study("ci"))
    (arm,) = gate.study.arms
    assert (gate.study.players, arm.strategies) == ((2, 3, 4, 5), ("greedy",))
    assert all(len(gate.guarded(arm, players)) > 50 for players in gate.study.players)


@pytest.mark.parametrize("block", range(3))
def test_the_manual_s_studies_can_be_checked(block, tmp_path):
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "check.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "house.toml").touch()
    (tmp_path / "balance.toml").write_text(blocks[block], encoding="utf-8")
    assert "Would play" in check(tmp_path / "balance.toml", "--update", "--dry-run").stdout


def test_the_gate_s_measurement_fills_its_place_in_the_manual(study, tmp_path):
    page = shutil.copyfile(ROOT / "docs" / "check.md", tmp_path / "check.md")
    sizes = ["--pool=300", "--changed-pool=100", "--baselines=2", "--checks=5", "--changed-checks=3", "--workers=1"]
    runpy.run_path(str(ROOT / "scripts" / "measure_gate.py"))["main"]([str(study), *sizes, f"--into={page}"])
    text = page.read_text(encoding="utf-8")
    assert "**0 of 5** checks failed" in text
    assert "| `start_ecus.2p.0` from 4 to 9 | 2 | 3 of 3 |" in text
    assert text.count("| none (the control) |") == 1
    assert "## In your own repository" in text
