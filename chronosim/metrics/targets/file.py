"""Reading a study's [[target]] tables."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field

from chronosim.inputs import InputError, Table, fold, located, near_match, quote, validate
from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import METRICS
from chronosim.metrics.sampling import metrics_of
from chronosim.metrics.targets.target import Condition
from chronosim.studies import Playable, Study, read_players


class Target(Table):
    metric: str | None = None
    players: Annotated[list[int], BeforeValidator(read_players)] | None = None
    min: float | None = None
    max: float | None = None
    level: float | None = Field(None, gt=0)
    relative: bool = False
    fair_seats: float | None = Field(None, gt=0)


@dataclass(frozen=True)
class Targets:
    """What a study asks of each of its arms."""

    conditions: dict[str, list[Condition]]  # by the arm's label
    notes: list[str]  # on what --players has left out


def read_targets(study: Study, arms: Sequence[Playable], narrowed: bool = False) -> Targets:
    """`narrowed` says that a flag chose the player counts, so that a target may be for others."""
    found = Targets({arm.label: [] for arm in arms}, [])
    names = metric_names(arms, study.players)
    for number, table in enumerate(study.targets, 1):
        with located(f"{study.path}: target {number}"):
            target = _checked(validate(Target, table))
            counts = [players for players in target.players or study.players if players in study.players]
            left_out = [players for players in target.players or () if players not in counts]
            if left_out and not narrowed:
                raise InputError(f"it is for {left_out[0]} players, but the study's players are {quote(study.players)}")
            pattern = target.metric or "win_seat_*"
            matching(pattern, names | METRICS.keys())
            conditions = {arm.label: list(_conditions(number, target, pattern, arm, counts)) for arm in arms}
            if not any(conditions.values()) and not narrowed:
                needs = "two player counts or more that have" if target.level else "a player count that has"
                raise InputError(f"it needs {needs} {quote(pattern)}, but it is for {quote(counts)} players")
        if not any(conditions.values()):
            found.notes.append(f"Target {number} is left out, since it needs player counts that are not played.")
        elif left_out:
            found.notes.append(f"Target {number} is left out at {' and '.join(map(str, left_out))} players.")
        for label, own in conditions.items():
            found.conditions[label] += own
    return found


def metric_names(arms: Sequence[Playable], counts: Sequence[int]) -> set[str]:
    return {name for arm in arms for players in counts for name in metrics_of(arm, players)}


@lru_cache(maxsize=4096)
def matches(pattern: str, name: str) -> bool:
    """Whether a metric has this name, in which `*` stands for anything."""
    parts = re.split(r"\*+", fold(pattern))
    return re.fullmatch(".*".join(map(re.escape, parts)), fold(name)) is not None


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """The metrics that a user means. Raises InputError if there are none."""
    if found := [name for name in names if matches(pattern, name)]:
        return found
    hint = near_match(pattern, sorted(names)) or "; a run's report/metrics.csv lists them"
    raise InputError(f"unknown metric {quote(pattern)}{hint}")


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


def _conditions(number: int, target: Target, pattern: str, arm: Playable, counts: list[int]) -> Iterator[Condition]:
    metrics = {players: metrics_of(arm, players) for players in counts}
    for players in counts:
        for name, metric in metrics[players].items():
            if not matches(pattern, name):
                continue
            _refuse_percentages(target, metric)
            if target.level:
                if target.relative and metric.signed:
                    raise InputError(f"{name} can be negative, so its level cannot be relative")
                if len(across := tuple(count for count in counts if name in metrics[count])) > 1:
                    yield Condition(number, metric, players, -target.level, target.level, across, target.relative)
            elif target.fair_seats:
                yield _between(
                    number, metric, players, 1 / players - target.fair_seats, 1 / players + target.fair_seats
                )
            else:
                yield _between(number, metric, players, target.min, target.max)


def _between(number: int, metric: Metric, players: int, low: float | None, high: float | None) -> Condition:
    """A limit that the metric cannot pass is no limit, and needs no games to show it."""
    low = -math.inf if low is None or (low <= 0 and not metric.signed) else low
    high = math.inf if high is None or (high >= 1 and metric.share) else high
    return Condition(number, metric, players, low, high)


def _refuse_percentages(target: Target, metric: Metric) -> None:
    for key in ("min", "max", "level", "fair_seats"):
        if metric.share or (key == "level" and target.relative):
            refuse_percentage(key, getattr(target, key))


def refuse_percentage(key: str, value: float | None) -> None:
    if value is not None and value > 1:
        raise InputError(f"{key} is {value:g}, but a share runs from 0 to 1; for {value:g}% write {value / 100:g}")
