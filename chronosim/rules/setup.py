"""The rules at one player count, as the engine reads them."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, NamedTuple

from chronosim.inputs import InputError, near_match, quote
from chronosim.rules.rule import Rule

ERAS = ("might", "faith", "reason")
COLOURS = ("military", "religious", "civil")
KINDS = ("watchtower", "keep", "castle", "chapel", "monastery", "abbey", "hamlet", "town", "city")

# Plugins written for version 0.1 read these as attributes.
_SHORT_NAMES: dict[str, str | list[str]] = {
    **{f"{action}_cost": f"cost.{action}" for action in ("exchange", "travel", "demolish")},
    **{terrain: f"surcharge.{terrain}" for terrain in ("forest", "mountain")},
    "deck": [f"deck.{colour}" for colour in COLOURS],
    "era_bonus": ["bonus.might", "bonus.faith"],
    "colour_bonus": [f"bonus.{colour}" for colour in COLOURS],
    "renovation": ["renovation.medium", "renovation.large"],
    "values": [f"buildings.{kind}.value" for kind in KINDS],
    "stock": [f"buildings.{kind}.stock" for kind in KINDS],
}


class Ground(NamedTuple):
    """A further terrain at one player count."""

    name: str
    symbol: str
    surcharge: int
    only: tuple[str, ...] | None  # the kinds that may cover it, unless all may


class Setup:
    """Made by `Rules.at`. `setup["cost.travel"]` is any key's value at this count. Equal setups play equal games."""

    def __init__(self, players: int, values: dict[str, Any], changeable: Mapping[str, Rule]) -> None:
        self._players, self._values, self._changeable = players, values, changeable
        self._hash = hash((players, *values.values()))

    @property
    def players(self) -> int:
        return self._players

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self["map"].rows)

    @cached_property
    def terrains(self) -> tuple[Ground, ...]:
        """The further terrains, in the order of their names."""
        found = []
        for name in self._names("terrain"):
            symbol, surcharge, only = (self[f"terrain.{name}.{key}"] for key in Ground._fields[1:])
            found.append(Ground(name, symbol, surcharge, None if only == KINDS else only))
        return tuple(found)

    @cached_property
    def house(self) -> tuple[tuple[str, tuple[tuple[str, Any], ...]], ...]:
        """The house rules that are on, in the order of their names, each with its options."""
        return tuple(
            (name, tuple((option, self[f"house.{name}.{option}"]) for option in self._names(f"house.{name}")))
            for name in self._names("house")
        )

    def _names(self, table: str) -> list[str]:
        inside = [key.removeprefix(f"{table}.") for key in self._values if key.startswith(f"{table}.")]
        return list(dict.fromkeys(key.partition(".")[0] for key in inside))

    def for_turn(self, key: str, value: Any) -> "Setup":
        """The setup with one price changed. Raises InputError unless that may happen in mid-game."""
        rule = self._changeable.get(key) if isinstance(key, str) else None
        if rule is None:
            hint = near_match(str(key), self._changeable) if key not in list(self._values) else ""
            raise InputError(
                f"{quote(key)} cannot be set for a turn"
                + (hint if hint.endswith("?") else "; only a cost, a surcharge, a bonus or cards_per_pawn can")
            )
        value = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
        if type(value) is not int:
            rule.check_items(key, [value])
        return _changed(self, key, value)

    def keys(self) -> list[str]:
        return list(self._values)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __getattr__(self, name: str) -> Any:
        keys = _SHORT_NAMES.get(name, f"readings.{name}" if f"readings.{name}" in self._values else name)
        if isinstance(keys, list):
            return tuple(self[key] for key in keys)
        if keys not in self._values:
            raise AttributeError(f'the rules have no {name!r}; read a rule by its key, as in ["cost.travel"]')
        return self[keys]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and (self._players, self._values) == (other._players, other._values)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self._players, self._values, self._changeable)  # another process hashes text differently

    def __repr__(self) -> str:
        return f"Setup({self._players}, {self._values})"


@lru_cache(maxsize=1024)
def _changed(setup: Setup, key: str, value: int) -> Setup:
    setup._changeable[key].check_items(key, [value])
    return Setup(setup.players, {**setup._values, key: value}, setup._changeable)
