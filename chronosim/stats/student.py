"""Student's t distribution. SciPy is only the tests' oracle, since importing it takes a second."""

import math
from functools import lru_cache
from statistics import NormalDist


def two_sided_p(t: float, df: float) -> float:
    """The chance of a t statistic at least this far from zero."""
    if t == 0:
        return 1.0
    if math.isinf(t):
        return 0.0
    a, x, rest = df / 2, df / (df + t * t), t * t / (df + t * t)
    log_beta = math.lgamma(a) + math.lgamma(0.5) - math.lgamma(a + 0.5)
    front = math.exp(a * math.log(x) - log_beta) * math.sqrt(rest)
    if x < (a + 1) / (a + 2.5):
        return front * _fraction(a, 0.5, x) / a
    return 1 - front * _fraction(0.5, a, rest) / 0.5


@lru_cache(maxsize=4096)
def critical(df: float, alpha: float = 0.05) -> float:
    """The t whose two-sided p is alpha."""
    low = -NormalDist().inv_cdf(alpha / 2)
    high = 2 * low
    while two_sided_p(high, df) > alpha:
        low, high = high, 2 * high
    while high - low > 1e-11 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, df) > alpha else (low, middle)
    return high


def _fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = d
    for m in range(1, 10_000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            c, d = 1 + term / c, 1 / (1 + term * d)
            value *= c * d
        if abs(c * d - 1) < 1e-14:
            break
    return value
