# compiled
"""Estimates what some cards could gain, by adding up the moves or lines that have been weighed for them."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, cards_of, cell_in, era_in, kind_in, lays_tile, records, side_of, struct, zeros
from chronosim.engine.deck import holds
from chronosim.engine.echo import echoes_end
from chronosim.engine.state import State

COUNTS = w.MOST_CARDS + 1
HANDS = COUNTS**4  # so many cards of each colour, of which so many may be played
MOST_OPTIONS = 4096
IN_FULL = 256  # a share is counted in 256ths
APART, CLASHING = 160, 80  # the share of a further option that counts, if it touches other domains or the same


@struct
class Option:
    """A move or a line that has been weighed."""

    gain: Long = 0
    domains: Long = 0  # a bit for each that it touches
    line: int = 0
    needs: int = 0  # the cards that must be of their own colour
    cards: int = 0  # how many it takes in all


@struct
class Use:
    """The best use of a hand: one option, and then whatever the cards that it leaves can do."""

    gain: Long = 0
    domains: Long = 0
    first: int = 0  # that option, or NONE
    share: int = 0  # how much of the rest counts, in 256ths


class Uses:
    """Options that were weighed separately are added up at a discount, which is steep if they touch the same domain."""

    def __init__(self) -> None:
        self.options, self.known, self.known_at = records(Option, MOST_OPTIONS), records(Use, HANDS), zeros(HANDS, Long)
        self.visit: Long = 0

    def begin(self, combines: bool) -> None:
        """Drop every option. Those to come may be combined, unless they are whole turns."""
        self.combines, self.count = combines, 0
        self.visit += 1

    def add(self, option: Option) -> None:
        """Of the options that take the same cards, the best two are kept."""
        if option.gain <= 0:
            return
        same = worst = 0
        for index in range(self.count):
            if self.options[index].needs == option.needs and self.options[index].cards == option.cards:
                worst = index if not same or self.options[index].gain < self.options[worst].gain else worst
                same += 1
        if same < 2 and self.count < MOST_OPTIONS:
            self.options[self.count] = option
            self.count += 1
        elif same and option.gain > self.options[worst].gain:
            self.options[worst] = option

    def of(self, hand: int, cards: int) -> Use:
        """Return the best use of so many cards, with at most as many of a colour as `hand` has."""
        at = cards
        for colour in range(w.COLOURS):
            at = at * COUNTS + min(cards, cards_of(hand, colour))
        if self.known_at[at] != self.visit:
            self.known_at[at], self.known[at] = self.visit, self.after(0, hand, cards)
        return self.known[at]

    def after(self, domains: Long, hand: int, cards: int) -> Use:
        """Return the best use of these cards after a move that has touched these domains."""
        best = Use(0, 0, w.NONE, 0)
        for index in range(self.count if cards else 0):
            option = self.options[index]
            if option.cards <= cards and holds(hand, option.needs):
                share: int = CLASHING if option.domains & domains else IN_FULL
                use = Use(option.gain * share >> 8, option.domains, index, 0)
                if self.combines and option.cards < cards:
                    rest = self.of(hand - option.needs, cards - option.cards)
                    use.share = CLASHING if rest.domains & (domains | option.domains) else APART
                    use.gain += rest.gain * use.share >> 8
                    use.domains |= rest.domains
                if use.gain > best.gain:
                    best = use
        return best


def touched(state: State, action: int) -> Long:
    """Return a bit for each domain that an action or its echo on Faith touches. Two domains may share a bit."""
    era, cell = era_in(action), cell_in(action)
    side: int = side_of(kind_in(action)) if lays_tile(action) else w.SMALL
    one: Long = 1
    domains: Long = 0
    for later in range(era, max(era + 1, min(w.REASON, echoes_end(era, side))) if action else 0):
        board = state.board(later)
        homes: Long = one << (board.tiles[board.grid[cell]].domain & 31)
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            homes |= one << (board.tiles[board.grid[cell + board.land.around[index]]].domain & 31)
        domains |= (homes >> 1 & 0x7FFFFFFF) << 31 * (later & 1)
    return domains
