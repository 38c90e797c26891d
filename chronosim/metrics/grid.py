"""The changes that a study asks about: the steps of each varied rule, and every other variant as a whole."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from chronosim.inputs import InputError, spell
from chronosim.metrics.changes import change_size, changes_at, is_number
from chronosim.metrics.lists import grouped
from chronosim.rules import with_overrides
from chronosim.studies import Arm, count_combinations

OFF = "off"
Pair = tuple[Arm, Arm]  # before and after


@dataclass(frozen=True, eq=False)
class Change:
    """Arms to read in order, at one player count: a baseline and a variant, or one for each of a rule's `values`."""

    name: str  # a varied rule's key, or else the variant's name
    players: int
    arms: Sequence[Arm]
    values: Sequence[float | str] = ()  # numbers, after OFF if the baseline lacks that house rule
    choice: object = None  # the varied rule's new value, where it has no such numbers
    beside: Sequence[tuple[str, object]] = ()  # other varied rules that are never as in the baseline, and their values
    lines: Sequence[Sequence[Arm]] = ()  # of the grid, along the varied rule; the first is the one that it follows

    @cached_property
    def keys(self) -> list[str]:
        """Of the rules that it changes."""
        return [self.name] if self.lines else list(changes_at(self.arms[0].rules, self.arms[1].rules, self.players))

    def pairs(self) -> list[Pair]:
        """Each step, the way from the first arm to each other, and the way from each to the last."""
        arms = self.arms
        return [*pairwise(arms), *((arms[0], arm) for arm in arms[2:]), *((arm, arms[-1]) for arm in arms[1:-2])]

    def values_of(self, pair: Pair) -> tuple[float | str, ...]:
        return tuple(self.values[self.arms.index(arm)] for arm in pair if self.values)

    def parallels(self, pair: Pair) -> list[Pair]:
        """The same step at every other value of the other varied rules."""
        setups = [arm.rules.at(self.players) for line in self.lines[:1] for arm in line]
        before, after = (arm.rules.at(self.players) for arm in pair)
        if before not in setups or after not in setups:
            return []
        return [(line[setups.index(before)], line[setups.index(after)]) for line in self.lines[1:]]


def changes_of(arms: Sequence[Arm], players: int, varied: Mapping[str, list[Any]]) -> Iterator[Change]:
    """In each setting in turn."""
    grid_size = count_combinations(varied)
    for baseline in (arm for arm in arms if arm.is_baseline):
        _, *variants = (arm for arm in arms if arm.baseline == baseline.label)
        for key in varied:
            yield from _varying(key, baseline, variants[:grid_size], players)
        yield from (Change(arm.variant.name, players, (baseline, arm)) for arm in variants[grid_size:])


def changed(baseline: Arm, arm: Arm, players: int) -> dict[str, Any]:
    """Those of a variant's values that aren't the baseline's anyway at this player count."""

    def is_new(key: str, value: object) -> bool:
        if key == "map":
            return arm.rules.map != baseline.rules.map
        try:
            return with_overrides(baseline.rules, {key: value}).at(players) != baseline.rules.at(players)
        except InputError:  # it is valid only together with the variant's other changes
            return True

    return {key: value for key, value in arm.variant.changes.items() if is_new(key, value)}


def own_value(baseline: Arm, key: str, players: int) -> Any:
    """The baseline's value of a key at a player count; None for a key that names only a part of a rule."""
    if key.startswith("house.") and key.split(".")[1] not in baseline.rules.house:
        return OFF
    try:
        value = baseline.rules.at(players)[key]
    except KeyError:
        return None
    return value[0] if key == "start_ecus" and len(set(value)) == 1 else value


def _varying(key: str, baseline: Arm, grid: Sequence[Arm], players: int) -> Iterator[Change]:
    """One key's values, with the other varied keys as in the baseline, or as near to it as they come."""
    by_others = grouped(grid, lambda arm: spell([new for other, new in arm.variant.changes.items() if other != key]))
    nearest = min(grid, key=lambda arm: change_size(baseline.rules, arm.rules, players))
    lines = sorted(by_others.values(), key=lambda line: nearest not in line)
    beside = [item for item in changed(baseline, nearest, players).items() if item[0] != key]
    change = Change(key, players, (baseline, nearest), beside=beside, lines=lines)

    # Of the arms that play the same games the first counts, and the baseline stands for its own rules.
    steps = {arm.rules.at(players): (arm.variant.changes[key], arm) for arm in reversed(lines[0])}
    own, _ = steps.pop(baseline.rules.at(players), (own_value(baseline, key, players), baseline))
    numbers = all(is_number(arm.variant.changes[key]) for arm in lines[0])
    if not steps:
        yield replace(change, choice=None if numbers else own)
    elif numbers and (len(steps) > 1 if beside or own == OFF else is_number(own)):
        in_order = [*steps.values(), *([] if beside else [(own, baseline)])]
        values, arms = zip(*sorted(in_order, key=lambda step: (step[0] != OFF, step[0])), strict=True)
        yield replace(change, arms=arms, values=values)
    else:
        yield from (replace(change, arms=(baseline, arm), choice=value) for value, arm in reversed(steps.values()))
