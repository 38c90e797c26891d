"""What moves do to the heads' sums, remembered by their signs for one turn."""

from chronosim.bots.evaluators.network.inputs import HEAD
from chronosim.bots.evaluators.network.kernels import add_up
from chronosim.engine import words as w
from chronosim.engine.bits import Long, array, blend, copied, records, struct, zeros
from chronosim.engine.board import Board

WIDTH = w.SEATS * HEAD
MEMORIES = 4096
INDEX_SIZE = 4 * MEMORIES


@struct
class Yield:
    """What a position gives the seat on turn for certain."""

    ecus: int = 0
    hope: int = 0
    dues: list[int] = array(w.ERAS)


@struct
class Memory:
    sign: Long
    change: Yield


class Changes:
    def __init__(self) -> None:
        if not w.COMPILED:
            self.index, self.memories, self.sums = zeros(INDEX_SIZE), records(Memory), zeros(MEMORIES * WIDTH)

    def forget(self, width: int) -> None:
        self.count, self.width = 0, width

    def keep(self, sign: int, sums: list[int], sums_before: list[int], now: Yield, before: Yield) -> None:
        self.count %= MEMORIES
        self.index[sign & INDEX_SIZE - 1] = self.count
        self.memories[self.count] = Memory(sign, shifted(now, before, -1))
        add_up(self.sums, self.count * self.width, sums, sums_before, 0, -1, self.width)
        self.count += 1

    def finds(self, sign: int) -> bool:
        self.found = self.index[sign & INDEX_SIZE - 1]
        return self.found < self.count and self.memories[self.found].sign == sign

    def add_to(self, sums: list[int], sums_before: list[int], before: Yield) -> Yield:
        """Make the change that was last found."""
        add_up(sums, 0, sums_before, self.sums, self.found * self.width, 1, self.width)
        return shifted(before, self.memories[self.found].change, 1)


def effect_on(board: Board, before: Board) -> int:
    """A sign for the domains that have gone, and for the buildings of those that have come, wherever they stand."""
    sign = board.era
    for home in range(1, max(board.domain_count, before.domain_count)):
        old = before.domains[home].key if home < before.domain_count else 0
        new = board.domains[home].key if home < board.domain_count else 0
        if old != new:
            buildings, slot = 0, board.domains[home].first if new else 0
            while slot:
                tile = board.tiles[slot]
                buildings += blend(tile.cubes, (tile.kind * 8 + tile.owner) * 2 + tile.ruin) >> 8
                slot = tile.next
            sign = blend(sign ^ old, buildings)
    return sign


def shifted(start: Yield, by: Yield, times: int) -> Yield:
    moved = copied(start)
    moved.ecus += times * by.ecus
    moved.hope += times * by.hope
    for era in range(w.ERAS):
        moved.dues[era] += times * by.dues[era]
    return moved
