"""Where people play differently from the computer, judged from the handful of games that a table yields."""

import math
from typing import NamedTuple

from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import STYLE
from chronosim.metrics.two_runs import TwoRuns
from chronosim.stats import Answer, Estimate, Question, judge

HABITS = (*STYLE, "builds", "upgrades", "forest_share", "mountain_share", "margin")


class Habit(NamedTuple):
    metric: Metric
    people: float
    computer: float  # with the player counts in the same proportions
    answer: Answer  # about the people's value minus the computer's


def habits_of(both: TwoRuns, side: int) -> list[Habit]:
    """The largest difference in standard errors comes first. `side` is the place of the people's run."""
    names = [*HABITS, *(table["name"] for table in both.measures.study.metrics)]
    found = [each for name in names if (each := _pooled(both, side, name))]
    answers = judge([Question.difference(gap, metric.noticeable, gap.deals) for metric, _, gap in found])
    habits = [
        Habit(metric, people, people - gap.value, answer)
        for (metric, people, gap), answer in zip(found, answers, strict=True)
    ]
    return sorted(habits, key=lambda each: -abs(each.answer.estimate.value) / (each.answer.estimate.error or math.inf))


def _pooled(both: TwoRuns, side: int, name: str) -> tuple[Metric, float, Estimate] | None:
    """The people's value and its difference from the computer's, over all player counts.

    A few games can't show their own scatter, and may agree by chance. So they are taken to scatter at least as much
    as the computer's do.
    """
    measures, pair = both.measures, both.pairs[0]
    values = ([measures.value(arm, players, name) for arm in (pair[side], pair[1 - side])] for players in both.players)
    counted = [(ours, theirs) for ours, theirs in values if ours and theirs]
    games = sum(ours.deals for ours, _ in counted)
    if not games:
        return None
    people = gap = variance = 0.0
    for ours, theirs in counted:
        weight = ours.deals / games
        error = max(theirs.error * math.sqrt(theirs.deals / ours.deals), ours.error if ours.deals > 1 else 0.0)
        people += weight * ours.value
        gap += weight * (ours.value - theirs.value)
        variance += weight**2 * (error**2 + theirs.error**2)
    return measures.metrics[name], people, Estimate.student(gap, math.sqrt(variance), games)
