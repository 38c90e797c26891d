# compiled
"""The deck (rule 1.6), and the ways to pick cards from a hand.

The piles are counts by colour, and each draw has a seed of its own, made from the game's seed and the occasion. So what
is drawn depends neither on the order of the discards nor on how many draws came before.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import Array, Long, below, blend, cards_of, count_cards, inline, one_card, raises
from chronosim.engine.state import State


@inline
def in_all(pile: Array[int]) -> int:
    return pile[w.MILITARY] + pile[w.RELIGIOUS] + pile[w.CIVIL]


def draw(state: State, seat: int, count: int, occasion: int) -> None:
    key = blend(state.deck_key, occasion)
    for index in range(count):
        if not in_all(state.pile):
            for colour in range(w.COLOURS):
                state.pile[colour] = state.discards[colour]
                state.discards[colour] = 0
        left = in_all(state.pile)
        if not left:
            return
        card = below(blend(key, index), left)
        colour = w.MILITARY
        while card >= state.pile[colour]:
            card -= state.pile[colour]
            colour += 1
        state.pile[colour] -= 1
        state.hands[seat] += one_card(colour)


def take_from_pile(state: State, cards: int) -> int:
    """Take just these cards, and return them. Where the draw pile has too few, its count turns negative."""
    for colour in range(w.COLOURS):
        state.pile[colour] -= cards_of(cards, colour)
    return cards


def discard(state: State, cards: int) -> None:
    state.hands[state.seat] -= cards
    for colour in range(w.COLOURS):
        state.discards[colour] += cards_of(cards, colour)


def deal_anew(state: State, knower: int, key: Long) -> None:
    """Forget what one seat can't see: shuffle the other hands into the draw pile and deal them again."""
    state.deck_key = key
    for seat in range(state.law.players):
        if seat != knower:
            for colour in range(w.COLOURS):
                state.pile[colour] += cards_of(state.hands[seat], colour)
    for seat in range(state.law.players):
        if seat != knower:
            count = count_cards(state.hands[seat])
            state.hands[seat] = 0
            draw(state, seat, count, -1 - seat)


def holds(hand: int, cards: int) -> bool:
    return cards & 15 <= hand & 15 and cards & 240 <= hand & 240 and cards >> 8 <= hand >> 8


def count_picks(hand: int, count: int) -> int:
    """In how many different ways this many cards can be taken from the hand."""
    ways = 0
    for military in range(min(count, cards_of(hand, w.MILITARY)) + 1):
        rest = count - military
        ways += max(0, min(rest, cards_of(hand, w.RELIGIOUS)) - max(0, rest - cards_of(hand, w.CIVIL)) + 1)
    return ways


def pick(hand: int, count: int, index: int) -> int:
    """One of the ways that `count_picks` counts."""
    for military in range(min(count, cards_of(hand, w.MILITARY)) + 1):
        rest = count - military
        for religious in range(max(0, rest - cards_of(hand, w.CIVIL)), min(rest, cards_of(hand, w.RELIGIOUS)) + 1):
            if not index:
                return military + religious * one_card(w.RELIGIOUS) + (rest - religious) * one_card(w.CIVIL)
            index -= 1
    return 0


@raises
def give_hand(state: State, seat: int, cards: int) -> None:
    """Give a seat exactly these cards. They come from the draw pile, or else from other hands or the discards."""
    for colour in range(w.COLOURS):
        state.pile[colour] += cards_of(state.hands[seat], colour) - cards_of(cards, colour)
    state.hands[seat] = cards
    robbed = []
    for colour in range(w.COLOURS):
        for other in range(state.law.players):
            while state.pile[colour] < 0 and other != seat and cards_of(state.hands[other], colour):
                state.hands[other] -= one_card(colour)
                state.pile[colour] += 1
                robbed.append(other)
        state.discards[colour] += min(0, state.pile[colour])
        state.pile[colour] = max(0, state.pile[colour])
    for other in robbed:
        draw(state, other, 1, -1 - other)
