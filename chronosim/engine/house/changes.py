# compiled
"""The changes that a house rule can make to a game. Each checks what it is given, since a user's code asks for it."""

import operator
from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import count_cards, hybrid, raises
from chronosim.engine.deck import draw
from chronosim.engine.order import begin_turn
from chronosim.engine.state import State
from chronosim.engine.terms import forbidding, setting
from chronosim.inputs import InputError
from chronosim.rules import adjusted

OCCASIONS = 1 << 20  # added to the occasion of a house rule's draw, to keep it apart from the game's own draws


@hybrid
def carry_out(state: State, what: str, details: tuple[Any, ...], number: int) -> tuple[Any, ...]:
    """Make one change, and return its details as they came out, or none if it changed nothing.

    `number` tells it from the other changes of the turn, so that each draw brings other cards.
    """
    if what == "pay":
        seat = seat_in(state, details[0])
        if state.ecus[seat] + details[1] > w.MOST_ECUS:
            raise InputError(f"a seat can have at most {w.MOST_ECUS:,} écus")
        paid = max(details[1], -state.ecus[seat])
        state.pay(seat, paid, w.HOUSE)
        return (seat, paid) if paid else ()
    if what == "draw":
        held = count_cards(state.hands[state.seat])
        if not 0 <= details[1] <= w.MOST_CARDS - held:
            raise InputError(f"a hand holds at most {w.MOST_CARDS} cards, so one of {held} cannot draw {details[1]}")
        draw(state, state.seat, details[1], OCCASIONS + 1024 * state.turn + number % 1024)
        drawn = count_cards(state.hands[state.seat]) - held  # fewer, if the piles ran out
        return (state.seat, drawn) if drawn else ()
    if what in ("set", "adjust"):
        before, (key, value) = state.terms.setup, details
        value = adjusted(before, key, value) if what == "adjust" else value
        if key == "cards_per_pawn" and state.played and value < state.terms.cards_per_pawn:
            raise InputError("cards_per_pawn cannot be lowered once cards have been played in the turn")
        state.terms = setting(state.terms, key, value)
        return (key, value) if state.terms.setup != before else ()
    if what == "forbid":
        if details[0] in state.terms.forbidden:
            return ()
        state.terms = forbidding(state.terms, frozenset(details))
        return details
    seats = tuple([seat_in(state, each) for each in details])
    if what == "order":
        reorder(state, seats)
        return seats
    if not seats or len(set(seats)) < len(seats):
        raise InputError(f"the winners are one or more different seats, not {list(seats)}")
    winners, state.winners = state.winners, sum([1 << each for each in seats])
    return tuple(sorted(seats)) if state.winners != winners else ()


@raises
def seat_in(state: State, seat: Any) -> int:
    if not 0 <= seat < state.law.players:
        raise InputError(f"there is no seat {seat} among {state.law.players} players")
    return operator.index(seat)


@raises
def reorder(state: State, seats: tuple[int, ...]) -> None:
    if sorted(seats) != list(range(state.law.players)):
        raise InputError(f"an order names each of the {state.law.players} seats once, not {list(seats)}")
    state.has_house_order = True
    for place in range(state.law.players):
        state.order[place] = state.house_order[place] = seats[place]
    begin_turn(state, state.turn, seats[0])
