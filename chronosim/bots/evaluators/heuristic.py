# compiled
"""The evaluator of `greedy` and `planner`: écus, plus the income to expect, less a share of what rivals can expect."""

from chronosim.bots.candidates.routes import pawns_in_pair
from chronosim.bots.evaluators.domains import Appraisal, Appraiser
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Long, Short, array, count_bits, inline, records, struct, zeros
from chronosim.engine.board import Board
from chronosim.engine.income import boards_paying, boards_within_reach
from chronosim.engine.payoffs import owes
from chronosim.engine.state import State

MEMORIES = 16384
BUCKETS = 2 * MEMORIES


@struct
class Totals:
    """Sums over domains, so a move's effect on them is a difference that can be remembered."""

    due: list[Long] = array(w.ERAS)  # the écus that each board would pay now
    later: list[Long] = array(w.ERAS)  # and what it should pay after this turn
    ecus: Long = 0
    rivals: Long = 0  # what counts against the seat
    hope: Long = 0


@struct
class Memory:
    key: Long
    change: Totals


class Heuristic(Evaluator):
    """`refresh` takes the totals of a position as `base`, and `compare` finds a later position's `change` from it."""

    def __init__(self, weights: Weights) -> None:
        Evaluator.__init__(self)
        self.parts = records(Appraisal, w.ERAS * w.SLOTS)
        self.memories, self.buckets = records(Memory, MEMORIES), zeros(BUCKETS, Short)
        self.love, self.scale = zeros(w.ERAS), zeros(w.ERAS)
        self.base, self.change = Totals(), Totals()
        self.perch, self.paying = zeros(w.PAIRS), zeros(w.PAIRS)
        self.weights = weights
        self.base_off_the_boards: Long = 0
        self.remembered = 0
        self.appraiser = Appraiser(weights)
        self.love[w.MIGHT] = 256 + weights.love_might
        self.love[w.FAITH] = 256 + weights.love_faith
        self.love[w.REASON] = 256 + weights.love_reason

    def prepare(self, state: State, seat: int) -> None:
        Evaluator.prepare(self, state, seat)
        law, weights = state.law, self.weights
        self.appraiser.prepare(state, seat)
        self.count_prizes(state, False)
        fare = law.terms.travel_cost if state.round < law.rounds else 0
        self.reserve: int = 2 * fare
        self.unattended = 256 - weights.third
        for pair in range(w.PAIRS):
            liking: int = weights.together if pair // 3 == pair % 3 else 0
            liking += weights.on_faith * pawns_in_pair(pair, w.FAITH)
            liking += weights.on_reason * pawns_in_pair(pair, w.REASON)
            self.perch[pair] = liking * fare
            self.paying[pair] = boards_paying(law, pair)
            if count_bits(self.paying[pair]) == w.ERAS:
                self.unattended = 0
        reached = boards_within_reach(state, seat)
        self.scale[w.MIGHT] = (reached >> w.MIGHT & 1) * weights.might * self.love[w.MIGHT] >> 8
        self.scale[w.FAITH] = (reached >> w.FAITH & 1) * weights.faith * self.love[w.FAITH] >> 8
        self.scale[w.REASON] = (reached >> w.REASON & 1) * weights.reason * self.love[w.REASON] >> 8

    def refresh(self, state: State) -> None:
        self.refreshed = state
        self.change = no_change()
        self.change.ecus = state.ecus[self.seat]
        self.change.rivals = self.base_off_the_boards = self._off_the_boards(state, True)
        for era in range(w.ERAS):
            board = state.board(era)
            for home in range(1, board.domain_count):
                self.parts[era * w.SLOTS + home] = self.appraiser.appraise(board, home)
                self._count(era, self.parts[era * w.SLOTS + home], 1)
        self.base, self.change = self.change, no_change()
        self._add_up()

    def compare(self, trial: State, action: int) -> None:
        refreshed = self.refreshed
        self.change = no_change()
        self.change.ecus = trial.ecus[self.seat] - refreshed.ecus[self.seat]
        self.change.rivals = self._off_the_boards(trial, action == w.NONE) - self.base_off_the_boards
        if action != w.NONE:  # its tally holds that action's events alone
            self.change.rivals -= self._liking(refreshed)
        self._compare_boards(trial.might, refreshed.might)
        self._compare_boards(trial.faith, refreshed.faith)
        self._compare_boards(trial.reason, refreshed.reason)
        self._add_up()

    @inline
    def _compare_boards(self, board: Board, before: Board) -> None:
        if board.key == before.key:
            return
        for home in range(1, max(board.domain_count, before.domain_count)):
            if home < before.domain_count:
                if home < board.domain_count and board.domains[home].key == before.domains[home].key:
                    continue
                self._count(board.era, self.parts[board.era * w.SLOTS + home], -1)
            if home < board.domain_count and board.domains[home].first:
                self._count(board.era, self.appraiser.appraise(board, home), 1)

    @inline
    def _count(self, era: int, domain: Appraisal, times: int) -> None:
        self.change.due[era] += times * domain.due
        self.change.later[era] += times * domain.later
        self.change.rivals += times * domain.rivals
        self.change.hope += times * domain.hope

    @inline
    def _off_the_boards(self, state: State, thorough: bool) -> Long:
        """Return what counts against the seat: its rivals' écus and prizes, less its prizes and its style's likings."""
        if owes(state):
            self.count_prizes(state, thorough)
        total: Long = -self._liking(state) - ECU * self.prizes[self.seat]
        for seat in range(state.law.players):
            total += (state.ecus[seat] + self.prizes[seat]) * self.appraiser.rivalry[seat]
        return total

    @inline
    def _liking(self, state: State) -> Long:
        """Return what a style makes of the events in a state's tally."""
        weights = self.weights
        liking = weights.love_demolition * state.tally[w.DEMOLITION] + weights.love_join * state.tally[w.JOIN]
        return liking + weights.love_ruin * (state.tally[w.PARADOX] + state.tally[w.DOWNSIZING])

    @inline
    def _add_up(self) -> None:
        """Add up the worth of the boards, of which the poorest may have no pawn to collect from it."""
        might, faith, reason = self._future(w.MIGHT), self._future(w.FAITH), self._future(w.REASON)
        uncollected = min(might, faith, reason) * self.unattended >> 8
        self.boards: Long = (might + faith + reason - uncollected >> 8) - (self.base.rivals + self.change.rivals)
        self.ecus = self.base.ecus + self.change.ecus

    @inline
    def _future(self, era: int) -> Long:
        return (self.base.later[era] + self.change.later[era]) * self.scale[era]

    def remember(self, key: Long) -> None:
        self.remembered %= MEMORIES
        self.buckets[key & BUCKETS - 1] = self.remembered
        self.memories[self.remembered] = Memory(key, self.change)
        self.remembered += 1

    def recall(self, key: Long) -> bool:
        number = self.buckets[key & BUCKETS - 1]
        if number >= self.remembered or self.memories[number].key != key:
            return False
        self.change = self.memories[number].change
        self._add_up()
        return True

    def forget(self) -> None:
        for number in range(self.remembered):  # a miss is quick if no bucket is stale
            self.buckets[self.memories[number].key & BUCKETS - 1] = MEMORIES
        self.remembered = 0

    def worth(self, pawns: int, ecus: int) -> Long:
        worth = self.boards + ECU * ecus + self.perch[pawns]
        for era in range(w.ERAS if self.collects else 0):
            due = (self.base.due[era] + self.change.due[era]) * (self.paying[pawns] >> era & 1)
            worth += due * self.love[era]
            ecus += due
        return worth - self.weights.purse * max(0, self.reserve - ecus)

    def hope(self, era: int, hand: int, cards: int) -> Long:
        return self.base.hope + self.change.hope >> 1 if era == w.REASON else 0


@inline
def no_change() -> Totals:
    return Totals([0, 0, 0], [0, 0, 0], 0, 0, 0)
