"""Intervals for pooled ratios and for their paired differences, with the deal as the unit.

A tally keeps only sums and cross-products of integers, so it takes any number of deals in constant memory, and gives
the same figures however they were split into batches.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chronosim.metrics.games import Array
from chronosim.metrics.metric import Metric
from chronosim.stats import critical, two_sided_p

ALPHA = 0.05
# What has hardly been seen may come in clumps. Until the deals show their size, one is taken to be so many events.
CLUMP = 5
DEALS_PER_LINE_UP = 10  # with fewer, line-ups are treated as if they were drawn at random, which errs on the wide side


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval. The bounds are infinite where the deals are too few to give one."""

    value: float
    low: float
    high: float
    error: float  # the standard error
    deals: int
    p: float = 1.0  # two-sided, against zero, uncorrected; only a difference has one

    def scaled(self, factor: float) -> "Estimate":
        """The same estimate in another unit."""
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high, self.error * abs(factor), self.deals, self.p)


class Tally:
    """Sufficient statistics of a weighted sum of arms' ratios, for each metric.

    The weights (1,) give one arm's values, (1, -1) a paired difference, and (1, -1, -1, 1) an interaction. An arm that
    didn't play a deal has zeros there, so arms are paired on the deals that they share and independent on the others.
    """

    def __init__(self, metrics: Sequence[Metric], weights: Sequence[int] = (1,)) -> None:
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

    def estimates(self) -> dict[str, Estimate]:
        """By name, every metric that has a denominator in every arm."""
        arms = len(self.weights)
        tops, bottoms = self.sums[:, :arms], np.maximum(self.sums[:, arms:], 1)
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
                found[metric.name] = _level(metric, value, square, deals, moved, metric.grain / bottom)
            elif deals:
                found[metric.name] = _contrast(metric, value, square, unpaired, deals, moved, metric.grain / bottom)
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


def estimate(metric: Metric, numerators: Array, denominators: Array) -> Estimate | None:
    """A metric's value from its sums by deal; None if its denominator is 0."""
    tally = Tally([metric])
    tally.add([numerators[:, None]], [denominators[:, None]])
    return tally.estimates().get(metric.name)


def difference(metric: Metric, arm: tuple[Array, Array], baseline: tuple[Array, Array]) -> Estimate | None:
    """An arm minus its baseline, from each one's numerators and denominators on the same deals."""
    tally = Tally([metric], (1, -1))
    tally.add([arm[0][:, None], baseline[0][:, None]], [arm[1][:, None], baseline[1][:, None]])
    return tally.estimates().get(metric.name)


def apart(one: Estimate, other: Estimate) -> Estimate:
    """One value minus another from other deals, such as another player count's.

    The bounds combine those of the two (Newcombe's method), so they stay honest for rare events.
    """
    value, deals = one.value - other.value, min(one.deals, other.deals)
    down = math.hypot(one.value - one.low, other.high - other.value)
    up = math.hypot(one.high - one.value, other.value - other.low)
    if deals < 2:
        return Estimate(value, -math.inf, math.inf, math.inf, deals)
    error = (down if value > 0 else up) / critical(deals - 1)
    return Estimate(value, value - down, value + up, error, deals, _p(value, error, deals, deals))


def beside(share: Estimate, fair: float) -> Estimate:
    """A share minus a known one, such as the fair share. The p is the score test's, which Wilson's interval inverts."""
    value, p = share.value - fair, 1.0
    if share.deals > 1:
        error = math.sqrt(fair * (1 - fair) / _trials(share.value, share.error**2, share.deals))
        p = _p(value, max(error, share.error), share.deals, 2 * share.deals)
    return Estimate(value, share.low - fair, share.high - fair, share.error, share.deals, p)


def holm(ps: Sequence[float]) -> list[bool]:
    """Which of a family of comparisons stand, so that any false claim among them has a chance of at most ALPHA."""
    stands = [False] * len(ps)
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        if ps[place] > ALPHA / (len(ps) - rank):
            break
        stands[place] = True
    return stands


def _level(metric: Metric, value: float, square: float, deals: int, seen: int, step: float) -> Estimate:
    """One arm's value. `seen` deals had a numerator, and one event moves the value by `step`."""
    if deals < 2:
        return Estimate(value, -math.inf if metric.signed else 0.0, 1.0 if metric.share else math.inf, math.inf, deals)
    variance, t = square * deals / (deals - 1), critical(deals - 1)
    error = math.sqrt(variance)
    if metric.share:
        trials = _trials(value, variance, deals) if 0 < value < 1 else max(deals, 1 / (CLUMP * step))
        low, high = _wilson_low(value, trials, t), 1 - _wilson_low(1 - value, trials, t)
    elif metric.signed or 2 * seen >= deals:
        low, high = value - t * error, value + t * error
    else:
        # A rare count is skewed: this is the Poisson score interval, for events of the size that the deals show.
        size, clump = max(variance / value, step) if value else step, CLUMP * step
        low = min(_poisson(value, size, -t), _few_events_low(value, value / size))
        # The clumps' size is itself known only from the deals that had one. Below 4 of those, CLUMP stands in for it.
        upper = critical(seen) if seen > 3 and size > 2 * step else t
        high = _poisson(value, max(size, (variance + clump * clump) / (value + clump)), upper)
    return Estimate(value, min(low if metric.signed else max(low, 0.0), value), max(high, value), error, deals)


def _poisson(value: float, size: float, t: float) -> float:
    return value + t * t * size / 2 + t * math.sqrt(value * size + (t * size / 2) ** 2)


def _trials(share: float, variance: float, deals: int) -> float:
    """How many independent tosses would give a share this variance (Kish's effective sample size)."""
    spread = share * (1 - share)
    return spread / variance if spread > 0 and variance > 1e-12 * spread else deals


def _wilson_low(share: float, trials: float, t: float) -> float:
    pull = t * t / trials
    low = (share + pull / 2 - t * math.sqrt(max(share * (1 - share), 0) / trials + pull / trials / 4)) / (1 + pull)
    return max(0.0, min(low, _few_events_low(share, share * trials)))


def _few_events_low(value: float, events: float) -> float:
    """The exact Poisson bound for 1 to 3 events, where a score interval starts too high (Brown, Cai and DasGupta)."""
    if events > 3.5:
        return math.inf
    return value * float(np.interp(events, (1, 2, 3), (0.0513, 0.355 / 2, 0.818 / 3)))


def _contrast(
    metric: Metric, value: float, square: float, unpaired: float, deals: int, moved: int, step: float
) -> Estimate:
    """A paired difference. `moved` deals came out differently, and one event moves the value by `step`."""
    if deals < 2:
        return Estimate(value, -math.inf, math.inf, math.inf, deals)
    # When few deals differ, their scatter understates the error, to nothing if none does. So two unseen deals are
    # taken to differ as well, one each way (after Bonett and Price); they fade as more of the real ones differ.
    unseen = max(step * step, square / moved if moved else 0.0)
    if moved <= 3:
        unseen = max(unseen, unpaired / deals, 0.0 if metric.share else (CLUMP * step) ** 2)
    square += 2 * max(0.0, 1 - moved / deals) * unseen
    error = math.sqrt(max(square * deals / (deals - 1), step * step))
    reach = critical(deals - 1) * error
    return Estimate(value, value - reach, value + reach, error, deals, _p(value, error, deals, moved))


def _p(value: float, error: float, deals: int, moved: int) -> float:
    """Student's p, but never less than the chance that all the deals that moved went the same way."""
    p = two_sided_p(value / error, deals - 1) if error else float(value == 0)
    return min(1.0, max(p, 2.0 ** (1 - moved)))
