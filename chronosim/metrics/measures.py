"""Every figure of a report, and which of its comparisons stand after Holm's correction."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from chronosim.metrics.digest import Digest, anchor_of
from chronosim.metrics.luck import EXPLAINED
from chronosim.metrics.metric import SHARE, Metric
from chronosim.rules import Setup
from chronosim.stats import Estimate, apart, beside, holm
from chronosim.studies import Arm

CROWDING = Metric(
    "crowding",
    "crowding",
    SHARE,
    "Cells of Faith under a tile when the game ends, divided by the cells that carry no surcharge.",
    primary=True,
)
ACROSS_COUNTS = ("conflict", "crowding", "contested_share")
_ZERO = Estimate(0.0, 0.0, 0.0, 0.0, sys.maxsize)


class Key(NamedTuple):
    """Names a comparison.

    Its kind is "effect" (an arm minus its baseline), "fair" (a value minus the fair one), "counts" (`players` minus
    `other` players), or one of the grid's PARTS, which are filed under the baseline's label.
    """

    kind: str
    label: str
    players: int
    metric: str
    other: int = 0


@dataclass(slots=True)
class Comparison:
    estimate: Estimate
    primary: bool
    same: bool = False  # both sides play the same games, so the difference is exactly 0 and nothing is tested
    significant: bool = False


class Measures:
    """`same_program` is whether arms with equal rules and strategies were played by the same code."""

    def __init__(self, digest: Digest, same_program: bool = True) -> None:
        self.digest = digest
        self.arms = digest.arms
        self.players = tuple(
            count for count in digest.players if any(digest.games[label, count] for label in self.arms)
        )
        self.metrics = {metric.name: metric for metrics in reversed(digest.metrics.values()) for metric in metrics}
        self.values = {place: tally.estimates() for place, tally in digest.levels.items()}
        self._settle_zeros()
        self._add_profiles()
        self.comparisons = dict(self._contrasts(same_program))
        for arm in digest.described:
            self.comparisons |= dict(self._within(arm))
        self.tested = {}  # the size of each family, by whether it is the primary one
        for primary in (True, False):
            family = [each for each in self.comparisons.values() if each.primary == primary and not each.same]
            self.tested[primary] = len(family)
            for each, stands in zip(family, holm([each.estimate.p for each in family]), strict=True):
                each.significant = stands and not each.estimate.low <= 0 <= each.estimate.high

    def value(self, arm: Arm, players: int, metric: str) -> Estimate | None:
        return self.values[arm.label, players].get(metric)

    def effect(self, arm: Arm, players: int, metric: str) -> Comparison | None:
        return self.comparisons.get(Key("effect", arm.label, players, metric))

    def games(self, arm: Arm, players: int) -> int:
        return self.digest.games[arm.label, players]

    def _settle_zeros(self) -> None:
        """Where the rules have no surcharge, none is paid, and that is no estimate."""
        for (label, players), values in self.values.items():
            setup = self.arms[label].rules.at(players)
            for name in ("surcharge_cards", "surcharge_burden"):
                if name in values and not (
                    values[name].value or setup["surcharge.forest"] or setup["surcharge.mountain"]
                ):
                    values[name] = replace(_ZERO, deals=values[name].deals)

    def _add_profiles(self) -> None:
        self.metrics |= {metric.name: metric for metric in (CROWDING, *EXPLAINED)}
        for (label, players), profile in self.digest.profiles.items():
            values, free = self.values[label, players], free_cells(self.arms[label].rules.at(players))
            if free and "covered_faith" in values:
                values[CROWDING.name] = values["covered_faith"].scaled(1 / free)
            values |= profile.luck.estimates()
            for name, rating in profile.ratings.estimates().items() if profile.ratings else ():
                anchor = anchor_of(profile.strategies)
                what = f"The Plackett-Luce rating of {name} from finishing orders, in Elo points above {anchor}."
                metric = Metric(f"rating[{name}]", f"the rating of {name}", "", what, signed=True)
                self.metrics[metric.name], values[metric.name] = metric, rating

    def _contrasts(self, same_program: bool) -> Iterator[tuple[Key, Comparison]]:
        for players, contrasts in self.digest.contrasts.items():
            for kind, labels, tally in contrasts:
                arms = [self.arms[label] for label in labels]
                alike = len({(arm.rules.at(players), arm.strategies) for arm in arms}) == 1
                same = same_program and alike and tally.identical
                label = labels[0] if kind == "effect" else arms[0].baseline
                for name, estimate in tally.estimates().items():
                    primary = self.metrics[name].primary
                    if kind == "effect" or primary:
                        estimate = replace(_ZERO, deals=estimate.deals) if same else estimate
                        yield Key(kind, label, players, name), Comparison(estimate, primary and kind == "effect", same)

    def _within(self, arm: Arm) -> Iterator[tuple[Key, Comparison]]:
        """One arm's seats and strategies against the fair share, and its player counts against each other."""
        for players in self.players:
            for name, value in self.values[arm.label, players].items():
                key = Key("fair", arm.label, players, name)
                if name.startswith("win_seat_") or (name.startswith("win[") and len(set(arm.strategies)) > 1):
                    yield key, Comparison(beside(value, 1 / players), primary=True)
                elif name.startswith("ahead["):
                    yield key, Comparison(beside(value, 1 / 2), primary=False)
                elif name.startswith("edge_seat_"):
                    yield key, Comparison(apart(value, _ZERO), primary=False)
        for name in ACROSS_COUNTS:
            for fewer, more in combinations(self.players, 2):
                one, other = self.value(arm, more, name), self.value(arm, fewer, name)
                if one and other:
                    key = Key("counts", arm.label, more, name, fewer)
                    yield key, Comparison(apart(one, other), self.metrics[name].primary)


def free_cells(setup: Setup) -> int:
    """The cells of the map that carry no surcharge."""
    dear = "f" * bool(setup["surcharge.forest"]) + "m" * bool(setup["surcharge.mountain"])
    return sum(cell not in dear for row in setup.rows for cell in row)
