"""A study as a gate: its [check] table, its targets and its baseline, put together into what the check asks."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from chronosim.gate.baseline import Baseline, Build, Record
from chronosim.gate.check import Questions, Result, check, share_of
from chronosim.gate.idle import WATCHED, idle_keys
from chronosim.gate.move import Guard
from chronosim.inputs import InputError, Section, as_list, located, quote, validate
from chronosim.metrics import (
    Catalogue,
    Matchup,
    Metric,
    Play,
    Quota,
    deals_of,
    matches,
    matching,
    read_targets,
    refuse_percentage,
    with_metrics,
)
from chronosim.stats import FEWEST_DEALS, Measure, Sample, Verdict
from chronosim.studies import Playable, Study, registry_for

RARE_TOLERANCE = 0.02  # events a game: the default tolerance of a metric that never varied
MOST_NAMED = 4

Texts = Annotated[list[str], BeforeValidator(as_list)]


class FurtherTable(Section):
    """A [[check.table]]: other players for every variant, who meet rules that the study's own leave alone."""

    strategies: Texts = Field(min_length=1)
    games: int = Field(ge=1)
    spread_tolerance: float | None = Field(None, gt=0, le=100)
    metric: Annotated[list[dict[str, Any]], BeforeValidator(as_list)] = Field(default_factory=list)


class CheckSettings(Section):
    """A study's [check] table."""

    metrics: Texts = Field(default_factory=lambda: ["*"])
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    spread_tolerance: float = Field(0.125, gt=0, le=100)
    error_rate: float = Field(0.01, ge=1e-6, le=0.5)
    baseline_factor: int = Field(4, ge=1, le=1000)
    table: Annotated[list[FurtherTable], BeforeValidator(as_list)] = Field(default_factory=list)


class Guarded(NamedTuple):
    """A variant and its players, with how closely it is guarded."""

    table: Playable
    games: int  # at most, at each player count
    spread_tolerance: float
    further: bool = False


@dataclass(frozen=True)
class Outcome:
    """A finished check."""

    study: Study
    results: list[Result]
    baseline: Baseline | None
    differences: list[str]  # from the baseline
    idle: list[str]  # the changed rules that no game met
    unchecked: list[str]  # the further tables that the baseline lacks
    notes: list[str]
    error_rate: float
    strict: bool

    def count(self, verdict: Verdict) -> int:
        return sum(answer.verdict is verdict for result in self.results for answer in result.answers)

    @property
    def decided(self) -> bool:
        """Whether the games settled anything. What had nothing to count doesn't qualify."""
        return any(
            any(move.verdict is not Verdict.OPEN and move.now for move in result.moves)
            or any(each.verdict is not Verdict.OPEN and math.isfinite(each.high) for each in result.findings)
            for result in self.results
        )

    @property
    def whole(self) -> bool:
        return not (self.count(Verdict.OPEN) or self.idle or self.unchecked)

    @property
    def verdict(self) -> Verdict:
        if self.count(Verdict.BEYOND) or (self.strict and not self.whole):
            return Verdict.BEYOND
        return Verdict.WITHIN if self.decided else Verdict.OPEN

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.WITHIN


class Gate:
    """Raises InputError for anything wrong with the study's metrics, its targets or its [check] table."""

    def __init__(self, study: Study, narrowed: bool = False) -> None:
        self.study = study = with_metrics(study)
        self.targets = read_targets(study, study.arms, narrowed)
        self._catalogues = dict.fromkeys((arm.label for arm in study.arms), Catalogue(study))
        with located(f"{study.path}: [check]"):
            self.settings = validate(CheckSettings, study.check)
            self.tables = [Guarded(arm, study.games, self.settings.spread_tolerance) for arm in study.arms]
            for number, further in enumerate(self.settings.table, 1):
                with located(f"table {number}"):
                    self._add(further)
            self._check_names()
        self.needs_baseline = any(self.guarded(arm, players) for arm in study.arms for players in study.players)
        if not self.needs_baseline and not any(self.targets.conditions.values()):
            raise InputError(f"{study.path}: there is nothing to check: no target, and no metric under [check]")

    def _add(self, further: FurtherTable) -> None:
        registry = registry_for(self.study.plugins)
        strategies = tuple(map(registry.check, further.strategies))
        tolerance = further.spread_tolerance or self.settings.spread_tolerance
        catalogue = Catalogue(replace(self.study, metrics=(*self.study.metrics, *further.metric), path=None))
        for arm in self.study.arms:
            if arm.strategies == self.study.arms[0].strategies:
                place = f", {arm.rules.map.name}" * (arm.setting.map is not None)
                table = Matchup(f"{arm.variant.name} with {' vs '.join(strategies)}{place}", arm.rules, strategies)
                if table.label in self._catalogues:
                    raise InputError("its strategies are given twice")
                self._catalogues[table.label] = catalogue
                self.tables.append(Guarded(table, min(further.games, self.study.games), tolerance, further=True))

    def _check_names(self) -> None:
        tables = [each.table for each in self.tables]
        catalogues, counts = dict.fromkeys(self._catalogues.values()), self.study.players
        names = list(dict.fromkeys(name for each in catalogues for name in each.names(tables, counts)))
        metrics = {name: metric for each in catalogues for name, metric in each.of(tables, max(counts)).items()}
        with located("metrics"):
            for pattern in self.settings.metrics:
                matching(pattern, names)
        with located("tolerance"):
            for pattern, tolerance in self.settings.tolerance.items():
                if any(name in metrics and metrics[name].share for name in matching(pattern, names)):
                    refuse_percentage(pattern, tolerance)

    @property
    def most_games(self) -> int:
        """That a check plays in all, but for those that look for a changed rule."""
        return sum(each.games for each in self.tables) * len(self.study.players)

    def metrics(self, table: Playable, players: int) -> list[Metric]:
        return list(self._catalogues[table.label].of([table], players).values())

    def guarded(self, table: Playable, players: int) -> list[Metric]:
        metrics = self.metrics(table, players)
        return [each for each in metrics if any(matches(pattern, each.name) for pattern in self.settings.metrics)]

    def _guard(self, metric: Metric, players: int, was: Measure | None, spread_tolerance: float) -> Guard:
        """With the study's tolerance, where the most specific name wins; or else a part of how games differ."""
        given = self.settings.tolerance
        if patterns := [pattern for pattern in given if matches(pattern, metric.name)]:
            return Guard(metric, players, was, given[max(patterns, key=lambda each: ("*" not in each, len(each)))])
        if was is None or math.isinf(was.spread):
            return Guard(metric, players, was, 0.0)
        floor = RARE_TOLERANCE * max(1, spread_tolerance / self.settings.spread_tolerance)
        tolerance = math.hypot(spread_tolerance * was.spread, floor * was.grain)
        return Guard(metric, players, was, tolerance, may_leap=metric.signed)

    def baseline_quotas(self) -> list[Quota]:
        """Raises InputError if they are too few for any check ever to fail."""
        factor = self.settings.baseline_factor
        quotas = [
            Quota(each.table, players, range(deals_of(each.table, players, each.games * factor)), Sample(metrics))
            for each in self.tables
            for players in self.study.players
            if (metrics := self.guarded(each.table, players))
        ]
        if (fewest := min(len(quota.deals) for quota in quotas)) < FEWEST_DEALS:
            raise InputError(
                f"{self.study.path}: a baseline of {fewest} deals could never fail; that takes {FEWEST_DEALS}. "
                "Raise the study's games: at the default tolerance, about 2,500 decide every metric."
            )
        return quotas

    def record(self, play: Play, old: Baseline | None = None) -> Baseline:
        """Play a new baseline. It keeps what the old one has of other variants and player counts."""
        quotas, records = self.baseline_quotas(), dict(old.records) if old else {}
        play(quotas)
        for table, players, deals, sample in quotas:
            found, played = sample.measures(), Matchup(table.label, table.rules, tuple(table.strategies))
            measures = {metric.name: found.get(metric.name) for metric in sample.metrics}
            records[table.label, players] = Record(played, Build.of(self.study), sample.games, len(deals), measures)
        return Baseline(self.study.seed, records)

    def refuse_unfitting(self, baseline: Baseline) -> None:
        """Other rules and strategies fit, since finding what they change is the point. Missing figures don't."""
        for arm in self.study.arms:
            if all(label != arm.label for label, _ in baseline.records):
                raise InputError(f"has no variant {quote(arm.label)}")
            of = f" of {quote(arm.label)}" if len(self.study.arms) > 1 else ""
            for players in (players for players in self.study.players if self.guarded(arm, players)):
                record = baseline.records.get((arm.label, players))
                if record is None:
                    raise InputError(f"has no games{of} with {players} players")
                if record.deals < FEWEST_DEALS:
                    raise InputError(f"has only {record.deals} deals, too few ever to fail; raise the study's games")
                # A pattern may match metrics that are newer than the baseline, as long as it matches an old one too.
                names = [metric.name for metric in self.guarded(record.table, players)]
                for pattern in self.settings.metrics:
                    meant = [name for name in names if matches(pattern, name)]
                    if meant and record.measures.keys().isdisjoint(meant):
                        raise InputError(f"has no {meant[0]}{of} with {players} players")

    def questions(self, guarded: Guarded, baseline: Baseline | None) -> Questions:
        table, guards, first_deal = guarded.table, [], dict.fromkeys(self.study.players, 0)
        for players in self.study.players:
            if baseline and (record := baseline.records.get((table.label, players))):
                # On any seed the check starts where the baseline ended, so the two never share a deal.
                first_deal[players] = record.deals
                for metric in self.guarded(table, players):
                    if metric.name in record.measures:
                        was = record.measures[metric.name]
                        guards.append(self._guard(metric, players, was, guarded.spread_tolerance))
        watched = dict.fromkeys(self.study.players, WATCHED) if baseline else {}
        return Questions(
            table, guards, self.targets.conditions.get(table.label, []), first_deal, guarded.games, watched
        )

    def differences(self, baseline: Baseline | None) -> list[str]:
        return baseline.differences(self.study, [each.table for each in self.tables]) if baseline else []

    def check(self, baseline: Baseline | None, play: Play, strict: bool = False) -> Outcome:
        asked = [self.questions(each, baseline) for each in self.tables]
        if not (asked := [each for each in asked if each.guards or each.conditions]):
            raise InputError(f"{self.study.path}: none of the metrics under [check] is also in the baseline")
        unchecked, names = self._unmatched(baseline) if baseline else ([], [])
        notes = [*self.targets.notes, *(f"Not checked, since the baseline lacks it: {label}." for label in unchecked)]
        if names:
            some = ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
            notes.append(f"Not compared, since only the baseline's games or only these have them: {some}.")
        *_, results = check(asked, share_of(self.settings.error_rate, asked), play)
        idle = idle_keys(results, baseline, play) if baseline else []
        differences = self.differences(baseline)
        return Outcome(
            self.study, results, baseline, differences, idle, unchecked, notes, self.settings.error_rate, strict
        )

    def _unmatched(self, baseline: Baseline) -> tuple[list[str], list[str]]:
        """The tables and metrics that only one side has: other rounds, strategies or versions bring their own."""
        names: set[str] = set()
        tables: dict[str, None] = {}
        for table, *_ in self.tables:
            for players in self.study.players:
                now = {metric.name for metric in self.guarded(table, players)}
                if record := baseline.records.get((table.label, players)):
                    was = {metric.name for metric in self.guarded(record.table, players)} & record.measures.keys()
                    names |= now ^ was
                elif now:
                    tables[table.label] = None
        return list(tables), sorted(names)
