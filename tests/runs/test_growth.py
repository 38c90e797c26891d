"""--resume with further variants and player counts plays only those, and the run is then like any other."""

import json

import pytest
from polars.testing import assert_frame_equal

import chronosim
from tests.runs.helpers import TOLL, invoke, run, snapshot

TABLE = ("--strategy", "random", "--strategy", "greedy", "--set", "rounds=2", "--set", "income_rounds=[2]")
FIRST = ("--players", 3, "--vary", "cost.travel=0,3", "--games", 7)
WHOLE = ("--players", "2,3", "--vary", "cost.travel=0,2,3", "--games", 13)


def rows(folder):
    actions = chronosim.open_run(folder).actions.join(chronosim.open_run(folder).results, on=["game", "seat"])
    return actions.select("variant", "players", "deal", "strategy", "step", "action", "ecus").collect()


def test_a_run_that_grew_has_the_games_and_the_figures_of_one_that_did_not(tmp_path, monkeypatch):
    monkeypatch.setattr("chronosim.runs.store.open.BATCH_GAMES", 40)
    grown, whole = tmp_path / "grown", tmp_path / "whole"
    run(grown, *TABLE, *FIRST)
    before = snapshot(grown, "*.parquet")
    assert "the other 9 of 36" in run(grown, "--resume", "--vary", "cost.travel=0,2,3").stderr
    assert "the other 32 of 68" in run(grown, "--resume", "--players", "2,3").stderr
    run(grown, *TABLE, *WHOLE, "--resume")
    assert "already" in run(grown, "--resume").stderr
    assert before.items() <= snapshot(grown, "*.parquet").items()

    run(whole, *TABLE, *WHOLE)
    assert_frame_equal(rows(grown), rows(whole), check_row_order=False)
    ours, theirs = (chronosim.open_run(folder) for folder in (grown, whole))
    assert ours.study.command() == theirs.study.command()
    assert_frame_equal(ours.metrics, theirs.metrics)
    figures = ["variant", "players", "metric", "difference", "low", "high"]
    assert_frame_equal(ours.effects.select(figures), theirs.effects.select(figures))


def test_a_run_that_was_stopped_as_it_grew_is_reported_and_resumed(tmp_path):
    flags = ("--strategy", "random", "--games", 6)
    run(tmp_path, *flags, "--players", 2, "--vary", "cost.travel=0")
    first = json.loads((tmp_path / "run.json").read_bytes())["parts"]
    run(tmp_path, *flags, "--players", "2,3", "--vary", "cost.travel=0,2", "--resume")
    whole = rows(tmp_path)
    manifest = json.loads((tmp_path / "run.json").read_bytes())
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"parts": first}), encoding="utf-8")
    assert "unfinished" in invoke("report", tmp_path).output
    run(tmp_path, "--resume")
    assert_frame_equal(rows(tmp_path), whole, check_row_order=False)


def test_a_further_variant_may_bring_its_plugin(tmp_path):
    flags = ("--strategy", "random", "--games", 3, "--players", 2)
    run(tmp_path, *flags)
    assert "the other 3 of 6" in run(tmp_path, *flags, "--plugin", TOLL, "--vary", "house.toll=true", "--resume").stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--players", 4), "players = [4] (was [2, 3])"),
        (("--vary", "cost.travel=0,4"), 'the variant "cost.travel=2" is no longer given'),
    ],
)
def test_nothing_can_be_taken_away(copy, flags, cause):
    assert cause in run(copy, "--resume", *flags, code=2).stderr


@pytest.mark.parametrize("games", [4, 400])
def test_only_a_long_run_says_how_long_it_will_take(tmp_path, monkeypatch, games):
    monkeypatch.setattr("chronosim.runs.dry_run.TIMED_SECONDS", 1e-9)
    monkeypatch.setattr("chronosim.runs.playing.LONG_SECONDS", 1e9 if games == 4 else 1e-9)
    said = run(tmp_path, "--strategy", "random", "--players", 2, "--games", games).stderr
    assert said.count("this will take about") == (games == 400)
    assert chronosim.open_run(tmp_path).manifest.seconds_per_game > 0
