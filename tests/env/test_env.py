import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, seed_test

from chronosim import Action, Game, IllegalAction, View, load_rules
from chronosim.env import Policy, env
from chronosim.rules import ERAS, KINDS
from chronosim.testing import check_strategy
from tests.engine.odd import odd_rules, quick


class Last(Policy):
    name = "last"

    def act(self, seen):
        legal = np.flatnonzero(seen["action_mask"])
        return legal[int(seen["observation"].sum()) % len(legal)]


@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize("players", [2, 5])
def test_it_passes_the_tests_of_pettingzoo(players):
    api_test(env(players), num_cycles=300)
    seed_test(lambda: env(players), num_cycles=60)


def legal_names(table):
    return [table.actions[index] for index in np.flatnonzero(table.last()[0]["action_mask"])]


def assert_shows(parts, game, seat):
    seats = [(seat + away) % game.players for away in range(game.players)]
    assert parts["ecus"].tolist() == [game.ecus[other] for other in seats]
    assert parts["income"].tolist() == [[game.income(era)[other] for era in ERAS] for other in seats]
    assert parts["pawns"].tolist() == [list(map(game.position()["pawns"][other].count, ERAS)) for other in seats]
    assert parts["place"].tolist() == list(map(game.order.index, seats))
    for name, cards in ("hand", game.hands[seat]), ("discards", game.discards), ("market", game.market):
        assert parts[name].tolist() == list(map(cards.count, "MRC"))
    assert (parts["stock"].tolist(), parts["round"]) == (list(game.stock.values()), game.round)
    assert parts["exchange_cost"] == game.rules.cost.exchange
    cubes = {era: np.zeros((game.players, *parts["forest"].shape)) for era in ERAS}
    for tile in game.position()["buildings"]:
        row, column, side = int(tile["at"][1:]) - 1, ord(tile["at"][0]) - 97, KINDS.index(tile["kind"]) % 3 + 1
        assert parts[f"{tile['era']}_corner"][row, column] == side
        assert parts[f"{tile['era']}_ruin"][row, column] == tile.get("ruin", False)
        for away, other in enumerate(seats):
            count = tile.get("cubes", [0] * game.players)[other] + (tile.get("owner") == other)
            cubes[tile["era"]][away, row : row + side, column : column + side] = count
    assert all((parts[f"{era}_cubes_{away}"] == cubes[era][away]).all() for era in ERAS for away in range(game.players))


@settings(quick, max_examples=25)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_the_mask_is_the_engines_legal_actions_and_the_observation_its_position(rules, players, seed):
    table, dice = env(players, rules), random.Random(seed)
    table.reset(seed=seed)
    game = table.game
    while not game.over:
        legal = list(map(str, game.legal_actions()))
        assert set(legal_names(table)) == {text.partition(" +")[0] for text in legal}
        assert_shows(table.split(table.last()[0]["observation"]), game, game.actor)
        chosen = dice.choice(legal)
        bare, _, cards = chosen.partition(" +")
        ways = {f"pay {Action(text).cards}" for text in legal if text.startswith(f"{bare} +")}
        table.step(table.actions.index(bare))
        if len(ways) > 1:
            assert set(legal_names(table)) == ways
            table.step(table.actions.index(f"pay {cards}"))
        assert str(game.steps()[-1].action) == chosen
    assert list(table.rewards.values()) == [(seat in game.winners) / len(game.winners) for seat in range(players)]


def test_an_observation_hides_what_the_view_hides():
    table = env(3, load_rules(None, {"readings.keep_cards": True, "market": True}))
    table.reset(seed=1)
    while not table.game.over:
        game = table.game
        for seat, agent in enumerate(table.possible_agents):
            table.game = game
            seen = table.observe(agent)
            table.game = View(game, seat, 5).sample()
            assert all((table.observe(agent)[part] == seen[part]).all() for part in seen)
        table.game = game
        table.step(Last().act(table.last()[0]))


@pytest.mark.parametrize("action", ["build might keep j1", "pay M", "shrink might a1", -1, 10**6, None])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    table = env()
    table.reset(seed=1)
    before = legal_names(table)
    with pytest.raises(IllegalAction):
        table.step(table.actions.index(action) if isinstance(action, str) else action)
    assert legal_names(table) == before


def test_a_policy_plays_the_same_game_as_a_strategy():
    table, game = env(), Game(load_rules(), 2, 4)
    table.reset(seed=4)
    while not game.over:
        game.apply(Last().choose(View(game, game.actor, 0)))
    for _ in table.agent_iter():
        seen, _, over, _, _ = table.last()
        table.step(None if over else Last().act(seen))
    assert table.render() == game.record()
    check_strategy(Last)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_made_in_mid_game_plays_on_alike(clone):
    original, dice = env(3), random.Random(1)
    original.reset(seed=5)
    while not original.game.over:
        twin, seen = clone(original), original.observe(original.agent_selection)
        assert all(np.array_equal(seen[key], twin.observe(twin.agent_selection)[key]) for key in seen)
        action = dice.choice(seen["action_mask"].nonzero()[0])
        original.step(action)
        twin.step(action)
        assert twin.game.position() == original.game.position()
