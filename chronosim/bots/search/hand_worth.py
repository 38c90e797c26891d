# compiled
"""The best swap and the best redraw, for any way of valuing a hand."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards, extensible, struct
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.market import givable, swapped, taking
from chronosim.engine.state import State


@struct
class Redraw:
    gain: Long = 0  # of throwing at least one card away, over keeping the whole hand
    thrown: int = 0  # none, unless that is a gain


@extensible
class HandWorth:
    def of(self, hand: int) -> Long:
        """Return what a hand could gain in this turn."""
        return 0

    def expected(self, state: State, kept: int, drawn: int, price: Long) -> Long:
        """Return the mean worth of the `kept` cards with so many more, which are drawn at this price."""
        return 0

    def best_redraw(self, state: State, size: int, price: Long) -> Redraw:
        """Choose the cards to throw away, if the hand is then drawn up to `size` at this price."""
        hand, best = state.hands[state.seat], Redraw(0, 0)
        missing = size - count_cards(hand)
        as_it_is = self.expected(state, hand, max(0, missing), 0)
        for count in range(1, count_cards(hand) + 1):
            for way in range(count_picks(hand, count)):
                thrown = pick(hand, count, way)
                gain = self.expected(state, hand - thrown, max(0, missing + count), price) - as_it_is
                if not best.thrown or gain > best.gain:
                    best = Redraw(gain, thrown)
        return best if best.gain > 0 else Redraw(best.gain, 0)

    def best_swap(self, state: State, hand: int) -> int:
        """Return the swap with the market that most improves a hand, or 0 if none does."""
        if not state.terms.may_swap:
            return 0
        best, best_worth = 0, self.of(hand)
        for colour in range(w.COLOURS):
            for count in range(1, cards_of(state.market, colour) + 1):
                for way in range(count_picks(givable(hand, colour), count)):
                    action = taking(colour, count) + pick(givable(hand, colour), count, way)
                    worth = self.of(swapped(hand, action))
                    if worth > best_worth:
                        best, best_worth = action, worth
        return best

    def after_market(self, state: State, hand: int) -> int:
        """Return the hand after its best swap, if it has one."""
        swap = self.best_swap(state, hand)
        return swapped(hand, swap) if swap else hand
