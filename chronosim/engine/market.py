# compiled
"""The market (rule 11.1)."""

from chronosim.engine import words as w
from chronosim.engine.bits import cards_in, cards_of, encode, one_card, taken_in
from chronosim.engine.state import State


def can_swap(state: State) -> bool:
    return state.opening != w.ACTING and state.terms.may_swap


def taking(colour: int, count: int) -> int:
    """A swap, without the cards given."""
    return encode(w.SWAP, count - 1, colour, 0, 0)


def givable(hand: int, colour: int) -> int:
    """The cards of a hand that may be laid down for that colour."""
    return hand - cards_of(hand, colour) * one_card(colour)


def swapped(hand: int, action: int) -> int:
    return hand + taken_in(action) - cards_in(action)


def swap(state: State, action: int) -> None:
    state.hands[state.seat] = swapped(state.hands[state.seat], action)
    state.market += cards_in(action) - taken_in(action)
