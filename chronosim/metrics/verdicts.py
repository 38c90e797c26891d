"""What a comparison lets us say: a real difference, none that matters, or too few games to tell."""

import math
from collections.abc import Iterable
from statistics import NormalDist

from chronosim.metrics.measures import Key, Measures
from chronosim.stats import ALPHA, Estimate

POWER = 0.8


def bound(estimates: Iterable[Estimate]) -> float:
    """A size that none of these differences exceeds.

    It needs no correction: if it is wrong, then the one interval of the largest true difference has missed.
    """
    return max(max(-estimate.low, estimate.high) for estimate in estimates)


def games_needed(measures: Measures, key: Key) -> int | None:
    """The games per variant and player count that would show a difference worth noticing 4 times in 5.

    None if there are too few deals even to estimate that.
    """
    comparison, normal = measures.comparisons[key], NormalDist()
    if not math.isfinite(comparison.estimate.error):
        return None
    games = measures.digest.games[key.label, key.players]
    z = normal.inv_cdf(POWER) - normal.inv_cdf(ALPHA / 2 / measures.tested[comparison.primary])
    needed = games * max(2.0, (z * comparison.estimate.error / measures.metrics[key.metric].noticeable) ** 2)
    unit: int = 10 ** max(0, int(math.log10(needed)) - 1)
    return math.ceil(needed / unit) * unit


def size(measures: Measures, key: Key) -> float:
    """An effect as a multiple of how much its metric varies from deal to deal, so that unlike metrics can be ranked."""
    sides = [
        measures.values[label, key.players][key.metric] for label in (key.label, measures.arms[key.label].baseline)
    ]
    spread = math.sqrt(sum(side.error**2 * side.deals for side in sides) / 2)
    effect = abs(measures.comparisons[key].estimate.value)
    return round(effect / max(spread, measures.metrics[key.metric].noticeable), 9)
