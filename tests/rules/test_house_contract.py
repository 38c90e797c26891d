"""`check_house_rule`, and the house rules that come with chronosim."""

import itertools
import random
import threading
from pathlib import Path

import pytest

from chronosim import Game, HouseRule, IllegalAction, InputError, load_rules
from chronosim.inputs import read_plugin
from chronosim.testing import check_house_rule

POSITION = {"round": 1, "seat": 0, "ecus": [4, 4], "hands": ["MMRC"] * 2, "pawns": [["might"] * 2] * 2, "buildings": []}


def playing(name, **position):
    return Game.from_position(load_rules(None, {f"house.{name}": True}, plugins=name), POSITION | position)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["catch_up", "tie_break", "rising_prices"])
def test_each_example_keeps_the_contract(name):
    check_house_rule(type(playing(name).rules.house_rules()[0]))


@pytest.mark.parametrize(("ecus", "cards"), [([3, 4], 5), ([4, 4], 4), ([5, 4], 4)])
def test_only_the_poorest_draws_a_fifth_card(ecus, cards):
    assert len(playing("catch_up", ecus=ecus).hands[0]) == cards


@pytest.mark.parametrize(("ecus", "keep", "winner"), [([9, 9], False, 1), ([9, 9], True, 0), ([9, 10], True, 1)])
def test_a_tie_goes_to_the_higher_income_and_then_to_the_later_seat(ecus, keep, winner):
    buildings = [{"era": "might", "kind": "keep", "at": "a9", "owner": 0}] * keep  # beside a printed hamlet
    game = playing("tie_break", round=7, seat=1, ecus=ecus, buildings=buildings)
    game.apply("end")
    assert game.winners == [winner]


@pytest.mark.parametrize(("round_", "price"), [(3, 1), (4, 2), (7, 3)])
def test_travel_grows_dearer(round_, price):
    game = playing("rising_prices", round=round_, ecus=[price, 0])
    game.apply("travel might faith")
    assert game.ecus[0] == 0
    with pytest.raises(IllegalAction):
        game.apply("travel might faith")


def rule(**members):
    return type("Mine", (HouseRule,), {"name": "mine", **members})


TURNS = itertools.count()
BREACHES = {
    "raised IndexError": rule(before_turn=lambda self, table: table.ecus[2]),
    "asked for the impossible": rule(before_turn=lambda self, table: table.set("rounds", 3)),
    "an order names each": rule(order=lambda self, table: [0, 1, 2]),
    "from the same seed; draw only": rule(before_turn=lambda self, table: table.pay(0, random.randrange(99))),
    "when a move was tried twice": rule(after_turn=lambda self, table: table.pay(0, random.randrange(99))),
    "keep state on self": rule(before_turn=lambda self, table: table.pay(0, next(TURNS))),
    "cannot be copied": rule(before_turn=lambda self, table: setattr(self, "lock", threading.Lock())),
}


@pytest.mark.parametrize("breach", BREACHES)
def test_each_breach_is_caught_and_named(breach):
    with pytest.raises(AssertionError, match=breach):
        check_house_rule(BREACHES[breach])


def test_a_breach_before_the_first_move_names_the_player_count():
    with pytest.raises(AssertionError, match="the start of a game of 3 players"):
        check_house_rule(BREACHES["asked for the impossible"])


def test_options_reach_the_rule_and_one_that_does_nothing_gets_a_warning():
    class Alms(HouseRule):
        name = "alms"
        ecus: int = 1

        def after_turn(self, table):
            table.pay(table.seat, self.ecus * table.rng.randrange(3))

    with pytest.warns(UserWarning, match="changed nothing"):
        check_house_rule(Alms, ecus=0)
    with pytest.raises(InputError, match='did you mean "ecus"'):
        check_house_rule(Alms, ecu=0)


def test_the_manual_shows_the_example_as_it_is_shipped():
    manual = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text(encoding="utf-8")
    assert read_plugin("catch_up").source.decode().replace("\r\n", "\n").partition("\n\n")[2] in manual
