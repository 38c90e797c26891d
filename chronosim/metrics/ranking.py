"""A run's variants, ranked against its study's targets."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.changes import changes_at, distance
from chronosim.metrics.measures import Measures
from chronosim.metrics.sampling import linked
from chronosim.metrics.targets.file import read_targets
from chronosim.metrics.targets.target import Condition, Evidence, judge_targets
from chronosim.stats import Measure, Verdict, bound_rate, critical, measures_of, worst
from chronosim.studies import Arm, Study

MOST_COMBINATIONS = 200_000  # of one variant for each player count that a `level` target compares
_ORDER = (Verdict.PASSED, Verdict.UNDECIDED, Verdict.FAILED)


class InSetting(NamedTuple):
    arms: list[Arm]
    evidence: list[Evidence]

    @property
    def verdict(self) -> Verdict:
        return worst(each.verdict for each in self.evidence)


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
        for each in (each for setting in self.settings for each in setting.evidence):
            found.setdefault(each.condition.name, []).append(each)
        return [max(own, key=lambda each: (_ORDER.index(each.verdict), each.excess)) for own in found.values()]

    @property
    def verdict(self) -> Verdict:
        return worst(each.verdict for each in self.evidence)

    @property
    def miss(self) -> float:
        """How far the estimates are outside their limits, each in its target's scale."""
        return math.hypot(*(max(each.excess, 0) for each in self.evidence))


@dataclass(frozen=True)
class Ranking:
    """The smallest change that meets the targets in every setting comes first; failing that, the nearest.

    Where a target compares player counts, the first are chosen together, and each other placing is judged beside them.
    """

    players: int
    baseline: Arm
    placings: list[Placing]

    @property
    def recommended(self) -> Placing:
        return self.placings[0]

    @property
    def contenders(self) -> list[Placing]:
        """Those that more games may yet put first, the smallest change first."""
        most = self.recommended.size if self.recommended.verdict is Verdict.PASSED else math.inf
        undecided = (each for each in self.placings if each.verdict is Verdict.UNDECIDED and each.size < most)
        return sorted(undecided, key=lambda each: each.size)


class _Played(NamedTuple):
    arms: list[Arm]
    measures: Mapping[str, Measure]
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
    baseline, rankings = next(arm for arm in measures.arms.values() if arm.label == arm.baseline), []
    for counts in linked(asked):
        if all(entries.get(players) for players in counts):
            rankings += _rank_together(baseline, {players: entries[players] for players in counts})
    return rankings


def _entries(measures: Measures, players: int, targets: Mapping[str, list[Condition]]) -> list[_Entry]:
    variants: dict[str, list[Arm]] = {}  # each one's arm in every setting
    for arm in measures.arms.values():
        variants.setdefault(arm.variant.name, []).append(arm)
    alike: dict[object, list[list[Arm]]] = {}
    for arms in variants.values():
        if measures.games(arms[0], players):
            alike.setdefault(tuple((arm.rules.at(players), arm.strategies) for arm in arms), []).append(arms)

    def played(arms: Sequence[Arm]) -> _Played:
        arm = max(arms, key=lambda each: measures.games(each, players))
        seen = measures_of(measures.digest.levels[arm.label, players], measures.games(arm, players))
        conditions = [each for each in targets[arm.label] if each.players == players]
        return _Played(list(arms), seen, conditions, measures.look(arm.label, players))

    entries = []
    for group in alike.values():
        arm = group[0][0]
        changes = changes_at(measures.arms[arm.baseline].rules, arm.rules, players)
        size = sum(distance(*values) for values in changes.values())
        entries.append(_Entry([played(arms) for arms in zip(*group, strict=True)], size))
    return [entry for entry in entries if _conditions(entry)]


def _conditions(entry: _Entry) -> list[Condition]:
    return [each for played in entry.settings for each in played.conditions]


def _rank_together(baseline: Arm, entries: Mapping[int, list[_Entry]]) -> list[Ranking]:
    chosen = _choose(entries) if len(entries) > 1 else {}
    rankings = []
    for players, own in entries.items():
        placings = [_place(entry, {**chosen, players: entry}) for entry in own]
        placings.sort(key=lambda each: (bool(chosen) and each.arms != chosen[players].settings[0].arms, *_cost(each)))
        rankings.append(Ranking(players, baseline, placings))
    return rankings


def _place(entry: _Entry, company: Mapping[int, _Entry]) -> Placing:
    settings = []
    for place, played in enumerate(entry.settings):
        seen = {players: each.settings[place].measures for players, each in company.items()}
        conditions = [each for each in played.conditions if set(each.counts) <= seen.keys()]
        look = max(each.settings[place].look for each in company.values())
        settings.append(InSetting(played.arms, judge_targets(conditions, seen, look, len(entry.settings))))
    return Placing(settings, entry.size)


def _cost(placing: Placing) -> tuple[int, float, float, float]:
    return (
        _ORDER.index(placing.verdict),
        placing.miss,
        placing.size,
        max((e.excess for e in placing.evidence), default=0),
    )


def _choose(entries: Mapping[int, list[_Entry]]) -> dict[int, _Entry]:
    """The best entry at each player count, trying every combination as one array with an axis for each count."""
    most = int(MOST_COMBINATIONS ** (1 / len(entries)))
    alone = {
        players: sorted(((entry, _place(entry, {players: entry})) for entry in own), key=lambda pair: _cost(pair[1]))
        for players, own in entries.items()
    }
    alone = {players: own[:most] for players, own in alone.items()}

    def along(players: int, values: Sequence[float]) -> Any:
        return np.reshape(values, [-1 if count == players else 1 for count in alone])

    unmet: Any = sum(along(n, [each.verdict is not Verdict.PASSED for _, each in own]) for n, own in alone.items())
    miss: Any = sum(along(n, [each.miss**2 for _, each in own]) for n, own in alone.items())
    size: Any = sum(along(n, [each.size for _, each in own]) for n, own in alone.items())
    played = [(place, each) for own in entries.values() for entry in own for place, each in enumerate(entry.settings)]
    t = critical(1000, bound_rate(max(each.look for _, each in played)))
    for place, condition in {(place, each): None for place, own in played for each in own.conditions if each.across}:
        name = condition.metric.name
        seen = {n: [entry.settings[place].measures.get(name) for entry, _ in alone[n]] for n in condition.counts}
        values = {n: along(n, [each.value if each else math.nan for each in own]) for n, own in seen.items()}
        variances = {n: along(n, [each.variance(t) if each else math.nan for each in own]) for n, own in seen.items()}
        with np.errstate(invalid="ignore"):
            excess = condition.excess(condition.quantity(values))
            unmet = unmet + ~(excess + t * np.sqrt(condition.variance(values, variances)) / condition.scale <= 0)
        miss = miss + np.maximum(excess, 0) ** 2
    best = np.unravel_index(np.lexsort((size.ravel(), miss.ravel(), unmet.ravel() > 0))[0], size.shape)
    return {players: own[place][0] for (players, own), place in zip(alone.items(), best, strict=True)}
