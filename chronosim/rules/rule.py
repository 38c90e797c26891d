"""How a rule is declared: its meaning and its limits. The engine sizes its arrays by these limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from typing import Any

from chronosim.inputs import InputError, near_match, quote

PLAYER_COUNTS = (2, 3, 4, 5)
OFF = False  # the value of a house rule that is not played, and of the first key of a terrain or reward that is absent


class Shape(Enum):
    ONE = "one value"
    LIST = "a list"
    BY_COUNT = "one number, or four for 2, 3, 4 and 5 players"
    BY_SEAT = "one number, one for each seat, or such a list for each number of players"


@dataclass(frozen=True)
class Rule:
    """What a key may be. `allowed` gives the numbers, the words or the type of its value, or of each entry."""

    default: Any
    allowed: range | tuple[str, ...] | type
    meaning: str
    shape: Shape = Shape.ONE
    for_turn: bool = False  # whether a house rule may change it for a turn

    @property
    def words(self) -> tuple[str, ...]:
        return self.allowed if isinstance(self.allowed, tuple) else ()

    @property
    def span(self) -> tuple[int, int] | None:
        return (self.allowed[0], self.allowed[-1]) if isinstance(self.allowed, range) else None

    def at(self, players: int, value: Any) -> Any:
        """What a value comes to with that many players."""
        if self.shape in (Shape.ONE, Shape.LIST):
            return value
        entry = value[PLAYER_COUNTS.index(players)]
        return entry[:players] if self.shape is Shape.BY_SEAT else entry

    def check(self, key: str, value: Any) -> None:
        """Refuse a value that this key can never have, whatever the other rules are."""
        items = [value]
        for _ in range((self.shape is not Shape.ONE) + (self.shape is Shape.BY_SEAT)):
            if not all(isinstance(row, tuple) for row in items):
                raise InputError(f"{key} must come from load_rules")
            items = [item for row in items for item in row]
        if self.shape in (Shape.BY_COUNT, Shape.BY_SEAT) and len(value) != len(PLAYER_COUNTS):
            raise InputError(f"{key} takes {self.shape.value}, not {quote(value)}")
        for item in items:
            self.check_item(key, item)

    def check_item(self, key: str, item: object) -> None:
        if isinstance(self.allowed, type):
            fits = isinstance(item, self.allowed)
        else:
            fits = type(item) is type(self.allowed[0]) and item in self.allowed
        if not fits:
            raise InputError(f"{key} {self._complaint(item)}")

    def _complaint(self, value: object) -> str:
        if self.span and type(value) is int:
            return f"is {quote(value)}, outside its limit of {self.span[0]} to {self.span[1]}"
        if self.span:
            hint = "; leave out the quotes" if isinstance(value, str) and value.strip().isdecimal() else ""
            return f"must be a whole number from {self.span[0]} to {self.span[1]}, not {quote(value)}{hint}"
        if self.words and len(self.words[0]) == 1:
            return f"must be a letter that the map format does not use, which {quote(value)} is not"
        if self.words:
            hint = near_match(value, self.words, "") if isinstance(value, str) else ""
            return f"must be {' or '.join(map(quote, self.words))}, not {quote(value)}{hint}"
        if self.allowed is str:
            return f"must be a name in quotes, not {quote(value)}"
        return f"must be true or false, not {quote(value)}" if self.allowed is bool else "must come from load_rules"


def whole(least: int, most: int) -> range:
    return range(least, most + 1)


def rule(default: Any, allowed: Any, meaning: str, shape: Shape = Shape.ONE, for_turn: bool = False) -> Any:
    """Declare a field of `Rules`, or of one of its sections, as a key of the rules files."""
    return field(default=default, metadata={"rule": Rule(default, allowed, meaning, shape, for_turn)})


def check_name(table: str, name: str) -> None:
    """Check the name of a section that the user adds to a table."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", name):
        raise InputError(f"a {table}'s name is up to 30 letters from a to z, digits and _, which {quote(name)} is not")


def declared_in(section: Any, prefix: str = "") -> Iterator[tuple[str, Rule]]:
    """The rules of a dataclass and of its sections, by dotted key."""
    for each in fields(section):
        if "rule" in each.metadata:
            yield prefix + each.name.removesuffix("_"), each.metadata["rule"]
        elif is_dataclass(each.default):
            yield from declared_in(each.default, f"{prefix}{each.name}.")
