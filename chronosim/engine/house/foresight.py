# compiled
"""What the house rules would do, for players that try moves.

Hooks run on copies of the rules, with dice that are not the game's. They are far too slow to run for every trial, so
each call notes what it read of the action and the table. Its payoff then holds wherever those facts are the same.

A *blind* call comes before the action is played out, and stops if the hook reaches for the boards.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, partial
from threading import get_ident
from typing import Any

from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import (
    Array,
    Long,
    blend,
    cell_at,
    cell_in,
    column_of,
    count_bits,
    encode,
    era_in,
    exposed,
    has_bit,
    head_of,
    kind_in,
    lowest_bit,
    raises,
    row_of,
    verb_in,
    with_cell,
    zeros,
)
from chronosim.engine.house.changes import carry_out, seat_in
from chronosim.engine.house.copies import Copies
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.table import Table, Withheld
from chronosim.engine.income import collect, count_incomes
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import Listener, State
from chronosim.inputs import InputError
from chronosim.rules import Rules

FINISH = w.SWAP + 1  # as a verb, the end of the game
THROWS, FEW_THROWS = 32, 4  # how many throws of the dice are averaged; fewer for a hook that reads the boards
CHECKS = 4  # so many of a game's first payments are tried twice, to see that the hook repeats itself
NEUTRAL = (1 << w.SEATS) - 1  # the claims when the richest wins
MOST_KEPT = 60_000  # a foresight that has remembered more than this serves no further game
RICH = 100  # the écus of every seat, when we ask who would win


class Payoff:
    """What the hooks do after one action."""

    def __init__(self) -> None:
        self.ecus = zeros(w.SEATS)
        self.changes: list[tuple[str, tuple[Any, ...]]] = []  # to the terms of the turn
        self.rule_state = w.NONE  # the state that they leave the rules in, if it is another
        self.winners = 0
        self.read = 0  # the flags of what they read from the table
        self.asked = 0  # the bits of the action that they read
        self.pays = False
        self.minds_purse = False  # they take écus or read them, so the outcome depends on how many there are

    def hash(self, mover: int) -> Long:
        """0 if nothing is paid, and simply the écus if only the mover is."""
        key: Long = 0
        for seat in range(w.SEATS if self.pays else 0):
            if self.ecus[seat]:
                key ^= self.ecus[seat] if seat == mover else blend(seat, self.ecus[seat])
        return key


class SiteHashes:
    """For one offer in one situation, the `hash` of each cell that has been asked about."""

    def __init__(self) -> None:
        self.known, self.hashes = zeros(w.ROWS), zeros(w.CELLS, Long)


class Foresight(Listener):
    """It only ever acts on states that players think on. What it remembers changes no answer, so games can share it."""

    def __init__(self, rules: Rules, decides_winners: bool) -> None:
        self.read, self.asked, self.idle_in = zeros(w.HEADS), zeros(w.HEADS), zeros(w.HEADS)
        self.ecus, self.incomes = zeros(w.SEATS), zeros(w.SEATS * w.ERAS)
        self.ecus_before = zeros(w.SEATS)
        self.rules = rules
        self.copies: Copies = Copies()
        self.payoffs: dict[int, Payoff] = {}
        self.site_hashes: dict[int, SiteHashes] = {}
        self.claims_known: dict[int, int] = {}
        self.nothing = Payoff()
        self.decides_winners = decides_winners
        self.checks: int = CHECKS
        self.failure: BaseException | None = None  # for the game to raise, since a trial cannot
        for head in range(w.HEADS):
            # By head: all that its hooks have been seen to read, and a state of the rules in which they do nothing.
            self.read[head], self.asked[head], self.idle_in[head] = 0, w.VERB_BITS, w.NONE

    @raises
    def attend(self, state: State, instances: list[Any]) -> None:
        """Act on this copy of the game's state, and on copies of it. The game's own `instances` are only read."""
        state.foresight = self
        self.root_state: int = self.copies.number(instances)
        state.rule_state = self.root_state
        self.turn: int = state.turn
        self.last_claims, self.is_barred = w.NONE, False

    @exposed
    def is_spent(self) -> bool:
        return self.failure is not None or len(self.payoffs) + 40 * len(self.site_hashes) > MOST_KEPT

    def after_action(self, state: State, action: int) -> None:
        """A later turn is only guessed at, so it isn't worth the time of hooks that read the boards."""
        payoff = self.payoff(state, action, state.turn != self.turn)
        if payoff.rule_state != w.NONE:
            state.rule_state = payoff.rule_state
        if payoff.winners:
            state.winners = payoff.winners
        for seat in range(state.law.players if payoff.pays else 0):
            state.pay(seat, max(payoff.ecus[seat], -state.ecus[seat]), w.HOUSE)
        if payoff.changes:
            amend(state, payoff.changes)

    def finish(self, state: State) -> None:
        if self.decides_winners:
            turn, self.turn = self.turn, state.turn
            self.after_action(state, encode(FINISH, 0, 0, 0, 0))
            self.turn = turn

    def closing(self, state: State, blind: bool) -> Payoff:
        """What the hooks would do if the turn ended now. They come after its income."""
        end = encode(w.END, 0, 0, 0, 0)
        if self.idle_in[head_of(end)] == state.rule_state:
            return self.nothing
        ecus = state.ecus[state.seat]
        if not blind:
            collect(state)
        payoff = self.payoff(state, end, blind)
        state.ecus[state.seat] = ecus
        return payoff

    def claims(self, state: State, blind: bool) -> int:
        """A bit for each seat that would win as the richest, and above those for each that would as the poorest.

        A hook that reads the boards is slow to ask, so it is only asked in the last two rounds. Every seat then asks as
        it begins to think. A barred seat asks again at each trial, and in the last round any seat does for whole turns.
        """
        if not self.decides_winners:
            return NEUTRAL
        known: Long = (state.rule_state * (w.MOST_ROUNDS + 1) + state.round) * w.SEATS + state.seat
        if known not in self.claims_known:
            self.claims_known[known] = self.claims_of(state, NEUTRAL, True)
        claims: int = self.claims_known[known]
        if claims != w.NONE:
            return claims
        if state.round < state.law.rounds - 1:
            return NEUTRAL
        if self.last_claims == w.NONE:
            self.last_claims = self.claims_of(state, NEUTRAL, False)
            self.is_barred = not has_bit(self.last_claims, state.seat)
            return self.last_claims
        asks: bool = state.turn == self.turn and (self.is_barred or (not blind and state.round == state.law.rounds))
        own: int = self.last_claims & (1 | 1 << w.SEATS) << state.seat
        if asks and self.claims_of(state, 1 << state.seat, False) != own:
            self.last_claims = self.claims_of(state, NEUTRAL, False)
        return self.last_claims

    def claims_of(self, state: State, seats: int, blind: bool) -> int:
        """Ask about each of these seats, as the richest and as the poorest. NONE means that it can't be done blind."""
        claims: int = 0
        everyone: int = (1 << state.law.players) - 1
        winners = state.winners
        self.ecus[:] = state.ecus
        for seat in range(state.law.players):
            for poor in range(2 if has_bit(seats, seat) else 0):
                for other in range(state.law.players):
                    state.ecus[other] = RICH if other != seat else 1 if poor else 2 * RICH
                state.winners = everyone - (1 << seat) if poor else 1 << seat
                payoff = self.payoff(state, encode(FINISH, 0, 0, 0, 0), blind)
                claims |= ((payoff.winners or state.winners) & 1 << seat) << poor * w.SEATS
                if blind and payoff.read & w.READS_BOARDS:
                    claims = w.NONE
        state.ecus[:] = self.ecus
        state.winners = winners
        return claims

    def hash(self, state: State, action: int) -> Long:
        """A hash of what an action would be paid, at once and as the turn ends, and of what it does to the claims."""
        payoff, rule_state = self.payoff(state, action, True), state.rule_state
        key: Long = payoff.hash(state.seat)
        self.minds_purse: bool = payoff.minds_purse
        if payoff.rule_state != w.NONE:
            before, claims = self.closing(state, True).hash(state.seat), self.claims(state, True)
            state.rule_state = payoff.rule_state
            closing = self.closing(state, True)
            if closing.hash(state.seat) != before or self.claims(state, True) != claims:
                key ^= blend(blend(before, closing.hash(state.seat)), claims << 2 * w.SEATS | self.claims(state, True))
                self.minds_purse = self.minds_purse or closing.minds_purse
            state.rule_state = rule_state
        return key

    def keep_alike(self, state: State, action: int, rows: Array[int]) -> None:
        """Keep in `rows` only the cells at which the action has the same `hash` as at its own cell.

        Each new state of the rules would mean asking about every cell again. So where a line has changed their state,
        or building seems to change it wherever one builds, only a sample of cells is asked and the rest count as alike.
        """
        if not cell_in(self.payoff(state, action, True).asked):
            return
        samples: bool = state.rule_state != self.root_state
        for corner in range(4):
            row: int = state.law.end_row - w.LARGE if corner & 1 else w.MARGIN
            column = max(w.MARGIN, w.MARGIN + count_bits(state.law.land.cells[w.MARGIN]) - w.LARGE if corner & 2 else 0)
            samples = samples or self.payoff(state, with_cell(action, cell_at(row, column)), True).rule_state != w.NONE
        is_asked: bool = not samples or is_sampled(row_of(cell_in(action)), column_of(cell_in(action)))
        key, situation = self.hash(state, action), self._situation(state, action)
        sites: SiteHashes = self.site_hashes.pop(situation) if situation in self.site_hashes else SiteHashes()
        for row in range(w.MARGIN, state.law.end_row):
            bits: int = rows[row]
            while bits:
                column = lowest_bit(bits)
                bits &= bits - 1
                is_alike: bool = is_asked == (not samples or is_sampled(row, column))
                if is_alike and is_asked:
                    if not has_bit(sites.known[row], column):
                        sites.known[row] |= 1 << column
                        sites.hashes[cell_at(row, column)] = self.hash(state, with_cell(action, cell_at(row, column)))
                    is_alike = sites.hashes[cell_at(row, column)] == key
                if not is_alike:
                    rows[row] &= ~(1 << column)
        if self._situation(state, action) == situation:  # or else the hooks have just read more than it covers
            self.site_hashes[situation] = sites

    def _situation(self, state: State, action: int) -> Long:
        closing = self._key(state, encode(w.END, 0, 0, 0, 0), True)
        return blend(self._key(state, with_cell(action, 0), True) ^ closing, 64 * state.seat + state.round)

    def payoff(self, state: State, action: int, blind: bool) -> Payoff:
        head = head_of(action)
        if self.idle_in[head] == state.rule_state or self.failure is not None:
            return self.nothing
        payoff: Payoff | None = self.payoffs.get(self._key(state, action, blind))
        if payoff is None:
            try:
                payoff = self._average(state, action, blind)
            except BaseException as error:
                self.failure = error
                return self.nothing
            self.read[head] |= payoff.read
            self.asked[head] |= payoff.asked
            self.payoffs[self._key(state, action, blind)] = payoff
        is_idle: bool = not (payoff.pays or payoff.changes or payoff.winners or payoff.rule_state != w.NONE)
        if is_idle and not payoff.read and not payoff.asked & ~w.HEAD_BITS:
            self.idle_in[head] = state.rule_state
        return payoff

    def _key(self, state: State, action: int, blind: bool) -> Long:
        """A hash of every fact that the hooks have been seen to read after actions with this head."""
        read, asked = self.read[head_of(action)], self.asked[head_of(action)]
        key: Long = blend(blend(read, asked), blend(state.rule_state, masked(action, asked)))
        if read & w.READS_SEAT:
            key = blend(key, state.seat)
        if read & w.READS_ROUND:
            key = blend(key, state.round)
            for seat in range(state.law.players):
                key = blend(key, state.order[seat])
        for seat in range(state.law.players if read & w.READS_ECUS else 0):
            key = blend(key, 2 * state.ecus[seat] + has_bit(state.winners, seat))
        return key if blind or not read & w.READS_BOARDS else blend(key, self._hash_boards(state, read))

    def _hash_boards(self, state: State, read: int) -> Long:
        key: Long = 0
        if read & w.READS_POSITION:
            key = blend(state.boards_key(), (state.turn * w.SEATS + state.seat) << 12 | state.market)
            for seat in range(state.law.players):
                key = blend(blend(key, state.ecus[seat]), state.hands[seat] * w.PAIRS + pawn_pair(state, seat))
        if read & w.READS_INCOME:
            count_incomes(state, self.incomes)
            for index in range(state.law.players * w.ERAS):
                key = blend(key, self.incomes[index])
        for era in range(w.ERAS):
            if read & w.READS_DOMAINS << era:
                key = blend(key, state.board(era).key)
        return key

    def _average(self, state: State, action: int, blind: bool) -> Payoff:
        """Run the hooks. If they throw dice, the écus are the mean of several throws."""
        payoff = self._run(state, action, blind, 0)
        if payoff.pays and self.checks:
            self.checks -= 1
            if self._run(state, action, blind, 0).hash(state.seat) != payoff.hash(state.seat):
                advice = "keep its state on self, and draw only from table.rng"
                raise HouseRuleFailed(*self.payer, f"paid differently when a move was tried twice; {advice}")
        if payoff.read & w.READS_DICE:
            throws: int = FEW_THROWS if payoff.read & w.READS_BOARDS else THROWS
            for throw in range(1, throws):
                other = self._run(state, action, blind, throw)
                payoff.read |= other.read
                payoff.asked |= other.asked
                payoff.pays = payoff.pays or other.pays
                for seat in range(w.SEATS):
                    payoff.ecus[seat] += other.ecus[seat]
            for seat in range(w.SEATS):
                payoff.ecus[seat] = (payoff.ecus[seat] + throws // 2) // throws
        for seat in range(w.SEATS if payoff.pays else 0):
            payoff.minds_purse = payoff.minds_purse or payoff.ecus[seat] < 0 or payoff.read & w.READS_ECUS != 0
        return payoff

    def _run(self, state: State, action: int, blind: bool, throw: int) -> Payoff:
        """Run the hooks once, and put the state back. One that stops or fails does nothing here."""
        self.running, shown, affect = Payoff(), action_of(action), partial(self._affect, state)
        read: int = 0
        terms, winners = state.terms, state.winners
        self.ecus_before[:] = state.ecus
        rules: list[Any] = self.copies.borrow(state.rule_state)
        verb = verb_in(action)
        hooks = ["winners"] if verb == FINISH else ["after_action", "after_turn"] if verb == w.END else ["after_action"]
        try:
            for hook in hooks:
                for rule in rules:
                    if getattr(rule, hook, None):
                        self.caller: tuple[str, str] = rule.name, hook
                        table: Table = Table(state, self.rules, hook, (0, throw), affect, w.READS_BOARDS * blind)
                        try:
                            self._call(state, getattr(rule, hook), table, hook, shown)
                        finally:
                            table.close()
                            read |= table.read
            rule_state = self.copies.hand_back(rules)
            self.running.rule_state = w.NONE if rule_state == state.rule_state else rule_state
        except (Withheld, Exception, SystemExit):  # a failure is reported if the game itself meets it
            self.running = Payoff()
        state.ecus[:] = self.ecus_before
        state.terms, state.winners = terms, winners
        self.running.read, self.running.asked = read, shown.asked
        return self.running

    @raises
    def _call(self, state: State, method: Any, table: Table, hook: str, action: Action) -> None:
        if hook == "winners":
            carry_out(state, hook, tuple(method(table)), 0)
            self.running.winners = state.winners
        elif hook == "after_action":
            method(table, action)
        else:
            method(table)

    @exposed
    def _affect(self, state: State, what: str, details: tuple[Any, ...]) -> None:
        """Cards that a hook would draw are left out, since nobody may know them."""
        if what != "draw":
            carry_out(state, what, details, 0)
        if what == "pay" and details[1]:
            self.running.ecus[seat_in(state, details[0])] += max(details[1], -w.MOST_ECUS)
            self.running.pays = True
            self.payer: tuple[str, str] = self.caller
        elif what not in ("pay", "draw"):
            self.running.changes.append((what, details))


def masked(action: int, asked: int) -> int:
    """The action without the parts that nobody asked about. The `era` of a travel is kept in its kind."""
    era: int = era_in(action) if asked & w.ERA_FLAG else 0
    kind: int = kind_in(action) if asked & w.KIND_FLAG or (asked & w.ERA_FLAG and verb_in(action) == w.TRAVEL) else 0
    return encode(verb_in(action), era, kind, 0, 0) | action & asked & ~w.HEAD_BITS


def is_sampled(row: int, column: int) -> bool:
    """One cell in eight, spread so that every row, column and region has some."""
    return (column + 3 * row) & 7 == 0


@raises
def amend(state: State, changes: list[tuple[str, tuple[Any, ...]]]) -> None:
    for what, details in changes:
        with suppress(InputError):  # the game itself refuses it, if it comes to that
            carry_out(state, what, details, 0)


@exposed
def foresight_for(rules: Rules, players: int, decides_winners: bool, shared: bool) -> Foresight:
    """The games of a run share one, since their hooks behave alike. A program of a user's might change them."""
    if not shared:
        return Foresight(rules, decides_winners)
    slot = _slot(id(rules), players, get_ident())  # the foresight holds the rules, so no others can have their id
    if not slot or slot[0].is_spent():
        slot[:] = [Foresight(rules, decides_winners)]
    return slot[0]


@lru_cache(maxsize=4)
def _slot(*key: int) -> list[Foresight]:
    return []
