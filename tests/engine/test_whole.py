"""A game can be kept and sent whole, and says who won."""

import copy
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, load_rules
from chronosim.strategies.view import view_of
from tests.engine.odd import lively_action, odd_rules, quick


def seen(game):
    return game.position(), game.actor, game.tie, game.stock, game.cubes, game.discards, game.legal_actions()[:]


@settings(quick, max_examples=30)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_a_pickle_or_a_deep_copy_made_at_any_moment_plays_on_alike(rules, players, seed):
    game, dice = Game(rules, players, seed), random.Random(seed)
    twins = [game.copy(), game.copy()]
    while not game.over:
        twins = [pickle.loads(pickle.dumps(twins[0])), copy.deepcopy(twins[1])]
        assert seen(twins[0]) == seen(twins[1]) == seen(game)
        action = lively_action(game, dice)
        for each in (game, *twins):
            each.apply(action)
    assert pickle.loads(pickle.dumps(twins[0])).winners == game.winners != []
    assert twins[0].steps() == game.steps()


@pytest.mark.parametrize(("ecus", "winners"), [([3, 9, 4], [1]), ([9, 2, 9], [0, 2]), ([0, 0, 0], [0, 1, 2])])
def test_the_richest_win(ecus, winners):
    game = Game.from_position(load_rules(), Game(load_rules(), 3).position() | {"round": 7, "seat": 2, "ecus": ecus})
    assert game.winners == []
    game.apply("end")
    assert game.winners == winners


def test_a_game_hands_out_copies():
    game = Game(load_rules(), 2, 1)
    with pytest.raises(TypeError, match="from_position"):
        game.hands[1] = "CCCM"
    game.ecus[1] = 9
    assert game.ecus == [4, 4]
    assert game.hands == game.position()["hands"]


def test_a_samples_history_gives_no_hidden_card_away():
    rules = load_rules(None, {"readings.keep_cards": True})
    game = Game(rules, 2, 5)
    game.apply(f"end {game.hands[0]}")
    sample = view_of(game, 1).sample()
    assert sample.start.seed is None
    assert [(step.hand, str(step.action)) for step in sample.steps()] == [(None, "end")]
