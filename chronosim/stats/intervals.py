"""Intervals for pooled ratios and for their differences, with the deal as the unit."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from chronosim.stats.student import critical, two_sided_p

ALPHA = 0.05
# What has hardly been seen may come in clumps. Until the deals show their size, one is taken to be so many events.
CLUMP = 5


class Ratio(Protocol):
    """What an interval needs to know of the thing that is counted."""

    @property
    def name(self) -> str: ...
    @property
    def bounded(self) -> bool: ...  # from 0 to 1
    @property
    def signed(self) -> bool: ...  # it can be negative
    @property
    def grain(self) -> int: ...  # what one event adds to the numerator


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


def level(ratio: Ratio, value: float, square: float, deals: int, seen: int, step: float) -> Estimate:
    """One arm's value. `seen` deals had a numerator, and one event moves the value by `step`."""
    if deals < 2:
        return Estimate(value, -math.inf if ratio.signed else 0.0, 1.0 if ratio.bounded else math.inf, math.inf, deals)
    variance, t = square * deals / (deals - 1), critical(deals - 1)
    error = math.sqrt(variance)
    if ratio.bounded:
        trials = _trials(value, variance, deals) if 0 < value < 1 else max(deals, 1 / (CLUMP * step))
        low, high = _wilson_low(value, trials, t), 1 - _wilson_low(1 - value, trials, t)
    elif 2 * seen >= deals:
        low, high = value - t * error, value + t * error
    elif ratio.signed:
        # Either side may have as much unseen as a rare count would.
        size = max(variance / (abs(value) + step), CLUMP * step)
        reach = max(t * error, _poisson(abs(value), min(size, error + CLUMP * step), t) - abs(value))
        low, high = value - reach, value + reach
    else:
        # A rare count is skewed: this is the Poisson score interval, for events of the size that the deals show.
        size, clump = max(variance / value, step) if value else step, CLUMP * step
        low = min(_poisson(value, size, -t), _few_events_low(value, value / size))
        # The clumps' size is itself known only from the deals that had one. Below 4 of those, CLUMP stands in for it.
        upper = critical(seen) if seen > 3 and size > 2 * step else t
        high = _poisson(value, max(size, (variance + clump * clump) / (value + clump)), upper)
    return Estimate(value, min(low if ratio.signed else max(low, 0.0), value), max(high, value), error, deals)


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


def contrast(
    ratio: Ratio, value: float, square: float, unpaired: float, deals: int, moved: int, step: float
) -> Estimate:
    """A paired difference. `moved` deals came out differently, and one event moves the value by `step`."""
    if deals < 2:
        return Estimate(value, -math.inf, math.inf, math.inf, deals)
    # When few deals differ, their scatter understates the error, to nothing if none does. So two unseen deals are
    # taken to differ as well, one each way (after Bonett and Price); they fade as more of the real ones differ.
    unseen = max(step * step, square / moved if moved else 0.0)
    if moved <= 3:
        unseen = max(unseen, unpaired / deals, 0.0 if ratio.bounded else (CLUMP * step) ** 2)
    square += 2 * max(0.0, 1 - moved / deals) * unseen
    error = math.sqrt(max(square * deals / (deals - 1), step * step))
    reach = critical(deals - 1) * error
    return Estimate(value, value - reach, value + reach, error, deals, _p(value, error, deals, moved))


def _p(value: float, error: float, deals: int, moved: int) -> float:
    """Student's p, but never less than the chance that all the deals that moved went the same way."""
    p = two_sided_p(value / error, deals - 1) if error else float(value == 0)
    return min(1.0, max(p, 2.0 ** (1 - moved)))
