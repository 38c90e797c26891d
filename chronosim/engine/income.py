# compiled
"""Income (rule 8)."""

from chronosim.engine import words as w
from chronosim.engine.bits import Array, cubes_of, inline, lowest_bit
from chronosim.engine.board import Board
from chronosim.engine.law import Law
from chronosim.engine.order import usual_terms
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import State


@inline
def takings(board: Board, home: int) -> int:
    """What a domain pays to each of its collectors."""
    if board.era != w.REASON:
        return board.domains[home].civil
    whole = board.domains[home].power[w.MILITARY] + board.domains[home].power[w.RELIGIOUS]
    return whole if board.law.ruins_score else whole - board.domains[home].ruins


@inline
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


def boards_paying(law: Law, pawns: int) -> int:
    """A bit for each board that a player collects from with this pair of pawns."""
    return 1 << pawns // 3 | 1 << pawns % 3 if law.income_needs_pawn else (1 << w.ERAS) - 1


def boards_within_reach(state: State, seat: int) -> int:
    """A bit for each board that a seat could collect from in its later turns."""
    terms = usual_terms(state, seat)
    return boards_paying(state.law, pawn_pair(state, seat)) | (terms.open_boards if terms.most_travels else 0)


def collect(state: State) -> None:
    """The player on turn collects, if it is an income round."""
    boards = boards_paying(state.law, pawn_pair(state, state.seat)) if state.law.pays[state.round] else 0
    for era in range(w.ERAS):
        if boards >> era & 1:
            ecus = board_income(state.board(era), state.seat)
            state.pay(state.seat, ecus, w.INCOME + era)
            state.note(w.COLLECTED, era, state.seat, ecus)


def incomes_from(law: Law, round_: int) -> int:
    """How many income rounds there are from this one on."""
    count = 0
    for later in range(round_, law.rounds + 1):
        count += law.pays[later]
    return count


def count_incomes(state: State, incomes: Array[int]) -> None:
    """Fill in, at 3 * seat + era, what every board would pay now to every seat."""
    for index in range(w.SEATS * w.ERAS):
        incomes[index] = 0
    for era in range(w.ERAS):
        board = state.board(era)
        for home in range(1, board.domain_count):
            seats = collectors(board, home)
            while seats:
                incomes[lowest_bit(seats) * w.ERAS + era] += takings(board, home)
                seats &= seats - 1


def best_income(law: Law, incomes: Array[int], seat: int) -> int:
    """The most that a seat could collect of those incomes, with its pawns on the right boards."""
    best = 0
    for pawns in range(w.PAIRS):
        boards, total = boards_paying(law, pawns), 0
        for era in range(w.ERAS):
            total += incomes[seat * w.ERAS + era] * (boards >> era & 1)
        best = max(best, total)
    return best
