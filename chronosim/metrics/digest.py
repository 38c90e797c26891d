"""Streams a run's games into the bounded sums that a report needs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from chronosim.metrics.catalogue import Catalogue
from chronosim.metrics.games import Games
from chronosim.metrics.grid import Pair, changes_of
from chronosim.metrics.lineup import barred_from
from chronosim.metrics.lists import distinct, grouped
from chronosim.metrics.luck import Luck, card_features
from chronosim.metrics.metric import Metric
from chronosim.metrics.pools import Pool, treats_seats_alike
from chronosim.metrics.registry import deal_sums, under
from chronosim.metrics.sites import Places
from chronosim.metrics.tension import margin
from chronosim.runs import terrains_of
from chronosim.stats import Array, DealSums, Estimate, Ratings, Tally
from chronosim.studies import Arm, Study

_READ = {  # besides the columns that the metrics name
    "results": "variant deal seat strategy ecus winners",
    "turns": "round seat hand ecus due cubes empty_stocks covered_might covered_faith covered_reason domains contested",
    "actions": """seat verb era kind column row forest mountain river
        joins echoes stopped paradoxes downsizings renovated""",
}
MOST_DESCRIBED = 24
MOST_MAPPED = 8
WATCHED_DEALS = 200  # the games to watch are sought among the first so many deals at each player count


def anchor_of(strategies: Sequence[str]) -> str:
    """The strategy rated 0. One that hardly ever wins would blur every other rating."""
    return min(strategies, key=lambda name: (name != "greedy", name == "random"))


class Gaps:
    """How far one strategy is ahead of another in the same games, in wins and perhaps in écus."""

    def __init__(self, arm: Arm, players: int, metrics: Sequence[Metric]) -> None:
        barred = barred_from(arm.strategies)
        kinds = ("win", "ecus") if barred else ("win",)
        self._asked = [(kind, *two) for kind in kinds for two in combinations(distinct(arm.strategies), 2)]
        names = [metric.name for metric in metrics]
        self._sides = [[names.index(f"{kind}[{two[side]}]") for kind, *two in self._asked] for side in (0, 1)]
        gaps = [replace(metrics[place], name=str(number)) for number, place in enumerate(self._sides[0])]
        self._tally = Tally(gaps, (1, -1))
        # With as many seats on each side, the sums of a deal cancel where barring one seat changed nothing.
        self._weight = players - 1 if barred else 1

    def add(self, sums: DealSums, line_ups: Array | None) -> None:
        one, other = self._sides
        tops, bottoms = ([each[:, one] * self._weight, each[:, other]] for each in (sums.numerators, sums.denominators))
        self._tally.add(tops, bottoms, line_ups)

    def estimates(self) -> dict[tuple[str, str, str], Estimate]:
        """By "win" or "ecus", and by two strategies either way round, the first minus the second."""
        found = {self._asked[int(number)]: gap for number, gap in self._tally.estimates().items()}
        return found | {(kind, other, one): gap.scaled(-1) for (kind, one, other), gap in found.items()}


class Fits:
    """What explains the écus, and the strategies' ratings."""

    def __init__(self, strategies: Sequence[str], players: int) -> None:
        self.strategies = strategies
        self.luck, self.ratings = Luck(players, len(strategies)), Ratings(strategies, anchor_of(strategies))

    def add(self, games: Games, wanted: Array) -> None:
        seated, noted = _seated(games, self.strategies), wanted[games.known("turns", "hand")[wanted]]
        self.luck.add(games.deals[noted], seated[noted], card_features(games, noted), games.ecus[noted])
        if len(self.strategies) > 1:
            self.ratings.add(games.deals[wanted], seated[wanted], games.finish[wanted])


class Digest:
    """Give it each batch with `add`. Then give `pair` what that returned, so that arms are compared deal by deal.

    Two runs give the `arms` of both in place of the study's. `pairs` are compared besides those that its changes need.
    """

    def __init__(self, study: Study, arms: Sequence[Arm] = (), pairs: Sequence[Pair] = ()) -> None:
        self.study, self.catalogue = study, Catalogue(study)
        # These arms are described in full, and the games to watch are picked from the first.
        self.described = list(arms or [arm for arm in study.arms if arm.is_baseline])[:MOST_DESCRIBED]
        arms = arms or study.arms
        self.arms = {arm.label: arm for arm in arms}
        self.players = counts = tuple(sorted(study.players))
        self.focus = min(counts, key=lambda count: (abs(count - 4), count))  # where only one count is shown
        self.changes = [change for count in counts for change in changes_of(arms, count, study.varied)]
        self.metrics = {count: list(self.catalogue.of(arms, count).values()) for count in counts}
        self.games: Counter[tuple[str, int]] = Counter()
        self.levels = {(arm.label, n): Tally(self.metrics[n]) for arm in arms for n in counts}
        self.contrasts = {count: self._contrasts(count, pairs) for count in counts}
        self.pools = {count: list(self._pools(count)) for count in counts}
        self.fits = {(arm.label, n): Fits(distinct(arm.strategies), n) for arm in self.described for n in counts}
        mixed = [arm for arm in arms if len(set(arm.strategies)) > 1]
        rivals = [arm for arm in mixed if arm in self.described or barred_from(arm.strategies)]
        self.gaps = {(arm.label, n): Gaps(arm, n, self.metrics[n]) for arm in rivals for n in counts}
        self.places = {(arm.label, n): Places(arm.rules.map) for arm in self._mapped() for n in counts}
        self.examples: list[tuple[int, int, list[int]]] = []  # each game's margin, number and final écus

    @property
    def columns(self) -> dict[str, list[str]]:
        """By table, the columns that a batch needs."""
        columns = {table: names.split() for table, names in _READ.items()}
        columns["actions"] += terrains_of(self.arms.values())
        for metric in self.metrics[self.focus]:
            for table, names in metric.columns.items():
                columns[table] += names
        return columns

    def add(self, games: Games, labels: Mapping[str, str] | None = None) -> dict[str, DealSums]:
        """Count a batch, and return its sums by arm. `labels` renames its arms, and drops those that it lacks."""
        players, metrics = games.players, self.metrics[games.players]
        sums = {}
        for played, own in deal_sums(games, metrics).items():
            if not (label := labels.get(played) if labels else played):
                continue
            arm, place, wanted = self.arms[label], (label, players), games.by_arm[played]
            sums[label] = own = under(arm.rules.at(players), metrics, own)
            line_ups = _line_ups(games, distinct(arm.strategies), wanted)
            self.games[place] += len(wanted)
            self.levels[place].add([own.numerators], [own.denominators], line_ups)
            if place in self.gaps:
                self.gaps[place].add(own, line_ups)
            for gatherers in (self.fits, self.places):
                if place in gatherers:
                    gatherers[place].add(games, wanted)
            if label == self.described[0].label:
                early = wanted[games.deals[wanted] < WATCHED_DEALS]
                columns = (each[early].tolist() for each in (margin(games), games.numbers, games.ecus))
                self.examples += zip(*columns, strict=True)
        return sums

    def pair(self, players: int, sums: Mapping[str, DealSums]) -> None:
        """Count every contrast whose arms are both here, on the deals that they share."""
        for (before, after), tally in self.contrasts[players].items():
            if before in sums and after in sums:
                tally.add_sums([sums[before], sums[after]])
        for pool in self.pools[players]:
            pool.add(sums)

    def _contrasts(self, players: int, further: Iterable[Pair]) -> dict[tuple[str, str], Tally]:
        """By the labels before and after. A difference is counted one way only: from the baseline, if that is in it."""
        effects = ((self.arms[arm.baseline], arm) for arm in self.arms.values() if not arm.is_baseline)
        steps = (pair for change in self.changes if change.players == players for pair in change.pairs())
        found: dict[tuple[str, str], Tally] = {}
        for before, after in (*effects, *steps, *further):
            if (after.label, before.label) not in found:
                found[before.label, after.label] = Tally(self.metrics[players], (-1, 1))
        return found

    def _pools(self, players: int) -> Iterator[Pool]:
        """For the seats in each setting, and for each pair that a grid repeats. Two runs share no pool."""
        arms, groups = self.arms.values(), list[Sequence[Sequence[Arm]]]()
        for baseline in self.described if all(arm.is_baseline for arm in self.described) else ():
            groups.append([[arm] for arm in arms if treats_seats_alike(baseline, arm, players)])
        for change in (each for each in self.changes if each.players == players):
            for pair in change.pairs():
                counted = pair if (pair[0].label, pair[1].label) in self.contrasts[players] else pair[::-1]
                groups.append([counted, *change.parallels(counted)])
        pools = (Pool(members, players, self.metrics[players]) for members in groups if len(members) > 1)
        return (pool for pool in pools if len(pool.members) > 1)

    def _mapped(self) -> list[Arm]:
        """The arms whose tiles are drawn: the first two described, the first on each map, and one with no surcharge."""
        free = [arm for arm in self.arms.values() if not any(arm.rules.at(n).surcharged for n in self.players)]
        on_each_map = [arms[0] for arms in grouped(self.arms.values(), lambda arm: arm.rules.map).values()]
        return distinct([*self.described[:2], *free[:1], *on_each_map])[:MOST_MAPPED]


def _seated(games: Games, strategies: Sequence[str]) -> Array:
    """By game and seat, the place among these strategies of the one that played."""
    return np.select(list(map(games.held, strategies)), range(len(strategies)))


def _line_ups(games: Games, strategies: Sequence[str], rows: Array) -> Array | None:
    """In a tournament, who played each deal of these games, whatever their seats."""
    if len(strategies) == 1:
        return None
    _, firsts = np.unique(games.deals[rows], return_index=True)
    return np.sort(_seated(games, strategies)[rows[firsts]], axis=1)
