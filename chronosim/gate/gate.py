"""A study as a gate: its [check] table, its targets and its baseline, put together into what the check asks."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field

import chronosim
from chronosim.gate.baseline import Baseline, Record, plugin_hashes
from chronosim.gate.check import Guard, Questions, Result, check
from chronosim.inputs import InputError, Table, as_list, located, quote, validate
from chronosim.metrics import (
    METRICS,
    Matchup,
    Metric,
    Play,
    Quota,
    Verdict,
    deals_of,
    matches,
    matching,
    metric_names,
    metrics_of,
    read_targets,
    refuse_percentage,
)
from chronosim.stats import Measure, Sample
from chronosim.studies import Playable, Study

RARE_TOLERANCE = 0.02  # events a game: the default tolerance of a metric that never varied


class CheckSettings(Table):
    """A study's [check] table."""

    metrics: Annotated[list[str], BeforeValidator(as_list)] = Field(default_factory=lambda: ["*"])
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    spread_tolerance: float = Field(0.125, gt=0, le=100)
    error_rate: float = Field(0.01, ge=1e-6, le=0.5)
    baseline_factor: int = Field(4, ge=1, le=1000)


@dataclass(frozen=True)
class Outcome:
    """A finished check."""

    study: Study
    results: list[Result]
    baseline: Baseline | None
    notes: list[str]
    error_rate: float
    strict: bool

    def count(self, verdict: Verdict) -> int:
        return sum(answer.verdict is verdict for result in self.results for answer in result.answers)

    @property
    def passed(self) -> bool:
        return not self.count(Verdict.FAILED) and not (self.strict and self.count(Verdict.UNDECIDED))


class Gate:
    """Raises InputError for anything wrong with the study's targets or its [check] table."""

    def __init__(self, study: Study, narrowed: bool = False) -> None:
        self.study = study
        self.targets = read_targets(study, study.arms, narrowed)
        with located(f"{study.path}: [check]"):
            self.settings = validate(CheckSettings, study.check)
            names = metric_names(study.arms, study.players) | METRICS.keys()
            with located("metrics"):
                for pattern in self.settings.metrics:
                    matching(pattern, names)
            with located("tolerance"):
                for pattern, tolerance in self.settings.tolerance.items():
                    if any(name in METRICS and METRICS[name].share for name in matching(pattern, names)):
                        refuse_percentage(pattern, tolerance)
        self.needs_baseline = any(self.guarded(arm, players) for arm in study.arms for players in study.players)
        if not self.needs_baseline and not any(self.targets.conditions.values()):
            raise InputError(f"{study.path}: there is nothing to check: no target, and no metric under [check]")

    @property
    def baseline_games(self) -> int:
        return self.study.games * self.settings.baseline_factor

    def guarded(self, table: Playable, players: int) -> list[Metric]:
        metrics = metrics_of(table, players).values()
        return [each for each in metrics if any(matches(pattern, each.name) for pattern in self.settings.metrics)]

    def guard(self, metric: Metric, players: int, was: Measure | None) -> Guard:
        """With the study's tolerance, where the most specific name wins; or else a part of how games differ."""
        given = self.settings.tolerance
        if patterns := [pattern for pattern in given if matches(pattern, metric.name)]:
            return Guard(metric, players, was, given[max(patterns, key=lambda each: ("*" not in each, len(each)))])
        if was is None or math.isinf(was.error):
            return Guard(metric, players, was, 0.0)
        tolerance = math.hypot(self.settings.spread_tolerance * was.spread, RARE_TOLERANCE * was.grain)
        return Guard(metric, players, was, tolerance, may_leap=metric.signed)

    def record(self, play: Play) -> Baseline:
        """Play a new baseline."""
        quotas = [
            Quota(arm, players, range(deals_of(arm, players, self.baseline_games)), Sample(metrics))
            for arm in self.study.arms
            for players in self.study.players
            if (metrics := self.guarded(arm, players))
        ]
        play(quotas)
        records = {}
        for table, players, deals, sample in quotas:
            found = sample.measures()
            measures = {metric.name: found.get(metric.name) for metric in sample.metrics}
            records[table.label, players] = Record(sample.games, len(deals), measures)
        tables = {arm.label: Matchup(arm.label, arm.rules, arm.strategies) for arm in self.study.arms}
        return Baseline(chronosim.__version__, self.study.seed, plugin_hashes(self.study), tables, records)

    def refuse_unfitting(self, baseline: Baseline) -> None:
        """Other rules and strategies fit, since finding what they change is the point. Missing figures don't."""
        for arm in self.study.arms:
            if arm.label not in baseline.tables:
                raise InputError(f"has no variant {quote(arm.label)}")
            of = f" of {quote(arm.label)}" if len(self.study.arms) > 1 else ""
            for players in self.study.players:
                record = baseline.records.get((arm.label, players))
                if record is None and self.guarded(arm, players):
                    raise InputError(f"has no games{of} with {players} players")
                for metric in self.guarded(baseline.tables[arm.label], players):
                    if record and metric.name not in record.measures:
                        raise InputError(f"has no {metric.name}{of} with {players} players")

    def subject(self, arm: Playable, baseline: Baseline | None) -> Questions:
        guards, first_deal = [], dict.fromkeys(self.study.players, 0)
        for players in self.study.players:
            if baseline and (record := baseline.records.get((arm.label, players))):
                # On any seed the check starts where the baseline ended, so the two never share a deal.
                first_deal[players] = record.deals
                for metric in self.guarded(arm, players):
                    if metric.name in record.measures:
                        guards.append(self.guard(metric, players, record.measures[metric.name]))
        return Questions(arm, guards, self.targets.conditions[arm.label], first_deal)

    def check(self, baseline: Baseline | None, play: Play, strict: bool = False) -> Outcome:
        subjects = [self.subject(arm, baseline) for arm in self.study.arms]
        if not any(subject.guards or subject.conditions for subject in subjects):
            raise InputError(f"{self.study.path}: none of the metrics under [check] is also in the baseline")
        notes = list(self.targets.notes)
        if baseline and (names := self._unmatched(baseline)):
            some = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")
            notes.append(f"Not compared, since only the baseline's games or only these have them: {some}.")
        results = check(subjects, self.study.games, self.settings.error_rate, play)
        return Outcome(self.study, results, baseline, notes, self.settings.error_rate, strict)

    def _unmatched(self, baseline: Baseline) -> list[str]:
        """Other rounds or strategies bring metrics of their own."""
        metrics: set[Metric] = set()
        for arm in self.study.arms:
            for players in self.study.players:
                metrics |= set(self.guarded(arm, players)) ^ set(self.guarded(baseline.tables[arm.label], players))
        return sorted({metric.name for metric in metrics})
