"""The grid that a study's varied keys make: its steps, its parallel pairs, and the corners that show an interaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from chronosim.inputs import spell
from chronosim.metrics.changes import change_size
from chronosim.studies import Arm

INTERACTION = (1, -1, -1, 1)  # the weights of the corners (low, low), (high, low), (low, high) and (high, high)


@dataclass(frozen=True)
class Grid:
    """The varied arms of one setting. Numbers are in rising order, and other values as the study listed them."""

    keys: tuple[str, ...]
    values: tuple[list[Any], ...]
    arms: dict[tuple[str, ...], Arm]

    @classmethod
    def of(cls, arms: Sequence[Arm], varied: Mapping[str, list[Any]]) -> "Grid":
        values = tuple(sorted(each) if all(map(is_number, each)) else each for each in varied.values())
        wanted = [set(map(spell, each)) for each in values]
        found: dict[tuple[str, ...], Arm] = {}
        for arm in arms:
            if arm.setting == arms[0].setting and varied and arm.variant.changes.keys() == varied.keys():
                place = tuple(spell(arm.variant.changes[key]) for key in varied)
                if all(value in known for value, known in zip(place, wanted, strict=True)):
                    found.setdefault(place, arm)
        return cls(tuple(varied), values, found)

    def at(self, *values: object) -> Arm:
        return self.arms[tuple(map(spell, values))]

    def steps(self, baseline: Arm, players: int) -> list[tuple[Arm, Arm]]:
        """Each number of each key beside the next, with the other keys as near the baseline as may be."""
        if not self.arms:
            return []
        home = min(self.arms, key=lambda place: change_size(baseline.rules, self.arms[place].rules, players))
        steps: list[tuple[Arm, Arm]] = []
        for axis, values in enumerate(self.values):
            if all(map(is_number, values)):
                places = ((*home[:axis], spell(value), *home[axis + 1 :]) for value in values)
                steps += pairwise(self.arms[place] for place in places if place in self.arms)
        return steps

    def parallels(self, one: Arm, other: Arm, players: int) -> list[tuple[Arm, Arm]]:
        """If two arms differ in one varied key alone: the same change, at every value of the other keys."""
        places = {arm.rules.at(players): place for place, arm in self.arms.items()}
        after, before = (places.get(arm.rules.at(players), ()) for arm in (one, other))
        axes = [axis for axis, values in enumerate(zip(after, before, strict=False)) if values[0] != values[1]]
        if len(axes) != 1:
            return []
        (axis,) = axes
        ends = ((place, (*place[:axis], before[axis], *place[axis + 1 :])) for place in self.arms)
        return [
            (self.arms[to], self.arms[start]) for to, start in ends if to[axis] == after[axis] and start in self.arms
        ]

    def corners(self) -> list[Arm]:
        """In the order of INTERACTION; none unless exactly two keys take several values."""
        if len(self.keys) != 2 or min(map(len, self.values)) < 2:
            return []
        first, second = self.values
        return [self.at(one, other) for other in (second[0], second[-1]) for one in (first[0], first[-1])]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
