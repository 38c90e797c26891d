"""Statistics that know no game: ratios summed by deal, their intervals, and every verdict that those support."""

from chronosim.stats.intervals import ALPHA, Estimate, apart, beside
from chronosim.stats.leaps import Leap, leap
from chronosim.stats.pairing import Pairing
from chronosim.stats.ratings import BLOCKS, Ratings
from chronosim.stats.sample import FEWEST_DEALS, Measure, Sample, measures_of
from chronosim.stats.student import critical
from chronosim.stats.tally import Array, DealSums, Tally, shared
from chronosim.stats.verdicts import (
    Call,
    Judgement,
    Question,
    Verdict,
    bound_rate,
    claim_rate,
    growth_needed,
    judge,
    together,
    within,
    worst,
)

__all__ = [
    "ALPHA",
    "BLOCKS",
    "FEWEST_DEALS",
    "Array",
    "Call",
    "DealSums",
    "Estimate",
    "Judgement",
    "Leap",
    "Measure",
    "Pairing",
    "Question",
    "Ratings",
    "Sample",
    "Tally",
    "Verdict",
    "apart",
    "beside",
    "bound_rate",
    "claim_rate",
    "critical",
    "growth_needed",
    "judge",
    "leap",
    "measures_of",
    "shared",
    "together",
    "within",
    "worst",
]
