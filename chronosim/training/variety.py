"""Rules and maps at random, so that one network learns to play under any."""

from random import Random
from typing import Any

from chronosim.rules import ERAS, KINDS, Rules, published, with_overrides

PLAYERS = (2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5)
# The other values that a rule takes, and how often.
CHANGES: dict[str, tuple[float, list[Any]]] = {
    "start_ecus": (0.2, [0, 2, 7, 12]),
    "cubes": (0.08, [6, 10, 15]),
    "cards_per_pawn": (0.12, [1, 3, 3, 4]),
    "cost.exchange": (0.2, [0, 1, 3, 5]),
    "cost.travel": (0.25, [0, 0, 2, 3, 5]),
    "cost.demolish": (0.2, [0, 2, 4]),
    "surcharge.forest": (0.4, [0, 1, 2]),
    "surcharge.mountain": (0.4, [0, 1, 2, 3]),
    "surcharge.currency": (0.15, ["ecus"]),
    "bonus.might": (0.2, [0, 2, 3]),
    "bonus.faith": (0.2, [0, 1, 3, 4]),
    "bonus.renovate": (0.2, [1, 2, 3, 4]),
    "renovation.medium": (0.05, [2]),
    "renovation.large": (0.1, [1, 3]),
    "readings.bonus_by": (0.12, ["colour"]),
    "readings.power_by": (0.1, ["era"]),
    "readings.ruins_score": (0.15, [True]),
    "readings.dominion_in_reason": (0.1, [False]),
    "readings.surcharges_add": (0.1, [True]),
    "readings.keep_cards": (0.2, [True]),
    "market": (0.15, [True]),
    "turn_order": (0.2, ["rotate", "snake", "poorest_first"]),
    "income_needs_pawn": (0.15, [False]),
}
# One rule in these games is far from the published one.
FAR_GAMES = 0.16
FAR: dict[str, list[Any]] = {
    "bonus.might": [4, 5, 7, 9, 13, 18, 26],
    "bonus.faith": [5, 7, 9, 13, 18, 26],
    "bonus.renovate": [5, 7, 9, 13, 18],
    "cost.travel": [5, 7, 9, 13],
    "cost.exchange": [7, 9, 13],
    "start_ecus": [18, 40, 90],
    "rounds": [11, 13, 17],
}
VALUES = [(1, 2, 3), (1, 2, 4), (1, 3, 4), (1, 3, 5), (2, 3, 4), (1, 4, 6), (2, 4, 6), (1, 2, 5), (3, 4, 5)]


def any_game(dice: Random) -> tuple[Rules, int]:
    """Half of the games begin with the published numbers. Of the built-in maps only the valley is ever used."""
    changes: dict[str, Any] = {"map": _any_map(dice)} if dice.random() < 0.45 else {}
    if dice.random() < 0.5:
        changes |= {key: dice.choice(values) for key, (share, values) in CHANGES.items() if dice.random() < share}
        changes |= _any_material(dice)
    if dice.random() < FAR_GAMES:
        key = dice.choice(list(FAR))
        changes[key] = dice.choice(FAR[key])
    if "rounds" in changes:
        rounds = changes["rounds"]
        changes["income_rounds"] = sorted(
            {rounds, *(dice.randint(2, rounds) for _ in range(dice.randint(0, rounds // 2)))}
        )
    return with_overrides(published(), changes), dice.choice(PLAYERS)


def any_bar(dice: Random) -> str:
    """Now and then a seat is barred from something, as `without` does."""
    return dice.choice([*ERAS, *ERAS, "travel", "upgrade"]) if dice.random() < 0.06 else ""


def _any_material(dice: Random) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if dice.random() < 0.25:
        changes["rounds"] = dice.randint(3, 10)
    if dice.random() < 0.15:
        changes["hand_size"] = dice.choice([3, 3, 5, 5, 6])
    if dice.random() < 0.2:
        changes["deck"] = {colour: dice.randint(8, 22) for colour in ("military", "religious")} | {
            "civil": dice.randint(17, 22)
        }
    elif changes.get("hand_size", 0) > 5:
        changes["deck.civil"] = 12
    for first in range(0, len(KINDS), 3):
        if dice.random() < 0.1:
            changes |= {f"buildings.{KINDS[first + n]}.value": value for n, value in enumerate(dice.choice(VALUES))}
    return changes | {f"buildings.{kind}.stock": dice.choice([3, 8, 14, 40]) for kind in KINDS if dice.random() < 0.04}


def _any_map(dice: Random) -> list[str]:
    """Patches of forest and mountain, a wandering river or lakes, and printed hamlets."""
    height, width = (16, 20) if dice.random() < 0.6 else (dice.randint(9, 20), dice.randint(10, 24))
    cells = [["."] * width for _ in range(height)]
    for symbol, share in (("f", dice.uniform(0, 0.45)), ("m", dice.uniform(0, 0.3)), ("~", dice.uniform(0, 0.1))):
        for _ in range(round(share * height * width / 10)):
            y, x = dice.randrange(height), dice.randrange(width)
            for _ in range(18):
                cells[y][x] = symbol
                y, x = _step(dice, y, height), _step(dice, x, width)
    x = dice.randrange(width)
    for y in range(height if dice.random() < 0.6 else 0):
        cells[y][x] = "~"
        x = _step(dice, x, width)
        cells[y][x] = "~"
    for _ in range(dice.randint(4, 16) * height * width // 320):
        cells[dice.randrange(height)][dice.randrange(width)] = "H"
    return ["".join(row) for row in cells]


def _step(dice: Random, place: int, size: int) -> int:
    return max(0, min(size - 1, place + dice.choice((-1, 0, 0, 1))))
