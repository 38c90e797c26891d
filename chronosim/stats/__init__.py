"""Statistics that know no game: ratios summed by deal, their intervals, and every verdict that those support."""

from chronosim.stats.estimate import ALPHA, NOTHING_COUNTED, Estimate, Interval, beside, combined, critical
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
