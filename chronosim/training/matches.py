"""Matches that tell whether a network has gained. The player on trial takes every seat in turn on each deal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chronosim import studies
from chronosim.bots import Model, Pupil
from chronosim.engine import Log, Record, record_of
from chronosim.metrics import METRICS, STYLE, WIN, Games, Metric
from chronosim.runs import Referee, Workers, tabulate
from chronosim.stats import Answer, Array, Estimate, Question, Tally, beside, judge, one_way
from chronosim.training.course import Course

DEALS_IN_TASK = 6
WATCHED = 3
WINS = replace(METRICS["win_seat_0"], name="wins", count=lambda g: (g.wins, WIN * g.ones))
HABITS = [METRICS[name] for name in (*STYLE, "swaps", "built_castle", "built_abbey", "built_city", "built_hamlet")]
Entrant = Model | str  # a network, or a strategy


class Pairing(NamedTuple):
    purpose: str  # which decides the deals
    player: Model
    rival: Entrant  # in every other seat
    effort: int


class Win(NamedTuple):
    lead: int  # in écus, over the best rival
    seat: int
    record: Record


class Habit(NamedTuple):
    metric: Metric
    own: Estimate
    rivals: Estimate
    difference: Answer


@dataclass(frozen=True)
class Match:
    players: Array  # by deal
    sums: Array  # by side (the player, then its rivals), numerator or denominator, deal, and WINS and then HABITS
    best_wins: list[Win]

    @classmethod
    def joined(cls, parts: Sequence[Match]) -> Match:
        wins = sorted((win for part in parts for win in part.best_wins), key=lambda win: -win.lead)[:WATCHED]
        sums = np.concatenate([part.sums for part in parts], axis=2)
        return cls(np.concatenate([part.players for part in parts]), sums, wins)

    @property
    def games(self) -> int:
        return int(self.players.sum())

    def at(self, players: int) -> Match:
        return Match(self.players[self.players == players], self.sums[:, :, self.players == players], [])

    def share(self) -> Estimate:
        """The player's share of the wins."""
        return self._estimates([WINS], self.sums[0, ..., :1])[0]

    def edge(self) -> Estimate:
        """That share less the fair one, which is one win a deal. It has the share's own interval."""
        uneven = np.count_nonzero(self.sums[0, 0, :, 0] != WIN)
        return replace(beside(self.share(), len(self.players) / self.games), luck=one_way(int(uneven)))

    def gain(self, before: Match | None = None) -> Answer:
        """Does it win more than its fair share, or more than another player did `before` on the same deals?"""
        gain = self._estimates([WINS], self.sums[0, ..., :1], before.sums[0, ..., :1])[0] if before else self.edge()
        return judge([Question.difference(gain, WINS.noticeable, self.games)])[0]

    def habits(self) -> list[Habit]:
        own, rivals = self.sums[..., 1:]
        differences = zip(self._estimates(HABITS, own, rivals), HABITS, strict=True)
        answers = judge([Question.difference(each, metric.noticeable, self.games) for each, metric in differences])
        return list(map(Habit, HABITS, self._estimates(HABITS, own), self._estimates(HABITS, rivals), answers))

    def _estimates(self, metrics: Sequence[Metric], *sides: Array) -> list[Estimate]:
        """Of one side, or of the first less the second. What differs between player counts is no part of the error."""
        tally = Tally(metrics, (1, -1)[: len(sides)])
        tally.add([side[0] for side in sides], [side[1] for side in sides], self.players[:, None])
        found = tally.estimates()
        return [found[metric.name] for metric in metrics]


def play_match(workers: Workers, course: Course, pairing: Pairing, games: int, count: Callable[[int], object]) -> Match:
    """`count` is told of each few games."""
    deals = range(course.deals(pairing.purpose, games))
    tasks = [(course, pairing, deals[first : first + DEALS_IN_TASK]) for first in deals[::DEALS_IN_TASK]]
    parts = {}
    for index, parts[index] in workers.map(_play_deals, tasks):
        count(parts[index].games)
    return Match.joined([parts[index] for index in sorted(parts)])


def _play_deals(task: tuple[Course, Pairing, range], referee: Referee) -> Match:
    course, pairing, numbers = task
    return Match.joined([_play_deal(course, pairing, number, referee) for number in numbers])


def _play_deal(course: Course, pairing: Pairing, number: int, referee: Referee) -> Match:
    rules, players, seed = course.deal(pairing.purpose, number)
    log, wins = Log(), []
    for own in range(players):
        game = referee.play(rules, list(_seated(pairing, players, own)), seed, log)
        if list(game.winners) == [own]:
            lead = game.ecus[own] - max(ecus for seat, ecus in enumerate(game.ecus) if seat != own)
            wins.append(Win(lead, own, record_of(game)))
    logged = [studies.Match(own, ("",), rules, number, seed, ("",) * players, 0) for own in range(players)]
    games = Games(*tabulate(log, logged))
    counts = np.array([metric.count(games) for metric in (WINS, *HABITS) if metric.count], dtype=float)
    own_sums = counts.trace(axis1=2, axis2=3)
    sums = np.stack([own_sums.T, (counts.sum(axis=(2, 3)) - own_sums).T])
    return Match(np.array([players]), sums[:, :, None], wins)


def _seated(pairing: Pairing, players: int, own: int) -> Iterator[str | Pupil]:
    for seat in range(players):
        entrant = pairing.player if seat == own else pairing.rival
        yield Pupil(entrant, pairing.effort) if isinstance(entrant, Model) else entrant
