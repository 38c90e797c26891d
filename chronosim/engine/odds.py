# compiled
"""The odds of drawing cards, as whole numbers. Most are in 256ths, and those of a whole hand in parts of SURE."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards
from chronosim.engine.deck import count_picks, in_all, pick
from chronosim.engine.law import Law
from chronosim.engine.state import State

SURE = 65536


def ways(total: int, chosen: int) -> Long:
    if chosen < 0 or chosen > total:
        return 0
    count: Long = 1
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
    """How many cards of a colour are not in this seat's hand, the market or the discards."""
    seen = state.discards[colour] + cards_of(state.hands[seat], colour) + cards_of(state.market, colour)
    return state.law.deck[colour] - seen


def all_unseen(state: State, seat: int) -> int:
    return unseen(state, seat, w.MILITARY) + unseen(state, seat, w.RELIGIOUS) + unseen(state, seat, w.CIVIL)


def chance_in_fresh_hand(law: Law, colour: int, cards: int) -> int:
    """The chance that a hand dealt from the whole deck has at least so many of a colour."""
    return at_least(cards, law.deck[colour], in_all(law.deck), law.hand_size)


def chance_in_hidden_hand(state: State, knower: int, colour: int, cards: int) -> int:
    """The chance that one rival's hand has at least so many of a colour, as far as the knower can tell."""
    return at_least(cards, unseen(state, knower, colour), all_unseen(state, knower), state.law.hand_size)


def chance_to_draw(state: State, colour: int, cards: int, drawn: int) -> int:
    """The chance that the player on turn gets just so many of a colour among those drawn."""
    law = state.law
    if in_all(state.pile) < drawn:  # the discards come back
        return exactly(cards, law.deck[colour], in_all(law.deck), drawn)
    return exactly(cards, unseen(state, state.seat, colour), all_unseen(state, state.seat), drawn)


def chance_of_cards(cards: int, military: int, religious: int, civil: int) -> int:
    """The chance that just these cards come from a pile of those, in parts of SURE."""
    wanted = ways(military, cards_of(cards, w.MILITARY)) * ways(religious, cards_of(cards, w.RELIGIOUS))
    wanted *= ways(civil, cards_of(cards, w.CIVIL))
    total = ways(military + religious + civil, count_cards(cards))
    while total >> 40:
        wanted, total = wanted >> 8, total >> 8
    return wanted * SURE // total if total else 0


def chance_of_hidden_hand(state: State, knower: int, cards: int) -> int:
    """The chance that one rival holds just these cards, as far as the knower can tell."""
    military, religious = unseen(state, knower, w.MILITARY), unseen(state, knower, w.RELIGIOUS)
    return chance_of_cards(cards, military, religious, unseen(state, knower, w.CIVIL))


def chance_of_draw(state: State, cards: int, given_up: int) -> int:
    """The chance that the player on turn draws just these cards for those that it gives up."""
    left = in_all(state.pile)
    if left >= count_cards(cards):
        return chance_of_hidden_hand(state, state.seat, cards)
    military = state.discards[w.MILITARY] + cards_of(given_up, w.MILITARY)
    religious = state.discards[w.RELIGIOUS] + cards_of(given_up, w.RELIGIOUS)
    civil = state.discards[w.CIVIL] + cards_of(given_up, w.CIVIL)
    chance: Long = 0
    for way in range(count_picks(cards, left)):  # the pile runs out, and the discards come back
        first = pick(cards, left, way)
        rest: Long = chance_of_cards(cards - first, military, religious, civil)
        chance += chance_of_hidden_hand(state, state.seat, first) * rest
    return chance // SURE
