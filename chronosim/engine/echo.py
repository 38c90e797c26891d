# compiled
"""Echoes and paradoxes (rule 6)."""

from chronosim.engine import words as w
from chronosim.engine.bits import cell_at, inline, side_of
from chronosim.engine.board import Board
from chronosim.engine.placement import home_of, is_clear, would_tie
from chronosim.engine.settling import note_powers, twin_of
from chronosim.engine.state import State


@inline
def echoes_end(era: int, side: int) -> int:
    """The first board that a tile of this side, laid in this era, can't reach (rule 6.1)."""
    return era + 1 if side == w.SMALL else w.ERAS


def echo(state: State, era: int, kind: int, cell: int, old_kind: int, old_cell: int) -> None:
    """Carry a tile onto each later board, until one refuses it. An upgrade names what it replaced."""
    for later in range(era + 1, min(state.horizon, echoes_end(era, side_of(kind)))):
        board = state.board(later)
        twin = 0 if old_kind == w.NONE else twin_of(board, old_kind, old_cell, state.seat)
        home = home_of(board, cell, side_of(kind), twin)
        state.stop = why_it_stops(state, board, kind, cell, twin, home)
        if state.stop != w.NONE:
            state.note(w.STOPPED, later, kind, cell)
            return
        crowded = not is_clear(board, cell, side_of(kind), twin)
        if later == w.FAITH and (crowded or home == w.NONE):
            note_powers(state, board)
        if crowded:
            destroy_overlapped(state, board, cell, side_of(kind), twin)
        if twin:
            state.enlarge(board, twin, kind, cell)
        else:
            state.place(board, kind, cell, state.seat)
        state.note(w.ECHO, later, kind, cell)
        if home == w.NONE:
            state.note(w.JOIN, later, kind, cell)


def why_it_stops(state: State, board: Board, kind: int, cell: int, twin: int, home: int) -> int:
    """Rule 6.4."""
    if not state.stock[kind]:
        return w.NO_TILE
    if kind >= w.HAMLET:
        return w.NONE
    if board.era == w.REASON:
        return w.DOMINION if home == w.NONE and state.law.dominion_in_reason else w.NONE
    if not twin and not state.cubes[state.seat]:
        return w.NO_CUBE
    if home == w.NONE:
        return w.DOMINION
    return w.HIERARCHY if would_tie(board, kind, cell, twin, home) else w.NONE


def destroy_overlapped(state: State, board: Board, cell: int, side: int, twin: int) -> None:
    """Rules 6.3 and 6.5."""
    for down in range(side):
        for across in range(side):
            slot = board.grid[cell + cell_at(down, across)]
            if not slot or slot == twin or board.tiles[slot].printed:
                continue
            kind, at = board.tiles[slot].kind, board.tiles[slot].cell
            state.note(w.PARADOX, board.era, kind, at)
            state.remove(board, slot)
            if board.era == w.FAITH and state.horizon == w.ERAS:
                erased = twin_of(state.reason, kind, at, w.NONE)
                if erased and not state.reason.tiles[erased].printed:
                    state.note(w.ERASED, w.REASON, kind, at)
                    state.remove(state.reason, erased)
