"""The one way to ask a statistical question: does a quantity lie within its limits, or beyond them?

A report asks it of each difference, a study of each target, `check` of each metric's drift, and `train` of its match.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from chronosim.stats.estimate import ALPHA, Estimate, Interval, critical
from chronosim.stats.looks import GROWTH, bound_rate, claim_share

FEWEST_DEALS = 10  # with fewer, a metric's scatter is too uncertain to judge it by
POWER = 0.8  # how often the games that a question is said to need will decide it
NO_DIFFERENCE = (0.0, 0.0)


class Verdict(Enum):
    WITHIN = "within"  # a target is met, or a difference is too small to matter
    BEYOND = "beyond"  # a target is missed, or a difference is more than chance
    OPEN = "open"  # the games are too few to say either

    @property
    def severity(self) -> int:
        return ("within", "open", "beyond").index(self.value)


@dataclass(frozen=True, slots=True)
class Question:
    """The verdict is BEYOND if the games rule out all of `null`, or else WITHIN if the interval is inside `limits`.

    `null` is the null hypothesis. For a target it is the same as the limits, and for a difference it is just 0.
    """

    estimate: Estimate
    limits: Interval
    games: int = 0  # how many games the estimate is from
    look: int = 0  # see stats/looks.py
    error_rate: float = ALPHA  # the chance of any false BEYOND in its family, over all the looks
    null: Interval | None = None  # by default, the limits

    @classmethod
    def difference(cls, estimate: Estimate, noticeable: float, games: int = 0, look: int = 0) -> "Question":
        """Is there a difference, and if none is clear, is a noticeable one ruled out?"""
        return cls(estimate, (-noticeable, noticeable), games, look, null=NO_DIFFERENCE)

    def claim_rate(self, family: int, later: int = 0) -> float:
        """Its part of the error rate as one of `family` questions, at this look or so many looks `later`."""
        return self.error_rate * claim_share(self.look + later) / family

    def rules_out_null(self, family: int) -> bool:
        rate, (least, most) = self.claim_rate(family), self.null or self.limits
        if self.estimate.deals < FEWEST_DEALS or self.estimate.luck > rate:
            return False
        low, high = self.estimate.interval(min(rate, ALPHA))
        return high < least or low > most


@dataclass(frozen=True, slots=True)
class Answer:
    question: Question
    verdict: Verdict
    ends: Interval  # between which the quantity lies: the 95% interval at look 0, and a wider one at any other
    family: int = 1  # how many questions were judged together

    @property
    def estimate(self) -> Estimate:
        return self.question.estimate

    @property
    def clear(self) -> bool:
        return self.verdict is Verdict.BEYOND

    @property
    def bound(self) -> float:
        """The largest absolute value in the interval."""
        return max(-self.ends[0], self.ends[1])

    @property
    def claimed(self) -> Interval:
        """The wider interval that allows for the whole family. It is BEYOND for certain if this misses its null."""
        return self.estimate.interval(min(self.question.claim_rate(self.family), ALPHA))

    @property
    def games_needed(self) -> int | None:
        """About how many games in all would decide it, 4 times in 5. None if the games so far can't tell."""
        question, estimate = self.question, self.estimate
        (low, high), value = question.limits, estimate.value
        # An estimate may be near a limit by chance, so it is given at least a standard error of room.
        room = max(min(abs(value - low), abs(value - high)), min(estimate.error, (high - low) / 2))
        rate = question.claim_rate(self.family, later=1)
        if question.null:
            room = high  # the games must be enough to show a difference of the size that matters
        elif low <= value <= high:
            rate = bound_rate(question.look + 1)
        if not 0 < room < math.inf or math.isinf(estimate.error):
            return None
        # Scatter shrinks with the root of the games, and the allowance for unseen events with the games themselves.
        scatter = (critical(math.inf, rate) + critical(math.inf, 2 * (1 - POWER))) * estimate.error
        unseen = max(0.0, max(estimate.reach(ALPHA)) - critical(estimate.deals - 1) * estimate.error)
        growth = ((scatter + math.sqrt(scatter**2 + 4 * unseen * room)) / (2 * room)) ** 2
        # However large a difference is, it takes so many deals to rule out that they all went one way by luck.
        fewest = max(FEWEST_DEALS, 1 - math.log2(rate))
        return round_up(question.games * max(growth, fewest / estimate.deals, GROWTH))


def judge(family: Sequence[Question]) -> list[Answer]:
    """Answer some questions, so that the chance of any false BEYOND among them is at most their error rate.

    The rate is divided equally, and each question that is found BEYOND hands its part on to the others (Holm's method).
    WITHIN needs no correction: if any quantity is beyond its limits, all can pass only when its own interval misses.
    """
    beyond: set[int] = set()
    suspects = {place for place, question in enumerate(family) if question.rules_out_null(1)}
    while found := {place for place in suspects - beyond if family[place].rules_out_null(len(family) - len(beyond))}:
        beyond |= found
    answers = []
    for place, question in enumerate(family):
        ends = question.estimate.interval(bound_rate(question.look))
        confined = question.limits[0] <= ends[0] and ends[1] <= question.limits[1]
        verdict = Verdict.WITHIN if confined and question.estimate.deals >= FEWEST_DEALS else Verdict.OPEN
        answers.append(Answer(question, Verdict.BEYOND if place in beyond else verdict, ends, len(family)))
    return answers


def together(verdicts: Iterable[Verdict]) -> Verdict:
    """Of several questions: BEYOND if any is, and WITHIN if all are."""
    return max(verdicts, key=lambda verdict: verdict.severity, default=Verdict.WITHIN)


def round_up(games: float) -> int:
    """A number of games, to two digits."""
    unit: int = 10 ** max(0, len(str(math.ceil(games))) - 2)
    return math.ceil(games / unit) * unit
