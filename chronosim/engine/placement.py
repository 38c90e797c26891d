# compiled
"""Dominion and hierarchy (rules 5.3 and 5.4) for one tile, judged without touching the board.

The tile is taken to destroy whatever it overlaps, except `old`: the slot of the building that it upgrades, or 0.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import acyclic, cell_at, colour_of, column_of, has_bit, row_of, side_of, span, zeros
from chronosim.engine.board import Board


def overlaps(board: Board, slot: int, cell: int, side: int) -> bool:
    other, other_side = board.tiles[slot].cell, side_of(board.tiles[slot].kind)
    across, down = column_of(other) - column_of(cell), row_of(other) - row_of(cell)
    return -other_side < across < side and -other_side < down < side


def is_clear(board: Board, cell: int, side: int, old: int) -> bool:
    """Is there nothing but `old` under the tile?"""
    for down in range(side):
        for across in range(side):
            slot = board.grid[cell + cell_at(down, across)]
            if slot and slot != old:
                return False
    return True


def upgraded(board: Board, cell: int, side: int) -> int:
    """The one building under the tile, if the tile covers all of it. Otherwise 0."""
    old = 0
    cells = 0
    for down in range(side):
        for across in range(side):
            slot = board.grid[cell + cell_at(down, across)]
            if slot:
                if old and slot != old:
                    return 0
                old = slot
                cells += 1
    old_side = side_of(board.tiles[old].kind)
    return old if cells == old_side * old_side else 0


def home_of(board: Board, cell: int, side: int, old: int) -> int:
    """The one domain that the tile would belong to: 0 if it would stand alone, NONE if it would join several."""
    home = board.tiles[old].domain
    for index in range(12 * side, 16 * side):
        beside = cell + board.land.around[index]
        slot = board.grid[beside]
        if not slot or board.tiles[slot].domain == home:
            continue
        if overlaps(board, slot, cell, side) and not board.land.is_printed(beside):
            continue  # destroyed, and leaving no printed hamlet here
        if home:
            return w.NONE
        home = board.tiles[slot].domain
    return home


def would_tie(board: Board, kind: int, cell: int, old: int, home: int) -> bool:
    """Would a military or religious tile share the highest value of its colour in the domain `home`?"""
    colour, side = colour_of(kind), side_of(kind)
    top = board.domains[home].top[colour]
    if not top or board.tiles[top].kind < kind:
        return False
    if is_clear(board, cell, side, old):
        return board.tiles[top].kind == kind
    return Remains().highest(board, home, colour, cell, side) == kind


@acyclic
class Remains:
    """What still touches a tile, directly or through others, once the tile has destroyed what it overlaps."""

    def __init__(self) -> None:
        self.standing, self.reached = zeros(w.ROWS), zeros(w.ROWS)

    def highest(self, board: Board, home: int, colour: int, cell: int, side: int) -> int:
        """The highest kind of a colour in that part of a domain."""
        domain = board.domains[home]
        self.standing[:] = board.taken
        for row in range(row_of(cell), row_of(cell) + side):
            self.reached[row] = span(column_of(cell), side)
        slot = domain.first
        while slot:
            tile = board.tiles[slot]
            if overlaps(board, slot, cell, side):
                for row in range(row_of(tile.cell), row_of(tile.cell) + side_of(tile.kind)):
                    self.standing[row] &= ~span(column_of(tile.cell), side_of(tile.kind)) | board.land.printed[row]
            slot = tile.next
        growing = True
        while growing:
            growing = False
            for row in range(domain.first_row, domain.last_row + 1):
                beside = self.reached[row] << 1 | self.reached[row] >> 1 | self.reached[row - 1] | self.reached[row + 1]
                if beside & self.standing[row] & ~self.reached[row]:
                    self.reached[row] |= beside & self.standing[row]
                    growing = True
        best: int = w.NONE
        slot = domain.first
        while slot:
            tile = board.tiles[slot]
            reached = has_bit(self.reached[row_of(tile.cell)], column_of(tile.cell))
            if reached and colour_of(tile.kind) == colour and not overlaps(board, slot, cell, side):
                best = max(best, tile.kind)
            slot = tile.next
        return best
