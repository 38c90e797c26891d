# compiled
"""Who plays when, and who wins (rules 2 and 11.3). Turns count from 1, through every round."""

from chronosim.engine import words as w
from chronosim.engine.bits import raises
from chronosim.engine.law import Law
from chronosim.engine.rewards import pay_final_rewards
from chronosim.engine.state import State
from chronosim.engine.terms import Terms, forbidding


def round_of(law: Law, turn: int) -> int:
    return (turn - 1) // law.players + 1


def place_of(law: Law, turn: int) -> int:
    """How many seats play before this turn in its round."""
    return (turn - 1) % law.players


def seat_on(state: State, turn: int) -> int:
    """Who plays a turn of this round or a later one. An order that is not yet decided is guessed from the present."""
    law = state.law
    round_, place = round_of(law, turn), place_of(law, turn)
    if round_ == state.round:
        return state.order[place]
    if state.has_house_order:
        return state.house_order[place]
    if law.turn_order == w.ROTATE:
        return (place + round_ - 1) % law.players
    if law.turn_order == w.SNAKE and round_ % 2 == 0:
        return law.players - 1 - place
    return poorest(state, place) if law.turn_order == w.POOREST_FIRST else place


def poorest(state: State, place: int) -> int:
    """The seat at this place, counting from the poorest. Among equals, the lower seat comes first."""
    for seat in range(state.law.players):
        poorer: int = 0
        for other in range(state.law.players):
            poorer += state.ecus[other] < state.ecus[seat] + (other < seat)
        if poorer == place:
            return seat
    return 0


def order_of(state: State) -> list[int]:
    return [state.order[place] for place in range(state.law.players)]


def turn_of(state: State, round_: int, seat: int) -> int:
    turn = (round_ - 1) * state.law.players + 1
    while seat_on(state, turn) != seat:
        turn += 1
    return turn


def next_turn_of(state: State, seat: int) -> int:
    """The seat's first turn after this one. It lies past the game's last if the seat has none left."""
    turn = turn_of(state, state.round, seat)
    return turn if turn > state.turn else turn_of(state, state.round + 1, seat)


def usual_terms(state: State, seat: int) -> Terms:
    """The terms that this seat's turns begin with, before any house rule changes them."""
    return state.barred_terms if seat == state.barred_seat else state.law.terms


@raises
def bar(state: State, seat: int, what: frozenset[str]) -> None:
    """Forbid something to one seat, from now on."""
    state.barred_seat = seat
    state.barred_terms = forbidding(state.law.terms, what)
    if seat == state.seat:
        state.terms = forbidding(state.terms, what)


def begin_round(state: State, round_: int) -> None:
    for place in range(state.law.players):
        state.order[place] = seat_on(state, (round_ - 1) * state.law.players + place + 1)
    state.round = round_


def begin_turn(state: State, turn: int, seat: int) -> None:
    if round_of(state.law, turn) != state.round:
        begin_round(state, round_of(state.law, turn))
    state.turn = turn
    state.seat = seat
    state.actor = seat
    state.terms = usual_terms(state, seat)
    state.opening = w.MAY_EXCHANGE
    state.travels = 0
    state.played = 0
    state.splits = 1


def pass_turn(state: State) -> None:
    """Begin the next turn, or end the game."""
    if state.turn < state.law.turns:
        begin_turn(state, state.turn + 1, seat_on(state, state.turn + 1))
    else:
        pay_final_rewards(state)
        state.winners = richest(state)
        if state.foresight is not None:
            state.foresight.finish(state)


def richest(state: State) -> int:
    """A bit for each seat that has the most écus."""
    most = 0
    winners: int = 0
    for seat in range(state.law.players):
        if state.ecus[seat] > most:
            most, winners = state.ecus[seat], 0
        if state.ecus[seat] == most:
            winners |= 1 << seat
    return winners
