"""Statistics that know no game: ratios summed by deal, their intervals, and the verdicts that those support."""

from chronosim.stats.intervals import ALPHA, Estimate, Ratio, apart, beside, holm
from chronosim.stats.leap import leaps
from chronosim.stats.pairing import Pairing
from chronosim.stats.ratings import BLOCKS, Ratings
from chronosim.stats.sample import Measure, Sample
from chronosim.stats.student import critical
from chronosim.stats.tally import Array, DealSums, Tally

__all__ = [
    "ALPHA",
    "BLOCKS",
    "Array",
    "DealSums",
    "Estimate",
    "Measure",
    "Pairing",
    "Ratings",
    "Ratio",
    "Sample",
    "Tally",
    "apart",
    "beside",
    "critical",
    "holm",
    "leaps",
]
