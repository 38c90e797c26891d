"""The balance check: play in batches, until every metric and target is decided or the study's games are spent.

The chance of a false alarm is shared out beforehand among all questions and looks, so it holds however the metrics
are related and whenever play stops. A pass needs every question to pass, so its error is shared among the looks alone.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from chronosim.gate.move import Guard, Move
from chronosim.metrics import Condition, Evidence, Metric, Play, Quota, deals_of, find, linked
from chronosim.stats import ALPHA, Measure, Sample, Verdict, critical, leap
from chronosim.studies import Playable

FEWEST_GAMES_IN_A_LOOK = 100
LAST_LOOK, EARLY_LOOKS, LEAPS = 0.5, 0.4, 0.1  # their shares of the error rate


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


def looks(games: int) -> list[tuple[int, float, float]]:
    """After how many games the check looks, with each look's share of the error rate, and its rate for a pass.

    The last look passes a target on the interval that `tune` and a report use. Only one side of an interval can
    pass falsely, so the early looks have as much again between them.
    """
    sizes = [games * 3 // 4, games * 3 // 8, *(games >> halvings for halvings in range(1, 6))]
    early = sorted(size for size in sizes if size >= FEWEST_GAMES_IN_A_LOOK)
    last = (games, LAST_LOOK + EARLY_LOOKS * (not early), ALPHA)
    return [*((size, EARLY_LOOKS / len(early), ALPHA / len(early)) for size in early), last]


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
        self._left, self._played = looks(asked.games), 0

    def quotas(self) -> list[Quota]:
        table, quotas = self.asked.table, []
        for players, sample in self.samples.items():
            ends = (self._played, self._left[0][0])
            start, stop = (self.asked.first_deal[players] + deals_of(table, players, games) for games in ends)
            quotas.append(Quota(table, players, range(start, stop), sample))
        return quotas

    def look(self) -> bool:
        """Judge everything afresh, and say whether to stop."""
        measures = {players: sample.measures() for players, sample in self.samples.items()}
        self.looks += [Look(quota.players, quota.deals, measures[quota.players]) for quota in self.quotas()]
        self._played, share, to_pass = self._left.pop(0)
        to_fail, last = self.alpha * share, not self._left
        self.findings = [find(condition, measures, to_pass, to_fail) for condition in self.conditions]
        self.moves = []
        for guard in self.guards:
            was, now = guard.was, measures[guard.players].get(guard.metric.name)
            if was and now:
                deals, most = max(min(now.deals, was.deals) - 1, 1), max(self.asked.games, now.games)
                leapt = None if guard.may_leap else leap(was, now, most, self.alpha * LEAPS)
                t = critical(deals, to_fail)
                self.moves.append(Move(guard, now, t, min(t, critical(deals, to_pass)), last, leapt))
            else:
                self.moves.append(Move(guard, now, math.inf, math.inf, last))
        answers: list[Move | Evidence] = [*self.moves, *self.findings]
        return last or all(answer.verdict is not Verdict.UNDECIDED for answer in answers)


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
