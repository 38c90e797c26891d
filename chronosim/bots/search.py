"""The planner's search for a whole turn: a beam, level by level of cards played."""

from chronosim.bots.foresight import Foresight
from chronosim.bots.hands import Hands
from chronosim.bots.judge import pawn_pair
from chronosim.bots.routes import follow
from chronosim.bots.scout import Scout
from chronosim.engine import words as w
from chronosim.engine.bits import blend, count_cards, era_in, zeros
from chronosim.engine.law import Law
from chronosim.engine.state import State
from chronosim.engine.turn import perform


class Search:
    """A line is a sequence of moves, stored as its last move and the line before that. Line 0 is the empty one."""

    def __init__(self, law: Law, scout: Scout, hands: Hands) -> None:
        if not w.COMPILED:
            self.parents, self.actions, self.ways, self.levels = zeros(32768), zeros(32768), zeros(32768), zeros(32768)
            self.promises, self.worths, self.taken = zeros(32768), zeros(32768), zeros(32768)
            self.seen, self.scores, self.kin = zeros(4096), zeros(8192), zeros(81)
        self.scout = scout
        self.hands = hands
        self.foresight = Foresight(scout)
        self.state = State(law)
        self.lines = 0
        self.worth = 0  # of the best line
        self.visit = 0

    def best_line(self, root: State, nodes: int, hopeful: bool) -> int:
        """Spend about this many nodes: part on the beam, and the rest on a second look at its best whole turns.

        A hopeful search keeps lines on Reason in the beam, though they pay only at their end.
        """
        scout = self.scout
        self.hopeful = hopeful and scout.judge.pays
        self.root = root
        self.lines = 1
        self.visit += 1
        depth = min(count_cards(root.hands[root.seat]), 2 * root.law.cards_per_pawn - root.played)
        last_turn = root.turn == root.law.rounds * root.law.players
        end = scout.nodes + nodes
        beam_end = end if last_turn else scout.nodes + (nodes * scout.judge.weights.beam >> 8)
        self._expand(0)
        for level in range(1, depth):
            level_end = scout.nodes + (beam_end - scout.nodes) // (depth - level)
            line = self._take_most_promising(level)
            while line:
                self._expand(line)
                more = scout.nodes < level_end and self.lines < 32000 * level // (depth - 1)
                line = self._take_most_promising(level) if more else 0
        self.visit += 1
        best = self._take_worthiest()
        self.worth = self.worths[best]
        return best if last_turn else self._safest(best, end)

    def replay(self, line: int) -> None:
        """Bring `state` to the end of a line."""
        if not line:
            self.state.copy_from(self.root)
            return
        self.replay(self.parents[line])
        follow(self.state, era_in(self.actions[line]), self.ways[line])
        perform(self.state, self.actions[line])
        if self.state.asked != w.NONE:
            self.scout.trials.begin(self.root)
            self.scout.trials.settle(self.state)

    def _is_new(self, extra: int) -> bool:
        """Has no other line reached these boards?"""
        key = blend(self.state.might.key ^ self.state.faith.key ^ self.state.reason.key, extra)
        if self.seen[key & 4095] == key ^ self.visit:
            return False
        self.seen[key & 4095] = key ^ self.visit
        return True

    def _expand(self, line: int) -> None:
        scout, hands, state = self.scout, self.hands, self.state
        self.replay(line)
        if not self._is_new(state.hands[state.seat] * 9 + pawn_pair(state, state.seat)):
            return
        scout.scan_hand(state)
        hands.learn(scout)
        for move in range(scout.count):
            rest = hands.rest_after(state, scout.colours[move], scout.costs[move], scout.surcharges[move])
            hope = scout.judge.base[8] + scout.hopes[move] >> 1 if rest and self.hopeful else 0
            self.scores[move] = 16 * (scout.gains[move] + rest + hope) + (scout.lucks[move] & 15)
        for _rank in range(3):
            self._keep_children(line)

    def _keep_children(self, line: int) -> None:
        """Keep the best remaining move of each board, colour and cost."""
        scout = self.scout
        for group in range(81):
            self.kin[group] = w.NONE
        for move in range(scout.count):
            group = 27 * era_in(scout.actions[move]) + 9 * scout.colours[move] + scout.costs[move]
            if self.scores[move] > (-1_000_000_000 if self.kin[group] == w.NONE else self.scores[self.kin[group]]):
                self.kin[group] = move
        for group in range(81):
            if self.kin[group] != w.NONE and self.lines < 32768:
                self._add_line(line, self.kin[group])

    def _add_line(self, parent: int, move: int) -> None:
        scout, hands, line = self.scout, self.hands, self.lines
        self.lines += 1
        hands.rest_after(self.state, scout.colours[move], scout.costs[move], scout.surcharges[move])
        self.parents[line] = parent
        self.actions[line] = scout.actions[move] + hands.payments[hands.at]
        self.ways[line] = scout.ways[move]
        self.levels[line] = self.levels[parent] + scout.costs[move] + scout.surcharges[move]
        # Luck breaks ties between lines, and always against a move that gains nothing.
        self.worths[line] = self.worths[parent] + 16 * scout.gains[move] - 1 - (scout.lucks[move] & 3)
        self.promises[line] = self.worths[parent] + self.scores[move]
        self.taken[line] = 0
        self.scores[move] = -1_000_000_000

    def _take_most_promising(self, level: int) -> int:
        best = 0
        for line in range(1, self.lines):
            open_ = self.levels[line] == level and self.taken[line] != self.visit
            if open_ and (not best or self.promises[line] > self.promises[best]):
                best = line
        self.taken[best] = self.visit
        return best

    def _take_worthiest(self) -> int:
        best = w.NONE
        for line in range(self.lines):
            if self.taken[line] != self.visit and (best == w.NONE or self.worths[line] > self.worths[best]):
                best = line
        if best != w.NONE:
            self.taken[best] = self.visit
        return best

    def _safest(self, line: int, end: int) -> int:
        """Of the worthiest lines, the best once the next turns are considered."""
        self.foresight.prepare(self.root)
        best = w.NONE
        while line != w.NONE and (best == w.NONE or self.scout.nodes < end):
            self.replay(line)
            self.scout.nodes += 10
            if self._is_new(0):
                worth = self.worths[line] + 16 * self.foresight.outcome(self.state)
                if best == w.NONE or worth > self.worth:
                    best, self.worth = line, worth
            line = self._take_worthiest()
        return best
