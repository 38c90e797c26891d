"""What a check asks of one table's games: whether each target is met, and whether each metric has stayed as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from chronosim.metrics import Condition, Evidence, Metric, Sample
from chronosim.stats import (
    NO_DIFFERENCE,
    NOTHING_COUNTED,
    PLANNED_LOOK,
    Answer,
    Measure,
    Question,
    Verdict,
    early_looks,
    judge,
)

LEAP_SHARE = 0.1  # the share of the error rate that is kept for leaps; see `Guard.has_leapt`
LEAP_FACTOR = 4  # a metric leaps if it grows or shrinks by this factor
VANISHING_FACTOR = 20  # beyond this factor, an event has all but stopped or started


class Guard(NamedTuple):
    """A metric that must stay near its value in the baseline."""

    metric: Metric
    players: int
    was: Measure | None  # None if the baseline's games had nothing to count
    tolerance: float
    may_leap: bool = True  # whether even a leap is allowed, as long as it stays within the tolerance

    def question(self, now: Measure | None, look: int, error_rate: float) -> Question:
        """Has it stayed within its tolerance?

        While more games may come, it fails only if its whole interval is past the tolerance. At the planned look,
        which comes last, it is enough that the estimate is past the tolerance and that the drift is more than chance.
        """
        change = now.minus(self.was, self.metric) if now and self.was else NOTHING_COUNTED
        null = NO_DIFFERENCE if look == PLANNED_LOOK and abs(change.value) > self.tolerance else None
        return Question(change, (-self.tolerance, self.tolerance), now.games if now else 0, look, error_rate, null)

    def has_leapt(self, now: Measure | None, games: int, error_rate: float) -> bool:
        """Would so many games show that it has changed fourfold, or that it has all but stopped or started?

        What happens in one game in a hundred can vanish without moving by much of any tolerance. Yet a rule that has
        gone dead is just what a designer wants to hear of.
        """
        if self.may_leap or not (self.was and now):
            return False
        less, more = sorted((self.was.value, now.value))
        fold = 1 if more > VANISHING_FACTOR * less else LEAP_FACTOR
        return now._replace(games=max(games, now.games)).differs_by(fold, self.was, error_rate)


class Drift(NamedTuple):
    """How far a guarded metric is from its baseline, as far as some games can tell."""

    guard: Guard
    now: Measure | None
    answer: Answer
    leapt: bool  # whether the planned number of games would show a leap, if they went on like these

    @property
    def verdict(self) -> Verdict:
        if not (self.now or self.guard.was):
            return Verdict.WITHIN  # there was nothing to count, and there still is nothing
        if self.leapt and not self.answer.clear:
            return Verdict.BEYOND if self.answer.question.look == PLANNED_LOOK else Verdict.OPEN
        return self.answer.verdict

    @property
    def rank(self) -> tuple[bool, float]:
        """What drifts are sorted by: the primary metrics come first, and then the largest drifts, in tolerances."""
        change = self.answer.estimate
        size = abs(change.value) / (self.guard.tolerance or change.error or 1) if change.deals else 0.0
        return not self.guard.metric.primary, -size


@dataclass
class Stage:
    """One table at one player count, or at several that a target compares. Its games stop when all is decided."""

    label: str
    games: int  # at most, at each player count
    samples: dict[int, Sample]
    guards: Sequence[Guard]
    conditions: Sequence[Condition]
    history: dict[int, dict[int, dict[str, Measure]]] = field(default_factory=dict)  # by games, players and metric
    findings: Sequence[Evidence | Drift] = ()

    @property
    def questions(self) -> int:
        return len(self.guards) + len(self.conditions)

    @property
    def is_open(self) -> bool:
        return not self.findings or any(each.verdict is Verdict.OPEN for each in self.findings)

    def look(self, games: int, question_rate: float) -> None:
        """Judge everything afresh after so many games. `question_rate` is each question's part of the error rate."""
        look = early_looks(self.games)[::-1].index(games)  # early looks count down to the planned one
        rate = question_rate * self.questions * (1 - LEAP_SHARE)
        measures = self.history[games] = {players: sample.measures() for players, sample in self.samples.items()}
        seen = {players: sample.seen() for players, sample in self.samples.items()}
        guarded = [(guard, measures[guard.players].get(guard.metric.name)) for guard in self.guards]
        questions = [condition.question(seen, look, rate) for condition in self.conditions]
        answers = judge([*questions, *(guard.question(now, look, rate) for guard, now in guarded)])
        drifts = (
            Drift(guard, now, answer, guard.has_leapt(now, self.games, question_rate * LEAP_SHARE))
            for (guard, now), answer in zip(guarded, answers[len(questions) :], strict=True)
        )
        self.findings = [*map(Evidence, self.conditions, answers), *drifts]
