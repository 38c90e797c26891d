# compiled
"""Finds the moves that differ in a position.

Of the placements that do the same thing, one with the least surcharge stands for all. It is drawn at random, so that
no part of the map is favoured.
"""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.links import Links
from chronosim.bots.candidates.move import MOST_MOVES, Move, cards_for, needs_of
from chronosim.bots.candidates.move_cache import MoveCache
from chronosim.bots.candidates.routes import Routes
from chronosim.engine import words as w
from chronosim.engine.alike import Alike
from chronosim.engine.bits import (
    Long,
    Short,
    below,
    blend,
    cards_of,
    cell_at,
    cell_in,
    colour_of,
    column_of,
    copied,
    count_bits,
    era_in,
    has_bit,
    inline,
    kind_in,
    lays_tile,
    lowest_bit,
    one_card,
    records,
    row_of,
    side_of,
    with_cell,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.deck import holds
from chronosim.engine.echo import echoes_end
from chronosim.engine.income import collectors
from chronosim.engine.law import Law
from chronosim.engine.leads import leader_of, leading_colour, leading_kind, strength, strength_of
from chronosim.engine.moves import Moves
from chronosim.engine.payoffs import Zones, payoff_of
from chronosim.engine.sites import Sites, mark_near, nth_cell
from chronosim.engine.state import State
from chronosim.engine.terms import Ground, Offer, rows_of, tile_offer

BUCKETS = 2048
UNPRICED = 1 << 30  # the écus of a move that has no placement yet, so that the first one is cheaper


class Candidates:
    """`find` leaves `count` of them in `moves`. `seed` decides which placement stands for each."""

    def __init__(self, law: Law, breadth: Breadth) -> None:
        self.moves, self.buckets = records(Move, MOST_MOVES), zeros(BUCKETS, Short)
        self.echo_matters, self.touching, self.isolated = zeros(w.ROWS), zeros(w.ROWS), zeros(w.ROWS)
        self.breadth = breadth
        self.affordable = Moves()
        self.sites: Sites = self.affordable.sites
        self.routes = Routes(law)
        self.alike = Alike()
        self.links = Links()
        self.zones = Zones()
        self.cache = MoveCache()
        self.count = 0
        self.seed: Long = 0

    def find(self, state: State, hand: int, cards: int) -> None:
        """Find what the player on turn could do with `cards` cards, and at most as many of a colour as `hand` has."""
        self.count = 0
        self.every_echo: bool = self.breadth.every_echo or state.law.rewards_echoes
        self.links.era = w.NONE
        self.routes.find(state)
        for era in range(w.ERAS):
            self.affordable.begin(era, hand, min(cards, self.routes.most(era)))
            while self.affordable.advance(state) and self.count + w.MOST_SITES < MOST_MOVES:
                self.travels: int = self.routes.fewest_travels(era, self.affordable.offer.cards)
                if not lays_tile(self.affordable.offer.action):
                    self._add_one_card_moves(state, self.affordable.offer.action)
                elif self.breadth.links and state.foresight is None:
                    self._recall_or_add(state, self.affordable.offer.action)
                else:
                    self._add_zones(state, self.affordable.offer.action)

    def _recall_or_add(self, state: State, action: int) -> None:
        """Reuse a tile's cached moves, if the boards that it reaches are the same and no supply has run short."""
        era, kind, offer = era_in(action), kind_in(action), self.affordable.offer
        hand, room, purse = self.affordable.hand, self.affordable.room, state.ecus[state.seat]
        # Each count is capped where more makes no difference, and they are packed into one number.
        supplies = min(state.stock[w.HAMLET], 2) + 3 * min(state.stock[leading_kind(era, w.SMALL)], 1)
        supplies += 6 * min(state.cubes[state.seat], 3) + (24 * purse if state.terms.in_ecus else 0)
        key = blend(self.alike.of_move(state, action, kind), supplies * w.KINDS + offer.old_kind)
        for later in range(era, echoes_end(era, side_of(kind))):
            key ^= state.board(later).key
        hand &= 15 * (one_card(offer.colour) | one_card(w.CIVIL))
        batch, first = self.cache.look_up(key, hand, room), self.count
        for index in range(batch.first, min(batch.end, batch.first + MOST_MOVES - first)):
            move = self.cache.moves[index]
            is_legal: bool = has_bit(self.sites.rows[row_of(cell_in(move.action))], column_of(cell_in(move.action)))
            self.moves[self.count] = copied(move)
            self.moves[self.count].travels = self.travels
            self.count += is_legal & (cards_for(move) <= room) & holds(hand, needs_of(move))
        if not batch.key:
            self._add_zones(state, action)
            self.cache.begin(key, hand, room, self.count - first)
            for index in range(first, self.count):
                self.cache.add(self.moves[index])

    @inline
    def _add_zones(self, state: State, action: int) -> None:
        """Sites that a reward or a house rule pays differently are never alike."""
        self.zones.begin(state, action, self.sites)
        while self.zones.advance(state):
            self._add_tiles(state, action)
            if self.breadth.links:
                self._add_links(state, action)

    def _add_one_card_moves(self, state: State, action: int) -> None:
        """Add a move for each building that could be demolished, populated or renovated."""
        board, shared = state.board(era_in(action)), self.alike.of_move(state, action, 0)
        must_gain: bool = not self.breadth.every_demolition and board.era != w.REASON
        for row in range(w.MARGIN, state.law.end_row):
            bits = self.sites.rows[row]
            while bits:
                cell = cell_at(row, lowest_bit(bits))
                bits &= bits - 1
                hurts: bool = pays_a_rival(board, board.tiles[board.grid[cell]].domain, state.seat)
                if not must_gain or hurts or payoff_of(state, with_cell(action, cell)) > 0:
                    key = shared ^ self.alike.of_building(board, cell)
                    self._compete(self._new_move(key, w.ERAS), cell, Ground(0, 0))

    def _add_tiles(self, state: State, action: int) -> None:
        terms, era, side, first = state.terms, era_in(action), side_of(kind_in(action)), self.count
        shared = self.alike.of_move(state, action, kind_in(action))
        self._mark_echoes(state, side)
        self._mark_touching(state, era, kind_in(action))
        for ground in range(terms.ground_count):
            if not self.affordable.affords(state, ground):
                continue
            surcharge, rows = terms.grounds[ground], rows_of(side, ground)
            for row in range(w.MARGIN, state.law.end_row):
                bits = self.sites.rows[row] & terms.ground_rows[rows + row] & self.touching[row]
                while bits:
                    cell = cell_at(row, lowest_bit(bits))
                    bits &= bits - 1
                    horizon: int = w.REASON + has_bit(self.echo_matters[row], column_of(cell))
                    key = shared + horizon ^ self.alike.of_tile(state, era, cell, side, horizon)
                    self._compete(self._move_with_key(key, first, horizon), cell, surcharge)
        self._add_isolated(state, action, shared)

    def _add_isolated(self, state: State, action: int, shared: Long) -> None:
        """Add one move for all the sites that touch nothing that matters, on the cheapest ground that has any."""
        terms, cheapest, count = state.terms, Ground(0, 0), 0
        for ground in range(terms.ground_count):
            surcharge, rows = terms.grounds[ground], rows_of(side_of(kind_in(action)), ground)
            dearer = surcharge.cards + surcharge.ecus - cheapest.cards - cheapest.ecus
            if (count and dearer > 0) or not self.affordable.affords(state, ground):
                continue
            found: int = 0
            for row in range(w.MARGIN, state.law.end_row):
                found += count_bits(self.sites.rows[row] & terms.ground_rows[rows + row] & ~self.touching[row])
            if found:
                same: int = -1 if count and not dearer else 0  # a mask that keeps the sites so far, if as cheap
                cheapest, count = surcharge, (count & same) + found
                for row in range(w.MARGIN, state.law.end_row):
                    bits = self.sites.rows[row] & terms.ground_rows[rows + row] & ~self.touching[row]
                    self.isolated[row] = self.isolated[row] & same | bits
        if count:
            horizon: int = w.ERAS if self.every_echo else w.REASON
            move = self._new_move(shared + horizon, horizon)
            self._compete(move, nth_cell(self.isolated, below(blend(self.seed, action), count)), cheapest)
            self.moves[move].sites = count

    def _add_links(self, state: State, action: int) -> None:
        """Add the tile with a hamlet that links it to another domain, where the player could then lead both."""
        era, kind, offer, first = era_in(action), kind_in(action), self.affordable.offer, self.count
        board, side = state.board(era), side_of(kind)
        self.hamlet: Offer = state.terms.offers[tile_offer(era, w.HAMLET, w.NONE)]
        self.backer: Offer = state.terms.offers[tile_offer(era, leading_kind(era, w.SMALL), w.NONE)]
        civil = cards_of(self.affordable.hand - offer.cards * one_card(offer.colour), w.CIVIL)
        if not self.hamlet.allowed or self.hamlet.cards > min(civil, self.affordable.room - offer.cards):
            return
        shared, near = self.alike.of_move(state, action, kind), self.alike.look(board, side)
        self.links.look(state, board)
        can_back = self._can_back(state)
        for home in range(1, board.domain_count if state.stock[w.HAMLET] > 1 else 0):
            domain = board.domains[home]
            if not domain.first or self.count + w.MOST_SITES >= MOST_MOVES:
                continue
            leader = leader_of(board, home)
            is_own: bool = leader != 0 and board.tiles[leader].owner == state.seat
            leads: bool = colour_of(kind) == leading_colour(era) and (not leader or kind > board.tiles[leader].kind)
            backed: bool = can_back and not is_own and self._wins_if_backed(board, home)
            for row in range(max(w.MARGIN, domain.first_row - side - 1), min(state.law.end_row, domain.last_row + 3)):
                bits: int = self.sites.rows[row] & self.links.sites(home, side, row)
                alone: int = bits & ~self.alike.near[near + row] if backed else 0
                if is_own or (leads and not leader):
                    bits &= self.alike.near[near + row]
                elif not leads:
                    bits &= self.links.near_own(side, row)
                bits |= alone
                while bits:
                    column = lowest_bit(bits)
                    bits &= bits - 1
                    self._add_link(state, home, cell_at(row, column), shared, first, has_bit(alone, column))

    @inline
    def _can_back(self, state: State) -> bool:
        """Could the player add a small building of the tile's own colour, and still pay for the link?"""
        offer = self.affordable.offer
        era, kind = era_in(offer.action), kind_in(offer.action)
        small = leading_kind(era, w.SMALL)
        if kind == small or kind != leading_kind(era, side_of(kind)) or not state.stock[small]:
            return False
        cards = min(cards_of(self.affordable.hand, offer.colour), self.affordable.room - self.hamlet.cards)
        return self.backer.allowed != 0 and offer.cards + self.backer.cards <= cards and state.cubes[state.seat] > 2

    @inline
    def _wins_if_backed(self, board: Board, home: int) -> bool:
        """Would the tile beat this domain's leader with a small building to back it, but not alone?"""
        kind = kind_in(self.affordable.offer.action)
        alone = strength(side_of(kind), board.law.value[kind])
        return 0 <= strength_of(board, home) - alone < board.law.value[leading_kind(board.era, w.SMALL)]

    @inline
    def _add_link(self, state: State, home: int, cell: int, shared: Long, first: int, backed: bool) -> None:
        offer = self.affordable.offer
        era, side = era_in(offer.action), side_of(kind_in(offer.action))
        hamlet, surcharge = self.hamlet, state.terms.ground_at(cell, side)
        cards = offer.cards + self.backer.cards * backed
        if cards + hamlet.cards + surcharge.cards > self.affordable.room or surcharge.ecus > state.ecus[state.seat]:
            return
        beside = self.links.backer(cell, side, self.seed) if backed else 0
        if backed and not beside:
            return
        neighbours = self.alike.of_tile(state, era, cell, side, w.REASON)
        key = blend(shared ^ neighbours, state.board(era).domains[home].key + backed)
        move = self._move_with_key(key, first, w.REASON)
        self._compete(move, cell, surcharge)
        if cell_in(self.moves[move].action) == cell:
            link_cell = self.links.cell(home, cell, side, self.moves[move].luck)
            self.moves[move].backer = with_cell(self.backer.action, beside) if backed else 0
            self.moves[move].link = with_cell(hamlet.action, link_cell)
            self.moves[move].cards, self.moves[move].link_cards = cards, hamlet.cards

    def _mark_echoes(self, state: State, side: int) -> None:
        """Mark the sites where an echo on Reason matters to this player."""
        for row in range(w.ROWS):
            self.echo_matters[row] = -1 if self.every_echo else 0
        for home in range(1, state.reason.domain_count if not self.every_echo and side > w.SMALL else 0):
            if state.reason.domains[home].cubes:
                mark_near(self.echo_matters, 0, state.reason, home, side)

    def _mark_touching(self, state: State, era: int, kind: int) -> None:
        """Mark where the tile or its echoes would touch a building that matters."""
        side = side_of(kind)
        for row in range(w.ROWS):
            self.touching[row] = 0
        if not self.breadth.every_site and kind < w.HAMLET and side == w.SMALL and kind != leading_kind(era, side):
            return
        for later in range(era, echoes_end(era, side)):
            near = self.alike.look(state.board(later), side)
            for row in range(w.ROWS):
                self.touching[row] |= self.alike.near[near + row] & (
                    self.echo_matters[row] if later == w.REASON else -1
                )

    @inline
    def _move_with_key(self, key: Long, first: int, horizon: int) -> int:
        """Find the move with this key among those from `first` on, or add it. Old buckets are never cleared."""
        bucket = key & BUCKETS - 1
        move = self.buckets[bucket]
        while first <= move < self.count and self.moves[move].bucket == bucket:
            if self.moves[move].key == key:
                return move
            bucket = bucket + 1 & BUCKETS - 1
            move = self.buckets[bucket]
        move = self._new_move(key, horizon)
        self.buckets[bucket] = move
        self.moves[move].bucket = bucket
        return move

    @inline
    def _new_move(self, key: Long, horizon: int) -> int:
        offer = self.affordable.offer
        self.moves[self.count] = Move(
            key=key,
            luck=-1,
            action=0,
            backer=0,
            link=0,
            ecus=UNPRICED,
            bonus=offer.bonus if lays_tile(offer.action) else 0,
            sites=0,
            bucket=w.NONE,
            colour=offer.colour,
            cards=offer.cards,
            surcharge=0,
            link_cards=0,
            travels=self.travels,
            horizon=horizon,
        )
        self.count += 1
        return self.count - 1

    @inline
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
            action = with_cell(self.affordable.offer.action, cell)
            luck = blend(self.seed, action)
            if luck > self.moves[move].luck:
                self.moves[move].luck = luck
                self.moves[move].action = action


def pays_a_rival(board: Board, home: int, seat: int) -> bool:
    return board.domains[home].civil != 0 and collectors(board, home) & ~(1 << seat) != 0
