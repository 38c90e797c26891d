"""The baseline file."""

import json
from dataclasses import replace
from operator import attrgetter

import pytest

from chronosim import InputError
from chronosim.gate.baseline import read_baseline, write_baseline
from chronosim.gate.gate import Gate
from tests.metrics.invented_games import Invented, study_of

STUDY = 'players = [2, 4]\ngames = 100\n[check]\nmetrics = ["ecus", "win_seat_*", "ecus_round_*"]\n'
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


def play():
    return Invented(lambda name, setup, rng, n, _: rng.binomial(1, 0.3, n))


@pytest.fixture
def path(tmp_path):
    write_baseline(Gate(study_of(tmp_path, STUDY)).record(play()), tmp_path / "b.json")
    return tmp_path / "b.json"


def test_it_reads_back_as_it_was_recorded_with_a_line_for_each_metric(tmp_path, path):
    recorded, read = Gate(study_of(tmp_path, STUDY)).record(play()), read_baseline(path)
    assert replace(read, records={}) == replace(recorded, records={})
    for key, record in recorded.records.items():
        assert (read.records[key].table, read.records[key].build) == (record.table, record.build)
        assert (read.records[key].games, read.records[key].deals) == (400, 400)
        for name, measure in record.measures.items():
            stored = attrgetter("value", "spread", "grain", "games", "deals")
            assert stored(read.records[key].measures[name]) == pytest.approx(stored(measure), rel=1e-3)
    (line,) = (line for line in path.read_text(encoding="utf-8").splitlines() if '"4p win_seat_3"' in line)
    assert list(json.loads(f"{{{line.rstrip(',')}}}")["4p win_seat_3"]) == ["value", "spread", "grain"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_stays_readable_and_says_what_differs(tmp_path, encoding):
    (tmp_path / "b.json").write_text(FORMAT_1, encoding=encoding, newline="\r\n")
    baseline = read_baseline(tmp_path / "b.json")
    measures = baseline.records["baseline", 4].measures
    assert (measures["ecus"].value, measures["ecus"].spread, measures["contested_share"]) == (40.5, 6, None)
    *differences, version = Gate(study_of(tmp_path, STUDY)).differences(baseline)
    assert differences == [
        "cost.travel = 1 (was 2)",
        'strategies = ["random"] (was ["mine"])',
        "the plugin mine.py is gone",
    ]
    assert version.endswith("(was 0.0.9)")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 3', "has format 3, from chronosim 0.0.9"),
        ('"format": 1,', "", "is not a chronosim baseline"),
        ("}}]}]}", "", "is not valid JSON"),
        ('"seed": 1,', "\n<<<<<<< HEAD\n", "has merge conflicts"),
        ("40.5", "NaN", "is damaged"),
        ("6.0", '"6"', "is damaged"),
        ('"games": 400', '"games": 0', "is damaged"),
        ("cost.travel", "cost.trouble", "is damaged"),
    ],
)
def test_a_spoilt_file_says_what_is_wrong(tmp_path, old, new, message):
    (tmp_path / "b.json").write_text(FORMAT_1.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_baseline(tmp_path / "b.json")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (STUDY, {"players": "2-4"}, "has no games with 3 players"),
        (STUDY, {"varies": ["cubes=9"]}, 'has no variant "cubes=9"'),
        (STUDY.replace('"ecus",', '"margin",'), {}, "has no margin with 2 players"),
    ],
)
def test_it_does_not_fit_a_study_that_asks_for_more(tmp_path, path, text, flags, message):
    with pytest.raises(InputError, match=message):
        Gate(study_of(tmp_path, text, **flags)).refuse_unfitting(read_baseline(path))


def test_it_fits_fewer_player_counts_and_other_rules_even_those_with_metrics_of_their_own(tmp_path, path):
    gate = Gate(study_of(tmp_path, STUDY, players=4, sets=["rounds=8", "income_rounds=[4,8]"]))
    gate.refuse_unfitting(read_baseline(path))
    outcome = gate.check(read_baseline(path), play())
    assert outcome.notes == ["Not compared, since only the baseline's games or only these have them: ecus_round_8."]
    assert len(outcome.results[0].moves) == 1 + 4 + 7


def test_format_2_stays_readable_with_counts_that_were_played_otherwise(tmp_path):
    (tmp_path / "b.json").write_text(FORMAT_2, encoding="utf-8")
    baseline = read_baseline(tmp_path / "b.json")
    write_baseline(baseline, tmp_path / "b.json")
    assert read_baseline(tmp_path / "b.json") == baseline
    differences = Gate(study_of(tmp_path, STUDY)).differences(baseline)
    assert differences[:2] == ["cubes = 25 (was 9), at 4 players", "the plugin mine.py is gone, at 4 players"]
    with pytest.raises(InputError, match="has only 8 deals, too few ever to fail"):
        Gate(study_of(tmp_path, "players = 4")).refuse_unfitting(baseline)


def test_metrics_and_tables_that_are_newer_than_a_baseline_are_named_and_the_rest_is_checked(tmp_path, path):
    gate = Gate(study_of(tmp_path, 'players = 2\n[[check.table]]\nstrategies = "greedy"\ngames = 50'))
    gate.refuse_unfitting(read_baseline(path))
    outcome = gate.check(read_baseline(path), play())
    assert [note.partition(",")[0] for note in outcome.notes] == ["Not checked", "Not compared"]
    assert len(outcome.results[0].moves) == 1 + 2 + 7
    assert not replace(outcome, results=[]).whole  # so --strict fails a check that left a table out
