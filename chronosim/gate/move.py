"""A guarded metric, and how far it has moved from the baseline."""

import math
from dataclasses import dataclass

from chronosim.metrics import Metric
from chronosim.stats import NO_DIFFERENCE, Answer, Estimate, Leap, Measure, Question, Verdict

_NOTHING_COUNTED = Estimate(math.nan, -math.inf, math.inf, math.inf, 0)


@dataclass(frozen=True)
class Guard:
    """A metric that must stay near its value in the baseline."""

    metric: Metric
    players: int
    was: Measure | None  # None if the baseline's games had nothing to count
    tolerance: float
    may_leap: bool = True  # whether a fourfold change is allowed, while it is within the tolerance

    def question(self, now: Measure | None, look: int, error_rate: float) -> Question:
        """Has it stayed within its tolerance?

        While more games may come, it fails only if its whole interval is past the tolerance. At the last look, which
        is look 0, it is enough that the estimate is past the tolerance and that the move is more than chance.
        """
        change = now.minus(self.was, self.metric) if now and self.was else _NOTHING_COUNTED
        null = NO_DIFFERENCE if look == 0 and abs(change.value) > self.tolerance else None
        return Question(change, (-self.tolerance, self.tolerance), now.games if now else 0, look, error_rate, null)


@dataclass(frozen=True)
class Move:
    """What some games say about a guarded metric."""

    guard: Guard
    now: Measure | None
    answer: Answer
    leap: Leap | None = None  # one that is certain, or will be at the last look if it lasts

    @property
    def verdict(self) -> Verdict:
        if not (self.now or self.guard.was):
            return Verdict.WITHIN  # there was nothing to count, and there still is nothing
        if self.leap and not self.answer.clear:
            return Verdict.BEYOND if self.answer.question.look == 0 else Verdict.OPEN
        return self.answer.verdict

    @property
    def change(self) -> float:
        return self.answer.estimate.value

    @property
    def reach(self) -> float:
        return (self.answer.ends[1] - self.answer.ends[0]) / 2

    @property
    def hidden(self) -> float:
        return self.answer.bound

    @property
    def games_needed(self) -> int | None:
        return self.answer.games_needed
