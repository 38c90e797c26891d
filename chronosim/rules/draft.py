"""Changing rules by their dotted keys."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from chronosim.inputs import InputError, Plugin, near_match, quote
from chronosim.rules.house import HouseRules
from chronosim.rules.keys import COUNTS, flatten, item_of, split, tidy
from chronosim.rules.maps.map import load_map, stored_map
from chronosim.rules.model import NAMED_TABLES, Rules, rule_of, values_of
from chronosim.rules.named import Named, frozen
from chronosim.rules.names import KINDS
from chronosim.rules.reward import TRIGGERS, Reward
from chronosim.rules.rule import OFF, PLAYER_COUNTS, Rule, Shape
from chronosim.rules.terrain import Terrain


@cache
def published() -> Rules:
    return Rules()


def with_overrides(rules: Rules, overrides: Mapping[str, Any], folder: Path = Path()) -> Rules:
    """The rules with dotted or nested overrides. A map's path is relative to `folder`."""
    draft = Draft(rules)
    draft.update(overrides, folder)
    return draft.finish()


class Draft:
    """Rules being changed. Each value is checked as it is set, and how they fit together by `finish`."""

    def __init__(self, rules: Rules | None = None, plugins: Iterable[Plugin] = ()) -> None:
        self.start = rules or published()
        self.plugins = (*self.start.plugins, *plugins)
        self._values = values_of(self.start)
        self._sections = {table: set(getattr(self.start, table)) for table in NAMED_TABLES}  # those that are wanted
        self._options = {name: dict(options) for name, options in {**self.start.dormant, **self.start.house}.items()}
        self._on = set(self.start.house)

    @cached_property
    def _house(self) -> HouseRules:
        return HouseRules(self.plugins)

    @property
    def symbols(self) -> dict[str, str]:
        """The further terrains' names so far, by symbol."""
        return {self._values.get(f"terrain.{name}.symbol", ""): name for name in sorted(self._sections["terrain"])}

    def update(self, changes: Mapping[str, Any], folder: Path = Path()) -> None:
        """Apply nested or dotted changes. Whole lists go first, so that one of their entries can also be changed."""
        flat = flatten(changes)
        for key, value in sorted(flat.items(), key=lambda change: (change[0] == "map", change[0].count("."))):
            table, *steps = key.split(".")
            if table == "house":
                self._set_house(steps, value, wanted=flat.get(f"house.{steps[0]}") is not OFF)
            elif table in NAMED_TABLES:
                self._set_section(key, value, flat)
            elif key == "map" and self.start.is_stored:
                self._set(key, stored_map(value))
            else:
                self._set(key, load_map(value, folder, self.symbols) if key == "map" else value)

    def _set(self, key: str, value: Any) -> None:
        name, entry = split(key)
        rule = rule_of(name)
        assert rule is not None
        value = tidy(key, value)
        value = tuple(value) if isinstance(value, list) else value
        if rule.shape is not Shape.ONE:
            value = _changed_list(name, rule, entry, self._values.get(name, rule.default), value)
        rule.check(name, value)
        self._values[name] = value

    def _set_section(self, key: str, value: Any, beside: Mapping[str, Any]) -> None:
        """Change a terrain or a reward. Setting the section or its first key to false removes it."""
        table, name, *steps = key.split(".")
        first = next(iter(NAMED_TABLES[table]))
        if beside.get(f"{table}.{name}") is OFF or beside.get(f"{table}.{name}.{first}") is OFF:
            self._sections[table].discard(name)
            return
        self._sections[table].add(name)
        if steps:
            self._set(key, value)
        elif value not in (True, {}):
            raise InputError(f"{key} takes a table with its {quote(first)}, or false, not {quote(value)}")

    def _set_house(self, steps: list[str], value: Any, wanted: bool) -> None:
        name, trusted = steps[0], self.start.is_stored
        if len(steps) == 1 and not isinstance(value, bool) and value != {}:
            raise InputError(f"house.{name} must be true or false, not {quote(value)}")
        options = self._options.setdefault(name, {} if trusted else self._house.defaults(name))
        if steps[1:]:
            value = tidy("", value)
            options[steps[1]] = frozen(value) if trusted else self._house.value(name, steps[1], value)
        self._on = self._on | {name} if wanted else self._on - {name}

    def finish(self) -> Rules:
        made = {
            "income_rounds": tuple(sorted(self._values["income_rounds"])),
            "terrain": Named({name: self._terrain(name) for name in sorted(self._sections["terrain"])}),
            "reward": Named({name: self._reward(name) for name in sorted(self._sections["reward"])}),
            "house": Named({name: Named(self._options[name]) for name in self._on}),
            "dormant": Named({name: Named(self._options[name]) for name in self._options.keys() - self._on}),
            "plugins": self.plugins,
        }
        rules: Rules = _filled(self.start, self._values | made)
        if not rules.is_stored:
            rules.house_rules()
        return rules

    def require_ecus(self, unless_in: Container[str] = ()) -> None:
        """A reward pays 0 until it is given its écus, which only makes sense where they are about to be varied."""
        for name in sorted(self._sections["reward"]):
            if (key := f"reward.{name}.ecus") not in self._values and key not in unless_in:
                raise InputError(f"{key} is missing; give the écus that the reward pays")

    def _section(self, table: str, name: str) -> list[Any]:
        return [self._values.get(f"{table}.{name}.{key}", rule.default) for key, rule in NAMED_TABLES[table].items()]

    def _reward(self, name: str) -> Reward:
        reward = Reward(*self._section("reward", name))
        if not reward.for_:
            advice = f"; set reward.{name}.for to one of {', '.join(TRIGGERS)}"
            hint = near_match(name, self._sections["reward"] - {name}, advice)
            raise InputError(f"the reward {quote(name)} does not say what it is for{hint}")
        return reward

    def _terrain(self, name: str) -> Terrain:
        symbol, surcharge, only = self._section("terrain", name)
        if symbol is OFF:
            advice = f"; to add it, set terrain.{name}.symbol to its letter in the map"
            hint = near_match(name, self._sections["terrain"] - {name}, advice)
            raise InputError(f"unknown terrain {quote(name)}{hint}")
        return Terrain(symbol, surcharge, tuple(kind for kind in KINDS if kind in only))


def _filled(section: Any, values: dict[str, Any], prefix: str = "") -> Any:
    """A dataclass and its sections, with the values of their dotted keys."""
    changes = {}
    for field in fields(section):
        if (key := prefix + field.name) in values:
            changes[field.name] = values[key]
        elif is_dataclass(field.default):
            changes[field.name] = _filled(field.default, values, f"{key}.")
    return replace(section, **changes)


def _changed_list(key: str, rule: Rule, entry: list[str], old: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    by_count = rule.shape is Shape.BY_COUNT
    if rule.shape is Shape.BY_SEAT:
        return _changed_seats(key, entry, old, value)
    if entry:
        return _with_item(key, old, COUNTS.index(entry[0]) if by_count else int(entry[0]), value)
    if isinstance(value, tuple):
        return value
    return (value,) * (len(COUNTS) if by_count else 1)


def _changed_seats(key: str, entry: list[str], old: tuple[tuple[int, ...], ...], value: Any) -> tuple[Any, ...]:
    count = entry[0] if entry and entry[0] in COUNTS else None
    seat = int(entry[-1]) if entry and entry[-1] not in COUNTS else None
    if value == ():
        raise InputError(f"{key} takes one number, or one for each seat, not an empty list")
    rows = []
    for players, row in zip(PLAYER_COUNTS, old, strict=True):
        if count in (None, f"{players}p"):
            if seat is None:
                row = value[:players] if isinstance(value, tuple) else (value,) * players
            elif seat < players:
                row = _with_item(key, row, seat, value)
        rows.append(row)
    return tuple(rows)


def _with_item(key: str, items: tuple[Any, ...], index: int, value: Any) -> tuple[Any, ...]:
    item_of(key, items, index)
    return (*items[:index], value, *items[index + 1 :])
