"""Matches that tell whether a network has gained. The player on trial takes every seat in turn on each deal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from chronosim import studies
from chronosim.bots import Model, Pupil
from chronosim.engine import Log, Record, record_of
from chronosim.metrics import METRICS, STYLE, WIN, Games, Metric
from chronosim.runs import Referee, Workers, progress_bar, tabulate
from chronosim.stats import Answer, Array, Estimate, Question, Tally, beside, judge, one_way
from chronosim.training.course import Course

WATCHED = 3
WINS = replace(METRICS["win_seat_0"], name="wins", count=lambda g: (g.wins, WIN * g.ones))
HABITS = [METRICS[name] for name in (*STYLE, "swaps", "built_castle", "built_abbey", "built_city", "built_hamlet")]


class Win(NamedTuple):
    lead: int  # in écus, over the best rival
    seat: int
    record: Record


@dataclass(frozen=True)
class Match:
    players: Array  # by deal
    sums: Array  # by side (the player, then its rivals), numerator or denominator, deal, and WINS and then HABITS
    best_wins: list[Win]

    @property
    def games(self) -> int:
        return int(self.players.sum())

    def share(self) -> Estimate:
        """The player's share of the wins."""
        return self._estimates([WINS], self.sums[0, ..., :1])[0]

    def edge(self) -> Estimate:
        """That share less the fair one, which is one win a deal. It has the share's own interval."""
        uneven = np.count_nonzero(self.sums[0, 0, :, 0] != WIN)
        return replace(beside(self.share(), len(self.players) / self.games), luck=one_way(int(uneven)))

    def gain(self, before: Self | None = None) -> Answer:
        """Does it win more than its fair share, or more than another player did `before` on the same deals?"""
        gain = self._estimates([WINS], self.sums[0, ..., :1], before.sums[0, ..., :1])[0] if before else self.edge()
        return judge([Question.difference(gain, WINS.noticeable, self.games)])[0]

    def habits(self) -> Iterator[tuple[Metric, Estimate, Estimate, Answer]]:
        """For each of HABITS: the player's value, its rivals', and whether they differ."""
        own, rivals = self.sums[..., 1:]
        differences = zip(self._estimates(HABITS, own, rivals), HABITS, strict=True)
        answers = judge([Question.difference(each, metric.noticeable, self.games) for each, metric in differences])
        return zip(HABITS, self._estimates(HABITS, own), self._estimates(HABITS, rivals), answers, strict=True)

    def _estimates(self, metrics: Sequence[Metric], *sides: Array) -> list[Estimate]:
        """Of one side, or of the first less the second. What differs between player counts is no part of the error."""
        tally = Tally(metrics, (1, -1)[: len(sides)])
        tally.add([side[0] for side in sides], [side[1] for side in sides], self.players[:, None])
        found = tally.estimates()
        return [found[metric.name] for metric in metrics]


def play_match(workers: Workers, course: Course, purpose: str, player: Model, effort: int, games: int) -> Match:
    """A network against the course's rival in every other seat. The `purpose` decides the deals."""
    play = partial(_play_deal, course, purpose, player, effort)
    with progress_bar(purpose, games) as bar:
        deals = workers.map(play, course.deals(purpose, games), lambda deal: bar.update(deal[0]))
    players, sums, wins = zip(*deals, strict=True)
    best = sorted(chain(*wins), key=lambda win: -win.lead)[:WATCHED]
    return Match(np.array(players), np.stack(sums, axis=2), best)


def _play_deal(
    course: Course, purpose: str, player: Model, effort: int, number: int, referee: Referee
) -> tuple[int, Array, list[Win]]:
    """Return the deal's player count, its sums, and the games that the player won outright."""
    rules, players, seed = course.deal(purpose, number)
    log, wins = Log(), []
    for own in range(players):
        entrants = (player if seat == own else course.rival for seat in range(players))
        seats = [each if isinstance(each, str) else Pupil(each, effort) for each in entrants]
        game = referee.play(rules, seats, seed, log)
        if list(game.winners) == [own]:
            wins.append(Win(game.ecus[own] - max(np.delete(game.ecus, own)), own, record_of(game)))
    logged = [studies.Match(own, ("",), rules, number, seed, ("",) * players) for own in range(players)]
    games = Games(*tabulate(log, logged))
    counts = np.array([metric.count(games) for metric in (WINS, *HABITS) if metric.count], dtype=float)
    own_sums = counts.trace(axis1=2, axis2=3)
    return players, np.stack([own_sums.T, (counts.sum(axis=(2, 3)) - own_sums).T]), wins
