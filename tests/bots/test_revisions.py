"""A baseline notes the revision of each built-in player, so a player whose games change must get a new one.

`revisions.json` holds a digest of each player's games. Run this file to print the entries for today's revisions.
"""

import hashlib
import json
from pathlib import Path

import pytest

from chronosim import Game, View, load_rules
from chronosim.bots.players import BUILT_IN, Random

FILE = Path(__file__).with_name("revisions.json")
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


PLAYERS = {each.name: each for each in (*BUILT_IN, Looker)}
GAMES = {"random": 24, "greedy": 24, "looker": 4}  # under each of the rules; the others play one


def digest(name, rules_name):
    rules, played = load_rules(None, RULES[rules_name]), hashlib.sha256()
    for seed in range(GAMES.get(name, 1)):
        game = Game(rules, 2 + seed % 4, seed)
        views = [View(game, seat, seed) for seat in range(game.players)]
        seated = [PLAYERS[name if seat < 2 else "greedy"]() for seat in range(game.players)]
        while not game.over:
            action = seated[game.actor].choose(views[game.actor])
            game.apply(action)
            played.update(f"{action} {game.ecus} {game.hands}\n".encode())
    return played.hexdigest()[:16]


def entry(name):
    return {"revision": PLAYERS[name].revision} | {rules: digest(name, rules) for rules in RULES}


@pytest.mark.parametrize("name", PLAYERS)
def test_a_player_plays_the_games_of_its_revision(name):
    assert entry(name) == json.loads(FILE.read_text(encoding="utf-8"))[name]


if __name__ == "__main__":
    print(json.dumps({name: entry(name) for name in PLAYERS}, indent=1))
