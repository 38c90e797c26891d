# compiled
"""What every legal action would do, for plugins."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronosim.engine import words as w
from chronosim.engine.actions import Actions, legal_in
from chronosim.engine.alike import SHAPES, Alike, priced
from chronosim.engine.bits import (
    Buffer,
    Long,
    append_record,
    array,
    blend,
    cards_in,
    cell_in,
    count_cards,
    era_in,
    head_of,
    kind_in,
    lays_tile,
    side_of,
    struct,
    verb_in,
)
from chronosim.engine.income import count_incomes
from chronosim.engine.law import Law
from chronosim.engine.moves import Moves
from chronosim.engine.notation import VERBS
from chronosim.engine.pawns import pawns_on
from chronosim.engine.payoffs import needs_trial, payoff_hash
from chronosim.engine.prices import price_of
from chronosim.engine.state import State
from chronosim.engine.turn import perform

_VERBS = np.array(VERBS)


class LookAhead(NamedTuple):
    """One entry for each legal action, in their order."""

    verb: NDArray[np.str_]
    ecus: NDArray[np.int32]  # the change in the deciding seat's écus, with rewards and what house rules would pay
    cards: NDArray[np.int32]  # cards played, surcharge included
    surcharge_cards: NDArray[np.int32]
    income: NDArray[np.int32]  # [action, seat, board]: what that board would pay afterwards to a pawn there
    pawns: NDArray[np.int32]  # [action, board]: how many of the deciding seat's pawns stand there afterwards
    forest: NDArray[np.bool_]  # a tile that it builds or upgrades covers such a cell
    mountain: NDArray[np.bool_]
    river: NDArray[np.bool_]
    tie: NDArray[np.bool_]  # somebody must then settle a tie, and until then the tied domain pays nobody


@struct
class Preview:
    """What an action does, wherever its tile lies."""

    verb: int = 0
    ecus: int = 0
    cards: int = 0
    tie: int = 0
    pawns: list[int] = array(w.ERAS)
    incomes: list[int] = array(w.SEATS * w.ERAS)


_PREVIEW = np.dtype(
    [*((name, "i4") for name in ("verb", "ecus", "cards", "tie")), ("pawns", "i4", 3), ("incomes", "i4", (5, 3))]
)


class Previews:
    """Where several actions do the same thing, it plays out only one of them."""

    def __init__(self, law: Law) -> None:
        self.preview = Preview()
        self.trial = State(law)
        self.alike = Alike()
        self.moves = Moves()

    def look(self, state: State) -> LookAhead:
        actions: Actions = legal_in(state, self.moves)
        blank: Any = np.zeros((3, actions.length), dtype=np.int32)
        numbers, surcharges, terrain = blank
        self.numbers: Buffer[int] = numbers  # of each action's preview
        self.surcharges: Buffer[int] = surcharges
        self.terrain: Buffer[int] = terrain
        previews: bytearray = bytearray()
        count: int = 0
        played: dict[int, int] = {}
        self.trial.copy_from(state)
        for shape in range(SHAPES):
            self.alike.look(state.board(shape // w.LARGE), shape % w.LARGE + 1)
        for row in range(actions.length):
            action = actions.code_at(row)
            key = self._hash(state, action)
            self.numbers[row] = played.get(key, count)
            if self.numbers[row] == count:
                if self._play(state, action):
                    played[key] = count
                append_record(previews, self.preview)
                count += 1
            self.surcharges[row] = count_cards(cards_in(action)) if lays_tile(action) else 0
            self.terrain[row] = state.law.land.under_tile(action)
        rows = np.frombuffer(previews, dtype=_PREVIEW).take(numbers)
        return LookAhead(
            _VERBS[rows["verb"]],
            rows["ecus"],
            rows["cards"] + surcharges,
            surcharges,
            rows["incomes"][:, : state.law.players],
            rows["pawns"],
            terrain & w.FOREST != 0,
            terrain & w.MOUNTAIN != 0,
            terrain & w.RIVER != 0,
            rows["tie"] != 0,
        )

    def _hash(self, state: State, action: int) -> Long:
        if not lays_tile(action):
            return blend(action, 0)
        cell, side = cell_in(action), side_of(kind_in(action))
        key = blend(head_of(action), 1) ^ self.alike.of_tile(state, era_in(action), cell, side, w.ERAS)
        key ^= payoff_hash(state, action)
        return priced(state, key, state.terms.ground_at(cell, side).ecus)

    def _play(self, state: State, action: int) -> bool:
        """Fill the preview, and say whether it holds for every action with the same hash."""
        trial, seat = self.trial, state.actor
        trial.restore(state)
        trial.tally[w.DOWNSIZING] = 0
        perform(trial, action)
        self.preview.verb = verb_in(action)
        self.preview.ecus = trial.ecus[seat] - state.ecus[seat]
        self.preview.cards = count_cards(price_of(state, action).cards)
        self.preview.tie = trial.asked != w.NONE
        for era in range(w.ERAS):
            self.preview.pawns[era] = pawns_on(trial, seat, era)
        count_incomes(trial, self.preview.incomes)
        return not trial.tally[w.DOWNSIZING] and not needs_trial(state, action)
