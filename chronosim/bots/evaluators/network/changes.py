# compiled
"""What moves do to the heads' sums, remembered by their keys for one turn."""

from chronosim.bots.evaluators.network.inputs import HEAD
from chronosim.bots.evaluators.network.kernels import add_up
from chronosim.engine import words as w
from chronosim.engine.bits import Array, Long, Short, array, copied, records, struct, zeros

WIDTH = w.SEATS * HEAD
MOST_CHANGES = 2048
BUCKETS = 4 * MOST_CHANGES


@struct
class Certain:
    """What a position gives for certain, so that the network need not estimate it."""

    ecus: list[int] = array(w.SEATS)
    prizes: list[int] = array(w.SEATS)  # what rewards and house rules hold out, but have not yet paid
    dues: list[int] = array(w.ERAS)  # what each board would pay the seat on turn
    openings: list[int] = array(2 * w.COLOURS)  # the civil value that it could take with one or two cards of a colour
    hope: int = 0  # the value of the ruins that this seat could renovate and collect on


@struct
class Change:
    key: Long
    certain: Certain


class Changes:
    def __init__(self) -> None:
        self.buckets, self.changes = zeros(BUCKETS, Short), records(Change, MOST_CHANGES)
        self.sums = zeros(MOST_CHANGES * WIDTH)
        self.count = self.width = 0

    def keep(self, key: Long, sums: Array[int], sums_before: Array[int], now: Certain, before: Certain) -> None:
        """Once it is full, it keeps no more until `count` is set back to 0."""
        if self.count < MOST_CHANGES:
            self.buckets[key & BUCKETS - 1] = self.count
            self.changes[self.count] = Change(key, shifted(now, before, -1))
            add_up(self.sums, self.count * self.width, sums, sums_before, 0, -1, self.width)
            self.count += 1

    def finds(self, key: Long) -> bool:
        self.found: int = self.buckets[key & BUCKETS - 1]
        return self.found < self.count and self.changes[self.found].key == key

    def add_to(self, sums: Array[int], sums_before: Array[int], before: Certain) -> Certain:
        """Make the change that was last found."""
        add_up(sums, 0, sums_before, self.sums, self.found * self.width, 1, self.width)
        return shifted(before, self.changes[self.found].certain, 1)


def shifted(start: Certain, by: Certain, times: int) -> Certain:
    result = copied(start)
    result.hope += times * by.hope
    for seat in range(w.SEATS):
        result.ecus[seat] += times * by.ecus[seat]
        result.prizes[seat] += times * by.prizes[seat]
    for era in range(w.ERAS):
        result.dues[era] += times * by.dues[era]
    for suit in range(2 * w.COLOURS):
        result.openings[suit] += times * by.openings[suit]
    return result
