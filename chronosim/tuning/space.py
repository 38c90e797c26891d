"""The rule values that `tune` may try, split into parts that can be searched one at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from chronosim.inputs import InputError, Section, fold, located, quote, spell, validate
from chronosim.metrics import Condition, distance, is_number, linked
from chronosim.rules import COUNTS, Draft, Rules, check_key, read_key, with_overrides
from chronosim.stats import Array
from chronosim.studies import Arm, Matchup, Study, choices_of, read_choices

UNCHANGED = 0  # the candidate with every key as it is
MOST_CANDIDATES = 200_000  # in one part
MOST_VALUES = 1000  # of one key
MOST_UNORDERED_VALUES = 50


class Span(Section):
    min: float
    max: float
    step: float = Field(1, gt=0)


class Knob(NamedTuple):
    """A key and its values. The first is the one that it has now."""

    key: str
    choices: Sequence[Any]

    @property
    def only_count(self) -> int | None:
        """The one player count that the key is for, if it names one."""
        return next((int(step[0]) for step in self.key.split(".") if step in COUNTS), None)

    @property
    def sizes(self) -> Array:
        """How large a change each value is: how far its numbers move, added up, and 1 for anything else."""
        now, *others = self.choices
        return np.array([0, *(distance(now, choice) or 1 for choice in others)])

    @property
    def coordinates(self) -> Array:
        """A row for each value. Numbers are spread from -1 to 1 on one axis, and any other value has its own."""
        numbers = list(filter(is_number, self.choices))
        ends = min(numbers, default=0), max(numbers, default=0)
        line = [np.interp(each, ends, (-1, 1)) if is_number(each) else 0 for each in self.choices]
        own_axes = np.eye(len(line))[:, [not is_number(each) for each in self.choices]]
        return np.column_stack([line, own_axes])


def read_knobs(study: Study, values: Mapping[str, Any]) -> list[Knob]:
    """The keys of [tune.values], and those that the study or --vary varies."""
    listed, folder = {}, study.path.parent if study.path else Path()
    with located(f"{study.path}: [tune.values]"):
        for name, given in _leaves(values, ""):
            if (key := check_key(name)) in listed:
                raise InputError(f"{quote(key)} is given twice")
            listed[key] = read_choices(key, _spelled_out(key, given), folder, study.rules)
        listed |= choices_of(study)
        for one, other in permutations(listed, 2):
            by_seat = one.startswith("start_ecus.") and one.count(".") == 1 and not one.endswith("p")
            if other.startswith(f"{one}.") or (by_seat and other.startswith("start_ecus.") and "p" in other):
                raise InputError(f"{one} and {other} can both set the same value; keep one way of naming it")
        return [_knob(key, choices, study.rules) for key, choices in listed.items()]


def _leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping) and value and not {"min", "max"} & set(map(fold, value)):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _spelled_out(key: str, given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    with located(key):
        span = validate(Span, given)
        if span.min > span.max:
            raise InputError(f"min is {span.min:g}, which is above max, {span.max:g}")
        first, last, step = (Fraction(str(each)) for each in (span.min, span.max, span.step))  # so 3 * 0.1 is 0.3
        if (count := (last - first) // step + 1) > MOST_VALUES:
            raise InputError(f"that makes {count:,} values, over the limit of {MOST_VALUES:,}; take a larger step")
    values = (first + step * place for place in range(count))
    return [int(value) if value.denominator == 1 else float(value) for value in values]


def value_of(rules: Rules, key: str) -> Any:
    """A key's value as a study would give it; false for an option of a house rule that is off."""
    if key.startswith("house.") and key.split(".")[1] not in rules.house:
        return False
    return rules.map.name if key == "map" else read_key(rules, key)


def _knob(key: str, choices: Sequence[Any], rules: Rules) -> Knob:
    now = rules.map if key == "map" else value_of(rules, key)
    for choice in choices:
        Draft(rules).update({key: choice})  # each value alone; how they fit together is seen later
    if len(choices) > MOST_UNORDERED_VALUES and not all(map(is_number, choices)):
        raise InputError(
            f"{key} has {len(choices)} values, over the limit of {MOST_UNORDERED_VALUES} for a list or word"
        )
    # An option of 0 still differs from false, since it turns its house rule on.
    others = (each for each in choices if distance(now, each) or (now is False and each is not False))
    return Knob(key, [now, *others])


class Subspace:
    """Keys and targets that have nothing to do with the others. A candidate is a number, from 0 up to `size`."""

    def __init__(self, study: Study, knobs: Sequence[Knob], conditions: Sequence[Condition]) -> None:
        self._study, self.knobs, self.conditions = study, knobs, conditions
        self.counts = tuple(sorted({players for condition in conditions for players in condition.counts}))
        shape = [len(knob.choices) for knob in knobs]
        self.size = math.prod(shape)
        if self.size > MOST_CANDIDATES:
            raise InputError(
                f"{', '.join(knob.key for knob in knobs)} must be searched together, and make {self.size:,} "
                f"candidates, over the limit of {MOST_CANDIDATES:,}; allow fewer values"
            )
        # Each knob, with which of its values each candidate has.
        self._picks = list(zip(knobs, np.indices(shape).reshape(len(knobs), self.size), strict=True))
        self.change_sizes = np.zeros(self.size)
        self.rounds = np.full(self.size, study.rules.rounds)  # a longer game has more metrics for a target to ask of
        for knob, picks in self._picks:
            self.change_sizes += knob.sizes[picks]
            if knob.key == "rounds":
                self.rounds = np.array(knob.choices)[picks]
        # A candidate is eligible if it has something of what each target asks about.
        targets = {condition.target for condition in conditions}
        fewest = (min(each.metric.min_rounds for each in conditions if each.target == target) for target in targets)
        self.eligible = self.rounds >= max(fewest)

    def places(self, players: int) -> Array:
        """A row for each candidate, with the coordinates of its values that matter at this player count."""
        columns = [knob.coordinates[picks] for knob, picks in self._picks if knob.only_count in (None, players)]
        return np.hstack([np.zeros((self.size, 0)), *(each / math.sqrt(len(columns)) for each in columns)])

    def changes(self, candidate: int) -> dict[str, Any]:
        return {knob.key: knob.choices[picks[candidate]] for knob, picks in self._picks if picks[candidate]}

    def table(self, candidate: int, arm: Arm) -> Matchup:
        """A candidate in the setting of an arm. Raises InputError where its values don't fit together."""
        changes = self.changes(candidate)
        rules = with_overrides(self._study.rules, changes)
        for players in self._study.players:
            rules.at(players)
        label = ", ".join([*(f"{key}={spell(value_of(rules, key))}" for key in changes), arm.label])
        return Matchup(label, replace(rules, map=arm.setting.map or rules.map), arm.strategies)

    def is_playable(self, candidate: int) -> bool:
        try:
            self.table(candidate, self._study.arms[0])
        except InputError:
            return False
        return bool(self.eligible[candidate])


def split(study: Study, knobs: Sequence[Knob], conditions: Sequence[Condition]) -> list[Subspace]:
    """Player counts go together where a target compares them, or a key is for all of them."""
    groups = [condition.counts for condition in conditions]
    if any(knob.only_count is None for knob in knobs):
        groups.append(tuple(players for group in groups for players in group))
    with located(f"{study.path}: [tune.values]"):
        return [
            Subspace(
                study,
                [knob for knob in knobs if knob.only_count in (None, *counts)],
                [condition for condition in conditions if condition.players in counts],
            )
            for counts in linked(groups)
        ]
