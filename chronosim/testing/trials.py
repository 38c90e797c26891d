"""The odd rules that the contracts are tried on, and the error for a breach."""

import json
from typing import Any

from chronosim.rules import KINDS

Trials = tuple[tuple[int, dict[str, Any]], ...]

CRAMPED = ["..f..~", ".H..m~", "......", "f...H.", "..~~..", "m....."]
SHORT = {"rounds": 3, "income_rounds": [2, 3]}
OTHER_READINGS = {
    "bonus_by": "colour",
    "power_by": "era",
    "ruins_score": True,
    "dominion_in_reason": False,
    "surcharges_add": True,
    "keep_cards": True,
}
# Players and overrides. They leave a strategy short of room, cards, tiles, cubes and écus, or spoilt for them.
TRIALS: Trials = (
    (2, {}),
    (5, {"map": "lakes", "rounds": 1, "income_rounds": [1]}),
    (4, {"map": CRAMPED, "rounds": 5, "income_rounds": [3, 5], "surcharge.forest": 0}),
    (3, {**SHORT, "map": CRAMPED, "readings": OTHER_READINGS}),
    (2, {**SHORT, "map": CRAMPED, "hand_size": 8, "cards_per_pawn": 4, "cost": {"travel": 0, "exchange": 0}}),
    (3, {**SHORT, "map": CRAMPED, "cubes": 1, "buildings": {kind: {"stock": n % 2} for n, kind in enumerate(KINDS)}}),
    (2, {**SHORT, "map": CRAMPED, "start_ecus": [0, 999], "deck": {"military": 8, "religious": 0, "civil": 0}}),
    (2, {**SHORT, "map": ["~"], "hand_size": 1, "cards_per_pawn": 1, "cubes": 0, "income_rounds": []}),
)

BOGGY = {
    **SHORT,
    "map": ["..f.s~", ".Hs.m~", ".ss...", "f..dH.", "..~~..", "m...dd"],
    "terrain.swamp": {"symbol": "s", "surcharge": 1, "only": ["hamlet", "town", "city"]},
    "terrain.desert": {"symbol": "d", "surcharge": 2},
}
OPTIONAL_TRIALS: Trials = (
    (3, {**BOGGY, "market": True, "turn_order": "snake", "bonus.renovate": 2}),
    (2, {**BOGGY, "surcharge.currency": "ecus", "turn_order": "poorest_first", "start_ecus": [3, 0]}),
    (4, {**SHORT, "map": CRAMPED, "market": True, "turn_order": "rotate", "income_needs_pawn": False}),
)


def breach(what: str, overrides: dict[str, Any], position: object) -> AssertionError:
    return AssertionError(f"{what}\nrules: chronosim.load_rules(None, {overrides!r})\nposition: {json.dumps(position)}")
