"""Figures from several arms at once: a rule's effect over a whole grid, and the seats' wins over all the variants.

A pooled figure is an average over those arms, and its interval and its error rate are true of that average whether
the arms agree or not. It is offered in place of one arm's figure only if the games show no sign that they disagree.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chronosim.metrics.changes import changes_at
from chronosim.metrics.grid import Grid
from chronosim.metrics.metric import Metric
from chronosim.stats import ALPHA, DealSums, Estimate, Tally, shared, summed
from chronosim.studies import Arm

FAVOUR_SEATS = ("start_ecus", "turn_order", "house.")  # the rules that can treat one seat otherwise than another

Member = tuple[str, ...]  # the label of one arm, or those of two: the first minus the second


class Pooled(NamedTuple):
    estimate: Estimate
    levels: list[Estimate]  # of each side
    disagreement: Estimate  # the first member's own figure, less that of the others

    def agrees(self, rate: float = ALPHA) -> bool:
        low, high = self.disagreement.interval(rate)
        return low <= 0 <= high


class Pool:
    """The same figure in several members, added up deal by deal. It stands in for the first member's."""

    def __init__(self, members: Sequence[Member], metrics: Sequence[Metric]) -> None:
        self.members = members
        weights = (1, -1)[: len(members[0])]
        self._whole = Tally(metrics, weights)
        self._levels = [Tally(metrics) for _ in weights]
        self._disagreement = Tally(metrics, [*weights, *(-weight for weight in weights)])

    def add(self, sums: Mapping[str, DealSums]) -> None:
        """A member that has stopped playing is left out of the later deals."""
        played = {own: shared([sums[label] for label in own]) for own in self.members if sums.keys() >= set(own)}
        first = played.pop(self.members[0], None)
        rest = [summed(side) for side in zip(*played.values(), strict=True)]
        if first is None:
            return
        whole = [summed(pair) for pair in zip(first, rest, strict=True)] if rest else first
        self._whole.add_sums(whole)
        for tally, side in zip(self._levels, whole, strict=True):
            tally.add_sums([side])
        if rest:
            self._disagreement.add_sums([*first, *rest])

    def estimates(self) -> dict[str, Pooled]:
        whole, levels = self._whole.estimates(), [tally.estimates() for tally in self._levels]
        return {
            name: Pooled(whole[name], [side[name] for side in levels], disagreement)
            for name, disagreement in self._disagreement.estimates().items()
        }


def pools_at(
    players: int, arms: Mapping[str, Arm], varied: Mapping[str, list[Any]], pairs: Sequence[Member]
) -> Iterator[list[Member]]:
    """The members of each pool: one for the seats in each setting, and one for each of these pairs that has fellows."""
    for baseline in (arm for arm in arms.values() if arm.label == arm.baseline):
        own = [arm for arm in arms.values() if arm.baseline == baseline.label]
        grid = Grid.of(own, varied)
        groups: list[Sequence[Sequence[Arm]]] = [[[arm] for arm in own if treats_seats_alike(baseline, arm, players)]]
        for one, other in ([arms[label] for label in pair] for pair in pairs):
            if one.baseline == other.baseline == baseline.label:
                groups.append([(one, other), *grid.parallels(one, other, players)])
        for group in groups:
            distinct: dict[object, Member] = {}  # arms with the same rules play the same games, which count once
            for member in group:
                games = tuple(arm.rules.at(players) for arm in member)
                distinct.setdefault(games, tuple(arm.label for arm in member))
            if len(distinct) > 1:
                yield list(distinct.values())


def treats_seats_alike(baseline: Arm, arm: Arm, players: int) -> bool:
    """Whether none of an arm's changes is of a kind that is meant to move wins between the seats."""
    return not any(key.startswith(FAVOUR_SEATS) for key in changes_at(baseline.rules, arm.rules, players))
