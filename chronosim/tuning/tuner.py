"""Tuning: search each part, then judge what was found on deals that the search never saw."""

import math
from collections.abc import Iterator, Mapping, Sequence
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
    span_of_miss,
    with_metrics,
)
from chronosim.rules import Rules, with_overrides
from chronosim.stats import Sample, Verdict, together
from chronosim.studies import BASELINE, Arm, Choice, Study
from chronosim.tuning.search import Search
from chronosim.tuning.side_effects import MOST_DEALS, SideEffect, side_effects
from chronosim.tuning.space import Subspace, read_knobs, split

BEFORE, AFTER = "before", "after"

Samples = dict[tuple[int, str, int], Sample[Metric]]  # by candidate, setting and player count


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
    evidence: Sequence[Evidence]
    seen: Mapping[int, Seen]

    @property
    def verdict(self) -> Verdict:
        return together(each.verdict for each in self.evidence)


@dataclass(frozen=True)
class Solution:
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
    solutions: Sequence[Solution]
    notes: Sequence[str]
    search_games: int  # in all

    @property
    def verdict(self) -> Verdict:
        """As `check` would judge the targets: in every setting."""
        return together(trial.verdict for each in self.solutions for trial in (each.after, *each.repeats))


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
        solutions = [self._confirm(part, own, play) for part, own in zip(self.parts, finalists, strict=True)]
        changes = {key: choice.value for each in solutions for key, choice in each.after.changes.items()}
        return Tuning(self.study, with_overrides(self.study.rules, changes), solutions, self.notes, search_games)

    def _confirm(self, part: Subspace, finalists: Sequence[int], play: Play) -> Solution:
        """Play the finalists and the rules as they stand on the same fresh deals, then the choice in every setting."""
        samples: Samples = {}

        def trials(winner: int, settings: Sequence[Arm]) -> list[Trial]:
            first, others = self._arms[0], (each for each in finalists if each != winner)
            entries = [(BEFORE, part.unchanged, first), (AFTER, winner, first)]
            entries += [(f"runner-up {place}", candidate, first) for place, candidate in enumerate(others, 1)]
            entries += [(self._where(arm), winner, arm) for arm in settings if self._asked(part, arm)]
            once = {entry[1:]: entry for entry in entries}.values()  # the winner may be the rules as they stand
            play([quota for entry in once for quota in self._quotas(part, *entry, winner, samples)])
            return [self._trial(part, *entry, samples) for entry in entries]

        place = _supported(*trials(finalists[0], ()))
        winner = part.unchanged if place is None else finalists[place]
        before, after, *others = trials(winner, self._arms[1:])
        changed = [n for n in part.counts if not part.plays_alike(part.unchanged, winner, n)]
        sides = [{n: samples[each, self._arms[0].label, n] for n in changed} for each in (part.unchanged, winner)]
        effects = side_effects(sides[0], sides[1], after.changes, {each.metric.name for each in part.conditions})
        runners_up = len(set(finalists) - {winner})
        return Solution(part, before, after, others[:runners_up], others[runners_up:], effects)

    def _asked(self, part: Subspace, arm: Arm) -> list[Condition]:
        return [each for each in self._targets.conditions[arm.label] if each.players in part.counts]

    def _quotas(
        self, part: Subspace, name: str, candidate: int, arm: Arm, winner: int, samples: Samples
    ) -> Iterator[Quota]:
        """The games that a candidate still lacks in one setting."""
        table = Matchup(name, _rules_in(part, candidate, arm), arm.strategies)
        for players in part.counts:
            # What equals the winner at this player count shares its games, at no cost.
            factor = 1 if part.plays_alike(candidate, winner, players) else self.settings.comparison_factor
            games = self.games(factor if arm is self._arms[0] else self.settings.repeat_factor)
            fresh = Sample(list(self._catalogue.of([arm], players).values()), kept=MOST_DEALS)
            sample = samples.setdefault((candidate, arm.label, players), fresh)
            if deals := range(sample.next_deal, deals_of(table, players, games)):
                yield Quota(table, players, deals, sample)

    def _trial(self, part: Subspace, name: str, candidate: int, arm: Arm, samples: Samples) -> Trial:
        rules, own = _rules_in(part, candidate, arm), {n: samples[candidate, arm.label, n] for n in part.counts}
        seen = {players: Seen(sample.tally.estimates(), sample.games) for players, sample in own.items()}
        # A shorter game is not asked about the rounds that it lacks, unless that leaves a target with nothing.
        asked = self._asked(part, arm)
        asked = [each for each in asked if each.metric.min_rounds <= rules.rounds or not part.eligible[candidate]]
        size = float(part.change_sizes[candidate])
        return Trial(name, part.changes(candidate), rules, size, judge_targets(asked, seen), seen)

    def _where(self, arm: Arm) -> str:
        """How another setting differs from the first: "with planner", "on lakes"."""
        first, words = self._arms[0], []
        if arm.strategies != first.strategies:
            words.append(f"with {lineup_name(arm.strategies)}")
        if arm.rules.map != first.rules.map:
            words.append(f"on {arm.rules.map.name}")
        return " ".join(words)


def _rules_in(part: Subspace, candidate: int, arm: Arm) -> Rules:
    rules = part.rules(candidate)
    assert rules
    return replace(rules, map=arm.setting.map or rules.map)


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
