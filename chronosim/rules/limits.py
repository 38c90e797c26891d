"""What each rule may be. The engine sizes its arrays by these limits, so no Rules exists outside them."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from chronosim.inputs import InputError, near_match, quote
from chronosim.rules.maps.map import Map
from chronosim.rules.setup import COLOURS, KINDS

if TYPE_CHECKING:
    from chronosim.rules.model import Rules

PLAYER_COUNTS = (2, 3, 4, 5)
ECUS = (0, 999)
ROUNDS = (1, 50)

# The least and the most of each number, or of each number in a list.
RANGES = {
    "rounds": ROUNDS,
    "income_rounds": ROUNDS,
    "start_ecus": ECUS,
    "cubes": (0, 99),
    "hand_size": (1, 8),
    "cards_per_pawn": (1, 8),
    **{f"deck.{colour}": (0, 99) for colour in COLOURS},
    **{f"cost.{action}": ECUS for action in ("exchange", "travel", "demolish")},
    **{f"surcharge.{terrain}": (0, 99) for terrain in ("forest", "mountain")},
    **{f"bonus.{what}": ECUS for what in ("might", "faith", *COLOURS)},
    **{f"renovation.{size}": (1, 99) for size in ("medium", "large")},
    **{f"buildings.{kind}.{what}": span for kind in KINDS for what, span in (("value", (1, 20)), ("stock", (0, 60)))},
}
WORDS = {"readings.bonus_by": ("era", "colour"), "readings.power_by": ("colour", "era")}
SWITCHES = tuple(f"readings.{name}" for name in ("ruins_score", "dominion_in_reason", "surcharges_add", "keep_cards"))
KEYS = ("map", *RANGES, *WORDS, *SWITCHES)
SURCHARGES = ("surcharge.forest", "surcharge.mountain")
LISTS = ("income_rounds", "start_ecus", *SURCHARGES)

values_of = attrgetter(*KEYS)


def check_number(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int:
        hint = "; leave out the quotes" if isinstance(value, str) and value.strip().isdecimal() else ""
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {quote(value)}{hint}")
    if not least <= value <= most:
        raise InputError(f"{name} is {quote(value)}, outside its limit of {least} to {most}")


def check_value(key: str, value: Any) -> None:
    """Refuse a value that this key can never have, whatever the other rules are."""
    if key in LISTS:
        _check_list(key, value)
    elif key in RANGES:
        check_number(key, value, *RANGES[key])
    elif key in WORDS and value not in WORDS[key]:
        hint = near_match(value, WORDS[key]) if isinstance(value, str) else ""
        words = " or ".join(map(quote, WORDS[key]))
        raise InputError(f"{key} must be {words}, not {quote(value)}{hint if hint.endswith('?') else ''}")
    elif key in SWITCHES and not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, not {quote(value)}")
    elif key == "map" and not isinstance(value, Map):
        raise InputError("map must come from load_rules")


def _check_list(key: str, value: Any) -> None:
    rows = value if key == "start_ecus" and isinstance(value, tuple) else (value,)
    if not all(isinstance(row, tuple) for row in rows):
        raise InputError(f"{key} must come from load_rules")
    if key != "income_rounds" and len(value) != len(PLAYER_COUNTS):
        raise InputError(f"{key} takes one number, or four for 2, 3, 4 and 5 players, not {quote(value)}")
    for row in rows:
        for number in row:
            check_number(key, number, *RANGES[key])


def check_rules(rules: Rules) -> None:
    """Refuse rules that are past a limit, or that contradict each other."""
    for key, value in zip(KEYS, values_of(rules), strict=True):
        check_value(key, value)
    paid = rules.income_rounds
    if list(paid) != sorted(set(paid)):
        raise InputError(f"income_rounds must name each round once, in order, not {quote(paid)}")
    if paid and paid[-1] > rules.rounds:
        raise InputError(
            f"income_rounds {quote(paid)} goes past the last round, since rounds is {rules.rounds}; set both together"
        )
    for first in range(0, len(KINDS), 3):
        values = {kind: getattr(rules.buildings, kind).value for kind in KINDS[first : first + 3]}
        small, medium, large = values.values()
        if not small < medium < large:
            listed = ", ".join(f"buildings.{kind}.value is {value}" for kind, value in values.items())
            raise InputError(f"values must rise with size, but {listed}")


def warnings_about(rules: Rules) -> Iterator[str]:
    """What is allowed but probably not meant."""
    if rules.rounds not in rules.income_rounds:
        yield f"the last round, {rules.rounds}, has no income: income_rounds is {quote(rules.income_rounds)}"
    if rules.map._empty_edges:
        yield (
            f"the map {quote(rules.map.name)} was read as {len(rules.map.rows)} rows by {len(rules.map.rows[0])}"
            f" columns, taking its empty {' and '.join(rules.map._empty_edges)} for plain;"
            " add column letters and row numbers to say where it ends"
        )
