"""Records games as rows of integers while it plays their actions."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import words as w
from chronosim.engine.bits import (
    cards_in,
    cell_in,
    count_bits,
    count_cards,
    era_in,
    kind_in,
    lowest_bit,
    side_of,
    verb_in,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.income import collected, collectors, takings
from chronosim.engine.state import State
from chronosim.engine.turn import perform

COLUMNS = {
    "results": "game seat ecus winners start_ecus",
    "turns": "due game round seat hand ecus income income_might income_faith income_reason bonus spent cards_played"
    " surcharge_cards cards_wasted taken cubes empty_stocks covered_might covered_faith covered_reason domains"
    " contested",
    "actions": "game step round seat hand action verb era kind column row forest mountain river cards surcharge_cards"
    " bonus joins echoes stopped paradoxes downsizings renovated",
}


class Table:
    """Rows of int32, written one value after another."""

    def __init__(self, name: str) -> None:
        self.names = COLUMNS[name].split()
        self.width = len(self.names)
        self.size = 0
        self.kept = 0  # the size after the last finished game
        self.array = np.empty(256 * self.width, dtype=np.int32)
        self.cells = self.array

    def begin_row(self) -> None:
        if self.size == len(self.cells):
            grown = np.empty(2 * self.size, dtype=np.int32)
            grown[: self.size] = self.array
            self.array = grown
            self.cells = grown

    def add(self, value: int) -> None:
        self.cells[self.size] = value
        self.size += 1

    def columns(self) -> dict[str, NDArray[np.int32]]:
        rows = self.array[: self.kept].reshape(-1, self.width)
        columns = np.empty(rows.shape[::-1], dtype=np.int32)
        for start in range(0, len(rows), 512):  # in blocks that fit the cache
            columns[:, start : start + 512] = rows[start : start + 512].T
        return dict(zip(self.names, columns, strict=True))


class Log:
    """The results, turns and actions of finished games."""

    def __init__(self) -> None:
        if not w.COMPILED:
            self.incomes, self.incomes_before = zeros(w.SEATS * w.ERAS), zeros(w.SEATS * w.ERAS)
        self.results, self.turns, self.actions = Table("results"), Table("turns"), Table("actions")
        self.games = 0

    def columns(self, table: str) -> dict[str, NDArray[np.int32]]:
        return {"results": self.results, "turns": self.turns, "actions": self.actions}[table].columns()

    def begin_game(self, state: State) -> None:
        """Drop whatever an unfinished game left."""
        self.turns.size = self.turns.kept
        self.actions.size = self.actions.kept
        self.step = 0
        self._count_incomes(state)
        self._begin_turn(state)

    def _begin_turn(self, state: State) -> None:
        self.hand = state.hands[state.seat]
        self.ecus = state.ecus[state.seat]
        self.bonus = 0
        self.surcharge_cards = 0
        self.incomes_before[:] = self.incomes

    def record(self, state: State, action: int) -> None:
        """Carry out a legal action, and record it."""
        table, verb, played = self.actions, verb_in(action), state.played
        table.begin_row()
        table.add(self.games)
        table.add(self.step)
        table.add(state.round)
        table.add(state.actor)
        table.add(state.hands[state.actor])
        table.add(action)
        table.add(verb)
        self._add_place(state, action)
        if verb == w.END:
            self._add_turn(state, cards_in(action))
        for event in range(w.EVENTS):
            state.tally[event] = 0
        perform(state, action)
        tiling = verb == w.BUILD or verb == w.UPGRADE
        surcharge = count_cards(cards_in(action)) if tiling else 0
        bonus = state.law.bonus[era_in(action) * w.KINDS + kind_in(action)] if tiling else 0
        table.add(0 if verb == w.END else state.played - played)
        table.add(surcharge)
        table.add(bonus)
        table.add(state.tally[w.JOIN])
        table.add(state.tally[w.ECHO])
        table.add(state.stop if state.tally[w.STOPPED] else w.NONE)
        table.add(state.tally[w.PARADOX])
        table.add(state.tally[w.DOWNSIZING])
        table.add(state.tally[w.RENOVATED])
        self.step += 1
        self.bonus += bonus
        self.surcharge_cards += surcharge
        if state.over:
            self._add_results(state)
        elif verb == w.END:
            self._begin_turn(state)

    def _add_place(self, state: State, action: int) -> None:
        """The columns from era to river."""
        table, verb, cell = self.actions, verb_in(action), cell_in(action)
        era, kind, terrain, river = era_in(action), kind_in(action), 0, 0
        if verb == w.BUILD or verb == w.UPGRADE:
            terrain, river = state.law.terrain(cell, side_of(kind)), state.law.on_river(cell, side_of(kind))
        elif cell:
            board = state.board(era)
            kind = board.tiles[board.grid[cell]].kind
        else:
            era = kind if verb == w.TRAVEL else w.NONE
            kind = w.NONE
        table.add(era)
        table.add(kind)
        table.add((cell & 31) - w.MARGIN if cell else w.NONE)
        table.add((cell >> 5) - w.MARGIN if cell else w.NONE)
        table.add(terrain & 1)
        table.add(terrain >> 1)
        table.add(river)

    def _add_turn(self, state: State, kept: int) -> None:
        """A turn's row, just before its `end` is carried out."""
        table, law, seat = self.turns, state.law, state.seat
        might, faith = collected(state, seat, w.MIGHT), collected(state, seat, w.FAITH)
        reason = collected(state, seat, w.REASON)
        self._count_incomes(state)
        taken = 0
        for index in range(law.players * w.ERAS):
            if index // w.ERAS != seat:
                taken += max(0, self.incomes_before[index] - self.incomes[index])
        empty = 0
        for kind in range(w.KINDS):
            empty += state.stock[kind] == 0
        table.begin_row()
        table.add(0)  # due, filled in when the round ends
        table.add(self.games)
        table.add(state.round)
        table.add(seat)
        table.add(self.hand)
        table.add(state.ecus[seat] + might + faith + reason)
        table.add(might + faith + reason)
        table.add(might)
        table.add(faith)
        table.add(reason)
        table.add(self.bonus)
        table.add(self.ecus + self.bonus - state.ecus[seat])
        table.add(state.played)
        table.add(self.surcharge_cards)
        table.add(count_cards(state.hands[seat] - kept))
        table.add(taken)
        table.add(state.cubes[seat])
        table.add(empty)
        for era in range(w.ERAS):
            table.add(covered(state.board(era)))
        table.add(count_domains(state.might, 1) + count_domains(state.faith, 1))
        table.add(count_domains(state.might, 2) + count_domains(state.faith, 2))
        if seat == law.players - 1:
            self._fill_due(state)

    def _count_incomes(self, state: State) -> None:
        for index in range(w.SEATS * w.ERAS):
            self.incomes[index] = 0
        for era in range(w.ERAS):
            board = state.board(era)
            for home in range(1, board.domain_count):
                seats = collectors(board, home)
                while seats:
                    self.incomes[lowest_bit(seats) * w.ERAS + era] += takings(board, home)
                    seats &= seats - 1

    def _fill_due(self, state: State) -> None:
        """What each seat's best two boards would pay as the round ends, if an income round is still to come."""
        table, law = self.turns, state.law
        to_come = 0
        for later in range(state.round + 1, law.rounds + 1):
            to_come |= law.pays[later]
        for seat in range(law.players):
            at = seat * w.ERAS
            might, faith, reason = self.incomes[at], self.incomes[at + 1], self.incomes[at + 2]
            best_two = might + faith + reason - min(might, faith, reason)
            table.cells[table.size - (law.players - seat) * table.width] = best_two * to_come

    def _add_results(self, state: State) -> None:
        table, players = self.results, state.law.players
        most = winners = 0
        for seat in range(players):
            most = max(most, state.ecus[seat])
        for seat in range(players):
            winners += state.ecus[seat] == most
        for seat in range(players):
            table.begin_row()
            table.add(self.games)
            table.add(seat)
            table.add(state.ecus[seat])
            table.add(winners if state.ecus[seat] == most else 0)
            table.add(state.law.setup.start_ecus[seat])
        self.games += 1
        table.kept = table.size
        self.turns.kept = self.turns.size
        self.actions.kept = self.actions.size


def covered(board: Board) -> int:
    """How many cells lie under tiles."""
    cells = 0
    for row in range(w.MARGIN, board.law.end_row):
        cells += count_bits(board.taken[row])
        hamlets = board.law.printed[row]
        while hamlets:
            cells -= board.tiles[board.grid[row * w.ROWS + lowest_bit(hamlets)]].printed
            hamlets &= hamlets - 1
    return cells


def count_domains(board: Board, least_owners: int) -> int:
    count = 0
    for home in range(1, board.domain_count):
        if board.domains[home].top[w.MILITARY] or board.domains[home].top[w.RELIGIOUS]:
            owners = 0
            slot = board.domains[home].first
            while slot:
                owners |= 1 << board.tiles[slot].owner + 1
                slot = board.tiles[slot].next
            count += count_bits(owners >> 1) >= least_owners
    return count
