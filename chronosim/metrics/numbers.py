"""Figures as text, in their metric's unit, with no more digits than their interval supports."""

import math

from chronosim.metrics.metric import Metric
from chronosim.stats import Estimate


def scale(metric: Metric) -> int:
    """Shares are shown as percentages."""
    return 100 if metric.share else 1


def digits(metric: Metric, size: float) -> int:
    """The decimals that show a difference of this size."""
    size = abs(size) * scale(metric)
    if not 0 < size < math.inf:
        return 0 if size == 0 else 1
    return min(3, max(0, math.ceil(-math.log10(size / 3))))


def places(metric: Metric, estimate: Estimate) -> int:
    """The decimals that suit an estimate."""
    # Three digits are as many as anyone reads, however narrow the interval.
    size = min(abs(estimate.value), 1 - abs(estimate.value)) if metric.share else abs(estimate.value)
    reach = max((estimate.high - estimate.low) / 2, size / 50)
    # Whole écus would round a small effect's bound to 0, and stand out among their neighbours in a table.
    return max(digits(metric, reach), int(not metric.share and 0 < reach < 10))


def number(metric: Metric, value: float, decimals: int, signed: bool = False) -> str:
    """A bare number: `23.4` for a share of 0.234."""
    if math.isinf(value):
        return "\N{INFINITY}" if value > 0 else "\N{MINUS SIGN}\N{INFINITY}"
    rounded = round(value * scale(metric), decimals)
    if value == 0 or (metric.share and value == 1 and not signed):
        return f"{abs(value) * scale(metric):.0f}"
    sign = "\N{MINUS SIGN}" if rounded < 0 else "+" if signed and rounded else ""
    return f"{sign}{abs(rounded):,.{decimals}f}"


def amount(metric: Metric, value: float, decimals: int) -> str:
    """A value: `23.4%` or `41.2`."""
    return number(metric, value, decimals, metric.plus) + ("%" if metric.share else "")


def value_texts(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    """A value and its interval: `23.4%` and `21.0 to 25.9`."""
    decimals = places(metric, estimate)
    return amount(metric, estimate.value, decimals), _span(metric, estimate, decimals, metric.plus)


def change_texts(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    """A difference and its interval: `+3.1` and `+1.2 to +5.0`."""
    decimals = places(metric, estimate)
    return number(metric, estimate.value, decimals, signed=True), _span(metric, estimate, decimals, signed=True)


def _span(metric: Metric, estimate: Estimate, decimals: int, signed: bool) -> str:
    if estimate.deals < 2:
        return "no interval"
    return f"{number(metric, estimate.low, decimals, signed)} to {number(metric, estimate.high, decimals, signed)}"
