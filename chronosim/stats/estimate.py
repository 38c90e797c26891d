"""An estimate, which can give its interval at any error rate, and sums of independent estimates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import scipy  # it loads scipy.special on first use, so a command that judges nothing doesn't wait for it

ALPHA = 0.05

Interval = tuple[float, float]
Reach = Callable[[float], tuple[float, float]]  # for an error rate, how far an interval goes below and above its value


@lru_cache(maxsize=4096)
def critical(df: float, rate: float = ALPHA) -> float:
    """How many standard errors Student's interval reaches to each side, if it may miss the truth at this rate."""
    return -float(scipy.special.stdtrit(df, rate / 2))


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval. The bounds are infinite where the deals are too few to give one."""

    value: float
    low: float
    high: float
    error: float  # the standard error
    deals: int
    luck: float = 0.0  # for a paired difference, the chance that all the deals that differ would go one way
    formula: Reach | None = field(default=None, compare=False, repr=False)

    @classmethod
    def by(cls, formula: Reach, value: float, error: float, deals: int, luck: float = 0.0) -> "Estimate":
        """An estimate whose intervals all come from this formula."""
        down, up = formula(ALPHA)
        return cls(value, value - down, value + up, error, deals, luck, formula)

    @classmethod
    def student(cls, value: float, error: float, deals: int, luck: float = 0.0) -> "Estimate":
        """An estimate with Student's interval."""
        reach = critical(deals - 1) * error if deals > 1 else math.inf
        return cls(value, value - reach, value + reach, error, deals, luck)

    def reach(self, rate: float) -> tuple[float, float]:
        """How far the interval goes below and above the value. Without a formula it grows as Student's does."""
        if self.formula:
            return self.formula(rate)
        factor = critical(self.deals - 1, rate) / critical(self.deals - 1) if self.deals > 1 else 1.0
        return factor * (self.value - self.low), factor * (self.high - self.value)

    def interval(self, rate: float) -> Interval:
        """The interval that misses the truth with this chance."""
        if rate == ALPHA:
            return self.low, self.high
        down, up = self.reach(rate)
        return self.value - down, self.value + up

    def holds_zero(self, rate: float = ALPHA) -> bool:
        low, high = self.interval(rate)
        return low <= 0 <= high

    def scaled(self, factor: float) -> "Estimate":
        """The same estimate in another unit."""
        return combined([(factor, self)])


NOTHING_COUNTED = Estimate(math.nan, -math.inf, math.inf, math.inf, 0)


def combined(terms: Sequence[tuple[float, Estimate]], plus: float = 0.0) -> Estimate:
    """A weighted sum of estimates that share no deal, plus a constant.

    Each bound is built from the terms' own bounds on that side (Newcombe's method), so the sum of rare or skewed
    figures is as honest as they are.
    """
    terms = [(weight, each) for weight, each in terms if weight] or terms

    def formula(rate: float) -> tuple[float, float]:
        downs, ups = [], []
        for weight, each in terms:
            down, up = each.reach(rate)
            downs.append(weight * (down if weight > 0 else up))
            ups.append(weight * (up if weight > 0 else down))
        return math.hypot(*downs), math.hypot(*ups)

    value = sum(weight * each.value for weight, each in terms) + plus
    error = math.hypot(*(weight * each.error for weight, each in terms))
    deals, luck = min(each.deals for _, each in terms), max(each.luck for _, each in terms)
    return Estimate.by(formula, value, error, deals, luck)


def beside(share: Estimate, fair: float) -> Estimate:
    """A share minus a known one, such as the fair share. It has the share's own interval, moved along."""
    return combined([(1, share)], -fair)
