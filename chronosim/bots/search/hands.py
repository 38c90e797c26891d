# compiled
"""Estimates what each hand could gain, from the lines that a search found."""

from chronosim.bots.search.hand_worth import HandWorth
from chronosim.bots.search.lines import FEWEST_IN_GROUP, Lines
from chronosim.bots.search.uses import Option, Uses
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards, one_card
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.odds import SURE, chance_of_draw
from chronosim.engine.state import State


class Hands(HandWorth):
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

    def of(self, hand: int) -> Long:
        return self.uses.of(hand, count_cards(hand)).gain

    def expected(self, state: State, kept: int, drawn: int, price: Long) -> Long:
        """The worth is the evaluator's score."""
        total, forecast = 0, self.lines.trials.forecast()
        passing = forecast.ecus[state.seat] - price  # if no card is played
        for way in range(count_picks(drawn * w.ONE_OF_EACH, drawn)):
            cards = pick(drawn * w.ONE_OF_EACH, drawn, way)
            forecast.ecus[state.seat] = passing + self.of(self.after_market(state, kept + cards))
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
