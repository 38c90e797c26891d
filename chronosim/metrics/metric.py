"""What a metric is: two integers counted in each game, whose pooled ratio is its value."""

from collections.abc import Callable
from dataclasses import dataclass, field

from chronosim.metrics.games import Array, Games

Count = Callable[[Games], tuple[Array, Array]]

SHARE = "share"  # the unit of a ratio from 0 to 1


@dataclass(frozen=True)
class Metric:
    """`count` gives the numerator and the denominator, each by game or by game and seat."""

    name: str
    label: str  # a noun phrase that fits inside a sentence
    unit: str  # SHARE, "écus", "cards", "cells", "rounds", or "" for how often something happens
    definition: str
    count: Count | None = field(default=None, compare=False, repr=False)  # None: fitted, and no ratio
    primary: bool = False
    min_players: int = 2
    signed: bool = False  # whether it can be negative
    grain: int = 1  # what one event adds to the numerator

    @property
    def share(self) -> bool:
        return self.unit == SHARE

    def applies(self, players: int) -> bool:
        return players >= self.min_players


def per_player(values: Callable[[Games], Array]) -> Count:
    """The mean per player and game of an array by game and seat."""
    return lambda games: (values(games), games.ones)


def per_game(values: Callable[[Games], Array]) -> Count:
    """The mean per game of an array by game."""
    return lambda games: (values(games), games.ones[:, 0])
