"""What a metric is. Two numbers are counted in each game, and its value is the ratio of their sums."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from chronosim.metrics.games import Games
from chronosim.rules import Setup
from chronosim.stats import Array

Count = Callable[[Games], tuple[Array, Array]]

SHARE = "share"  # the unit of a ratio from 0 to 1
NOTICEABLE = {SHARE: 0.03, "écus": 1.0, "cells": 1.0}


@dataclass(frozen=True)
class Metric:
    """`count` gives the numerator and the denominator, each by game or by game and seat.

    `title`, `topic`, `unit_of_change` and `noticeable` may be left out. They then follow from the label and the unit.
    """

    name: str
    label: str  # a noun phrase that fits inside a sentence
    unit: str  # SHARE, "écus", "cards", "cells", "rounds", or "" for how often something happens
    definition: str
    count: Count | None = field(default=None, compare=False, repr=False)  # None for a figure that is fitted
    primary: bool = False
    title: str = ""  # above a column or a panel
    topic: str = ""  # in a sentence; metrics with one topic make one finding
    unit_of_change: str = ""
    noticeable: float = 0.0  # the smallest difference that a designer is taken to care about
    priced_by: tuple[str, ...] = ()  # the rule keys, or tables of keys, that put a price or a reward on this very thing
    use: bool = False  # if it is 0, those rules never came into play
    noticeable_by_spread: bool = False  # its scale is unknown, so the games must say what is noticeable
    min_rounds: int = 1
    signed: bool = False  # whether it can be negative
    plus: bool = False  # whether a positive value is shown with its sign
    unbounded: bool = False  # a share that can pass 1
    # A number from the rules, such as the size of the map, that the value is also divided by.
    divisor: Callable[[Setup], int] | None = field(default=None, compare=False, repr=False)
    columns: Mapping[str, list[str]] = field(default_factory=dict, compare=False)  # by table, any unusual ones it reads
    grain: int = 1  # what one event adds to the numerator
    revision: int = 1  # raised when the definition is corrected, so that no baseline is compared across the change

    def __post_init__(self) -> None:
        bare = self.label.removeprefix("the ").removesuffix(" per player")
        defaults = {
            "title": bare[:1].upper() + bare[1:],
            "topic": self.label.removesuffix(" per player"),
            # In a board game, bare "points" would be read as a score.
            "unit_of_change": "percentage points" if self.share else self.unit,
            "noticeable": NOTICEABLE.get(self.unit, 0.5),
        }
        for name, default in defaults.items():
            object.__setattr__(self, name, getattr(self, name) or default)

    @property
    def share(self) -> bool:
        return self.unit == SHARE

    @property
    def bounded(self) -> bool:
        return self.share and not self.unbounded

    def is_priced_by(self, key: str) -> bool:
        return any(f"{key}.".startswith(f"{own}.") or own.startswith(f"{key}.") for own in self.priced_by)
