"""What the next player would do about a finished turn, with each hand that it may hold."""

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import rest_pawns
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.bots.search.trials import Trials
from chronosim.bots.search.turns.hands import Hands
from chronosim.bots.search.turns.lines import MOST_LINES, Lines
from chronosim.engine import words as w
from chronosim.engine.bits import Long, array, records, struct, zeros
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
        self.network = Network(tables)
        self.trials = Trials(law, self.network, pruning, pruning)
        self.lines = Lines(self.trials)
        self.hands = Hands()
        self.visit = 0

    def prepare(self, root: State) -> None:
        """List the hands, with their odds as the player on turn sees them."""
        size = root.law.hand_size
        self.prepared = False
        self.network.learner = root.seat
        self.count = count_picks(size * w.ONE_OF_EACH, size)
        for way in range(self.count):
            self.cards[way] = pick(size * w.ONE_OF_EACH, size, way)
            self.odds[way] = chance_of_hidden_hand(root, root.seat, self.cards[way])

    def score(self, state: State, asker: Network, width: int) -> int:
        """What the asker can expect to score once a rival has answered. It plays on in the state.

        If the next turn is its own, the rival's is searched as if that one had been passed, and the two are added.
        """
        score = self._score_turn(state, asker, width)
        if state.seat == asker.seat and state.turn < state.law.turns:
            self.visit += 1
            passed = self._ending(0)
            rest_pawns(state, self.trials.rested)
            end_turn(state, 0)
            pass_turn(state)
            score += self._score_turn(state, asker, width) - asker.score(passed.finals)
        return score

    def _score_turn(self, state: State, asker: Network, width: int) -> int:
        size = state.law.hand_size
        width = max(width, LAST_WIDTH) if state.turn == state.law.turns else width
        if not self.prepared or self.network.seat != state.seat:
            self.prepared = True
            self.network.prepare(state, state.seat)
        self.lines.search(state, size * w.ONE_OF_EACH, size, width)
        self.hands.learn(self.lines)
        self.trials.begin(state)
        self.visit += 1
        start, total = self._ending(0), 0
        for way in range(self.count):
            for seat in range(state.law.players):
                self.finals[seat] = start.finals[seat]
            use, share = self.hands.best_use(state, self.cards[way]), 256
            while use.line and share:
                ending = self._ending(use.line)
                for seat in range(state.law.players):
                    self.finals[seat] += (ending.finals[seat] - start.finals[seat]) * share >> 8
                use, share = self.hands.use_of(use.left), share * self.hands.discount >> 8
            total += self.odds[way] * asker.score(self.finals)
        return total // SURE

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
