"""The baseline file."""

import json
from pathlib import Path

import pytest

import chronosim
from chronosim import InputError
from chronosim.bots import BUILT_IN
from chronosim.gate import Check, Gap, players_of
from chronosim.gate.baseline import read_baseline, write_baseline
from chronosim.gate.gate import Gate
from chronosim.report.check import differences
from chronosim.stats import Verdict
from tests.metrics.invented_games import Invented, check, moves, study_of

STUDY = 'players = [2, 4]\ngames = 100\n[check]\nmetrics = ["ecus", "win_seat_*", "ecus_round_*"]\n'
STUDY_OF_4 = 'players = 4\n[check]\nmetrics = "ecus"'
FORMAT_1 = """{"format": 1, "chronosim": "0.0.9", "seed": 1, "plugins": {"mine.py": "00"}, "variants": [
 {"name": "baseline", "strategies": ["mine"], "rules": {"cost.travel": 2}, "counts": [
  {"players": 4, "games": 400, "deals": 400, "metrics": {
   "4p ecus": {"value": 40.5, "spread": 6.0, "grain": 0.25}, "4p contested_share": null}}]}]}"""
FORMAT_2 = """{"format": 2, "chronosim": "0.1.0", "seed": 1, "plugins": {}, "variants": [
 {"name": "baseline", "strategies": ["random"], "rules": {}, "counts": [
  {"players": 2, "games": 400, "deals": 400, "metrics": {"2p ecus": {"value": 4, "spread": 2, "grain": 0.5}}}]},
 {"name": "baseline", "strategies": ["random"], "chronosim": "0.0.9", "plugins": {"mine.py": "00"},
  "rules": {"cubes": 9}, "counts": [
  {"players": 4, "games": 8, "deals": 8, "metrics": {"4p ecus": {"value": 3, "spread": null, "grain": 0.25}}}]}]}"""
FORMAT_3 = """{"format": 3, "chronosim": "0.2.0", "seed": 1, "plugins": {}, "variants": [
 {"name": "baseline", "strategies": ["master:effort=1"], "revisions": {"master:effort=1": "2 0123456789ab"},
  "rules": {}, "counts": [{"players": 4, "games": 400, "deals": 400, "revisions": {"crowding": 2}, "metrics": {
   "4p ecus": {"value": 40, "spread": 6, "grain": 0.25},
   "4p crowding": {"value": 0.3, "spread": 0.1, "grain": 0.003}}}]}]}"""


def play():
    return Invented(lambda name, setup, rng, n, _: rng.binomial(1, 0.3, n))


@pytest.fixture
def path(tmp_path):
    write_baseline(Gate(study_of(tmp_path, STUDY)).record(play()), 1, tmp_path / "b.json")
    return tmp_path / "b.json"


def test_it_reads_back_as_it_was_recorded_with_a_line_for_each_metric(tmp_path, path):
    recorded, read = Gate(study_of(tmp_path, STUDY)).record(play()), read_baseline(path)
    assert read == recorded
    assert {(record.figures.games, record.figures.deals) for record in read.values()} == {(400, 400)}
    assert read["baseline", 4].figures.measures()["ecus"] == pytest.approx((0.3, 0.21**0.5, 1, 400, 400), abs=0.05)
    (line,) = (line for line in path.read_text(encoding="utf-8").splitlines() if '"4p win_seat_3"' in line)
    assert list(json.loads(f"{{{line.rstrip(',')}}}")["4p win_seat_3"]) == ["value", "spread", "grain"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_stays_readable_and_says_what_differs(tmp_path, encoding):
    (tmp_path / "b.json").write_text(FORMAT_1, encoding=encoding, newline="\r\n")
    baseline = read_baseline(tmp_path / "b.json")
    measures = baseline["baseline", 4].figures.measures()
    assert (measures["ecus"].value, measures["ecus"].spread, measures["contested_share"]) == (40.5, 6, None)
    *lines, version = differences(Check(Gate(study_of(tmp_path, STUDY_OF_4)), baseline))
    assert lines == [
        "cost.travel = 1 (was 2)",
        "the strategies are random (were mine)",
        "the plugin mine.py is gone",
    ]
    assert version.endswith("(was 0.0.9)")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 4', "has format 4, from chronosim 0.0.9"),
        ('"format": 1,', "", "is not a chronosim baseline"),
        ("}}]}]}", "", "is not valid JSON"),
        ('"seed": 1,', "\n<<<<<<< HEAD\n", "has merge conflicts"),
        ("40.5", "NaN", "is damaged"),
        ("6.0", '"6"', "is damaged"),
        ('"games": 400', '"games": 0', "is damaged"),
        ("cost.travel", "cost.trouble", "is damaged"),
        (
            '"cost.travel": 2',
            f'"map": {json.dumps(str(Path(chronosim.__file__).parent / "rules/maps/lakes.txt"))}',
            "is damaged",
        ),
    ],
)
def test_a_spoilt_file_says_what_is_wrong(tmp_path, old, new, message):
    (tmp_path / "b.json").write_text(FORMAT_1.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_baseline(tmp_path / "b.json")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (STUDY, {"players": "2-4"}, 'has no games of "baseline" with 3 players'),
        (STUDY, {"varies": ["cubes=9"]}, 'has no games of "cubes=9"'),
        (STUDY.replace('"ecus",', '"margin",'), {}, 'has no margin of "baseline" with 2 players'),
    ],
)
def test_it_does_not_fit_a_study_that_asks_for_more(tmp_path, path, text, flags, message):
    with pytest.raises(InputError, match=message):
        Check(Gate(study_of(tmp_path, text, **flags)), read_baseline(path))


def test_it_fits_fewer_player_counts_and_other_rules_even_those_with_metrics_of_their_own(tmp_path, path):
    gate = Gate(study_of(tmp_path, STUDY, players=4, sets=["rounds=8", "income_rounds=[4,8]"]))
    plan = Check(gate, read_baseline(path))
    assert (plan.gaps[Gap.UNMATCHED], len(plan.stages[0].guards)) == ({"ecus_round_8"}, 1 + 4 + 7)


def stored(folder, text):
    (folder / "b.json").write_text(text, encoding="utf-8")
    return read_baseline(folder / "b.json")


@pytest.mark.parametrize("text", [FORMAT_1, FORMAT_2, FORMAT_3])
def test_every_format_is_written_again_without_loss(tmp_path, text):
    baseline = stored(tmp_path, text)
    write_baseline(baseline, 1, tmp_path / "b.json")
    assert read_baseline(tmp_path / "b.json") == baseline


def test_format_2_stays_readable_with_counts_that_were_played_otherwise(tmp_path):
    gate = Gate(study_of(tmp_path, STUDY_OF_4.replace("4", "[2, 4]")))
    lines = differences(Check(gate, stored(tmp_path, FORMAT_2.replace('"deals": 8', '"deals": 80'))))
    assert {f"{each}, in baseline at 4 players" for each in ("cubes = 25 (was 9)", "the plugin mine.py is gone")} < set(
        lines
    )
    with pytest.raises(InputError, match="has only 8 deals, too few ever to fail"):
        Check(gate, stored(tmp_path, FORMAT_2))


def test_metrics_and_tables_that_are_newer_than_a_baseline_are_named_and_the_rest_is_checked(tmp_path, path):
    gate = Gate(study_of(tmp_path, 'players = 2\n[[check.table]]\nstrategies = "greedy"\ngames = 50'))
    outcome = check(gate, read_baseline(path), play())
    assert (outcome.gaps[Gap.TABLE], "margin" in outcome.gaps[Gap.UNMATCHED]) == ({"baseline with greedy"}, True)
    assert len(moves(outcome)) == 1 + 2 + 7
    outcome.stages.clear()
    assert not outcome.is_complete  # so --strict fails a check that left a table out


def test_a_metric_whose_definition_was_corrected_raises_no_alarm_even_when_strict(tmp_path):
    old = FORMAT_1.replace(
        '"4p contested_share": null', '"4p crowding": {"value": 0.9, "spread": 0.01, "grain": 0.003}'
    )
    gate = Gate(
        study_of(
            tmp_path, 'players = 4\nset.cost.travel = 2\n[check]\nmetrics = ["ecus", "crowding"]\ntolerance.ecus = 3'
        )
    )
    games = Invented(lambda name, setup, rng, n, _: rng.binomial(*((81, 0.5) if name == "ecus" else (1, 0.3)), n))
    outcome = check(gate, stored(tmp_path, old), games, strict=True)
    assert (outcome.verdict, outcome.gaps[Gap.REDEFINED]) == (Verdict.WITHIN, {"crowding"})
    assert len(Check(gate, stored(tmp_path, FORMAT_3)).stages[0].guards) == 2


def test_a_player_that_has_changed_is_never_compared(tmp_path, monkeypatch):
    gate = Gate(
        study_of(tmp_path, f'strategies = "random"\n{STUDY}[[check.table]]\nstrategies = "planner"\ngames = 50')
    )
    baseline, players = gate.record(play()), {each.name: each for each in BUILT_IN}
    monkeypatch.setattr(players["planner"], "revision", 99, raising=False)
    plan = Check(gate, baseline)
    assert (plan.gaps[Gap.PLAYER], {stage.label for stage in plan.stages}) == ({"planner"}, {"baseline"})
    monkeypatch.setattr(players["random"], "revision", 99, raising=False)
    with pytest.raises(InputError, match="was played by an earlier planner and random"):
        Check(gate, baseline)


def test_master_is_known_by_its_model_too(tmp_path):
    gate = Gate(study_of(tmp_path, f'strategies = "master:effort=1"\n{STUDY_OF_4}'))
    write_baseline(gate.record(play()), 1, tmp_path / "b.json")
    text = (tmp_path / "b.json").read_text(encoding="utf-8")
    assert not Check(gate, stored(tmp_path, text)).gaps[Gap.PLAYER]
    digest = json.loads(text)["variants"][0]["revisions"]["master:effort=1"].split()[1]
    with pytest.raises(InputError, match="an earlier master:effort=1"):
        Check(gate, stored(tmp_path, text.replace(digest, "0123456789ab")))


@pytest.mark.parametrize("spec", ["mine", "master:model=private.txt", "master:effort=1, MODEL=private.txt"])
def test_a_baseline_brings_no_plugin_or_file_with_its_players(tmp_path, spec):
    with pytest.raises(InputError, match="Name the players in the study"):
        players_of(stored(tmp_path, FORMAT_1.replace('["mine"]', json.dumps([spec]))))
