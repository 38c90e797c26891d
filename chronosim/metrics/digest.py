"""Streams a run's games into the bounded sums that a report needs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from chronosim.metrics.catalogue import Catalogue
from chronosim.metrics.examples import Examples
from chronosim.metrics.games import Games
from chronosim.metrics.grid import INTERACTION, Grid
from chronosim.metrics.lineup import barred_from
from chronosim.metrics.luck import Luck, card_features
from chronosim.metrics.metric import Metric
from chronosim.metrics.own import KeptValues, Query
from chronosim.metrics.pools import Pool, pools_at
from chronosim.metrics.registry import Scope, Total, deal_sums, rows_by_arm, under
from chronosim.metrics.sites import Places
from chronosim.metrics.worth import Loss
from chronosim.rules import with_overrides
from chronosim.stats import Array, DealSums, Estimate, Ratings, Tally
from chronosim.studies import Arm, Study

_READ = {
    "results": "variant deal seat strategy ecus winners",
    "turns": """round seat hand ecus income_might income_faith income_reason bonus spent cards_played surcharge_cards
        cards_wasted due taken cubes empty_stocks covered_might covered_faith covered_reason domains contested""",
    "actions": """seat verb era kind column row forest mountain river
        joins echoes stopped paradoxes downsizings renovated""",
}
MOST_PROFILED = 24


class Pair(NamedTuple):
    """One arm minus another, on the same deals."""

    label: str
    other: str
    players: int


def anchor_of(strategies: Sequence[str]) -> str:
    """The strategy rated 0. One that hardly ever wins would blur every other rating."""
    return min(strategies, key=lambda name: (name != "greedy", name == "random"))


class Profile:
    """Where tiles go, what explains the écus, and ratings. These are costly, so only a few arms get them."""

    def __init__(self, arm: Arm, players: int, metrics: Sequence[Metric]) -> None:
        self.strategies = list(dict.fromkeys(arm.strategies))
        self.places = Places(len(arm.rules.map.rows), len(arm.rules.map.rows[0]))
        self.luck = Luck(players, len(self.strategies))
        self.ratings = Ratings(self.strategies, anchor_of(self.strategies)) if len(self.strategies) > 1 else None
        self._rates = list(combinations([f"win[{name}]" for name in self.strategies], 2))
        places = {metric.name: place for place, metric in enumerate(metrics)}
        self._sides = [[places[pair[side]] for pair in self._rates] for side in (0, 1)]
        gaps = [replace(metrics[place], name=str(number)) for number, place in enumerate(self._sides[0])]
        self._gaps = Tally(gaps, (1, -1))

    def add_wins(self, sums: DealSums, line_ups: Array | None) -> None:
        if self._rates:
            sides = [[table[:, side] for side in self._sides] for table in (sums.numerators, sums.denominators)]
            self._gaps.add(sides[0], sides[1], line_ups)

    def gaps(self) -> dict[tuple[str, str], Estimate]:
        """For each two strategies' win rates, the first minus the second."""
        return {self._rates[int(number)]: gap for number, gap in self._gaps.estimates().items()} if self._rates else {}


class Digest:
    """Give it each batch with `add`. Then give `pair` what that returned, so that arms are compared deal by deal.

    `described` are the arms to describe in full: by default the baselines. Games are picked from the first. `study`
    brings its own metrics and headline. `pairs` are exploratory comparisons, beyond the effects and the grid's steps.
    """

    def __init__(
        self,
        arms: Sequence[Arm],
        players: Sequence[int],
        varied: Mapping[str, list[Any]],
        described: Sequence[Arm] | None = None,
        *,
        study: Study | None = None,
        pairs: Iterable[tuple[str, str, int]] = (),
    ) -> None:
        self.study, self.catalogue = study, Catalogue(study)
        self.arms = {arm.label: arm for arm in arms}
        self.players = tuple(sorted(players))
        self.focus = min(self.players, key=lambda count: (abs(count - 4), count))  # where only one count is shown
        self.described = list(described or [arm for arm in arms if arm.label == arm.baseline])[:MOST_PROFILED]
        self.grid = Grid.of(arms, varied)
        self.unsurcharged = self._find_unsurcharged()
        self.metrics = {count: list(self.catalogue.of(arms, count).values()) for count in self.players}
        self.games: Counter[tuple[str, int]] = Counter()
        self.levels = {(arm.label, count): Tally(self.metrics[count]) for arm in arms for count in self.players}
        self.steps = [
            Pair(more.label, less.label, n) for n in self.players for less, more in self.grid.steps(arms[0], n)
        ]
        # By player count, and then by the kind of contrast and its arms' labels.
        self.contrasts = {count: self._contrasts(count) for count in self.players}
        for pair in (*self.steps, *map(Pair._make, pairs)):
            self.contrasts[pair.players].setdefault(self.filed(pair)[0], Tally(self.metrics[pair.players], (1, -1)))
        self.pools = {count: list(self._pools(count, varied)) for count in self.players}
        barred = [arm for arm in arms if barred_from(arm.strategies)]
        self.losses = {(arm.label, n): Loss(arm, n, self.metrics[n]) for arm in barred for n in self.players}
        mapped = {arm.rules.map: arm for arm in reversed(arms)}  # the first on each map
        profiled = [*self.described, *filter(None, [self.unsurcharged]), *list(mapped.values())[-MOST_PROFILED:]]
        self.profiles = {(arm.label, n): Profile(arm, n, self.metrics[n]) for arm in profiled for n in self.players}
        self.examples = Examples(self.focus)

    @property
    def columns(self) -> dict[str, list[str]]:
        """By table, the columns that a batch needs."""
        columns = {table: names.split() for table, names in _READ.items()}
        columns["actions"] += Scope.of(list(self.arms.values()), self.focus).terrains
        for metric in self.metrics[self.focus]:
            if isinstance(metric.count, Query | KeptValues | Total):
                for table, names in metric.count.columns.items():
                    columns.setdefault(table, []).extend(names)
        return columns

    def filed(self, pair: Pair) -> tuple[tuple[str, str, str], bool]:
        """The contrast that counts a pair, and whether it runs the same way. No difference is counted twice."""
        one, other = (self.arms[label] for label in pair[:2])
        for arm, base, forwards in ((one, other, True), (other, one, False)):
            baseline = self.arms[arm.baseline]
            alike = (base.rules.at(pair.players), base.strategies) == (
                baseline.rules.at(pair.players),
                baseline.strategies,
            )
            if alike and base.baseline == arm.baseline and arm != baseline:
                return ("effect", arm.label, arm.baseline), forwards
        if ("step", other.label, one.label) in self.contrasts[pair.players]:
            return ("step", other.label, one.label), False
        return ("step", one.label, other.label), True

    def add(self, games: Games, labels: Mapping[str, str] | None = None) -> dict[str, DealSums]:
        """Count a batch, and return its sums by arm. `labels` renames its arms, and drops those that it lacks."""
        players, metrics = games.players, self.metrics[games.players]
        rows, sums = rows_by_arm(games), deal_sums(games, metrics)
        if labels is not None:
            rows = {labels[label]: value for label, value in rows.items() if label in labels}
            sums = {labels[label]: value for label, value in sums.items() if label in labels}
        sums = {label: under(self.arms[label].rules.at(players), metrics, own) for label, own in sums.items()}
        cards = card_features(games) if any((label, players) in self.profiles for label in rows) else np.empty(0)
        for label, own in sums.items():
            wanted = rows[label]
            line_ups = self._line_ups(games, label, wanted)
            self.games[label, players] += len(wanted)
            self.levels[label, players].add([own.numerators], [own.denominators], line_ups)
            if loss := self.losses.get((label, players)):
                loss.add(own)
            if profile := self.profiles.get((label, players)):
                deals, seated = games.heads["deal"].to_numpy()[wanted], games.seated(profile.strategies)[wanted]
                profile.places.add(games, wanted)
                noted = games.known("turns", "hand")[wanted]
                profile.luck.add(deals[noted], seated[noted], cards[wanted][noted], games.ecus[wanted][noted])
                profile.add_wins(own, line_ups)
                if profile.ratings:
                    profile.ratings.add(deals, seated, games.finish[wanted])
        if self.described[0].label in rows:
            self.examples.add(games, rows[self.described[0].label])
        return sums

    def pair(self, players: int, sums: Mapping[str, DealSums]) -> None:
        """Count every contrast whose arms are all here, on the deals that they share."""
        for (_, *labels), tally in self.contrasts[players].items():
            if all(label in sums for label in labels):
                tally.add_sums([sums[label] for label in labels])
        for pool in self.pools[players]:
            pool.add(sums)

    def _line_ups(self, games: Games, label: str, rows: Array) -> Array | None:
        """In a tournament, who played each of an arm's deals, whatever their seats."""
        strategies = list(dict.fromkeys(self.arms[label].strategies))
        if len(strategies) == 1:
            return None
        _, firsts = np.unique(games.heads["deal"].to_numpy()[rows], return_index=True)
        return np.sort(games.seated(strategies)[rows[firsts]], axis=1)

    def _contrasts(self, players: int) -> dict[tuple[str, ...], Tally]:
        metrics = self.metrics[players]
        compared = [arm for arm in self.arms.values() if arm.label != arm.baseline]
        contrasts: dict[tuple[str, ...], Tally] = {
            ("effect", arm.label, arm.baseline): Tally(metrics, (1, -1)) for arm in compared
        }
        if corners := self.grid.corners():
            contrasts["interaction", *(arm.label for arm in corners)] = Tally(metrics, INTERACTION)
        return contrasts

    def _pools(self, players: int, varied: Mapping[str, list[Any]]) -> Iterator[Pool]:
        """None where two runs are compared: those have no study, and their arms are no grid."""
        pairs = [tuple(labels) for kind, *labels in self.contrasts[players] if kind in ("effect", "step")]
        for members in pools_at(players, self.arms, varied, pairs) if self.study else ():
            yield Pool(members, self.metrics[players])

    def _find_unsurcharged(self) -> Arm | None:
        """The variant that is the first baseline with no surcharges, if that baseline has any."""
        first = self.described[0]
        setups = [first.rules.at(count) for count in self.players]
        bare = with_overrides(first.rules, {"surcharge.forest": 0, "surcharge.mountain": 0})
        free = [bare.at(count) for count in self.players]
        for arm in self.arms.values() if free != setups else ():
            fits = arm.baseline == first.label and arm.strategies == first.strategies
            if fits and all(arm.rules.at(setup.players) == setup for setup in free):
                return arm
        return None
