# compiled
"""Where a tile would be one hamlet away from a domain."""

from chronosim.engine import words as w
from chronosim.engine.bits import Array, Long, blend, column_of, has_bit, inline, row_of, zeros
from chronosim.engine.board import Board
from chronosim.engine.income import collectors
from chronosim.engine.leads import leading_kind
from chronosim.engine.sites import mark_near
from chronosim.engine.state import State
from chronosim.engine.terms import Terms, rows_of

PADDED_ROWS = w.ROWS + w.LARGE + 1  # with room to read past the last


class Links:
    """By domain, `edges` has the cells beside it, and `link_cells` those of them that take a hamlet at no surcharge.

    `backer_cells` are those where a small building would touch nothing and pay no surcharge.
    """

    def __init__(self) -> None:
        self.edges, self.link_cells = zeros(w.SLOTS * PADDED_ROWS), zeros(w.SLOTS * PADDED_ROWS)
        self.beside_own, self.free, self.backer_cells = zeros(PADDED_ROWS), zeros(PADDED_ROWS), zeros(w.ROWS)
        self.era = w.NONE
        self.terms: Terms = None  # type: ignore[assignment]

    def look(self, state: State, board: Board) -> None:
        """Outline the domains of a board, unless that has been done since `era` was last set to NONE."""
        if self.era == board.era:
            return
        self.era, self.terms = board.era, state.terms
        for row in range(w.ROWS):
            self.beside_own[row] = self.free[row] = 0
            for ground in range(self.terms.ground_count):
                if not self.terms.grounds[ground].cards and not self.terms.grounds[ground].ecus:
                    self.free[row] |= self.terms.ground_rows[rows_of(w.SMALL, ground) + row]
            self.free[row] &= self.terms.fits[w.HAMLET * w.ROWS + row] & ~board.taken[row]
        backers = leading_kind(board.era, w.SMALL) * w.ROWS
        for row in range(w.MARGIN, w.ROWS - w.MARGIN):
            near = board.taken[row - 1] | board.taken[row + 1] | board.taken[row] << 1 | board.taken[row] >> 1
            self.backer_cells[row] = self.free[row] & self.terms.fits[backers + row] & ~near
        for home in range(1, board.domain_count):
            self._outline(board, home, state.seat)

    @inline
    def _outline(self, board: Board, home: int, seat: int) -> None:
        start = home * PADDED_ROWS
        for row in range(PADDED_ROWS):
            self.edges[start + row] = 0
        mark_near(self.edges, start, board, home, w.SMALL)
        held: int = -(collectors(board, home) >> seat & 1)  # a mask
        for row in range(PADDED_ROWS):
            self.link_cells[start + row] = self.edges[start + row] & self.free[row]
            self.beside_own[row] |= self.edges[start + row] & held

    def sites(self, home: int, side: int, row: int) -> int:
        """Return the sites in a row where a tile would touch a link cell of the domain, but not the domain itself."""
        start = home * PADDED_ROWS + row
        level = touching = 0
        for down in range(side):
            level |= self.link_cells[start + down]
            touching |= self.edges[start + down]
        beside = level << 1 | level >> 1 | self.link_cells[start - 1] | self.link_cells[start + side]
        return covering(beside, side) & ~covering(touching, side)

    def near_own(self, side: int, row: int) -> int:
        """Return the sites in a row where a tile would touch a domain that the player holds."""
        return covering(
            self.beside_own[row] | self.beside_own[row + (side >> 1)] | self.beside_own[row + side - 1], side
        )

    def cell(self, home: int, site: int, side: int, luck: Long) -> int:
        """Return one of the domain's link cells beside a tile at one of its `sites`."""
        return self._luckiest(self.link_cells, home * PADDED_ROWS, site, side, luck)

    def backer(self, site: int, side: int, luck: Long) -> int:
        """Return one of the `backer_cells` beside a tile, or 0."""
        return self._luckiest(self.backer_cells, 0, site, side, luck)

    def _luckiest(self, rows: Array[int], start: int, site: int, side: int, luck: Long) -> int:
        best = best_luck = 0
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            cell = site + self.terms.land.around[index]
            if has_bit(rows[start + row_of(cell)], column_of(cell)) and blend(luck, cell) >= best_luck:
                best, best_luck = cell, blend(luck, cell)
        return best


@inline
def covering(cells: int, side: int) -> int:
    """Return the columns where a tile of this side would cover one of these."""
    return cells | cells >> (side >> 1) | cells >> side - 1
