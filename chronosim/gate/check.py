"""The balance check: play in batches, until every metric and target is decided or the study's games are spent.

The chance of a false alarm is shared out beforehand among all questions and looks, so it holds however the metrics
are related and whenever play stops. A pass needs every question to pass, so its error is shared among the looks alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from chronosim.gate.move import Guard, Move
from chronosim.metrics import Condition, Evidence, Metric, Play, Quota, Seen, deals_of, linked
from chronosim.stats import Measure, Sample, Verdict, early_looks, judge, leap
from chronosim.studies import Playable

LEAPS = 0.1  # their share of the error rate


@dataclass(frozen=True)
class Questions:
    """A variant, and everything that is asked of it."""

    table: Playable
    guards: Sequence[Guard]
    conditions: Sequence[Condition]
    first_deal: Mapping[int, int]  # by player count, the first that the baseline didn't play
    games: int  # at most, at each player count
    watched: Mapping[int, Sequence[Metric]] = field(default_factory=dict)  # counted, though nothing is asked of them


@dataclass(frozen=True)
class Look:
    """What the games of one player count showed, up to these deals."""

    players: int
    deals: range  # those added since the look before
    measures: Mapping[str, Measure]


@dataclass(frozen=True)
class Result:
    """The last word on one variant."""

    table: Playable
    moves: list[Move]
    findings: list[Evidence]
    games: dict[int, int]  # played, by player count
    looks: list[Look]

    @property
    def answers(self) -> list[Move | Evidence]:
        return [*self.findings, *self.moves]


class _Stage:
    """Player counts of one variant that stop together, because a target compares them."""

    def __init__(self, asked: Questions, counts: Sequence[int], alpha: float) -> None:
        self.asked = asked
        self.alpha = alpha  # each question's, over all the looks
        self.guards = [guard for guard in asked.guards if guard.players in counts]
        self.conditions = [condition for condition in asked.conditions if condition.players in counts]
        self.samples = {}
        for players in counts:
            metrics = [guard.metric for guard in self.guards if guard.players == players]
            metrics += [condition.metric for condition in self.conditions if players in condition.counts]
            by_name = {metric.name: metric for metric in (*metrics, *asked.watched.get(players, ()))}
            self.samples[players] = Sample(list(by_name.values()))
        self.moves: list[Move] = []
        self.findings: list[Evidence] = []
        self.looks: list[Look] = []
        self._left, self._played = early_looks(asked.games), 0

    def quotas(self) -> list[Quota]:
        table, quotas = self.asked.table, []
        for players, sample in self.samples.items():
            ends = (self._played, self._left[0])
            start, stop = (self.asked.first_deal[players] + deals_of(table, players, games) for games in ends)
            quotas.append(Quota(table, players, range(start, stop), sample))
        return quotas

    def look(self) -> bool:
        """Judge everything afresh, and say whether to stop."""
        measures = {players: sample.measures() for players, sample in self.samples.items()}
        self.looks += [Look(quota.players, quota.deals, measures[quota.players]) for quota in self.quotas()]
        self._played = self._left.pop(0)
        look, last = len(self._left), not self._left
        rate = self.alpha * (1 - LEAPS) * (len(self.guards) + len(self.conditions))
        seen = {players: Seen(sample.tally.estimates(), sample.games) for players, sample in self.samples.items()}
        nows = [measures[guard.players].get(guard.metric.name) for guard in self.guards]
        asked = [guard.question(now, look, rate) for guard, now in zip(self.guards, nows, strict=True)]
        found = judge([*asked, *(condition.question(seen, look, rate) for condition in self.conditions)])
        self.findings = list(map(Evidence, self.conditions, found[len(asked) :]))
        self.moves = []
        for guard, now, answer in zip(self.guards, nows, found, strict=False):
            leapt = None
            if guard.was and now and not guard.may_leap:
                leapt = leap(guard.was, now, max(self.asked.games, now.games), self.alpha * LEAPS)
            self.moves.append(Move(guard, now, answer, leapt))
        answers: list[Move | Evidence] = [*self.moves, *self.findings]
        return last or all(answer.verdict is not Verdict.OPEN for answer in answers)


def check(variants: Sequence[Questions], alpha: float, play: Play) -> Iterator[list[Result]]:
    """What is known after each look. `alpha` is each question's chance of a false alarm."""
    stages = [[_Stage(asked, counts, alpha) for counts in linked(_counts_asked(asked))] for asked in variants]
    waiting = [stage for own in stages for stage in own]
    while waiting:
        play([quota for stage in waiting for quota in stage.quotas()])
        waiting = [stage for stage in waiting if not stage.look()]
        yield list(map(_result, variants, stages))


def share_of(error_rate: float, variants: Sequence[Questions]) -> float:
    return error_rate / sum(len(asked.guards) + len(asked.conditions) for asked in variants)


def _result(asked: Questions, stages: Sequence[_Stage]) -> Result:
    return Result(
        asked.table,
        [move for stage in stages for move in stage.moves],
        [finding for stage in stages for finding in stage.findings],
        {players: sample.games for stage in stages for players, sample in stage.samples.items()},
        [look for stage in stages for look in stage.looks],
    )


def _counts_asked(asked: Questions) -> list[tuple[int, ...]]:
    return [*((guard.players,) for guard in asked.guards), *(condition.counts for condition in asked.conditions)]
