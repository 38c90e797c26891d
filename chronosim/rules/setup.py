"""The rules at one player count, as the engine reads them."""

from functools import cached_property
from typing import Any, NamedTuple

from chronosim.rules.named import Named
from chronosim.rules.reward import Reward


class FurtherTerrain(NamedTuple):
    """A further terrain at one player count."""

    name: str
    symbol: str
    surcharge: int
    only: tuple[str, ...]  # the kinds that may cover it


class Setup(Named[Any]):
    """Made by `Rules.at`. `setup["cost.travel"]` is any key's value at this count. Equal setups play equal games."""

    players: int
    rows: tuple[str, ...]  # of the map
    terrain_names: tuple[str, ...]  # of the further terrains
    rewards: Named[Reward]
    house: tuple[str, ...]  # the names of the house rules that are on

    @cached_property
    def terrains(self) -> tuple[FurtherTerrain, ...]:
        return tuple(
            FurtherTerrain(name, *(self[f"terrain.{name}.{key}"] for key in FurtherTerrain._fields[1:]))
            for name in self.terrain_names
        )

    @cached_property
    def surcharged(self) -> frozenset[str]:
        """The map's symbols for the terrains that carry a surcharge."""
        surcharges = {"f": self["surcharge.forest"], "m": self["surcharge.mountain"]}
        surcharges |= {terrain.symbol: terrain.surcharge for terrain in self.terrains}
        return frozenset(symbol for symbol, surcharge in surcharges.items() if surcharge)
