"""Targets, and what games say about them, in words. Both `check` and `tune` speak this way."""

import math
from dataclasses import replace

from chronosim.metrics import SHARE, Condition, Evidence, Metric, Verdict, amount, digits, number, scale
from chronosim.report.wording import listed


def about(games: int) -> str:
    """A number of games, rounded up to two digits."""
    unit = 10 ** max(0, len(str(games)) - 2)
    return f"{-(-games // unit) * unit:,}"


def shown_as(condition: Condition) -> Metric:
    """The unit of a condition's quantity: the metric's own, or a distance from the average."""
    if not condition.across:
        return condition.metric
    return replace(
        condition.metric, signed=True, plus=True, unit=SHARE if condition.relative else condition.metric.unit
    )


def limits_text(condition: Condition) -> str:
    """`22% to 28%`, `at most 9`, `within 10% of the average over 2, 3 and 4 players`."""
    metric = shown_as(condition)
    low, high = (f"{limit * scale(metric):.4g}{'%' * metric.share}" for limit in (condition.low, condition.high))
    if condition.across:
        width = high.replace("%", " points") if not condition.relative else high
        return f"within {width} of its average over {listed(condition.across)} players"
    if math.isinf(condition.low):
        return "any value" if math.isinf(condition.high) else f"at most {high}"
    return f"at least {low}" if math.isinf(condition.high) else f"{low} to {high}"


def evidence_texts(finding: Evidence) -> tuple[str, str]:
    """The quantity and its interval."""
    metric = shown_as(finding.condition)
    if math.isnan(finding.value):
        return "not seen", "nothing to count"
    if math.isinf(finding.high - finding.low):
        return amount(metric, finding.value), "too few games"
    places = digits(metric, (finding.high - finding.low) / 4)
    low, high = (number(metric, bound, places, metric.plus) for bound in (finding.low, finding.high))
    value = amount(metric, finding.value, places)
    if finding.condition.across and not finding.condition.relative:
        value = value.replace("%", " points")
    return value, f"{low} to {high}"


def evidence_sentence(finding: Evidence) -> str:
    """`win_seat_0 is 31.2% (29.0 to 33.4); the target is 22% to 28%`."""
    condition, (value, interval) = finding.condition, evidence_texts(finding)
    is_ = f"{value} ({interval})" + (" from its average" if condition.across else "")
    return f"{condition.metric.name} is {is_}; the target is {limits_text(condition)}"


def verdict_word(finding: Evidence) -> str:
    if finding.verdict is Verdict.OPEN:
        return "undecided" if math.isnan(finding.value) else f"{'in' if finding.inside else 'out'}side, but undecided"
    return "met" if finding.verdict is Verdict.WITHIN else "missed"
