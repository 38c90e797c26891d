"""An action, and the sequence of the legal ones."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any

from chronosim.engine import notation as _notation
from chronosim.engine import words as w
from chronosim.engine.bits import (
    cards_of,
    cell_in,
    count_bits,
    count_cards,
    encode,
    lowest_bit,
    one_card,
    side_of,
    zeros,
)
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.pawns import can_travel, capacity, pawns_on
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.sites import Sites, one_card_verb
from chronosim.engine.state import State


class Action:
    """One action. `str(action)` is its notation, and `Action(text)` reads that.

    >>> action = Action("build faith town h9 +R")
    >>> action.verb, action.era, action.kind, action.at, action.cards
    ('build', 'faith', 'town', 'h9', 'R')
    """

    def __init__(self, text: str) -> None:
        self._code = _notation.parse(text)

    @property
    def verb(self) -> str:
        return _notation.parts(self._code).verb

    @property
    def era(self) -> str | None:
        """The board acted on, or the one that a travel goes to."""
        return _notation.parts(self._code).era

    @property
    def kind(self) -> str | None:
        """The tile built or upgraded to."""
        return _notation.parts(self._code).kind

    @property
    def at(self) -> str | None:
        return _notation.parts(self._code).at

    @property
    def cards(self) -> str:
        """The cards that it names: exchanged, paid as a surcharge, or kept."""
        return _notation.parts(self._code).cards

    def __str__(self) -> str:
        return _notation.spell(self._code)

    def __repr__(self) -> str:
        return f"Action({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._code == other._code if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return self._code

    def __reduce__(self) -> tuple[type[Action], tuple[str]]:
        return Action, (str(self),)


def action_of(code: int) -> Action:
    action = Action.__new__(Action)
    action._code = code
    return action


class Actions:
    """The legal actions at one moment, as a read-only sequence. An `Action` is made only when it is asked for.

    They are held in groups. A group is an action without its cell and cards, the rows of cells that it may take, and
    the ways to pick its cards. A group without cells has the one cell 0.
    """

    def __init__(self) -> None:
        raise TypeError("get the actions from legal_actions()")

    def _fill(self, state: State, sites: Sites) -> None:
        if not w.COMPILED:
            self._bases, self._hands, self._picks, self._ways = zeros(180), zeros(180), zeros(180), zeros(180)
            self._ends, self._masks, self._grounds = zeros(180), zeros(180), zeros(180)
            self._rows = zeros(46 * w.ROWS)
        self._law = state.law
        self._groups = self._length = self._used = 0
        if state.over:
            return
        if state.asked != w.NONE:
            sites.to_settle(state)
            self._add_sites(sites, encode(state.asked, state.tie_era, 0, 0, 0))
            return
        hand = state.hands[state.seat]
        if not state.acted and state.ecus[state.seat] >= state.law.exchange_cost:
            for count in range(1, count_cards(hand) + 1):
                self._add(encode(w.EXCHANGE, 0, 0, 0, 0), 1, hand, count, w.NONE, w.NONE)
        for era in range(w.ERAS):
            if pawns_on(state, state.seat, era):
                self._add_board(state, sites, era)
        for count in range(count_cards(hand) + 1 if state.law.keep_cards else 1):
            self._add(encode(w.END, 0, 0, 0, 0), 1, hand, count, w.NONE, w.NONE)

    def _add_board(self, state: State, sites: Sites, era: int) -> None:
        if can_travel(state):
            for destination in range(w.ERAS):
                if destination != era:
                    self._add(encode(w.TRAVEL, era, destination, 0, 0), 1, 0, 0, w.NONE, w.NONE)
        law, board, hand, room = state.law, state.board(era), state.hands[state.seat], capacity(state, era)
        for colour in range(w.COLOURS):
            most = min(room, cards_of(hand, colour))
            if not most:
                continue
            if sites.for_one_card(state, board, colour):
                self._add_sites(sites, encode(one_card_verb(era, colour), era, 0, 0, 0))
            if era == w.REASON:
                continue
            for kind in range(3 * colour, 3 * colour + 3):
                cost = law.value[kind]
                if cost <= most and sites.to_build(state, board, kind):
                    base = encode(w.BUILD, era, kind, 0, 0)
                    self._add_tiles(sites, base, side_of(kind), hand - cost * one_card(colour), room - cost)
                for old_kind in range(3 * colour, kind):
                    cost = law.value[kind] - law.value[old_kind]
                    if cost <= most and sites.to_upgrade(state, board, old_kind, kind):
                        base = encode(w.UPGRADE, era, kind, 0, 0)
                        self._add_tiles(sites, base, side_of(kind), hand - cost * one_card(colour), room - cost)

    def _keep_rows(self, sites: Sites) -> int:
        mask = self._used
        for row in range(w.MARGIN, self._law.end_row):
            self._rows[mask + row] = sites.rows[row]
        self._used += w.ROWS
        return mask

    def _add_sites(self, sites: Sites, base: int) -> None:
        mask = self._keep_rows(sites)
        self._add(base, self._count_cells(mask, w.NONE), 0, 0, mask, w.NONE)

    def _add_tiles(self, sites: Sites, base: int, side: int, spare: int, room: int) -> None:
        """Add a group for each terrain whose surcharge the spare cards and the pawns can pay."""
        mask = self._keep_rows(sites)
        for terrain in range(w.TERRAINS):
            surcharge = self._law.surcharge[terrain]
            if surcharge <= min(room, count_cards(spare)):
                ground = (side * w.TERRAINS + terrain) * w.ROWS
                self._add(base, self._count_cells(mask, ground), spare, surcharge, mask, ground)

    def _row(self, mask: int, ground: int, row: int) -> int:
        return self._rows[mask + row] if ground == w.NONE else self._rows[mask + row] & self._law.ground[ground + row]

    def _count_cells(self, mask: int, ground: int) -> int:
        cells = 0
        for row in range(w.MARGIN, self._law.end_row):
            cells += count_bits(self._row(mask, ground, row))
        return cells

    def _add(self, base: int, cells: int, hand: int, count: int, mask: int, ground: int) -> None:
        if not cells:
            return
        group = self._groups
        self._groups += 1
        self._ways[group] = count_picks(hand, count) if count else 1
        self._length += cells * self._ways[group]
        self._ends[group] = self._length
        self._bases[group] = base
        self._hands[group] = hand
        self._picks[group] = count
        self._masks[group] = mask
        self._grounds[group] = ground

    def _code_at(self, index: int) -> int:
        group = 0
        while index >= self._ends[group]:
            group += 1
        if group:
            index -= self._ends[group - 1]
        code = self._bases[group]
        if self._picks[group]:
            code += pick(self._hands[group], self._picks[group], index % self._ways[group])
            index //= self._ways[group]
        if self._masks[group] == w.NONE:
            return code
        row = w.MARGIN
        bits = self._row(self._masks[group], self._grounds[group], row)
        while index >= count_bits(bits):
            index -= count_bits(bits)
            row += 1
            bits = self._row(self._masks[group], self._grounds[group], row)
        for _skipped in range(index):
            bits &= bits - 1
        return code + encode(0, 0, 0, row * w.ROWS + lowest_bit(bits), 0)

    def _find(self, wanted: object) -> int:
        """The index of an action or its text, or NONE."""
        try:
            code = code_of(wanted)
        except IllegalAction:
            return w.NONE
        for group in range(self._groups):
            if self._bases[group] >> 22 == code >> 22:
                for index in range(self._ends[group - 1] if group else 0, self._ends[group]):
                    found = self._code_at(index)
                    if found == code:
                        return index
                    if cell_in(found) > cell_in(code):
                        break
        return w.NONE

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [action_of(self._code_at(each)) for each in range(*index.indices(self._length))]
        number = index if type(index) is int else operator.index(index)
        if not -self._length <= number < self._length:
            raise IndexError(f"there are {self._length} legal actions")
        return action_of(self._code_at(number + self._length if number < 0 else number))

    def __iter__(self) -> Iterator[Action]:
        actions: list[Action] = self[:]
        return iter(actions)

    def __contains__(self, action: object) -> bool:
        return self._find(action) != w.NONE

    def __eq__(self, other: object) -> bool:
        return self[:] == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return f"<{self._length} legal actions>"

    def index(self, action: Action | str) -> int:
        index = self._find(action)
        if index == w.NONE:
            raise ValueError(f"{action} is not among the legal actions")
        return index

    def count(self, action: Action | str) -> int:
        return int(action in self)


def legal_in(state: State, sites: Sites) -> Actions:
    actions = Actions.__new__(Actions)
    actions._fill(state, sites)
    return actions


def code_of(action: object) -> int:
    if isinstance(action, Action):
        known = action
        return known._code
    return _notation.parse(action)


Sequence.register(Actions)
