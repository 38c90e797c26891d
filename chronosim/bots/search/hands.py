# compiled
"""Estimates what each hand could gain, from the lines that a search found."""

from chronosim.bots.evaluators.evaluator import Forecast
from chronosim.bots.search.lines import FEWEST_IN_GROUP, Lines
from chronosim.bots.search.uses import Option, Use, Uses
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, copied, count_cards, one_card, struct
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.market import givable, swapped, taking
from chronosim.engine.odds import SURE, chance_of_draw
from chronosim.engine.state import State


@struct
class Redraw:
    gain: Long = 0  # over keeping the whole hand, in the evaluator's score
    thrown: int = 0


class Hands:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.uses = Uses()

    def search(self, state: State, hand: int, cards: int, width: int) -> None:
        """Search once for every choice of `cards` cards out of `hand`. Width 0 weighs single moves."""
        lines = self.lines
        lines.search(state, hand, cards, width)
        lines.trials.weigh_stopping(state)
        self.uses.begin(not width)
        for group in range(lines.group_count):
            for rank in range(min(FEWEST_IN_GROUP, lines.groups[group].count)):
                line = lines.groups[group].lines[rank]
                last = lines.lines[line]
                gain = last.worth - lines.lines[0].worth
                self.uses.add(Option(gain, last.domains, line, last.needs, count_cards(last.needs) + last.surcharge))

    def use_of(self, hand: int) -> Use:
        return self.uses.of(hand, count_cards(hand))

    def best_swap(self, state: State, hand: int) -> int:
        """Return the swap with the market that most improves a hand, or 0 if none does."""
        best, best_gain = 0, self.use_of(hand).gain
        for colour in range(w.COLOURS if state.terms.may_swap else 0):
            for count in range(1, cards_of(state.market, colour) + 1):
                for way in range(count_picks(givable(hand, colour), count)):
                    action = taking(colour, count) + pick(givable(hand, colour), count, way)
                    if self.use_of(swapped(hand, action)).gain > best_gain:
                        best, best_gain = action, self.use_of(swapped(hand, action)).gain
        return best

    def after_market(self, state: State, hand: int) -> int:
        """Return the hand after its best swap, if it has one."""
        swap = self.best_swap(state, hand)
        return swapped(hand, swap) if swap else hand

    def best_redraw(self, state: State, size: int, price: Long) -> Redraw:
        """Choose at least one card to throw away, if the hand is then drawn up to `size` at this price."""
        hand, forecast = state.hands[state.seat], self.lines.trials.forecast()
        as_it_is = self._expected_score(state, forecast, hand, size)
        forecast.ecus[state.seat] -= price
        best = Redraw(0, 0)
        for count in range(1, count_cards(hand) + 1):
            for way in range(count_picks(hand, count)):
                gain = self._expected_score(state, forecast, hand - pick(hand, count, way), size) - as_it_is
                if not best.thrown or gain > best.gain:
                    best = Redraw(gain, pick(hand, count, way))
        return best

    def _expected_score(self, state: State, passing: Forecast, kept: int, size: int) -> Long:
        """Return the mean score once `kept` is drawn up to `size`. `passing` is the forecast if no card is played."""
        total, drawn, forecast = 0, max(0, size - count_cards(kept)), copied(passing)
        for way in range(count_picks(drawn * w.ONE_OF_EACH, drawn)):
            cards = pick(drawn * w.ONE_OF_EACH, drawn, way)
            gain = self.use_of(self.after_market(state, kept + cards)).gain
            forecast.ecus[state.seat] = passing.ecus[state.seat] + gain
            score = self.lines.trials.evaluator.score(forecast)
            total += chance_of_draw(state, cards, state.hands[state.seat] - kept) * score
        return total // SURE


def within_reach(hand: int) -> int:
    """Return the most of each colour that an exchange is likely to bring.

    A whole hand of one colour is considered only if at most two of its cards are missing.
    """
    size = count_cards(hand)
    most: int = 0
    for colour in range(w.COLOURS):
        most += one_card(colour) * (size - (size > 3 and cards_of(hand, colour) < size - 2))
    return most
