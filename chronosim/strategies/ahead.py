"""What every legal action would do, for plugins."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import words as w
from chronosim.engine.actions import Actions, legal_in
from chronosim.engine.alike import Alike
from chronosim.engine.bits import blend, cards_in, cell_in, count_cards, era_in, kind_in, lowest_bit, side_of, verb_in
from chronosim.engine.income import collectors, takings
from chronosim.engine.law import Law
from chronosim.engine.notation import VERBS
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.turn import perform

_VERBS = np.array(VERBS)


class LookAhead(NamedTuple):
    """One entry for each legal action, in their order."""

    verb: NDArray[np.str_]
    ecus: NDArray[np.int32]  # the change in the deciding seat's écus; for `end`, the income collected
    cards: NDArray[np.int32]  # cards played, surcharge included
    surcharge_cards: NDArray[np.int32]
    income: NDArray[np.int32]  # [action, seat, board]: what that board would pay afterwards to a pawn there
    pawns: NDArray[np.int32]  # [action, board]: how many of the deciding seat's pawns stand there afterwards
    forest: NDArray[np.bool_]  # a tile that it builds or upgrades covers such a cell
    mountain: NDArray[np.bool_]
    river: NDArray[np.bool_]
    tie: NDArray[np.bool_]  # somebody must then settle a tie, and until then the tied domain pays nobody


class Seer:
    """Plays out one of each set of actions that do the same."""

    def __init__(self, law: Law) -> None:
        self.law = law
        self.state, self.trial = State(law), State(law)
        self.alike = Alike()
        self.sites = Sites()

    def look(self) -> LookAhead:
        """Look ahead from `state`. A row holds 3 pawn counts, écus, cards, tie, incomes, and then 5 of its own."""
        state = self.state
        actions: Actions = legal_in(state, self.sites)
        shared = 6 + 3 * self.law.players
        table = np.zeros((actions._length, shared + 5), dtype=np.int32)
        self.rows = table
        played: dict[int, int] = {}
        self.trial.copy_from(state)
        for shape in range(9):
            self.alike.look(state.board(shape // 3), shape % 3 + 1)
        for row in range(actions._length):
            action = actions._code_at(row)
            sign = self._sign(action)
            alike = played.get(sign, w.NONE)
            if alike == w.NONE:
                if self._play(action, row):
                    played[sign] = row
            else:
                for column in range(shared):
                    self.rows[row, column] = self.rows[alike, column]
            self._describe(action, row, shared)
        own = table[:, shared:]
        incomes = table[:, 6:shared].reshape(len(table), self.law.players, w.ERAS)
        terrain = [own[:, column] != 0 for column in (2, 3, 4)]
        cards = table[:, 4] + own[:, 1]
        return LookAhead._make(
            [_VERBS[own[:, 0]], table[:, 3], cards, own[:, 1], incomes, table[:, :3], *terrain, table[:, 5] != 0]
        )

    def _sign(self, action: int) -> int:
        if not lays_tile(action):
            return blend(action, 0)
        move = blend(action >> 22, 1)
        return move ^ self.alike.of_tile(self.state, era_in(action), cell_in(action), side_of(kind_in(action)), w.ERAS)

    def _play(self, action: int, row: int) -> bool:
        """Fill a row's shared columns. Say whether they hold for every action of its sign."""
        state, trial, seat = self.state, self.trial, self.state.actor
        trial.restore(state)
        trial.tally[w.DOWNSIZING] = 0
        perform(trial, action)
        self.rows[row, trial.pawns[2 * seat]] += 1
        self.rows[row, trial.pawns[2 * seat + 1]] += 1
        self.rows[row, 3] = trial.ecus[seat] - state.ecus[seat]
        if verb_in(action) != w.END:
            self.rows[row, 4] = (
                trial.played - state.played - (count_cards(cards_in(action)) if lays_tile(action) else 0)
            )
        self.rows[row, 5] = trial.asked != w.NONE
        for era in range(w.ERAS):
            board = trial.board(era)
            for home in range(1, board.domain_count):
                seats = collectors(board, home)
                while seats:
                    self.rows[row, 6 + 3 * lowest_bit(seats) + era] += takings(board, home)
                    seats &= seats - 1
        return not trial.tally[w.DOWNSIZING]

    def _describe(self, action: int, row: int, column: int) -> None:
        self.rows[row, column] = verb_in(action)
        if lays_tile(action):
            cell, side = cell_in(action), side_of(kind_in(action))
            self.rows[row, column + 1] = count_cards(cards_in(action))
            self.rows[row, column + 2] = self.law.terrain(cell, side) & w.FOREST
            self.rows[row, column + 3] = self.law.terrain(cell, side) & w.MOUNTAIN
            self.rows[row, column + 4] = self.law.on_river(cell, side)


def lays_tile(action: int) -> bool:
    return verb_in(action) == w.BUILD or verb_in(action) == w.UPGRADE
