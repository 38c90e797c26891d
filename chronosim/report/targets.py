"""Targets, and what games say about them, in words. A report, `check` and `tune` all speak this way."""

import math
from dataclasses import replace

from chronosim.metrics import SHARE, Condition, Evidence, Metric, amount, digits, number, scale
from chronosim.report.wording import listed
from chronosim.stats import FEWEST_DEALS, Verdict, round_up

RESULTS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}


def about(games: int) -> str:
    """A number of games, rounded up to two digits."""
    return f"{round_up(games):,}"


def shown_as(condition: Condition) -> Metric:
    """The unit of a condition's quantity: the metric's own, or a distance from the average."""
    if not condition.across:
        return condition.metric
    unit = SHARE if condition.relative else condition.metric.unit
    return replace(condition.metric, signed=True, plus=True, unit=unit)


def limits_text(condition: Condition) -> str:
    """`22% to 28%`, `at most 9`, `within 10% of its average over 2, 3 and 4 players`."""
    metric, unit = shown_as(condition), _percent(condition)
    low, high = (f"{limit * scale(metric):.{3 if unit else 4}g}{unit}" for limit in (condition.low, condition.high))
    if condition.across:
        return f"within {high} of its average over {listed(condition.across)} players"
    if math.isinf(condition.low):
        return "any value" if math.isinf(condition.high) else f"at most {high}"
    return f"at least {low}" if math.isinf(condition.high) else f"{low} to {high}"


def evidence_texts(evidence: Evidence) -> tuple[str, str]:
    """The quantity and its interval."""
    metric, (low, high) = shown_as(evidence.condition), evidence.answer.ends
    if math.isnan(evidence.value):
        return "not seen", "nothing to count"
    if evidence.answer.estimate.deals < FEWEST_DEALS:
        return amount(metric, evidence.value).replace("%", _percent(evidence.condition)), "too few games"
    places = digits(metric, (high - low) / 4)
    value = amount(metric, evidence.value, places).replace("%", _percent(evidence.condition))
    return value, " to ".join(number(metric, bound, places, metric.plus) for bound in (low, high))


def _percent(condition: Condition) -> str:
    """What follows a share. Its distance from an average is in percentage points, unless that is relative."""
    if not shown_as(condition).share:
        return ""
    return " percentage points" if condition.across and not condition.relative else "%"
