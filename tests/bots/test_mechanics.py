"""Under each optional rule and house rule, a set position with one right answer, which every thinking player finds.

Most are the last turn of the game, where the right answer is arithmetic: it alone wins, and by the widest margin.
"""

import pytest

from chronosim import Game, HouseRule, load_rules, strategy
from chronosim.strategies.view import view_of
from tests.bots.test_players import building

PLAYERS = ["greedy", "planner", "master"]
PLAIN = {"map": ["........"] * 6, "cost.exchange": 99, "bonus.might": 0, "bonus.faith": 0}
# A city on Might that pays 5 to whoever builds beside it, and every cell beside it is of one terrain.
CITY = ["might city a1"]


def ringed(symbol):
    return [f"...{symbol}....."] * 3 + [f"{symbol * 4}....."] + ["........."] * 2


class Decree(HouseRule):
    """Sets and forbids as each turn begins, or only once the player has built."""

    name = "test_decree"
    prices: dict[str, int] = {}  # noqa: RUF012
    forbidden: str = ""
    cards: int = 0
    after_building: bool = False

    def before_turn(self, table):
        if not self.after_building:
            self._decree(table)

    def after_action(self, table, action):
        if self.after_building and action.verb == "build":
            self._decree(table)

    def _decree(self, table):
        for key, value in self.prices.items():
            table.set(key, value)
        for what in self.forbidden.split():
            table.forbid(what)
        table.draw(self.cards)


def decree(**options):
    return {"house.test_decree": options}


@pytest.fixture(params=PLAYERS)
def player(request):
    return request.param


def turn(player, hand, buildings, rules, ecus, pawns=("might", "might"), seed=0, **position):
    """Play a turn of seat 1 of two, by default the game's last. Returns the game and the actions before `end`."""
    position = {
        "round": 7,
        "seat": 1,
        "ecus": list(ecus),
        "hands": ["RRRR", hand],
        "pawns": [["might", "might"], list(pawns)],
        "buildings": [building(text) for text in buildings],
    } | position
    game = Game.from_position(load_rules(None, PLAIN | rules), position, seed)
    seats, views, actions = [strategy(player), strategy(player)], {}, []
    while not actions or not actions[-1].startswith("end"):
        view = views.setdefault(game.actor, view_of(game, seed))
        actions.append(str(seats[game.actor].choose(view)))
        game.apply(actions[-1])
    return game, actions[:-1]


def barred(player, what):
    return f"{player}{',' if ':' in player else ':'}without={what}"


SWAMP = {"map": ringed("s"), "terrain.swamp.symbol": "s"}
IN_ECUS = {"surcharge.currency": "ecus"}
# Three ways to put a price in écus on the cells round the city.
TOLLS = {
    "forest": lambda price: IN_ECUS | {"map": ringed("f"), "surcharge.forest": price},
    "swamp": lambda price: IN_ECUS | SWAMP | {"terrain.swamp.surcharge": price},
    "decree": lambda price: IN_ECUS | {"map": ringed("f")} | decree(prices={"surcharge.forest": price}),
}


@pytest.mark.parametrize("toll", TOLLS)
@pytest.mark.parametrize(("price", "rival", "final"), [(3, 10, 9 - 3 + 5), (7, 8, 9)])
def test_it_pays_ecus_for_a_site_only_if_the_site_brings_more(player, toll, price, rival, final):
    game, _ = turn(player, "MRRR", CITY, TOLLS[toll](price), [rival, 9])
    assert (game.ecus[1], game.winners) == (final, [1])


def test_it_pays_a_further_terrain_in_cards(player):
    game, actions = turn(player, "MRRR", CITY, SWAMP | {"terrain.swamp.surcharge": 2}, [4, 0])
    assert game.ecus[1] == 5
    assert any(action.endswith("+RR") for action in actions)


def test_it_builds_the_one_kind_that_a_terrain_allows(player):
    game, _ = turn(player, "MMRR", CITY, SWAMP | {"terrain.swamp.only": ["keep"]}, [4, 0])
    assert game.ecus[1] == 5


ON_FAITH = ["faith chapel a1 1", "faith city b1"]  # pays 5 to a pawn there


@pytest.mark.parametrize(("price", "rival", "final"), [(0, 13, 9 + 5), (3, 10, 9 - 3 + 5), (7, 8, 9)])
def test_it_travels_at_the_price_of_this_turn(player, price, rival, final):
    rules = {"cost.travel": 8 if price < 5 else 1} | decree(prices={"cost.travel": price})
    assert turn(player, "MMMM", ON_FAITH, rules, [rival, 9])[0].ecus[1] == final


def test_it_goes_for_a_bonus_that_a_house_rule_sets(player):
    game, _ = turn(player, "MMCC", [], decree(prices={"bonus.faith": 9}), [9, 1], pawns=("might", "faith"))
    assert game.ecus[1] >= 1 + 9


def test_it_plays_as_many_cards_as_a_house_rule_allows(player):
    rules = {"cards_per_pawn": 1, "bonus.might": 3} | decree(prices={"cards_per_pawn": 2})
    assert turn(player, "MMMM", [], rules, [5, 0])[0].ecus[1] == 2 * 3


def test_it_plays_the_cards_that_a_house_rule_draws(player):
    rules = {"deck.military": 40, "deck.religious": 6, "deck.civil": 2, "bonus.might": 3} | decree(cards=4)
    assert turn(player, "RRCC", [], rules, [5, 0])[0].ecus[1] == 2 * 3  # only military cards are left to draw


# Might pays 5 for a keep beside its city, and Faith 3 for a chapel beside its town. One pawn stands on each.
TWO_PRIZES = [*CITY, "faith town f5"]
TAKEN = {"build": 0, "might": 3, "faith": 5, "chapel+monastery": 5, "watchtower": 8, "watchtower+keep": 3, "forest": 3}


@pytest.mark.parametrize("what", TAKEN)
@pytest.mark.parametrize("by", ["a house rule", "without"])
def test_it_takes_the_best_of_what_is_not_forbidden(player, what, by):
    rules = {"map": ringed("f"), "surcharge.forest": 0, "cost.travel": 99}
    if by == "without":
        player = barred(player, what)
    else:
        rules |= decree(forbidden=what.replace("+", " "))
    game, _ = turn(player, "MMRR", TWO_PRIZES, rules, [TAKEN[what] + 3, 4], pawns=("might", "faith"))
    assert game.ecus[1] == 4 + TAKEN[what]


def test_it_changes_its_plan_when_something_is_forbidden_in_mid_turn(player):
    cities = [*CITY, "might city f4"]
    rules = decree(forbidden="watchtower", after_building=True)
    assert turn(player, "MMMR", cities, rules, [9, 0])[0].ecus[1] == 5 + 5


def test_without_binds_only_its_own_seat(player):
    game = Game(load_rules(None, {"map": ["........"] * 6}), 2, 1)
    seats, views, built = [strategy(barred(player, "build")), strategy(player)], {}, [0, 0]
    while not game.over:
        action = seats[game.actor].choose(views.setdefault(game.actor, view_of(game, 1)))
        built[game.actor] += action.verb == "build"
        game.apply(action)
    assert built[0] == 0 < built[1]


MARKET = {"market": True}


def test_it_swaps_for_the_card_that_it_lacks(player):
    game, actions = turn(player, "RRCC", CITY, MARKET, [4, 0], market="MRC")
    assert actions[0].startswith("swap M ")
    assert game.ecus[1] >= 5


def test_it_swaps_for_several_cards_if_it_takes_several(player):
    game, actions = turn(player, "RRCC", [*CITY, "might watchtower d1 0"], MARKET, [4, 0], market="MMC")
    assert actions[0].startswith("swap MM ")
    assert game.ecus[1] >= 5


def test_it_does_not_swap_away_a_card_that_it_needs(player):
    game, _ = turn(player, "MMMM", [], MARKET | {"bonus.might": 3}, [5, 0], market="RRC")
    assert game.ecus[1] == 2 * 3


def test_it_swaps_for_nothing_rather_than_pay_for_an_exchange(player):
    game, actions = turn(player, "RRRR", CITY, MARKET | {"cost.exchange": 2}, [6, 2], market="MRC")
    assert (actions[0], game.ecus[1]) == ("swap M R", 2 + 5)


RUINS = ["reason keep a1 ruin", "reason keep f5 ruin"]


@pytest.mark.parametrize("reward", [{"bonus.renovate": 4}, decree(prices={"bonus.renovate": 4})])
def test_it_travels_to_renovate_for_the_reward(player, reward):
    game, _ = turn(player, "MMRR", RUINS, reward, [8, 2])
    assert game.ecus[1] == 2 - 1 + 2 * 4


def test_it_does_not_travel_for_income_that_needs_no_pawn(player):
    game, actions = turn(player, "MMMM", ON_FAITH, {"income_needs_pawn": False}, [8, 4])
    assert game.ecus[1] == 4 + 5
    assert not any(action.startswith("travel") for action in actions)


def test_it_populates_when_reason_pays_beside_both_other_boards(player):
    held = [*ON_FAITH, *CITY, "might watchtower d1 1", "reason town a1", "reason abbey c1 renovated"]
    game, _ = turn(player, "RRRC", held, {"income_needs_pawn": False}, [17, 4], pawns=("might", "faith"))
    assert game.ecus[1] >= 4 - 1 + 5 + 5 + 5


# So few kinds of card and tile that all can be foreseen. Rotating and snaking, seat 1 plays rounds 5 and 6 in a row.
FORESEEN = {"cost.travel": 99, "cost.demolish": 99, "buildings.castle.stock": 0, "rounds": 6, "income_rounds": [6]}


moving_again = pytest.mark.parametrize(
    ("order", "rival", "moves_again"),
    [
        ("fixed", 2, False),
        ("rotate", 4, True),
        ("snake", 4, True),
        ("poorest_first", 9, True),
        ("poorest_first", 2, False),
    ],
)


def fifth_round(player, hands, board, rules, order, rival, pawns):
    more = {} if order == "fixed" else {"order": [0, 1]}
    rules = FORESEEN | rules | {"turn_order": order, "hand_size": len(hands[0])}
    return turn(player, hands[1], board, rules, [rival, 5], pawns, round=5, hands=hands, **more)[0]


@moving_again
def test_greedy_fears_a_larger_building_only_if_a_rival_moves_before_it_collects(order, rival, moves_again):
    """It has one cube. The rival's keep would take the city, but nothing can reach a chapel by the town."""
    rows = ["......~~~~", "......~..~", "......~..~", "......~.~~", "......~~~~"]
    rules = {"map": rows, "cubes": 1, "deck": {"military": 30, "religious": 1, "civil": 0}}
    game = fifth_round("greedy", ["MM", "MR"], [*CITY, "faith town h2"], rules, order, rival, ("might", "faith"))
    assert [game.income(era)[1] for era in ("might", "faith")] == ([5, 0] if moves_again else [0, 3])


@moving_again
@pytest.mark.parametrize("player", ["planner", "master"])  # those that search a rival's replies
def test_it_fears_a_join_only_if_a_rival_moves_before_it_collects(player, order, rival, moves_again):
    """Every other card is civil, and one would join the city to the rival's keep. The town pays less, but is safe."""
    rules = {"map": ["......~~..."] * 4, "deck": {"military": 1, "religious": 0, "civil": 30}}
    board = [*CITY, "might keep e1 0", "might town j1"]
    game = fifth_round(player, ["C", "M"], board, rules, order, rival, ("might", "might"))
    assert game.income("might")[1] == (5 if moves_again else 3)


class Backwards(HouseRule):
    name = "test_backwards"

    def order(self, table):
        return [1, 0]


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"turn_order": "rotate"},
        {"turn_order": "snake"},
        {"turn_order": "poorest_first"},
        {"house.test_backwards": True},
    ],
    ids=str,
)
def test_it_robs_a_rival_only_if_that_rival_has_yet_to_collect(player, rules):
    """A keep takes the rival's domain, which pays 4. The free city pays 5."""
    board = ["might watchtower h4 0", "might town g5", "might hamlet f6", *CITY]
    more, rival, final = ({"order": [1, 0]}, 3, 4) if rules else ({}, 4, 5)
    rules = FORESEEN | rules | {"cubes": 1, "hand_size": 2, "deck": {"military": 30, "religious": 0, "civil": 0}}
    game, _ = turn(player, "MM", board, rules, [rival, 0], round=6, hands=["MM", "MM"], **more)
    assert game.ecus[1] == final
