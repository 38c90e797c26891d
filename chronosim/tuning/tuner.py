"""Tuning: search each part, then judge what was found on deals that the search never saw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import Field

from chronosim.inputs import InputError, Section, located, validate
from chronosim.metrics import (
    Catalogue,
    Evidence,
    Play,
    Sample,
    judge_targets,
    lineup_name,
    read_targets,
    span_of_miss,
    with_metrics,
)
from chronosim.rules import Rules, with_overrides
from chronosim.stats import Verdict, together
from chronosim.studies import BASELINE, Arm, Study
from chronosim.tuning.search import Search
from chronosim.tuning.side_effects import SideEffect, side_effects
from chronosim.tuning.space import UNCHANGED, Subspace, read_knobs, split


class TuneSettings(Section):
    """A study's [tune] table. The factors multiply the study's `games`, which is what confirms the winner."""

    values: dict[str, Any] = {}
    search_factor: float = Field(2, gt=0, le=1000)
    comparison_factor: float = Field(0.5, gt=0, le=1)
    repeat_factor: float = Field(1, gt=0, le=1000)
    runners_up: int = Field(2, ge=0, le=5)


class Trial(NamedTuple):
    """One candidate of one part, played on fresh deals."""

    name: str
    changes: Mapping[str, Any]
    rules: Rules
    size: float  # of the change
    evidence: Sequence[Evidence]
    samples: Mapping[int, Sample]  # by player count

    @property
    def verdict(self) -> Verdict:
        return together(each.verdict for each in self.evidence)


class Solution(NamedTuple):
    """What was found for one part."""

    part: Subspace
    before: Trial
    after: Trial
    runners_up: Sequence[Trial]
    repeats: Sequence[Trial]  # the winner, in the study's other settings
    side_effects: Sequence[SideEffect]

    @property
    def trials(self) -> list[Trial]:
        return [self.before, self.after, *self.runners_up, *self.repeats]


class Tuning(NamedTuple):
    study: Study
    rules: Rules  # with every part's winner
    solutions: Sequence[Solution]
    notes: Sequence[str]

    @property
    def trials(self) -> list[Trial]:
        """Those of the winners, in every setting."""
        return [trial for each in self.solutions for trial in (each.after, *each.repeats)]

    @property
    def verdict(self) -> Verdict:
        return together(trial.verdict for trial in self.trials)


class Tuner:
    """Raises InputError for anything wrong with the study's targets or its [tune] table."""

    def __init__(self, study: Study, narrowed: bool = False) -> None:
        self.study = study = with_metrics(study)
        self._catalogue = Catalogue(study)
        with located(f"{study.path}: [tune]"):
            self.settings = validate(TuneSettings, study.tune)
        knobs = read_knobs(study, self.settings.values)
        # One for each setting, in the longest game that may be tried, which has every metric that any candidate has.
        rounds = max(dict(knobs).get("rounds", [study.rules.rounds]))
        self._arms = [
            replace(arm, rules=with_overrides(arm.rules, {"rounds": rounds}))
            for arm in study.arms
            if arm.variant.name == BASELINE
        ]
        self._targets = read_targets(study, self._arms, narrowed)
        conditions = self._targets.conditions[self._arms[0].label]
        with located(study.path):
            if study.named_variants:
                raise InputError("tune takes no [[variant]]; list the values that it may try under [tune.values]")
            if not conditions:
                raise InputError("there is no [[target]] to tune for at these player counts")
            if "map" in dict(knobs) and self._arms[0].setting.map:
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
        searched = {knob.key for part in self.parts for knob in part.knobs}
        if not narrowed and (idle := [knob.key for knob in knobs if knob.key not in searched]):
            self.notes.append(f"Not searched, since no target is for their player count: {', '.join(idle)}.")

    def games(self, factor: float) -> int:
        return math.ceil(self.study.games * factor)

    @property
    def planned_games(self) -> int:
        """About how many will be played in all, at most."""
        settings = self.settings
        comparing = settings.comparison_factor * (1 + settings.runners_up)
        repeating = settings.repeat_factor * (len(self._arms) - 1)
        counts = sum(len(part.counts) for part in self.parts)
        return counts * self.games(1 + settings.search_factor + comparing + repeating)

    def search(self, part: Subspace, play: Play) -> list[int]:
        """A part's winner, and then its runners-up."""
        if part.size == 1:
            return [UNCHANGED]
        # Confirmation plays the deals from 0, as `run` would. The search keeps beyond them.
        first_deal = self.games(max(1, self.settings.repeat_factor))
        search = Search(part, self._arms[0], self.study.games, first_deal, play)
        return search.run(self.games(self.settings.search_factor), self.study.seed)[: 1 + self.settings.runners_up]

    def tune(self, play: Play) -> Tuning:
        solutions = [self.confirm(part, self.search(part, play), play) for part in self.parts]
        changes = {key: value for each in solutions for key, value in each.after.changes.items()}
        return Tuning(self.study, with_overrides(self.study.rules, changes), solutions, self.notes)

    def confirm(self, part: Subspace, finalists: Sequence[int], play: Play) -> Solution:
        """Play the finalists and the rules as they stand on the same fresh deals, then the choice in every setting."""
        first, *others = self._arms
        shared: dict[object, Sample] = {}  # candidates that play alike at a player count have the same games

        def trial(
            name: str, candidate: int, factor: float = self.settings.comparison_factor, arm: Arm = first
        ) -> Trial:
            table, samples = part.table(candidate, arm), {}
            for players in part.counts:
                fresh = Sample(table, players, self._catalogue.of([arm], players).values())
                samples[players] = shared.setdefault((table.rules.at(players), table.strategies), fresh)
            # A shorter game is not asked about the rounds that it lacks, unless that leaves a target with nothing.
            rounds = table.rules.rounds if part.eligible[candidate] else math.inf
            conditions = self._targets.conditions[arm.label]
            if asked := [each for each in conditions if each.players in samples and each.metric.min_rounds <= rounds]:
                quotas = (sample.up_to(self.games(factor)) for sample in samples.values())
                play([(sample, deals) for sample, deals in quotas if deals])
            evidence = judge_targets(asked, {players: sample.seen() for players, sample in samples.items()})
            return Trial(name, part.changes(candidate), table.rules, part.change_sizes[candidate], evidence, samples)

        def trials(winner: int) -> list[Trial]:
            rest = enumerate((each for each in finalists if each != winner), 1)
            after, before = trial("after", winner, 1), trial("before", UNCHANGED)
            return [before, after, *(trial(f"runner-up {place}", each) for place, each in rest)]

        winner = finalists[0]
        for _ in range(2):  # a choice other than the search's plays more games, which may show that it misses
            trials(winner)
            place = _supported(*trials(finalists[0]))
            winner = UNCHANGED if place is None else finalists[place]
        before, after, *runners_up = trials(winner)
        repeats = (trial(_repeat_name(arm), winner, self.settings.repeat_factor, arm) for arm in others)
        sides = [(before.samples[n], own) for n, own in after.samples.items() if own is not before.samples[n]]
        effects = side_effects(sides, after.changes, {each.metric.name for each in part.conditions})
        return Solution(part, before, after, runners_up, [each for each in repeats if each.evidence], effects)


def _repeat_name(arm: Arm) -> str:
    return f"after, with {lineup_name(arm.strategies)} on {arm.rules.map.name}"


def _supported(before: Trial, winner: Trial, *runners_up: Trial) -> int | None:
    """Which finalist fresh deals support, counting from the search's winner; None if they support no change.

    Picking the best again would flatter its figures, so a runner-up is taken only if the winner is shown to miss.
    """
    if before.verdict is not Verdict.BEYOND:
        return 0 if before.verdict is Verdict.OPEN and winner.verdict is Verdict.WITHIN else None
    missed = {each.condition for each in winner.evidence if each.verdict is Verdict.BEYOND}
    for place, trial in enumerate((winner, *runners_up)):
        if trial.verdict is not Verdict.BEYOND and all(
            each.inside for each in trial.evidence if each.condition in missed
        ):
            return place
    return 0 if span_of_miss(winner.evidence)[1] < span_of_miss(before.evidence)[0] else None
