"""The search for the smallest change that meets the targets: successive halving, steered by a model.

A survey plays a scattering of candidates. Then each round fits the model to all the games so far, asks it for the
candidates most likely to be the answer, and shares the round's games among them, half as many as the round before.
The shortlist is drawn from all candidates each time, so one that was unlucky early can come back.

Every candidate plays deals of its own. Targets are absolute, so luck that candidates shared wouldn't cancel: it would
shift them all, and the model could never average it away.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from chronosim.inputs import InputError
from chronosim.metrics import Condition, Play, Quota, Sample, deals_of, distinct
from chronosim.stats import FEWEST_DEALS, Array
from chronosim.studies import Arm
from chronosim.tuning.space import UNCHANGED, Subspace
from chronosim.tuning.surface import Floats, Surface, features

SURVEY_SHARE = 0.25  # of the games
MOST_SURVEYED = 48
FEWEST_DEALS_SURVEYED = 12
SHORTLISTS = (16, 8, 4, 2, 2)
DRAWS = 32
POOLED_GAMES = 100  # a combination's own scatter is blended with this many games' worth of everyone's
LIKELY = 0.8  # a better chance of being confirmed than this is not worth any larger change

Values = Mapping[tuple[str, int], Floats]  # by metric and player count, a value for each candidate


class Model:
    """What the games at one player count say about each metric.

    They depend only on the keys for that count. So they are played for a *combination* of those, and serve every
    candidate that holds it.
    """

    def __init__(self, part: Subspace, arm: Arm, players: int, first_deal: int) -> None:
        self._arm, self.players, self._next_deal = arm, players, first_deal
        self._space, self.combination = part.at(players)
        self._metrics = distinct(each.metric for each in part.conditions if players in each.counts)
        self._features = features([[choice.recorded for choice in knob.choices] for knob in self._space.knobs])
        self.samples: dict[int, Sample] = {}  # by combination
        self.surfaces: dict[str, Surface] = {}
        self.scatter: dict[str, tuple[float, float]] = {}  # the variance from game to game, and the grain

    def survey(self, games: float, rng: np.random.Generator) -> list[Quota]:
        """Of the rules as they stand, and of other combinations at random, the smaller changes more often."""
        wanted = np.clip(deals_of(self._arm, self.players, round(games)) // FEWEST_DEALS_SURVEYED, 2, MOST_SURVEYED)
        _, size_of, alike = np.unique(self._space.change_sizes, return_inverse=True, return_counts=True)
        odds = 1 / (alike[size_of] * np.sqrt(1 + size_of))  # there are many more large changes than small ones
        order = np.lexsort((rng.exponential(1 / odds), ~self._space.eligible)).tolist()
        others = (each for each in order if each != UNCHANGED and self._space.is_legal(each))
        return self.quotas([UNCHANGED, *islice(others, wanted - 1)], games, FEWEST_DEALS)

    def quotas(self, combinations: list[int], games: float, fewest_deals: int = 2) -> list[Quota]:
        """Share some games among these."""
        deals, quotas = max(fewest_deals, deals_of(self._arm, self.players, round(games / len(combinations)))), []
        for each in combinations:
            fresh = Sample(self._space.table(each, self._arm), self.players, self._metrics)
            quotas.append((self.samples.setdefault(each, fresh), range(self._next_deal, self._next_deal + deals)))
            self._next_deal += deals
        return quotas

    def fit(self) -> None:
        """Model each metric, but for those on rounds that no combination played so far has."""
        measures = {combination: sample.measures() for combination, sample in self.samples.items()}
        rounds = self._space.rounds[list(measures)].max()
        for name in (metric.name for metric in self._metrics if metric.min_rounds <= rounds):
            played = [combination for combination in measures if name in measures[combination]]
            rows = [measures[combination][name] for combination in played]
            values, spreads, grains, games, _ = np.reshape(rows, (-1, 5)).T
            if not (known := np.isfinite(spreads)).any():
                raise InputError(
                    f"{name} was counted in too few games with {self.players} players to search on; raise --games"
                )
            pooled, grain = np.average(spreads[known] ** 2, weights=games[known]), np.median(grains)
            own = np.where(known, spreads**2, pooled)
            variances = (games * own + POOLED_GAMES * pooled) / (games + POOLED_GAMES) / games + (grain / games) ** 2
            self.surfaces[name] = Surface(self._features, np.array(played), values, variances)
            self.scatter[name] = pooled, grain


class Search:
    """The search of one part, in the setting of an arm. Its winner will be confirmed by so many games."""

    def __init__(self, part: Subspace, arm: Arm, confirming: int, first_deal: int, seed: int) -> None:
        self._part, self._confirming = part, confirming
        self._rng = np.random.default_rng([abs(seed), *part.counts])
        self._models = {players: Model(part, arm, players, first_deal) for players in part.counts}
        self._legal = part.eligible.copy()  # as far as is known: most candidates are never built

    @property
    def played(self) -> int:
        return sum(sample.games for model in self._models.values() for sample in model.samples.values())

    def run(self, play: Play, games: int, finalists: int) -> list[int]:
        """Play so many games at each player count. Returns the winner, and then the runners-up."""
        models, in_a_round = self._models.values(), games * (1 - SURVEY_SHARE) / len(SHORTLISTS)

        def play_and_fit(quotas: Iterable[list[Quota]]) -> None:
            play(list(chain(*quotas)))
            for model in models:
                model.fit()

        play_and_fit(model.survey(games * SURVEY_SHARE, self._rng) for model in models)
        for width in SHORTLISTS:
            shortlist = self._shortlist()[:width]
            play_and_fit(model.quotas(np.unique(model.combination[shortlist]).tolist(), in_a_round) for model in models)
        return self._finalists(finalists)

    def _values(self, read: Callable[[Surface], Floats]) -> Values:
        return {
            (name, players): read(surface)[model.combination]
            for players, model in self._models.items()
            for name, surface in model.surfaces.items()
        }

    def _shortlist(self) -> list[int]:
        """The present leader, and then the candidates that most often win on surfaces that fit the games."""
        leader = self._best_legal(self._values(Surface.mean))
        votes = Counter(self._best_legal(self._values(lambda each: each.draw(self._rng))) for _ in range(DRAWS))
        return [leader, *(candidate for candidate, _ in votes.most_common() if candidate != leader)]

    def _finalists(self, count: int) -> list[int]:
        """The best of those that were played; then the best smaller change, and the next best."""
        left = self._legal.copy()
        for model in self._models.values():
            left &= np.isin(model.combination, list(model.samples))
        expected = self._values(Surface.mean)
        doubt = self._values(lambda each: np.var([each.draw(self._rng) for _ in range(DRAWS)], axis=0))
        finalists = [self._best(expected, left, doubt)]
        left[[UNCHANGED, *finalists]] = False
        smaller = left & (self._part.change_sizes < self._part.change_sizes[finalists[0]])
        while len(finalists) < count and left.any():
            finalists.append(self._best(expected, smaller if len(finalists) == 1 and smaller.any() else left, doubt))
            left[finalists[-1]] = False
        return finalists

    def _best_legal(self, values: Values) -> int:
        """Candidates are only built as they come up, until one shows that some break the game's limits."""
        while self._legal.any():
            if self._part.is_legal(best := self._best(values, self._legal)):
                return best
            self._legal &= [self._part.is_legal(candidate) for candidate in range(self._part.size)]
        raise InputError("no candidate both keeps the game's limits and has the rounds that the targets name")

    def _best(self, values: Values, among: Array, doubt: Values | None = None) -> int:
        """The smallest change that is likely to be confirmed; failing that, the smallest among the nearest."""
        part, sizes = self._part, self._part.change_sizes
        modelled = [each for each in part.conditions if all((each.metric.name, n) in values for n in each.counts)]
        distance = np.zeros(part.size)
        for each in modelled:
            excess = np.maximum(each.excess(each.quantity(_of(values, each, slice(None)))), 0)
            distance += excess**2 * (part.rounds >= each.metric.min_rounds)
        distance = np.where(among, np.sqrt(distance), np.inf)
        if len(inside := np.flatnonzero(distance == 0)):
            # Where none is likely, twice the change must bring twice the chance.
            chance = sum((self._log_chance(each, values, inside, doubt) for each in modelled), np.zeros(len(inside)))
            cost = np.log1p(sizes[inside]) - np.minimum(chance, math.log(LIKELY))
            return int(inside[np.lexsort((-chance, cost))[0]])
        # Candidates that the confirming games couldn't tell from the nearest count as equally near.
        noise = np.mean([self._error(each, _of(values, each, distance.argmin())) / each.scale for each in modelled])
        near = np.flatnonzero(distance <= distance.min() + noise)
        return int(near[np.lexsort((distance[near], sizes[near]))[0]])

    def _error(self, condition: Condition, own: Mapping[int, Floats]) -> Floats:
        """How far from these values the confirming games may come out."""
        variances = {}
        for players in own:
            variance, grain = self._models[players].scatter[condition.metric.name]
            variances[players] = variance / self._confirming + (2 * grain / self._confirming) ** 2
        error: Floats = np.sqrt(condition.variance(own, variances))
        return error

    def _log_chance(self, condition: Condition, values: Values, candidates: Array, doubt: Values | None) -> Floats:
        """Roughly, the log of the chance that the confirming interval will lie inside the limits."""
        own = _of(values, condition, candidates)
        quantity, error = condition.quantity(own), self._error(condition, own)
        reach = np.minimum(2 * error, (condition.high - condition.low) / 4)
        if doubt:
            error = np.sqrt(error**2 + condition.variance(own, _of(doubt, condition, candidates)))
        rooms = np.array([quantity - condition.low, condition.high - quantity])
        chance = -np.logaddexp(0, -1.7 * (rooms - reach) / error).sum(axis=0)  # logistic, for the normal curve
        return np.where(self._part.rounds[candidates] >= condition.metric.min_rounds, chance, 0)


def _of(values: Values, condition: Condition, candidates: Any) -> dict[int, Floats]:
    """By player count, some candidates' values of a condition's metric."""
    return {players: values[condition.metric.name, players][candidates] for players in condition.counts}
