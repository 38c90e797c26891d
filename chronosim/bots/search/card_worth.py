# compiled
"""What `greedy` thinks its cards are worth, going by the single moves that were weighed for them."""

from chronosim.bots.candidates.move import Move
from chronosim.bots.search.trials import Trials
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards, one_card, records, struct, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.market import givable, swapped, taking
from chronosim.engine.odds import chance_to_draw
from chronosim.engine.pawns import cards_left
from chronosim.engine.state import State

COUNTS = w.MOST_CARDS + 1
SUITS = w.COLOURS * COUNTS  # so many cards of one colour, at COUNTS * colour + cards


@struct
class Leftover:
    """The cards that a move leaves in the hand."""

    worth: Long = 0
    payment: int = 0  # the least useful cards, which pay its surcharge; NONE until they are known


class CardWorth:
    def __init__(self, weights: Weights) -> None:
        self.uses, self.plain = zeros(SUITS, Long), zeros(w.COLOURS, Long)
        self.leftovers = records(Leftover, SUITS * COUNTS)
        self.weights = weights
        self.thrown = 0

    def learn(self, trials: Trials) -> None:
        """A colour is worth its best move, and a plain card's worth for each card that this leaves over."""
        for suit in range(SUITS):
            self.uses[suit] = 0
        for index in range(trials.candidates.count):
            move = trials.candidates.moves[index]
            suit = COUNTS * move.colour + move.cards
            self.uses[suit] = max(self.uses[suit], trials.outcomes[index].gain - move.surcharge * self.weights.card)
        for colour in range(w.COLOURS):
            self.plain[colour] = 1 + min(self.weights.card, self.uses[COUNTS * colour + 1])
            for suit in range(COUNTS * colour + 1, COUNTS * (colour + 1)):
                self.uses[suit] = max(self.uses[suit], self.uses[suit - 1] + self.plain[colour])
        for index in range(SUITS * COUNTS):
            self.leftovers[index].payment = w.NONE

    def of(self, hand: int) -> Long:
        worth: Long = 0
        for colour in range(w.COLOURS):
            worth += self.uses[COUNTS * colour + cards_of(hand, colour)]
        return worth

    def after(self, state: State, move: Move) -> Leftover:
        index = (COUNTS * move.colour + move.cards) * COUNTS + move.surcharge
        if self.leftovers[index].payment == w.NONE:
            hand = state.hands[state.seat] - move.cards * one_card(move.colour)
            best = Leftover(-1, 0)
            for way in range(count_picks(hand, move.surcharge)):
                payment = pick(hand, move.surcharge, way)
                same = cards_of(hand - payment, move.colour)  # their best move may be the one just made
                worth = self.of(hand - payment - same * one_card(move.colour)) + same * self.plain[move.colour]
                if worth > best.worth:
                    best = Leftover(worth, payment)
            left = count_cards(hand) - move.surcharge
            playable = min(left, cards_left(state) - move.cards - move.surcharge)
            best.worth = (best.worth * self.weights.rest >> 8) * playable // max(1, left)
            self.leftovers[index] = best
        return self.leftovers[index]

    def best_redraw(self, state: State, size: int) -> Long:
        """Choose the cards to be `thrown` away before the hand is drawn up to `size`, and return what it promises."""
        hand = state.hands[state.seat]
        best: Long = -1
        for count in range(count_cards(hand) + 1):
            for way in range(count_picks(hand, count)):
                thrown = pick(hand, count, way)
                promise = self._expected(state, hand - thrown, max(0, size - count_cards(hand - thrown)))
                if promise > best:
                    best, self.thrown = promise, thrown
        return best

    def best_swap(self, state: State) -> int:
        """Return the swap with the market that most improves the hand, or 0 if none does."""
        hand = state.hands[state.seat]
        best, best_worth = 0, self.of(hand)
        for colour in range(w.COLOURS):
            for count in range(1, cards_of(state.market, colour) + 1):
                for way in range(count_picks(givable(hand, colour), count)):
                    action = taking(colour, count) + pick(givable(hand, colour), count, way)
                    if self.of(swapped(hand, action)) > best_worth:
                        best, best_worth = action, self.of(swapped(hand, action))
        return best

    def _expected(self, state: State, kept: int, drawn: int) -> Long:
        total: Long = 0
        for colour in range(w.COLOURS):
            for cards in range(drawn + 1):
                suit = COUNTS * colour + cards_of(kept, colour) + cards
                total += chance_to_draw(state, colour, cards, drawn) * self.uses[suit]
        return total >> 8
