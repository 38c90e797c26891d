"""What cards are worth, going by the moves that a scan found for them."""

from chronosim.bots.odds import all_unseen, exactly, unseen
from chronosim.bots.scout import Scout
from chronosim.engine import words as w
from chronosim.engine.bits import cards_of, count_cards, one_card, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.state import State


class Hands:
    def __init__(self) -> None:
        if not w.COMPILED:
            self.uses, self.plain = zeros(27), zeros(w.COLOURS)  # uses[9 * colour + n]: what n such cards can gain
            self.rests, self.payments = zeros(243), zeros(243)
        self.chosen = 0
        self.at = 0

    def learn(self, scout: Scout) -> None:
        """A colour is worth its best move, and a plain card's worth for each card that this leaves over."""
        ordinary = scout.judge.weights.card
        self.keenness = scout.judge.weights.rest
        for index in range(27):
            self.uses[index] = 0
        for move in range(scout.count):
            at = 9 * scout.colours[move] + scout.costs[move]
            self.uses[at] = max(self.uses[at], scout.gains[move] - scout.surcharges[move] * ordinary)
        for colour in range(w.COLOURS):
            self.plain[colour] = 1 + min(ordinary, self.uses[9 * colour + 1])
            for at in range(9 * colour + 1, 9 * colour + 9):
                self.uses[at] = max(self.uses[at], self.uses[at - 1] + self.plain[colour])
        for index in range(243):
            self.payments[index] = w.NONE

    def worth(self, hand: int) -> int:
        return self.uses[hand & 15] + self.uses[9 + (hand >> 4 & 15)] + self.uses[18 + (hand >> 8)]

    def rest_after(self, state: State, colour: int, cost: int, surcharge: int) -> int:
        """The worth of the cards that a move leaves, if its surcharge is paid with `payments[at]`, the least useful."""
        self.at = at = 81 * colour + 9 * cost + surcharge
        if self.payments[at] == w.NONE:
            hand = state.hands[state.seat] - cost * one_card(colour)
            left = count_cards(hand) - surcharge
            playable = min(left, 2 * state.law.cards_per_pawn - state.played - cost - surcharge)
            self.rests[at] = -1
            for index in range(count_picks(hand, surcharge)):
                payment = pick(hand, surcharge, index)
                same = cards_of(hand - payment, colour)  # their best move may be the one just made
                rest = self.worth(hand - payment - same * one_card(colour)) + same * self.plain[colour]
                if rest > self.rests[at]:
                    self.rests[at], self.payments[at] = rest, payment
            self.rests[at] = (self.rests[at] * self.keenness >> 8) * playable // max(1, left)
        return self.rests[at]

    def best_redraw(self, state: State, size: int) -> int:
        """What the best choice of cards to throw away promises, when the hand is then drawn up to `size`.

        That choice is left in `chosen`.
        """
        hand = state.hands[state.seat]
        best = -1
        for count in range(count_cards(hand) + 1):
            for index in range(count_picks(hand, count)):
                thrown = pick(hand, count, index)
                promise = self._expected(state, hand - thrown, size - count_cards(hand - thrown))
                if promise > best:
                    best, self.chosen = promise, thrown
        return best

    def _expected(self, state: State, kept: int, drawn: int) -> int:
        law, pool = state.law, all_unseen(state, state.seat)
        total = 0
        for colour in range(w.COLOURS):
            good, cards = unseen(state, state.seat, colour), pool
            if state.pile[0] + state.pile[1] + state.pile[2] < drawn:  # the discards come back
                good, cards = law.deck[colour], law.deck[0] + law.deck[1] + law.deck[2]
            for count in range(drawn + 1):
                total += exactly(count, good, cards, drawn) * self.uses[9 * colour + cards_of(kept, colour) + count]
        return total >> 8


def likely_hand(state: State) -> int:
    """For a scan of what some fresh hand could do. A whole hand of one colour is too rare to look at."""
    most = state.law.hand_size
    return (most - 1 if most > 3 else most) * 0x111
