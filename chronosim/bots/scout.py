"""Finds the moves worth telling apart in a position, and what each would gain.

A move is one card action with the travels that it needs. Of the placements that do the same thing, one with the least
surcharge stands for all, drawn at random so that no part of the map is favoured.
"""

from chronosim.bots.judge import pawn_pair
from chronosim.bots.routes import Routes
from chronosim.bots.trials import Trials
from chronosim.engine import words as w
from chronosim.engine.alike import Alike
from chronosim.engine.bits import (
    below,
    blend,
    cards_of,
    colour_of,
    count_bits,
    count_cards,
    encode,
    era_in,
    kind_in,
    lowest_bit,
    side_of,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.income import collectors
from chronosim.engine.law import Law
from chronosim.engine.sites import Sites, one_card_verb
from chronosim.engine.state import State


class Scout:
    """After a scan, moves 0 to `count` are described by the arrays below, and `standing` is the worth of stopping."""

    def __init__(self, law: Law) -> None:
        if not w.COMPILED:
            self.actions, self.colours, self.costs, self.surcharges = zeros(8192), zeros(8192), zeros(8192), zeros(8192)
            self.ways, self.sizes, self.gains, self.hopes = zeros(8192), zeros(8192), zeros(8192), zeros(8192)
            self.signs, self.lucks, self.homes, self.buckets = zeros(8192), zeros(8192), zeros(8192), zeros(2048)
            self.horizons = zeros(8192)
            self.minded, self.company, self.lonely = zeros(w.ROWS), zeros(w.ROWS), zeros(w.ROWS)
        self.trials = Trials(law)
        self.judge = self.trials.judge
        self.routes = Routes(law)
        self.alike = Alike()
        self.sites = Sites()
        self.count = 0
        self.nodes = 0  # moves weighed so far

    def scan(self, state: State, hand: int, cards: int) -> None:
        """Look at what the player on turn could do with `cards` cards, at most as many of a colour as `hand` has."""
        law = state.law
        self.count = 0
        self.stand(state)
        self.routes.find(state)
        for era in range(w.ERAS):
            board, room = state.board(era), min(cards, self.routes.most(era))
            for colour in range(w.COLOURS):
                most = min(room, cards_of(hand, colour))
                if most and self.sites.for_one_card(state, board, colour):
                    self._add_buildings(state, era, colour)
                if not most or era == w.REASON:
                    continue
                for kind in range(3 * colour, 3 * colour + 3):
                    cost = law.value[kind]
                    if cost <= most and self.sites.to_build(state, board, kind):
                        self._add_tiles(state, encode(w.BUILD, era, kind, 0, 0), kind, cost, room)
                    for old_kind in range(3 * colour, kind):
                        cost = law.value[kind] - law.value[old_kind]
                        if cost <= most and self.sites.to_upgrade(state, board, old_kind, kind):
                            self._add_tiles(state, encode(w.UPGRADE, era, kind, 0, 0), kind, cost, room)
        for move in range(self.count):
            self._weigh(state, move)
        self.nodes += self.count + 1

    def stand(self, state: State) -> None:
        """Find the worth of stopping here, and where the pawns would then go."""
        judge, travels_left = self.judge, state.law.most_travels - state.travels
        self.trials.begin(state)
        judge.no_change()
        self.standing = judge.boards() + judge.purse(pawn_pair(state, judge.seat), 0, travels_left)
        self.resting_place = judge.target

    def scan_hand(self, state: State) -> None:
        self.scan(state, state.hands[state.seat], count_cards(state.hands[state.seat]))

    def _add_buildings(self, state: State, era: int, colour: int) -> None:
        base = encode(one_card_verb(era, colour), era, 0, 0, 0)
        board, shared = state.board(era), self.alike.of_move(state, base, 0)
        for row in range(w.MARGIN, state.law.end_row):
            bits = self.sites.rows[row]
            while bits and self.count < 8192:
                cell = row * w.ROWS + lowest_bit(bits)
                bits &= bits - 1
                if era != w.REASON and not pays_a_rival(board, board.tiles[board.grid[cell]].domain, state.seat):
                    continue
                move = self._open(shared ^ self.alike.of_building(board, cell), colour, 1, 0, w.ERAS)
                self._offer(move, base + (cell << 12), 0)

    def _add_tiles(self, state: State, base: int, kind: int, cost: int, room: int) -> None:
        law, era, side, first = state.law, era_in(base), side_of(kind), self.count
        shared = self.alike.of_move(state, base, kind)
        if first > 8192 - 677:
            return
        self._mind_reason(state, side)
        self._mark_company(state, era, kind)
        for terrain in range(w.TERRAINS):
            surcharge, ground = law.surcharge[terrain], (side * w.TERRAINS + terrain) * w.ROWS
            if cost + surcharge > room:
                continue
            for row in range(w.MARGIN, law.end_row):
                bits = self.sites.rows[row] & law.ground[ground + row] & self.company[row]
                while bits:
                    cell = row * w.ROWS + lowest_bit(bits)
                    bits &= bits - 1
                    horizon = w.REASON + (self.minded[row] >> (cell & 31) & 1)
                    sign = shared + horizon ^ self.alike.of_tile(state, era, cell, side, horizon)
                    bucket = self._bucket(sign, first)
                    if self.buckets[bucket] == w.NONE:
                        self.buckets[bucket] = self._open(sign, colour_of(kind), cost, surcharge, horizon)
                    self._offer(self.buckets[bucket], base + (cell << 12), surcharge)
        self._add_lonely(state, base, shared, cost, room)

    def _add_lonely(self, state: State, base: int, shared: int, cost: int, room: int) -> None:
        """One move for all the sites without company, on the cheapest ground that has any."""
        law, kind = state.law, kind_in(base)
        for surcharge in range(room - cost + 1):
            count = 0
            for row in range(w.ROWS):
                self.lonely[row] = 0
            for terrain in range(w.TERRAINS):
                ground = (side_of(kind) * w.TERRAINS + terrain) * w.ROWS
                for row in range(w.MARGIN, law.end_row if law.surcharge[terrain] == surcharge else 0):
                    bits = self.sites.rows[row] & law.ground[ground + row] & ~self.company[row]
                    self.lonely[row] |= bits
                    count += count_bits(bits)
            if count:
                horizon = w.REASON + self._prepares_reason(state)
                move = self._open(shared + horizon, colour_of(kind), cost, surcharge, horizon)
                self._offer(
                    move, base + (self._lonely_cell(below(blend(self.trials.dice, base), count)) << 12), surcharge
                )
                self.sizes[move] = count
                return

    def _lonely_cell(self, index: int) -> int:
        row = w.MARGIN
        while index >= count_bits(self.lonely[row]):
            index -= count_bits(self.lonely[row])
            row += 1
        bits = self.lonely[row]
        for _skipped in range(index):
            bits &= bits - 1
        return row * w.ROWS + lowest_bit(bits)

    def _prepares_reason(self, state: State) -> bool:
        return self.judge.weights.vacant != 0 and state.seat == self.judge.seat

    def _mind_reason(self, state: State, side: int) -> None:
        """Mark where an echo on Reason could matter: near cubes, or anywhere for a player who prepares that board."""
        prepares = self._prepares_reason(state)
        for home in range(1, 0 if prepares or side == w.SMALL else state.reason.domain_count):
            if state.reason.domains[home].cubes:
                self.sites.mark_near(state.reason, home, side)
        for row in range(w.ROWS):
            self.minded[row] = -1 if prepares else self.sites.near[row]
            self.sites.near[row] = 0

    def _mark_company(self, state: State, era: int, kind: int) -> None:
        """Mark where the tile or its echoes would touch a building that matters."""
        side = side_of(kind)
        for row in range(w.ROWS):
            self.company[row] = 0
        if kind == 3 * (1 - era):
            return  # a small building that can't lead a domain on this board does the same wherever it stands
        for later in range(era, era + 1 if side == w.SMALL else w.ERAS):
            near = self.alike.look(state.board(later), side)
            for row in range(w.ROWS):
                self.company[row] |= self.alike.near[near + row] & (self.minded[row] if later == w.REASON else -1)

    def _bucket(self, sign: int, first: int) -> int:
        """Find a sign among the moves from `first` on. Its bucket holds NONE if it is new."""
        bucket = sign & 2047
        while first <= self.buckets[bucket] < self.count:
            if self.signs[self.buckets[bucket]] == sign:
                return bucket
            if self.homes[self.buckets[bucket]] != bucket:
                break
            bucket = bucket + 1 & 2047
        self.buckets[bucket] = w.NONE
        self.homes[self.count] = bucket
        return bucket

    def _open(self, sign: int, colour: int, cost: int, surcharge: int, horizon: int) -> int:
        move = self.count
        self.count += 1
        self.signs[move] = sign
        self.horizons[move] = horizon
        self.colours[move] = colour
        self.costs[move] = cost
        self.surcharges[move] = surcharge
        self.sizes[move] = 0
        self.lucks[move] = -1
        return move

    def _offer(self, move: int, action: int, surcharge: int) -> None:
        """Let one more placement compete to stand for its move."""
        if surcharge < self.surcharges[move]:
            self.surcharges[move] = surcharge
            self.sizes[move] = 0
            self.lucks[move] = -1
        if surcharge == self.surcharges[move]:
            self.sizes[move] += 1
            luck = blend(self.trials.dice, action)
            if luck > self.lucks[move]:
                self.lucks[move] = luck
                self.actions[move] = action

    def _weigh(self, state: State, move: int) -> None:
        """Play a move out, and choose its route."""
        judge, era = self.judge, era_in(self.actions[move])
        self.trials.attempt(self.actions[move], self.signs[move], self.horizons[move])
        self.hopes[move] = judge.change[8]
        self.gains[move] = judge.boards() - self.standing
        if state.seat != judge.seat:
            self.gains[move] += judge.purse(pawn_pair(state, judge.seat), 0, 0)
            return
        best = -1_000_000_000
        routes = self.routes.shortest(era, self.costs[move] + self.surcharges[move])
        while routes:
            route = lowest_bit(routes)
            routes &= routes - 1
            travels = count_bits(route)
            if state.ecus[state.seat] - travels * state.law.travel_cost + min(0, judge.change[6]) >= 0:
                left = state.law.most_travels - state.travels - travels
                worth = judge.purse(self.routes.pawns[4 * era + route], travels, left) - travels
                if worth > best:
                    best, self.ways[move] = worth, route
        self.gains[move] += best


def pays_a_rival(board: Board, home: int, seat: int) -> bool:
    """Only there is a demolition worth its price."""
    return board.domains[home].civil != 0 and collectors(board, home) & ~(1 << seat) != 0
