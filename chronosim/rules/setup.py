"""The rules at one player count, as the engine reads them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from chronosim.inputs import InputError, near_match, quote
from chronosim.rules.names import KINDS
from chronosim.rules.reward import REWARD_RULES, Reward
from chronosim.rules.rule import Rule


class FurtherTerrain(NamedTuple):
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
    def terrains(self) -> tuple[FurtherTerrain, ...]:
        """The further terrains, in the order of their names."""
        found = []
        for name in self._names("terrain"):
            symbol, surcharge, only = (self[f"terrain.{name}.{key}"] for key in FurtherTerrain._fields[1:])
            found.append(FurtherTerrain(name, symbol, surcharge, None if only == KINDS else only))
        return tuple(found)

    @cached_property
    def surcharged(self) -> frozenset[str]:
        """The map's symbols for the terrains that carry a surcharge."""
        surcharges = {"f": self["surcharge.forest"], "m": self["surcharge.mountain"]}
        surcharges |= {terrain.symbol: terrain.surcharge for terrain in self.terrains}
        return frozenset(symbol for symbol, surcharge in surcharges.items() if surcharge)

    @cached_property
    def rewards(self) -> dict[str, Reward]:
        """In the order of their names."""
        return {name: Reward(*(self[f"reward.{name}.{key}"] for key in REWARD_RULES)) for name in self._names("reward")}

    @cached_property
    def house(self) -> list[str]:
        """The names of the house rules that are on."""
        return self._names("house")

    def _names(self, table: str) -> list[str]:
        return list(dict.fromkeys(key.split(".")[1] for key in self._values if key.startswith(f"{table}.")))

    def for_turn(self, key: str, value: int) -> "Setup":
        """The setup with one price changed. Raises InputError unless that may happen in mid-game."""
        self._changeable_rule(key).check_item(key, value)
        return Setup(self._players, {**self._values, key: value}, self._changeable)

    def adjusted(self, key: str, amount: int) -> int:
        """The value of such a price with an amount added, kept within the key's limits."""
        least, most = self._changeable_rule(key).span or (0, 0)
        return min(max(int(self[key]) + amount, least), most)

    def _changeable_rule(self, key: str) -> Rule:
        if key not in self._changeable:
            hint = "" if key in self._values else near_match(str(key), self._changeable)
            hint = hint if hint.endswith("?") else "; only a cost, a surcharge, a bonus or cards_per_pawn can"
            raise InputError(f"{quote(key)} cannot be set for a turn{hint}")
        return self._changeable[key]

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and (self._players, self._values) == (other._players, other._values)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self._players, self._values, self._changeable)  # another process hashes text differently

    def __repr__(self) -> str:
        return f"Setup({self._players}, {self._values})"
