"""What the next player would do about a finished turn, with each hand that it may hold."""

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import rest_pawns
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.bots.search.trials import Trials
from chronosim.bots.search.turns.hands import Hands
from chronosim.bots.search.turns.lines import MOST_LINES, Lines
from chronosim.engine import words as w
from chronosim.engine.bits import Long, array, copied, records, struct, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.law import Law
from chronosim.engine.odds import SURE, chance_of_hidden_hand
from chronosim.engine.order import pass_turn
from chronosim.engine.state import State
from chronosim.engine.turn import end_turn

MOST_HANDS = 45
LAST_WIDTH = 3  # at least, for the turn that ends the game


@struct
class Ending:
    finals: list[Long] = array(w.SEATS)


class Answers:
    """The next player is taken to judge by the same network, for itself."""

    def __init__(self, law: Law, tables: Tables, pruning: Pruning) -> None:
        if not w.COMPILED:
            self.cards, self.odds, self.finals = zeros(MOST_HANDS), zeros(MOST_HANDS), zeros(w.SEATS)
            self.visited, self.endings = zeros(MOST_LINES), records(Ending)
            self.surprise = zeros(w.SEATS)
        self.network = Network(tables)
        self.trials = Trials(law, self.network, pruning, pruning)
        self.lines = Lines(self.trials)
        self.hands = Hands()
        self.later = State(law)
        self.visit = 0

    def prepare(self, root: State) -> None:
        """List the hands, with their odds as the player on turn sees them."""
        size = root.law.hand_size
        self.prepared = 0  # the turn that the network is prepared for
        self.network.learner = root.seat
        self.count = count_picks(size * w.ONE_OF_EACH, size)
        for way in range(self.count):
            self.cards[way] = pick(size * w.ONE_OF_EACH, size, way)
            self.odds[way] = chance_of_hidden_hand(root, root.seat, self.cards[way])

    def score(self, state: State, asker: Network, width: int) -> int:
        """What the asker can expect to score once the turn that begins in this state has been played."""
        for seat in range(w.SEATS):
            self.surprise[seat] = 0
        plays_again = state.seat == asker.seat and state.turn < state.law.turns
        self.ends_the_game = state.turn + plays_again == state.law.turns
        if plays_again:
            self._look_past(state, width)
        self._search(state, width)
        total = 0
        for way in range(self.count):
            self._play(state, self.cards[way])
            for seat in range(state.law.players):
                self.finals[seat] += self.surprise[seat]
            total += self.odds[way] * asker.score(self.finals)
        return total // SURE

    def _look_past(self, state: State, width: int) -> None:
        """The asker plays again. Find the `surprise`: how the rival's answer to a pass differs from the estimate."""
        later = self.later
        self._search(state, 0)
        passed = copied(self._ending(0))
        later.copy_from(state)
        rest_pawns(later, self.trials.rested)
        end_turn(later, 0)
        pass_turn(later)
        self._search(later, width)
        for way in range(self.count):
            self._play(later, self.cards[way])
            for seat in range(state.law.players):
                self.surprise[seat] += self.odds[way] * (self.finals[seat] - passed.finals[seat]) // SURE

    def _search(self, state: State, width: int) -> None:
        size = state.law.hand_size
        if self.prepared != state.turn or self.network.seat != state.seat:
            self.prepared = state.turn
            self.network.prepare(state, state.seat)
        width = max(width, LAST_WIDTH) if state.turn == state.law.turns else width
        self.lines.search(state, size * w.ONE_OF_EACH, size, width)
        self.hands.learn(self.lines)
        self.trials.begin(state)
        self.visit += 1

    def _play(self, state: State, hand: int) -> None:
        """Set `finals` to those that the best use of a hand leads to."""
        start = self._ending(0)
        for seat in range(state.law.players):
            self.finals[seat] = start.finals[seat]
        use, share = self.hands.best_use(state, hand), 256
        while use.line and share:
            ending = self._ending(use.line)
            for seat in range(state.law.players):
                self.finals[seat] += (ending.finals[seat] - start.finals[seat]) * share >> 8
            use, share = self.hands.use_of(use.left), share * self.hands.discount >> 8

    def _ending(self, line: int) -> Ending:
        """Each seat's écus at the end, after a line."""
        if self.visited[line] != self.visit:
            self.visited[line] = self.visit
            self.lines.replay(line)
            self.trials.judge(self.lines.reached)
            self.network.worth(self.trials.rested, self.trials.rested_ecus)
            for seat in range(w.SEATS):
                self.endings[line].finals[seat] = self.network.finals[seat]
        return self.endings[line]
