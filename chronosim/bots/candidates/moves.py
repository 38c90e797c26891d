"""Finds the moves that differ in a position.

A move is one card action with the travels that it needs. Of the placements that do the same thing, one with the least
surcharge stands for all, drawn at random so that no part of the map is favoured.
"""

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import Routes
from chronosim.engine import words as w
from chronosim.engine.alike import Alike
from chronosim.engine.bits import (
    Char,
    Long,
    Short,
    below,
    blend,
    count_bits,
    encode,
    era_in,
    kind_in,
    lays_tile,
    lowest_bit,
    nth_bit,
    records,
    side_of,
    struct,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.echo import echoes_end
from chronosim.engine.income import collectors
from chronosim.engine.law import Law
from chronosim.engine.moves import Moves
from chronosim.engine.state import State
from chronosim.engine.terms import Ground, rows_of

MOST_MOVES = 8192
BUCKETS = 2048


@struct
class Move:
    sign: Long = 0  # moves with one sign have one effect
    luck: Long = 0  # of the placement that stands for it
    action: int = 0  # without its surcharge cards
    ecus: int = 0  # its price
    sites: Short = 0  # how many placements it stands for
    bucket: Short = 0
    colour: Char = 0
    cards: Char = 0  # of that colour
    surcharge: Char = 0  # further cards
    horizon: Char = 0  # the first board on which its echoes don't matter


class Candidates:
    """`find` leaves `count` of them in `moves`. `dice` decides which placement stands for each."""

    def __init__(self, law: Law) -> None:
        if not w.COMPILED:
            self.moves, self.buckets = records(Move), zeros(BUCKETS)
            self.minded, self.company, self.lonely = zeros(w.ROWS), zeros(w.ROWS), zeros(w.ROWS)
        self.affordable = Moves()
        self.sites = self.affordable.sites
        self.routes = Routes(law)
        self.alike = Alike()
        self.count = 0
        self.dice = 0

    def find(self, state: State, hand: int, cards: int, pruning: Pruning) -> None:
        """What the player on turn could do with `cards` cards, and at most as many of a colour as `hand` has."""
        self.count = 0
        self.pruning = pruning
        self.routes.find(state)
        for era in range(w.ERAS):
            self.affordable.begin(era, hand, min(cards, self.routes.most(era)))
            while self.affordable.advance(state) and self.count + w.MOST_SITES < MOST_MOVES:
                if lays_tile(self.affordable.offer.action):
                    self._add_tiles(state, self.affordable.offer.action)
                else:
                    self._add_buildings(state, self.affordable.offer.action)

    def _add_buildings(self, state: State, action: int) -> None:
        board, shared = state.board(era_in(action)), self.alike.of_move(state, action, 0)
        choosy = self.pruning.demolitions and board.era != w.REASON
        for row in range(w.MARGIN, state.law.end_row):
            bits = self.sites.rows[row]
            while bits:
                cell = row * w.ROWS + lowest_bit(bits)
                bits &= bits - 1
                if not choosy or pays_a_rival(board, board.tiles[board.grid[cell]].domain, state.seat):
                    sign = shared ^ self.alike.of_building(board, cell)
                    self._compete(self._open(sign, Ground(0, 0), w.ERAS), cell, Ground(0, 0))

    def _add_tiles(self, state: State, action: int) -> None:
        terms, era, side, first = state.terms, era_in(action), side_of(kind_in(action)), self.count
        shared = self.alike.of_move(state, action, kind_in(action))
        self._mark_minded(state, side)
        self._mark_company(state, era, kind_in(action))
        for ground in range(terms.ground_count):
            if not self.affordable.affords(state, ground):
                continue
            surcharge, rows = terms.grounds[ground], rows_of(side, ground)
            for row in range(w.MARGIN, state.law.end_row):
                bits = self.sites.rows[row] & terms.ground_rows[rows + row] & self.company[row]
                while bits:
                    cell = row * w.ROWS + lowest_bit(bits)
                    bits &= bits - 1
                    horizon = w.REASON + (self.minded[row] >> (cell & 31) & 1)
                    sign = shared + horizon ^ self.alike.of_tile(state, era, cell, side, horizon)
                    self._compete(self._move_of(sign, first, surcharge, horizon), cell, surcharge)
        self._add_lonely(state, action, shared)

    def _add_lonely(self, state: State, action: int, shared: int) -> None:
        """One move for all the sites without company, on the cheapest ground that has any."""
        terms, cheapest, count = state.terms, Ground(0, 0), 0
        for ground in range(terms.ground_count):
            surcharge, rows = terms.grounds[ground], rows_of(side_of(kind_in(action)), ground)
            dearer = surcharge.cards + surcharge.ecus - cheapest.cards - cheapest.ecus
            if (count and dearer > 0) or not self.affordable.affords(state, ground):
                continue
            found = 0
            for row in range(w.MARGIN, state.law.end_row):
                found += count_bits(self.sites.rows[row] & terms.ground_rows[rows + row] & ~self.company[row])
            if found:
                same = -1 if count and not dearer else 0
                cheapest, count = surcharge, (count & same) + found
                for row in range(w.MARGIN, state.law.end_row):
                    bits = self.sites.rows[row] & terms.ground_rows[rows + row] & ~self.company[row]
                    self.lonely[row] = self.lonely[row] & same | bits
        if count:
            horizon = w.REASON if self.pruning.reason else w.ERAS
            move = self._open(shared + horizon, cheapest, horizon)
            self._compete(move, self._lonely_cell(below(blend(self.dice, action), count)), cheapest)
            self.moves[move].sites = count

    def _lonely_cell(self, index: int) -> int:
        row = w.MARGIN
        while index >= count_bits(self.lonely[row]):
            index -= count_bits(self.lonely[row])
            row += 1
        return row * w.ROWS + nth_bit(self.lonely[row], index)

    def _mark_minded(self, state: State, side: int) -> None:
        """Mark where an echo on Reason matters to this player."""
        for home in range(1, state.reason.domain_count if self.pruning.reason and side > w.SMALL else 0):
            if state.reason.domains[home].cubes:
                self.sites.mark_near(state.reason, home, side)
        for row in range(w.ROWS):
            self.minded[row] = self.sites.near[row] if self.pruning.reason else -1
            self.sites.near[row] = 0

    def _mark_company(self, state: State, era: int, kind: int) -> None:
        """Mark where the tile or its echoes would touch a building that matters."""
        side = side_of(kind)
        for row in range(w.ROWS):
            self.company[row] = 0
        if self.pruning.sites and kind == 3 * (1 - era):
            return
        for later in range(era, echoes_end(era, side)):
            near = self.alike.look(state.board(later), side)
            for row in range(w.ROWS):
                self.company[row] |= self.alike.near[near + row] & (self.minded[row] if later == w.REASON else -1)

    def _move_of(self, sign: int, first: int, surcharge: Ground, horizon: int) -> int:
        """The move of this sign among those from `first` on, opened if it is new. Old buckets are never cleared."""
        bucket = sign & BUCKETS - 1
        move = self.buckets[bucket]
        while first <= move < self.count and self.moves[move].bucket == bucket:
            if self.moves[move].sign == sign:
                return move
            bucket = bucket + 1 & BUCKETS - 1
            move = self.buckets[bucket]
        move = self._open(sign, surcharge, horizon)
        self.buckets[bucket] = move
        self.moves[move].bucket = bucket
        return move

    def _open(self, sign: int, surcharge: Ground, horizon: int) -> int:
        offer = self.affordable.offer
        self.moves[self.count] = Move(
            sign, -1, 0, offer.ecus + surcharge.ecus, 0, w.NONE, offer.colour, offer.cards, surcharge.cards, horizon
        )
        self.count += 1
        return self.count - 1

    def _compete(self, move: int, cell: int, surcharge: Ground) -> None:
        """Let one more placement compete to stand for its move."""
        ecus = self.affordable.offer.ecus + surcharge.ecus
        dearer = surcharge.cards + ecus - self.moves[move].surcharge - self.moves[move].ecus
        if dearer < 0:
            self.moves[move].surcharge = surcharge.cards
            self.moves[move].ecus = ecus
            self.moves[move].sites = 0
            self.moves[move].luck = -1
        if dearer <= 0:
            self.moves[move].sites += 1
            action = self.affordable.offer.action + encode(0, 0, 0, cell, 0)
            luck = blend(self.dice, action)
            if luck > self.moves[move].luck:
                self.moves[move].luck = luck
                self.moves[move].action = action


def pays_a_rival(board: Board, home: int, seat: int) -> bool:
    return board.domains[home].civil != 0 and collectors(board, home) & ~(1 << seat) != 0
