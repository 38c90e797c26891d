"""Print whether the core is compiled, then a digest of each of a few logged games."""

import hashlib

from chronosim import HouseRule, load_rules
from chronosim.bots.players import Greedy, Guildmaster, Master, Planner, Random, Saboteur
from chronosim.engine import COMPILED
from chronosim.engine.log import Log
from chronosim.strategies.playing import play

CRAMPED = {"map": ["..H.f..", ".......", "~~..H.m", "...f...", "H....H."], "rounds": 4, "income_rounds": [2, 4]}
ODD = CRAMPED | {"hand_size": 6, "cards_per_pawn": 3, "readings.keep_cards": True, "cost.exchange": 0, "cubes": 9}
RICH = CRAMPED | {"start_ecus": 999, "bonus.faith": 999, "cost.travel": 300, "buildings.city.value": 20}
REWARDS = {
    "rounds": 2,
    "income_rounds": [2],
    "reward.woods": {"for": "build", "terrain": "forest", "ecus": 3},
    "reward.keeps": {"for": "building", "kind": "keep", "ecus": -2},
    "house.toll": True,
}


class Toll(HouseRule):
    name = "toll"

    def after_action(self, table, action):
        if action.verb == "build" and action.at[0] < "d":
            table.pay(table.seat, -table.round)


class Looker(Random):
    def choose(self, view):
        ahead = view.look_ahead()
        view.sample()
        return view.legal_actions()[int((ahead.income[:, view.seat].sum(axis=1) + ahead.cards).argmax())]


TABLES = [
    ({}, [Random(), Random(), Random(), Random(), Random()]),
    ({"rounds": 4, "income_rounds": [4]}, [Greedy(), Greedy()]),
    (CRAMPED, [Planner(600), Looker(), Saboteur(600)]),
    (ODD, [Guildmaster(600), Greedy(), Random()]),
    (RICH, [Planner(600), Greedy()]),
    (CRAMPED | {"market": True, "readings.keep_cards": True}, [Master(1), Random(), Master(1)]),
    (RICH | {"rounds": 2, "income_rounds": [2]}, [Master(2), Greedy()]),
    (CRAMPED | {"turn_order": "snake", "rounds": 3, "income_rounds": [3]}, [Master(2), Master(2)]),
    (CRAMPED | REWARDS, [Master(1), Greedy()]),
]

if __name__ == "__main__":
    print(COMPILED)
    for seed, (changes, table) in enumerate(TABLES):
        log = Log()
        play(load_rules(None, changes), table, seed - 1 << 60, log)
        columns = [
            column.tobytes() for name in ("results", "turns", "actions") for column in log.columns(name).values()
        ]
        print(hashlib.sha256(b"".join(columns)).hexdigest())
