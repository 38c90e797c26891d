import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, load_rules
from chronosim.rules import ERAS
from chronosim.strategies.view import view_of
from tests.engine.odd import lively_action, odd_rules, quick


@settings(quick, max_examples=30)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_the_look_ahead_equals_playing_each_action(rules, players, seed):
    game, dice = Game(rules, players, seed), random.Random(seed)
    while not game.over:
        seat, actions, ahead = game.actor, game.legal_actions(), view_of(game, seed).look_ahead()
        for index in dice.sample(range(len(actions)), min(40, len(actions))):
            action, after = actions[index], game.copy()
            after.apply(action)
            assert ahead.income[index].T.tolist() == [after.income(era) for era in ERAS]
            assert (ahead.verb[index], ahead.tie[index]) == (action.verb, bool(after.tie))
            assert ahead.ecus[index] == after.ecus[seat] - game.ecus[seat]
            assert ahead.surcharge_cards[index] == (len(action.cards) if action.kind else 0)
            if action.verb != "end":
                assert ahead.cards[index] == len(game.hands[seat]) - len(after.hands[seat])
            if action.verb == "travel":
                assert ahead.pawns[index].tolist() == [after.position()["pawns"][seat].count(era) for era in ERAS]
        game.apply(lively_action(game, dice))


def test_a_view_shows_nothing_of_the_hidden_cards():
    rules, start = load_rules(), Game(load_rules(), 3, 1).position()
    views = [
        view_of(Game.from_position(rules, start | {"hands": ["MMRC", *hidden]}, seed), 5)
        for seed, hidden in enumerate([["MMMM", "RRCC"], ["CCCC", "MRRR"]])
    ]
    assert views[0].position() == views[1].position() == start | {"hands": ["MMRC", None, None]}
    assert views[0].rng.random() == views[1].rng.random()
    samples = [[view.sample() for _ in range(20)] for view in views]
    for one, other in zip(*samples, strict=True):
        assert one.hands[0] == "MMRC"
        one.apply("end")
        other.apply("end")
        assert one.hands == other.hands
    assert len({sample.hands[1] for sample in samples[0]}) > 4


def test_a_kept_view_does_not_list_a_rivals_actions():
    game = Game(load_rules(), 2, 1)
    view = view_of(game, 1)
    game.apply("end")
    with pytest.raises(RuntimeError, match="nothing to decide"):
        view.legal_actions()


def test_a_seats_stream_restarts_each_turn():
    games = [Game(load_rules(), 2, 1) for _ in range(2)]
    views = [view_of(game, 1) for game in games]
    first = views[0].rng.random()
    for game in games:
        game.apply("end")
        game.apply("end")
    assert views[0].rng.random() == views[1].rng.random() != first
