"""House rules and further terrains, from the side of a run."""

import re

import polars as pl
import pytest

import chronosim
from tests.runs.helpers import TOLL, assert_same_rows, invoke, offered_command, posix_only, run

FLAGS = ("--plugin", TOLL, "--strategy", "random", "--players", 2, "--quiet")


def test_what_a_house_rule_did_is_logged_and_resumed_and_one_game_agrees(tmp_path):
    flags = (*FLAGS, "--vary", "house.toll.ecus=1,3")
    run(tmp_path / "whole", *flags, "--games", 4)
    run(tmp_path / "halves", *flags, "--games", 2)
    run(tmp_path / "halves", "--resume", "--games", 4)
    assert_same_rows(tmp_path / "halves", tmp_path / "whole")
    games = chronosim.open_run(tmp_path / "whole")
    given = games.results.group_by("variant").agg(pl.col("house_ecus").unique()).collect().rows()
    assert sorted(given) == [("baseline", [0]), ("house.toll.ecus=1", [7]), ("house.toll.ecus=3", [21])]
    assert games.turns.filter(variant="baseline").collect()["house"].is_null().all()
    assert games.turns.filter(variant="house.toll.ecus=3").collect()["house"].str.contains("toll").all()
    seats = games.results.filter(variant="house.toll.ecus=3", deal=3).collect()
    text = invoke("run", *FLAGS, "--set", "house.toll.ecus=3", "--one-game", seats["seed"][0]).stdout
    assert [int(ecus) for ecus in re.findall(r"(\d+) écus", text)] == seats["ecus"].to_list()


@pytest.mark.parametrize(
    ("fault", "hook", "said"),
    [
        ("raise", "before_turn", "raise ValueError"),
        ("draw", "before_turn", "table.draw(99)"),
        ("twice", "order", "impossible"),
        pytest.param("loop", "before_turn", "--timeout (1 s)", marks=posix_only),
    ],
)
def test_a_broken_hook_is_named_with_its_line_and_no_finished_game_is_lost(tmp_path, fault, hook, said):
    message = run(tmp_path, *FLAGS, "--set", f"house.toll.fault={fault}", "--timeout", 1, code=3).stderr
    assert f'the hook {hook} of house rule "toll"' in message
    assert re.search(r'toll\.py"?, line \d+', message)
    assert said in message
    game = int(re.search(r"game (\d+) \(seed", message)[1])
    assert chronosim.open_run(tmp_path).results.collect()["game"].n_unique() == game > 0
    if fault != "loop":
        assert f'the hook {hook} of house rule "toll"' in invoke(*offered_command(message), code=3).stderr


@posix_only
def test_a_hook_that_ends_the_process_is_not_taken_for_a_strategy(tmp_path):
    message = run(tmp_path, *FLAGS, "--set", "house.toll.fault=vanish", code=3).stderr
    assert 'house rule "toll" ended the process' in message


def test_each_further_terrain_has_a_column_whichever_variants_have_it(tmp_path):
    study = tmp_path / "study.toml"
    rows = '"sssww", "sssww", "sssww", "H...."'
    terrains = {name: f'terrain.{name}.symbol = "{name[0]}"' for name in ("swamp", "waste")}
    study.write_text(
        f'players = 2\ngames = 6\nstrategies = ["random"]\n'
        f'[[variant]]\nname = "both"\n[variant.set]\n{terrains["swamp"]}\n{terrains["waste"]}\nmap = [{rows}]\n'
        f'[[variant]]\nname = "one"\n[variant.set]\n{terrains["waste"]}\nmap = [{rows.replace("s", ".")}]\n',
        encoding="utf-8",
    )
    run(tmp_path / "run", study)
    builds = chronosim.open_run(tmp_path / "run").actions.filter(verb="build", kind="hamlet").collect()
    inside = pl.col("row") < 3
    assert builds.select(pl.col("swamp").any(), pl.col("waste").any()).row(0) == (True, True)
    assert builds.select(
        (pl.col("swamp") == (inside & (pl.col("column") < 3) & (pl.col("variant") == "both"))).all(),
        (pl.col("waste") == (inside & (pl.col("column") >= 3) & (pl.col("variant") != "baseline"))).all(),
    ).row(0) == (True, True)
