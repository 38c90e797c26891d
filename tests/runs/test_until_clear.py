import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim.metrics import measure, open_questions, settling
from tests.runs.helpers import assert_same_rows, invoke, run

FORMAT_2 = Path(__file__).parent / "format-2"  # never write this again: every later version must open it
STUDY = ("--strategy", "random", "--players", "2,3", "--vary", "start_ecus=5,40", "--games", 5)


def sizes(folder):
    games = chronosim.open_run(folder).results.group_by("variant", "players").agg(pl.col("game").n_unique()).collect()
    return {(variant, players): count for variant, players, count in games.rows()}


def wanted(run, budget):
    """Two players go on to the budget with one variant, and three for one step. The last arm comes back late."""
    arms = [("baseline", 2), ("start_ecus=5", 2)]
    arms += [("baseline", 3), ("start_ecus=5", 3)] if run.manifest.games == 5 else [("start_ecus=40", 3)]
    return dict.fromkeys(arms, min(budget, 2 * run.manifest.games))


def test_uneven_games_are_a_plain_runs_and_resume_to_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("chronosim.commands.run.next_games", wanted)
    whole, halves = tmp_path / "whole", tmp_path / "halves"
    run(whole, *STUDY, "--until-clear", "--budget", 30)
    expected = {"baseline": (30, 10), "start_ecus=5": (30, 10), "start_ecus=40": (5, 30)}
    assert sizes(whole) == {(name, 2 + at): games for name, both in expected.items() for at, games in enumerate(both)}
    ours = chronosim.open_run(whole)
    assert (ours.manifest.looks, ours.manifest.games, ours.finished) == ((5, 10, 20), 30, True)
    deals = [
        (players, deal) for batch in ours.batches() for players, deal in set(batch.results["players", "deal"].rows())
    ]
    assert len(deals) == len(set(deals)) == 60

    run(tmp_path / "plain", *STUDY, "--games", 30)
    keys = ["variant", "players", "deal"]
    plain = chronosim.open_run(tmp_path / "plain").actions.join(ours.results, on=keys, how="semi")
    assert_frame_equal(*(rows.drop("game").sort(*keys, "step").collect() for rows in (ours.actions, plain)))

    run(halves, *STUDY, "--until-clear", "--budget", 20)
    manifest = json.loads((halves / "run.json").read_text(encoding="utf-8"))
    manifest["parts"].pop()  # as if it had been killed in its last step
    (halves / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    assert "larger --budget" in run(halves, "--resume", "--games", 50, code=2).stderr
    assert "has reached" in run(halves, "--resume", "--budget", 15, code=2).stderr
    run(halves, "--resume", "--budget", 30)
    assert_same_rows(halves, whole)


def test_it_plays_on_where_a_question_is_open_and_stops_at_the_budget(tmp_path):
    invoke(
        "run",
        *STUDY[:2],
        "--players",
        2,
        "--games",
        10,
        "--until-clear",
        "--budget",
        35,
        "--out",
        tmp_path,
        "--no-report",
    )
    assert sizes(tmp_path) == {("baseline", 2): 35}
    assert "--budget" in invoke("report", tmp_path).stdout
    assert "--games 10 --seed 1 --until-clear --budget 35\n" in (tmp_path / "report/report.md").read_text("utf-8")


def test_extending_a_finished_run_is_a_look(copy):
    run(copy, "--resume", "--games", 31)
    run(copy, "--resume")
    assert chronosim.open_run(copy).manifest.looks == (30,)


@pytest.mark.parametrize("flags", [("--budget", 50), ("--until-clear", "--budget", 4)])
def test_a_budget_that_makes_no_sense_is_refused(tmp_path, flags):
    assert "--budget" in run(tmp_path / "run", *STUDY, *flags, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_run_of_format_2_opens_and_is_left_to_its_own_version(tmp_path):
    assert sizes(FORMAT_2) == {("baseline", 2): 4, ("start_ecus=5", 2): 4, ("start_ecus=40", 2): 2}
    folder = shutil.copytree(FORMAT_2, tmp_path / "run")
    old = chronosim.open_run(folder)
    for game, variant, seed in old.results.select("game", "variant", "seed").collect().rows():
        assert (old.manifest.schedule.match(game).seed, old.manifest.schedule.match(game).labels) == (seed, (variant,))
    assert "(was 0.1.0)" in run(folder, "--resume", code=2).stderr


def test_what_a_rule_is_worth_decides_which_tables_play_on(tmp_path):
    (tmp_path / "worth.toml").write_text(
        'players = 2\ngames = 40\nseed = 2\nwithout = ["build", "castle"]', encoding="utf-8"
    )
    folder = tmp_path / "run"
    run(folder, tmp_path / "worth.toml", "--strategy", "greedy", "--until-clear", "--budget", 80)
    assert list(dict(sorted(sizes(folder).items())).values()) == [40, 80]
    measures = measure(chronosim.open_run(folder))
    (question,) = open_questions(measures)
    label = question.arms[0].label
    assert (question.kind, question.metric.name, "castle" in label) == ("worth", "ecus", True)
    ecus = chronosim.open_run(folder).results.filter(variant=label).group_by("strategy").agg(pl.mean("ecus"))
    free, barred = ecus.sort("strategy").collect()["ecus"]
    assert question.estimate.value == pytest.approx(free - barred)
    run(folder, "--resume", "--until-clear", "--budget", settling(measures).budget)
    assert open_questions(measure(chronosim.open_run(folder))) == []
