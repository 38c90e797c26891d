"""Reading a study's [[target]] tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from chronosim.inputs import InputError, Section, located, quote, validate
from chronosim.metrics.catalogue import Catalogue, matching
from chronosim.metrics.metric import Metric
from chronosim.metrics.targets import Condition
from chronosim.studies import Matchup, Study, read_players

MOST_UNBOUNDED = 5  # above this, even a share that can pass 1 was surely meant as a percentage


class Target(Section):
    metric: str | None = None
    players: Annotated[list[int], BeforeValidator(read_players)] | None = None
    min: float | None = None
    max: float | None = None
    level: float | None = Field(None, gt=0)
    relative: bool = False
    fair_seats: float | None = Field(None, gt=0)


class Targets(NamedTuple):
    """What a study asks of each of its arms."""

    conditions: dict[str, list[Condition]]  # by the arm's label
    notes: list[str]  # on what --players has left out


def read_targets(study: Study, arms: Sequence[Matchup], narrowed: bool = False) -> Targets:
    """`narrowed` says that a flag chose the player counts, so that a target may be for others."""
    found, catalogue = Targets({arm.label: [] for arm in arms}, []), Catalogue(study)
    metrics = {(arm.label, n): catalogue.of([arm], n) for arm in arms for n in study.players if study.targets}
    for number, table in enumerate(study.targets, 1):
        with located(f"{study.path}: target {number}"):
            target = _checked(validate(Target, table))
            counts = [players for players in target.players or study.players if players in study.players]
            left_out = [players for players in target.players or () if players not in counts]
            if left_out and not narrowed:
                raise InputError(f"it is for {left_out[0]} players, but the study's players are {quote(study.players)}")
            pattern = target.metric or "win_seat_*"
            names = matching(pattern, catalogue.names(arms, study.players))
            asked = [
                (arm.label, condition)
                for arm in arms
                for condition in _conditions(number, target, names, {n: metrics[arm.label, n] for n in counts})
            ]
            for label, condition in asked:
                found.conditions[label].append(condition)
            needs_more_rounds = all(name.startswith("leader_wins_round_") for name in names)
            if not (asked or narrowed or needs_more_rounds):
                needs = "two player counts or more that have" if target.level else "a player count that has"
                raise InputError(f"it needs {needs} {quote(pattern)}, but it is for {quote(counts)} players")
            if left_out or not asked:
                found.notes.append(f"Target {number} is left out where its player counts or rounds aren't played.")
    return found


def _checked(target: Target) -> Target:
    limits = target.min is not None or target.max is not None
    if [limits, target.level is not None, target.fair_seats is not None].count(True) != 1:
        raise InputError("give exactly one of: min and/or max, level, fair_seats")
    if target.fair_seats and target.metric:
        raise InputError("fair_seats is about every seat's win rate, so it takes no metric")
    if not target.fair_seats and not target.metric:
        raise InputError('metric is missing; write, for example, metric = "margin"')
    if target.relative and not target.level:
        raise InputError("relative goes with level only")
    if target.min is not None and target.max is not None and target.min > target.max:
        raise InputError(f"min is {target.min:g}, which is above max, {target.max:g}")
    return target


def _conditions(
    number: int, target: Target, names: Sequence[str], metrics: Mapping[int, Mapping[str, Metric]]
) -> Iterator[Condition]:
    """From the names that a target means, and the metrics at each of its player counts."""
    for players, own in metrics.items():
        for metric in (own[name] for name in own if name in names):
            _refuse_percentages(target, metric)
            low, high = target.min, target.max
            if target.fair_seats:
                low, high = 1 / players - target.fair_seats, 1 / players + target.fair_seats
            if not target.level:
                # A limit that the metric cannot pass is no limit, and needs no games to show it.
                low = -math.inf if low is None or (low <= 0 and not metric.signed) else low
                high = math.inf if high is None or (high >= 1 and metric.bounded) else high
                yield Condition(number, metric, players, low, high)
            elif target.relative and metric.plus:
                raise InputError(f"{metric.name} can be negative, so its level cannot be relative")
            elif len(across := tuple(count for count in metrics if metric.name in metrics[count])) > 1:
                yield Condition(number, metric, players, -target.level, target.level, across, target.relative)


def _refuse_percentages(target: Target, metric: Metric) -> None:
    for key in ("min", "max", "level", "fair_seats"):
        value = getattr(target, key) or 0
        if target.relative or metric.bounded or (metric.share and value > MOST_UNBOUNDED):
            refuse_percentage(key, value)


def refuse_percentage(key: str, value: float) -> None:
    if value > 1:
        raise InputError(f"{key} is {value:g}, but a share runs from 0 to 1; for {value:g}% write {value / 100:g}")
