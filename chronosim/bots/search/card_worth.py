# compiled
"""What `greedy` thinks its cards are worth, going by the single moves that were weighed for them."""

from chronosim.bots.candidates.move import Move
from chronosim.bots.search.hand_worth import HandWorth
from chronosim.bots.search.trials import Trials
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards, one_card, struct, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.odds import chance_to_draw
from chronosim.engine.pawns import cards_left
from chronosim.engine.state import State

COUNTS = w.MOST_CARDS + 1
SUITS = w.COLOURS * COUNTS  # so many cards of one colour, at COUNTS * colour + cards


@struct
class Leftover:
    """The cards that a move leaves in the hand."""

    worth: Long = 0
    payment: int = 0  # the least useful cards, which pay its surcharge


class CardWorth(HandWorth):
    def __init__(self, weights: Weights) -> None:
        self.uses, self.plain = zeros(SUITS, Long), zeros(w.COLOURS, Long)
        self.weights = weights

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

    def of(self, hand: int) -> Long:
        worth: Long = 0
        for colour in range(w.COLOURS):
            worth += self.uses[COUNTS * colour + cards_of(hand, colour)]
        return worth

    def after(self, state: State, move: Move) -> Leftover:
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
        return best

    def expected(self, state: State, kept: int, drawn: int, price: Long) -> Long:
        total: Long = 0
        for colour in range(w.COLOURS):
            for cards in range(drawn + 1):
                suit = COUNTS * colour + cards_of(kept, colour) + cards
                total += chance_to_draw(state, colour, cards, drawn) * self.uses[suit]
        return (total >> 8) - price
