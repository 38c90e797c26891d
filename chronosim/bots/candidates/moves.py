"""Finds the moves that differ in a position.

A move is one card action with the travels that it needs. Of the placements that do the same thing, one with the least
surcharge stands for all, drawn at random so that no part of the map is favoured.
"""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.links import Links
from chronosim.bots.candidates.routes import Routes
from chronosim.engine import words as w
from chronosim.engine.alike import Alike
from chronosim.engine.bits import (
    Char,
    Long,
    Short,
    below,
    blend,
    cards_of,
    cell_at,
    cell_in,
    colour_of,
    column_of,
    count_bits,
    era_in,
    has_bit,
    kind_in,
    lays_tile,
    lowest_bit,
    one_card,
    records,
    side_of,
    struct,
    with_cell,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.echo import echoes_end
from chronosim.engine.income import collectors
from chronosim.engine.law import Law
from chronosim.engine.leads import leader_of, leading_colour, leading_kind
from chronosim.engine.moves import Moves
from chronosim.engine.payoffs import Zones, payoff_of
from chronosim.engine.sites import nth_cell
from chronosim.engine.state import State
from chronosim.engine.terms import Ground, rows_of, tile_offer

MOST_MOVES = 8192
BUCKETS = 2048


@struct
class Move:
    key: Long = 0  # moves with one key have one effect
    luck: Long = 0  # of the placement that stands for it
    action: int = 0  # without its surcharge cards
    link: int = 0  # a hamlet to be built next, or 0
    ecus: int = 0  # its price
    bonus: Short = 0  # for laying its tile
    sites: Short = 0  # how many placements it stands for
    bucket: Short = 0
    colour: Char = 0
    cards: Char = 0  # of that colour
    surcharge: Char = 0  # further cards
    link_cards: Char = 0
    travels: Char = 0  # the fewest that it needs, without a surcharge or a link
    horizon: Char = 0  # the first board on which its echoes don't matter


class Candidates:
    """`find` leaves `count` of them in `moves`. `seed` decides which placement stands for each."""

    def __init__(self, law: Law, breadth: Breadth) -> None:
        if not w.COMPILED:
            self.moves, self.buckets = records(Move), zeros(BUCKETS)
            self.minded, self.company, self.lonely = zeros(w.ROWS), zeros(w.ROWS), zeros(w.ROWS)
        self.breadth = breadth
        self.affordable = Moves()
        self.sites = self.affordable.sites
        self.routes = Routes(law)
        self.alike = Alike()
        self.links = Links()
        self.zones = Zones()
        self.count = 0
        self.seed = 0

    def find(self, state: State, hand: int, cards: int) -> None:
        """Find what the player on turn could do with `cards` cards, and at most as many of a colour as `hand` has."""
        self.count = 0
        self.every_echo = self.breadth.every_echo or state.law.rewards_echoes
        self.links.era = w.NONE
        self.routes.find(state)
        for era in range(w.ERAS):
            self.affordable.begin(era, hand, min(cards, self.routes.most(era)))
            while self.affordable.advance(state) and self.count + w.MOST_SITES < MOST_MOVES:
                self.travels = self.routes.fewest_travels(era, self.affordable.offer.cards)
                if lays_tile(self.affordable.offer.action):
                    self._add_zones(state, self.affordable.offer.action)
                else:
                    self._add_buildings(state, self.affordable.offer.action)

    def _add_zones(self, state: State, action: int) -> None:
        """Sites that a reward or a house rule pays differently are never alike."""
        self.zones.begin(state, action, self.sites)
        while self.zones.advance(state):
            self._add_tiles(state, action)
            if self.breadth.links:
                self._add_links(state, action)

    def _add_buildings(self, state: State, action: int) -> None:
        board, shared = state.board(era_in(action)), self.alike.of_move(state, action, 0)
        choosy = not self.breadth.every_demolition and board.era != w.REASON
        for row in range(w.MARGIN, state.law.end_row):
            bits = self.sites.rows[row]
            while bits:
                cell = cell_at(row, lowest_bit(bits))
                bits &= bits - 1
                hurts = pays_a_rival(board, board.tiles[board.grid[cell]].domain, state.seat)
                if not choosy or hurts or payoff_of(state, with_cell(action, cell)) > 0:
                    key = shared ^ self.alike.of_building(board, cell)
                    self._compete(self._open(key, Ground(0, 0), w.ERAS), cell, Ground(0, 0))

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
                    cell = cell_at(row, lowest_bit(bits))
                    bits &= bits - 1
                    horizon = w.REASON + has_bit(self.minded[row], column_of(cell))
                    key = shared + horizon ^ self.alike.of_tile(state, era, cell, side, horizon)
                    self._compete(self._move_of(key, first, surcharge, horizon), cell, surcharge)
        self._add_lonely(state, action, shared)

    def _add_lonely(self, state: State, action: int, shared: int) -> None:
        """Add one move for all the sites that touch nothing that matters, on the cheapest ground that has any."""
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
            horizon = w.ERAS if self.every_echo else w.REASON
            move = self._open(shared + horizon, cheapest, horizon)
            self._compete(move, nth_cell(self.lonely, below(blend(self.seed, action), count)), cheapest)
            self.moves[move].sites = count

    def _add_links(self, state: State, action: int) -> None:
        """Add the tile with a hamlet that links it to another domain, where the player could then lead both."""
        era, kind, offer, first = era_in(action), kind_in(action), self.affordable.offer, self.count
        board, side = state.board(era), side_of(kind)
        hamlet = state.terms.offers[tile_offer(era, w.HAMLET, w.NONE)]
        civil = cards_of(self.affordable.hand - offer.cards * one_card(offer.colour), w.CIVIL)
        if not hamlet.allowed or hamlet.cards > min(civil, self.affordable.room - offer.cards):
            return
        shared, near = self.alike.of_move(state, action, kind), self.alike.look(board, side)
        if echoes_end(era, side) > w.FAITH:
            self.alike.look(state.faith, side)
        self.links.look(state, board)
        for home in range(1, board.domain_count if state.stock[w.HAMLET] > 1 else 0):
            domain = board.domains[home]
            if not domain.first or self.count + w.MOST_SITES >= MOST_MOVES:
                continue
            leader = leader_of(board, home)
            is_own = leader != 0 and board.tiles[leader].owner == state.seat
            leads = colour_of(kind) == leading_colour(era) and (not leader or kind > board.tiles[leader].kind)
            for row in range(max(w.MARGIN, domain.first_row - side - 1), min(state.law.end_row, domain.last_row + 3)):
                bits = self.sites.rows[row] & self.links.sites(home, side, row)
                if is_own or (leads and not leader):
                    bits &= self.alike.near[near + row]
                elif not leads:
                    bits &= self.links.near_own(side, row)
                while bits:
                    self._add_link(state, home, cell_at(row, lowest_bit(bits)), shared, first)
                    bits &= bits - 1

    def _add_link(self, state: State, home: int, cell: int, shared: int, first: int) -> None:
        offer = self.affordable.offer
        era, side = era_in(offer.action), side_of(kind_in(offer.action))
        hamlet, surcharge = state.terms.offers[tile_offer(era, w.HAMLET, w.NONE)], state.terms.ground_at(cell, side)
        if (
            offer.cards + hamlet.cards + surcharge.cards > self.affordable.room
            or surcharge.ecus > state.ecus[state.seat]
        ):
            return
        key = blend(shared ^ self.alike.of_tile(state, era, cell, side, w.REASON), state.board(era).domains[home].key)
        move = self._move_of(key, first, surcharge, w.REASON)
        self._compete(move, cell, surcharge)
        if cell_in(self.moves[move].action) == cell:
            bridge = self.links.cell(home, cell, side, self.moves[move].luck)
            self.moves[move].link = with_cell(hamlet.action, bridge)
            self.moves[move].link_cards = hamlet.cards

    def _mark_minded(self, state: State, side: int) -> None:
        """Mark where an echo on Reason matters to this player."""
        for home in range(1, state.reason.domain_count if not self.every_echo and side > w.SMALL else 0):
            if state.reason.domains[home].cubes:
                self.sites.mark_near(state.reason, home, side)
        for row in range(w.ROWS):
            self.minded[row] = -1 if self.every_echo else self.sites.near[row]
            self.sites.near[row] = 0

    def _mark_company(self, state: State, era: int, kind: int) -> None:
        """Mark where the tile or its echoes would touch a building that matters."""
        side = side_of(kind)
        for row in range(w.ROWS):
            self.company[row] = 0
        if not self.breadth.every_site and kind < w.HAMLET and side == w.SMALL and kind != leading_kind(era, side):
            return
        for later in range(era, echoes_end(era, side)):
            near = self.alike.look(state.board(later), side)
            for row in range(w.ROWS):
                self.company[row] |= self.alike.near[near + row] & (self.minded[row] if later == w.REASON else -1)

    def _move_of(self, key: int, first: int, surcharge: Ground, horizon: int) -> int:
        """Find the move with this key among those from `first` on, or open it. Old buckets are never cleared."""
        bucket = key & BUCKETS - 1
        move = self.buckets[bucket]
        while first <= move < self.count and self.moves[move].bucket == bucket:
            if self.moves[move].key == key:
                return move
            bucket = bucket + 1 & BUCKETS - 1
            move = self.buckets[bucket]
        move = self._open(key, surcharge, horizon)
        self.buckets[bucket] = move
        self.moves[move].bucket = bucket
        return move

    def _open(self, key: int, surcharge: Ground, horizon: int) -> int:
        offer = self.affordable.offer
        self.moves[self.count] = Move(
            key=key,
            luck=-1,
            action=0,
            link=0,
            ecus=offer.ecus + surcharge.ecus,
            bonus=offer.bonus if lays_tile(offer.action) else 0,
            sites=0,
            bucket=w.NONE,
            colour=offer.colour,
            cards=offer.cards,
            surcharge=surcharge.cards,
            link_cards=0,
            travels=self.travels,
            horizon=horizon,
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
            action = with_cell(self.affordable.offer.action, cell)
            luck = blend(self.seed, action)
            if luck > self.moves[move].luck:
                self.moves[move].luck = luck
                self.moves[move].action = action


def pays_a_rival(board: Board, home: int, seat: int) -> bool:
    return board.domains[home].civil != 0 and collectors(board, home) & ~(1 << seat) != 0
