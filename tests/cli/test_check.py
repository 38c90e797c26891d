"""`chronosim check` from the command line, on real games of `random`."""

import json
import re
import runpy
import shutil
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tomli_w

from chronosim.gate import SUFFIX, Check, Gate, read_baseline
from chronosim.report import check_output
from chronosim.stats import Verdict
from chronosim.studies import study_from_flags
from tests.metrics.invented_games import Invented, study_of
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
GIFT = """
import chronosim, polars as pl

class Gift(chronosim.HouseRule):
    name = "gift"
    ecus: int = 1

    def before_turn(self, table):
        table.pay(table.seat, self.ecus)

gifts = chronosim.Metric("gifts", table="results", count=pl.col("house_ecus").max())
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
    assert text.splitlines()[-1] == "Balance check passed. Targets and metrics: 2 met and 3 within tolerance."
    assert re.search(r"win_seat_0 +[\d.]+ percentage points", text.partition("could have hidden")[2])
    assert "on seed 77" in text
    assert "played 6,400 games" not in text
    assert list(junit_cases(tmp_path / "out" / "junit.xml").values()) == [None] * 5
    assert "Balance check passed" in (tmp_path / "out" / "summary.md").read_text(encoding="utf-8")
    assert baseline.read_bytes() == before


def test_a_real_change_fails_and_says_what_moved_and_what_differs(study, tmp_path):
    junit, summary = tmp_path / "new" / "results.xml", tmp_path / "new" / "comment.md"
    text = check(study, "--set", "start_ecus=20", "--junit", junit, "--summary", summary, code=1).stdout
    assert re.search(r"\(ecus_round_1\) +2 players", text.partition("more than their tolerance:")[2])
    assert "start_ecus = 20 (was 4)" in text
    assert text.splitlines()[-1].startswith("Balance check FAILED")
    assert junit_cases(junit)["ecus_round_1"] == "failure"
    assert junit_cases(junit)["win_seat_0"] != "failure"
    page = summary.read_text(encoding="utf-8")
    assert "(ecus_round_1) | 2 players |" in page
    assert "start_ecus = 20 (was 4)" in page
    invoke(*offered_command(next(line for line in text.splitlines() if line.endswith("--update"))))
    assert "What differs" not in check(study, "--set", "start_ecus=20").stdout


@pytest.mark.parametrize(("flags", "code", "tag"), [((), 0, "skipped"), (("--strict",), 1, "failure")])
def test_what_is_undecided_is_listed_with_its_games_and_fails_only_when_strict(study, tmp_path, flags, code, tag):
    text = check(study, "--games", 40, "--junit", tmp_path / "j.xml", *flags, code=code).stdout
    assert "(win_seat_0)" in text.partition("too few to decide these:")[2]
    advised = next(line for line in text.splitlines() if "--games" in line and "--update" not in line)
    assert "check passed." in invoke(*offered_command(advised), "--workers", 1).stdout
    assert ("FAILED under --strict" if flags else "passed in part") in text.splitlines()[-1]
    assert junit_cases(tmp_path / "j.xml")["win_seat_0"] == tag


def test_targets_alone_need_no_baseline_and_a_missed_one_fails(tmp_path):
    study = tmp_path / "targets.toml"
    target = '[[target]]\nmetric = "win_seat_0"\nplayers = [2]\nmin = 0.9\n'
    study.write_text(f'players = [2]\nstrategies = ["random"]\n[check]\nmetrics = []\n{target}', encoding="utf-8")
    text = check(study, code=1).stdout
    assert "at least 90%" in text.partition("These have missed their target")[2]
    assert "--update" not in text
    assert list(tmp_path.iterdir()) == [study]


@pytest.mark.parametrize(
    "flags",
    [
        "--summary gate.toml",
        "--junit gate.baseline.json",
        "--junit both --summary ./both",
        "--update --baseline gate.toml",
        "--update --baseline notes.json",
        "--update --baseline needs.json",
        "--junit notes.json",
        "--out .",
    ],
)
def test_no_result_replaces_an_input_or_another_result(study, monkeypatch, flags):
    monkeypatch.chdir(study.parent)
    Path("notes.json").write_text('{"format": 1}', encoding="utf-8")
    Path("needs.json").write_text('{"dependencies": {"chronosim": "*"}}', encoding="utf-8")
    Path("summary.md").write_text("# My notes", encoding="utf-8")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert "Give another" in check(study, *flags.split(), code=2).stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_its_own_results_are_replaced_and_a_step_s_summary_is_added_to(study, tmp_path, monkeypatch):
    for _ in range(2):
        check(study, "--games", 100, "--out", tmp_path / "out")
    (tmp_path / "step").write_text("My notes\n", encoding="utf-8")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "step"))
    check(study, "--games", 100, "--summary", tmp_path / "step")
    assert (tmp_path / "step").read_text("utf-8") == f"My notes\n{(tmp_path / 'out' / 'summary.md').read_text('utf-8')}"


def test_a_study_that_names_no_players_keeps_its_baseline_s_and_without_one_takes_master(
    study, baseline, default_player
):
    study.write_text(STUDY.replace('strategies = ["random"]', ""), encoding="utf-8")
    assert "gate: random played" in check(study).stdout
    assert "games of random" in check(study, "--update", "--dry-run").stdout
    assert "games of greedy" in check(study, "--update", "--dry-run", "--strategy", "greedy").stdout
    named = study.with_name("named.toml")
    named.write_text(STUDY.replace('strategies = ["random"]', 'tables = [["greedy"]]'), encoding="utf-8")
    assert "games of greedy" in check(named, "--baseline", baseline, "--update", "--dry-run").stdout
    baseline.unlink()
    assert "games of master:effort=1" in check(study, "--update", "--dry-run").stdout


def test_a_changed_player_is_exit_2_with_the_command_that_updates(study, baseline):
    baseline.write_text(baseline.read_text("utf-8").replace('"random": "1"', '"random": "0"'), encoding="utf-8")
    message = check(study, code=2).stderr
    assert "That player has changed" in message
    assert offered_command(message) == ["check", str(study), "--update"]


def test_a_rule_that_changes_only_who_wins_has_been_met(study):
    text = check(study, "--plugin", "tie_break", "--set", "house.tie_break=true").stdout
    assert "house.tie_break = " in text
    assert "never met" not in text


def test_other_strategies_and_another_version_are_named(study, baseline):
    baseline.write_text(json.dumps(json.loads(baseline.read_bytes()) | {"chronosim": "0.0.1"}), encoding="utf-8")
    text = check(study, "--strategy", "greedy", "--dry-run").stdout
    assert "the strategies are greedy (were random)" in text
    assert "(was 0.0.1)" in text


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, ("--players", "2,3"), 'has no games of "baseline" with 3 players'),
        (None, ("--vary", "cubes=9"), 'has no games of "cubes=9"'),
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
    assert "No such option '--resume'" in check(study, "--resume", code=2).stderr
    assert "--update checks nothing" in check(study, "--update", "--out", study.parent, code=2).stderr
    assert "cannot be written" in check(study, "--junit", study / "results.xml", code=2).stderr


def test_an_update_keeps_what_it_did_not_play_and_is_advised_without_the_flags_that_narrow(tmp_path):
    study = tmp_path / "two.toml"
    study.write_text('players = [2, 3]\ngames = 50\nstrategies = ["random"]\n[check]\nmetrics = ["ecus"]', "utf-8")
    check(study, "--update")
    text = check(study, "--players", 2, "--games", 20, "--set", "start_ecus=99", code=1).stdout
    advised = next(line for line in text.splitlines() if line.endswith("--update"))
    assert offered_command(advised) == ["check", str(study), "--set", "start_ecus=99", "--update"]
    check(study, "--players", 2, "--set", "start_ecus=99", "--update")
    assert "start_ecus = 4 (was 99), in baseline at 2 players" in check(study, "--dry-run").stdout


def test_a_check_that_decides_nothing_is_exit_2_and_no_baseline_is_written_that_could_not_fail(study, tmp_path):
    text = check(study, "--games", 9, "--set", "bonus.faith=99", "--junit", tmp_path / "j.xml", code=2).stdout
    assert text.splitlines()[-1] == "Balance check decided nothing, so it has not passed."
    assert "games should decide" in text
    assert junit_cases(tmp_path / "j.xml")["something is decided"] == "failure"
    assert "a baseline of 8 deals could never fail" in check(study, "--games", 2, "--update", code=2).stderr


def test_a_changed_rule_that_no_game_met_is_named_and_fails_only_when_strict(study):
    sets = ["--set", "bonus.military=5", "--set", "buildings.abbey.stock=8", "--set", "cost.demolish=2"]
    text = check(study, *sets).stdout
    assert "of bonus.military and buildings.abbey.stock, since these games never met" in " ".join(text.split())
    assert text.splitlines()[-1].startswith("Balance check passed in part.")
    check(study, *sets[:2], "--strict", code=1)


def test_a_house_rule_and_a_plugin_s_metric_are_checked_like_any_other(study, tmp_path):
    (tmp_path / "gift.py").write_text(GIFT, encoding="utf-8")
    study.write_text(STUDY.replace('"cards_played", ', '"cards_played", "gifts", '), encoding="utf-8")
    plugin = ("--plugin", tmp_path / "gift.py", "--games", 100)
    check(study, *plugin, "--update")
    text = check(study, *plugin, "--set", "house.gift=true", code=1).stdout
    assert re.search(r"[Gg]ifts.* 2 players +7.* of 0", text)
    assert "nothing of house.gift" in check(study, *plugin, "--set", "house.gift.ecus=0").stdout


def test_failures_and_the_verdict_fit_the_last_screen_and_the_files_fit_their_readers(tmp_path):
    text = "games = 100\nplayers = [2, 3]\n[vary]\ncubes = [20, 21, 22, 23, 24]\nhand_size = [2, 3, 4, 5, 6]"
    gate, before = Gate(study_of(tmp_path, text)), Invented(lambda name, setup, rng, n, _: rng.binomial(1, 0.1, n))
    outcome = Check(gate, gate.record(before))
    outcome.carry_out(Invented(lambda name, setup, rng, n, _: rng.binomial(1, 0.8, n)))
    assert len(outcome.found(Verdict.BEYOND)) > 3000
    screen = check_output.terminal(outcome, lambda **_: "chronosim check --update").splitlines()[-24:]
    assert "These have missed their target, or changed by more than their tolerance:" in screen
    assert screen[-1].startswith("Balance check FAILED")
    summary = check_output.summary(outcome, lambda **_: "chronosim check --update")
    assert len(summary.encode()) < 65_536
    assert all(words in summary for words in ("more than their tolerance", "--update", "too long for this summary"))
    root = ElementTree.fromstring(check_output.junit(outcome))
    assert set(root.attrib) == {"tests", "failures", "errors"}
    assert int(root[0].get("failures")) == len(root.findall(".//failure")) == len(outcome.found(Verdict.BEYOND))


def test_the_shipped_baseline_has_every_table_and_metric_of_the_published_game():
    gate = Gate(study_from_flags("ci"))
    baseline = read_baseline(gate.study.path.with_suffix(SUFFIX))
    assert gate.tables[0].table.strategies == ("master:effort=1",)
    for each in gate.tables:
        for players in (2, 3, 4, 5):
            record = baseline[each.table.label, players]
            assert record.table.rules == each.table.rules
            revisions = {name: record.figures.revisions.get(name, 1) for name in record.figures.measures()}
            assert revisions == {name: metric.revision for name, metric in gate.metrics(each, players).items()}
    assert record.figures.measures()["large_renovations"].value > 0.05


def test_the_shipped_gate_sees_the_rules_that_most_games_do_not_show(tmp_path):
    """Its last table is played as a study of its own, with a baseline of this build."""
    table = tomllib.loads((ROOT / "configs" / "ci.toml").read_text(encoding="utf-8"))["check"]["table"][-1]
    guarded = {"metrics": ["bonus", "equal_powers"], "spread_tolerance": table.pop("spread_tolerance")}
    study = tmp_path / "reason.toml"
    keys = {"players": 5, "games": 40, "check": guarded | {"baseline_factor": 2}}
    study.write_text(tomli_w.dumps(table | keys), encoding="utf-8")
    check(study, "--update")
    text = check(study, "--set", "readings.power_by=era", "--set", "bonus.civil=1", "--no-report", code=1).stdout
    assert text.splitlines()[-1] == "Balance check FAILED. Targets and metrics: 2 changed."


def test_the_gate_can_be_measured(study, capsys):
    sizes = ["--pool=0.5", "--checks=5", "--workers=1", "--keys", "bonus.civil", "start_ecus"]
    runpy.run_path(str(ROOT / "scripts" / "measure_gate.py"))["main"]([str(study), *sizes])
    alarms, start, civil = capsys.readouterr().out.splitlines()
    assert "0 of 5 checks failed" in alarms
    assert "fails on ecus_round_1" in start
    assert civil == "bonus.civil: 1 does not fail; 4 does not fail"
