"""What every legal action would do, for plugins."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import words as w
from chronosim.engine.actions import Actions, legal_in
from chronosim.engine.alike import SHAPES, Alike
from chronosim.engine.bits import (
    blend,
    cards_in,
    cell_in,
    count_cards,
    era_in,
    kind_in,
    lays_tile,
    side_of,
    verb_in,
    zeros,
)
from chronosim.engine.income import count_incomes
from chronosim.engine.law import Law
from chronosim.engine.moves import Moves
from chronosim.engine.notation import VERBS
from chronosim.engine.prices import price_of
from chronosim.engine.state import State
from chronosim.engine.turn import perform

_VERBS = np.array(VERBS)
VERB, ECUS, CARDS, SURCHARGE, TERRAIN, TIE, PAWNS = range(7)  # the columns of a row
INCOMES = PAWNS + w.ERAS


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


class Previews:
    """Plays out one of each set of actions that do the same, and fills a row of numbers for every action."""

    def __init__(self, law: Law) -> None:
        if not w.COMPILED:
            self.incomes = zeros(w.SEATS * w.ERAS)
        self.trial = State(law)
        self.alike = Alike()
        self.moves = Moves()

    def look(self, state: State) -> LookAhead:
        actions: Actions = legal_in(state, self.moves)
        width = INCOMES + w.ERAS * state.law.players
        rows = np.zeros((actions._length, width), dtype=np.int32)
        self.rows = rows
        played: dict[int, int] = {}
        self.trial.copy_from(state)
        for shape in range(SHAPES):
            self.alike.look(state.board(shape // w.LARGE), shape % w.LARGE + 1)
        for row in range(actions._length):
            action = actions._code_at(row)
            sign = self._sign(state, action)
            alike = played.get(sign, w.NONE)
            if alike != w.NONE:
                for column in range(width):
                    self.rows[row, column] = self.rows[alike, column]
            elif self._play(state, action, row):
                played[sign] = row
            if lays_tile(action):
                self.rows[row, SURCHARGE] = count_cards(cards_in(action))
                self.rows[row, TERRAIN] = state.law.land.terrain(cell_in(action), side_of(kind_in(action)))
        return LookAhead._make(
            [
                _VERBS[rows[:, VERB]],
                rows[:, ECUS],
                rows[:, CARDS] + rows[:, SURCHARGE],
                rows[:, SURCHARGE],
                rows[:, INCOMES:].reshape(len(rows), state.law.players, w.ERAS),
                rows[:, PAWNS:INCOMES],
                *[rows[:, TERRAIN] & flag != 0 for flag in (w.FOREST, w.MOUNTAIN, w.RIVER)],
                rows[:, TIE] != 0,
            ]
        )

    def _sign(self, state: State, action: int) -> int:
        if not lays_tile(action):
            return blend(action, 0)
        cell, side = cell_in(action), side_of(kind_in(action))
        return blend(action >> 22, 1) ^ self.alike.of_tile(state, era_in(action), cell, side, w.ERAS)

    def _play(self, state: State, action: int, row: int) -> bool:
        """Fill a row, and say whether it holds for every action of its sign."""
        trial, seat = self.trial, state.actor
        trial.restore(state)
        trial.tally[w.DOWNSIZING] = 0
        perform(trial, action)
        self.rows[row, VERB] = verb_in(action)
        self.rows[row, ECUS] = trial.ecus[seat] - state.ecus[seat]
        self.rows[row, CARDS] = count_cards(price_of(state, action).cards)
        self.rows[row, TIE] = trial.asked != w.NONE
        self.rows[row, PAWNS + trial.pawns[2 * seat]] += 1
        self.rows[row, PAWNS + trial.pawns[2 * seat + 1]] += 1
        count_incomes(trial, self.incomes)
        for index in range(w.ERAS * state.law.players):
            self.rows[row, INCOMES + index] = self.incomes[index]
        return not trial.tally[w.DOWNSIZING]
