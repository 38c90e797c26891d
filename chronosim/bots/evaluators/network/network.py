"""The network as an evaluator.

Each summary feeds a hidden layer, which gives a share to every seat's head, by what that seat is to it. The heads add
the shares up, so a move's effect on them is a difference that can be remembered.
"""

from typing import Any

from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.evaluators.network.chances import CERTAIN, chance_to_win, exponential
from chronosim.bots.evaluators.network.changes import WIDTH, Changes, Yield, effect_on
from chronosim.bots.evaluators.network.context import Context, pawns_on
from chronosim.bots.evaluators.network.inputs import CHALLENGER, HEAD, HIDDEN, MOST_CIVIL, SHARES, Purse
from chronosim.bots.evaluators.network.kernels import add_rows, add_shares, add_up, hash_inputs, project, read_head
from chronosim.bots.evaluators.network.summaries import ENTRIES, TRIAL, Entry, Summaries
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.engine import words as w
from chronosim.engine.bits import as_bytes, cards_of, copied, zeros
from chronosim.engine.board import Board
from chronosim.engine.income import boards_paying
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import State

KNOWN = 2048  # summaries whose shares are kept
RICH = 8  # écus, beyond which the network sees no difference
PURSES = w.PAIRS * (RICH + 1)
ALL = 1024  # the sum of the stakes in the rivals


class Network(Evaluator):
    """Worth is the seat's écus at the end, less its rivals', each by its `stake`: more for one that may win.

    After `worth`, `finals` has each seat's écus at the end, if the seat on turn keeps the cards in `kept`.
    """

    def __init__(self, tables: Tables) -> None:
        if not w.COMPILED:
            self.stakes, self.rival_ecus, self.finals = zeros(w.SEATS), zeros(w.SEATS), zeros(w.SEATS)
            self.hidden, self.hidden_bias, self.head_bias = zeros(HIDDEN), zeros(HIDDEN), zeros(WIDTH)
            self.base, self.sums, self.nothing, self.rival_purses = (zeros(WIDTH) for _ in range(4))
            self.paying, self.foreseen = zeros(w.PAIRS), zeros(w.SEATS)
            self.purses, self.has_purse = zeros((PURSES + 1) * HEAD), zeros(PURSES)
            self.known, self.shares, self.before = zeros(KNOWN), zeros(KNOWN * SHARES), zeros(WIDTH)
        self.tables = tables
        self.moves, self.effects = Changes(), Changes()  # of whole moves, and of moves on one board
        self.context = Context()
        self.summaries = Summaries(self.context)
        self.learner = w.NONE  # the seat that plays against fixed strategies, for a model trained so
        self.curiosity = 0  # while it learns: how much more it makes of Reason, in 256ths
        self.kept = self.surveyed = 0

    def evaluate(self, state: State, seat: int) -> int:
        self.prepare(state, seat)
        return self.worth(pawn_pair(state, seat), self.ecus)

    def prepare(self, state: State, seat: int) -> None:
        self._prepare(state, seat, state.turn)

    def foresee(self, state: State) -> None:
        """Set `foreseen` to the finals that it expects before the turn on hand, not knowing the hand."""
        self._prepare(state, state.seat, state.turn - 1)
        self.worth(pawn_pair(state, state.seat), self.ecus)
        for seat in range(self.players):
            self.foreseen[seat] = self.finals[seat]

    def _prepare(self, state: State, seat: int, done: int) -> None:
        Evaluator.prepare(self, state, seat)
        self.collects = self.collects and done == state.turn
        self.players, self.mover, self.width = state.law.players, state.seat, state.law.players * HEAD
        self.kept, self.has_survey = 0, False
        self.moves.forget(self.width)
        self.effects.forget(self.width)
        for pair in range(w.PAIRS):
            self.paying[pair] = boards_paying(state.law, pair) if state.law.pays[state.round] else 0
        self._prepare_context(state, done)
        self.survey(state)
        self._set_stakes()

    def _prepare_context(self, state: State, done: int) -> None:
        tables, context = self.tables, self.context
        context.prepare(state, done, self.learner if tables.is_against else w.NONE)
        self.stamp = hash_inputs(0, context.setting)
        add_up(self.hidden_bias, 0, self.nothing, self.nothing, 0, 0, HIDDEN)
        add_rows(self.hidden_bias, 0, HIDDEN, tables.setting_hidden, tables.setting_limits, context.setting)
        add_up(self.sums, 0, self.nothing, self.nothing, 0, 0, 2 * HEAD)
        add_rows(self.sums, 0, HEAD, tables.setting_head, tables.setting_limits, context.setting)
        add_rows(self.sums, HEAD, HEAD, tables.setting_spread, tables.setting_limits, context.setting)
        self.spread = max(ECU // 8, self.sums[HEAD])
        for seat in range(self.players):
            add_up(self.head_bias, seat * HEAD, self.sums, self.nothing, 0, 0, HEAD)
            add_rows(self.head_bias, seat * HEAD, HEAD, tables.seat, tables.seat_limits, context.seats[seat])
            self.purse = purse_of(pawn_pair(state, seat), state.ecus[seat], 0)
            add_up(self.rival_purses, seat * HEAD, self.nothing, self.nothing, 0, 0, HEAD)
            add_rows(self.rival_purses, seat * HEAD, HEAD, tables.purse, tables.purse_limits, self.purse)

    def _set_stakes(self) -> None:
        """Every rival matters a little, since a turn can change who leads."""
        best, total = -(1 << 40), 0
        for seat in range(self.players):
            best = best if seat == self.seat else max(best, self.finals[seat])
        for seat in range(self.players):
            weight = 0 if seat == self.seat else exponential(best - self.finals[seat], self.spread + 2 * ECU)
            self.stakes[seat] = weight + CERTAIN // 32 * (seat != self.seat)
            total += self.stakes[seat]
        for seat in range(self.players):
            self.stakes[seat] = self.stakes[seat] * ALL // total
        self._read_rivals()

    def survey(self, state: State) -> None:
        self.state = self.summaries.state = state
        if not self.has_survey or self.surveyed != state.boards_key():
            self.has_survey, self.surveyed = True, state.boards_key()
            self._survey_boards(state)
        for seat in range(self.players):
            self.rival_ecus[seat] = state.ecus[seat]
        self.base_yield.ecus = state.ecus[self.mover]
        self.compare(state, w.NONE)

    def _survey_boards(self, state: State) -> None:
        summaries = self.summaries
        summaries.survey(state)
        add_up(self.sums, 0, self.head_bias, self.nothing, 0, 0, self.width)
        self.now = Yield(0, 0, [0, 0, 0])
        for era in range(w.ERAS):
            for index in range(era * ENTRIES, era * ENTRIES + summaries.counts[era]):
                if summaries.entries[index].key:
                    self._count(era, summaries.entries[index], 1)
        self.base_yield = copied(self.now)
        add_up(self.base, 0, self.sums, self.nothing, 0, 0, self.width)

    def compare(self, trial: State, action: int) -> None:
        """A single move is judged by the domains that it changes alone, since its sign tells of no others."""
        state, thorough = self.state, action == w.NONE
        add_up(self.sums, 0, self.base, self.nothing, 0, 0, self.width)
        self.now = copied(self.base_yield)
        self.now.ecus = trial.ecus[self.mover]
        if trial.might.key != state.might.key:
            self._revise(trial, trial.might, state.might, thorough)
        if trial.faith.key != state.faith.key or (thorough and trial.might.key != state.might.key):
            self._revise(trial, trial.faith, state.faith, thorough)
        if trial.reason.key != state.reason.key:
            self._revise(trial, trial.reason, state.reason, thorough)
        self._read_rivals()

    def _revise(self, trial: State, board: Board, surveyed: Board, thorough: bool) -> None:
        """Many moves do the same to one board, so in haste that is worked out once."""
        if thorough:
            self._recount(trial, board, surveyed, True)
            return
        sign = effect_on(board, surveyed)
        if self.effects.finds(sign):
            self.now = self.effects.add_to(self.sums, self.sums, self.now)
            return
        before = copied(self.now)
        add_up(self.before, 0, self.sums, self.nothing, 0, 0, self.width)
        self._recount(trial, board, surveyed, False)
        self.effects.keep(sign, self.sums, self.before, self.now, before)

    def _recount(self, trial: State, board: Board, surveyed: Board, thorough: bool) -> None:
        """Take one board's surveyed entries out of the sums and the trial's in, where they differ."""
        summaries, era = self.summaries, board.era
        summaries.revise(trial, board, surveyed, thorough)
        before, after = summaries.counts[era], summaries.counts[w.ERAS + era]
        for index in range(max(before, after)):
            old = summaries.entries[era * ENTRIES + index].key if index < before else 0
            new = summaries.entries[TRIAL + era * ENTRIES + index].key if index < after else 0
            if old and old != new:
                self._count(era, summaries.entries[era * ENTRIES + index], -1)
            if new and old != new:
                self._count(era, summaries.entries[TRIAL + era * ENTRIES + index], 1)

    def _count(self, era: int, entry: Entry, times: int) -> None:
        self.now.dues[era] += times * entry.due
        self.now.hope += times * entry.hope
        slot = entry.key >> 8 & KNOWN - 1
        if self.known[slot] != entry.key ^ self.stamp:
            self.known[slot] = entry.key ^ self.stamp
            add_up(self.hidden, 0, self.hidden_bias, self.nothing, 0, 0, HIDDEN)
            add_rows(self.hidden, 0, HIDDEN, self.tables.summary, self.tables.summary_limits, entry.summary)
            count = SHARES if entry.challengers else CHALLENGER * HEAD
            civil = min(entry.summary.civil, MOST_CIVIL)
            project(self.shares, slot * SHARES, count, self.hidden, civil, self.tables.shares)
        add_shares(self.sums, self.players, self.shares, slot * SHARES, entry.owners, entry.challengers, times)

    def _read_rivals(self) -> None:
        self.ecus = self.now.ecus if self.seat == self.mover else self.rival_ecus[self.seat]
        self.rivals = 0
        for seat in range(self.players):
            if seat == self.seat:
                continue
            self.finals[seat] = ECU * (self.now.ecus if seat == self.mover else self.rival_ecus[seat])
            if seat == self.mover:
                self.finals[seat] += ECU * self._income(pawn_pair(self.state, seat))
            if self.context.seats[seat].wait:
                self.finals[seat] += read_head(
                    self.sums, seat * HEAD, self.rival_purses, seat * HEAD, self.tables.output
                )
            self.rivals += self.stakes[seat] * self.finals[seat]

    def _income(self, pawns: int) -> int:
        """What the seat on turn collects as it ends it."""
        boards, income = self.paying[pawns], 0
        for era in range(w.ERAS):
            income += self.now.dues[era] * (boards >> era & 1)
        return income

    def remember(self, sign: int) -> None:
        self.moves.keep(sign, self.sums, self.base, self.now, self.base_yield)

    def recall(self, sign: int) -> bool:
        if not self.moves.finds(sign):
            return False
        self.now = self.moves.add_to(self.sums, self.base, self.base_yield)
        self._read_rivals()
        return True

    def worth(self, pawns: int, ecus: int) -> int:
        seat = self.seat
        ecus += self._income(pawns) if self.collects else 0
        self.finals[seat] = ECU * ecus
        if self.context.seats[seat].wait:
            self.finals[seat] += read_head(
                self.sums, seat * HEAD, self.purses, self._purse_at(pawns, ecus), self.tables.output
            )
        whim = self.curiosity * (2 * self.now.dues[w.REASON] + self.now.hope) >> 1
        return self.finals[seat] - self.rivals // ALL + whim

    def _purse_at(self, pawns: int, ecus: int) -> int:
        """Where `purses` has the sums for this one. Those with no kept cards are worked out once."""
        number = PURSES if self.kept else pawns * (RICH + 1) + min(ecus, RICH)
        if self.kept or not self.has_purse[number]:
            self.purse = purse_of(pawns, ecus, self.kept)
            add_up(self.purses, number * HEAD, self.nothing, self.nothing, 0, 0, HEAD)
            add_rows(self.purses, number * HEAD, HEAD, self.tables.purse, self.tables.purse_limits, self.purse)
            if not self.kept:
                self.has_purse[number] = True
        return number * HEAD

    def hope(self) -> int:
        return ECU * self.now.hope if self.collects else 0

    def score(self, finals: list[int]) -> int:
        """The chance to win, scaled to match écus in an even game. Écus still count a little once it is sure."""
        chance = chance_to_win(finals, self.players, self.seat, self.spread)
        return 4 * self.spread * chance // CERTAIN + self.margin(finals) // 8

    def margin(self, finals: list[int]) -> int:
        """The worth of these finals."""
        rivals = 0
        for seat in range(self.players):
            rivals += self.stakes[seat] * finals[seat]
        return finals[self.seat] - rivals // ALL

    def position(self, state: State, kept: int, learner: int) -> tuple[Any, ...]:
        """For training, as the turn ends: the inputs as bytes, and each seat's écus now and at the end."""
        self.learner = learner
        self.prepare(state, state.seat)
        self.kept = kept
        pawns = pawn_pair(state, state.seat)
        self.worth(pawns, self.ecus)
        entries, roles, seats, purses, ecus = [], [], [], [], []
        for era in range(w.ERAS):
            for index in range(era * ENTRIES, era * ENTRIES + self.summaries.counts[era]):
                entry = self.summaries.entries[index]
                if entry.key:
                    entries.append(as_bytes(0, entry.summary))
                    roles += [entry.owners, entry.challengers]
        for seat in range(self.players):
            mover = seat == state.seat
            ecus.append(state.ecus[seat] + (self._income(pawns) if mover else 0))
            self.purse = purse_of(pawn_pair(state, seat), ecus[seat], self.kept if mover else 0)
            seats.append(as_bytes(0, self.context.seats[seat]))
            purses.append(as_bytes(0, self.purse))
        finals = [self.finals[seat] / ECU for seat in range(self.players)]
        setting = as_bytes(0, self.context.setting)
        return setting, b"".join(seats), b"".join(purses), b"".join(entries), bytes(roles), ecus, finals

    def chances(self, state: State, kept: int) -> list[float]:
        """Each seat's chance to win, if the turn ends with no further action."""
        self.prepare(state, state.seat)
        self.kept = kept
        self.worth(pawn_pair(state, state.seat), self.ecus)
        return [chance_to_win(self.finals, self.players, seat, self.spread) / CERTAIN for seat in range(self.players)]


def purse_of(pawns: int, ecus: int, kept: int) -> Purse:
    return Purse(
        ecus=min(ecus, RICH),
        pawns_on_faith=pawns_on(pawns, w.FAITH),
        pawns_on_reason=pawns_on(pawns, w.REASON),
        pawns_apart=pawns // 3 != pawns % 3,
        kept_military=cards_of(kept, w.MILITARY),
        kept_religious=cards_of(kept, w.RELIGIOUS),
        kept_civil=cards_of(kept, w.CIVIL),
    )
