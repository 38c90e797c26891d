"""Plackett-Luce ratings: first place goes to a player in proportion to strength, second place likewise, and so on."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby, permutations, product

import numpy as np

from chronosim.stats.estimate import Estimate, critical
from chronosim.stats.tally import Array

BLOCKS = 97  # deals are pooled into this many clusters; a prime, so that no cycle of line-ups falls in step
POINTS = 400 / math.log(10)  # Elo's scale: 400 points are odds of 10 to 1
_GAME = 120  # a game's weight, which the orders of up to five tied players divide evenly

Pick = tuple[tuple[int, ...], int]  # the strategies still to be placed, and the one that came next


class Ratings:
    """The finishing orders of a tournament. The anchor is rated 0."""

    def __init__(self, strategies: Sequence[str], anchor: str) -> None:
        self.strategies, self.anchor = strategies, anchor
        self._picks: dict[Pick, list[int]] = defaultdict(lambda: [0] * BLOCKS)
        self._blocks: set[int] = set()

    def add(self, deals: Array, seated: Array, finish: Array) -> None:
        """Count games: each one's deal, and by seat the strategy's place in `strategies` and its score."""
        for deal, seats, scores in zip(deals.tolist(), seated.tolist(), finish.tolist(), strict=True):
            ranked = groupby(sorted(zip(scores, seats, strict=True), reverse=True), key=lambda player: player[0])
            for pick, weight in _picks(tuple(tuple(strategy for _, strategy in tied) for _, tied in ranked)):
                self._picks[pick][deal % BLOCKS] += weight
            self._blocks.add(deal % BLOCKS)

    def estimates(self) -> dict[str, Estimate]:
        """Each strategy's points above the anchor. An interval is open on the side where no game bounds it."""
        size, blocks, picks = len(self.strategies), len(self._blocks), sorted(self._picks)
        if blocks < 2 or not picks:
            return {}
        anchor = self.strategies.index(self.anchor)
        free = [place for place in range(size) if place != anchor]
        # Half a win and half a loss against the anchor keep the rating of an unbeaten strategy finite.
        prior = [((place, anchor), winner) for place in free for winner in (place, anchor)]
        counts = np.array([self._picks[pick] for pick in picks]) / _GAME
        weights = np.concatenate([counts.sum(axis=1), np.full(len(prior), 0.5)])
        left = np.array([np.bincount(remaining, minlength=size) for remaining, _ in picks + prior])
        chosen = np.eye(size)[[winner for _, winner in picks + prior]]

        strength = np.zeros(size)
        for _ in range(200):
            chances = left * np.exp(strength)
            chances /= chances.sum(axis=1, keepdims=True)
            scores = (chosen - chances)[:, free]
            curvature = (np.diag(weights @ chances) - chances.T * weights @ chances)[np.ix_(free, free)]
            step = np.linalg.solve(curvature, weights @ scores)
            strength[free] += step / max(1.0, np.abs(step).max())
            if np.abs(step).max() < 1e-11:
                break

        # The sandwich estimator by cluster, which stays valid where the model is only roughly true.
        by_block, imagined = counts.T @ scores[: len(picks)], scores[len(picks) :]
        scatter = by_block.T @ by_block * blocks / (blocks - 1) + 0.5 * imagined.T @ imagined
        inverse = np.linalg.inv(curvature)
        errors = np.sqrt(np.diag(inverse @ scatter @ inverse)) * POINTS
        beats = _reach(picks, size)
        found = {}
        for place, error in zip(free, errors.tolist(), strict=True):
            value, reach = float(strength[place]) * POINTS, critical(blocks - 1) * error
            low = value - reach if beats[place, anchor] else -math.inf
            high = value + reach if beats[anchor, place] else math.inf
            found[self.strategies[place]] = Estimate(value, low, high, error, blocks)
        found[self.strategies[anchor]] = Estimate(0.0, 0.0, 0.0, 0.0, blocks)
        return found


@lru_cache(maxsize=8192)
def _picks(ranking: tuple[tuple[int, ...], ...]) -> list[tuple[Pick, int]]:
    """A finishing order as successive picks. Tied players count in each of their orders equally."""
    orders = [tuple(chain(*order)) for order in product(*map(permutations, ranking))]
    weights: dict[Pick, int] = defaultdict(int)
    for order in orders:
        for place in range(len(order) - 1):
            if len(set(order[place:])) > 1:
                weights[tuple(sorted(order[place:])), order[place]] += _GAME // len(orders)
    return list(weights.items())


def _reach(picks: Sequence[Pick], size: int) -> Array:
    """Whether one strategy has ever finished ahead of another, directly or through others."""
    beats = np.eye(size, dtype=bool)
    for remaining, winner in picks:
        beats[winner, list(remaining)] = True
    return np.linalg.matrix_power(beats, size)
