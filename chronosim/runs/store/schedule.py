"""The games of a run that went on with only some of its variants and player counts, as --until-clear does."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from chronosim.studies import Match, Plan, Series, Study, by_strategies, deals_for


class Step(NamedTuple):
    """More games for some of the arms that the step before it played."""

    games: int  # that each then has in all
    arms: tuple[tuple[str, int], ...]  # by label and player count


class _Stretch(NamedTuple):
    """From the game numbered `start`, a run has the games of `plan`, with `shift` added to their numbers."""

    start: int
    plan: Plan
    shift: int


class Schedule(Plan):
    """The study's own games, and then those of each step. So a further step renumbers nothing."""

    def __init__(self, study: Study, steps: Sequence[Step] = ()) -> None:
        first = Plan.of(study)
        super().__init__(first.seed, first.series)
        self._stretches = [_Stretch(0, first, 0)]
        self.games = first.size(study.games)
        before = study.games
        for step in steps:
            for players in sorted(study.players):
                for arms in by_strategies(arm for arm in study.arms if (arm.label, players) in step.arms):
                    series = Series(arms, players)
                    old, new = (
                        deals_for(n, series.strategies, players) * series.deal_size for n in (before, step.games)
                    )
                    self._stretches.append(_Stretch(self.games, Plan(study.seed, [series]), self.games - old))
                    self.games += new - old
            before = step.games

    def match(self, game: int) -> Match:
        _, plan, shift = self._stretch(game)
        match = plan.match(game - shift)
        return match._replace(game=match.game + shift) if shift else match

    def deal_of(self, game: int) -> range:
        _, plan, shift = self._stretch(game)
        deal = plan.deal_of(game - shift)
        return range(deal.start + shift, deal.stop + shift)

    def _stretch(self, game: int) -> _Stretch:
        return self._stretches[bisect_right(self._stretches, game, key=lambda stretch: stretch.start) - 1]
