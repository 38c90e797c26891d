"""The steps of a varied number: where more of it stops mattering."""

import math
from collections.abc import Sequence

from chronosim.report.answer.confirmation import Confirmation
from chronosim.report.answer.effects import MOVES, Effect, course, effects_of
from chronosim.report.answer.lines import Line
from chronosim.report.changes import Change
from chronosim.report.subject import Subject
from chronosim.report.wording import few, listed, small, word
from chronosim.studies import Arm

STEADY = 0.75  # of the average effect of a step


def last_that_matters(subject: Subject, change: Change) -> int:
    """The place of the first value beyond which no sizeable effect is clear, nor one that keeps up the pace of one."""
    effects = effects_of(subject, change)

    def pace(effect: Effect) -> float:
        return abs(effect.estimate.value) / change.width(effect.before, effect.after)

    whole_way = (each for each in effects if (each.before, each.after) == (change.arms[0], change.arms[-1]))
    paces = {each.metric: STEADY * pace(each) for each in whole_way if each.sizeable}
    going = (each for each in effects if each.sizeable or pace(each) >= paces.get(each.metric, math.inf))
    return max((change.arms.index(each.before) for each in going), default=-1) + 1


def plateau(subject: Subject, change: Change) -> int | None:
    """The place of the value beyond which the games rule out any sizeable effect on a primary metric."""
    last = last_that_matters(subject, change)
    return last if last < len(change.values) - 1 and not _unbounded(subject, change, last) else None


def beyond(subject: Subject, change: Change, last: int) -> tuple[str, str]:
    """What the values past this one do, and what the games leave open about them."""
    values = list(map(word, change.values))
    if last == len(values) - 1:
        return f"it still matters from {values[-2]} to {values[-1]}", ""
    more = f"more than {values[last]}" if last else f"going from {values[0]} to {values[-1]}"
    if unbounded := _unbounded(subject, change, last):
        return f"{more} shows no sizeable effect", f"An effect on {few(unbounded, 3, 'or')} is not ruled out."
    return f"{more} does almost nothing", ""


def levels_off(line: Line, last: int, confirmation: Confirmation) -> str:
    """What the confirming player saw of the first step that doesn't matter, if it has played that."""
    change = line.change
    before, after = change.arms[last : last + 2]
    seen = [(e.metric, confirmation.between(before, after, change.players, e.metric.name)) for e in line.effects]
    found = [(metric, each) for metric, each in seen if each and metric.primary]
    step = f"from {word(change.values[last])} to {word(change.values[last + 1])}"
    if moved := [small(m.title) for m, each in found if each.clear and abs(each.estimate.value) >= m.noticeable]:
        return f"But with {confirmation.player}, the step {step} still moves {listed(moved)}."
    level = [small(metric.title) for metric, each in found if each.answer.bound <= metric.noticeable]
    return f"Confirmed as nearly level {step}: {listed(level)}." if level else ""


def course_over(subject: Subject, change: Change, effect: Effect, arms: Sequence[Arm]) -> str:
    """An effect that is clear only over several steps is told over just those."""
    text = course(subject, effect, arms)
    if MOVES in text:
        return text
    ends = (word(change.values[change.arms.index(arm)]) for arm in (effect.before, effect.after))
    return f"{course(subject, effect)} from {' to '.join(ends)}"


def _unbounded(subject: Subject, change: Change, start: int) -> list[str]:
    """The topics that may move by more than is worth noticing, from this value on."""
    return [
        topic
        for topic, names in subject.topics.items()
        if (keys := subject.keys_between(change.pairs(start), change.players, names))
        and subject.measures.bound(keys) > subject.metric(names[0]).noticeable
    ]
