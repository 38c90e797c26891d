"""What is counted in games, and what those counts say about a study's variants and targets.

Each metric is declared once, in `registry`. `measure` turns a run into figures and verdicts; `check` and `tune` ask for
games by `Quota` and keep only their sums.
"""

from chronosim.metrics.catalogue import Catalogue, matches, matching, with_metrics
from chronosim.metrics.changes import change_size, changes_at, distance, unused
from chronosim.metrics.digest import Digest, anchor_of
from chronosim.metrics.games import WIN, Games
from chronosim.metrics.grid import PARTS, is_number
from chronosim.metrics.lineup import barred_from, lineup_name
from chronosim.metrics.luck import EXPLAINED, MIN_DEALS
from chronosim.metrics.measures import ACROSS_COUNTS, Comparison, Key, Leader, Measures, measure
from chronosim.metrics.metric import SHARE, Metric
from chronosim.metrics.numbers import amount, change, change_text, digits, number, places, scale, span, value_text
from chronosim.metrics.questions import Settling, next_games, open_questions, settling, with_questions
from chronosim.metrics.ranking import Advice, Leeway, Placing, Ranking, rank
from chronosim.metrics.registry import CLASHES, HEADLINE, METRICS, SOURCES, SPENDING, STYLE, free_cells
from chronosim.metrics.sampling import Matchup, Play, Quota, deals_of, linked, playing
from chronosim.metrics.targets.file import read_targets, refuse_percentage
from chronosim.metrics.targets.target import Condition, Evidence, Seen, deciding, judge_targets, span_of_miss
from chronosim.metrics.two_runs import TwoRuns
from chronosim.stats import Array, DealSums, Estimate, Pairing, Verdict

__all__ = [
    "ACROSS_COUNTS",
    "CLASHES",
    "EXPLAINED",
    "HEADLINE",
    "METRICS",
    "MIN_DEALS",
    "PARTS",
    "SHARE",
    "SOURCES",
    "SPENDING",
    "STYLE",
    "WIN",
    "Advice",
    "Array",
    "Catalogue",
    "Comparison",
    "Condition",
    "DealSums",
    "Digest",
    "Estimate",
    "Evidence",
    "Games",
    "Key",
    "Leader",
    "Leeway",
    "Matchup",
    "Measures",
    "Metric",
    "Pairing",
    "Placing",
    "Play",
    "Quota",
    "Ranking",
    "Seen",
    "Settling",
    "TwoRuns",
    "Verdict",
    "amount",
    "anchor_of",
    "barred_from",
    "change",
    "change_size",
    "change_text",
    "changes_at",
    "deals_of",
    "deciding",
    "digits",
    "distance",
    "free_cells",
    "is_number",
    "judge_targets",
    "lineup_name",
    "linked",
    "matches",
    "matching",
    "measure",
    "next_games",
    "number",
    "open_questions",
    "places",
    "playing",
    "rank",
    "read_targets",
    "refuse_percentage",
    "scale",
    "settling",
    "span",
    "span_of_miss",
    "unused",
    "value_text",
    "with_metrics",
    "with_questions",
]
