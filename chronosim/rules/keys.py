"""Dotted keys such as `surcharge.forest.3p`: their standard spelling, and the values that they name."""

import numbers
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from chronosim.inputs import InputError, by_checked_key, fold, near_match, quote
from chronosim.rules.house import HouseRules
from chronosim.rules.model import MOST_ROUNDS, NAMED_TABLES, RULES, Rules, rule_of, values_of
from chronosim.rules.named import thawed
from chronosim.rules.reward import check_reward_name
from chronosim.rules.rule import OFF, PLAYER_COUNTS, Rule, Shape
from chronosim.rules.setup import Setup
from chronosim.rules.terrain import check_terrain_name

COUNTS = tuple(f"{players}p" for players in PLAYER_COUNTS)
SEATS = range(max(PLAYER_COUNTS))
STEPS = {
    Shape.ONE: (),
    Shape.LIST: tuple(map(str, range(MOST_ROUNDS))),
    Shape.BY_COUNT: COUNTS,
    Shape.BY_SEAT: (*COUNTS, *(f"{n}p.{seat}" for n in PLAYER_COUNTS for seat in range(n)), *map(str, SEATS)),
}
ENTRIES = {f"{key}.{steps}": key for key, rule in RULES.items() for steps in STEPS[rule.shape]}
TABLES = {key.rsplit(".", depth)[0] for key in RULES for depth in range(1, key.count(".") + 1)} | {
    *NAMED_TABLES,
    "house",
}
EXAMPLES = {"terrain": "terrain.swamp.symbol", "reward": "reward.bounty.for", "house": "house.catch_up"}
NAME_CHECKS = {"terrain": check_terrain_name, "reward": check_reward_name}
STUDY_KEYS = ("players", "games", "seed", "strategies", "plugins", "vary", "variant", "set", "target")


@lru_cache
def check_key(key: str) -> str:
    """Return the key in its standard spelling. If it names no rule or entry, the error suggests a near match."""
    folded = fold(key)
    table, *steps = folded.split(".")
    if folded in RULES or folded in ENTRIES or (table == "house" and len(steps) in (1, 2) and all(steps)):
        return folded
    if folded in TABLES:
        example = EXAMPLES.get(folded) or next(known for known in RULES if known.startswith(f"{folded}."))
        raise InputError(f"{quote(key)} is a table; name a key in it, such as {quote(example)}")
    if table in STUDY_KEYS:
        raise InputError(f"unknown key {quote(key)}: it belongs at the top of a study, not among the rules")
    if table in NAMED_TABLES:
        NAME_CHECKS[table](steps[0])
        known = [f"{table}.{steps[0]}.{name}" for name in NAMED_TABLES[table]]
        entries = [f"terrain.{steps[0]}.surcharge.{count}" for count in COUNTS if table == "terrain"]
        if len(steps) == 1 or folded in known + entries:
            return folded
    else:
        known, entries = [*RULES], [*ENTRIES]
    advice = next((f"; did you mean {quote(name)}?" for name in known if folded.startswith(f"{name}.")), None)
    if not advice and table == "surcharge" and steps:
        advice = f"; a further terrain has a table of its own, with terrain.{steps[0]}.symbol and .surcharge"
    hint = near_match(key, known + [entry for entry in entries if entry.count(".") == len(steps)], advice)
    raise InputError(f"unknown key {quote(key)}{hint}")


def flatten(table: Mapping[str, Any]) -> dict[str, Any]:
    """Nested tables as checked dotted keys. The error lists every key that is wrong."""
    return by_checked_key(_leaves(table, ""), check_key)


def _leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = f"{prefix}{name}"
        is_option = fold(key).startswith("house.") and key.count(".") == 2
        if isinstance(value, Mapping) and fold(key) != "map" and not is_option and (value or fold(key) in TABLES):
            yield from _leaves(value, f"{key}.")
        else:
            yield key, value


def split(key: str) -> tuple[str, list[str]]:
    """The rule that a checked key belongs to, and the steps to an entry of it."""
    rule = ENTRIES.get(key) or ".".join(key.split(".")[:3])
    return rule, key.removeprefix(rule).split(".")[1:]


def tidy(key: str, value: Any) -> Any:
    """A value in its standard spelling."""
    if isinstance(value, list | tuple):
        return [tidy(key, item) for item in value]
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)  # such as NumPy's
    if isinstance(value, str) and (rule := rule_of(key)):
        word = fold(value).replace("é", "e")
        return word if word in rule.words or rule.allowed is str else value
    return value


def read_key(rules: Rules, key: str) -> Any:
    """The value of a rule or of one entry, as plain data that a rules file could hold. The map is its name and rows."""
    name, entry = split(check_key(key))
    values, rule = values_of(rules), rule_of(name)
    value = values.get(name, absent(name))
    table, *steps = name.split(".")
    if table == "house" and name not in values and not rules.is_stored:
        house = HouseRules(rules.plugins)
        house.find(steps[0])
        value = house.value(steps[0], steps[1], house.defaults(steps[0]).get(steps[1])) if steps[1:] else OFF
    if table in NAMED_TABLES and len(steps) == 1:
        return steps[0] in getattr(rules, table)
    if rule and rule.shape is Shape.BY_SEAT and entry and entry[0] not in COUNTS:
        entry = [COUNTS[-1], *entry]
    for step in entry:
        value = item_of(name, value, COUNTS.index(step) if step in COUNTS else int(step))
    return thawed(value) if entry else plain(name, value)


def absent(key: str) -> Any:
    """The value of a terrain's, a reward's or a house rule's key in rules that lack it."""
    if rule := rule_of(key):
        return rule.default
    return None if key.count(".") > 1 else OFF


def for_turn(setup: Setup, key: str, value: int) -> Setup:
    """The setup with one price changed. Raises InputError unless that may happen in mid-game."""
    _price_rule(setup, key).check_item(key, value)
    return Setup(setup | {key: value})


def adjusted(setup: Setup, key: str, amount: int) -> int:
    """The value of such a price with an amount added, kept within the key's limits."""
    least, most = _price_rule(setup, key).span or (0, 0)
    return min(max(int(setup[key]) + amount, least), most)


def _price_rule(setup: Setup, key: str) -> Rule:
    if key in setup and (rule := rule_of(key)) and rule.for_turn:
        return rule
    prices = [each for each in setup if key not in setup and (rule := rule_of(each)) and rule.for_turn]
    hint = near_match(key, prices, "; only a cost, a surcharge, a bonus or cards_per_pawn can")
    raise InputError(f"{quote(key)} cannot be set for a turn{hint}")


def item_of(key: str, items: tuple[Any, ...], index: int) -> Any:
    if index >= len(items):
        raise InputError(f"{key} is {quote(items)}, which has no entry {index}; entries count from 0")
    return items[index]


def plain(key: str, value: Any) -> Any:
    """A rule's value as lists and tables, with start_ecus in the shortest form that says it all."""
    if key == "map":
        return {"name": value.name, "rows": list(value.rows)}
    if key in RULES and RULES[key].shape is Shape.BY_SEAT:
        seats = value[-1]
        if any(row != seats[:players] for players, row in zip(PLAYER_COUNTS, value, strict=True)):
            return {count: list(row) for count, row in zip(COUNTS, value, strict=True)}
        return seats[0] if seats == seats[:1] * len(SEATS) else list(seats)
    return thawed(value)
