"""The changes that a study asks about: the steps of each varied number, and every other variant as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from chronosim.inputs import InputError, spell
from chronosim.metrics import changes_at, distance, is_number
from chronosim.report.wording import word
from chronosim.rules import with_overrides
from chronosim.studies import Arm, Study

OFF = "off"


@dataclass(frozen=True)
class Change:
    """Arms to read in order, at one player count: a baseline and a variant, or one for each of a rule's `values`."""

    name: str  # a varied rule's key, or else the variant's name
    rules: tuple[str, ...]  # the keys that it changes
    players: int
    arms: tuple[Arm, ...]
    varied: bool = False
    values: tuple[float | str, ...] = ()  # numbers, after OFF if the baseline lacks that house rule
    choice: str = ""  # the varied rule's new value, where that is no number
    beside: tuple[tuple[str, str], ...] = ()  # other varied rules that are never as in the baseline, and their values

    def pairs(self) -> list[tuple[Arm, Arm]]:
        """Each step, the way from the first arm to each other, and the way from each to the last."""
        arms = self.arms
        return [*pairwise(arms), *((arms[0], arm) for arm in arms[2:]), *((arm, arms[-1]) for arm in arms[1:-2])]


def whole(baseline: Arm, arm: Arm, players: int) -> Change:
    return Change(arm.variant.name, tuple(arm.variant.changes), players, (baseline, arm))


def changes_of(study: Study) -> list[Change]:
    """By player count, then by setting."""
    found: list[Change] = []
    for players in study.players:
        for setting in study.settings:
            baseline, *arms = (arm for arm in study.arms if arm.setting == setting)
            grid = {spell(list(arm.variant.changes.values())): arm for arm in arms if _in_grid(study, arm)}
            for key in study.varied:
                found += _varying(study, key, baseline, grid, players)
            found += [whole(baseline, arm, players) for arm in arms if not _in_grid(study, arm)]
    return found


def steps_of(changes: Sequence[Change]) -> list[tuple[str, str, int]]:
    """The comparisons that these changes need, besides each variant's with its baseline."""
    return [(b.label, a.label, change.players) for change in changes if change.values for a, b in change.pairs()]


def is_varied(arm: Arm) -> bool:
    """Whether a variant is named after its values, and not by the user."""
    changes = arm.variant.changes
    return bool(changes) and arm.variant.name == ", ".join(f"{key}={word(value)}" for key, value in changes.items())


def changed(baseline: Arm, arm: Arm, players: int) -> dict[str, Any]:
    """Those of a variant's values that aren't the baseline's anyway at this player count."""
    return {
        key: value
        for key, value in arm.variant.changes.items()
        if (arm.rules.map != baseline.rules.map if key == "map" else not _keeps(baseline, key, value, players))
    }


def own_value(baseline: Arm, key: str, players: int) -> Any:
    """The baseline's value of a key at a player count; None for a key that names only a part of a rule."""
    try:
        value = baseline.rules.map.name if key == "map" else baseline.rules.at(players)[key]
    except KeyError:
        return None
    return value[0] if key == "start_ecus" and len(set(value)) == 1 else value


def _in_grid(study: Study, arm: Arm) -> bool:
    changes = arm.variant.changes
    return (
        is_varied(arm) and list(changes) == list(study.varied) and all(changes[k] in study.varied[k] for k in changes)
    )


def _varying(study: Study, key: str, baseline: Arm, grid: dict[str, Arm], players: int) -> Iterator[Change]:
    """One key's values, with the other varied keys as in the baseline, or as near to it as they come."""
    held = min(grid.values(), key=lambda arm: _size(baseline, arm, players)).variant.changes

    def arm_at(key: str, value: object) -> Arm:
        return grid[spell(list((held | {key: value}).values()))]

    kept = {
        other: [value for value in values if other not in changed(baseline, arm_at(other, value), players)]
        for other, values in study.varied.items()
    }
    beside = tuple((other, word(held[other])) for other in held if other != key and not kept[other])
    arms = [(value, arm_at(key, value)) for value in study.varied[key]]
    change = Change(key, (key,), players, (baseline, arms[0][1]), varied=True, beside=beside)
    own = kept[key][0] if kept[key] else own_value(baseline, key, players)
    off = key.startswith("house.") and key.split(".")[1] not in baseline.rules.house
    if all(map(is_number, study.varied[key])) and (len(arms) > 1 if beside or off else is_number(own)):
        steps = sorted(arms if beside or off or kept[key] else [(own, baseline), *arms], key=lambda step: step[0])
        steps = _distinct([(OFF, baseline), *steps] if off and not beside else steps, baseline, players)
        values, in_order = zip(*steps, strict=True)
        yield replace(change, arms=in_order, values=values) if len(steps) > 1 else change
    else:
        for value, arm in arms:
            if beside or value not in kept[key] or len(arms) == 1:
                yield replace(change, arms=(baseline, arm), choice=word(value))


def _distinct(steps: Sequence[tuple[Any, Arm]], baseline: Arm, players: int) -> list[tuple[Any, Arm]]:
    """The first of the steps that play the same games, with the baseline standing for its own rules."""
    first: dict[object, tuple[Any, Arm]] = {}
    for value, arm in steps:
        setup = arm.rules.at(players)
        first.setdefault(setup, (value, baseline if setup == baseline.rules.at(players) else arm))
    return list(first.values())


def _size(baseline: Arm, arm: Arm, players: int) -> float:
    return sum(distance(*values) for values in changes_at(baseline.rules, arm.rules, players).values())


def _keeps(baseline: Arm, key: str, value: object, players: int) -> bool:
    try:
        return with_overrides(baseline.rules, {key: value}).at(players) == baseline.rules.at(players)
    except InputError:  # it is valid only together with the variant's other changes
        return False
