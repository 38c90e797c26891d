"""What a rule is worth: the écus and the wins that one seat loses when it alone is barred from using it."""

from collections.abc import Sequence

from chronosim.metrics.metric import Metric
from chronosim.metrics.registry import METRICS
from chronosim.stats import DealSums, Estimate, Tally
from chronosim.studies import Arm

LOST = {"ecus": "ecus[{}]", "win_seat_0": "win[{}]"}  # each loss, and the metric that it compares between the players


class Loss:
    """Of an arm whose first strategy is barred from something, and whose others are free."""

    def __init__(self, arm: Arm, players: int, metrics: Sequence[Metric]) -> None:
        names = [metric.name for metric in metrics]
        self._players = players
        self._barred, self._free = (
            [names.index(each.format(spec)) for each in LOST.values()] for spec in arm.strategies[:2]
        )
        self._tally = Tally([METRICS[name] for name in LOST], (1, -1))

    def add(self, sums: DealSums) -> None:
        # With as many seats on each side, the sums of a deal cancel where the bar changed nothing.
        tops, bottoms = (
            [table[:, self._free], table[:, self._barred] * (self._players - 1)]
            for table in (sums.numerators, sums.denominators)
        )
        self._tally.add(tops, bottoms)

    def estimates(self) -> dict[str, Estimate]:
        """The écus by which it ends behind its rivals, and its win rate below the fair share."""
        # The rivals share the wins that it loses, so its gap to them is larger than its gap to the fair share.
        factors = {"ecus": 1, "win_seat_0": (self._players - 1) / self._players}
        return {name: gap.scaled(factors[name]) for name, gap in self._tally.estimates().items()}
