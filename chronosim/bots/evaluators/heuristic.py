"""The evaluator of `greedy` and `planner`: écus, plus the income to expect, less a share of what rivals can expect."""

from chronosim.bots.evaluators.domains import Appraisal, Appraiser
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Long, array, count_bits, records, struct, verb_in, zeros
from chronosim.engine.board import Board
from chronosim.engine.income import boards_paying, boards_within_reach
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import State

MEMORIES = 16384
INDEX_SIZE = 2 * MEMORIES  # the released games depend on it


@struct
class Outlook:
    """Sums over domains, so a move's effect on them is a difference that can be remembered."""

    due: list[Long] = array(w.ERAS)  # the écus that each board would pay now
    later: list[Long] = array(w.ERAS)  # and what it should pay after this turn
    ecus: Long = 0
    rivals: Long = 0  # what counts against the seat
    hope: Long = 0


@struct
class Memory:
    sign: Long
    change: Outlook


class Heuristic(Evaluator):
    """`survey` takes the outlook of a position as `base`, and `compare` finds a later position's `change` from it."""

    def __init__(self, weights: Weights) -> None:
        if not w.COMPILED:
            self.parts, self.memories, self.index = records(Appraisal), records(Memory), zeros(INDEX_SIZE)
            self.love, self.scale = zeros(w.ERAS), zeros(w.ERAS)
            self.perch, self.paying = zeros(w.PAIRS), zeros(w.PAIRS)
        self.weights = weights
        self.remembered = 0
        self.appraiser = Appraiser(weights)
        self.love[w.MIGHT] = 256 + weights.love_might
        self.love[w.FAITH] = 256 + weights.love_faith
        self.love[w.REASON] = 256 + weights.love_reason

    def evaluate(self, state: State, seat: int) -> int:
        self.prepare(state, seat)
        self.survey(state)
        return self.worth(pawn_pair(state, seat), self.ecus)

    def prepare(self, state: State, seat: int) -> None:
        Evaluator.prepare(self, state, seat)
        law, weights = state.law, self.weights
        self.appraiser.prepare(state, seat)
        for number in range(self.remembered):  # an index with no stale entries makes a miss quick
            self.index[self.memories[number].sign & INDEX_SIZE - 1] = MEMORIES
        self.remembered = 0
        fare = law.terms.travel_cost if state.round < law.rounds else 0
        self.reserve = 2 * fare
        self.unattended = 256 - weights.third
        for pair in range(w.PAIRS):
            liking = weights.together if pair // 3 == pair % 3 else 0
            liking += weights.on_faith * ((pair // 3 == w.FAITH) + (pair % 3 == w.FAITH))
            liking += weights.on_reason * ((pair // 3 == w.REASON) + (pair % 3 == w.REASON))
            self.perch[pair] = liking * fare
            self.paying[pair] = boards_paying(law, pair)
            if count_bits(self.paying[pair]) == w.ERAS:
                self.unattended = 0
        reached = boards_within_reach(state, seat)
        self.scale[w.MIGHT] = (reached >> w.MIGHT & 1) * weights.might * self.love[w.MIGHT] >> 8
        self.scale[w.FAITH] = (reached >> w.FAITH & 1) * weights.faith * self.love[w.FAITH] >> 8
        self.scale[w.REASON] = (reached >> w.REASON & 1) * weights.reason * self.love[w.REASON] >> 8

    def survey(self, state: State) -> None:
        self.surveyed = state
        self.change = no_change()
        self.change.ecus = state.ecus[self.seat]
        for era in range(w.ERAS):
            board = state.board(era)
            for home in range(1, board.domain_count):
                self.parts[era * w.SLOTS + home] = self.appraiser.appraise(board, home)
                self._count(era, self.parts[era * w.SLOTS + home], 1)
        self.base, self.change = self.change, no_change()
        self._add_up()

    def compare(self, trial: State, action: int) -> None:
        surveyed = self.surveyed
        self.change = no_change()
        self.change.ecus = trial.ecus[self.seat] - surveyed.ecus[self.seat]
        if trial.seat != self.seat:
            earned = trial.ecus[trial.seat] - surveyed.ecus[trial.seat]
            self.change.rivals = earned * self.appraiser.rivalry[trial.seat]
        elif w.BUILD <= verb_in(action) <= w.RENOVATE:
            self.change.rivals = -self._relish(trial, action)
        if trial.might.key != surveyed.might.key:
            self._compare_boards(trial.might, surveyed.might)
        if trial.faith.key != surveyed.faith.key:
            self._compare_boards(trial.faith, surveyed.faith)
        if trial.reason.key != surveyed.reason.key:
            self._compare_boards(trial.reason, surveyed.reason)
        self._add_up()

    def _compare_boards(self, board: Board, before: Board) -> None:
        for home in range(1, board.domain_count):
            if home < before.domain_count:
                if board.domains[home].key == before.domains[home].key:
                    continue
                self._count(board.era, self.parts[board.era * w.SLOTS + home], -1)
            if board.domains[home].first:
                self._count(board.era, self.appraiser.appraise(board, home), 1)

    def _count(self, era: int, domain: Appraisal, times: int) -> None:
        self.change.due[era] += times * domain.due
        self.change.later[era] += times * domain.later
        self.change.rivals += times * domain.rivals
        self.change.hope += times * domain.hope

    def _relish(self, trial: State, action: int) -> int:
        """What a style likes in the events that the trial has counted."""
        liking = self.weights.love_demolition if verb_in(action) == w.DEMOLISH else 0
        liking += self.weights.love_join * trial.tally[w.JOIN]
        return liking + self.weights.love_ruin * (trial.tally[w.PARADOX] + trial.tally[w.DOWNSIZING])

    def _add_up(self) -> None:
        """The worth of the boards, of which the poorest may have no pawn to collect from it."""
        might, faith, reason = self._future(w.MIGHT), self._future(w.FAITH), self._future(w.REASON)
        uncollected = min(might, faith, reason) * self.unattended >> 8
        self.boards = (might + faith + reason - uncollected >> 8) - (self.base.rivals + self.change.rivals)
        self.ecus = self.base.ecus + self.change.ecus

    def _future(self, era: int) -> int:
        return (self.base.later[era] + self.change.later[era]) * self.scale[era]

    def remember(self, sign: int) -> None:
        self.remembered %= MEMORIES
        self.index[sign & INDEX_SIZE - 1] = self.remembered
        self.memories[self.remembered] = Memory(sign, self.change)
        self.remembered += 1

    def recall(self, sign: int) -> bool:
        number = self.index[sign & INDEX_SIZE - 1]
        if number >= self.remembered or self.memories[number].sign != sign:
            return False
        self.change = self.memories[number].change
        self._add_up()
        return True

    def worth(self, pawns: int, ecus: int) -> int:
        worth = self.boards + ECU * ecus + self.perch[pawns]
        for era in range(w.ERAS if self.collects else 0):
            due = (self.base.due[era] + self.change.due[era]) * (self.paying[pawns] >> era & 1)
            worth += due * self.love[era]
            ecus += due
        return worth - self.weights.purse * max(0, self.reserve - ecus)

    def hope(self) -> int:
        return self.base.hope + self.change.hope


def no_change() -> Outlook:
    return Outlook([0, 0, 0], [0, 0, 0], 0, 0, 0)
