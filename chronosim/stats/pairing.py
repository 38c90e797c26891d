"""Lines up the deals of two runs, which arrive in batches of their own."""

from collections.abc import Iterator

import numpy as np

from chronosim.stats.tally import DealSums, summed


class Pairing:
    """Two arms' sums at one player count. Each side's deals must arrive in rising order.

    Where the runs have one seed, equal deal numbers are equal deals. A deal that a side lacks is zeros for that side,
    which is how a Tally takes an unpaired deal.
    """

    def __init__(self, same_seed: bool) -> None:
        self._same_seed = same_seed
        self._waiting: tuple[list[DealSums], list[DealSums]] = ([], [])
        self._reached = [-1.0, -1.0]
        self.shared = 0  # deals that both sides played

    def add(self, side: int, sums: DealSums) -> Iterator[tuple[DealSums, DealSums]]:
        """Take more of one side's deals, and give all that are now settled, row for row."""
        self._waiting[side].append(sums)
        self._reached[side] = max(self._reached[side], float(sums.deals[-1]))
        return self._settle(min(self._reached) if self._same_seed else np.inf)

    def close(self, side: int) -> Iterator[tuple[DealSums, DealSums]]:
        """One side has no more deals."""
        self._reached[side] = np.inf
        return self._settle(min(self._reached))

    def _settle(self, last: float) -> Iterator[tuple[DealSums, DealSums]]:
        ready = [[sums.where(sums.deals <= last) for sums in waiting] for waiting in self._waiting]
        for waiting in self._waiting:
            waiting[:] = [sums.where(sums.deals > last) for sums in waiting if sums.deals[-1] > last]
        parts = [sums for side in ready for sums in side if len(sums.deals)]
        if not parts:
            return
        deals = np.unique(np.concatenate([sums.deals for sums in parts]))
        nothing = parts[0].where(np.zeros(0, dtype=np.intp))
        one, other = (summed([nothing, *side], deals) for side in ready)
        self.shared += int(np.count_nonzero(one.games * other.games))
        yield one, other
