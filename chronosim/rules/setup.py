"""The rules at one player count, as the plain numbers that the engine reads."""

from dataclasses import dataclass, field
from typing import Any

ERAS = ("might", "faith", "reason")
COLOURS = ("military", "religious", "civil")
KINDS = ("watchtower", "keep", "castle", "chapel", "monastery", "abbey", "hamlet", "town", "city")


@dataclass(frozen=True, slots=True)
class Setup:
    """Made by `Rules.at`, which has checked every limit. Equal setups play equal games."""

    players: int
    rows: tuple[str, ...]  # of . f m ~ H
    rounds: int
    income_rounds: tuple[int, ...]
    start_ecus: tuple[int, ...]  # by seat
    cubes: int
    hand_size: int
    cards_per_pawn: int
    deck: tuple[int, ...]  # by colour
    exchange_cost: int
    travel_cost: int
    demolish_cost: int
    forest: int
    mountain: int
    era_bonus: tuple[int, ...]  # Might, Faith
    colour_bonus: tuple[int, ...]
    renovation: tuple[int, ...]  # medium, large
    values: tuple[int, ...]  # by kind
    stock: tuple[int, ...]  # by kind
    bonus_by: str
    power_by: str
    ruins_score: bool
    dominion_in_reason: bool
    surcharges_add: bool
    keep_cards: bool
    _by_key: dict[str, Any] = field(compare=False, repr=False)

    def __getitem__(self, key: str) -> Any:
        """A rule's value at this player count, by its dotted key."""
        return self._by_key[key]
