"""Running sums and cross-products by deal, which take any number of deals in constant memory, however batched."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.stats.estimate import Estimate
from chronosim.stats.intervals import Ratio, contrast, level

Array = NDArray[Any]

DEALS_PER_LINE_UP = 10  # with fewer, line-ups are treated as if they were drawn at random, which errs on the wide side


class DealSums(NamedTuple):
    """One arm's sums over the games of each deal, in the order of the deals."""

    deals: Array  # the deals' numbers
    games: Array  # by deal
    numerators: Array  # by deal and metric
    denominators: Array

    def where(self, wanted: Array) -> "DealSums":
        return DealSums(*(each[wanted] for each in self))

    def times(self, factor: int) -> "DealSums":
        return DealSums(self.deals, *(factor * each for each in self[1:]))


def shared(sides: Sequence[DealSums]) -> list[DealSums]:
    """Each side's sums on the deals that all of them have."""
    if all(np.array_equal(side.deals, sides[0].deals) for side in sides[1:]):
        return list(sides)
    deals = reduce(np.intersect1d, (side.deals for side in sides))
    return [side.where(np.isin(side.deals, deals)) for side in sides]


def summed(parts: Sequence[DealSums]) -> DealSums:
    """Several arms' sums added up deal by deal, on all the deals that any of them has."""
    deals = np.unique(np.concatenate([part.deals for part in parts]))
    games, tables = np.zeros(len(deals)), np.zeros((2, len(deals), parts[0].numerators.shape[1]))
    for part in parts:
        rows = np.searchsorted(deals, part.deals)
        games[rows] += part.games
        tables[:, rows] += (part.numerators, part.denominators)
    return DealSums(deals, games, tables[0], tables[1])


class Tally:
    """Sufficient statistics of a weighted sum of arms' ratios, for each metric.

    The weights (1,) give one arm's values, (1, -1) a paired difference, and (1, -1, -1, 1) an interaction. An arm that
    didn't play a deal has zeros there, so arms are paired on the deals that they share and independent on the others.
    """

    def __init__(self, metrics: Sequence[Ratio], weights: Sequence[int] = (1,)) -> None:
        self.metrics = metrics
        self.weights = np.array(weights)
        count, arms = len(metrics), len(weights)
        self.sums = np.zeros((count, 2 * arms))  # each arm's numerator, then each arm's denominator
        self.products = np.zeros((count, 2 * arms, 2 * arms))
        self.deals = np.zeros((count, arms), dtype=np.int64)  # with a denominator
        self.moved = np.zeros(count, dtype=np.int64)  # deals whose weighted numerators don't cancel
        self.identical = True  # whether every sum of every deal has cancelled
        self._line_ups: dict[tuple[int, ...], tuple[int, Array]] = {}  # each one's deals and sums

    def add(self, numerators: Sequence[Array], denominators: Sequence[Array], line_ups: Array | None = None) -> None:
        """Count more deals: for each arm an array by deal and metric, the same deals in the same order.

        `line_ups` has a row for each deal of a tournament, which tells its company of strategies from the others.
        """
        arms = len(self.weights)
        table = np.stack([*numerators, *denominators], axis=2).transpose(1, 0, 2).astype(np.float64, order="C")
        self.sums += table.sum(axis=1)
        self.products += table.transpose(0, 2, 1) @ table
        self.deals += np.count_nonzero(table[:, :, arms:], axis=1)
        moved = np.count_nonzero(table[:, :, :arms] @ self.weights, axis=1)
        self.moved += moved
        self.identical = self.identical and not moved.any() and not (table[:, :, arms:] @ self.weights).any()
        if line_ups is not None:
            for line_up in np.unique(line_ups, axis=0):
                own, key = (line_ups == line_up).all(axis=1), tuple(line_up.tolist())
                deals, sums = self._line_ups.get(key, (0, np.zeros_like(self.sums)))
                self._line_ups[key] = (deals + int(own.sum()), sums + table[:, own].sum(axis=1))

    def add_sums(self, sides: Sequence[DealSums]) -> None:
        """Count the deals that these arms share."""
        sides = shared(sides)
        self.add([side.numerators for side in sides], [side.denominators for side in sides])

    def estimates(self) -> dict[str, Estimate]:
        """By name, every metric that has a denominator in every arm."""
        arms = len(self.weights)
        tops, bottoms = self.sums[:, :arms], np.where(self.sums[:, arms:] > 0, self.sums[:, arms:], 1)
        ratios = tops / bottoms
        # A ratio's error is that of the sum over the deals of (numerator - ratio * denominator) / total denominator.
        slopes = np.concatenate([self.weights / bottoms, -self.weights * ratios / bottoms], axis=1)
        squares = np.maximum(np.einsum("mi,mij,mj->m", slopes, self.products, slopes), 0)
        alone = sum(
            np.einsum("mi,mij,mj->m", slopes[:, own], self.products[:, own][:, :, own], slopes[:, own])
            for own in ([arm, arms + arm] for arm in range(arms))
        )
        rows = zip(
            self.metrics,
            (ratios @ self.weights).tolist(),
            self._within_line_ups(slopes, squares).tolist(),
            np.maximum(alone, 0).tolist(),
            self.deals.min(axis=1).tolist(),
            self.moved.tolist(),
            bottoms.min(axis=1).tolist(),
            strict=True,
        )
        found = {}
        for metric, value, square, unpaired, deals, moved, bottom in rows:
            if deals and arms == 1:
                found[metric.name] = level(metric, value, square, deals, moved, metric.grain / bottom)
            elif deals:
                found[metric.name] = contrast(metric, value, square, unpaired, deals, moved, metric.grain / bottom)
        return found

    def _within_line_ups(self, slopes: Array, squares: Array) -> Array:
        """Line-ups take turns by plan and not by chance, so the differences between them are no part of the error."""
        if len(self._line_ups) < 2:
            return squares
        groups = [self._line_ups[key] for key in sorted(self._line_ups)]
        between = sum((slopes * sums).sum(axis=1) ** 2 / deals for deals, sums in groups)
        deals, line_ups = self.deals.min(axis=1), sum(sums[:, -1] > 0 for _, sums in groups)
        within = np.maximum(squares - between, 0) * (deals - 1) / np.maximum(deals - line_ups, 1)
        upsets = 4 * squares / np.maximum(deals, 1)  # a few average deals, for line-ups that have never had one
        return np.where(deals >= DEALS_PER_LINE_UP * line_ups, np.minimum(within + upsets, squares), squares)
