"""Rare events that all but stop, or start to happen.

Something that happens in one game in a hundred can vanish without moving by much of any tolerance. Yet a rule that has
gone dead is just what a designer wants to hear of, and counting the events shows it beyond doubt.
"""

import math

from chronosim.stats.sample import Measure

FOLD = 4


def leaps(was: Measure, now: Measure, games: int, alpha: float) -> bool:
    """Whether a metric that can't be negative has grown or shrunk fourfold, by more than chance explains.

    `games` may be more than were played, to ask whether playing on could show it. With no change, the chance of True
    is at most alpha.
    """
    less, more = sorted((was.value, now.value))
    if more <= FOLD * less or math.isinf(was.error + now.error):
        return False
    # Events that come in heaps count as one for each heap.
    heap = max(max(each.grain, each.spread**2 / each.value) for each in (was, now) if each.value)
    sides = [(was.value * was.games / heap, was.games), (now.value * games / heap, games)]
    rate = sum(events for events, _ in sides) / (was.games + games)
    # With no change the events fall on the two sides in proportion to their games. This is Chernoff's bound on that.
    surprise = sum(events * math.log(events / (rate * played)) for events, played in sides if events)
    return surprise > math.log(2 / alpha)
