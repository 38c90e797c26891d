"""Whether a finding holds in other games: on a study's other maps and tables, or with its confirming player."""

from collections.abc import Sequence
from typing import NamedTuple

from chronosim.metrics import Key, Metric
from chronosim.report.subject import Subject
from chronosim.stats import Answer, Estimate
from chronosim.studies import Arm

HOLDS, REVERSED, ABSENT, UNCLEAR = "holds", "reversed", "small or absent", "unclear"
MOST_NAMED = 6


class Claim(NamedTuple):
    """A clear difference: `after` minus `before`, or without a `before` a win rate minus the fair share."""

    metric: Metric
    players: int
    before: Arm | None
    after: Arm
    estimate: Estimate

    @property
    def small(self) -> float:
        """In other games it is small if they rule out half of it, or a difference worth noticing."""
        found = abs(self.estimate.value)
        return max(found / 2, min(found, self.metric.noticeable))


class Standing(NamedTuple):
    arm: Arm
    status: str
    estimate: Estimate


def status(claim: Claim, estimate: Estimate, answer: Answer) -> str:
    """A claim, by the same difference in other games."""
    if answer.clear:
        return HOLDS if estimate.value * claim.estimate.value > 0 else REVERSED
    low, high = answer.ends
    return ABSENT if (high if claim.estimate.value > 0 else -low) < claim.small else UNCLEAR


def standings(subject: Subject, claim: Claim) -> list[Standing]:
    """The same comparison in every setting that has it."""
    measures, name, judged = subject.measures, claim.metric.name, []
    befores: Sequence[Arm] = subject.in_settings(claim.before) if claim.before else ()
    for place, arm in enumerate(subject.in_settings(claim.after)):
        if befores:
            comparison = measures.between(arm.label, befores[place].label, claim.players, name)
        else:
            comparison = measures.comparisons.get(Key("fair", arm.label, claim.players, name))
        if comparison:
            judged.append(Standing(arm, status(claim, comparison.estimate, comparison.answer), comparison.estimate))
    return judged


def holds(subject: Subject, claim: Claim, briefly: bool = False) -> str:
    """A sentence on where a finding holds; none in a study of one setting. Even a brief one says where it reverses."""
    judged = standings(subject, claim) if len(subject.settings) > 1 else []
    if len(judged) < 2:
        return ""
    held = sum(each.status == HOLDS for each in judged)
    if held == len(judged):
        return f"Holds in {'both' if held == 2 else f'all {held}'} settings."
    sentences = [f"Holds in {held} of {len(judged)} settings."]
    openings = {REVERSED: "It is reversed", ABSENT: "It is small or absent", UNCLEAR: "Too few games to tell"}
    for wanted, opening in openings.items():
        if (names := [each.arm for each in judged if each.status == wanted]) and (wanted == REVERSED or not briefly):
            more = f", and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
            sentences.append(f"{opening} with {subject.where(names[:MOST_NAMED])}{more}.")
    return " ".join(sentences)
