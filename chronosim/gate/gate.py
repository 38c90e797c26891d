"""A study as a gate: what its [check] table guards and how closely, and how its baseline is played."""

import math
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field

import chronosim
from chronosim.gate.baseline import Baseline, Entry, Figures, plugins_of, revisions_of
from chronosim.gate.stage import Guard
from chronosim.inputs import InputError, Section, located, validate
from chronosim.metrics import (
    Catalogue,
    Metric,
    Play,
    Quota,
    Sample,
    distinct,
    matches,
    matching,
    read_targets,
    refuse_percentage,
    with_metrics,
)
from chronosim.rules import with_overrides
from chronosim.stats import FEWEST_DEALS, Measure
from chronosim.studies import Listed, Matchup, Study, registry_for

RARE_TOLERANCE = 0.02  # events a game: the default tolerance of a metric that never varied
USUAL_SPREAD_TOLERANCE = 0.125


class FurtherTable(Section):
    """A [[check.table]]: more line-ups for every variant, to reach rules that the study's players never use."""

    strategies: Listed[str] = Field(min_length=1)
    games: int = Field(ge=1)
    spread_tolerance: float | None = Field(None, gt=0, le=100)
    set: dict[str, Any] = {}
    metric: Listed[dict[str, Any]] = []


class CheckSettings(Section):
    """A study's [check] table."""

    metrics: Listed[str] = ["*"]
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = {}
    spread_tolerance: float = Field(USUAL_SPREAD_TOLERANCE, gt=0, le=100)
    error_rate: float = Field(0.01, ge=1e-6, le=0.5)
    baseline_factor: int = Field(4, ge=1, le=1000)
    table: Listed[FurtherTable] = []


class GuardedTable(NamedTuple):
    """A variant and its players, with how closely it is guarded."""

    table: Matchup
    catalogue: Catalogue
    games: int  # at most, at each player count
    spread_tolerance: float


class Gate:
    """Raises InputError for anything wrong with the study's metrics, its targets or its [check] table.

    `scale` is what --games has multiplied the file's games by. The further tables follow it.
    """

    def __init__(self, study: Study, narrowed: bool = False, scale: float = 1) -> None:
        self.study = study = with_metrics(study)
        self.targets, catalogue = read_targets(study, study.arms, narrowed), Catalogue(study)
        with located(f"{study.path}: [check]"):
            self.settings = validate(CheckSettings, study.check)
            self.tables = [
                GuardedTable(arm, catalogue, study.games, self.settings.spread_tolerance) for arm in study.arms
            ]
            for number, further in enumerate(self.settings.table, 1):
                with located(f"table {number}"):
                    self._add(further, math.ceil(further.games * scale))
            self._check_names()
        self.needs_baseline = any(self.metrics(each, players) for each in self.tables for players in study.players)
        if not self.needs_baseline and not any(self.targets.conditions.values()):
            raise InputError(f"{study.path}: there is nothing to check: no target, and no metric under [check]")

    def _add(self, further: FurtherTable, games: int) -> None:
        strategies = tuple(map(registry_for(self.study.plugins).check, further.strategies))
        tolerance = further.spread_tolerance or self.settings.spread_tolerance
        catalogue = Catalogue(replace(self.study, metrics=(*self.study.metrics, *further.metric), path=None))
        for arm in (arm for arm in self.study.arms if arm.strategies == self.study.arms[0].strategies):
            place = f", {arm.rules.map.name}" if arm.setting.map else ""
            label = f"{arm.variant.name} with {' vs '.join(strategies)}{place}"
            if any(each.table.label == label for each in self.tables):
                raise InputError("its strategies are given twice")
            table = Matchup(label, with_overrides(arm.rules, further.set), strategies)
            self.tables.append(GuardedTable(table, catalogue, games, tolerance))

    def _check_names(self) -> None:
        counts = self.study.players
        names = distinct(name for table, own, *_ in self.tables for name in own.names([table], counts))
        metrics = (each for table, own, *_ in self.tables for each in own.of([table], max(counts)).values())
        shares = {each.name for each in metrics if each.share}
        with located("metrics"):
            for pattern in self.settings.metrics:
                matching(pattern, names)
        with located("tolerance"):
            for pattern, tolerance in self.settings.tolerance.items():
                if shares.intersection(matching(pattern, names)):
                    refuse_percentage(pattern, tolerance)

    def metrics(self, guarded: GuardedTable, players: int) -> dict[str, Metric]:
        """By name, the metrics of a table that [check] names."""
        metrics = guarded.catalogue.of([guarded.table], players)
        return {name: metrics[name] for name in metrics if any(matches(each, name) for each in self.settings.metrics)}

    def guard(self, metric: Metric, players: int, was: Measure | None, spread_tolerance: float) -> Guard:
        """Use the tolerance of the study's most specific pattern, or else a share of the metric's spread."""
        given = self.settings.tolerance
        if patterns := [pattern for pattern in given if matches(pattern, metric.name)]:
            return Guard(metric, players, was, given[max(patterns, key=lambda each: ("*" not in each, len(each)))])
        if was is None or math.isinf(was.spread):
            return Guard(metric, players, was, 0.0)
        floor = RARE_TOLERANCE * max(1, spread_tolerance / USUAL_SPREAD_TOLERANCE)
        tolerance = math.hypot(spread_tolerance * was.spread, floor * was.grain)
        return Guard(metric, players, was, tolerance, may_leap=metric.signed)

    @property
    def baseline_games(self) -> int:
        return sum(each.games for each in self.tables) * len(self.study.players) * self.settings.baseline_factor

    def baseline_quotas(self) -> list[Quota]:
        """Raises InputError if they are too few for any check ever to fail."""
        quotas = [
            Sample(each.table, players, metrics.values()).up_to(each.games * self.settings.baseline_factor)
            for each in self.tables
            for players in self.study.players
            if (metrics := self.metrics(each, players))
        ]
        if (fewest := min(len(deals) for _, deals in quotas)) < FEWEST_DEALS:
            raise InputError(
                f"{self.study.path}: a baseline of {fewest} deals could never fail; that takes {FEWEST_DEALS}. "
                "Raise the study's games: at the default tolerance, about 2,500 decide every metric."
            )
        return quotas

    def record(self, play: Play) -> Baseline:
        """Play a new baseline."""
        quotas, baseline = self.baseline_quotas(), {}
        play(quotas)
        for sample, _ in quotas:
            table = Matchup(sample.table.label, sample.table.rules, sample.table.strategies)
            code = chronosim.__version__, plugins_of(self.study), revisions_of(self.study, table.strategies)
            baseline[table.label, sample.players] = Entry(table, *code, Figures.of(sample))
        return baseline
