"""Users' baselines rest on the games of the released players, so those never change.

`released_games.json` was written by running this file with the first release. Add to it, but never rewrite an entry.
"""

import hashlib
import json
from pathlib import Path

import pytest

from chronosim import Game, View, load_rules
from chronosim.bots.players import Abbot, Greedy, Guildmaster, Planner, Random, Saboteur, Warlord

FILE = Path(__file__).with_name("released_games.json")
CRAMPED = ["..H.f..m", "......ff", "~~..H.m.", "...f....", "H....H..", "..mm...~"]
READINGS = {"bonus_by": "colour", "power_by": "era", "ruins_score": True, "dominion_in_reason": False}
RULES = {
    "published": {},
    "highlands": {"map": "highlands", "surcharge.forest": 1, "surcharge.mountain": 1, "readings.surcharges_add": True},
    "lakes": {"map": "lakes", "readings": READINGS, "start_ecus": [0, 9, 1, 4, 2]},
    "kept cards": {"map": CRAMPED, "hand_size": 6, "cards_per_pawn": 3, "readings.keep_cards": True, "cost.travel": 0},
    "scarce": {"map": CRAMPED, "cubes": 5, "buildings.keep.stock": 4, "buildings.hamlet.stock": 3, "cost.demolish": 3},
    "small deck": {"deck": {"military": 9, "religious": 4, "civil": 7}, "income_rounds": [2, 3, 7], "cost.exchange": 0},
}


class Looker(Random):
    """Goes by `look_ahead`, `rng` and `sample`, as a plugin does."""

    name = "looker"

    def choose(self, view):
        ahead = view.look_ahead()
        worth = ahead.income[:, view.seat].sum(axis=1) + ahead.ecus + ahead.cards - ahead.surcharge_cards - ahead.tie
        worth += ahead.forest * view.rng.randrange(2) + ahead.river * view.sample().hands[view.seat - 1].count("M")
        return view.legal_actions()[int(worth.argmax())]


PLAYERS = {each.name: each for each in (Random, Looker, Greedy, Planner, Warlord, Abbot, Guildmaster, Saboteur)}
QUICK = ("random", "greedy")


def digest(name, rules_name, laps=1):
    rules, played = load_rules(None, RULES[rules_name]), hashlib.sha256()
    for seed in range(laps * (24 if name in QUICK else 4)):
        game = Game(rules, 2 + seed % 4, seed)
        views = [View(game, seat, seed) for seat in range(game.players)]
        seated = [PLAYERS[name if name == "planner" or seat < 2 else "greedy"]() for seat in range(game.players)]
        while not game.over:
            action = seated[game.actor].choose(views[game.actor])
            game.apply(action)
            played.update(f"{action} {game.ecus} {game.hands}\n".encode())
    return played.hexdigest()[:16]


@pytest.mark.parametrize("name", PLAYERS)
def test_a_released_player_plays_the_released_games(name):
    assert {rules: digest(name, rules) for rules in RULES} == json.loads(FILE.read_text(encoding="utf-8"))[name]


if __name__ == "__main__":
    print(json.dumps({name: {rules: digest(name, rules) for rules in RULES} for name in PLAYERS}, indent=1))
