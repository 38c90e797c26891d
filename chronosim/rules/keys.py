"""Dotted keys such as `surcharge.forest.3p`: reading one from the rules, and changing it."""

import numbers
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from chronosim.inputs import InputError, fold, near_match, quote
from chronosim.rules.maps import load_map
from chronosim.rules.model import MOST_ROUNDS, RULES, Rules, values_of
from chronosim.rules.rule import PLAYER_COUNTS, Shape

COUNTS = tuple(f"{players}p" for players in PLAYER_COUNTS)
SEATS = range(max(PLAYER_COUNTS))
STEPS = {
    Shape.ONE: (),
    Shape.LIST: tuple(map(str, range(MOST_ROUNDS))),
    Shape.BY_COUNT: COUNTS,
    Shape.BY_SEAT: (*COUNTS, *(f"{n}p.{seat}" for n in PLAYER_COUNTS for seat in range(n)), *map(str, SEATS)),
}
ENTRIES = {f"{key}.{steps}": key for key, rule in RULES.items() for steps in STEPS[rule.shape]}
TABLES = {key.rsplit(".", depth)[0] for key in RULES for depth in range(1, key.count(".") + 1)}
STUDY_KEYS = ("players", "games", "seed", "strategies", "plugins", "vary", "variant", "set", "target")


def check_key(key: str) -> str:
    """The key in its one spelling. Raises InputError, with a near match, unless it names a rule or an entry of one."""
    folded = fold(key)
    if folded in RULES or folded in ENTRIES:
        return folded
    if folded in TABLES:
        inside = [known for known in RULES if known.startswith(f"{folded}.")]
        raise InputError(f"{quote(key)} is a table; name a key in it, such as {quote(inside[0])}")
    if folded.partition(".")[0] in STUDY_KEYS:
        raise InputError(f"unknown key {quote(key)}: it belongs at the top of a study, not among the rules")
    entries = [entry for entry in ENTRIES if entry.count(".") == folded.count(".")]
    raise InputError(f"unknown key {quote(key)}{near_match(key, [*RULES, *entries])}")


def flatten(table: Mapping[str, Any]) -> dict[str, Any]:
    """Nested tables as checked dotted keys. The error lists every key that is wrong."""
    flat: dict[str, Any] = {}
    problems = []
    for key, value in _leaves(table, ""):
        try:
            known = check_key(key)
            if known in flat:
                raise InputError(f"{quote(known)} is given twice")
            flat[known] = value
        except InputError as error:
            problems.append(str(error))
            if len(problems) == 10:
                break
    if problems:
        raise InputError("\n".join(problems))
    return flat


def _leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = f"{prefix}{name}"
        if isinstance(value, Mapping) and fold(key) != "map" and (value or fold(key) in TABLES):
            yield from _leaves(value, f"{key}.")
        else:
            yield key, value


class Draft:
    """Rules being changed. Each value is checked as it is set, and how they fit together by `finish`."""

    def __init__(self, rules: Rules | None = None) -> None:
        self.start = rules or published()
        self.values = values_of(self.start)

    def update(self, changes: Mapping[str, Any], folder: Path = Path()) -> None:
        """Apply nested or dotted changes; whole lists first, so that an entry of one can be changed beside it."""
        for key, value in sorted(flatten(changes).items(), key=lambda change: change[0].count(".")):
            rule, entry = _split(key)
            value = load_map(value, folder) if key == "map" else tidy(key, value)
            value = tuple(value) if isinstance(value, list) else value
            if RULES[rule].shape is not Shape.ONE:
                value = _changed_list(rule, entry, self.values[rule], value)
            RULES[rule].check(rule, value)
            self.values[rule] = value

    def finish(self) -> Rules:
        values = {**self.values, "income_rounds": tuple(sorted(self.values["income_rounds"]))}
        changed = [key for key, old in values_of(self.start).items() if values[key] is not old]
        rules: Rules = _replaced(self.start, {key: values[key] for key in changed})
        return rules


def _replaced(table: Any, changes: dict[str, Any]) -> Any:
    new = {}
    for name in (field.name for field in fields(table)):
        inner = {key.removeprefix(f"{name}."): value for key, value in changes.items() if key.startswith(f"{name}.")}
        if name in changes:
            new[name] = changes[name]
        elif inner and is_dataclass(getattr(table, name)):
            new[name] = _replaced(getattr(table, name), inner)
    return replace(table, **new)


@cache
def published() -> Rules:
    return Rules()


def with_overrides(rules: Rules, overrides: Mapping[str, Any], folder: Path = Path()) -> Rules:
    """The rules with dotted or nested overrides. A map's path is relative to `folder`."""
    draft = Draft(rules)
    draft.update(overrides, folder)
    return draft.finish()


def _split(key: str) -> tuple[str, list[str]]:
    """The rule that a checked key belongs to, and the steps to an entry of it."""
    rule = ENTRIES.get(key, key)
    return rule, key.removeprefix(rule).split(".")[1:]


def tidy(key: str, value: Any) -> Any:
    """A value in its one spelling."""
    if isinstance(value, list | tuple):
        return [tidy(key, item) for item in value]
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)  # such as NumPy's
    if isinstance(value, str) and key in RULES and fold(value) in RULES[key].words:
        return fold(value)
    return value


def _changed_list(rule: str, entry: list[str], old: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    by_count = RULES[rule].shape is Shape.BY_COUNT
    if RULES[rule].shape is Shape.BY_SEAT:
        return _changed_seats(rule, entry, old, value)
    if entry:
        return _with_item(rule, old, COUNTS.index(entry[0]) if by_count else int(entry[0]), value)
    if isinstance(value, tuple):
        return value
    return (value,) * (len(COUNTS) if by_count else 1)


def _changed_seats(rule: str, entry: list[str], old: tuple[tuple[int, ...], ...], value: Any) -> tuple[Any, ...]:
    count = entry[0] if entry and entry[0] in COUNTS else None
    seat = int(entry[-1]) if entry and entry[-1] not in COUNTS else None
    if value == ():
        raise InputError(f"{rule} takes one number, or one for each seat, not an empty list")
    rows = []
    for players, row in zip(PLAYER_COUNTS, old, strict=True):
        if count in (None, f"{players}p"):
            if seat is None:
                row = value[:players] if isinstance(value, tuple) else (value,) * players
            elif seat < players:
                row = _with_item(rule, row, seat, value)
        rows.append(row)
    return tuple(rows)


def _with_item(rule: str, items: tuple[Any, ...], index: int, value: Any) -> tuple[Any, ...]:
    _item(rule, items, index)
    return (*items[:index], value, *items[index + 1 :])


def _item(rule: str, items: tuple[Any, ...], index: int) -> Any:
    if index >= len(items):
        raise InputError(f"{rule} is {quote(items)}, which has no entry {index}; entries count from 0")
    return items[index]


def read_key(rules: Rules, key: str) -> Any:
    """The value of a rule or of one entry, as plain data that a rules file could hold. The map is its name and rows."""
    rule, entry = _split(check_key(key))
    value = values_of(rules)[rule]
    if RULES[rule].shape is Shape.BY_SEAT and entry and entry[0] not in COUNTS:
        entry = [COUNTS[-1], *entry]
    for step in entry:
        value = _item(rule, value, COUNTS.index(step) if step in COUNTS else int(step))
    return plain(key if entry else rule, value)


def plain(key: str, value: Any) -> Any:
    """A rule's value as lists and tables, with start_ecus in the shortest form that says it all."""
    if key == "map":
        return {"name": value.name, "rows": list(value.rows)}
    if key in RULES and RULES[key].shape is Shape.BY_SEAT:
        seats = value[-1]
        if any(row != seats[:players] for players, row in zip(PLAYER_COUNTS, value, strict=True)):
            return {count: list(row) for count, row in zip(COUNTS, value, strict=True)}
        return seats[0] if seats == seats[:1] * len(SEATS) else list(seats)
    return list(value) if isinstance(value, tuple) else value
