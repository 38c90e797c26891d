# compiled
"""Where on a board an action may be taken, as one bitmask a row. Cards, écus and pawns are not considered here."""

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Array,
    Long,
    below,
    cell_at,
    colour_of,
    column_of,
    count_bits,
    count_cubes,
    inline,
    lowest_bit,
    nth_bit,
    row_of,
    side_of,
    span,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.placement import home_of, would_tie
from chronosim.engine.settling import may_give_way, smaller_kind
from chronosim.engine.state import State


class Sites:
    """Each method fills `rows` with top-left cells, and says whether there is any."""

    def __init__(self) -> None:
        self.rows, self.near, self.touched = zeros(w.ROWS), zeros(w.ROWS), zeros(w.ROWS)

    def to_build(self, state: State, board: Board, kind: int) -> bool:
        if not state.stock[kind] or (kind < w.HAMLET and not state.cubes[state.seat]):
            return False
        law, side = state.law, side_of(kind)
        second, third = min(1, side - 1), side - 1
        for row in range(w.MARGIN, law.end_row):
            taken = board.taken[row] | board.taken[row + second] | board.taken[row + third]
            self.rows[row] = state.terms.fits[kind * w.ROWS + row] & ~(taken | taken >> second | taken >> third)
        if kind < w.HAMLET:
            self._respect_domains(board, kind)
        return self._any(law.end_row)

    def _respect_domains(self, board: Board, kind: int) -> None:
        """Drop the sites that touch two domains (rule 5.3), or one whose highest is of this kind (rule 5.4)."""
        colour, side = colour_of(kind), side_of(kind)
        for row in range(w.ROWS):
            self.touched[row] = 0
        for home in range(1, board.domain_count):
            domain = board.domains[home]
            if not domain.first:
                continue
            mark_near(self.near, 0, board, home, side)
            barred = -1 if domain.top[colour] and board.tiles[domain.top[colour]].kind == kind else 0
            for row in range(domain.first_row - side, domain.last_row + 2):
                self.rows[row] &= ~(self.near[row] & (self.touched[row] | barred))
                self.touched[row] |= self.near[row]
                self.near[row] = 0

    def to_upgrade(self, state: State, board: Board, old_kind: int, kind: int) -> bool:
        if not state.stock[kind]:
            return False
        self._clear()
        owner: int = state.seat if kind < w.HAMLET else w.NONE
        for slot in range(1, board.slots):
            tile = board.tiles[slot]
            if tile.kind == old_kind and tile.owner == owner and tile.domain and tile.turn != state.turn:
                self._add_upgrades(state, board, slot, kind)
        return self._any(state.law.end_row)

    def _add_upgrades(self, state: State, board: Board, old: int, kind: int) -> None:
        side, old_cell, old_side = side_of(kind), board.tiles[old].cell, side_of(board.tiles[old].kind)
        for row in range(row_of(old_cell) + old_side - side, row_of(old_cell) + 1):
            bits = upgrade_sites(board.taken, old_cell, old_side, side, row) & state.terms.fits[kind * w.ROWS + row]
            while bits:
                cell = cell_at(row, lowest_bit(bits))
                bits &= bits - 1
                if kind < w.HAMLET:
                    home = home_of(board, cell, side, old)
                    if home == w.NONE or would_tie(board, kind, cell, old, home):
                        continue
                self.rows[row] |= 1 << column_of(cell)

    def for_one_card(self, state: State, board: Board, colour: int) -> bool:
        """What a card of this colour can demolish or, on Reason, populate or renovate."""
        on_reason: bool = board.era == w.REASON
        if on_reason and not state.cubes[state.seat]:
            return False
        self._clear()
        for slot in range(1, board.slots):
            tile = board.tiles[slot]
            if not on_reason:
                fits: bool = tile.kind == 3 * colour and not tile.printed
            elif colour == w.CIVIL:
                fits = tile.kind >= w.HAMLET and count_cubes(tile.cubes) < state.law.value[tile.kind]
            else:
                fits = colour_of(tile.kind) == colour and tile.ruin != 0
            self.rows[row_of(tile.cell)] |= (fits and tile.domain != 0) << column_of(tile.cell)
        return self._any(state.law.end_row)

    def to_settle(self, state: State) -> None:
        """The answers to the `choose` or `shrink` being asked."""
        self._clear()
        board = state.board(state.tie_era)
        tile = board.tiles[state.tie_slot]
        if state.asked == w.SHRINK:
            places = side_of(tile.kind) - side_of(smaller_kind(state, tile.kind)) + 1
            for row in range(row_of(tile.cell), row_of(tile.cell) + places):
                self.rows[row] = span(column_of(tile.cell), places)
            return
        slot = board.domains[tile.domain].first
        while slot:
            if may_give_way(state, slot):
                self.rows[row_of(board.tiles[slot].cell)] |= 1 << column_of(board.tiles[slot].cell)
            slot = board.tiles[slot].next

    def any_cell(self, seed: Long) -> int:
        """One of the cells in `rows`, each as likely as the next."""
        return nth_cell(self.rows, below(seed, count_cells(self.rows)))

    @inline
    def _clear(self) -> None:
        for row in range(w.ROWS):
            self.rows[row] = 0

    @inline
    def _any(self, end_row: int) -> bool:
        found = 0
        for row in range(w.MARGIN, end_row):
            found |= self.rows[row]
        return found != 0


def mark_near(rows: Array[int], start: int, board: Board, home: int, side: int) -> None:
    """Add to the rows from `start` on the sites where a tile of this side would touch or overlap a domain."""
    slot = board.domains[home].first
    while slot:
        cell, its_side = board.tiles[slot].cell, side_of(board.tiles[slot].kind)
        top, bottom = start + row_of(cell) - side, start + row_of(cell) + its_side
        across = span(column_of(cell) - side + 1, side + its_side - 1)
        rows[top] |= across
        rows[bottom] |= across
        for row in range(top + 1, bottom):
            rows[row] |= across | across << 1 | across >> 1
        slot = board.tiles[slot].next


@inline
def upgrade_sites(blocked: Array[int], cell: int, old_side: int, side: int, row: int) -> int:
    """The sites in a row where a larger tile would cover a building, and no other `blocked` cell (rule 4.3)."""
    own, top = span(column_of(cell), old_side), row_of(cell)
    others = 0
    for under in range(row, row + side):
        others |= blocked[under] & ~own if top <= under < top + old_side else blocked[under]
    return span(column_of(cell) + old_side - side, side - old_side + 1) & ~(others | others >> 1 | others >> side - 1)


def count_cells(rows: Array[int]) -> int:
    count = 0
    for row in range(w.ROWS):
        count += count_bits(rows[row])
    return count


def nth_cell(rows: Array[int], index: int) -> int:
    """The cell with this index among those in `rows`, counting from 0 in reading order."""
    row = w.MARGIN
    while index >= count_bits(rows[row]):
        index -= count_bits(rows[row])
        row += 1
    return cell_at(row, nth_bit(rows[row], index))
