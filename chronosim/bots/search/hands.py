"""What each hand could gain, going by the lines that a search found."""

from chronosim.bots.evaluators.evaluator import Forecast
from chronosim.bots.search.lines import Lines
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, copied, count_cards, one_card, records, struct, zeros
from chronosim.engine.deck import count_picks, holds, pick
from chronosim.engine.market import givable, swapped, taking
from chronosim.engine.odds import SURE, chance_of_draw
from chronosim.engine.state import State


@struct
class Use:
    """The best use of a hand: a line, and then whatever the cards that it leaves can do."""

    gain: Long = 0
    line: int = 0
    left: int = 0


@struct
class Redraw:
    gain: Long = 0  # over keeping the whole hand, in the evaluator's score
    thrown: int = 0


class Hands:
    def __init__(self, lines: Lines) -> None:
        if not w.COMPILED:
            self.visited, self.uses = zeros(4096), records(Use)
        self.lines = lines
        self.visit = 0

    def search(self, state: State, cards: int, size: int, width: int) -> None:
        """Search once for every hand of this size that can be made from these cards.

        At width 0 only single moves are weighed. A second one then counts at a `discount`, since the two may clash.
        """
        self.lines.search(state, cards, size, width)
        self.lines.trials.stand(state)
        self.discount = 0 if width else 160
        self.visit += 1

    def use_of(self, hand: int) -> Use:
        if self.visited[hand] == self.visit:
            return self.uses[hand]
        lines, best = self.lines, Use(0, 0, 0)
        for group in range(lines.group_count):
            needs, wild, line = lines.groups[group].needs, lines.groups[group].wild, lines.groups[group].lines[0]
            if holds(hand, needs):
                for way in range(count_picks(hand - needs, wild) if wild else 1):
                    left = hand - needs - (pick(hand - needs, wild, way) if wild else 0)
                    gain = lines.lines[line].worth - lines.lines[0].worth
                    gain += self.use_of(left).gain * self.discount >> 8 if self.discount else 0
                    if gain > best.gain:
                        best = Use(gain, line, left)
        self.visited[hand], self.uses[hand] = self.visit, best
        return best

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

    def best_use(self, state: State, hand: int) -> Use:
        """Return the best use of a hand as a turn opens, with the help of any market."""
        swap = self.best_swap(state, hand)
        return self.use_of(swapped(hand, swap) if swap else hand)

    def best_redraw(self, state: State, size: int, price: int) -> Redraw:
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

    def _expected_score(self, state: State, passing: Forecast, kept: int, size: int) -> int:
        """Return the mean score over the hands that these cards could be drawn up to. `passing` is for playing none."""
        total, drawn, forecast = 0, max(0, size - count_cards(kept)), copied(passing)
        for way in range(count_picks(drawn * w.ONE_OF_EACH, drawn)):
            cards = pick(drawn * w.ONE_OF_EACH, drawn, way)
            forecast.ecus[state.seat] = passing.ecus[state.seat] + self.best_use(state, kept + cards).gain
            score = self.lines.trials.evaluator.score(forecast)
            total += chance_of_draw(state, cards, state.hands[state.seat] - kept) * score
        return total // SURE


def within_reach(hand: int) -> int:
    """Return the most of each colour that an exchange is likely to bring.

    A whole hand of one colour is considered only if at most two of its cards are missing.
    """
    size, most = count_cards(hand), 0
    for colour in range(w.COLOURS):
        most += one_card(colour) * (size - (size > 3 and cards_of(hand, colour) < size - 2))
    return most
