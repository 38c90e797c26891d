"""Rare events that all but stop, or start to happen.

Something that happens in one game in a hundred can vanish without moving by much of any tolerance. Yet a rule that has
gone dead is just what a designer wants to hear of, and counting the events shows it beyond doubt.
"""

import math
from enum import Enum

from chronosim.stats.sample import Measure

FOLD = 4
ALL_BUT = 20  # times as many events on one side as on the other


class Leap(Enum):
    FOURFOLD = "certainly more than fourfold"
    ONE_SIDED = "certainly a change, with next to no events on one side"


def leap(was: Measure, now: Measure, games: int, alpha: float) -> Leap | None:
    """What can be claimed of a metric that can't be negative. A claim is false with a chance of at most alpha.

    `games` may be more than were played, to ask whether playing on could show it.
    """
    (less, fewer), (more, others) = sorted([(was.value, was.games), (now.value, games)])
    if more <= FOLD * less or math.isinf(was.spread + now.spread):
        return None
    # Events that come in heaps count as one for each heap.
    heap = max(max(each.grain, each.spread**2 / each.value) for each in (was, now) if each.value)
    events = (less * fewer / heap, more * others / heap)

    def exceeds(fold: int) -> bool:
        """At that ratio the events fall on the two sides in known proportions. This is Chernoff's bound on those."""
        expected = [sum(events) * side / (fewer + fold * others) for side in (fewer, fold * others)]
        surprise = sum(seen * math.log(seen / due) for seen, due in zip(events, expected, strict=True) if seen)
        return surprise > math.log(2 / alpha)

    if exceeds(FOLD):
        return Leap.FOURFOLD
    return Leap.ONE_SIDED if more > ALL_BUT * less and exceeds(1) else None
