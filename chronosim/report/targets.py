"""Targets, and what games say about them, in words. A report, `check` and `tune` all speak this way."""

import math
from dataclasses import replace

from chronosim.metrics import SHARE, Condition, Evidence, Metric, scale, value_texts
from chronosim.report.wording import listed
from chronosim.stats import FEWEST_DEALS, Verdict

RESULTS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}


def shown_as(condition: Condition) -> Metric:
    """The unit of a condition's quantity: the metric's own, or a distance from the average."""
    if not condition.across:
        return condition.metric
    unit = SHARE if condition.relative else condition.metric.unit
    return replace(condition.metric, signed=True, plus=True, unit=unit, unit_of_change="")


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
    if math.isnan(evidence.value):
        return "not seen", "nothing to count"
    estimate, (low, high) = evidence.answer.estimate, evidence.answer.ends
    value, interval = value_texts(shown_as(evidence.condition), replace(estimate, low=low, high=high))
    value = value.replace("%", _percent(evidence.condition))
    return value, interval if estimate.deals >= FEWEST_DEALS else "too few games"


def _percent(condition: Condition) -> str:
    """What follows a share. Its distance from an average is in percentage points, unless that is relative."""
    if not shown_as(condition).share:
        return ""
    return " percentage points" if condition.across and not condition.relative else "%"
