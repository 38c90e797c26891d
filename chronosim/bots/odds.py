"""The odds of drawing cards, in 256ths and in whole numbers only."""

from chronosim.engine import words as w
from chronosim.engine.bits import cards_of
from chronosim.engine.state import State


def ways(total: int, chosen: int) -> int:
    if chosen < 0 or chosen > total:
        return 0
    count = 1
    for step in range(chosen):
        count = count * (total - step) // (step + 1)
    return count


def exactly(wanted: int, good: int, total: int, drawn: int) -> int:
    """The chance of just so many good cards among those drawn."""
    drawn = min(drawn, total)
    return (ways(good, wanted) * ways(total - good, drawn - wanted) << 8) // ways(total, drawn)


def at_least(wanted: int, good: int, total: int, drawn: int) -> int:
    chance = 0
    for count in range(wanted, drawn + 1):
        chance += exactly(count, good, total, drawn)
    return chance


def unseen(state: State, seat: int, colour: int) -> int:
    """How many cards of a colour are neither in this seat's hand nor discarded."""
    return state.law.deck[colour] - state.discards[colour] - cards_of(state.hands[seat], colour)


def all_unseen(state: State, seat: int) -> int:
    return unseen(state, seat, w.MILITARY) + unseen(state, seat, w.RELIGIOUS) + unseen(state, seat, w.CIVIL)
