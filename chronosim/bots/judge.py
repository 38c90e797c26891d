"""What a position is worth to one seat, in 256ths of an écu.

An *outlook* is nine numbers: by board what is due now (0 to 2) and what is to come (3 to 5), then the seat's écus,
what counts against it, and its hope. Outlooks are sums over domains, so a move's effect on one is a difference that
can be remembered.
"""

from chronosim.bots.appraiser import Appraiser
from chronosim.bots.tenure import Tenure
from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.board import Board
from chronosim.engine.state import State


class Judge:
    """`survey` takes the outlook of a position as `base`; `compare` gives a later position's `change` from it."""

    def __init__(self) -> None:
        if not w.COMPILED:
            self.base, self.change, self.perch = zeros(9), zeros(9), zeros(9)
            self.parts, self.love, self.scale = zeros(3 * 604 * 4), zeros(w.ERAS), zeros(w.ERAS)
        self.appraiser = Appraiser()
        self.target = 0

    def prepare(self, state: State, seat: int, tenure: Tenure) -> None:
        """Take a seat's side for one turn."""
        law, weights = state.law, tenure.weights
        self.appraiser.prepare(state, seat, tenure)
        self.law = law
        self.weights = weights
        self.seat = seat
        self.pays = law.pays[state.round] and seat == state.seat
        self.love[w.MIGHT] = 256 + weights.love_might
        self.love[w.FAITH] = 256 + weights.love_faith
        self.love[w.REASON] = 256 + weights.love_reason
        self.scale[w.MIGHT] = weights.might * self.love[w.MIGHT] >> 8
        self.scale[w.FAITH] = weights.faith * self.love[w.FAITH] >> 8
        self.scale[w.REASON] = weights.reason * self.love[w.REASON] >> 8
        fare = law.travel_cost if state.round < law.rounds else 0
        self.reserve = 2 * fare
        for pair in range(9):
            liking = weights.together if pair // 3 == pair % 3 else 0
            liking += weights.on_faith * ((pair // 3 == w.FAITH) + (pair % 3 == w.FAITH))
            liking += weights.on_reason * ((pair // 3 == w.REASON) + (pair % 3 == w.REASON))
            self.perch[pair] = liking * fare

    def survey(self, state: State) -> None:
        for index in range(9):
            self.base[index] = 0
        self.base[6] = state.ecus[self.seat]
        for era in range(w.ERAS):
            board = state.board(era)
            for home in range(1, board.domain_count):
                at = (era * 604 + home) * 4
                self.appraiser.appraise(board, home)
                self.parts[at] = self.appraiser.due
                self.parts[at + 1] = self.appraiser.later
                self.parts[at + 2] = self.appraiser.rivals
                self.parts[at + 3] = self.appraiser.hope
                self.base[era] += self.appraiser.due
                self.base[3 + era] += self.appraiser.later
                self.base[7] += self.appraiser.rivals
                self.base[8] += self.appraiser.hope

    def compare(self, trial: State, surveyed: State) -> None:
        """`trial` is a copy of the surveyed state that has been played on."""
        for index in range(9):
            self.change[index] = 0
        self.change[6] = trial.ecus[self.seat] - surveyed.ecus[self.seat]
        if trial.seat != self.seat:
            earned = trial.ecus[trial.seat] - surveyed.ecus[trial.seat]
            self.change[7] = earned * self.appraiser.rivalry[trial.seat]
        if trial.might.key != surveyed.might.key:
            self._compare_boards(trial.might, surveyed.might)
        if trial.faith.key != surveyed.faith.key:
            self._compare_boards(trial.faith, surveyed.faith)
        if trial.reason.key != surveyed.reason.key:
            self._compare_boards(trial.reason, surveyed.reason)

    def _compare_boards(self, board: Board, before: Board) -> None:
        era = board.era
        for home in range(1, board.domain_count):
            if home < before.domain_count:
                if board.domains[home].key == before.domains[home].key:
                    continue
                at = (era * 604 + home) * 4
                self.change[era] -= self.parts[at]
                self.change[3 + era] -= self.parts[at + 1]
                self.change[7] -= self.parts[at + 2]
                self.change[8] -= self.parts[at + 3]
            if board.domains[home].first:
                self.appraiser.appraise(board, home)
                self.change[era] += self.appraiser.due
                self.change[3 + era] += self.appraiser.later
                self.change[7] += self.appraiser.rivals
                self.change[8] += self.appraiser.hope

    def no_change(self) -> None:
        for index in range(9):
            self.change[index] = 0

    def boards(self) -> int:
        """The worth of `base` plus `change`, apart from écus and pawns."""
        might = (self.base[3] + self.change[3]) * self.scale[w.MIGHT]
        faith = (self.base[4] + self.change[4]) * self.scale[w.FAITH]
        reason = (self.base[5] + self.change[5]) * self.scale[w.REASON]
        lost = min(might, faith, reason) * (256 - self.weights.third) >> 8
        return (might + faith + reason - lost >> 8) - self.base[7] - self.change[7]

    def purse(self, pawns: int, travelled: int, travels_left: int) -> int:
        """The worth of écus and pawns at the turn's end, after the best last travels, which lead to `target`.

        `pawns` is 3 times one pawn's board plus the other's, after `travelled` travels that are not yet paid for.
        """
        fare = self.law.travel_cost
        ecus = self.base[6] + self.change[6] - travelled * fare
        self.target = pawns
        best = self._resting(pawns, ecus)
        if not self.pays:
            return best
        for pair in range(9):
            travels = (pair // 3 != pawns // 3) + (pair % 3 != pawns % 3)
            if 0 < travels <= travels_left and travels * fare <= ecus:
                worth = self._resting(pair, ecus - travels * fare) - travels
                if worth > best:
                    best, self.target = worth, pair
        return best

    def _resting(self, pawns: int, ecus: int) -> int:
        worth = 256 * ecus + self.perch[pawns]
        if self.pays:
            first, second = pawns // 3, pawns % 3
            due = self.base[first] + self.change[first]
            other_due = 0 if first == second else self.base[second] + self.change[second]
            worth += due * self.love[first] + other_due * self.love[second]
            ecus += due + other_due
        return worth - self.weights.purse * max(0, self.reserve - ecus)


def pawn_pair(state: State, seat: int) -> int:
    return 3 * state.pawns[2 * seat] + state.pawns[2 * seat + 1]
