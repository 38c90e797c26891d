"""Lines up the deals of two runs, which arrive in batches of their own."""

import numpy as np

from chronosim.stats.tally import DealSums, summed


class Pairing:
    """Two arms' sums at one player count. Each side's deals must arrive in rising order.

    Where the runs have one seed, equal deal numbers are equal deals. A deal that a side lacks is zeros for that side,
    which is how a Tally takes an unpaired deal.
    """

    def __init__(self, same_seed: bool) -> None:
        self._waiting: list[tuple[int, DealSums]] = []
        self._reached = [-1 if same_seed else np.inf] * 2
        self.shared = 0  # deals that both sides played

    def add(self, side: int, sums: DealSums | None) -> list[DealSums]:
        """Take more of one side's deals, or None after its last. Returns each side's settled deals, if any are."""
        self._waiting += [(side, sums)] if sums else []
        self._reached[side] = max(self._reached[side], sums.deals[-1] if sums else np.inf)
        last = min(self._reached)
        ready = [(own, each.where(each.deals <= last)) for own, each in self._waiting if each.deals[0] <= last]
        self._waiting = [(own, each.where(each.deals > last)) for own, each in self._waiting if each.deals[-1] > last]
        if not ready:
            return []
        both = [summed([each.times(own == wanted) for own, each in ready]) for wanted in (0, 1)]
        self.shared += int(np.count_nonzero(both[0].games * both[1].games))
        return both
