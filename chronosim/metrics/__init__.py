"""What is counted in games, the intervals of those counts, and the verdicts that they support."""

from chronosim.metrics.digest import COLUMNS, Digest
from chronosim.metrics.games import Array, Games
from chronosim.metrics.grid import PARTS, is_number
from chronosim.metrics.intervals import ALPHA, Estimate
from chronosim.metrics.luck import EXPLAINED, MIN_DEALS
from chronosim.metrics.measures import ACROSS_COUNTS, Comparison, Key, Measures, free_cells
from chronosim.metrics.metric import SHARE, Metric
from chronosim.metrics.numbers import (
    amount,
    change,
    change_text,
    digits,
    number,
    places,
    scale,
    span,
    unit_of_change,
    value_text,
)
from chronosim.metrics.pairing import Pairing
from chronosim.metrics.ratings import anchor_of
from chronosim.metrics.registry import METRICS, STYLE, DealSums
from chronosim.metrics.sample import Measure, Order, Play, Sample, Table, deals_of, linked, metrics_of
from chronosim.metrics.sampling import playing
from chronosim.metrics.targets.file import matches, matching, metric_names, read_targets, refuse_percentage
from chronosim.metrics.targets.target import Condition, Estimates, Finding, Verdict, find
from chronosim.metrics.verdicts import bound, games_needed, size, worth_noticing

__all__ = [
    "ACROSS_COUNTS",
    "ALPHA",
    "COLUMNS",
    "EXPLAINED",
    "METRICS",
    "MIN_DEALS",
    "PARTS",
    "SHARE",
    "STYLE",
    "Array",
    "Comparison",
    "Condition",
    "DealSums",
    "Digest",
    "Estimate",
    "Estimates",
    "Finding",
    "Games",
    "Key",
    "Measure",
    "Measures",
    "Metric",
    "Order",
    "Pairing",
    "Play",
    "Sample",
    "Table",
    "Verdict",
    "amount",
    "anchor_of",
    "bound",
    "change",
    "change_text",
    "deals_of",
    "digits",
    "find",
    "free_cells",
    "games_needed",
    "is_number",
    "linked",
    "matches",
    "matching",
    "metric_names",
    "metrics_of",
    "number",
    "places",
    "playing",
    "read_targets",
    "refuse_percentage",
    "scale",
    "size",
    "span",
    "unit_of_change",
    "value_text",
    "worth_noticing",
]
