"""The rules at one player count, as the engine reads them."""

from typing import Any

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


class Setup:
    """Made by `Rules.at`. `setup["cost.travel"]` is any key's value at this count. Equal setups play equal games."""

    def __init__(self, players: int, values: dict[str, Any]) -> None:
        self._players, self._values = players, values
        self._hash = hash((players, *values.values()))

    @property
    def players(self) -> int:
        return self._players

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self["map"].rows)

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
        return Setup, (self._players, self._values)  # another process hashes text differently

    def __repr__(self) -> str:
        return f"Setup({self._players}, {self._values})"
