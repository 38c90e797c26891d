"""Matches that tell whether a network has gained. The player on trial takes every seat in turn on each deal."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from chronosim.bots import Model, Pupil
from chronosim.runs import Referee, Workers
from chronosim.stats import critical
from chronosim.training.course import Course

DEALS_IN_TASK = 8
Entrant = Model | str  # a network, which plays at effort 1, or a strategy


class Edge(NamedTuple):
    """A share of the wins, less the fair share or another player's, with half of its 95% interval."""

    value: float
    error: float

    @classmethod
    def of(cls, by_deal: Sequence[float]) -> "Edge":
        """Deals that all end alike show no scatter, so one imagined deal of each extreme joins them."""
        scatter = stdev([*by_deal, -0.5, 0.5])
        return cls(fmean(by_deal), critical(len(by_deal) + 1) * scatter / len(by_deal) ** 0.5)

    @property
    def is_clear(self) -> bool:
        return self.value > self.error


def play_match(
    workers: Workers, course: Course, purpose: str, deals: int, player: Entrant, rival: Entrant
) -> list[float]:
    """By deal, the player's share of the wins less its fair share, alone among rivals."""
    tasks = [
        (course, purpose, range(deals)[first : first + DEALS_IN_TASK], player, rival)
        for first in range(0, deals, DEALS_IN_TASK)
    ]
    return [edge for _, edges in sorted(workers.map(_play_deals, tasks)) for edge in edges]


def _play_deals(task: tuple[Course, str, range, Entrant, Entrant], referee: Referee) -> list[float]:
    course, purpose, numbers, player, rival = task
    edges = []
    for number in numbers:
        rules, players, seed = course.deal(purpose, number)
        wins = 0.0
        for own in range(players):
            entrants = [player if seat == own else rival for seat in range(players)]
            winners = referee.play(
                rules, [Pupil(each) if isinstance(each, Model) else each for each in entrants], seed
            ).winners
            wins += (own in winners) / len(winners)
        edges.append((wins - 1) / players)
    return edges
