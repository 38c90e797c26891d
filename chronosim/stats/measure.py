"""The few numbers that a baseline stores of a metric, and how far later games have moved from them."""

import math
from typing import NamedTuple

from chronosim.stats.estimate import Estimate, combined, critical
from chronosim.stats.intervals import Ratio, level


class Measure(NamedTuple):
    value: float
    spread: float  # the standard deviation from one game to the next; infinite if the deals are too few to tell
    grain: float  # how far one event moves one game
    games: int
    deals: int  # those in which the metric had something to count

    def minus(self, was: "Measure", ratio: Ratio) -> Estimate:
        """The change from an earlier measure, on other deals."""
        change = combined([(1, self.estimate(ratio)), (-1, was.estimate(ratio))])

        def formula(rate: float) -> tuple[float, float]:
            # A few games can miss a rare event altogether, so they are never credited with less scatter than the
            # earlier ones showed, nor with less than a few unseen events would give.
            t, (down, up) = critical(max(change.deals - 1, 1), rate), change.reach(rate)
            least = t * math.sqrt(was.spread**2 * (1 / self.games + 1 / was.games) + (t * self.grain / self.games) ** 2)
            return max(down, least), max(up, least)

        return Estimate.by(formula, change.value, change.error, change.deals)

    def estimate(self, ratio: Ratio) -> Estimate:
        """With the interval that its kind of figure has."""
        if math.isinf(self.spread):
            return Estimate.student(self.value, math.inf, self.deals)
        variance, step = self.spread**2 / self.games, self.grain / self.games
        # How many deals had an event is not stored. This is how many would give such a value and such a variance.
        square = variance + self.value**2 / self.deals
        seen = square / step**2 if ratio.signed else self.value**2 / square if self.value else 0
        return level(ratio, self.value, variance * (self.deals - 1) / self.deals, self.deals, seen, step)

    def differs_by(self, fold: int, was: "Measure", rate: float) -> bool:
        """Whether one of two counts is certainly more than `fold` times the other. `rate` is the chance of an error."""
        less, more = sorted((was, self), key=lambda each: each.value)
        if more.value <= fold * less.value or math.isinf(was.spread + self.spread):
            return False
        # Events that come in heaps count as one for each heap.
        heap = max(max(each.grain, each.spread**2 / each.value) for each in (was, self) if each.value)
        # At that ratio the events would fall on the two sides in known proportions. This is Chernoff's bound on those.
        due = (less.value * less.games + more.value * more.games) / (less.games + fold * more.games)
        sides = ((less, due), (more, fold * due))
        surprise = sum(each.value * each.games * math.log(each.value / own) for each, own in sides if each.value)
        return surprise / heap > math.log(2 / rate)
