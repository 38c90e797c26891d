"""The rule values that `tune` may try, split into parts that can be searched one at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from chronosim.inputs import InputError, Section, fold, located, quote, spell, validate
from chronosim.metrics import Condition, Metric, distance, is_number, linked
from chronosim.rules import COUNTS, Draft, Rules, check_key, read_key, with_overrides
from chronosim.studies import Choice, Study, read_choices
from chronosim.tuning.surface import Floats, Indices

MOST_CANDIDATES = 200_000  # in one part
MOST_VALUES = 1000  # of one key
MOST_UNORDERED_VALUES = 50


class Span(Section):
    min: float
    max: float
    step: float = Field(1, gt=0)


@dataclass(frozen=True)
class Knob:
    """A key and its values. The first is the one that it has now."""

    key: str
    choices: Sequence[Choice]

    @property
    def only_count(self) -> int | None:
        """The one player count that the key is for, if it names one."""
        return next((int(step[0]) for step in self.key.split(".") if step in COUNTS), None)

    @property
    def sizes(self) -> list[float]:
        """How large a change each value is: how far its numbers move, added up, and 1 for anything else."""
        return [0.0, *(distance(self.choices[0].recorded, choice.recorded) or 1.0 for choice in self.choices[1:])]


def read_knobs(study: Study, values: Mapping[str, Any]) -> list[Knob]:
    """The keys of [tune.values], and those that the study or --vary varies."""
    listed: dict[str, list[Choice]] = {}
    with located(f"{study.path}: [tune.values]"):
        for name, given in _leaves(values, ""):
            if (key := check_key(name)) in listed:
                raise InputError(f"{quote(key)} is given twice")
            listed[key] = read_choices(
                key, _spelled_out(key, given), study.path.parent if study.path else Path(), study.rules
            )
        maps = {variant.rules.map.name: variant.rules.map for variant in study.variants}
        for key, varied in study.varied.items():
            listed[key] = [Choice(value, maps[value] if key == "map" else value) for value in varied]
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


def _knob(key: str, choices: Sequence[Choice], rules: Rules) -> Knob:
    now = value_of(rules, key)
    for choice in choices:
        Draft(rules).update({key: choice.value})  # each value alone; how they fit together is seen later
    if len(choices) > MOST_UNORDERED_VALUES and not all(is_number(each.recorded) for each in choices):
        raise InputError(
            f"{key} has {len(choices)} values, over the limit of {MOST_UNORDERED_VALUES} for a list or word"
        )
    if key == "map":
        others = [each for each in choices if each.value != rules.map]
    else:  # an option of 0 still turns its house rule on
        others = [
            each for each in choices if distance(now, each.recorded) or (now is False and each.recorded is not False)
        ]
    return Knob(key, [Choice(now, None), *others])


class Subspace:
    """Keys and targets that have nothing to do with the others. A candidate is a number, from 0 up to `size`.

    Games at one player count depend only on the keys for that count, so they are played for a *combination* of those,
    and serve every candidate that holds it.
    """

    unchanged = 0  # the candidate with every key as it is

    def __init__(
        self, rules: Rules, playable_at: Sequence[int], knobs: Sequence[Knob], conditions: Sequence[Condition]
    ) -> None:
        self._rules = rules
        self._playable_at = playable_at
        self.knobs = knobs
        self.conditions = conditions
        self.counts = tuple(sorted({players for condition in conditions for players in condition.counts}))
        self.size = math.prod(len(knob.choices) for knob in knobs)
        if self.size > MOST_CANDIDATES:
            raise InputError(
                f"{', '.join(knob.key for knob in knobs)} must be searched together, and make {self.size:,} "
                f"candidates, over the limit of {MOST_CANDIDATES:,}; allow fewer values"
            )

    @cached_property
    def _picks(self) -> Indices:
        """By knob and candidate, which of its values."""
        return np.indices([len(knob.choices) for knob in self.knobs]).reshape(len(self.knobs), self.size)

    @cached_property
    def change_sizes(self) -> Floats:
        sizes = (np.array(knob.sizes)[picks] for knob, picks in zip(self.knobs, self._picks, strict=True))
        return sum(sizes, np.zeros(self.size))

    @cached_property
    def combination(self) -> dict[int, Indices]:
        """By player count, each candidate's."""
        found = {players: np.zeros(self.size, dtype=np.intp) for players in self.counts}
        for knob, picks in zip(self.knobs, self._picks, strict=True):
            for players in self.counts:
                if knob.only_count in (None, players):
                    found[players] = found[players] * len(knob.choices) + picks
        return found

    @cached_property
    def rounds(self) -> Indices:
        """By candidate. A longer game has more metrics, and so a target may ask more of it."""
        for knob, picks in zip(self.knobs, self._picks, strict=True):
            if knob.key == "rounds":
                return np.asarray(np.array([choice.recorded for choice in knob.choices])[picks], dtype=np.intp)
        return np.full(self.size, self._rules.rounds)

    @cached_property
    def eligible(self) -> NDArray[np.bool_]:
        """The candidates that have something of what each target asks about."""
        targets = {condition.target for condition in self.conditions}
        fewest = (min(each.metric.min_rounds for each in self.conditions if each.target == n) for n in targets)
        return self.rounds >= max(fewest)

    def plays_alike(self, one: int, other: int, players: int) -> bool:
        return bool(self.combination[players][one] == self.combination[players][other])

    def _knobs_at(self, players: int) -> list[Knob]:
        return [knob for knob in self.knobs if knob.only_count in (None, players)]

    def axes(self, players: int) -> list[list[Any]]:
        return [[choice.recorded for choice in knob.choices] for knob in self._knobs_at(players)]

    def metrics(self, players: int) -> list[Metric]:
        return list(dict.fromkeys(each.metric for each in self.conditions if players in each.counts))

    def changes(self, candidate: int) -> dict[str, Choice]:
        return _changes(self.knobs, candidate)

    def rules(self, candidate: int) -> Rules | None:
        """None where the values don't fit together."""
        return self._changed(self.changes(candidate))

    def rules_at(self, players: int, combination: int) -> Rules | None:
        return self._changed(_changes(self._knobs_at(players), combination))

    def name_at(self, players: int, combination: int) -> str:
        changes = _changes(self._knobs_at(players), combination)
        return ", ".join(f"{key}={spell(choice.recorded)}" for key, choice in changes.items()) or "baseline"

    def _changed(self, changes: Mapping[str, Choice]) -> Rules | None:
        try:
            rules = with_overrides(self._rules, {key: choice.value for key, choice in changes.items()})
            for players in self._playable_at:
                rules.at(players)
        except InputError:
            return None
        return rules


def _changes(knobs: Sequence[Knob], number: int) -> dict[str, Choice]:
    picks = np.unravel_index(number, [len(knob.choices) for knob in knobs]) if knobs else ()
    return {knob.key: knob.choices[int(pick)] for knob, pick in zip(knobs, picks, strict=True) if pick}


def split(study: Study, knobs: Sequence[Knob], conditions: Sequence[Condition]) -> list[Subspace]:
    """Player counts go together where a target compares them, or a key is for all of them."""
    groups = [condition.counts for condition in conditions]
    if any(knob.only_count is None for knob in knobs):
        groups.append(tuple(players for group in groups for players in group))
    with located(f"{study.path}: [tune.values]"):
        return [
            Subspace(
                study.rules,
                study.players,
                [knob for knob in knobs if knob.only_count in (None, *counts)],
                [condition for condition in conditions if condition.players in counts],
            )
            for counts in linked(groups)
        ]
