"""How a rule is declared: its meaning and its limits. The engine sizes its arrays by these limits."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import Field, TypeAdapter, ValidationError

from chronosim.inputs import InputError, near_match, quote

PLAYER_COUNTS = (2, 3, 4, 5)


class Shape(Enum):
    ONE = "one value"
    LIST = "a list"
    BY_COUNT = "one number, or four for 2, 3, 4 and 5 players"
    BY_SEAT = "one number, one for each seat, or such a list for each number of players"


@dataclass(frozen=True)
class Rule:
    """What a key may be. `item` is the type of its value, or of each entry, for pydantic."""

    item: Any
    meaning: str
    shape: Shape = Shape.ONE
    for_turn: bool = False  # whether a house rule may change it for a turn

    @property
    def words(self) -> tuple[str, ...]:
        return get_args(self.item) if get_origin(self.item) is Literal else ()

    @property
    def span(self) -> tuple[int, int] | None:
        return next((mark for mark in get_args(self.item) if isinstance(mark, tuple)), None)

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
        self.check_items(key, items)

    def check_items(self, key: str, items: list[Any]) -> None:
        try:
            _validator(self.item).validate_python(items, strict=True)
        except ValidationError as error:
            raise InputError(f"{key} {self._complaint(error.errors()[0]['input'])}") from None

    def _complaint(self, value: object) -> str:
        if self.span and type(value) is int:
            return f"is {quote(value)}, outside its limit of {self.span[0]} to {self.span[1]}"
        if self.span:
            hint = "; leave out the quotes" if isinstance(value, str) and value.strip().isdecimal() else ""
            return f"must be a whole number from {self.span[0]} to {self.span[1]}, not {quote(value)}{hint}"
        if self.words and len(self.words[0]) == 1:
            return f"must be a letter that the map format does not use, which {quote(value)} is not"
        if self.words:
            hint = near_match(value, self.words) if isinstance(value, str) else ""
            return (
                f"must be {' or '.join(map(quote, self.words))}, not {quote(value)}{hint if hint.endswith('?') else ''}"
            )
        if self.item is str:
            return f"must be a name in quotes, not {quote(value)}"
        return f"must be true or false, not {quote(value)}" if self.item is bool else "must come from load_rules"


@cache
def _validator(item: Any) -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[item])


@cache
def whole(least: int, most: int) -> Any:
    """The type of a whole number within limits."""
    return Annotated[int, Field(ge=least, le=most), (least, most)]


def rule(default: Any, item: Any, meaning: str, shape: Shape = Shape.ONE, for_turn: bool = False) -> Any:
    """Declare a field of `Rules`, or of one of its sections, as a key of the rules files."""
    return field(default=default, metadata={"rule": Rule(item, meaning, shape, for_turn)})


def declared_in(section: Any, prefix: str = "") -> Iterator[tuple[str, Rule]]:
    """The rules of a dataclass and of its sections, by dotted key."""
    for each in fields(section):
        if "rule" in each.metadata:
            yield prefix + each.name.removesuffix("_"), each.metadata["rule"]
        elif is_dataclass(each.default):
            yield from declared_in(each.default, f"{prefix}{each.name}.")
