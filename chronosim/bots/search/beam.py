"""The search of `planner`: a beam of whole turns, level by level of cards played."""

from chronosim.bots.candidates.moves import MOST_MOVES
from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import follow, route_end
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.search.hands import COUNTS, SUITS
from chronosim.bots.search.replies import Replies
from chronosim.bots.search.search import Search
from chronosim.bots.search.trials import HOPELESS
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Char, Long, blend, count_cards, encode, era_in, records, struct, zeros
from chronosim.engine.pawns import cards_left, pawn_pair
from chronosim.engine.state import State
from chronosim.engine.turn import perform
from chronosim.strategies.view import View

SEARCH_NODES = 2500  # beyond this, a fresh search finds more than a wider one
MOST_LINES, BEAM_LINES = 32768, 32000
SEEN = 4096
GROUPS = w.ERAS * SUITS
FINE = 16  # a line's worth is in so many parts of the evaluator's unit, so that luck only breaks ties


@struct
class Line:
    """A sequence of moves, as its last one and the line before that. Line 0 is the empty one."""

    worth: Long = 0
    promise: Long = 0  # its worth with the cards that it leaves
    taken: Long = 0  # the last visit that took it
    parent: int = 0
    action: int = 0
    route: Char = 0
    level: Char = 0  # the cards played


class Beam(Search):
    def __init__(self, view: View, evaluator: Evaluator, weights: Weights, own: Pruning, rivals: Pruning) -> None:
        Search.__init__(self, view, evaluator, weights, own, rivals)
        if not w.COMPILED:
            self.lines, self.seen = records(Line), zeros(SEEN)
            self.scores, self.best_in_group = zeros(MOST_MOVES), zeros(GROUPS)
        self.replies = Replies(self.trials, weights)
        self.reached = State(self.state.law)
        self.nodes = SEARCH_NODES  # the budget for a turn
        self.visit = 0

    def plan_moves(self, view: View) -> None:
        """A large budget goes on several searches, in which other placements stand for each move."""
        candidates, searches = self.trials.candidates, max(1, self.nodes // SEARCH_NODES)
        best_worth = best_dice = 0
        for number in range(searches):
            candidates.dice = view._draw()
            self.hopeful = number % 2 == 0 and self.trials.evaluator.collects
            line = self._best_line(self.nodes // searches)
            if not number or self.worth > best_worth:
                best_worth, best_dice = self.worth, candidates.dice
                self._intend(line)
        candidates.dice = best_dice

    def _intend(self, line: int) -> None:
        self.plan.count = 0
        self._replay(line)
        self.trials.stand(self.reached)
        self.plan.intend(self.reached, self.trials.resting_place, encode(w.END, 0, 0, 0, 0))
        while line:
            last = self.lines[line]
            self._replay(last.parent)
            self.plan.intend(self.reached, route_end(self.reached, era_in(last.action), last.route), last.action)
            line = last.parent

    def _best_line(self, nodes: int) -> int:
        """Spend about this many nodes: part on the beam, and the rest on a second look at its best whole turns."""
        root, trials = self.state, self.trials
        self.count = 1
        self.visit += 1
        depth = min(count_cards(root.hands[root.seat]), cards_left(root))
        last_turn = root.turn == root.law.turns
        end = trials.nodes + nodes
        beam_end = end if last_turn else trials.nodes + (nodes * self.weights.beam >> 8)
        self._expand(0)
        for level in range(1, depth):
            level_end = trials.nodes + (beam_end - trials.nodes) // (depth - level)
            line = self._take_most_promising(level)
            while line:
                self._expand(line)
                more = trials.nodes < level_end and self.count < BEAM_LINES * level // (depth - 1)
                line = self._take_most_promising(level) if more else 0
        self.visit += 1
        best = self._take_worthiest()
        self.worth = self.lines[best].worth
        return best if last_turn else self._safest(best, end)

    def _replay(self, line: int) -> None:
        """Bring `reached` to the end of a line."""
        if not line:
            self.reached.copy_from(self.state)
            return
        last = self.lines[line]
        self._replay(last.parent)
        follow(self.reached, era_in(last.action), last.route)
        perform(self.reached, last.action)
        if self.reached.asked != w.NONE:
            self.trials.begin(self.state)
            self.trials.settle(self.reached)

    def _is_new(self, extra: int) -> bool:
        """Has no other line reached these boards?"""
        key = blend(self.reached.boards_key(), extra)
        if self.seen[key & SEEN - 1] == key ^ self.visit:
            return False
        self.seen[key & SEEN - 1] = key ^ self.visit
        return True

    def _expand(self, line: int) -> None:
        """A hopeful search keeps lines on Reason in the beam, though they pay only at their end."""
        trials, state = self.trials, self.reached
        self._replay(line)
        if not self._is_new(state.hands[state.seat] * w.PAIRS + pawn_pair(state, state.seat)):
            return
        trials.weigh_hand(state)
        self.hands.learn(trials)
        for index in range(trials.candidates.count):
            move, outcome = trials.candidates.moves[index], trials.outcomes[index]
            rest = self.hands.after(state, move).worth
            hope = outcome.hope >> 1 if rest and self.hopeful else 0
            self.scores[index] = FINE * (outcome.gain + rest + hope) + move.luck % FINE
        for _rank in range(3):
            self._keep_children(line)

    def _keep_children(self, line: int) -> None:
        """Keep the best remaining move of each board, colour and cost."""
        candidates = self.trials.candidates
        for group in range(GROUPS):
            self.best_in_group[group] = w.NONE
        for index in range(candidates.count):
            move = candidates.moves[index]
            group = SUITS * era_in(move.action) + COUNTS * move.colour + move.cards
            best = self.best_in_group[group]
            if self.scores[index] > (HOPELESS if best == w.NONE else self.scores[best]):
                self.best_in_group[group] = index
        for group in range(GROUPS):
            if self.best_in_group[group] != w.NONE and self.count < MOST_LINES:
                self._add_line(line, self.best_in_group[group])

    def _add_line(self, parent: int, index: int) -> None:
        """Luck breaks ties between lines, and always against a move that gains nothing."""
        move, outcome, before = self.trials.candidates.moves[index], self.trials.outcomes[index], self.lines[parent]
        self.lines[self.count] = Line(
            worth=before.worth + FINE * outcome.gain - 1 - (move.luck & 3),
            promise=before.worth + self.scores[index],
            taken=0,
            parent=parent,
            action=move.action + self.hands.after(self.reached, move).payment,
            route=outcome.route,
            level=before.level + move.cards + move.surcharge,
        )
        self.count += 1
        self.scores[index] = HOPELESS

    def _take_most_promising(self, level: int) -> int:
        best = 0
        for line in range(1, self.count):
            open_ = self.lines[line].level == level and self.lines[line].taken != self.visit
            if open_ and (not best or self.lines[line].promise > self.lines[best].promise):
                best = line
        self.lines[best].taken = self.visit
        return best

    def _take_worthiest(self) -> int:
        best = w.NONE
        for line in range(self.count):
            open_ = self.lines[line].taken != self.visit
            if open_ and (best == w.NONE or self.lines[line].worth > self.lines[best].worth):
                best = line
        if best != w.NONE:
            self.lines[best].taken = self.visit
        return best

    def _safest(self, line: int, end: int) -> int:
        """Of the worthiest lines, the best once the next turns are considered."""
        self.replies.prepare(self.state)
        best = w.NONE
        while line != w.NONE and (best == w.NONE or self.trials.nodes < end):
            self._replay(line)
            self.trials.nodes += 10
            if self._is_new(0):
                worth = self.lines[line].worth + FINE * self.replies.outcome(self.reached)
                if best == w.NONE or worth > self.worth:
                    best, self.worth = line, worth
            line = self._take_worthiest()
        return best
