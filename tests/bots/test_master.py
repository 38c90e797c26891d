"""What only `master` does, and its model files."""

import json
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from chronosim import Game, InputError, load_rules, open_run, strategy
from chronosim.bots import LIMITS, Model, observer_of, outlook, read_model, shipped_model
from chronosim.strategies import play
from chronosim.strategies.view import view_of
from tests.bots.test_mechanics import CITY, turn
from tests.bots.test_players import building
from tests.runs.helpers import run

efforts = pytest.mark.parametrize("master", ["master:effort=1", "master", "master:effort=3"])


def test_it_plays_the_same_after_a_game_with_another_deck():
    def opening(rules):
        game, master = Game(rules, 2, 0), strategy("master:effort=1")
        view = view_of(game, 0)
        while game.seat == 0:
            game.apply(master.choose(view))
        return game.record()

    keeping = load_rules(None, {"readings.keep_cards": True})
    first = opening(keeping)
    opening(load_rules(None, {"hand_size": 1, "deck.military": 1, "deck.religious": 1, "deck.civil": 1}))
    assert opening(keeping) == first


def test_it_keeps_cards_where_the_rules_allow():
    master, rules, kept = "master:effort=1", load_rules(None, {"readings.keep_cards": True}), 0
    for seed in range(20):
        kept += len(re.findall(r"end [MRC]", play(rules, [strategy(master), strategy(master)], seed).record()))
    assert kept > 0


@efforts
@pytest.mark.parametrize(("rival", "gambles"), [(4, False), (6, True)])
def test_it_plays_for_the_win_and_not_for_the_margin(master, rival, gambles):
    """An exchange costs 3, and brings the city's 5 about one time in three. That loses écus, but may win the game."""
    rules = {"cost.exchange": 3, "deck": {"military": 3, "religious": 30, "civil": 0}}
    _, actions = turn(master, "RRRR", CITY, rules, [rival, 5])
    assert ("exchange RRRR" in actions) == gambles


def test_it_pays_for_no_exchange_that_can_only_bring_its_own_cards_back():
    rules = load_rules(None, {"deck": {"military": 3, "religious": 3, "civil": 2}, "cost.exchange": 1})
    for seed in range(30):
        assert strategy("master").choose(view_of(Game(rules, 2, seed), seed)).verb != "exchange"


def test_its_count_of_a_seats_watchtowers_stops_at_seven():
    def estate(count):
        towers = [building(f"might watchtower {column}{row} 1") for row in (1, 4, 7) for column in "adg"]
        rules = load_rules(None, {"map": ["." * 9] * 9})
        game = Game.from_position(rules, Game(rules, 2).position() | {"buildings": towers[:count]})
        observer = observer_of(shipped_model())
        observer.look(view_of(game, 0), 0, 1, frozenset())
        return observer.inputs()[3][: len(LIMITS["summary"])]

    assert estate(6) != estate(7) == estate(8) == estate(9)


def test_a_finished_game_has_a_sure_outlook_and_a_lead_counts():
    game = play(load_rules(), [strategy("greedy"), strategy("random")], 1)
    assert outlook(game) == ([1, 0], game.ecus)
    start = Game(load_rules(), 2).position()
    chances = [outlook(Game.from_position(load_rules(), start | {"ecus": [ecus, 9]})).chances[0] for ecus in (4, 9, 30)]
    assert chances[0] < chances[1] < chances[2]


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_each_format_opens_and_plays(version):
    file = Path(__file__).parent / f"format-{version}.model"  # never write these again
    assert file.read_bytes().startswith(b"chronosim model %d\n" % version)
    games = [play(load_rules(), [strategy(f"master:effort=1,model={file}"), strategy("greedy")], n) for n in range(6)]
    assert sum(game.winners == [0] for game in games) >= 4


def test_a_model_of_format_1_expects_what_it_did_when_it_was_made():
    model = read_model((Path(__file__).parent / "format-1.model").read_bytes())
    game = Game(load_rules(), 3, 1)
    while game.round < 4:
        game.apply(strategy("greedy").choose(view_of(game, 1)))
    assert outlook(game, "", model).ecus == [21.671875, 37.6328125, 34.12109375]


def overflowing(table, weight):
    weights = shipped_model().weights
    return Model(weights | {table: np.full_like(weights[table], weight)}).content


def with_a_new_input():
    first, line, body = SOUND.split(b"\n", 2)
    head = {key: value for key, value in json.loads(line).items() if key != "sha256"}
    head["inputs"]["seat"]["mood"] = 3
    checksum = sha256(json.dumps(head).encode() + body).hexdigest()
    return b"\n".join([first, json.dumps(head | {"sha256": checksum}).encode(), body])


SOUND = shipped_model().content
SPOILED = {
    "cut short": (SOUND[:-2], "damaged"),
    "one bit": (SOUND[:-1] + bytes([SOUND[-1] ^ 1]), "damaged"),
    "line endings": (SOUND.replace(b"\n", b"\r\n"), "as a binary file"),
    "edited": (SOUND.replace(b'"against": null', b'"against": "me"'), "damaged"),
    "overflowing shares": (overflowing("shares", -(2**15)), "out of range"),
    "overflowing sums": (overflowing("summary", 2000), "out of range"),
    "a new input": (with_a_new_input(), "seat.mood"),
    "newer": (SOUND.replace(b"model 2", b"model 99", 1), "upgrade"),
    "a pickle": (b"\x80\x04K\x01.", "not a chronosim model"),
    "empty": (b"", "not a chronosim model"),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_damaged_or_foreign_model_is_refused_before_any_game(how, tmp_path):
    content, cause = SPOILED[how]
    with pytest.raises(InputError, match=cause):
        read_model(content)
    (tmp_path / "bad.model").write_bytes(content)
    output = run(tmp_path / "run", "--strategy", f"master:model={tmp_path / 'bad.model'}", code=2).output
    assert "bad.model" in output
    assert not (tmp_path / "run").exists()


def test_a_run_is_not_resumed_with_another_model_in_the_same_file(tmp_path):
    file = tmp_path / "mine.model"
    words = ("--strategy", f"master:effort=1,model={file}", "--players", 2)
    file.write_bytes(SOUND)
    run(tmp_path / "run", *words, "--games", 2)
    file.write_bytes(Model(shipped_model().weights, {"note": "another"}).content)
    assert "mine.model" in run(tmp_path / "run", *words, "--games", 4, "--resume", code=2).output
    assert open_run(tmp_path / "run").results.collect()["game"].n_unique() == 2
    assert "sha256" in json.dumps(json.loads((tmp_path / "run" / "run.json").read_bytes()))
