"""Tuning: search each part, then judge what was found on deals that the search never saw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from chronosim.inputs import InputError, Section, located, validate
from chronosim.metrics import (
    Catalogue,
    Condition,
    Evidence,
    Matchup,
    Metric,
    Play,
    Quota,
    Seen,
    deals_of,
    judge_targets,
    lineup_name,
    read_targets,
    with_metrics,
)
from chronosim.rules import Rules, with_overrides
from chronosim.stats import Sample, Verdict, together
from chronosim.studies import BASELINE, Arm, Choice, Study
from chronosim.tuning.search import Search
from chronosim.tuning.side_effects import MOST_DEALS, SideEffect, side_effects
from chronosim.tuning.space import Subspace, read_knobs, split

BEFORE, AFTER = "before", "after"


class TuneSettings(Section):
    """A study's [tune] table. The factors multiply the study's `games`, which is what confirms the winner."""

    values: dict[str, Any] = Field(default_factory=dict)
    search_factor: float = Field(2, gt=0, le=1000)
    comparison_factor: float = Field(0.5, gt=0, le=1)
    repeat_factor: float = Field(1, gt=0, le=1000)
    runners_up: int = Field(2, ge=0, le=5)


@dataclass(frozen=True)
class Trial:
    """One candidate of one part, played on fresh deals."""

    name: str
    changes: Mapping[str, Choice]
    rules: Rules
    size: float  # of the change
    findings: Sequence[Evidence]  # with 95% intervals
    seen: Mapping[int, Seen]

    @property
    def verdict(self) -> Verdict:
        return together(finding.verdict for finding in self.findings)


@dataclass(frozen=True)
class Answer:
    """What was found for one part."""

    part: Subspace
    before: Trial
    after: Trial
    runners_up: Sequence[Trial]
    repeats: Sequence[Trial]  # the winner, in the study's other settings
    side_effects: Sequence[SideEffect]


@dataclass(frozen=True)
class Tuning:
    study: Study
    rules: Rules  # with every part's winner
    answers: Sequence[Answer]
    notes: Sequence[str]
    search_games: int  # in all

    @property
    def verdict(self) -> Verdict:
        """As `check` would judge the targets: in every setting."""
        return together(trial.verdict for answer in self.answers for trial in (answer.after, *answer.repeats))


class Tuner:
    """Raises InputError for anything wrong with the study's targets or its [tune] table."""

    def __init__(self, study: Study, narrowed: bool = False) -> None:
        self.study = study = with_metrics(study)
        self._catalogue = Catalogue(study)
        with located(f"{study.path}: [tune]"):
            self.settings = validate(TuneSettings, study.tune)
        knobs = read_knobs(study, self.settings.values)
        # One for each setting, in the longest game that may be tried, which has every metric that any candidate has.
        rounds = max((each.recorded for knob in knobs if knob.key == "rounds" for each in knob.choices), default=0)
        self._arms = [
            replace(arm, rules=with_overrides(arm.rules, {"rounds": max(rounds, arm.rules.rounds)}))
            for arm in study.arms
            if arm.variant.name == BASELINE
        ]
        self._targets = read_targets(study, self._arms, narrowed)
        conditions = self._targets.conditions[self._arms[0].label]
        with located(study.path):
            if len(study.variants) > 1 + (math.prod(map(len, study.varied.values())) if study.varied else 0):
                raise InputError("tune takes no [[variant]]; list the values that it may try under [tune.values]")
            if not conditions:
                raise InputError("there is no [[target]] to tune for at these player counts")
            if any(knob.key == "map" for knob in knobs) and self._arms[0].setting.map:
                raise InputError("maps repeats the whole study on each map, so map cannot also be tuned")
        self.parts = split(study, knobs, conditions)
        for condition in (each for own in self._targets.conditions.values() for each in own):
            if not any(set(condition.counts) <= set(part.counts) for part in self.parts):
                raise InputError(
                    f"{study.path}: target {condition.target} is about strategies that the first table lacks, and "
                    "tune searches with that one; put their table first"
                )
        if all(part.size == 1 for part in self.parts):
            raise InputError(
                f"{study.path}: there is nothing to try where the targets apply; list values under [tune.values], "
                'as in "cost.travel" = [0, 1, 2], or give --vary'
            )
        self.notes = list(self._targets.notes)
        used = {knob.key for part in self.parts for knob in part.knobs}
        if (idle := [knob.key for knob in knobs if knob.key not in used]) and not narrowed:
            self.notes.append(f"Not searched, since no target is for their player count: {', '.join(idle)}.")

    def games(self, factor: float) -> int:
        return math.ceil(self.study.games * factor)

    @property
    def planned_games(self) -> int:
        """About how many will be played in all."""
        settings, total = self.settings, 0.0
        for part in self.parts:
            factor = 1 + settings.comparison_factor + settings.repeat_factor * (len(self._arms) - 1)
            if part.size > 1:
                factor += settings.search_factor + settings.comparison_factor * settings.runners_up
            total += len(part.counts) * self.games(factor)
        return round(total)

    def search(self, play: Play) -> tuple[list[list[int]], int]:
        """Each part's winner and runners-up, and the games that finding them took."""
        arm, settings, found, played = self._arms[0], self.settings, [], 0
        table = Matchup(arm.label, arm.rules, arm.strategies)
        # Confirmation plays the deals from 0, as `run` would. The search keeps beyond them.
        first_deal = self.games(max(1, settings.repeat_factor))
        for part in self.parts:
            if part.size == 1:
                found.append([part.unchanged])
                continue
            search = Search(
                part, table, self.games(settings.search_factor), self.study.games, first_deal, self.study.seed
            )
            found.append(search.run(play, 1 + settings.runners_up))
            played += search.played
        return found, played

    def confirm(self, finalists: Sequence[Sequence[int]], search_games: int, play: Play) -> Tuning:
        """The winners stand whatever these games show: picking again by them would flatter the figures again."""
        answers = [self._confirm(part, own, play) for part, own in zip(self.parts, finalists, strict=True)]
        changes = {key: choice.value for answer in answers for key, choice in answer.after.changes.items()}
        return Tuning(self.study, with_overrides(self.study.rules, changes), answers, self.notes, search_games)

    def _confirm(self, part: Subspace, finalists: Sequence[int], play: Play) -> Answer:
        winner, first = finalists[0], self._arms[0]
        entries = [(BEFORE, part.unchanged, first), (AFTER, winner, first)]
        entries += [(f"runner-up {place}", candidate, first) for place, candidate in enumerate(finalists[1:], 1)]
        entries += [(self._where(arm), winner, arm) for arm in self._arms[1:] if self._asked(part, arm)]
        quotas = [self._quotas(name, part, candidate, winner, arm) for name, candidate, arm in entries]
        play([quota for own in quotas for quota in own])
        trials = []
        for (name, candidate, arm), own in zip(entries, quotas, strict=True):
            rules, measures = (
                own[0].table.rules,
                {q.players: Seen(q.sample.tally.estimates(), q.sample.games) for q in own},
            )
            asked = [each for each in self._asked(part, arm) if each.metric.min_rounds <= rules.rounds]
            findings = judge_targets(asked if part.eligible[candidate] else self._asked(part, arm), measures)
            size = float(part.change_sizes[candidate])
            trials.append(Trial(name, part.changes(candidate), rules, size, findings, measures))
        before, after = (
            {
                quota.players: quota.sample
                for quota in own
                if not self._same(part, quota.players, part.unchanged, winner)
            }
            for own in quotas[:2]
        )
        effects = side_effects(before, after, trials[1].changes, {each.metric.name for each in part.conditions})
        return Answer(part, trials[0], trials[1], trials[2 : len(finalists) + 1], trials[len(finalists) + 1 :], effects)

    def _asked(self, part: Subspace, arm: Arm) -> list[Condition]:
        return [each for each in self._targets.conditions[arm.label] if each.players in part.counts]

    @staticmethod
    def _same(part: Subspace, players: int, one: int, other: int) -> bool:
        return bool(part.combination[players][one] == part.combination[players][other])

    def _quotas(self, name: str, part: Subspace, candidate: int, winner: int, arm: Arm) -> list[Quota]:
        rules, quotas = part.rules(candidate), []
        assert rules
        table = Matchup(name, replace(rules, map=arm.setting.map or rules.map), arm.strategies)
        for players in part.counts:
            # What equals the winner at this player count shares its games, at no cost.
            factor = 1 if self._same(part, players, candidate, winner) else self.settings.comparison_factor
            factor = factor if arm is self._arms[0] else self.settings.repeat_factor
            metrics: list[Metric] = list(self._catalogue.of([arm], players).values())
            sample = Sample(metrics, kept=MOST_DEALS * (name in (BEFORE, AFTER)))
            quotas.append(Quota(table, players, range(deals_of(table, players, self.games(factor))), sample))
        return quotas

    def _where(self, arm: Arm) -> str:
        """How another setting differs from the first: "with planner", "on lakes"."""
        first, words = self._arms[0], []
        if arm.strategies != first.strategies:
            words.append(f"with {lineup_name(arm.strategies)}")
        if arm.rules.map != first.rules.map:
            words.append(f"on {arm.rules.map.name}")
        return " ".join(words)
