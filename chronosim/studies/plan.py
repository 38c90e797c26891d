"""Which game is which: the number, deal, seed, rules and line-up of every game of a run.

A run is an endless, fixed sequence of games, of which `games` picks the beginning. So extending a run renumbers
nothing, and any range of game numbers is a complete description of some work.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate
from math import lcm
from typing import NamedTuple

from chronosim.rules import Rules, Setup
from chronosim.studies.lineups import line_up, rotations
from chronosim.studies.study import Matchup, Study


class Match(NamedTuple):
    """One game as it is played. It is logged once for each label, under the numbers from `game` up."""

    game: int
    labels: tuple[str, ...]
    rules: Rules
    deal: int
    seed: int
    seats: tuple[str, ...]  # the strategies
    deal_stop: int = 0  # the number after the last rotation of this deal under these rules

    @property
    def stop(self) -> int:
        return self.game + len(self.labels)


def deal_seed(seed: int, players: int, deal: int) -> int:
    """A deal's seed, in 53 bits so that JSON and JavaScript keep it exact."""
    return int.from_bytes(blake2b(f"{seed} {players} {deal}".encode("ascii"), digest_size=8).digest(), "big") >> 11


def deals_for(games: int, strategies: Sequence[str], players: int) -> int:
    """The deals that it takes to give a variant at least this many games."""
    return -(-games // rotations(strategies, players))


class Series:
    """Arms with the same strategies, at one player count. They all play each of its deals."""

    def __init__(self, arms: Sequence[Matchup], players: int) -> None:
        self.players = players
        self.strategies = arms[0].strategies
        self.rotations = rotations(self.strategies, players)
        alike: dict[Setup, list[Matchup]] = {}
        for arm in arms:
            alike.setdefault(arm.rules.at(players), []).append(arm)
        self.groups = [(group[0].rules, tuple(arm.label for arm in group)) for group in alike.values()]
        self.starts = [0, *accumulate(len(labels) * self.rotations for _, labels in self.groups)]  # within a deal
        self.deal_size = self.starts[-1]


def by_strategies(arms: Iterable[Matchup]) -> list[list[Matchup]]:
    tables: dict[tuple[str, ...], list[Matchup]] = {}
    for arm in arms:
        tables.setdefault(arm.strategies, []).append(arm)
    return list(tables.values())


class Plan:
    """The deals of several series, interleaved so that all of them gain games at the same pace."""

    def __init__(self, seed: int, series: Sequence[Series]) -> None:
        self.seed = seed
        self.series = tuple(series)
        # The interleaving repeats each time that every variant has gained `_period` games.
        self._period = lcm(*(each.rotations for each in series))
        self._cycle = [
            (each, played // each.rotations)
            for played in range(self._period)
            for each in series
            if played % each.rotations == 0
        ]
        self._starts = [0, *accumulate(each.deal_size for each, _ in self._cycle)]

    @classmethod
    def of(cls, study: Study, places: Container[tuple[str, int]] | None = None) -> Plan:
        """Of all its arms at every player count, or of some `places`, which are labels with player counts."""
        series = [
            Series(arms, players)
            for players in sorted(study.players)
            for arms in by_strategies(arm for arm in study.arms if places is None or (arm.label, players) in places)
        ]
        return cls(study.seed, series)

    def size(self, games: int) -> int:
        """How many games are logged in all, with `games` for each variant and player count."""
        return sum(deals_for(games, each.strategies, each.players) * each.deal_size for each in self.series)

    def match(self, game: int) -> Match:
        series, deal, first = self.locate(game)
        group = bisect_right(series.starts, game - first) - 1
        rules, labels = series.groups[group]
        rotation, copy = divmod(game - first - series.starts[group], len(labels))
        seats, seed = line_up(series.strategies, series.players, deal), deal_seed(self.seed, series.players, deal)
        deal_stop = first + series.starts[group + 1]
        return Match(game - copy, labels, rules, deal, seed, seats[rotation:] + seats[:rotation], deal_stop)

    def matches(self, games: range) -> Iterator[Match]:
        """The matches in a range, which must begin and end between matches."""
        game = games.start
        while game < games.stop:
            match = self.match(game)
            yield match
            game = match.stop

    def whole_deals(self, games: range) -> range:
        """The range without any deal that it holds only in part."""
        series, _, first = self.locate(games.start)
        return range(first if first == games.start else first + series.deal_size, self.locate(games.stop)[2])

    def locate(self, game: int) -> tuple[Series, int, int]:
        """A game's series, its deal, and the number of that deal's first game."""
        lap, offset = divmod(game, self._starts[-1])
        place = bisect_right(self._starts, offset) - 1
        series, deal = self._cycle[place]
        return series, lap * (self._period // series.rotations) + deal, game - offset + self._starts[place]
