"""The rules at one player count, as the engine reads them."""

from typing import Any

from chronosim.rules.named import Named
from chronosim.rules.reward import Reward


class Setup(Named[Any]):
    """Made by `Rules.at`. `setup["cost.travel"]` is any key's value at this count. Equal setups play equal games."""

    players: int
    rows: tuple[str, ...]  # of the map
    symbols: Named[str]  # of the further terrains, by name
    rewards: Named[Reward]
    house: tuple[str, ...]  # the names of the house rules that are on

    @property
    def surcharges(self) -> list[int]:
        """On forest, on mountain and on each further terrain."""
        further = [self[f"terrain.{name}.surcharge"] for name in self.symbols]
        return [self["surcharge.forest"], self["surcharge.mountain"], *further]

    @property
    def surcharged(self) -> bool:
        return any(self.surcharges)
