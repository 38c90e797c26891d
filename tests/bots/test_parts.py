"""Candidates, evaluators and searches can each be replaced, and none of them knows a price of its own."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, load_rules
from chronosim.bots import BUILT_IN
from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.players import Greedy, Planner, Random
from chronosim.rules import ERAS
from chronosim.strategies import play
from chronosim.strategies.view import view_of
from tests.engine.odd import lively_action, odd_rules, quick


class Unpruned(Greedy):
    def _pruning(self):
        return Pruning(), Pruning()


def weighed(player, game):
    view = view_of(game, 0)
    return player._new_search(view).weighed(view)


@settings(quick, max_examples=25)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_every_ecu_that_a_bot_expects_is_what_the_engine_pays(rules, players, seed):
    game, dice = Game(rules, players, seed), random.Random(seed)
    search = Unpruned()._new_search(view_of(game, seed))
    while not game.over:
        moves = [] if game.tie else search.weighed(view_of(game, seed))
        for boards, action, ecus in dice.sample(moves, min(len(moves), 12)):
            after, seat = game.copy(), game.seat
            now, wanted = Counter(game.position()["pawns"][seat]), Counter(ERAS[board] for board in boards)
            for origin, destination in zip((now - wanted).elements(), (wanted - now).elements(), strict=True):
                after.apply(f"travel {origin} {destination}")
            after.apply(action)
            assert after.ecus[seat] == ecus
        game.apply(lively_action(game, dice))


def test_pruning_is_the_players_and_not_the_candidates():
    position = Game(load_rules(), 2).position() | {"hands": ["MRCC", "MRCC"]}
    position["buildings"] = [{"era": "might", "kind": "watchtower", "at": "h1", "owner": 0}]
    game = Game.from_position(load_rules(), position)
    actions = {player: [str(action) for _, action, _ in weighed(player(), game)] for player in (Greedy, Unpruned)}
    assert "demolish might h1" in set(actions[Unpruned]) - set(actions[Greedy])
    chapels = {player: sum("might chapel" in action for action in actions[player]) for player in actions}
    assert chapels[Unpruned] > chapels[Greedy] == 1


@pytest.mark.parametrize("searcher", [Greedy, Planner])
def test_an_evaluator_needs_only_a_state_and_a_seat(searcher):
    class Wealth(Evaluator):
        def evaluate(self, state, seat):
            return 256 * state.ecus[seat]

    class Miser(searcher):
        def _evaluator(self):
            return Wealth()

    rules = load_rules(
        None, {"map": ["......", "..H...", "......", "......"], "rounds": 2, "income_rounds": [2], "cost.exchange": 99}
    )
    ecus = [play(rules, [Miser(), Random()], seed).ecus[0] for seed in range(4)]
    assert min(ecus) >= 4 and sum(ecus) >= 24


@pytest.mark.parametrize("player", BUILT_IN)
def test_a_player_asked_to_move_in_a_finished_game_says_so(player):
    game = play(load_rules(), [Random(), Random()], 1)
    with pytest.raises(RuntimeError, match="the game is over"):
        player().choose(view_of(game, 1))
