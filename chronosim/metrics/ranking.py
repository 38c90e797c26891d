"""What a run's variants say about its study's targets: keep the rules, change them, or play on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.changes import change_size
from chronosim.metrics.lists import grouped
from chronosim.metrics.measures import Measures
from chronosim.metrics.sampling import linked
from chronosim.metrics.target_file import read_targets
from chronosim.metrics.targets import Condition, Evidence, Seen, judge_targets, worst_of
from chronosim.stats import ALPHA, Verdict, bound_rate, together
from chronosim.studies import Arm

MOST_COMBINATIONS = 200_000  # of one variant for each player count that a `level` target compares


class Advice(Enum):
    KEEP = "the baseline meets the targets"
    NO_REASON = "the baseline is not shown to miss them"
    CHANGE = "the baseline misses them, and a variant meets them"
    OPEN = "the baseline misses them, and no variant is yet shown to meet them"
    NOTHING = "every variant misses them"


@dataclass(frozen=True, eq=False)
class Placing:
    """A variant at one player count. It stands for any later ones that play the same games."""

    players: int
    arms: Sequence[Arm]  # in each setting
    size: float  # of the change from the baseline's rules
    by_setting: Sequence[Sequence[Evidence]] = ()

    @cached_property
    def all_evidence(self) -> list[Evidence]:
        return [each for evidence in self.by_setting for each in evidence]

    @cached_property
    def evidence(self) -> list[Evidence]:
        """On each condition, from the setting where it fares worst."""
        return [worst_of(own) for own in grouped(self.all_evidence, lambda each: each.condition.name).values()]

    @property
    def verdict(self) -> Verdict:
        return together(each.verdict for each in self.evidence)

    @property
    def miss(self) -> float:
        """How far the estimates are outside their limits, each in its target's scale."""
        return math.hypot(*(max(each.excess, 0) for each in self.evidence))

    def lacking(self, target: int) -> float:
        """How much looser a target would have to be for this variant to meet it."""
        return max((each.lacking for each in self.all_evidence if each.condition.target == target), default=0.0)


class Leeway(NamedTuple):
    """The target that decides a recommendation, and how far its limits can move before the answer changes."""

    condition: Condition
    stricter: float
    looser: float = math.inf  # infinite if no looser limit would change the answer


@dataclass(frozen=True)
class Ranking:
    """The variants at one player count, by their verdicts and then by the size of the change, and never by noise.

    Where a target compares player counts, a variant is chosen at each together, and the others are judged beside those.
    """

    players: int
    advice: Advice
    current: Placing  # the baseline's
    recommended: Placing  # the smallest change that meets the targets if the advice is CHANGE, and else the baseline
    placings: list[Placing]

    @property
    def contenders(self) -> list[Placing]:
        """Those that more games may yet show to be the answer, the smallest change first."""
        most = self.recommended.size if self.advice in (Advice.KEEP, Advice.CHANGE) else math.inf
        return [each for each in self.placings if each.verdict is Verdict.OPEN and each.size < most]

    @property
    def worst(self) -> Evidence:
        """On the target that the baseline misses by most."""
        return worst_of(self.current.evidence)

    @property
    def leeway(self) -> Leeway | None:
        """None where nothing is recommended, or the games are too few for any limit to change the answer."""
        if self.advice in (Advice.OPEN, Advice.NOTHING) or not self.recommended.evidence:
            return None
        if self.advice is Advice.CHANGE:
            condition = self.worst.condition
            stricter = -self.recommended.lacking(condition.target)
            return Leeway(condition, stricter, min(self._loosenings(condition.target)))
        # The rules are kept until they are shown to miss a target, so the one nearest to that decides.
        nearest = max(self.recommended.all_evidence, key=lambda each: _shown_gap(each) / each.condition.scale)
        condition, stricter = nearest.condition, -_shown_gap(nearest)
        return Leeway(condition, stricter) if 0 < 2 * stricter < condition.high - condition.low else None

    def _loosenings(self, target: int) -> Iterator[float]:
        """How much looser this target alone would have to be for the baseline, or a smaller change, to be chosen."""
        missed = [each for each in self.current.all_evidence if each.verdict is Verdict.BEYOND]
        only_miss = {each.condition.target for each in missed} == {target}
        yield max(0.0, *map(_shown_gap, missed)) if only_miss else math.inf
        for placing in self.placings:
            others = (each for each in placing.evidence if each.condition.target != target)
            if placing.size < self.recommended.size and all(each.verdict is Verdict.WITHIN for each in others):
                yield placing.lacking(target)


def _shown_gap(evidence: Evidence) -> float:
    return evidence.condition.gap(evidence.answer.claimed)


def rank(measures: Measures) -> list[Ranking]:
    """One for each player count that has a target."""
    ranker = _Ranker(measures)
    groups = linked(each.counts for own in ranker.targets.values() for each in own)
    return [each for counts in groups if set(counts) <= set(measures.players) for each in ranker.rank(counts)]


class _Ranker:
    def __init__(self, measures: Measures) -> None:
        self.measures = measures
        self.targets = read_targets(measures.study, measures.study.arms, narrowed=True).conditions
        self._seen = cache(lambda arm, n: Seen(measures.values_for_targets(arm, n), measures.games(arm, n)))

    def rank(self, counts: Sequence[int]) -> Iterator[Ranking]:
        """These player counts are one, or those that a target compares."""
        candidates = [self._candidates(players) for players in counts]
        baselines, chosen = [own[0] for own in candidates], self._choose(candidates)
        current = [self._judged(each, baselines) for each in baselines]
        advice = _advise(
            together(each.verdict for each in current), together(self._judged(each, chosen).verdict for each in chosen)
        )
        company = baselines if advice in (Advice.KEEP, Advice.NO_REASON) else chosen
        for own, now, choice in zip(candidates, current, chosen, strict=True):
            placings = [self._judged(each, company) for each in own]
            place = [each.arms for each in own].index(choice.arms) if advice is Advice.CHANGE else 0
            in_order = sorted(placings, key=lambda each: (each.verdict.severity, each.size))
            keeps = advice is Advice.CHANGE and not place
            yield Ranking(now.players, Advice.KEEP if keeps else advice, now, placings[place], in_order)

    def _candidates(self, players: int) -> list[Placing]:
        """The baseline, and then each variant that plays other games, as judged at this player count alone."""
        variants = grouped(self.measures.arms.values(), lambda arm: arm.variant.name).values()
        alike = grouped(variants, lambda arms: tuple(arm.rules.at(players) for arm in arms))
        found: list[Placing] = []
        for group in alike.values():
            arms = max(group, key=lambda arms: self.measures.games(arms[0], players))
            has_target = any(each.players == players for arm in arms for each in self.targets[arm.label])
            if not found or (has_target and self.measures.games(arms[0], players)):
                size = change_size(self.measures.arms[arms[0].baseline].rules, arms[0].rules, players)
                found.append(self._judged(Placing(players, arms, size), []))
        return found

    def _judged(self, placing: Placing, company: Sequence[Placing]) -> Placing:
        """Judge a variant beside one at each other player count. Conditions that need further counts are left out."""
        by_setting = []
        for setting, arm in enumerate(placing.arms):
            arms = {each.players: each.arms[setting] for each in (*company, placing)}
            conditions = (each for each in self.targets[arm.label] if each.players == placing.players)
            known = [each for each in conditions if set(each.counts) <= arms.keys()]
            seen = {players: self._seen(arms[players], players) for players in arms}
            look = max(self.measures.look(arm, players) for players, arm in arms.items())
            by_setting.append(judge_targets(known, seen, look, ALPHA / len(placing.arms)))
        return replace(placing, by_setting=by_setting)

    def _choose(self, candidates: Sequence[Sequence[Placing]]) -> list[Placing]:
        """The best variant at each player count, trying every combination as one array with an axis for each count."""
        most = int(MOST_COMBINATIONS ** (1 / len(candidates)))
        best = {own[0].players: sorted(own, key=_cost)[:most] for own in candidates}
        if len(best) == 1:
            return [own[0] for own in best.values()]

        def along(players: int, values: Sequence[float]) -> Any:
            return np.reshape(values, [-1 if count == players else 1 for count in best])

        unmet: Any = sum(along(n, [each.verdict is not Verdict.WITHIN for each in best[n]]) for n in best)
        miss: Any = sum(along(n, [each.miss**2 for each in best[n]]) for n in best)
        size: Any = sum(along(n, [each.size for each in best[n]]) for n in best)
        rate = bound_rate(len(self.measures.looks))
        arms = (item for own in candidates for each in own for item in enumerate(each.arms))
        levels = {(setting, each): None for setting, arm in arms for each in self.targets[arm.label] if each.across}
        for setting, condition in (level for level in levels if level[1].players in best):
            values, squares = {}, {}
            for n in condition.counts:
                seen = [self._seen(each.arms[setting], n).estimates.get(condition.metric.name) for each in best[n]]
                values[n] = along(n, [each.value if each else math.nan for each in seen])
                squares[n] = along(n, [max(each.reach(rate)) ** 2 if each else math.nan for each in seen])
            with np.errstate(invalid="ignore"):
                excess = condition.excess(condition.quantity(values))
                unmet = unmet + ~(excess + np.sqrt(condition.variance(values, squares)) / condition.scale <= 0)
            miss = miss + np.maximum(excess, 0) ** 2
        places = np.unravel_index(np.lexsort((size.ravel(), miss.ravel(), unmet.ravel() > 0))[0], size.shape)
        return [own[place] for own, place in zip(best.values(), places, strict=True)]


def _advise(current: Verdict, best: Verdict) -> Advice:
    if current is not Verdict.BEYOND:
        return Advice.KEEP if current is Verdict.WITHIN else Advice.NO_REASON
    return {Verdict.WITHIN: Advice.CHANGE, Verdict.OPEN: Advice.OPEN, Verdict.BEYOND: Advice.NOTHING}[best]


def _cost(placing: Placing) -> tuple[int, float, float, float]:
    room = max((each.excess for each in placing.evidence), default=0)
    return placing.verdict.severity, placing.miss, placing.size, room
