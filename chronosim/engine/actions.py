# compiled
"""An action, and the sequence of the legal ones."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any

from chronosim.engine import notation
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Short,
    acyclic,
    cards_of,
    cell_at,
    cell_in,
    count_bits,
    count_cards,
    encode,
    exposed,
    head_of,
    inline,
    kind_in,
    lays_tile,
    nth_bit,
    one_card,
    raises,
    records,
    side_of,
    struct,
    with_cell,
    zeros,
)
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.market import can_swap, givable, taking
from chronosim.engine.moves import Moves
from chronosim.engine.pawns import can_travel, capacity, pawns_on
from chronosim.engine.prices import can_exchange
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.state import State
from chronosim.engine.terms import OFFERS, Terms, rows_of

# There is a group for each offer on two boards with each surcharge, and for the travels, swaps, exchanges and ends.
MOST_GROUPS = 2 * OFFERS * w.MOST_CARDS + 4 + 3 + 2 * (w.MOST_CARDS + 1)


@acyclic
class Action:
    """One action. `str(action)` is its notation, and `Action(text)` reads that.

    >>> action = Action("build faith town h9 +R")
    >>> action.verb, action.era, action.kind, action.at, action.cards
    ('build', 'faith', 'town', 'h9', 'R')
    """

    def __init__(self, text: str) -> None:
        self.code: int = notation.parse(text)
        self.asked = 0  # a mask of the parts that have been read, which tells what a house rule's hook depends on

    def _parts(self, bits: int) -> notation.Parts:
        self.asked |= bits
        return notation.parts(self.code)

    @property
    def verb(self) -> str:
        return self._parts(w.VERB_BITS).verb

    @property
    def era(self) -> str | None:
        """The board acted on, or the one that a travel goes to."""
        return self._parts(w.ERA_FLAG).era

    @property
    def kind(self) -> str | None:
        """The tile built or upgraded to."""
        return self._parts(w.KIND_FLAG).kind

    @property
    def at(self) -> str | None:
        return self._parts(w.CELL_BITS).at

    @property
    def cards(self) -> str:
        """The cards that it names: exchanged, laid in the market, paid as a surcharge, or kept."""
        return self._parts(w.CARD_BITS).cards

    def __str__(self) -> str:
        return notation.spell(code_of(self))

    def __repr__(self) -> str:
        return f"Action({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return code_of(self) == code_of(other) if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return code_of(self)

    def __reduce__(self) -> tuple[type[Action], tuple[str]]:
        return Action, (str(self),)


def action_of(code: int) -> Action:
    action: Action = Action.__new__(Action)
    action.code, action.asked = code, 0
    return action


@struct
class ActionGroup:
    """Actions that differ only in their cell and in which cards they pick. An action off the boards has cell 0."""

    action: int = 0
    end: int = 0  # the index after its last action
    hand: Short = 0
    picks: Short = 0  # how many cards it takes from that hand
    ways: Short = 0
    sites: Short = 0  # where its rows of cells begin, or NONE
    ground: Short = 0  # if it is limited to one ground, where that begins in the terms' `ground_rows`; or else NONE


@acyclic
class Actions:
    """The legal actions at one moment, as a read-only sequence. An `Action` is made only when it is asked for."""

    def __init__(self) -> None:
        raise TypeError("get the actions from legal_actions()")

    def fill(self, state: State, moves: Moves) -> None:
        if not w.COMPILED:
            self.groups, self._rows = records(ActionGroup, MOST_GROUPS), zeros(2 * OFFERS * w.ROWS)
        self._terms: Terms = state.terms
        self._end_row: int = state.law.end_row
        self.group_count = self.length = self._used = 0
        if state.winners:
            return
        if state.asked != w.NONE:
            moves.sites.to_settle(state)
            self._add(encode(state.asked, state.tie_era, 0, 0, 0), 0, 0, self._keep_sites(moves), w.NONE)
            return
        hand = state.hands[state.seat]
        for count in range(1, count_cards(hand) + 1 if can_exchange(state) else 0):
            self._add(encode(w.EXCHANGE, 0, 0, 0, 0), hand, count, w.NONE, w.NONE)
        for colour in range(w.COLOURS if can_swap(state) else 0):
            for count in range(1, cards_of(state.market, colour) + 1):
                self._add(taking(colour, count), givable(hand, colour), count, w.NONE, w.NONE)
        for era in range(w.ERAS):
            if pawns_on(state, state.seat, era):
                self._add_board(state, moves, era)
        for count in range(count_cards(hand) + 1 if state.law.keep_cards else 1):
            self._add(encode(w.END, 0, 0, 0, 0), hand, count, w.NONE, w.NONE)

    def _add_board(self, state: State, moves: Moves, era: int) -> None:
        for destination in range(w.ERAS):
            if destination != era and can_travel(state, destination):
                self._add(encode(w.TRAVEL, era, destination, 0, 0), 0, 0, w.NONE, w.NONE)
        hand = state.hands[state.seat]
        moves.begin(era, hand, min(capacity(state, era), count_cards(hand)))
        while moves.advance(state):
            offer, sites = moves.offer, self._keep_sites(moves)
            if lays_tile(offer.action):
                self._add_tiles(state, moves, sites)
            else:
                self._add(offer.action, 0, 0, sites, w.NONE)

    @inline
    def _add_tiles(self, state: State, moves: Moves, sites: int) -> None:
        """Add a group for each ground if surcharges are paid in cards, or a single one if they are paid in écus."""
        terms, offer = state.terms, moves.offer
        spare = state.hands[state.seat] - offer.cards * one_card(offer.colour)
        for ground in range(terms.ground_count):
            rows = rows_of(side_of(kind_in(offer.action)), ground)
            if not moves.affords(state, ground):
                for row in range(w.MARGIN, self._end_row if terms.in_ecus else 0):
                    self._rows[sites + row] &= ~terms.ground_rows[rows + row]
            elif not terms.in_ecus:
                self._add(offer.action, spare, terms.grounds[ground].cards, sites, rows)
        if terms.in_ecus:
            self._add(offer.action, 0, 0, sites, w.NONE)

    @inline
    def _keep_sites(self, moves: Moves) -> int:
        sites = self._used
        for row in range(w.MARGIN, self._end_row):
            self._rows[sites + row] = moves.sites.rows[row]
        self._used += w.ROWS
        return sites

    @inline
    def row(self, sites: int, ground: int, row: int) -> int:
        return self._rows[sites + row] & (-1 if ground == w.NONE else self._terms.ground_rows[ground + row])

    @inline
    def _add(self, action: int, hand: int, picks: int, sites: int, ground: int) -> None:
        cells = 1 if sites == w.NONE else 0
        for row in range(w.MARGIN, 0 if sites == w.NONE else self._end_row):
            cells += count_bits(self.row(sites, ground, row))
        ways = count_picks(hand, picks) if picks and cells else 1
        if cells and ways:
            self.length += cells * ways
            self.groups[self.group_count] = ActionGroup(action, self.length, hand, picks, ways, sites, ground)
            self.group_count += 1

    def code_at(self, index: int) -> int:
        number = 0
        while index >= self.groups[number].end:
            number += 1
        if number:
            index -= self.groups[number - 1].end
        group = self.groups[number]
        code = group.action
        if group.picks:
            code += pick(group.hand, group.picks, index % group.ways)
            index //= group.ways
        if group.sites == w.NONE:
            return code
        row: int = w.MARGIN
        while index >= count_bits(self.row(group.sites, group.ground, row)):
            index -= count_bits(self.row(group.sites, group.ground, row))
            row += 1
        return with_cell(code, cell_at(row, nth_bit(self.row(group.sites, group.ground, row), index)))

    @raises
    def _find(self, wanted: object) -> int:
        """The index of an action or its text, or NONE."""
        try:
            code = code_of(wanted)
        except IllegalAction:
            return w.NONE
        for group in range(self.group_count):
            if head_of(self.groups[group].action) == head_of(code):
                for index in range(self.groups[group - 1].end if group else 0, self.groups[group].end):
                    found = self.code_at(index)
                    if found == code:
                        return index
                    if cell_in(found) > cell_in(code):
                        break
        return w.NONE

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [action_of(self.code_at(each)) for each in range(*index.indices(self.length))]
        number = index if type(index) is int else operator.index(index)
        if not -self.length <= number < self.length:
            raise IndexError(f"there are {self.length} legal actions")
        return action_of(self.code_at(number + self.length if number < 0 else number))

    def __iter__(self) -> Iterator[Action]:
        actions: list[Action] = self[:]
        return iter(actions)

    def __contains__(self, action: object) -> bool:
        return self._find(action) != w.NONE

    def __eq__(self, other: object) -> bool:
        return self[:] == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return f"<{self.length} legal actions>"

    @exposed
    def index(self, action: Action | str) -> int:
        index = self._find(action)
        if index == w.NONE:
            raise ValueError(f"{action} is not among the legal actions")
        return index

    @exposed
    def count(self, action: Action | str) -> int:
        return int(action in self)


def legal_in(state: State, moves: Moves) -> Actions:
    actions: Actions = Actions.__new__(Actions)
    actions.fill(state, moves)
    return actions


@raises
def code_of(action: object) -> int:
    if isinstance(action, Action):
        known: Action = action
        known.asked = w.HEAD_BITS | w.CELL_BITS | w.CARD_BITS
        return known.code
    return notation.parse(action)


Sequence.register(Actions)
