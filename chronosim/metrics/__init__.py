"""What is counted in games, and what those counts say about a study's variants and targets.

Each metric is declared once, in `registry`. `Digest` and `Measures` turn a run into figures; `check` and `tune` ask for
games by `Quota` and keep only their sums.
"""

from chronosim.metrics.digest import COLUMNS, Digest, anchor_of
from chronosim.metrics.games import Games
from chronosim.metrics.grid import PARTS, is_number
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
    value_text,
)
from chronosim.metrics.registry import CLASHES, HEADLINE, METRICS, STYLE
from chronosim.metrics.sampling import Matchup, Play, Quota, deals_of, linked, metrics_of, playing
from chronosim.metrics.targets.file import matches, matching, metric_names, read_targets, refuse_percentage
from chronosim.metrics.targets.target import Condition, Estimates, Evidence, Verdict, find
from chronosim.metrics.verdicts import bound, games_needed, size
from chronosim.stats import Array, DealSums, Estimate, Pairing

__all__ = [
    "ACROSS_COUNTS",
    "CLASHES",
    "COLUMNS",
    "EXPLAINED",
    "HEADLINE",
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
    "Evidence",
    "Games",
    "Key",
    "Matchup",
    "Measures",
    "Metric",
    "Pairing",
    "Play",
    "Quota",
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
    "value_text",
]
