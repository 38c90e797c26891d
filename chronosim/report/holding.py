"""Whether a finding holds in each of a study's settings: its maps and its tables of strategies."""

from typing import NamedTuple

from chronosim.metrics import Comparison, Key
from chronosim.report.subject import Subject
from chronosim.studies import Arm

HOLDS, REVERSED, ABSENT, UNCLEAR = "holds", "reversed", "small or absent", "unclear"
MOST_NAMED = 6


class Standing(NamedTuple):
    arm: Arm
    status: str
    comparison: Comparison


def standings(subject: Subject, key: Key) -> list[Standing]:
    """The same comparison in every setting that has it, judged against this one."""
    measures = subject.measures
    found = measures.comparisons[key].estimate.value
    small = max(abs(found) / 2, min(abs(found), subject.metric(key.metric).noticeable))
    judged = []
    for arm in subject.in_settings(measures.arms[key.label]):
        if comparison := measures.comparisons.get(key._replace(label=arm.label)):
            if comparison.significant:
                status = HOLDS if comparison.estimate.value * found > 0 else REVERSED
            else:
                status = ABSENT if comparison.judgement.bound < small else UNCLEAR
            judged.append(Standing(arm, status, comparison))
    return judged


def holds(subject: Subject, key: Key) -> str:
    """A sentence on where a finding holds; none in a study of one setting."""
    judged = standings(subject, key)
    if len(judged) < 2:
        return ""
    kind = "variants" if subject.comparing else "settings"
    held = sum(each.status == HOLDS for each in judged)
    if held == len(judged):
        return f"Holds in {'both' if held == 2 else f'all {held}'} {kind}."
    sentences = [f"Holds in {held} of {len(judged)} {kind}."]
    for status, opening in (
        (REVERSED, "It is reversed"),
        (ABSENT, "It is small or absent"),
        (UNCLEAR, "Too few games to tell"),
    ):
        if names := [each.arm for each in judged if each.status == status]:
            more = f", and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
            sentences.append(f"{opening} with {subject.where(names[:MOST_NAMED])}{more}.")
    return " ".join(sentences)
