"""What a run's variants say about its study's targets: keep the rules, change them, or play on."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.changes import change_size
from chronosim.metrics.measures import Measures
from chronosim.metrics.sampling import linked
from chronosim.metrics.targets.file import read_targets
from chronosim.metrics.targets.target import Condition, Evidence, Seen, judge_targets
from chronosim.stats import ALPHA, Verdict, bound_rate, together
from chronosim.studies import Arm, Study

MOST_COMBINATIONS = 200_000  # of one variant for each player count that a `level` target compares
_ORDER = (Verdict.WITHIN, Verdict.OPEN, Verdict.BEYOND)


class Advice(Enum):
    KEEP = "the baseline meets the targets"
    NO_REASON = "the baseline is not shown to miss them"
    CHANGE = "the baseline misses them, and a variant meets them"
    OPEN = "the baseline misses them, and no variant is yet shown to meet them"
    NOTHING = "every variant misses them"


class InSetting(NamedTuple):
    arms: list[Arm]
    evidence: list[Evidence]

    @property
    def verdict(self) -> Verdict:
        return together(each.verdict for each in self.evidence)


@dataclass(frozen=True)
class Placing:
    """Variants that play the same games at one player count, the baseline first if it is among them."""

    settings: list[InSetting]
    size: float  # of the change from the baseline's rules

    @property
    def arms(self) -> list[Arm]:
        """Those of the first setting."""
        return self.settings[0].arms

    @cached_property
    def evidence(self) -> list[Evidence]:
        """On each condition, from the setting where it fares worst."""
        found: dict[tuple[int, str], list[Evidence]] = {}
        for each in self.all_evidence():
            found.setdefault(each.condition.name, []).append(each)
        return [max(own, key=lambda each: (_ORDER.index(each.verdict), each.excess)) for own in found.values()]

    def all_evidence(self) -> Iterator[Evidence]:
        return (each for setting in self.settings for each in setting.evidence)

    @property
    def verdict(self) -> Verdict:
        return together(each.verdict for each in self.evidence)

    @property
    def miss(self) -> float:
        """How far the estimates are outside their limits, each in its target's scale."""
        return math.hypot(*(max(each.excess, 0) for each in self.evidence))


class Leeway(NamedTuple):
    """The target that decides a recommendation, and how far its limits can move before the answer changes."""

    condition: Condition
    tightest: Condition | None  # None if no tighter limit would change the answer
    loosest: Condition | None  # None if no looser limit would change the answer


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
    def baseline(self) -> Arm:
        return self.current.arms[0]

    @property
    def contenders(self) -> list[Placing]:
        """Those that more games may yet show to be the answer, the smallest change first."""
        most = self.recommended.size if self.advice in (Advice.KEEP, Advice.CHANGE) else math.inf
        return [each for each in self.placings if each.verdict is Verdict.OPEN and each.size < most]

    @property
    def leeway(self) -> Leeway | None:
        """None where the baseline misses the targets and nothing is recommended in its place."""
        if self.advice is Advice.CHANGE:
            missed = [each for each in self.current.evidence if each.verdict is Verdict.BEYOND]
            condition = max(missed or self.current.evidence, key=lambda each: each.excess).condition
            tightest = _loosened(condition, _to_meet(self.recommended, condition.target))
            loosest = _loosened(condition, min(self._loosenings(condition.target), default=math.inf))
            return Leeway(condition, tightest, loosest)
        if self.advice in (Advice.OPEN, Advice.NOTHING) or not self.recommended.evidence:
            return None
        # The rules are kept until they are shown to miss a target, so the one nearest to that decides.
        gaps = [(each.condition.gap(each.answer.claimed), each.condition) for each in self.recommended.all_evidence()]
        by, condition = max(gaps, key=lambda gap: gap[0] / gap[1].scale)
        return Leeway(condition, _loosened(condition, by), None)

    def _loosenings(self, target: int) -> Iterator[float]:
        """How much looser this target alone would have to be for the baseline, or a smaller change, to be chosen."""
        missed = [each for each in self.current.all_evidence() if each.verdict is Verdict.BEYOND]
        if missed and all(each.condition.target == target for each in missed):
            yield max(0.0, *(each.condition.gap(each.answer.claimed) for each in missed))
        for placing in self.placings:
            others = (each for each in placing.evidence if each.condition.target != target)
            if placing.size < self.recommended.size and all(each.verdict is Verdict.WITHIN for each in others):
                yield _to_meet(placing, target)


def _to_meet(placing: Placing, target: int) -> float:
    return max((each.lacking for each in placing.all_evidence() if each.condition.target == target), default=0.0)


def _loosened(condition: Condition, by: float) -> Condition | None:
    low, high = condition.low - by, condition.high + by
    return replace(condition, low=low, high=high) if math.isfinite(by) and low <= high else None


class _Played(NamedTuple):
    """Arms that play the same games, in one setting and at one player count."""

    arms: list[Arm]
    seen: Seen
    conditions: list[Condition]
    look: int


class _Entry(NamedTuple):
    settings: list[_Played]
    size: float


def rank(study: Study, measures: Measures) -> list[Ranking]:
    """One for each player count that has a target."""
    targets = read_targets(study, list(measures.arms.values()), narrowed=True).conditions
    entries = {players: _entries(measures, players, targets) for players in measures.players}
    asked = [each.counts for own in entries.values() for entry in own for each in _conditions(entry)]
    groups = (counts for counts in linked(asked) if all(entries.get(players) for players in counts))
    return [each for counts in groups for each in _rank_together({players: entries[players] for players in counts})]


def _entries(measures: Measures, players: int, targets: Mapping[str, list[Condition]]) -> list[_Entry]:
    """The baseline comes first."""
    variants: dict[str, list[Arm]] = {}  # each one's arm in every setting
    for arm in measures.arms.values():
        variants.setdefault(arm.variant.name, []).append(arm)
    alike: dict[object, list[list[Arm]]] = {}
    for arms in variants.values():
        if measures.games(arms[0], players):
            alike.setdefault(tuple((arm.rules.at(players), arm.strategies) for arm in arms), []).append(arms)

    def played(arms: Sequence[Arm]) -> _Played:
        arm = max(arms, key=lambda each: measures.games(each, players))
        seen = Seen(measures.values_for_targets(arm, players), measures.games(arm, players))
        conditions = [each for each in targets[arm.label] if each.players == players]
        return _Played(list(arms), seen, conditions, measures.look(arm.label, players))

    entries = []
    for group in alike.values():
        arm = group[0][0]
        size = change_size(measures.arms[arm.baseline].rules, arm.rules, players)
        entries.append(_Entry([played(arms) for arms in zip(*group, strict=True)], size))
    return entries[:1] + [entry for entry in entries[1:] if _conditions(entry)]


def _conditions(entry: _Entry) -> list[Condition]:
    return [each for played in entry.settings for each in played.conditions]


def _rank_together(entries: Mapping[int, list[_Entry]]) -> Iterator[Ranking]:
    """These player counts are one, or those that a target compares."""
    baselines, chosen = {players: own[0] for players, own in entries.items()}, _choose(entries)
    current = {players: _place(entry, baselines) for players, entry in baselines.items()}
    best = {players: _place(entry, chosen) for players, entry in chosen.items()}
    advice = _advise(*(together(each.verdict for each in side.values()) for side in (current, best)))
    company = baselines if advice in (Advice.KEEP, Advice.NO_REASON) else chosen
    for players, own in entries.items():
        placings = [_place(entry, {**company, players: entry}) for entry in own]
        recommended = placings[[*map(id, own)].index(id(chosen[players]))] if advice is Advice.CHANGE else placings[0]
        keeps = advice is Advice.CHANGE and recommended is placings[0]
        placings.sort(key=lambda each: (_ORDER.index(each.verdict), each.size))
        yield Ranking(players, Advice.KEEP if keeps else advice, current[players], recommended, placings)


def _advise(current: Verdict, best: Verdict) -> Advice:
    if current is not Verdict.BEYOND:
        return Advice.KEEP if current is Verdict.WITHIN else Advice.NO_REASON
    return {Verdict.WITHIN: Advice.CHANGE, Verdict.OPEN: Advice.OPEN, Verdict.BEYOND: Advice.NOTHING}[best]


def _place(entry: _Entry, company: Mapping[int, _Entry]) -> Placing:
    """Judge an entry beside one at each other player count. Conditions that need further counts are left out."""
    settings = []
    for place, played in enumerate(entry.settings):
        seen = {players: each.settings[place].seen for players, each in company.items()}
        conditions = [each for each in played.conditions if set(each.counts) <= seen.keys()]
        look = max(each.settings[place].look for each in company.values())
        settings.append(InSetting(played.arms, judge_targets(conditions, seen, look, ALPHA / len(entry.settings))))
    return Placing(settings, entry.size)


def _cost(placing: Placing) -> tuple[int, float, float, float]:
    room = max((each.excess for each in placing.evidence), default=0)
    return _ORDER.index(placing.verdict), placing.miss, placing.size, room


def _choose(entries: Mapping[int, list[_Entry]]) -> dict[int, _Entry]:
    """The best entry at each player count, trying every combination as one array with an axis for each count."""
    most = int(MOST_COMBINATIONS ** (1 / len(entries)))
    alone = {
        players: sorted(((entry, _place(entry, {players: entry})) for entry in own), key=lambda pair: _cost(pair[1]))
        for players, own in entries.items()
    }
    if len(alone) == 1:
        return {players: own[0][0] for players, own in alone.items()}
    alone = {players: own[:most] for players, own in alone.items()}

    def along(players: int, values: Sequence[float]) -> Any:
        return np.reshape(values, [-1 if count == players else 1 for count in alone])

    unmet: Any = sum(along(n, [each.verdict is not Verdict.WITHIN for _, each in own]) for n, own in alone.items())
    miss: Any = sum(along(n, [each.miss**2 for _, each in own]) for n, own in alone.items())
    size: Any = sum(along(n, [each.size for _, each in own]) for n, own in alone.items())
    played = [(place, each) for own in entries.values() for entry in own for place, each in enumerate(entry.settings)]
    rate = bound_rate(max(each.look for _, each in played))
    for place, condition in {(place, each): None for place, own in played for each in own.conditions if each.across}:
        values, squares = {}, {}
        for n in condition.counts:
            seen = [entry.settings[place].seen.estimates.get(condition.metric.name) for entry, _ in alone[n]]
            values[n] = along(n, [each.value if each else math.nan for each in seen])
            squares[n] = along(n, [max(each.reach(rate)) ** 2 if each else math.nan for each in seen])
        with np.errstate(invalid="ignore"):
            excess = condition.excess(condition.quantity(values))
            unmet = unmet + ~(excess + np.sqrt(condition.variance(values, squares)) / condition.scale <= 0)
        miss = miss + np.maximum(excess, 0) ** 2
    best = np.unravel_index(np.lexsort((size.ravel(), miss.ravel(), unmet.ravel() > 0))[0], size.shape)
    return {players: own[place][0] for (players, own), place in zip(alone.items(), best, strict=True)}
