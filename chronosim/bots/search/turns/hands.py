"""What each hand could gain, going by the lines that a search found."""

from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.search.turns.lines import Lines
from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, count_cards, one_card, records, struct, zeros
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


class Hands:
    def __init__(self) -> None:
        if not w.COMPILED:
            self.visited, self.uses = zeros(4096), records(Use)
        self.visit = 0

    def learn(self, lines: Lines) -> None:
        """Where only single moves were weighed, further ones are guessed at a `discount`, since they may clash."""
        self.lines = lines
        self.discount = 0 if lines.width else 160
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
        """The use of the market that most improves a hand, or 0 if none does."""
        best, best_gain = 0, self.use_of(hand).gain
        for colour in range(w.COLOURS if state.terms.may_swap else 0):
            for count in range(1, cards_of(state.market, colour) + 1):
                for way in range(count_picks(givable(hand, colour), count)):
                    action = taking(colour, count) + pick(givable(hand, colour), count, way)
                    if self.use_of(swapped(hand, action)).gain > best_gain:
                        best, best_gain = action, self.use_of(swapped(hand, action)).gain
        return best

    def best_use(self, state: State, hand: int) -> Use:
        """Of a hand as a turn opens, with the help of any market."""
        swap = self.best_swap(state, hand)
        return self.use_of(swapped(hand, swap) if swap else hand)

    def expected_score(self, state: State, network: Network, finals: list[int], kept: int, drawn: int) -> int:
        """If the player on turn keeps some cards and draws more. `finals` are those of playing no card."""
        total, own = 0, finals[state.seat]
        for way in range(count_picks(drawn * w.ONE_OF_EACH, drawn)):
            cards = pick(drawn * w.ONE_OF_EACH, drawn, way)
            finals[state.seat] = own + self.best_use(state, kept + cards).gain
            total += chance_of_draw(state, cards, state.hands[state.seat] - kept) * network.score(finals)
        finals[state.seat] = own
        return total // SURE


def within_reach(hand: int) -> int:
    """The most of each colour that an exchange is likely to bring. A whole hand of one needs a good start."""
    size, most = count_cards(hand), 0
    for colour in range(w.COLOURS):
        most += one_card(colour) * (size - (size > 3 and cards_of(hand, colour) < size - 2))
    return most
