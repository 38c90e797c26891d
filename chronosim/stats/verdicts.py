"""Every verdict: whether a value lies within limits, and whether a difference is real, small or still open.

Games may be added after a verdict has been seen, so the error rate is shared out among the looks beforehand. What is
judged at `look` 0, 1, 2 and so on then keeps that rate, whatever made anyone go on or stop.
"""

import math
from collections.abc import Iterable, Sequence
from enum import Enum
from statistics import NormalDist
from typing import NamedTuple

from chronosim.stats.intervals import ALPHA, Estimate
from chronosim.stats.student import critical

FIRST_LOOK = 0.8  # its share of the error rate
LATER_LOOK = 0.25  # its share of what the looks before it have left
POWER = 0.8

Interval = tuple[float, float]


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"


def within(limits: Interval, to_pass: Interval, to_fail: Interval) -> Verdict:
    """Passed if one interval lies inside the limits, and failed if another lies outside them.

    One failure fails a whole set, so that interval is widened for their number. A set passes only if all of it does,
    which needs no such correction.
    """
    if limits[0] <= to_pass[0] and to_pass[1] <= limits[1]:
        return Verdict.PASSED
    return Verdict.FAILED if to_fail[1] < limits[0] or to_fail[0] > limits[1] else Verdict.UNDECIDED


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    seen = set(verdicts)
    return next((verdict for verdict in (Verdict.FAILED, Verdict.UNDECIDED) if verdict in seen), Verdict.PASSED)


def claim_rate(look: int) -> float:
    """The chance of a false claim that this look may take. Over all looks these add up to ALPHA."""
    return ALPHA * (FIRST_LOOK if look == 0 else (1 - FIRST_LOOK) * _later(look))


def bound_rate(look: int) -> float:
    """The two-sided rate of an interval that bounds a value. Only one side can err, so these add up to ALPHA too."""
    return ALPHA * (1 if look == 0 else _later(look))


def _later(look: int) -> float:
    return LATER_LOOK * (1 - LATER_LOOK) ** (look - 1)


class Call(Enum):
    CLEAR = "clear"
    SMALL = "no sizeable effect"
    OPEN = "too few games"


class Question(NamedTuple):
    """Is there a difference, and can it be as large as `noticeable`?"""

    estimate: Estimate
    noticeable: float
    look: int = 0


class Judgement(NamedTuple):
    call: Call
    ends: Interval  # between which the difference lies
    final: bool  # the call stands whatever more games do to the rest of its family

    @property
    def clear(self) -> bool:
        return self.call is Call.CLEAR

    @property
    def bound(self) -> float:
        """A size that the difference doesn't exceed."""
        return max(-self.ends[0], self.ends[1])


def judge(family: Sequence[Question]) -> list[Judgement]:
    """The chance that any difference is falsely called clear, at any look, is at most ALPHA."""
    ps = [each.estimate.p * ALPHA / claim_rate(each.look) for each in family]
    judgements = []
    for (estimate, noticeable, look), p, stands in zip(family, ps, holm(ps), strict=True):
        ends = _widened(estimate, look)
        small = within((-noticeable, noticeable), ends, ends) is Verdict.PASSED
        clear = stands and not estimate.low <= 0 <= estimate.high
        call = Call.CLEAR if clear else Call.SMALL if small else Call.OPEN
        judgements.append(Judgement(call, ends, small or (clear and p <= ALPHA / len(ps))))
    return judgements


def together(judgements: Iterable[Judgement]) -> Call:
    """Of several differences: clear if any is, and small if all are."""
    calls = {each.call for each in judgements}
    return next((call for call in (Call.CLEAR, Call.OPEN) if call in calls), Call.SMALL)


def holm(ps: Sequence[float]) -> list[bool]:
    """Which of a family of comparisons stand, so that any false claim among them has a chance of at most ALPHA."""
    stands = [False] * len(ps)
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        if ps[place] > ALPHA / (len(ps) - rank):
            break
        stands[place] = True
    return stands


def growth_needed(question: Question, family: int) -> float:
    """How many times the deals would show a noticeable difference at the next look, 4 times in 5."""
    rate, normal, estimate = claim_rate(question.look + 1) / max(family, 1), NormalDist(), question.estimate
    z = normal.inv_cdf(POWER) - normal.inv_cdf(rate / 2)
    # However large the difference, it takes so many deals to rule out that they all went one way by luck.
    fewest = (1 - math.log2(rate)) / max(estimate.deals, 1)
    return max((z * estimate.error / question.noticeable) ** 2, fewest)


def _widened(estimate: Estimate, look: int) -> Interval:
    if look == 0 or estimate.deals < 2:
        return estimate.low, estimate.high
    factor, value = critical(estimate.deals - 1, bound_rate(look)) / critical(estimate.deals - 1), estimate.value
    return value - factor * (value - estimate.low), value + factor * (estimate.high - value)
