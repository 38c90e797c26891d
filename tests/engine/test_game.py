import copy
import doctest
import pickle
import random
import re
from collections import Counter
from collections.abc import Sequence

import pytest

from chronosim import Action, Game, IllegalAction, InputError, Rules, load_rules
from chronosim.engine import actions as _actions
from chronosim.engine import game as _game
from chronosim.engine.story import narrate
from chronosim.rules import KINDS

SMALL = {"map": ["......", "......", "~~....", "...H..", "......"], "cubes": 3, "buildings.castle.stock": 0}


def position(*buildings, **changes):
    pawns = [["might", "might"], ["might", "faith"]]
    start = {"round": 1, "seat": 0, "ecus": [4, 4], "hands": ["MMRC", "MRRC"], "pawns": pawns}
    return start | {"buildings": list(buildings)} | changes


def tile(era, kind, at, **more):
    return {"era": era, "kind": kind, "at": at, **more}


@pytest.mark.parametrize(
    ("bad", "rule"),
    [
        (position(round=8), "2.2"),
        (position(seat=2), "2.1"),
        (position(ecus=[4]), "2.1"),
        (position(ecus=[4, -1]), "3.2"),
        (position(hands=["MMMMM", "R"]), "3.4"),
        (position(hands=["MMRC", None]), "10"),
        (position(pawns=[["might"], ["might", "faith"]]), "2.1"),
        (position(tile("might", "town", "f1")), "1.2"),
        (position(tile("might", "hamlet", "z26")), "1.2"),
        (position(tile("might", "keep", "a2", owner=0)), "5.1"),
        (position(tile("might", "keep", "c3", owner=0)), "1.4"),
        (position(tile("faith", "keep", "c3", owner=0)), "1.4"),
        (position(tile("reason", "abbey", "c3", ruin=True)), "1.4"),
        (position(tile("might", "keep", "a1")), "1.5"),
        (position(tile("might", "keep", "a1", owner=2)), "1.5"),
        (position(tile("might", "town", "a1", cubes=[1, 0])), "1.5"),
        (position(tile("might", "castle", "c1", owner=0)), "1.3"),
        (position(tile("might", "town", "a1"), tile("might", "hamlet", "b2")), "4.2"),
        (position(tile("faith", "chapel", "a1", owner=0), tile("faith", "chapel", "b1", owner=1)), "5.4"),
        (position(tile("reason", "chapel", "a1", ruin=True)), "6.1"),
        (position(tile("reason", "keep", "a1", ruin=True, cubes=[1, 0])), "4.6"),
        (position(tile("reason", "hamlet", "d4", cubes=[1, 1])), "4.5"),
        (position(tile("reason", "town", "a1", cubes=[3, 0]), tile("might", "chapel", "a1", owner=0)), "1.5"),
    ],
)
def test_an_impossible_position_names_its_rule(bad, rule):
    with pytest.raises(InputError, match=re.escape(f"(rule {rule})")):
        Game.from_position(load_rules(None, SMALL), bad)


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        ("build might keep a2", "5.1"),
        ("build might keep z26", "1.2"),
        ("build might monastery c1", "4.2"),
        ("build faith chapel a1", "3.3"),
        ("build might chapel a1 +M", "5.1"),
        ("demolish might d4", "4.4"),
        ("shrink might a1", "7"),
        ("exchange RM", "10"),
        ("end M", "3.4"),
        (None, "10"),
    ],
)
def test_an_illegal_action_names_its_rule(action, rule):
    game = Game.from_position(load_rules(None, SMALL), position())
    with pytest.raises(IllegalAction, match=rf"\(rules? {rule}\b"):
        game.apply(action)
    assert game.position() == position()


@pytest.mark.parametrize("rules", [None, {}, "rules.toml", Rules])
def test_a_game_takes_only_loaded_rules(rules):
    with pytest.raises(InputError, match="load_rules"):
        Game(rules, 2)


def test_a_finished_game_stays_at_its_last_turn():
    game = Game(load_rules(), 3, 1)
    for _ in range(21):
        game.apply("end")
    assert (game.over, game.round, game.seat, len(game.legal_actions())) == (True, 7, 2, 0)
    with pytest.raises(IllegalAction, match="over"):
        game.apply("end")


def test_legal_actions_are_a_sequence_that_outlives_the_move():
    game = Game(load_rules(), 2, 1)
    actions = game.legal_actions()
    listed = list(actions)
    game.apply(actions[0])
    assert isinstance(actions, Sequence)
    assert list(actions) == listed == list(reversed(actions))[::-1]
    assert actions[-1] == Action("end") == pickle.loads(pickle.dumps(actions[-1]))
    assert actions[2:9:3] == listed[2:9:3]
    with pytest.raises(IndexError):
        actions[len(listed)]


def test_a_copy_is_independent_and_draws_the_same_cards():
    game = Game(load_rules(), 2, 1)
    twin = copy.deepcopy(game)
    game.apply("end")
    assert twin.seat == 0
    twin.apply("end")
    assert twin.position() == game.position()


def hands_through(game, choose):
    hands = []
    while not game.over:
        hands.append(game.hands[game.seat])
        turn = game.round, game.seat
        while not game.over and (game.round, game.seat) == turn:
            game.apply(choose(game))
    return hands


def test_the_cards_dealt_depend_on_neither_the_play_nor_the_surcharge():
    dice = random.Random(1)
    played = hands_through(
        Game(load_rules(None, {"surcharge.forest": 0, "cost.exchange": 999}), 4, 7),
        lambda game: dice.choice(game.legal_actions()),
    )
    assert played == hands_through(Game(load_rules(), 4, 7), lambda game: "end")


def test_hands_follow_the_hypergeometric_law():
    rules = load_rules()
    counts = Counter(Game(rules, 3, seed).hands[2].count("R") for seed in range(4000))
    expected = [7315, 16940, 12705, 3630, 330]  # of the 40,920 hands
    assert sum((counts[n] - ways / 10.23) ** 2 / (ways / 10.23) for n, ways in enumerate(expected)) < 13.3


def test_the_largest_game_fits():
    rows = ["H." * 13 if row < 8 and row % 2 == 0 else "." * 26 for row in range(26)]
    changes = {"map": rows, "rounds": 50, "income_rounds": [50], "hand_size": 8, "cards_per_pawn": 8, "cubes": 99}
    changes |= {f"deck.{colour}": 99 for colour in ("military", "religious", "civil")} | {"start_ecus": 999}
    changes |= {f"buildings.{kind}.stock": 60 for kind in KINDS}
    game, dice = Game(load_rules(None, changes), 5, 1), random.Random(1)
    while not game.over:
        game.apply(dice.choice(game.legal_actions()))
    assert len(game.position()["buildings"]) > 250
    assert Game.from_position(game.rules, game.position()).stock == game.stock


def test_narration_names_a_paradox_and_what_it_erases():
    start = position(tile("faith", "town", "c1"), tile("reason", "town", "c1"))
    events = narrate(Game.from_position(load_rules(None, SMALL), start), "build might keep d1")
    told = [(event.what, event.era, event.at) for event in events]
    assert told == [
        ("paradox", "faith", "c1"),
        ("erased", "reason", "c1"),
        ("echo", "faith", "d1"),
        ("echo", "reason", "d1"),
    ]


@pytest.mark.parametrize("public", [_game.Game, _actions.Action])
def test_docstring_examples_run(public):
    example = doctest.DocTestParser().get_doctest(public.__doc__, {public.__name__: public}, public.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
