# compiled
"""Pawns (rules 3.3 and 4.1).

The player never says which pawn plays a card, so the state keeps every way in which the two may have split the cards.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import encode, inline, lowest_bit, span
from chronosim.engine.rewards import after_action, before_action
from chronosim.engine.state import State
from chronosim.engine.terms import Terms


@inline
def pawns_on(state: State, seat: int, era: int) -> int:
    return (state.pawns[2 * seat] == era) + (state.pawns[2 * seat + 1] == era)


@inline
def pawn_pair(state: State, seat: int) -> int:
    return 3 * state.pawns[2 * seat] + state.pawns[2 * seat + 1]


@inline
def most_cards(terms: Terms) -> int:
    return 2 * terms.cards_per_pawn


@inline
def cards_left(state: State) -> int:
    """How many more cards the two pawns can play in this turn."""
    return most_cards(state.terms) - state.played


def capacity(state: State, era: int) -> int:
    """How many more cards the player's pawns can play on this board in one action."""
    limit = state.terms.cards_per_pawn
    first: bool = state.pawns[2 * state.seat] == era
    second: bool = state.pawns[2 * state.seat + 1] == era
    if first and second:
        return cards_left(state)
    if first:
        return limit - lowest_bit(state.splits)
    if second:
        return limit - lowest_bit(mirrored(state))
    return 0


def mirrored(state: State) -> int:
    """The same splits, counted by the cards of the second pawn instead of the first."""
    splits = 0
    for cards in range(state.played + 1):
        splits |= (state.splits >> cards & 1) << state.played - cards
    return splits


def play_through_pawns(state: State, era: int, count: int) -> None:
    limit = state.terms.cards_per_pawn
    if state.pawns[2 * state.seat] == era:
        if state.pawns[2 * state.seat + 1] == era:
            for _share in range(count):
                state.splits |= state.splits << 1
        else:
            state.splits <<= count
    state.played += count
    least = max(0, state.played - limit)
    state.splits &= span(least, limit - least + 1)


@inline
def travels_left(state: State) -> int:
    return state.terms.most_travels - state.travels


@inline
def fare(state: State, travels: int) -> int:
    return travels * state.terms.travel_cost


@inline
def travels_between(state: State, pawns: int, pair: int) -> int:
    """How many travels bring each of a pair of pawns to its board in another pair, or NONE if they may not go."""
    first: int = pawns // 3 != pair // 3
    second: int = pawns % 3 != pair % 3
    entered = first << pair // 3 | second << pair % 3
    return w.NONE if entered & ~state.terms.open_boards else first + second


def can_travel(state: State, destination: int) -> bool:
    is_open = state.terms.open_boards >> destination & 1
    return is_open != 0 and travels_left(state) > 0 and state.ecus[state.seat] >= fare(state, 1)


def travel(state: State, origin: int, destination: int) -> None:
    action, first = encode(w.TRAVEL, origin, destination, 0, 0), 2 * state.seat
    before_action(state, action)
    if state.pawns[first] == state.pawns[first + 1]:
        state.splits |= mirrored(state)  # either pawn may be the one that leaves
    state.pawns[first + 1 if state.pawns[first + 1] == origin else first] = destination
    state.pay(state.seat, -fare(state, 1), w.FOR_TRAVEL)
    state.travels += 1
    state.opening = w.ACTING
    after_action(state, action)
