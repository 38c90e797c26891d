# compiled
"""Finds the placements that do the same thing, so that a search needs to play only one of them."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, blend, cell_at, column_of, has_bit, inline, row_of, side_of, span, zeros
from chronosim.engine.board import Board
from chronosim.engine.echo import echoes_end
from chronosim.engine.state import State

SHAPES = w.ERAS * w.LARGE  # a board and a side


class Alike:
    """Gives each action on a board a hash of all that its effect depends on.

    Actions with equal hashes change écus and domains in the same way, even in different positions of the same game. The
    hash leaves out a surcharge in écus, which `priced` adds, and rewards, which `payoffs` covers. It also fails in a
    tie, where the exact cell decides what a downsizing cuts off.
    """

    def __init__(self) -> None:
        self.hashes, self.hashed_on = zeros(SHAPES * w.CELLS, Long), zeros(SHAPES * w.CELLS, Long)
        self.met_domain, self.met_tile = zeros(w.SLOTS, Long), zeros(w.SLOTS, Long)
        self.near, self.near_on = zeros(SHAPES * w.ROWS), zeros(SHAPES, Long)
        self.visit: Long = 0

    def of_move(self, state: State, base: int, kind: int) -> Long:
        """Hash what is the same at every cell: the action, its player and terms, and whether tiles could run out."""
        shortage = min(state.stock[kind], w.ERAS) * 4 + min(state.cubes[state.seat], 2)
        return blend(base, shortage * 8 + state.seat) ^ state.terms.key

    def look(self, board: Board, side: int) -> int:
        """Mark in `near` where a tile of this side would touch or overlap anything. Return where the rows begin."""
        shape = 3 * board.era + side - 1
        if self.near_on[shape] != board.key ^ board.land.key:
            self.near_on[shape] = board.key ^ board.land.key
            second, third = min(1, side - 1), side - 1
            for row in range(w.MARGIN, board.law.end_row):
                level = board.taken[row] | board.taken[row + second] | board.taken[row + third]
                taken = level | level << 1 | level >> 1 | board.taken[row - 1] | board.taken[row + side]
                self.near[shape * w.ROWS + row] = taken | taken >> second | taken >> third
        return shape * w.ROWS

    def of_tile(self, state: State, era: int, cell: int, side: int, horizon: int) -> Long:
        """Hash what depends on where a tile goes, on the boards before `horizon`. Call `look` first."""
        end = min(horizon, echoes_end(era, side))
        key = self._on_board(state.might, cell, side) if era == w.MIGHT else 0
        if end > w.FAITH:
            key ^= self._on_board(state.faith, cell, side)
        if end > w.REASON:
            key ^= self._on_board(state.reason, cell, side)
        return key

    def of_building(self, board: Board, cell: int) -> Long:
        """Hash what depends on which building is demolished, populated or renovated."""
        tile = board.tiles[board.grid[cell]]
        return blend(tile.key, board.domains[tile.domain].key)

    @inline
    def _on_board(self, board: Board, cell: int, side: int) -> Long:
        shape = 3 * board.era + side - 1
        if not has_bit(self.near[shape * w.ROWS + row_of(cell)], column_of(cell)):
            return 0
        at = shape * w.CELLS + cell
        if self.hashed_on[at] != board.key ^ board.land.key:
            self.hashed_on[at] = board.key ^ board.land.key
            self.hashes[at] = self._hash_site(board, cell, side)
        return self.hashes[at]

    def _hash_site(self, board: Board, cell: int, side: int) -> Long:
        """On empty cells only the domains beside a tile matter. Over buildings, so does each building near it."""
        self.visit += 1
        key: Long = 0
        under = 0
        for row in range(row_of(cell), row_of(cell) + side):
            under |= board.taken[row]
        if not under & span(column_of(cell), side):
            for index in range(w.AROUND_START * side, w.AROUND_END * side):
                key ^= self._meet_domain(board, board.grid[cell + board.land.around[index]])
            return key
        for down in range(side):
            for across in range(side):
                slot = board.grid[cell + cell_at(down, across)]
                if slot and self.met_tile[slot] != self.visit:
                    self.met_tile[slot] = self.visit
                    place = cell if hides_hamlet(board, slot) else 0
                    key ^= self._meet_domain(board, slot) ^ blend(board.tiles[slot].key, place)
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            slot = board.grid[cell + board.land.around[index]]
            if slot and self.met_tile[slot] != self.visit:
                self.met_tile[slot] = self.visit
                key ^= self._meet_domain(board, slot) ^ blend(board.tiles[slot].key, 1)
        return key

    @inline
    def _meet_domain(self, board: Board, slot: int) -> Long:
        home = board.tiles[slot].domain
        key = board.domains[home].key if self.met_domain[home] != self.visit else 0
        self.met_domain[home] = self.visit
        return key


@inline
def priced(state: State, key: Long, ecus: int) -> Long:
    return blend(key, ecus) if state.terms.in_ecus else key


def hides_hamlet(board: Board, slot: int) -> bool:
    tile = board.tiles[slot]
    printed = 0
    for row in range(row_of(tile.cell), row_of(tile.cell) + side_of(tile.kind)):
        printed |= board.land.printed[row]
    return not tile.printed and printed & span(column_of(tile.cell), side_of(tile.kind)) != 0
