"""The search for the smallest change that meets the targets: successive halving, steered by a model.

A survey plays a scattering of candidates. Then each round fits the model to all the games so far, asks it for the
candidates most likely to be the answer, and shares the round's games among them, half as many as the round before.
The shortlist is drawn from all candidates each time, so one that was unlucky early can come back.

Every candidate plays deals of its own. Targets are absolute, so luck that candidates shared wouldn't cancel: it would
shift them all, and the model could never average it away.
"""

import math
from collections.abc import Iterable
from functools import cache
from itertools import islice, product

import numpy as np

from chronosim.inputs import InputError
from chronosim.metrics import Metric, Play, Sample, deals_of, distinct
from chronosim.stats import FEWEST_DEALS, Array
from chronosim.studies import Arm
from chronosim.tuning.space import UNCHANGED, Subspace
from chronosim.tuning.surface import predict

SURVEY_SHARE = 0.25  # of the games
MOST_SURVEYED = 48
SHORTLISTS = (16, 8, 4, 2, 2)
LIKELY = 0.8  # a better chance of being confirmed than this is not worth any larger change
HOPE = 1.0  # standard errors of the model's doubt that count for a candidate while searching
CAUTION = -0.5  # and when the winner is picked


class Search:
    """The search of one part, in the setting of an arm. Its winner will be confirmed by so many games."""

    def __init__(self, part: Subspace, arm: Arm, confirming: int, first_deal: int, play: Play) -> None:
        self._part, self._arm, self._confirming, self._next_deal, self._play = part, arm, confirming, first_deal, play
        self._samples: dict[int, dict[int, Sample]] = {}  # by candidate and player count

    def run(self, games: int, seed: int) -> list[int]:
        """Play so many games at each player count. Returns the winner, the best smaller change, and the next best."""
        part, surveying = self._part, round(games * SURVEY_SHARE)
        _, size_rank, alike = np.unique(part.change_sizes, return_inverse=True, return_counts=True)
        # There are many more large changes than small ones, but the small ones are to be surveyed more often.
        order = np.argsort(np.random.default_rng(seed).exponential(alike[size_rank] * np.sqrt(1 + size_rank)))
        width = np.clip(deals_of(self._arm, part.counts[0], surveying) // FEWEST_DEALS, 2, MOST_SURVEYED)
        self._play_among(surveying, distinct([UNCHANGED, *self._playable(order, width - 1)]), FEWEST_DEALS)
        for width in SHORTLISTS:
            self._play_among((games - surveying) / len(SHORTLISTS), self._playable(self._ranking(HOPE), width))
        winner, *others = self._playable(each for each in self._ranking(CAUTION) if each in self._samples)
        others = [each for each in others if each != UNCHANGED]
        smaller = [each for each in others if part.change_sizes[each] < part.change_sizes[winner]]
        return distinct([winner, *smaller[:1], *others])

    def _playable(self, candidates: Iterable[int], count: int | None = None) -> list[int]:
        """The first few that can be played. They are checked only as they come up, since that takes time."""
        if found := list(islice(filter(self._part.is_playable, candidates), count)):
            return found
        raise InputError("no candidate both keeps the game's limits and has the rounds that the targets name")

    def _play_among(self, games: float, candidates: list[int], fewest_deals: int = 2) -> None:
        """Share so many games at each player count among these candidates."""
        quotas, part = [], self._part
        for candidate, players in product(candidates, part.counts):
            metrics = distinct(each.metric for each in part.conditions if players in each.counts)
            fresh = Sample(part.table(candidate, self._arm), players, metrics)
            sample = self._samples.setdefault(candidate, {}).setdefault(players, fresh)
            deals = max(fewest_deals, deals_of(self._arm, players, round(games / len(candidates))))
            quotas.append((sample, range(self._next_deal, self._next_deal + deals)))
            self._next_deal += deals
        self._play(quotas)

    def _ranking(self, hope: float) -> Array:
        """All candidates, led by the smallest change that is likely to be confirmed.

        Where none is likely, twice the change must bring twice the chance. Far from the targets, the nearest leads.
        """
        part, forecast = self._part, cache(self._forecast)
        log_chance = np.zeros(part.size)  # of being confirmed
        for condition in part.conditions:
            if condition.metric.min_rounds > part.rounds[list(self._samples)].max():
                continue  # no game so far has had that round
            values, doubts, noises = (
                {players: forecast(condition.metric, players)[row] for players in condition.counts} for row in range(3)
            )
            quantity, noise = condition.quantity(values), np.sqrt(condition.variance(values, noises))
            reach = np.minimum(2 * noise, (condition.high - condition.low) / 4)  # of the confirming interval
            rooms = np.array([quantity - condition.low, condition.high - quantity]) - reach
            rooms += hope * np.sqrt(condition.variance(values, doubts))
            misses = np.logaddexp(0, -1.7 * rooms / noise).sum(axis=0)  # logistic, for the normal curve
            log_chance -= misses * (part.rounds >= condition.metric.min_rounds)
        best = log_chance[part.eligible].max()
        enough = min(math.log(LIKELY), best - math.sqrt(-best) / 2)  # a near miss is as good as the nearest
        return np.lexsort((-log_chance, np.log1p(part.change_sizes) - np.minimum(log_chance, enough)))

    def _forecast(self, metric: Metric, players: int) -> tuple[Array, Array, float]:
        """Each candidate's expected value, the variance of that guess, and the variance of the confirming games."""
        measures = {each: own[players].measures().get(metric.name) for each, own in self._samples.items()}
        played = {candidate: measure for candidate, measure in measures.items() if measure}
        values, spreads, grains, games, _ = np.reshape(list(played.values()), (-1, 5)).T
        if not (known := np.isfinite(spreads)).any():
            raise InputError(f"{metric.name} was counted in too few games with {players} players; raise --games")
        pooled, grain = np.average(spreads[known] ** 2, weights=games[known]), np.median(grains)
        places = self._part.places(players)
        means, doubts = predict(places, places[list(played)], values, pooled / games + (grain / games) ** 2)
        return means, doubts, pooled / self._confirming + (2 * grain / self._confirming) ** 2
