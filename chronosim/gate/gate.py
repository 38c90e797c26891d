"""A study as a gate: what its [check] table guards, how a baseline is played, and what a check against one asks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from chronosim.gate.baseline import Baseline, Record
from chronosim.gate.check import Guard, Stage
from chronosim.gate.idle import WATCHED
from chronosim.gate.plan import Plan
from chronosim.gate.provenance import build_of, changed_players, differences
from chronosim.inputs import InputError, Section, as_list, located, quote, validate
from chronosim.metrics import (
    Catalogue,
    Matchup,
    Metric,
    Play,
    Quota,
    deals_of,
    linked,
    matches,
    matching,
    read_targets,
    refuse_percentage,
    with_metrics,
)
from chronosim.rules import with_overrides
from chronosim.stats import FEWEST_DEALS, Measure, Sample
from chronosim.studies import Playable, Study, registry_for

RARE_TOLERANCE = 0.02  # events a game: the default tolerance of a metric that never varied
USUAL_SPREAD_TOLERANCE = 0.125

Texts = Annotated[list[str], BeforeValidator(as_list)]


class FurtherTable(Section):
    """A [[check.table]]: other players for every variant, who meet rules that the study's own leave alone."""

    strategies: Texts = Field(min_length=1)
    games: int = Field(ge=1)
    spread_tolerance: float | None = Field(None, gt=0, le=100)
    set: dict[str, Any] = Field(default_factory=dict)
    metric: Annotated[list[dict[str, Any]], BeforeValidator(as_list)] = Field(default_factory=list)


class CheckSettings(Section):
    """A study's [check] table."""

    metrics: Texts = Field(default_factory=lambda: ["*"])
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    spread_tolerance: float = Field(USUAL_SPREAD_TOLERANCE, gt=0, le=100)
    error_rate: float = Field(0.01, ge=1e-6, le=0.5)
    baseline_factor: int = Field(4, ge=1, le=1000)
    table: Annotated[list[FurtherTable], BeforeValidator(as_list)] = Field(default_factory=list)


class Guarded(NamedTuple):
    """A variant and its players, with how closely it is guarded."""

    table: Playable
    catalogue: Catalogue
    games: int  # at most, at each player count
    spread_tolerance: float
    further: bool = False


class Gate:
    """Raises InputError for anything wrong with the study's metrics, its targets or its [check] table.

    `scale` is what --games has multiplied the file's games by. The further tables follow it.
    """

    def __init__(self, study: Study, narrowed: bool = False, scale: float = 1) -> None:
        self.study = study = with_metrics(study)
        self.targets, catalogue = read_targets(study, study.arms, narrowed), Catalogue(study)
        with located(f"{study.path}: [check]"):
            self.settings = validate(CheckSettings, study.check)
            self.tables = [Guarded(arm, catalogue, study.games, self.settings.spread_tolerance) for arm in study.arms]
            for number, further in enumerate(self.settings.table, 1):
                with located(f"table {number}"):
                    self._add(further, math.ceil(further.games * scale))
            self._check_names()
        self.needs_baseline = any(self.guarded(each, players) for each in self.tables for players in study.players)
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
            self.tables.append(Guarded(table, catalogue, games, tolerance, further=True))

    def _check_names(self) -> None:
        tables, counts = [each.table for each in self.tables], self.study.players
        catalogues = dict.fromkeys(each.catalogue for each in self.tables)
        names = list(dict.fromkeys(name for each in catalogues for name in each.names(tables, counts)))
        metrics = {name: metric for each in catalogues for name, metric in each.of(tables, max(counts)).items()}
        with located("metrics"):
            for pattern in self.settings.metrics:
                matching(pattern, names)
        with located("tolerance"):
            for pattern, tolerance in self.settings.tolerance.items():
                if any(name in metrics and metrics[name].share for name in matching(pattern, names)):
                    refuse_percentage(pattern, tolerance)

    def guarded(self, guarded: Guarded, players: int) -> list[Metric]:
        """The metrics of a table that [check] names."""
        metrics = guarded.catalogue.of([guarded.table], players).values()
        return [each for each in metrics if any(matches(pattern, each.name) for pattern in self.settings.metrics)]

    @property
    def baseline_games(self) -> int:
        return sum(each.games for each in self.tables) * len(self.study.players) * self.settings.baseline_factor

    def baseline_quotas(self) -> list[Quota]:
        """Raises InputError if they are too few for any check ever to fail."""
        factor = self.settings.baseline_factor
        quotas = [
            Quota(each.table, players, range(deals_of(each.table, players, each.games * factor)), Sample(metrics))
            for each in self.tables
            for players in self.study.players
            if (metrics := self.guarded(each, players))
        ]
        if (fewest := min(len(quota.deals) for quota in quotas)) < FEWEST_DEALS:
            raise InputError(
                f"{self.study.path}: a baseline of {fewest} deals could never fail; that takes {FEWEST_DEALS}. "
                "Raise the study's games: at the default tolerance, about 2,500 decide every metric."
            )
        return quotas

    def record(self, play: Play, old: Baseline | None = None) -> Baseline:
        """Play a new baseline. It keeps what the old one has of other variants and player counts, after its own."""
        quotas, records = self.baseline_quotas(), dict(old.records) if old else {}
        play(quotas)
        for table, players, deals, sample in quotas:
            found, played = sample.measures(), Matchup(table.label, table.rules, tuple(table.strategies))
            measures = {metric.name: found.get(metric.name) for metric in sample.metrics}
            revisions = {metric.name: metric.revision for metric in sample.metrics}
            build = build_of(self.study, table.strategies)
            records[table.label, players] = Record(played, build, sample.games, len(deals), measures, revisions)
        order = {each.table.label: number for number, each in enumerate(self.tables)}
        first = quotas[0].table.label, quotas[0].players
        places = sorted(records, key=lambda place: (order.get(place[0], len(order)), place[0], place != first, place))
        return Baseline(self.study.seed, {place: records[place] for place in places})

    def plan(self, baseline: Baseline | None) -> Plan:
        """Raises InputError if the baseline doesn't fit, as the end of a sentence about it.

        Other rules and strategies fit, since finding what they change is the point. Missing figures don't.
        """
        changes = differences(baseline, self.study, [each.table for each in self.tables]) if baseline else []
        plan = Plan(self.study, baseline, self.settings.error_rate, self.targets.notes, changes)
        for guarded in self.tables:
            plan.stages += self._stages(guarded, plan)
        if baseline and not any(stage.guards for stage in plan.stages):
            if plan.changed_players:
                raise InputError(
                    f"was played by an earlier {' and '.join(sorted(plan.changed_players))}. That player has changed "
                    "since, so a difference would say nothing about the game"
                )
            raise InputError("has none of the metrics under [check], as they are now defined")
        return plan

    def _stages(self, guarded: Guarded, plan: Plan) -> Iterator[Stage]:
        table, records = guarded.table, plan.baseline.records if plan.baseline else {}
        conditions = self.targets.conditions.get(table.label, [])
        guards = [guard for players in self.study.players for guard in self._guards(guarded, players, plan)]
        # On any seed the check starts where the baseline ended, so the two never share a deal.
        ended = {players: record.deals for (label, players), record in records.items() if label == table.label}
        for counts in linked([*((guard.players,) for guard in guards), *(each.counts for each in conditions)]):
            yield Stage(
                table,
                guarded.games,
                {players: ended.get(players, 0) for players in counts},
                [guard for guard in guards if guard.players in counts],
                [each for each in conditions if each.players in counts],
                WATCHED if records else (),
            )

    def _guards(self, guarded: Guarded, players: int, plan: Plan) -> Iterator[Guard]:
        """One for each metric that can be compared with the baseline. The plan is told of those that can't."""
        table, metrics = guarded.table, self.guarded(guarded, players)
        if not (plan.baseline and metrics):
            return
        record = plan.baseline.records.get((table.label, players))
        if not guarded.further:
            self._refuse_unfitting(guarded, players, plan.baseline)
        if record is None:
            plan.missing_tables.add(table.label)
        elif changed := changed_players(record.build, build_of(self.study, table.strategies)):
            plan.changed_players.update(changed)
        else:
            before = {metric.name for metric in self.guarded(guarded._replace(table=record.table), players)}
            plan.unmatched_metrics |= {metric.name for metric in metrics} ^ (before & record.measures.keys())
            for metric in (metric for metric in metrics if metric.name in record.measures):
                if metric.revision == record.revisions[metric.name]:
                    yield self._guard(metric, players, record.measures[metric.name], guarded.spread_tolerance)
                else:
                    plan.redefined_metrics.add(metric.name)

    def _guard(self, metric: Metric, players: int, was: Measure | None, spread_tolerance: float) -> Guard:
        """With the study's tolerance, where the most specific name wins; or else a part of how games differ."""
        given = self.settings.tolerance
        if patterns := [pattern for pattern in given if matches(pattern, metric.name)]:
            return Guard(metric, players, was, given[max(patterns, key=lambda each: ("*" not in each, len(each)))])
        if was is None or math.isinf(was.spread):
            return Guard(metric, players, was, 0.0)
        floor = RARE_TOLERANCE * max(1, spread_tolerance / USUAL_SPREAD_TOLERANCE)
        tolerance = math.hypot(spread_tolerance * was.spread, floor * was.grain)
        return Guard(metric, players, was, tolerance, may_leap=metric.signed)

    def _refuse_unfitting(self, guarded: Guarded, players: int, baseline: Baseline) -> None:
        label = guarded.table.label
        of = f" of {quote(label)}" if len(self.study.arms) > 1 else ""
        if all(other != label for other, _ in baseline.records):
            raise InputError(f"has no variant {quote(label)}")
        if (record := baseline.records.get((label, players))) is None:
            raise InputError(f"has no games{of} with {players} players")
        if record.deals < FEWEST_DEALS:
            raise InputError(f"has only {record.deals} deals, too few ever to fail; raise the study's games")
        # A pattern may match metrics that are newer than the baseline, as long as it matches an old one too.
        names = [metric.name for metric in self.guarded(guarded._replace(table=record.table), players)]
        for pattern in self.settings.metrics:
            meant = [name for name in names if matches(pattern, name)]
            if meant and record.measures.keys().isdisjoint(meant):
                raise InputError(f"has no {meant[0]}{of} with {players} players")
