# compiled
"""How much civil value one demolition (rule 4.4) could cut off from the building that leads a domain."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, colour_of, side_of, zeros
from chronosim.engine.board import Board


class Cuts:
    """A depth-first search for the domain's articulation points, which are the buildings that alone link two parts."""

    def __init__(self) -> None:
        self.reached_at, self.lowest = zeros(w.SLOTS, Long), zeros(w.SLOTS, Long)
        self.clock: Long = 0

    def worst(self, board: Board, leader: int) -> int:
        self.began: Long = self.clock + 1
        self.loss = 0
        self._visit(board, leader)
        return self.loss

    def _visit(self, board: Board, slot: int) -> int:
        """Return the civil value of this building and of all that are first reached through it."""
        self.clock += 1
        self.reached_at[slot] = self.lowest[slot] = self.clock
        kind, cell = board.tiles[slot].kind, board.tiles[slot].cell
        civil: int = board.law.value[kind] if colour_of(kind) == w.CIVIL else 0
        lost: int = civil
        for index in range(w.AROUND_START * side_of(kind), w.AROUND_END * side_of(kind)):
            other = board.grid[cell + board.land.around[index]]
            if other and self.reached_at[other] < self.began:
                beyond = self._visit(board, other)
                civil += beyond
                lost += beyond if self.lowest[other] >= self.reached_at[slot] else 0
                self.lowest[slot] = min(self.lowest[slot], self.lowest[other])
            elif other:
                self.lowest[slot] = min(self.lowest[slot], self.reached_at[other])
        if side_of(kind) == w.SMALL and not board.tiles[slot].printed and self.reached_at[slot] != self.began:
            self.loss = max(self.loss, lost)
        return civil
