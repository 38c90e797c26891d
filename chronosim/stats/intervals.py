"""The interval of each kind of figure: a share, a mean, a rare count and a paired difference. The deal is the unit."""

import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

import scipy

from chronosim.stats.estimate import Estimate, Interval, critical

# What has hardly been seen may come in clumps. Until the deals show their size, one is taken to be so many events.
CLUMP = 5
BARELY = 1e-9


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


def level(ratio: Ratio, value: float, square: float, deals: int, seen: float, step: float) -> Estimate:
    """One arm's value. `square` is the sum of the deals' squared errors, and one event moves the value by `step`.

    `seen` is the number of deals in which anything was counted.
    """
    if deals < 2:
        return Estimate(value, -math.inf if ratio.signed else 0.0, 1.0 if ratio.bounded else math.inf, math.inf, deals)
    variance = square * deals / (deals - 1)
    bounds: Callable[..., Interval] = _mean
    if ratio.bounded:
        bounds = _share
    elif 2 * seen < deals:
        bounds = _rare_either_way if ratio.signed else partial(_rare_count, seen)

    def formula(rate: float) -> tuple[float, float]:
        low, high = bounds(value, variance, deals, step, rate)
        # What has happened once can happen, so the interval leaves out "never", and for a share "always" too.
        low = low if ratio.signed else max(low, BARELY)
        high = min(high, 1 - BARELY) if ratio.bounded else high
        return max(value - low, 0.0), max(high - value, 0.0)

    return Estimate.by(formula, value, math.sqrt(variance), deals)


def contrast(
    ratio: Ratio, value: float, square: float, unpaired: float, deals: int, moved: int, step: float
) -> Estimate:
    """A paired difference. `moved` deals came out differently, and one event moves the value by `step`."""
    if deals < 2:
        return Estimate.student(value, math.inf, deals)
    # When few deals differ, their scatter understates the error, to nothing if none does. So two unseen deals are
    # taken to differ as well, one each way (after Bonett and Price); they fade as more of the real ones differ.
    unseen = max(step * step, square / moved if moved else 0.0)
    if moved <= 3:
        unseen = max(unseen, unpaired / deals, 0.0 if ratio.bounded else (CLUMP * step) ** 2)
    square += 2 * max(0.0, 1 - moved / deals) * unseen
    error = math.sqrt(max(square * deals / (deals - 1), step * step))
    return Estimate.student(value, error, deals, one_way(moved))


def one_way(moved: int) -> float:
    """The chance that so many deals all go the same way by luck."""
    return min(1.0, 2.0 ** (1 - moved))


def _share(value: float, variance: float, deals: int, step: float, rate: float) -> Interval:
    """Wilson's interval, for as many independent tosses as would give this variance (Kish's effective size)."""
    t, spread = critical(deals - 1, rate), value * (1 - value)
    if spread <= 0:
        trials = max(deals, 1 / (CLUMP * step))
    else:
        trials = spread / variance if variance > 1e-12 * spread else deals

    def low(share: float) -> float:
        pull = t * t / trials
        wilson = (share + pull / 2 - t * math.sqrt(max(spread, 0) / trials + pull / trials / 4)) / (1 + pull)
        return min(wilson, _few_events_low(share, share * trials, rate))

    return low(value), 1 - low(1 - value)


def _mean(value: float, variance: float, deals: int, step: float, rate: float) -> Interval:
    """Student's interval.

    A count that is nearly always the same shows too little scatter, and none if no exception was seen. So a few unseen
    events are allowed for, which vanish beside ordinary scatter. A sum of fractions is no count, and gets none.
    """
    t, events = critical(deals - 1, rate), value / step
    unseen = t * step if math.isclose(events, round(events), rel_tol=0, abs_tol=1e-6) else 0.0
    reach = t * math.sqrt(variance + unseen**2)
    return value - reach, value + reach


def _rare_count(seen: float, value: float, variance: float, deals: int, step: float, rate: float) -> Interval:
    """A rare count is skewed. This is Poisson's score interval, for events of the size that the deals show."""
    t, clump = critical(deals - 1, rate), CLUMP * step
    size = max(variance / value, step) if value else step
    low = min(_poisson(value, size, -t), _few_events_low(value, value / size, rate))
    # The clumps' size is itself known only from the deals that had one. Below 4 of those, CLUMP stands in for it.
    upper = critical(round(seen), rate) if seen > 3 and size > 2 * step else t
    return low, _poisson(value, max(size, (variance + clump * clump) / (value + clump)), upper)


def _rare_either_way(value: float, variance: float, deals: int, step: float, rate: float) -> Interval:
    """A rare figure that can be negative. Either side may have as much unseen as a rare count would."""
    t, error, clump = critical(deals - 1, rate), math.sqrt(variance), CLUMP * step
    size = max(variance / (abs(value) + step), clump)
    reach = max(t * error, _poisson(abs(value), min(size, error + clump), t) - abs(value))
    return value - reach, value + reach


def _poisson(value: float, size: float, t: float) -> float:
    return value + t * t * size / 2 + t * math.sqrt(value * size + (t * size / 2) ** 2)


def _few_events_low(value: float, events: float, rate: float) -> float:
    """The exact Poisson bound for a few events, where a score interval starts too high (Brown, Cai and DasGupta)."""
    if events > critical(math.inf, rate) ** 2:
        return math.inf
    events = max(events, 1)
    return value * float(scipy.special.gammaincinv(events, rate)) / events
