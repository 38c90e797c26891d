"""Who plays when, and who wins (rule 2). Turns count from 1, through every round."""

from chronosim.engine.law import Law
from chronosim.engine.state import State


def round_of(law: Law, turn: int) -> int:
    return (turn - 1) // law.players + 1


def place_of(law: Law, turn: int) -> int:
    """How many seats play before this turn in its round."""
    return (turn - 1) % law.players


def seat_on(state: State, turn: int) -> int:
    return place_of(state.law, turn)


def turn_of(state: State, round_: int, seat: int) -> int:
    turn = (round_ - 1) * state.law.players + 1
    while seat_on(state, turn) != seat:
        turn += 1
    return turn


def next_turn_of(state: State, seat: int) -> int:
    """The seat's first turn after this one. It lies past the game's last if the seat has none left."""
    turn = turn_of(state, state.round, seat)
    return turn if turn > state.turn else turn_of(state, state.round + 1, seat)


def begin_turn(state: State, turn: int, seat: int) -> None:
    state.turn = turn
    state.round = round_of(state.law, turn)
    state.seat = seat
    state.actor = seat
    state.terms = state.law.terms
    state.acted = False
    state.travels = 0
    state.played = 0
    state.splits = 1


def pass_turn(state: State) -> None:
    """Begin the next turn, or end the game."""
    if state.turn < state.law.turns:
        begin_turn(state, state.turn + 1, seat_on(state, state.turn + 1))
    else:
        state.winners = richest(state)


def richest(state: State) -> int:
    """A bit for each seat that has the most écus."""
    most = winners = 0
    for seat in range(state.law.players):
        if state.ecus[seat] > most:
            most, winners = state.ecus[seat], 0
        if state.ecus[seat] == most:
            winners |= 1 << seat
    return winners
