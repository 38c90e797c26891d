# compiled
"""Dominion and hierarchy (rules 5.3 and 5.4) for one tile, judged without changing the board.

The tile is taken to destroy whatever it overlaps, except `old`: the slot of the building that it upgrades, or 0.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import cell_at, colour_of, column_of, row_of, side_of
from chronosim.engine.board import Board
from chronosim.engine.settling import is_tied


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
    for index in range(w.AROUND_START * side, w.AROUND_END * side):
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
    trial = Board(board.law, board.era)  # what an echo destroys may split the domain, so it is tried out
    trial.copy_from(board)
    for down in range(side):
        for across in range(side):
            slot = trial.grid[cell + cell_at(down, across)]
            if slot:
                trial.lift(slot)
    slot = trial.put(kind, cell, w.NONE, 0)
    trial.uncover(w.MARGIN, board.law.end_row)
    return is_tied(trial, slot)
