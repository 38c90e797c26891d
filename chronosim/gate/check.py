"""How a check reaches its verdicts: it asks a question of each metric and target, and plays on while any is open.

A metric's question is whether its move from the baseline lies within its tolerance. `stats.judge` answers it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from chronosim.metrics import Condition, Evidence, Metric, Play, Quota, Seen, deals_of
from chronosim.stats import (
    NO_DIFFERENCE,
    NOTHING_COUNTED,
    Answer,
    Leap,
    Measure,
    Question,
    Sample,
    Verdict,
    early_looks,
    judge,
    leap,
    until_decided,
)
from chronosim.studies import Playable

LEAPS = 0.1  # the share of the error rate that is kept for rare events that all but stop or start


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
        change = now.minus(self.was, self.metric) if now and self.was else NOTHING_COUNTED
        null = NO_DIFFERENCE if look == 0 and abs(change.value) > self.tolerance else None
        return Question(change, (-self.tolerance, self.tolerance), now.games if now else 0, look, error_rate, null)


@dataclass(frozen=True)
class Move:
    """What some games say about a guarded metric."""

    guard: Guard
    now: Measure | None
    answer: Answer
    leap: Leap | None  # one that is certain, or will be at the last look if it lasts

    @property
    def verdict(self) -> Verdict:
        if not (self.now or self.guard.was):
            return Verdict.WITHIN  # there was nothing to count, and there still is nothing
        if self.leap and not self.answer.clear:
            return Verdict.BEYOND if self.answer.question.look == 0 else Verdict.OPEN
        return self.answer.verdict

    @property
    def severity(self) -> float:
        """How many times its tolerance it has moved."""
        change = self.answer.estimate
        return 0.0 if math.isnan(change.value) else abs(change.value) / (self.guard.tolerance or change.error or 1)


class Look(NamedTuple):
    """What the games of one player count showed, once these deals had been added."""

    deals: range
    measures: Mapping[str, Measure]


class Stage:
    """One table at one player count, or at several that a target compares. Its games stop when all is decided.

    `first_deals` has, for each player count, the first deal that the baseline didn't play. `watched` metrics are
    counted though nothing is asked of them.
    """

    def __init__(
        self,
        table: Playable,
        games: int,
        first_deals: Mapping[int, int],
        guards: Sequence[Guard],
        conditions: Sequence[Condition],
        watched: Sequence[Metric] = (),
    ) -> None:
        self.table, self.games, self.guards, self.conditions = table, games, guards, conditions
        self._next_deals, self._first_deals = dict(first_deals), first_deals
        self.samples: dict[int, Sample[Metric]] = {}
        for players in first_deals:
            metrics = [guard.metric for guard in guards if guard.players == players]
            metrics += [condition.metric for condition in conditions if players in condition.counts]
            self.samples[players] = Sample(list({metric.name: metric for metric in (*metrics, *watched)}.values()))
        self.looks: dict[int, list[Look]] = {players: [] for players in first_deals}
        self.moves: list[Move] = []
        self.evidence: list[Evidence] = []

    @property
    def questions(self) -> int:
        return len(self.guards) + len(self.conditions)

    @property
    def findings(self) -> list[Evidence | Move]:
        return [*self.evidence, *self.moves]

    @property
    def is_open(self) -> bool:
        return not self.findings or any(each.verdict is Verdict.OPEN for each in self.findings)

    def quotas(self, games: int) -> list[Quota]:
        """The deals that bring each player count up to so many games."""
        ends = {n: first + deals_of(self.table, n, games) for n, first in self._first_deals.items()}
        return [Quota(self.table, n, range(self._next_deals[n], ends[n]), self.samples[n]) for n in ends]

    def look(self, games: int, rate_each: float) -> None:
        """Judge everything afresh, once the quotas for so many games are played."""
        for _, players, deals, sample in self.quotas(games):
            self.looks[players].append(Look(deals, sample.measures()))
            self._next_deals[players] = deals.stop
        look, rate = early_looks(self.games)[::-1].index(games), rate_each * self.questions * (1 - LEAPS)
        nows = [self.looks[guard.players][-1].measures.get(guard.metric.name) for guard in self.guards]
        seen = {players: Seen(sample.tally.estimates(), sample.games) for players, sample in self.samples.items()}
        questions = [guard.question(now, look, rate) for guard, now in zip(self.guards, nows, strict=True)]
        answers = judge([*questions, *(condition.question(seen, look, rate) for condition in self.conditions)])
        leaps = [self._leap(guard, now, rate_each * LEAPS) for guard, now in zip(self.guards, nows, strict=True)]
        self.moves = list(map(Move, self.guards, nows, answers, leaps))
        self.evidence = list(map(Evidence, self.conditions, answers[len(questions) :]))

    def _leap(self, guard: Guard, now: Measure | None, rate: float) -> Leap | None:
        if guard.may_leap or not (guard.was and now):
            return None
        return leap(guard.was, now, max(self.games, now.games), rate)


def check(stages: Sequence[Stage], error_rate: float, play: Play) -> None:
    """Play every stage until it is decided, or its games are spent.

    The error rate is divided beforehand among all the questions and looks. So the chance of any false alarm stays
    under it, however the metrics are related and whenever play stops.
    """
    rate_each = error_rate / sum(stage.questions for stage in stages)
    for planned in dict.fromkeys(stage.games for stage in stages):
        for going, games in until_decided(early_looks(planned), partial(_undecided, stages, planned)):
            play([quota for stage in going for quota in stage.quotas(games)])
            for stage in going:
                stage.look(games, rate_each)


def _undecided(stages: Sequence[Stage], planned: int) -> list[Stage]:
    return [stage for stage in stages if stage.games == planned and stage.is_open]
