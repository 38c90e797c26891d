# compiled
"""Records games as rows of integers while they are played. `columns` says what each value means."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Readable,
    append_record,
    cards_in,
    cell_in,
    column_of,
    copied,
    count_bits,
    count_cards,
    era_in,
    exposed,
    kind_in,
    lays_tile,
    raises,
    records,
    row_of,
    side_of,
    verb_in,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.columns import COLUMNS, ActionRow, ResultRow, TurnRow
from chronosim.engine.house.effects import Effect
from chronosim.engine.income import best_income, count_incomes, incomes_from
from chronosim.engine.order import place_of
from chronosim.engine.state import State


class Log:
    """The results, turns and actions of finished games. A game tells it of each step, and it reads the ledger."""

    def __init__(self) -> None:
        self.incomes, self.incomes_before = zeros(w.SEATS * w.ERAS), zeros(w.SEATS * w.ERAS)
        self.house_ecus, self.reward_ecus = zeros(w.SEATS), zeros(w.SEATS)
        self.result, self.action = ResultRow(), ActionRow()
        self.turn, self.blank_turn, self.round = TurnRow(), TurnRow(), records(TurnRow, w.SEATS)
        self.tables: dict[str, bytearray] = {table: bytearray() for table in COLUMNS}
        self.texts: Readable[list[str]] = []
        self.games: Readable[int] = 0

    @exposed
    def columns(self, table: str) -> dict[str, NDArray[np.int32]]:
        names = [column.name for column in COLUMNS[table]]
        rows = np.frombuffer(self.tables[table], dtype=np.int32).reshape(-1, len(names))
        columns = np.empty(rows.shape[::-1], dtype=np.int32)
        for start in range(0, len(rows), 512):  # in blocks that fit the cache
            columns[:, start : start + 512] = rows[start : start + 512].T
        return dict(zip(names, columns, strict=True))

    @raises
    def begin_game(self, state: State) -> None:
        """A game's rows join the `tables` only if it is finished."""
        self.turns: bytearray = bytearray()
        self.actions: bytearray = bytearray()
        self.action.game = self.games
        self.action.step = self.effects_logged = 0
        for seat in range(w.SEATS):
            self.house_ecus[seat] = self.reward_ecus[seat] = 0
        count_incomes(state, self.incomes)
        self._begin_turn(state)

    def _begin_turn(self, state: State) -> None:
        self.turn = copied(self.blank_turn)
        self.turn.game = self.games
        self.turn.round = state.round
        self.turn.seat = state.seat
        self.turn.hand = state.hands[state.seat]
        self.turn.place = place_of(state.law, state.turn)
        self.turn.market = state.market
        self.incomes_before[:] = self.incomes

    def begin_action(self, state: State, action: int) -> None:
        verb, cell = verb_in(action), cell_in(action)
        self.action.round = state.round
        self.action.seat = state.actor
        self.action.hand = state.hands[state.actor]
        self.action.action = action
        self.action.verb = verb
        self.action.era = era_in(action) if cell else kind_in(action) if verb == w.TRAVEL else w.NONE
        self.action.kind = kind_in(action) if lays_tile(action) else w.NONE
        if cell and not lays_tile(action):
            board = state.board(era_in(action))
            self.action.kind = board.tiles[board.grid[cell]].kind
        self.action.column = column_of(cell) - w.MARGIN if cell else w.NONE
        self.action.row = row_of(cell) - w.MARGIN if cell else w.NONE
        terrain = state.law.land.under_tile(action)
        self.action.forest = terrain & w.FOREST != 0
        self.action.mountain = terrain & w.MOUNTAIN != 0
        self.action.river = terrain & w.RIVER != 0
        self.action.terrains = terrain % w.GROUNDS // w.FURTHER
        self.turn.swapped += count_cards(cards_in(action)) if verb == w.SWAP else 0
        self.action.surcharge_cards = count_cards(cards_in(action)) if lays_tile(action) else 0
        self.played: int = state.played
        state.clear_tally()

    @raises
    def end_action(self, state: State) -> None:
        seat = self.turn.seat
        self.action.cards = 0 if self.action.verb == w.END else state.played - self.played
        self.action.bonus = entered(state, seat, w.BONUS)
        exchange, travel = -entered(state, seat, w.FOR_EXCHANGE), -entered(state, seat, w.FOR_TRAVEL)
        demolition, terrain = -entered(state, seat, w.FOR_DEMOLITION), -entered(state, seat, w.FOR_TERRAIN)
        self.action.spent = exchange + travel + demolition + terrain
        self.action.surcharge_ecus = terrain
        self.action.joins = state.tally[w.JOIN]
        self.action.echoes = state.tally[w.ECHO]
        self.action.stopped = state.stop if state.tally[w.STOPPED] else w.NONE
        self.action.paradoxes = state.tally[w.PARADOX]
        self.action.downsizings = state.tally[w.DOWNSIZING]
        self.action.renovated = state.tally[w.RENOVATED]
        append_record(self.actions, self.action)
        self.action.step += 1
        self.turn.spent += self.action.spent
        self.turn.bonus += self.action.bonus
        self.turn.surcharge_cards += self.action.surcharge_cards
        self.turn.spent_exchange += exchange
        self.turn.spent_travel += travel
        self.turn.spent_demolish += demolition
        self.turn.spent_terrain += terrain
        if state.winners:
            self._end_game(state)
        elif self.action.verb == w.END:
            self._begin_turn(state)

    @raises
    def end_turn(self, state: State, effects: list[Effect] | None) -> None:
        """Call this after the income, and before the next turn. `effects` are all that house rules have done."""
        turn, seat = self.turn, state.seat
        turn.house_ecus = entered(state, seat, w.HOUSE)
        self.house_ecus[seat] += turn.house_ecus
        turn.reward_ecus = entered(state, seat, w.REWARD)
        turn.house = w.NONE
        if effects is not None and len(effects) > self.effects_logged:
            new, self.effects_logged = effects[self.effects_logged :], len(effects)
            turn.house_cards = sum([int(effect.details[1]) for effect in new if effect.what == "draw"])
            turn.house = len(self.texts)
            self.texts.append("; ".join(map(str, new)))
        turn.ecus = state.ecus[seat]
        turn.income_might = entered(state, seat, w.INCOME + w.MIGHT)
        turn.income_faith = entered(state, seat, w.INCOME + w.FAITH)
        turn.income_reason = entered(state, seat, w.INCOME + w.REASON)
        turn.income = turn.income_might + turn.income_faith + turn.income_reason
        turn.cards_played = state.played
        turn.cards_wasted = count_cards(self.action.hand - cards_in(self.action.action))
        turn.cubes = state.cubes[seat]
        count_incomes(state, self.incomes)
        for index in range(state.law.players * w.ERAS):
            if index // w.ERAS != seat:
                turn.taken += max(0, self.incomes_before[index] - self.incomes[index])
        for kind in range(w.KINDS):
            turn.empty_stocks += state.stock[kind] == 0
        turn.covered_might = covered(state.might)
        turn.covered_faith = covered(state.faith)
        turn.covered_reason = covered(state.reason)
        turn.domains = count_domains(state.might, 1) + count_domains(state.faith, 1)
        turn.contested = count_domains(state.might, 2) + count_domains(state.faith, 2)
        self.round[turn.place] = turn
        if turn.place == state.law.players - 1:
            self._end_round(state)

    @raises
    def _end_round(self, state: State) -> None:
        to_come = incomes_from(state.law, state.round + 1)
        for place in range(state.law.players):
            seat = self.round[place].seat
            self.round[place].due = best_income(state.law, self.incomes, seat) if to_come else 0
            final = entered(state, seat, w.REWARD)  # what the end of the game has paid since the seat's turn
            self.round[place].ecus += final
            self.round[place].reward_ecus += final
            self.reward_ecus[seat] += self.round[place].reward_ecus
            append_record(self.turns, self.round[place])

    @raises
    def _end_game(self, state: State) -> None:
        self.result.game = self.games
        for seat in range(state.law.players):
            self.result.seat = seat
            self.result.ecus = state.ecus[seat]
            self.result.winners = count_bits(state.winners) if state.winners >> seat & 1 else 0
            self.result.start_ecus = state.law.setup["start_ecus"][seat]
            self.result.house_ecus = self.house_ecus[seat] + entered(state, seat, w.HOUSE)
            self.result.reward_ecus = self.reward_ecus[seat]
            append_record(self.tables["results"], self.result)
        self.tables["turns"] += self.turns
        self.tables["actions"] += self.actions
        self.games += 1


def entered(state: State, seat: int, cause: int) -> int:
    """Return what the ledger has gained under one cause, and reset that entry."""
    ecus = state.ledger[seat * w.CAUSES + cause]
    state.ledger[seat * w.CAUSES + cause] = 0
    return ecus


def covered(board: Board) -> int:
    """How many cells lie under tiles."""
    cells = 0
    for slot in range(1, board.slots):
        tile = board.tiles[slot]
        if tile.domain and not tile.printed:
            cells += side_of(tile.kind) * side_of(tile.kind)
    return cells


def count_domains(board: Board, least_owners: int) -> int:
    count: int = 0
    for home in range(1, board.domain_count):
        owners = 0
        slot = board.domains[home].first
        while slot:
            owners |= 1 << board.tiles[slot].owner + 1
            slot = board.tiles[slot].next
        count += count_bits(owners >> 1) >= least_owners
    return count
