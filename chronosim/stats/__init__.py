"""Statistics that know no game: ratios summed by deal, their intervals, and every verdict that those support."""

from chronosim.stats.estimate import ALPHA, NOTHING_COUNTED, Estimate, Interval, apart, beside, combined, critical
from chronosim.stats.intervals import one_way
from chronosim.stats.looks import GROWTH, PLANNED_LOOK, bound_rate, early_looks
from chronosim.stats.measure import Measure
from chronosim.stats.pairing import Pairing
from chronosim.stats.questions import (
    FEWEST_DEALS,
    NO_DIFFERENCE,
    Answer,
    Question,
    Verdict,
    judge,
    round_up,
    together,
)
from chronosim.stats.ratings import BLOCKS, Ratings
from chronosim.stats.tally import Array, DealSums, Tally, shared, summed

__all__ = [
    "ALPHA",
    "BLOCKS",
    "FEWEST_DEALS",
    "GROWTH",
    "NOTHING_COUNTED",
    "NO_DIFFERENCE",
    "PLANNED_LOOK",
    "Answer",
    "Array",
    "DealSums",
    "Estimate",
    "Interval",
    "Measure",
    "Pairing",
    "Question",
    "Ratings",
    "Tally",
    "Verdict",
    "apart",
    "beside",
    "bound_rate",
    "combined",
    "critical",
    "early_looks",
    "judge",
    "one_way",
    "round_up",
    "shared",
    "summed",
    "together",
]
