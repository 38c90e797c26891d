"""The search for the smallest change that meets the targets: successive halving, steered by a model.

A survey plays a scattering of candidates. Then each round fits the model to all the games so far, asks it for the
candidates most likely to be the answer, and shares the round's games among them, half as many as the round before.
The shortlist is drawn from all candidates each time, so one that was unlucky early can come back.

Every candidate plays deals of its own. Targets are absolute, so luck that candidates shared wouldn't cancel: it would
shift them all, and the model could never average it away.
"""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cache

import numpy as np

from chronosim.inputs import InputError
from chronosim.metrics import Condition, Matchup, Metric, Play, Quota, deals_of
from chronosim.stats import FEWEST_DEALS, Sample
from chronosim.tuning.space import Subspace
from chronosim.tuning.surface import Floats, Indices, Surface, features

SURVEY_SHARE = 0.25  # of the games
MOST_SURVEYED = 48
FEWEST_DEALS_SURVEYED = 12
SHORTLISTS = (16, 8, 4, 2, 2)
DRAWS = 32
POOLED_GAMES = 100  # a combination's own scatter is blended with this many games' worth of everyone's
LIKELY = 0.8  # a better chance of being confirmed than this is not worth any larger change

Values = Mapping[str, Mapping[int, Floats]]  # by metric and player count, a value for each candidate


class Search:
    """The search of one part. It plays `games` at each player count, from `first_deal` on."""

    def __init__(self, part: Subspace, table: Matchup, games: int, confirming: int, first_deal: int, seed: int) -> None:
        self._part = part
        self._table = table
        self._games = games
        self._confirming = confirming
        self._rng = np.random.default_rng([abs(seed), *part.counts])
        self._next_deal = dict.fromkeys(part.counts, first_deal)
        self._samples: dict[int, dict[int, Sample[Metric]]] = {players: {} for players in part.counts}  # by combination
        self._features = {players: features(part.axes(players)) for players in part.counts}
        self._legal = part.eligible.copy()  # as far as is known: most candidates are never built
        self._is_legal = cache(lambda candidate: part.rules(candidate) is not None)
        self._surfaces: dict[tuple[str, int], Surface] = {}
        self._confirming_variance: dict[tuple[str, int], float] = {}

    @property
    def played(self) -> int:
        return sum(sample.games for samples in self._samples.values() for sample in samples.values())

    def run(self, play: Play, finalists: int) -> list[int]:
        """The winner, then the runners-up."""
        self._play(play, {players: self._survey(players) for players in self._part.counts}, SURVEY_SHARE, FEWEST_DEALS)
        for width in SHORTLISTS:
            shortlist = self._shortlist(width)
            combinations = {
                players: sorted(set(of[shortlist].tolist())) for players, of in self._part.combination.items()
            }
            self._play(play, combinations, (1 - SURVEY_SHARE) / len(SHORTLISTS))
        return self._finalists(finalists)

    def _survey(self, players: int) -> list[int]:
        """The rules as they stand, and other combinations at random, the smaller changes more often."""
        of = self._part.combination[players]
        deals = deals_of(self._table, players, round(self._games * SURVEY_SHARE))
        wanted = min(MOST_SURVEYED, max(2, deals // FEWEST_DEALS_SURVEYED))
        chosen = [int(of[self._part.unchanged])]
        sizes = np.full(of.max() + 1, np.inf)
        np.minimum.at(sizes, of, self._part.change_sizes)
        _, size_of, alike = np.unique(sizes, return_inverse=True, return_counts=True)
        odds = 1 / (alike[size_of] * np.sqrt(1 + size_of))  # there are many more large changes than small ones
        barred = ~np.isin(np.arange(len(odds)), of[self._part.eligible])
        for combination in np.lexsort((self._rng.exponential(1 / odds), barred)).tolist():
            if len(chosen) == wanted:
                break
            if combination not in chosen and self._part.rules_at(players, combination):
                chosen.append(combination)
        return chosen

    def _play(self, play: Play, combinations: Mapping[int, list[int]], share: float, fewest: int = 2) -> None:
        quotas = []
        for players, chosen in combinations.items():
            deals = max(fewest, deals_of(self._table, players, round(self._games * share / len(chosen))))
            for combination in chosen:
                rules = self._part.rules_at(players, combination)
                assert rules
                table = Matchup(self._part.name_at(players, combination), rules, self._table.strategies)
                sample = self._samples[players].setdefault(combination, Sample(self._part.metrics(players)))
                quotas.append(
                    Quota(table, players, range(self._next_deal[players], self._next_deal[players] + deals), sample)
                )
                self._next_deal[players] += deals
        play(quotas)
        for players in combinations:
            self._fit(players)

    def _fit(self, players: int) -> None:
        measures = {combination: sample.measures() for combination, sample in self._samples[players].items()}
        rounds = self._part.rounds[np.isin(self._part.combination[players], list(measures))].max()
        for name in (metric.name for metric in self._part.metrics(players) if metric.min_rounds <= rounds):
            seen = {combination: found[name] for combination, found in measures.items() if name in found}
            known = [measure for measure in seen.values() if math.isfinite(measure.spread)]
            if not known:
                raise InputError(
                    f"{name} was counted in too few games with {players} players to search on; raise --games"
                )
            pooled = np.average([measure.spread**2 for measure in known], weights=[measure.games for measure in known])
            games = np.array([measure.games for measure in seen.values()], dtype=float)
            own = np.array([measure.spread**2 if measure in known else pooled for measure in seen.values()])
            grain = float(np.median([measure.grain for measure in seen.values()]))
            variances = (games * own + POOLED_GAMES * pooled) / (games + POOLED_GAMES) / games + (grain / games) ** 2
            values = np.array([measure.value for measure in seen.values()])
            self._surfaces[name, players] = Surface(self._features[players], np.array(list(seen)), values, variances)
            self._confirming_variance[name, players] = pooled / self._confirming + (2 * grain / self._confirming) ** 2

    def _by_candidate(self, surfaces: Mapping[tuple[str, int], Floats]) -> Values:
        values: dict[str, dict[int, Floats]] = {}
        for (name, players), surface in surfaces.items():
            values.setdefault(name, {})[players] = surface[self._part.combination[players]]
        return values

    @property
    def _modelled(self) -> list[Condition]:
        """All but those on rounds that no combination played so far has."""
        conditions = self._part.conditions
        return [each for each in conditions if all((each.metric.name, n) in self._surfaces for n in each.counts)]

    def _expected(self) -> Values:
        return self._by_candidate({key: surface.mean() for key, surface in self._surfaces.items()})

    def _shortlist(self, width: int) -> Indices:
        """The present leader, and the candidates that most often win on surfaces that fit the games."""
        leader = self._best_legal(self._expected(), self._legal)
        votes: Counter[int] = Counter()
        for _ in range(DRAWS):
            drawn = self._by_candidate({key: surface.draw(self._rng) for key, surface in self._surfaces.items()})
            votes[self._best_legal(drawn, self._legal)] += 1
        rivals = [candidate for candidate, _ in votes.most_common() if candidate != leader]
        return np.array([leader, *rivals[: width - 1]])

    def _finalists(self, count: int) -> list[int]:
        """The best of those that were played; then the best smaller change, and the next best."""
        left = self._legal.copy()
        for players, of in self._part.combination.items():
            left &= np.isin(of, list(self._samples[players]))
        draws = {key: [surface.draw(self._rng) for _ in range(DRAWS)] for key, surface in self._surfaces.items()}
        doubt = self._by_candidate({key: np.var(drawn, axis=0) for key, drawn in draws.items()})
        expected, sizes = self._expected(), self._part.change_sizes
        finalists = [self._best_legal(expected, left, doubt)]
        left[[self._part.unchanged, *finalists]] = False
        smaller = sizes < sizes[finalists[0]]
        while len(finalists) < count:
            among = left & smaller if len(finalists) == 1 and (left & smaller).any() else left
            if not among.any():
                break
            candidate = self._best(expected, among, doubt)
            left[candidate] = False
            if self._is_legal(candidate):
                finalists.append(candidate)
        return finalists

    def _best_legal(self, values: Values, among: np.ndarray, doubt: Values | None = None) -> int:
        """Candidates are only built as they come up, until one shows that some break the game's limits."""
        if self._is_legal(best := self._best(values, among & self._legal, doubt)):
            return best
        self._legal &= [self._is_legal(candidate) for candidate in range(self._part.size)]
        if not self._legal.any():
            raise InputError("no candidate both keeps the game's limits and has the rounds that the targets name")
        return self._best(values, among & self._legal, doubt)

    def _best(self, values: Values, among: np.ndarray, doubt: Values | None) -> int:
        """The smallest change that is likely to be confirmed; failing that, the smallest among the nearest."""
        distance, sizes = np.zeros(self._part.size), self._part.change_sizes
        for condition in self._modelled:
            excess = np.maximum(condition.excess(condition.quantity(values[condition.metric.name])), 0)
            distance += excess**2 * (self._part.rounds >= condition.metric.min_rounds)
        distance = np.where(among, np.sqrt(distance), np.inf)
        if len(inside := np.flatnonzero(distance == 0)):
            # Where none is likely, twice the change must bring twice the chance.
            chance = self._log_chance(values, inside, doubt)
            cost = np.log1p(sizes[inside]) - np.minimum(chance, math.log(LIKELY))
            return int(inside[np.lexsort((-chance, cost))[0]])
        # Candidates that the confirming games couldn't tell from the nearest count as equally near.
        nearest = np.array([distance.argmin()])
        noise = np.mean([self._error(each, values, nearest) / each.scale for each in self._modelled])
        near = np.flatnonzero(distance <= distance.min() + noise)
        return int(near[np.lexsort((distance[near], sizes[near]))[0]])

    def _error(self, condition: Condition, values: Values, candidates: Indices, doubt: Values | None = None) -> Floats:
        """How far from these values the confirming games may come out."""
        name = condition.metric.name
        own = {players: values[name][players][candidates] for players in condition.counts}
        variances = {
            players: self._confirming_variance[name, players]
            + (doubt[name][players][candidates] if doubt else np.zeros(len(candidates)))
            for players in condition.counts
        }
        error: Floats = np.sqrt(condition.variance(own, variances))
        return error

    def _log_chance(self, values: Values, candidates: Indices, doubt: Values | None) -> Floats:
        """Roughly, the log of the chance that every confirming interval will lie inside its limits."""
        total = np.zeros(len(candidates))
        for condition in self._modelled:
            applies = self._part.rounds[candidates] >= condition.metric.min_rounds
            own = values[condition.metric.name]
            quantity = condition.quantity({players: own[players][candidates] for players in condition.counts})
            reach = np.minimum(2 * self._error(condition, values, candidates), (condition.high - condition.low) / 4)
            error = self._error(condition, values, candidates, doubt)
            for room in (quantity - condition.low, condition.high - quantity):
                total -= applies * np.logaddexp(0, -1.7 * (room - reach) / error)  # logistic, for the normal curve
        return total
