"""Pawns (rules 3.3 and 4.1). The player never says which pawn acts, so every possible split of the cards is kept."""

from chronosim.engine.bits import lowest_bit, span
from chronosim.engine.state import State


def pawns_on(state: State, seat: int, era: int) -> int:
    return (state.pawns[2 * seat] == era) + (state.pawns[2 * seat + 1] == era)


def capacity(state: State, era: int) -> int:
    """How many more cards the player's pawns can play on this board in one action."""
    limit = state.law.cards_per_pawn
    first, second = state.pawns[2 * state.seat] == era, state.pawns[2 * state.seat + 1] == era
    if first and second:
        return 2 * limit - state.played
    if first:
        return limit - lowest_bit(state.splits)
    if second:
        return limit - lowest_bit(mirrored(state))
    return 0


def mirrored(state: State) -> int:
    """The splits as the second pawn sees them."""
    splits = 0
    for cards in range(state.played + 1):
        splits |= (state.splits >> cards & 1) << state.played - cards
    return splits


def play_through_pawns(state: State, era: int, count: int) -> None:
    limit = state.law.cards_per_pawn
    if state.pawns[2 * state.seat] == era:
        if state.pawns[2 * state.seat + 1] == era:
            for _share in range(count):
                state.splits |= state.splits << 1
        else:
            state.splits <<= count
    state.played += count
    least = max(0, state.played - limit)
    state.splits &= span(least, limit - least + 1)


def can_travel(state: State) -> bool:
    return state.travels < state.law.most_travels and state.ecus[state.seat] >= state.law.travel_cost


def travel(state: State, origin: int, destination: int) -> None:
    first = 2 * state.seat
    if state.pawns[first] == state.pawns[first + 1]:
        state.splits |= mirrored(state)  # either pawn may be the one that leaves
    state.pawns[first + 1 if state.pawns[first + 1] == origin else first] = destination
    state.ecus[state.seat] -= state.law.travel_cost
    state.travels += 1
