# compiled
"""The network as an evaluator.

Each summary feeds a hidden layer, which gives a share to every seat's head, according to whether that seat owns
the domain, challenges it or does neither. The heads add the shares up. So a move needs only the summaries that it
changes, and its effect on the heads is a difference that can be remembered.
"""

from chronosim.bots.candidates.move import Move
from chronosim.bots.evaluators.evaluator import ECU, Evaluator, Forecast
from chronosim.bots.evaluators.network.chances import CERTAIN, chance_to_win, exponential
from chronosim.bots.evaluators.network.context import Context, purse_of
from chronosim.bots.evaluators.network.filter import Filter
from chronosim.bots.evaluators.network.inputs import BYSTANDER, CHALLENGER, HEAD, HIDDEN, MOST_CIVIL, OWNER, SHARES
from chronosim.bots.evaluators.network.kernels import add_rows, add_share, add_up, hash_inputs, project, read_head
from chronosim.bots.evaluators.network.summaries import Entry, Summaries, ease_of
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.engine import words as w
from chronosim.engine.bits import Array, Long, Short, Writable, cards_of, copied, inline, zeros
from chronosim.engine.income import boards_paying
from chronosim.engine.leads import leading_colour
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.payoffs import owes
from chronosim.engine.state import State

# Where things lie in the sums. First comes what a position gives for certain, so that the network need not estimate it.
ECUS = 0  # by seat
PRIZES = ECUS + w.SEATS  # by seat, what rewards and house rules hold out, but have not yet paid
DUES = PRIZES + w.SEATS  # by board, what it would pay the seat on turn
OPENINGS = DUES + w.ERAS  # by colour, the civil value that this seat could take with one card, and with two
RUINS = OPENINGS + 2 * w.COLOURS  # the value of those that it could renovate and collect on
HEADS = 24  # by seat, the units of its head
WIDTH = HEADS + w.SEATS * HEAD

MOST_CHANGES = 2048
BUCKETS = 4 * MOST_CHANGES
CACHED_SUMMARIES = 1024
CACHED_PURSES = 256
HOPE_NOW, HOPE_LATER = 220, 90  # an opening's worth, in 256ths of its civil value, on a turn that pays or not
WHOLE = 1024  # the sum of the stakes in the rivals


class Network(Evaluator):
    """A position is worth the seat's écus at the end, less its rivals'. A rival who may win has a greater `stake`.

    `base` has the sums of the refreshed position, `sums` those of the last one shown, and `changes` what moves add.
    """

    def __init__(self, tables: Tables) -> None:
        Evaluator.__init__(self)
        self.stakes, self.paying, self.finals = zeros(w.SEATS), zeros(w.PAIRS), Forecast()
        self.hidden, self.hidden_bias = zeros(HIDDEN), zeros(HIDDEN)
        self.base, self.sums, self.nothing, self.rival_purses = zeros(WIDTH), zeros(WIDTH), zeros(WIDTH), zeros(WIDTH)
        self.players = self.mover = self.mover_pawns = self.width = self.remembered = 0
        self.changes, self.change_keys = zeros(MOST_CHANGES * WIDTH), zeros(MOST_CHANGES, Long)
        self.buckets = zeros(BUCKETS, Short)
        self.purse_keys, self.purses = zeros(CACHED_PURSES, Long), zeros(CACHED_PURSES * HEAD)
        self.summary_keys, self.shares = zeros(CACHED_SUMMARIES, Long), zeros(CACHED_SUMMARIES * SHARES, Short)
        self.is_impartial = self.values_cards = True
        self.tables = tables
        self.context = Context()
        self.summaries = Summaries(self.context)
        self.filter = Filter(tables, self.context)
        self.curiosity: Writable[int] = 0  # while it learns, how much more it makes of Reason, in 256ths

    def prepare(self, state: State, seat: int) -> None:
        Evaluator.prepare(self, state, seat)
        self.players, self.mover, self.mover_pawns = state.law.players, state.seat, pawn_pair(state, state.seat)
        self.width = HEADS + self.players * HEAD
        for pair in range(w.PAIRS):
            self.paying[pair] = boards_paying(state.law, pair) if state.law.pays[state.round] else 0
        self.context.prepare(state, self.player if self.tables.is_against else w.NONE)
        self.base[:] = self.nothing
        self._add_context(state)
        self.summaries.clear()
        self.refresh(state)
        self._set_stakes()

    def _add_context(self, state: State) -> None:
        """Begin the hidden layer and the heads with the inputs that hold for the whole turn."""
        tables, context = self.tables, self.context
        self.setting_key: Long = hash_inputs(0, context.setting)
        hidden, head, spread, seats = tables.setting_hidden, tables.setting_head, tables.setting_spread, tables.seat
        add_rows(self.hidden_bias, 0, self.nothing, HIDDEN, hidden.rows, hidden.ends, context.setting)
        add_rows(self.sums, 0, self.nothing, HEAD, spread.rows, spread.ends, context.setting)
        self.spread: Long = max(ECU // 8, self.sums[0])
        add_rows(self.sums, 0, self.nothing, HEAD, head.rows, head.ends, context.setting)
        for seat in range(self.players):
            add_rows(self.base, HEADS + seat * HEAD, self.sums, HEAD, seats.rows, seats.ends, context.seats[seat])
            at = self._purse_at(pawn_pair(state, seat), state.ecus[seat], 0)
            add_up(self.rival_purses, seat * HEAD, self.nothing, self.purses, at, 1, HEAD)

    def _set_stakes(self) -> None:
        """Every rival matters a little, since a turn can change who leads."""
        best: Long = -(1 << 40)
        total: int = 0
        for seat in range(self.players):
            if seat != self.seat:
                best = max(best, self.finals.ecus[seat])
        for seat in range(self.players):
            self.stakes[seat] = 0
            if seat != self.seat:
                self.stakes[seat] = exponential(best - self.finals.ecus[seat], self.spread + 2 * ECU) + CERTAIN // 32
            total += self.stakes[seat]
        for seat in range(self.players):
            self.stakes[seat] = self.stakes[seat] * WHOLE // total
        self._read_rivals()

    def refresh(self, state: State) -> None:
        self._count_changes(state, True, True)
        self.summaries.adopt(state)
        self.base[:] = self.sums

    def compare(self, trial: State, action: int) -> None:
        """A single move is judged by the domains that it changes alone, since its key tells of no others."""
        self._count_changes(trial, action == w.NONE, False)

    def _count_changes(self, trial: State, with_neighbours: bool, on_every_board: bool) -> None:
        """Take the summaries that differ out of the sums, and put the trial's in."""
        summaries = self.summaries
        summaries.revise(trial, with_neighbours, on_every_board)
        self.sums[:] = self.base
        for seat in range(self.players):
            self.sums[ECUS + seat] = trial.ecus[seat]
        if owes(trial):
            self.count_prizes(trial, with_neighbours)
            for seat in range(self.players):
                self.sums[PRIZES + seat] = self.prizes[seat]
        for number in range(summaries.revision_count):
            index = summaries.revisions[number].index
            if summaries.entries[index].key != summaries.revisions[number].key:
                self._count(summaries.entries[index], -1)
                self._count(summaries.revisions[number], 1)
        self._read_rivals()

    @inline
    def _count(self, entry: Entry, times: int) -> None:
        if not entry.key:
            return
        self.sums[DUES + entry.era] += times * entry.due
        self.sums[RUINS] += times * entry.hope
        if entry.era != w.REASON:
            self._count_openings(entry, times)
        slot = entry.key >> 8 & CACHED_SUMMARIES - 1
        if self.summary_keys[slot] != entry.key ^ self.setting_key:
            self.summary_keys[slot] = entry.key ^ self.setting_key
            table = self.tables.summary
            add_rows(self.hidden, 0, self.hidden_bias, HIDDEN, table.rows, table.ends, entry.summary)
            count = SHARES if entry.challengers else CHALLENGER * HEAD
            civil = min(entry.summary.civil, MOST_CIVIL)
            project(self.shares, slot * SHARES, count, self.hidden, civil, self.tables.shares.rows)
        owners, challengers = entry.owners, entry.challengers
        for seat in range(self.players):
            role: int = OWNER if owners >> seat & 1 else CHALLENGER if challengers >> seat & 1 else BYSTANDER
            add_share(self.sums, HEADS + seat * HEAD, self.shares, slot * SHARES + role * HEAD, times)

    @inline
    def _count_openings(self, entry: Entry, times: int) -> None:
        """Count, in 16ths, the civil value that the mover could soon win by a link, or by outbuilding the leader."""
        summary = entry.summary
        if entry.owners >> self.mover & 1:
            by_one: int = max(24 * summary.steal_by_one, 12 * summary.gain_by_one)
            self.sums[OPENINGS + 2 * w.CIVIL] += times * by_one
            self.sums[OPENINGS + 2 * w.CIVIL + 1] += times * max(by_one, 16 * summary.steal_by_two)
        else:
            ease: int = max(summary.outbuild_ease, summary.challenger_ease * (entry.challengers >> self.mover & 1))
            civil: int = times * summary.civil * (24 if entry.owners else 16)
            self.sums[OPENINGS + 2 * leading_colour(entry.era)] += civil if ease >= ease_of(1) else 0
            self.sums[OPENINGS + 2 * leading_colour(entry.era) + 1] += civil if ease >= ease_of(2) else 0

    @inline
    def _read_rivals(self) -> None:
        self.ecus = self.sums[ECUS + self.seat]
        self.rivals: Long = 0
        for seat in range(self.players):
            if seat != self.seat:
                ecus = self.sums[ECUS + seat] + (self.income(self.mover_pawns) if seat == self.mover else 0)
                self._read_head(seat, ecus, self.rival_purses, seat * HEAD)
                self.rivals += self.stakes[seat] * self.finals.ecus[seat]

    @inline
    def _read_head(self, seat: int, ecus: int, purses: Array[int], at: int) -> None:
        output = self.tables.output if self.context.seats[seat].wait else self.tables.final_output
        to_come = read_head(self.sums, HEADS + seat * HEAD, purses, at, output.rows)
        self.finals.ecus[seat] = ECU * (ecus + self.sums[PRIZES + seat]) + to_come

    def income(self, pawns: int) -> int:
        """Return what the seat on turn collects as it ends its turn."""
        boards, income = self.paying[pawns], 0
        for era in range(w.ERAS):
            income += self.sums[DUES + era] * (boards >> era & 1)
        return income

    def remember(self, key: Long) -> None:
        """Once it is full, it remembers no more until it forgets."""
        if self.remembered < MOST_CHANGES:
            self.buckets[key & BUCKETS - 1] = self.remembered
            self.change_keys[self.remembered] = key
            add_up(self.changes, self.remembered * self.width, self.sums, self.base, 0, -1, self.width)
            self.remembered += 1

    def recall(self, key: Long) -> bool:
        number = self.buckets[key & BUCKETS - 1]
        if number >= self.remembered or self.change_keys[number] != key:
            return False
        add_up(self.sums, 0, self.base, self.changes, number * self.width, 1, self.width)
        self._read_rivals()
        return True

    def forget(self) -> None:
        self.remembered = 0

    def guess(self, state: State, move: Move) -> int:
        return self.filter.guess(state, move)

    def worth(self, pawns: int, ecus: int) -> Long:
        ecus += self.income(pawns) if self.collects else 0
        self._read_head(self.seat, ecus, self.purses, self._purse_at(pawns, ecus, self.kept))
        self.finals.ecus[self.seat] += self.curiosity * (2 * self.sums[DUES + w.REASON] + self.sums[RUINS]) >> 1
        return self.finals.ecus[self.seat] - self.rivals // WHOLE

    @inline
    def _purse_at(self, pawns: int, ecus: int, kept: int) -> int:
        """Return where `purses` has the sums for such a purse."""
        number: Long = w.PAIRS * ecus + pawns
        key, slot = (number << 12 | kept) << 10 | self.context.fare + 1, number + kept & CACHED_PURSES - 1
        if self.purse_keys[slot] != key:
            self.purse_keys[slot] = key
            purse, table = purse_of(pawns, ecus, kept, self.context.fare), self.tables.purse
            add_rows(self.purses, slot * HEAD, self.nothing, HEAD, table.rows, table.ends, purse)
        return slot * HEAD

    def hope(self, era: int, hand: int, cards: int) -> Long:
        if era == w.REASON:
            return ECU * self.sums[RUINS] >> 1 if self.collects else 0
        best = 0
        for colour in range(w.COLOURS):
            for suit in range(2 * colour, 2 * colour + min(2, cards, cards_of(hand, colour))):
                best = max(best, self.sums[OPENINGS + suit] - self.base[OPENINGS + suit])
        return best * (HOPE_NOW if self.collects else HOPE_LATER) >> 4

    def forecast(self, pawns: int, ecus: int) -> Forecast:
        self.worth(pawns, ecus)
        return copied(self.finals)

    def score(self, forecast: Forecast) -> Long:
        """Return the chance to win, scaled to match écus in an even game. Écus still count a little once it is sure."""
        rivals: Long = 0
        for seat in range(self.players):
            rivals += self.stakes[seat] * forecast.ecus[seat]
        chance = chance_to_win(forecast.ecus, self.players, self.seat, self.spread)
        return 4 * self.spread * chance // CERTAIN + (forecast.ecus[self.seat] - rivals // WHOLE) // 8
