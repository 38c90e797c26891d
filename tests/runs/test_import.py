"""`chronosim import`, and comparing people with the computer."""

import random
import re
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim import open_run
from chronosim.engine import spell_record
from chronosim.report import replay_game
from tests.report.reports import markdown, row
from tests.runs.helpers import TOLL, invoke, offered_command, run

SHORT = ("--set", "rounds=3", "--set", "income_rounds=[3]")
NAMES = ["Ann", "Bob", "Cy"]


def saved(run, number, names=NAMES):
    """A game as `play` saves it."""
    record = replay_game(run, number).record
    return spell_record(replace(record, names=dict(enumerate(names[: record.players])), strategies={}))


def typed(text):
    """The same game as a person types it, with no hand noted."""
    text = re.sub(r"(?m)^(format|seed|house):.*\n", "", text)
    return re.sub(r"\([MRC-]+\) ", "", re.sub(r"(?m)^(\d) [MRC-]+:", r"\1:", text))


def write(folder, texts):
    Path(folder).mkdir()
    for number, text in enumerate(texts):
        Path(folder, f"{number:02}.txt").write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    run(folder, *SHORT, "--strategy", "greedy", "--players", "2,3", "--games", 30)
    return open_run(folder)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_imported_games_have_the_rows_that_playing_them_gave(source):
    write("games", [saved(source, 0), typed(saved(source, 1)), saved(source, 2, ["ANN", "Cy"])])
    output = invoke("import", "games").stdout
    assert "People played 3 games at 2 and 3 players" in output
    invoke(*offered_command(output.partition("Then see")[0]), "--games", 2, "--workers", 1, "--no-report")
    assert open_run("runs/001/simulation").study.rules == source.study.rules
    assert not re.search("same games again|same deals|asked for", markdown(Path("runs/001/report")))
    people = open_run("runs/001")
    for table in ("results", "turns", "actions"):
        ours, theirs = (getattr(each, table).filter(pl.col("game") < 3).collect() for each in (people, source))
        unknown = [name for name in ("seed", "hand") if name in ours.columns]
        ours, theirs = (each.drop("strategy", strict=False) for each in (ours, theirs))
        assert_frame_equal(ours.drop(unknown), theirs.drop(unknown))
        told = ours[unknown[0]].is_not_null()
        assert_frame_equal(ours.filter(told), theirs.filter(told))  # nothing is guessed
        assert set(ours.filter(~told)["game"]) == {1}
    assert people.results.collect()["strategy"].to_list() == ["Ann", "Bob", "Ann", "Bob", "Cy", "Ann", "Cy"]


def test_the_folder_needs_no_other_file_and_a_metric_leaves_out_what_was_not_noted(source):
    Path("short.toml").write_text("rounds = 3\nincome_rounds = [3]", encoding="utf-8")
    write("games", [saved(source, 0), re.sub(r"set:.*\n", "", typed(saved(source, 2))) + "rules: ../short.toml"])
    invoke("import", "games", "--out", "people")
    Path("short.toml").unlink()
    assert "Ann" in invoke("replay", "people", 1).stdout
    assert "Ann" in invoke("review", "people", 1).stdout
    Path("red.toml").write_text("[[metric]]\nname = 'red'\ntable = 'turns'\ncount = \"hand LIKE 'M%'\"", "utf-8")
    invoke("report", "people", "--study", "red.toml")
    hands = source.turns.filter(game=0).collect()["hand"]
    assert row(Path("people/report-red"), "metrics", metric="red")["value"] == pytest.approx(
        hands.str.starts_with("M").mean(), abs=1e-4
    )
    assert "imported" in invoke("run", "--out", "people", "--resume", code=2).stderr


def test_what_is_left_out_is_named(source):
    whole = saved(source, 0)
    write("games", [whole, typed(whole), saved(source, 2).partition("round 3")[0], "..ff\n.H.m\n"])
    output = invoke("import", "games", "--out", "people").stdout
    assert f"{Path('games/01.txt')} is the same game as {Path('games/00.txt')}" in output
    assert "02.txt is unfinished: it stops in round 3 of 3" in output
    assert "03.txt is not a record" in output
    assert open_run("people").results.collect().height == 2
    assert "in use already" in invoke("import", "games", "--out", "people", code=2).stderr


def test_every_bad_record_is_listed_with_its_line_and_nothing_is_written(source):
    write("games", ["players: 2\n0: build might castle z99", saved(source, 0), "players: 2\n\n1: end"])
    error = invoke("import", "games", "--out", "people", code=2).stderr
    assert "00.txt: line 2" in error
    assert "02.txt: line 3" in error
    assert not Path("people").exists()


def test_mixed_rules_are_named_and_a_house_rule_is_kept(source):
    Path("duty.py").write_text(Path(TOLL).read_text().replace('"toll"', '"duty"'))  # a name that no other test defines
    flags = ("--plugin", "duty.py", "--set", "house.duty=true", "--strategy", "random", "--players", 2, "--games", 1)
    run("toll", *SHORT, *flags)
    write("games", [saved(source, 0), saved(open_run("toll"), 0)])
    error = invoke("import", "games", code=2).stderr
    assert "01.txt: house.duty = true" in error
    invoke("import", "games/01.txt", "--out", "people")
    ours, theirs = (open_run(name).turns.drop("strategy").collect() for name in ("people", "toll"))
    assert_frame_equal(ours, theirs)
    assert "--plugin" in invoke("compare", "people", "toll").stdout


def careless_games(count):
    """Ann never does anything, and the computer plays the other seat."""
    rules = chronosim.load_rules(None, {"rounds": 3, "income_rounds": [3]})
    for seed in range(count):
        game, chance = chronosim.Game(rules, 2, seed), random.Random(seed)
        while not game.over:
            game.apply("end" if game.actor == game.seat == 0 else chance.choice(game.legal_actions()))
        yield game.record() + "name 0: Ann\nstrategy 1: random\n"


def test_a_habit_is_found_in_the_peoples_seats_and_each_person_gets_their_mistakes(source):
    write("games", careless_games(12))
    invoke("import", "games", "--out", "people")
    output = " ".join(invoke("compare", "people", source.folder, "--out", "both").stdout.split())
    assert re.search(r"What clearly differs\. .*Cards wasted per player[^:]*: 12(\.0)? for people", output)
    assert "Left out, since only" in output  # the three-player games
    assert "percentage points of the chance of winning" in output.partition("Ann Round")[0]
    mistakes = markdown(Path("both")).partition("costliest mistakes")[2].partition("\n## ")[0]
    assert re.findall(r"### (.*)", mistakes) == ["Ann"]
    assert len(re.findall(r"Played, .*: end", mistakes)) == 3


@pytest.mark.parametrize(("games", "answer"), [(4, "With only 4 games, no difference"), (12, "no clear difference")])
def test_people_who_play_as_the_computer_does_are_not_told_apart(source, games, answer, monkeypatch):
    monkeypatch.setattr("chronosim.commands.compare.mistakes_in", lambda *_: [])
    run("other", *SHORT, "--strategy", "greedy", "--players", "2,3", "--games", games // 2, "--seed", 2)
    write("games", [saved(open_run("other"), number) for number in range(games)])
    invoke("import", "games", "--out", "people")
    assert answer in invoke("compare", source.folder, "people").stdout
