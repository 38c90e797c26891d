"""The games of a run that went on in steps: with --until-clear, or with further variants and player counts."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from chronosim.studies import Match, Plan, Series, Study

Place = tuple[str, int]  # an arm's label, and a player count


@dataclass(frozen=True)
class Step:
    """More games for some of the arms."""

    games: int  # that each then has in all
    arms: tuple[Place, ...]

    @classmethod
    def of(cls, study: Study) -> Step:
        return cls(study.games, tuple((arm.label, players) for arm in study.arms for players in study.players))


class _Stretch(NamedTuple):
    """From the game numbered `start`, a run takes each arm of `plan` from `before` games to `after`."""

    start: int
    plan: Plan
    before: int
    after: int
    shift: int  # what the run adds to the plan's own numbers

    def first_after(self, games: int) -> int:
        """The run's number for the first game of this stretch that comes after `games` of each arm."""
        return self.shift + self.plan.size(min(max(games, self.before), self.after))


class Schedule(Plan):
    """The games that the run began with, and then those of each step. So a further step renumbers nothing.

    It began with the study's own games, unless `first` names fewer arms.
    """

    def __init__(self, study: Study, steps: Sequence[Step] = (), first: Step | None = None) -> None:
        super().__init__(study.seed, Plan.of(study).series)
        self.games = 0
        self.reached: Counter[Place] = Counter()  # the games of each arm at each player count
        self._stretches: list[_Stretch] = []
        for step in (first or Step.of(study), *steps):
            for before in sorted({self.reached[place] for place in step.arms}):
                series = Plan.of(study, {place for place in step.arms if self.reached[place] == before}).series
                # Arms that begin take turns, so that an unfinished run has some games of each.
                for together in [[each] for each in series] if before else [series]:
                    plan = Plan(study.seed, together)
                    shift = self.games - plan.size(before)
                    self._stretches.append(_Stretch(self.games, plan, before, step.games, shift))
                    self.games = self._stretches[-1].first_after(step.games)
            self.reached |= Counter(dict.fromkeys(step.arms, step.games))

    def locate(self, game: int) -> tuple[Series, int, int]:
        stretch = self._stretches[bisect_right(self._stretches, game, key=lambda stretch: stretch.start) - 1]
        series, deal, first = stretch.plan.locate(game - stretch.shift)
        return series, deal, first + stretch.shift

    def sample(self, ranges: Sequence[range], size: int) -> list[Match]:
        """Matches drawn at random from some ranges of games, the same ones every time."""
        chance = Random(0)
        return [self.match(chance.choice(games)) for games in chance.choices(ranges, list(map(len, ranges)), k=size)]

    def windows(self, saved: Sequence[range], size: int) -> Iterator[list[range]]:
        """The whole deals among the saved games, in rising order and about `size` games at a time.

        A deal comes with all its arms, in whichever steps they played it.
        """
        low, whole = 0, [self.whole_deals(span) for span in saved]
        while going := sum(games > low for games in self.reached.values()):
            high = low + max(1, size // going)
            planned = [range(stretch.first_after(low), stretch.first_after(high)) for stretch in self._stretches]
            both = [range(max(one.start, two.start), min(one.stop, two.stop)) for one in planned for two in whole]
            if any(both):
                yield [games for games in both if games]
            low = high
