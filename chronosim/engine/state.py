# compiled
"""Everything that changes in a game, in flat arrays that are quick to copy. It also keeps count of tiles and cubes."""

from __future__ import annotations

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    Readable,
    Writable,
    acyclic,
    cell_at,
    cubes_of,
    extensible,
    inline,
    row_of,
    side_of,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.law import Law
from chronosim.engine.terms import Terms


@extensible
class Listener:
    """Stands for the house rules in a state that a player thinks on. `house/foresight.py` has the only one."""

    def after_action(self, state: State, action: int) -> None:
        """Do what their hooks would do after this action."""

    def finish(self, state: State) -> None:
        """Let them name the winners."""


@acyclic
class State:
    """A new state is blank until `lay_out` or `copy_from` fills it."""

    def __init__(self, law: Law) -> None:
        self.ecus: Readable[list[int]] = zeros(w.SEATS)
        self.hands, self.cubes = zeros(w.SEATS), zeros(w.SEATS)
        self.pawns, self.stock = zeros(2 * w.SEATS), zeros(w.KINDS)
        self.pile: Readable[list[int]] = zeros(w.COLOURS)
        self.discards = zeros(w.COLOURS)
        self.order, self.house_order = zeros(w.SEATS), zeros(w.SEATS)
        self.tally, self.ledger = zeros(w.EVENTS), zeros(w.SEATS * w.CAUSES, Long)  # a copy starts these afresh
        self.tally_before, self.counts = zeros(w.EVENTS), zeros(w.SEATS)  # room for `rewards` to count in
        self.law: Readable[Law] = law
        self.terms: Terms = self.law.terms
        self.might = Board(law, w.MIGHT)
        self.faith = Board(law, w.FAITH)
        self.reason = Board(law, w.REASON)
        self.deck_key: Readable[Long] = 0
        self.market = 0  # the face-up cards
        self.has_house_order = False  # later rounds are expected to be in `house_order`
        self.barred_seat = w.NONE  # in a bot's own copy, a seat whose every turn is on `barred_terms`
        self.barred_terms: Terms = self.terms
        self.round = 0
        self.seat = 0
        self.actor = 0
        self.turn: Readable[int] = 1  # counts every seat's turns; a tile from before the game has turn 0
        self.winners = 0  # a bit for each seat, once the game is over
        self.opening = w.MAY_EXCHANGE
        self.travels = 0
        self.played = 0
        self.splits = 1  # bit n is set if the first pawn may have played n of this turn's cards
        self.shaken = False  # the action may have caused a tie
        self.asked = w.NONE  # CHOOSE or SHRINK, while a tie is being settled
        self.tie_era = 0
        self.tie_slot = 0  # the building that shrinks, or one of those to choose from
        self.horizon = w.ERAS  # a search that cares nothing for Reason may end its trial echoes before it
        self.stop: Readable[int] = w.NONE  # why the last echo stopped
        self.rewarded = 0  # the rewards that fit the last action, which may still be paid while its ties are settled
        self.foresight: Listener | None = None  # never in the game's own state
        self.rule_state = 0  # the number of the state that its copy of the house rules is in
        self.story: Writable[list[tuple[int, int, int, int]] | None] = None

    def board(self, era: int) -> Board:
        return self.might if era == w.MIGHT else self.faith if era == w.FAITH else self.reason

    def copy_from(self, other: State) -> None:
        """Become a copy of a state of any game."""
        if self.law is not other.law:
            self.law = other.law
            self.might = Board(self.law, w.MIGHT)
            self.faith = Board(self.law, w.FAITH)
            self.reason = Board(self.law, w.REASON)
        self.might.changed = self.faith.changed = self.reason.changed = True
        self.restore(other)

    def restore(self, other: State) -> None:
        """Become `other` again after a trial. That must not have changed since this was copied from it."""
        if self.might.changed:
            self.might.copy_from(other.might)
        if self.faith.changed:
            self.faith.copy_from(other.faith)
        if self.reason.changed:
            self.reason.copy_from(other.reason)
        self.ecus[:] = other.ecus
        self.hands[:] = other.hands
        self.cubes[:] = other.cubes
        self.pawns[:] = other.pawns
        self.stock[:] = other.stock
        self.pile[:] = other.pile
        self.discards[:] = other.discards
        if self.terms is not other.terms:
            self.terms = other.terms
        self.deck_key = other.deck_key
        self.round = other.round
        self.seat = other.seat
        self.actor = other.actor
        self.turn = other.turn
        self.winners = other.winners
        self.opening = other.opening
        self.market = other.market
        self.order[:] = other.order
        self.house_order[:] = other.house_order
        self.has_house_order = other.has_house_order
        self.barred_seat = other.barred_seat
        if other.barred_seat != w.NONE:
            self.barred_terms = other.barred_terms
        self.travels = other.travels
        self.played = other.played
        self.splits = other.splits
        self.shaken = other.shaken
        self.asked = other.asked
        self.tie_era = other.tie_era
        self.tie_slot = other.tie_slot
        self.rewarded = other.rewarded
        if self.foresight is not other.foresight:
            self.foresight = other.foresight
        self.rule_state = other.rule_state

    def boards_key(self) -> Long:
        """A hash of every building."""
        return self.might.key ^ self.faith.key ^ self.reason.key

    def pay(self, seat: int, ecus: int, cause: int) -> None:
        """Every écu comes and goes here, and is entered in the ledger. Negative écus are taken from the seat."""
        self.ecus[seat] += ecus
        self.ledger[seat * w.CAUSES + cause] += ecus

    def note(self, event: int, era: int, kind: int, cell: int) -> None:
        """Count something that the action set off, and add it to the `story` if one is being kept."""
        self.tally[event] += 1
        if self.story is not None:
            self.story.append((event, era, kind, cell))

    def clear_tally(self) -> None:
        for event in range(w.EVENTS):
            self.tally[event] = 0

    def place(self, board: Board, kind: int, cell: int, owner: int) -> int:
        """Put a tile from the stock on cells that hold nothing but printed hamlets, with its owner's cube."""
        if board.era == w.REASON or kind >= w.HAMLET:
            owner = w.NONE
        else:
            self.cubes[owner] -= 1
        self.stock[kind] -= 1
        self._cover_hamlets(board, cell, side_of(kind), 0)
        return board.put(kind, cell, owner, self.turn)

    def enlarge(self, board: Board, slot: int, kind: int, cell: int) -> None:
        """Upgrade a building with a tile from the stock. A ruin's cubes are lost (rule 6.2)."""
        self._cover_hamlets(board, cell, side_of(kind), slot)
        if not board.tiles[slot].printed:
            self.stock[board.tiles[slot].kind] += 1
        self.stock[kind] -= 1
        if kind < w.HAMLET:
            self.return_cubes(board.tiles[slot].cubes)
            board.tiles[slot].cubes = 0
        board.grow(slot, kind, cell, self.turn)

    def remove(self, board: Board, slot: int) -> None:
        """Return a tile to the stock and its cubes to their players."""
        tile = board.tiles[slot]
        row, side = row_of(tile.cell), side_of(tile.kind)
        self.stock[tile.kind] += 1
        if tile.owner != w.NONE:
            self.cubes[tile.owner] += 1
        self.return_cubes(tile.cubes)
        board.lift(slot)
        board.uncover(row, row + side)

    def return_cubes(self, cubes: Long) -> None:
        if cubes:
            for seat in range(self.law.players):
                self.cubes[seat] += cubes_of(cubes, seat)

    @inline
    def _cover_hamlets(self, board: Board, cell: int, side: int, spared: int) -> None:
        for down in range(side):
            for across in range(side):
                slot = board.grid[cell + cell_at(down, across)]
                if slot and slot != spared:
                    self.return_cubes(board.tiles[slot].cubes)
                    board.lift(slot)
