import json
import re
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim.studies.plan import deal_seed
from tests.runs.helpers import PATIENCE, assert_same_rows, invoke, run, snapshot, started

TABLES = ("results", "turns", "actions")


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    """Without a forest surcharge, the rules change for 2 players and not for 4."""
    folder = tmp_path_factory.mktemp("tournament") / "run"
    strategies = ("--strategy", "greedy", "--strategy", "random")
    run(folder, *strategies, "--players", "2,4", "--games", 7, "--vary", "surcharge.forest=0", "--seed", 5)
    return chronosim.open_run(folder)


def test_games_round_up_to_whole_deals_that_every_variant_shares(tournament):
    games = tournament.results.filter(seat=0).collect()
    assert games["game"].to_list() == list(range(32))
    assert set(games.group_by("variant", "players").len()["len"]) == {8}
    for players, deal, seed in games.select("players", "deal", "seed").iter_rows():
        assert seed == deal_seed(5, players, deal)
    seats = tournament.results.group_by("variant", "players", "seat", "strategy").len().collect()
    assert set(seats["len"]) == {4}


def test_every_logged_game_replays_to_its_logged_result(tournament):
    results, turns, actions = (getattr(tournament, table).collect() for table in TABLES)
    for (number, variant, players, seed), seats in results.group_by("game", "variant", "players", "seed"):
        rules = chronosim.load_rules(None, {} if variant == "baseline" else {"surcharge.forest": 0})
        game = chronosim.Game(rules, players, seed)
        for step, row in enumerate(actions.filter(game=number).iter_rows(named=True)):
            assert (row["step"], row["round"], row["seat"]) == (step, game.round, game.actor)
            assert (row["hand"], row["variant"]) == (game.hands[game.actor], variant)
            assert row["verb"] == row["action"].split()[0]
            if row["verb"] == "build":
                cell = f"{chr(ord('a') + row['column'])}{row['row'] + 1}"
                assert row["action"].split()[1:4] == [row["era"], row["kind"], cell]
            elif row["verb"] == "end":
                assert (row["era"], row["kind"], row["column"], row["row"]) == (None,) * 4
            game.apply(row["action"])
        ecus = list(game.ecus)
        assert game.over
        assert seats["ecus"].to_list() == ecus
        assert seats["win"].to_list() == [(each == max(ecus)) / ecus.count(max(ecus)) for each in ecus]
        assert turns.filter(game=number)["strategy"].to_list() == seats["strategy"].to_list() * 7


def test_variants_that_are_equal_get_the_same_rows_under_their_own_numbers(tournament):
    for table in TABLES:
        rows = getattr(tournament, table).filter(players=4).collect()
        first, second = (rows.filter(variant=name) for name in ("baseline", "surcharge.forest=0"))
        assert_frame_equal(first.drop("game", "variant"), second.drop("game", "variant"))
        assert len(first) * 2 == len(rows)
        assert not set(first["game"]) & set(second["game"])


def test_equal_variants_are_played_once(study, tmp_path):
    run(tmp_path, *study[:4], "--players", 4, "--games", 5, "--vary", "surcharge.forest=0,1")
    assert chronosim.open_run(tmp_path).results.select(pl.col("game").n_unique()).collect().item() == 15
    assert (tmp_path / "run.log").read_text(encoding="utf-8").count("a game of 4 begins") == 10


def test_rows_depend_on_neither_workers_nor_hash_seed(study, unbroken, tmp_path):
    words = ("run", *study, "--workers", 2, "--no-report")
    with started(*words, env={"PYTHONHASHSEED": "123"}, cwd=tmp_path) as process:
        out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (0, f"120 games are in {Path('runs', '001')}\n")
    assert "120/120" in err
    assert err.count("[moody] a game of 3 begins") == 60
    assert_same_rows(tmp_path / "runs" / "001", unbroken)


def test_a_quiet_run_logs_only_to_its_file_and_takes_the_next_number(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs/007").mkdir(parents=True)
    result = invoke("run", *study[:4], "--players", 2, "--games", 3, "--quiet")
    assert result.stderr == ""
    assert Path("runs/008/run.log").read_text(encoding="utf-8").count("INFO moody") == 3
    assert Path("runs/008/report/index.html").is_file()


def test_run_json_describes_the_run(unbroken):
    manifest = json.loads((unbroken / "run.json").read_text(encoding="utf-8"))
    assert (manifest["format"], manifest["version"]) == (3, chronosim.__version__)
    assert len(manifest["study"]["rules"]["map"]["rows"]) == 16
    assert (manifest["parts"][0]["first"], manifest["parts"][-1]["last"]) == (0, 119)
    assert {path.name for path in unbroken.iterdir()} == {*TABLES, "run.json", "run.log", "run.lock"}


def test_a_run_is_never_written_over(study, copy):
    before = snapshot(copy)
    assert "holds a run already" in run(copy, *study, code=2).stderr
    assert snapshot(copy) == before


def test_bad_flags_leave_no_folder(tmp_path):
    (tmp_path / "file").touch()
    assert "it is a file" in run(tmp_path / "file", code=2).stderr
    assert "--out" in invoke("run", "--resume", code=2).stderr
    assert "--one-game" in run(tmp_path / "run", "--pdb", code=2).stderr
    assert "one player count" in run(tmp_path / "run", "--one-game", 1, code=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_an_interpreted_core_is_announced(monkeypatch):
    monkeypatch.setattr("chronosim.engine.COMPILED", False)
    result = invoke("run", "--one-game", 1, "--players", 2, "--strategy", "random", "--quiet")
    assert "the core is not compiled" in result.stderr


def test_a_dry_run_describes_the_study_and_writes_nothing(tmp_path):
    flags = ("--strategy", "random", "--players", 3, "--games", 50_000, "--set", "cost.travel=3")
    text = run(tmp_path / "run", *flags, "--vary", "cubes=9,25", "--dry-run").stdout
    assert " ".join(chronosim.load_rules().map.rows[0]) in text
    assert "cost.travel = 3 (was 1)" in text
    assert "cubes=25: the same rules as the baseline" in text
    assert "Games: 150,000 to play" in text
    assert re.search(r"Time: about \d+ \w+ on 1 worker", text)
    assert 50 < float(re.search(r"Disk: about ([\d.]+)MB", text)[1]) < 999
    assert not list(tmp_path.iterdir())
