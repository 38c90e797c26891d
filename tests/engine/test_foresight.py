"""What trials make of house rules, seen through `look_ahead` and the players' moves."""

import random
from collections import defaultdict
from dataclasses import dataclass

import pytest

from chronosim import Game, HouseRule, View, load_rules, strategy
from chronosim.engine import HouseRuleFailed
from chronosim.rules import KINDS, SIDES
from chronosim.strategies import play

SMALL = {"map": ["..H.f.", "......", "~~..H.", "...f..", "H....."], "rounds": 3, "income_rounds": [2, 3]}


def rule(name, **members):
    return type(name.title(), (HouseRule,), {"name": name, **members})


def game_under(*classes, players=2, seed=1, changes=SMALL):
    return Game(load_rules(None, changes | {f"house.{each.name}": True for each in classes}, classes), players, seed)


class FirstInRow(HouseRule):
    """Depends on the site and on its own state, and pays at once and as the turn ends."""

    name = "first_in_row"

    def __init__(self):
        self.rows, self.builds = set(), 0

    def after_action(self, table, action):
        if action.verb == "build":
            table.pay(table.seat, -1 if action.at[1:] in self.rows else 3)
            self.rows.add(action.at[1:])
            self.builds += 1

    def after_turn(self, table):
        table.pay(table.seat, self.builds - table.ecus[table.seat] // 4)
        self.builds = 0


class Neighbours(HouseRule):
    """Depends on the boards."""

    name = "neighbours"

    def after_action(self, table, action):
        if action.kind == "watchtower":
            for domain in table.domains(action.era):
                if any(building["at"] == action.at for building in domain.buildings):
                    table.pay(table.seat, len(domain.buildings) + domain.income)

    def after_turn(self, table):
        table.pay(table.seat, table.income("might")[table.seat] + table.round)


class Pilgrims(HouseRule):
    name = "pilgrims"

    def __init__(self):
        self.pilgrims = set()

    def after_action(self, table, action):
        if action.verb == "populate":
            self.pilgrims.add(table.seat)

    def winners(self, table):
        return [max(self.pilgrims or range(table.players), key=table.ecus.__getitem__)]


@pytest.mark.parametrize("house_rule", [FirstInRow, Neighbours])
def test_the_look_ahead_equals_playing_and_leaves_the_rule_alone(house_rule):
    game, untouched, dice = game_under(house_rule), game_under(house_rule), random.Random(2)
    while not game.over:
        seat, actions = game.actor, game.legal_actions()
        foreseen = View(game, seat, 0).look_ahead().ecus
        for index in {len(actions) - 1, *dice.choices(range(len(actions)), k=25)}:
            played = game.copy()
            played.apply(actions[index])
            assert played.ecus[seat] - game.ecus[seat] == foreseen[index], actions[index]
        action = dice.choice(actions)
        game.apply(action)
        untouched.apply(action)
    assert game.effects() == untouched.effects() != []


def paid_for_travel(game):
    ahead = View(game, 0, 0).look_ahead()
    return ahead.ecus[ahead.verb == "travel"][0] + 1


def roll(self, table, action):
    if action.verb == "travel":
        table.pay(table.seat, table.rng.randint(1, 60))


def test_a_trial_shows_the_mean_throw_and_never_the_games():
    games = [game_under(rule("dice", after_action=roll), seed=seed) for seed in range(5)]
    [foreseen] = set(map(paid_for_travel, games))
    assert 24 <= foreseen <= 37
    preview = games[0].without_dice()
    assert games[0].throws == 0
    for game in [preview, *games]:
        game.apply("travel might faith")
    assert len({game.ecus[0] for game in games}) > 1
    assert (preview.ecus[0], preview.throws, games[0].throws) == (3, 1, 1)


def test_a_trial_shows_no_hidden_card():
    def spy(self, table, action):
        hand = table.position()["hands"][1]
        table.pay(table.seat, hand.count("M") + 5 * hand.count("R") if action.verb == "travel" else 0)

    games = [game_under(rule("spy", after_action=spy)) for _ in range(2)]
    games[0].hold(1, "MMMM")
    games[1].hold(1, "RRRR")
    assert paid_for_travel(games[0]) == paid_for_travel(games[1])


def test_a_hook_that_would_fail_fails_only_in_the_game():
    game = game_under(
        rule("brittle", after_action=lambda self, table, action: table.pay(1, 1 // (action.verb != "exchange")))
    )
    assert paid_for_travel(game) == 0
    game.apply("end")
    with pytest.raises(HouseRuleFailed, match="ZeroDivisionError"):
        game.apply(f"exchange {game.hands[1]}")


PAID = set()


def test_state_that_is_not_on_self_stops_the_game():
    def pay_once(self, table, action):
        table.pay(table.seat, 0 if action.verb in PAID else 5)
        PAID.add(action.verb)

    game = game_under(rule("once", after_action=pay_once))
    action = strategy("greedy").choose(View(game, 0, 0))
    with pytest.raises(HouseRuleFailed, match=r'"once" paid differently .* keep its state on self'):
        game.apply(action)


def last_turn(game, player, **position):
    """Seat 0 plays the last turn of a game whose order is a snake of two rounds."""
    game = Game.from_position(game.rules, game.position() | {"round": 2, "order": [1, 0]} | position)
    view = View(game, 0, 0)
    while not game.over:
        game.apply(player.choose(view))
    return game


SNAKE = SMALL | {"rounds": 2, "income_rounds": [2], "turn_order": "snake"}


@pytest.mark.parametrize("spec", ["greedy", "master:effort=1"])
def test_a_player_counts_what_is_owed_at_the_end(spec):
    towers = {"reward.towers": {"for": "building", "kind": "watchtower", "ecus": 7}}
    game = last_turn(game_under(changes=SNAKE | towers), strategy(spec), hands=["MMMM", "RRRR"])
    assert [each["kind"] for each in game.position()["buildings"]] == ["watchtower"] * 4


@pytest.mark.parametrize("spec", ["greedy", "master:effort=1"])
def test_a_player_sees_that_a_rules_memory_lets_it_win(spec):
    game = last_turn(game_under(Pilgrims, changes=SNAKE), strategy(spec), hands=["MMCC", "RRRR"], ecus=[4, 60])
    assert game.winners == [0]


def test_the_domains_of_a_board_add_up_to_its_income():
    game, player = Game(load_rules(), 3, 4), strategy("greedy")
    views = [View(game, seat, 0) for seat in range(3)]
    while not game.over:
        game.apply(player.choose(views[game.actor]))
    for era in "might", "faith", "reason":
        domains = game.domains(era)
        assert [sum(each.income for each in domains if seat in each.collectors) for seat in range(3)] == game.income(
            era
        )
        assert all([each["leader"]] == each["collectors"] for each in domains if each["leader"] is not None)
        shown = [building for building in game.position()["buildings"] if building["era"] == era]
        assert all(sum(building in each.buildings for each in domains) == 1 for building in shown)


def test_two_rules_may_adjust_one_key_but_not_both_set_it():
    def raising(name, how, value):
        return rule(name, before_turn=lambda self, table: getattr(table, how)("cost.travel", value))

    for first in raising("autumn", "adjust", 1), raising("autumn", "set", 2):
        game = game_under(first, raising("toll", "adjust", 2))
        game.apply("end")
        assert (
            Game.from_record(game.record(), [first, raising("toll", "adjust", 2)]).price("travel might faith")[2] == 4
        )
    with pytest.raises(HouseRuleFailed, match=r'"autumn" and "toll" both set cost.travel .* table.adjust'):
        game_under(raising("autumn", "set", 2), raising("toll", "set", 3))


def test_only_a_rule_that_may_pay_is_tried():
    seen = []

    def watch(self, table, action):
        seen.append([table.ecus[seat] for seat in range(table.players)])

    def hand_on(self, table, action):
        roll(self, table, action)

    def pay_in_a_loop(self, table, action):
        [table.pay(seat, 2) for seat in range(2)]

    assert paid_for_travel(game_under(rule("watcher", after_action=watch))) == 0
    assert seen == []
    assert paid_for_travel(game_under(rule("agent", after_action=hand_on))) > 0
    assert paid_for_travel(game_under(rule("looper", after_action=pay_in_a_loop))) == 2


@dataclass(slots=True)
class Slotted(HouseRule):
    name = "slotted"
    travels: int = 0

    def after_action(self, table, action):
        self.travels += action.verb == "travel"
        table.pay(table.seat, self.travels)


class Unpicklable(HouseRule):
    name = "unpicklable"

    def __init__(self):
        self.travels = defaultdict(lambda: 0)

    def after_action(self, table, action):
        self.travels[table.seat] += action.verb == "travel"
        table.pay(table.seat, self.travels[table.seat])


@pytest.mark.parametrize("house_rule", [Slotted, Unpicklable])
def test_state_of_any_kind_is_copied(house_rule):
    game = game_under(house_rule)
    assert paid_for_travel(game) == 1
    game.apply("travel might faith")
    assert paid_for_travel(game) == 2


class Forester(HouseRule):
    name = "forester"

    def after_action(self, table, action):
        if action.verb == "build" and action.era == "might":
            side, x, y = SIDES[KINDS.index(action.kind)], ord(action.at[0]) - ord("a"), int(action.at[1:]) - 1
            if any("f" in row[x : x + side] for row in table.rules.map.rows[y : y + side]):
                table.pay(table.seat, 3)


def actions_played(rules, spec, seed):
    return [step.action for step in play(rules, [strategy(spec), strategy(spec)], seed).steps()]


@pytest.mark.parametrize("spec", ["greedy", "master:effort=1"])
def test_a_reward_gives_the_same_games_as_data_and_as_a_hook(spec):
    as_data = load_rules(None, {"reward.forester": {"for": "build", "era": "might", "terrain": "forest", "ecus": 3}})
    as_hook = load_rules(None, {"house.forester": True}, Forester)
    for seed in range(2):
        played = actions_played(as_data, spec, seed)
        assert actions_played(as_hook, spec, seed) == played != actions_played(load_rules(), spec, seed)


@pytest.mark.parametrize("house_rule", [FirstInRow, Neighbours, Pilgrims])
def test_what_earlier_games_taught_the_foresight_changes_no_game(house_rule):
    used = game_under(house_rule).rules
    for seed in range(3):
        assert actions_played(used, "master:effort=1", seed) == actions_played(
            game_under(house_rule).rules, "master:effort=1", seed
        )


@pytest.mark.parametrize("spec", ["greedy", "master:effort=1"])
def test_a_barred_seat_builds_what_lets_it_win_and_a_favoured_one_plays_on(spec):
    def lords(self, table):
        buildings = table.position()["buildings"]
        seats = {each["owner"] for each in buildings if each["kind"] == "watchtower"} or range(table.players)
        return [max(seats, key=table.ecus.__getitem__)]

    rules = game_under(rule("lords", winners=lords), changes={}).rules
    tower = {"era": "might", "kind": "watchtower", "at": "h6", "owner": 1}
    position = Game(rules, 2).position() | {"round": 6, "hands": ["MRRR", "MMRC"], "buildings": [tower]}
    game, player = Game.from_position(rules, position), strategy(spec)
    view = View(game, 0, 0)
    while game.seat == 0:
        game.apply(player.choose(view))
    assert {each["owner"] for each in game.position()["buildings"] if each["kind"] == "watchtower"} == {0, 1}
    favoured = Game.from_position(rules, position | {"round": 7, "seat": 1})
    assert strategy(spec).choose(View(favoured, 1, 0)).verb != "end"
