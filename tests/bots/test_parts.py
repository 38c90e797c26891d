"""Candidates, evaluators and searches can each be replaced, and none of them knows a price of its own."""

import random
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, load_rules
from chronosim.bots import BUILT_IN
from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.players import Greedy, Master, Planner, Random, Searcher
from chronosim.rules import ERAS
from chronosim.strategies import play
from chronosim.strategies.view import view_of
from tests.engine.odd import lively_action, odd_rules, quick


class Unpruned(Greedy):
    breadth = Breadth(every_demolition=True, every_echo=True, every_site=True, every_shrink=True)


def weighed(player, game):
    view = view_of(game, 0)
    return player.new_search(view).weighed(view)


@settings(quick, max_examples=25)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_every_ecu_that_a_bot_expects_is_what_the_engine_pays(rules, players, seed):
    game, dice = Game(rules, players, seed), random.Random(seed)
    search = Unpruned().new_search(view_of(game, seed))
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


def test_the_breadth_is_the_players_and_not_the_candidates():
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
        def evaluator(self):
            return Wealth()

    rules = load_rules(
        None, {"map": ["......", "..H...", "......", "......"], "rounds": 2, "income_rounds": [2], "cost.exchange": 99}
    )
    ecus = [play(rules, [Miser(), Random()], seed).ecus[0] for seed in range(4)]
    assert min(ecus) >= 4 and sum(ecus) >= 24


@pytest.mark.parametrize("searcher", [Greedy, Planner])
def test_an_error_in_an_evaluator_is_raised(searcher):
    class Broken(Evaluator):
        def evaluate(self, state, seat):
            raise ZeroDivisionError("in the evaluator")

    class Doomed(searcher):
        def evaluator(self):
            return Broken()

    with pytest.raises(ZeroDivisionError, match="in the evaluator"):
        Doomed().choose(view_of(Game(load_rules(), 2), 0))


@pytest.mark.parametrize("player", BUILT_IN)
@pytest.mark.parametrize("wrong", [None, 3, Game(load_rules(), 2)])
def test_a_player_needs_a_view(player, wrong):
    with pytest.raises(TypeError, match="View"):
        player().choose(wrong)


@pytest.mark.parametrize("player", [Greedy, partial(Planner, 2000), partial(Master, 1), Master])
def test_a_turn_depends_on_its_position_alone(player):
    """One player's search has been through many turns of other games, and the other's is new."""

    def turn(game):
        game, seats, views, actions = game.copy(), [player(), player(), player()], {}, []
        while not actions or actions[-1].verb != "end":
            actions.append(seats[game.actor].choose(views.setdefault(game.actor, view_of(game, 5))))
            game.apply(actions[-1])
        return game

    games = [Game(load_rules(None, {"turn_order": order}), 3, 1) for order in ("fixed", "snake")]
    starts, used = [], []
    while not games[0].over:
        starts += games
        games = [turn(game) for game in games]
        used += [game.record() for game in games]
    for start, record in list(zip(starts, used, strict=True))[::3]:
        Searcher._idle.clear()
        assert turn(start).record() == record


@pytest.mark.parametrize("player", BUILT_IN)
def test_a_player_asked_to_move_in_a_finished_game_says_so(player):
    game = play(load_rules(), [Random(), Random()], 1)
    with pytest.raises(RuntimeError, match="the game is over"):
        player().choose(view_of(game, 1))


def test_an_evaluators_error_is_not_raised_again_in_a_later_game():
    """A planner has two evaluators. Both fail here, and the next player borrows the same search."""

    class Fickle(Evaluator):
        fails = True

        def evaluate(self, state, seat):
            if Fickle.fails:
                raise ZeroDivisionError
            return 256 * state.ecus[seat]

    class Player(Planner):
        def evaluator(self):
            return Fickle()

    rules = load_rules(None, {"map": ["....", ".H..", "....", "...."], "cost.exchange": 99})
    first = Player()
    with pytest.raises(ZeroDivisionError):
        first.choose(view_of(Game(rules, 2), 0))
    first._hand_back()
    Fickle.fails = False
    Player().choose(view_of(Game(rules, 2), 0))
