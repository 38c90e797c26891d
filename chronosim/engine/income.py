"""Income (rule 8)."""

from chronosim.engine import words as w
from chronosim.engine.bits import cubes_of
from chronosim.engine.board import Board
from chronosim.engine.state import State


def takings(board: Board, home: int) -> int:
    """What a domain pays to each of its collectors."""
    if board.era != w.REASON:
        return board.domains[home].civil
    whole = board.domains[home].power[w.MILITARY] + board.domains[home].power[w.RELIGIOUS]
    return whole if board.law.ruins_score else whole - board.domains[home].ruins


def collectors(board: Board, home: int) -> int:
    """A bit for each seat that collects from a domain."""
    if board.era != w.REASON:
        colour = w.MILITARY if board.era == w.MIGHT else w.RELIGIOUS
        top = board.domains[home].top[colour]
        return 1 << board.tiles[top].owner if top and not board.domains[home].tied >> colour & 1 else 0
    cubes = board.domains[home].cubes
    seats = 0
    if cubes:
        most = 1
        for seat in range(board.law.players):
            if cubes_of(cubes, seat) > most:
                most, seats = cubes_of(cubes, seat), 0
            if cubes_of(cubes, seat) == most:
                seats |= 1 << seat
    return seats


def board_income(board: Board, seat: int) -> int:
    """What a board would pay now to a pawn of this seat."""
    total = 0
    for home in range(1, board.domain_count):
        if collectors(board, home) >> seat & 1:
            total += takings(board, home)
    return total


def collected(state: State, seat: int, era: int) -> int:
    """What the seat would collect from this board if its turn ended now."""
    present = state.pawns[2 * seat] == era or state.pawns[2 * seat + 1] == era
    return board_income(state.board(era), seat) if present and state.law.pays[state.round] else 0
