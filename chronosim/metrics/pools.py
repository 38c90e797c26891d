"""Figures from several arms at once: a rule's effect over a whole grid, and the seats' wins over all the variants.

A pooled figure is an average over those arms, and its interval and its error rate are true of that average whether
the arms agree or not. It is offered in place of one arm's figure only if the games show no sign that they disagree.
"""

from collections.abc import Iterable, Mapping, Sequence

from chronosim.metrics.changes import changes_at
from chronosim.metrics.lists import grouped
from chronosim.metrics.metric import Metric
from chronosim.stats import DealSums, Tally, shared, summed
from chronosim.studies import Arm

FAVOUR_SEATS = ("start_ecus", "turn_order", "house.")  # the rules that can treat one seat otherwise than another


class Pool:
    """The same figure in several members, added up deal by deal. It stands in for the first member's.

    A member is one arm, or two for their difference: before and after.
    """

    def __init__(self, members: Iterable[Sequence[Arm]], players: int, metrics: Sequence[Metric]) -> None:
        # Arms with the same rules play the same games, which count once.
        alike = grouped(members, lambda member: tuple(arm.rules.at(players) for arm in member))
        self.members = [own[0] for own in alike.values()]
        weights = (-1, 1)[-len(self.members[0]) :]
        self.whole = Tally(metrics, weights)
        self.levels = [Tally(metrics) for _ in weights]
        # The first member's own figure, less that of the others.
        self.disagreement = Tally(metrics, [*weights, *(-weight for weight in weights)])

    def add(self, sums: Mapping[str, DealSums]) -> None:
        """A member that has stopped playing is left out of the later deals."""
        first, *others = (
            shared([sums[arm.label] for arm in member]) if all(arm.label in sums for arm in member) else []
            for member in self.members
        )
        if not first:
            return
        rest = [summed(side) for side in zip(*filter(None, others), strict=True)]
        whole = [summed(pair) for pair in zip(first, rest, strict=True)] if rest else first
        self.whole.add_sums(whole)
        for tally, side in zip(self.levels, whole, strict=True):
            tally.add_sums([side])
        if rest:
            self.disagreement.add_sums([*first, *rest])


def treats_seats_alike(baseline: Arm, arm: Arm, players: int) -> bool:
    """Whether an arm is in this baseline's setting, and has no change that is meant to move wins between the seats."""
    if arm.baseline != baseline.label:
        return False
    return not any(key.startswith(FAVOUR_SEATS) for key in changes_at(baseline.rules, arm.rules, players))
