"""A run's variants, ranked against its study's targets."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Placing:
    """Variants that play the same games at one player count, the baseline first if it is among them."""

    arms: list[Arm]
    evidence: list[Evidence]
    size: float  # of the change from the baseline's rules

    @property
    def verdict(self) -> Verdict:
        return worst(each.verdict for each in self.evidence)

    @property
    def miss(self) -> float:
        """How far the estimates are outside their limits, each in its target's scale."""
        return math.hypot(*(max(each.excess, 0) for each in self.evidence))


@dataclass(frozen=True)
class Ranking:
    """The smallest change that meets the targets comes first; failing that, the nearest.

    Where a target compares player counts, the first are chosen together, and each other placing is judged beside them.
    """

    players: int
    baseline: Arm
    placings: list[Placing]

    @property
    def recommended(self) -> Placing:
        return self.placings[0]


@dataclass(frozen=True)
class _Entry:
    arms: list[Arm]
    measures: Mapping[str, Measure]
    conditions: list[Condition]
    size: float
    look: int


def rank(study: Study, measures: Measures) -> list[Ranking]:
    """One for each setting, and each player count that has a target."""
    targets = read_targets(study, list(measures.arms.values()), narrowed=True).conditions
    rankings = []
    for baseline in (arm for arm in measures.arms.values() if arm.label == arm.baseline):
        entries = {players: _entries(measures, baseline, players, targets) for players in measures.players}
        asked = [each.counts for own in entries.values() for entry in own for each in entry.conditions]
        for counts in linked(asked):
            if all(entries.get(players) for players in counts):
                rankings += _rank_together(baseline, {players: entries[players] for players in counts})
    return rankings


def _entries(measures: Measures, baseline: Arm, players: int, targets: Mapping[str, list[Condition]]) -> list[_Entry]:
    alike: dict[object, list[Arm]] = {}
    for arm in measures.arms.values():
        if arm.baseline == baseline.label and measures.games(arm, players):
            alike.setdefault((arm.rules.at(players), arm.strategies), []).append(arm)
    entries = []
    for arms in alike.values():
        arm = max(arms, key=lambda each: measures.games(each, players))
        if conditions := [each for each in targets[arm.label] if each.players == players]:
            seen = measures_of(measures.digest.levels[arm.label, players], measures.games(arm, players))
            size = sum(distance(*values) for values in changes_at(baseline.rules, arm.rules, players).values())
            entries.append(_Entry(arms, seen, conditions, size, measures.look(arm.label, players)))
    return entries


def _rank_together(baseline: Arm, entries: Mapping[int, list[_Entry]]) -> list[Ranking]:
    chosen = _choose(entries) if len(entries) > 1 else {}
    rankings = []
    for players, own in entries.items():
        placings = [_place(entry, {**chosen, players: entry}) for entry in own]
        placings.sort(key=lambda each: (bool(chosen) and each.arms != chosen[players].arms, *_cost(each)))
        rankings.append(Ranking(players, baseline, placings))
    return rankings


def _place(entry: _Entry, company: Mapping[int, _Entry]) -> Placing:
    seen = {players: each.measures for players, each in company.items()}
    conditions = [each for each in entry.conditions if set(each.counts) <= seen.keys()]
    look = max(each.look for each in company.values())
    return Placing(entry.arms, judge_targets(conditions, seen, look), entry.size)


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
    t = critical(1000, bound_rate(max(entry.look for own in entries.values() for entry in own)))
    for condition in {
        each: None for own in entries.values() for entry in own for each in entry.conditions if each.across
    }:
        seen = {n: [entry.measures.get(condition.metric.name) for entry, _ in alone[n]] for n in condition.counts}
        values = {n: along(n, [each.value if each else math.nan for each in own]) for n, own in seen.items()}
        variances = {n: along(n, [each.variance(t) if each else math.nan for each in own]) for n, own in seen.items()}
        with np.errstate(invalid="ignore"):
            excess = condition.excess(condition.quantity(values))
            unmet = unmet + ~(excess + t * np.sqrt(condition.variance(values, variances)) / condition.scale <= 0)
        miss = miss + np.maximum(excess, 0) ** 2
    best = np.unravel_index(np.lexsort((size.ravel(), miss.ravel(), unmet.ravel() > 0))[0], size.shape)
    return {players: own[place][0] for (players, own), place in zip(alone.items(), best, strict=True)}
