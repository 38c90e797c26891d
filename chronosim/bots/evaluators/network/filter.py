# compiled
"""The filter: a tiny network that guesses which moves are best, so that only those are played out."""

from chronosim.bots.candidates.move import Move
from chronosim.bots.evaluators.evaluator import ECU
from chronosim.bots.evaluators.network.context import Context, as_input
from chronosim.bots.evaluators.network.inputs import HEAD, Contact, Sketch
from chronosim.bots.evaluators.network.kernels import add_rows, hash_inputs, read_head
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    cell_at,
    cell_in,
    colour_of,
    copied,
    count_cubes,
    cubes_of,
    era_in,
    inline,
    kind_in,
    lays_tile,
    side_of,
    verb_in,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.echo import echoes_end
from chronosim.engine.income import takings
from chronosim.engine.leads import POWERS, cubes_in, leader_of, leading_colour, strength, strength_of, unpaid_ruins
from chronosim.engine.payoffs import payoff_per
from chronosim.engine.state import State


class Filter:
    """`describe` leaves a move's inputs in `sketch`, `might` and `faith`."""

    def __init__(self, tables: Tables, context: Context) -> None:
        self.blank_sketch, self.no_contact = Sketch(), Contact()
        self.sums, self.sketch_sums, self.nothing = zeros(HEAD), zeros(HEAD), zeros(HEAD)
        self.sketch_key: Long = 0
        self.met_tile, self.met_domain = zeros(w.SLOTS, Long), zeros(w.SLOTS, Long)
        self.tables = tables
        self.context = context
        self.visit: Long = 0

    def guess(self, state: State, move: Move) -> int:
        sketch, might, faith = self.tables.filter_sketch, self.tables.filter_might, self.tables.filter_faith
        self.describe(state, move)
        key: Long = hash_inputs(0, self.sketch)
        if key != self.sketch_key:  # successive moves often have the same sketch
            self.sketch_key = key
            add_rows(self.sketch_sums, 0, self.nothing, HEAD, sketch.rows, sketch.ends, self.sketch)
        add_rows(self.sums, 0, self.nothing, HEAD, might.rows, might.ends, self.might)
        if self.faith.reaches:
            add_rows(self.sums, 0, self.sums, HEAD, faith.rows, faith.ends, self.faith)
        guess = read_head(self.sums, 0, self.sketch_sums, 0, self.tables.filter_output.rows)
        return guess + ECU * self._likely_rewards(state, move) if state.law.reward_count else guess

    def _likely_rewards(self, state: State, move: Move) -> int:
        """Estimate what rewards would pay for the joins, paradoxes and downsizings of the move just described."""
        might, faith, action = self.might, self.faith, move.action
        joins: int = (might.domains > 1) + (faith.domains > 1) if move.colour == w.CIVIL or move.link else 0
        paradoxes: int = might.reaches and faith.covers_own + faith.covers_rival + faith.covers_civil > 0
        ties: int = might.other_tie + faith.other_tie + (0 < might.own_top == might.rival_top)
        ties += 0 < faith.own_top == faith.rival_top
        ecus: int = joins * payoff_per(state, action, w.PER_JOIN) + paradoxes * payoff_per(state, action, w.PER_PARADOX)
        return ecus + ties * payoff_per(state, action, w.PER_DOWNSIZING)

    def describe(self, state: State, move: Move) -> None:
        era, is_tile = era_in(move.action), lays_tile(move.action)
        side: int = side_of(kind_in(move.action)) if is_tile else w.SMALL
        self.seat: int = state.seat
        sketch, seat = copied(self.blank_sketch), self.context.seats[state.seat]
        sketch.on_faith = era == w.FAITH
        sketch.on_reason = era == w.REASON
        sketch.side = side if is_tile else 0
        sketch.leads = is_tile and move.colour == leading_colour(era)
        sketch.military = move.colour == w.MILITARY
        sketch.religious = move.colour == w.RELIGIOUS
        sketch.upgrades = verb_in(move.action) == w.UPGRADE
        sketch.demolishes = verb_in(move.action) == w.DEMOLISH
        sketch.links = move.link != 0
        sketch.travels = move.travels
        sketch.cards = move.cards
        sketch.bonus = self.context.setting.faith_military if era else self.context.setting.might_military
        sketch.turns_left = seat.turns_left
        sketch.rivals = state.law.players - 1
        sketch.collects = state.law.pays[state.round]
        sketch.incomes = seat.incomes
        sketch.turns_to_income = seat.turns_to_income
        self.sketch: Sketch = sketch
        self.might: Contact = self._contact(state.might, move, side) if era == w.MIGHT else self.no_contact
        reaches_faith: bool = era <= w.FAITH < echoes_end(era, side)
        self.faith: Contact = self._contact(state.faith, move, side) if reaches_faith else self.no_contact
        if era == w.REASON:
            self._describe_cube(state.reason, cell_in(move.action))

    def _describe_cube(self, board: Board, cell: int) -> None:
        tile = board.tiles[board.grid[cell]]
        cubes, own = cubes_in(board, tile.domain), cubes_of(board.domains[tile.domain].cubes, self.seat)
        self.sketch.paying = as_input(takings(board, tile.domain))
        self.sketch.ruin_value = as_input(unpaid_ruins(board, tile.domain))
        self.sketch.civil = as_input(board.domains[tile.domain].civil)
        self.sketch.own_cubes = own
        self.sketch.behind = cubes.most - own
        self.sketch.shares_lead = own > 0 and own == cubes.second
        self.sketch.target_value = board.law.value[tile.kind]
        self.sketch.target_cubes = count_cubes(tile.cubes)

    def _contact(self, board: Board, move: Move, side: int) -> Contact:
        cell = cell_in(move.action)
        self.visit += 1
        self.contact: Contact = copied(self.no_contact)
        self.contact.reaches = 1
        self.own = self.rival = 0  # the strengths of the strongest leaders met
        for down in range(side):
            for across in range(side):
                self._meet(board, board.grid[cell + cell_at(down, across)], True)
        self._meet_around(board, cell, side)
        if move.link and board.era == era_in(move.action):
            self._meet_around(board, cell_in(move.link), w.SMALL)
        if lays_tile(move.action) and move.colour == leading_colour(board.era):
            backing: int = board.law.value[kind_in(move.backer)] if move.backer else 0
            self.own = max(self.own, strength(side, board.law.value[kind_in(move.action)] + backing))
        self.contact.own_top, self.contact.rival_top = self.own // POWERS, self.rival // POWERS
        self.contact.overtakes = self.own > self.rival > 0
        self.contact.gives_way = self.rival > self.own > 0
        self._look_around(board, cell, side)
        return self.contact

    @inline
    def _meet_around(self, board: Board, cell: int, side: int) -> None:
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            self._meet(board, board.grid[cell + board.land.around[index]], False)

    @inline
    def _look_around(self, board: Board, cell: int, side: int) -> None:
        """Look one cell beyond each of the tile's edges and corners."""
        for step in range(side):
            self._note_nearby(board, cell + cell_at(-2, step))
            self._note_nearby(board, cell + cell_at(side + 1, step))
            self._note_nearby(board, cell + cell_at(step, -2))
            self._note_nearby(board, cell + cell_at(step, side + 1))
        for corner in range(4):
            self._note_nearby(board, cell + cell_at(side if corner & 1 else -1, side if corner & 2 else -1))

    @inline
    def _note_nearby(self, board: Board, cell: int) -> None:
        home = board.tiles[board.grid[cell]].domain
        if not home or self.met_domain[home] == self.visit:
            return
        self.met_domain[home] = self.visit
        leader, civil = leader_of(board, home), as_input(board.domains[home].civil)
        if not leader:
            self.contact.near_free_civil = max(self.contact.near_free_civil, civil)
        elif board.tiles[leader].owner == self.seat:
            self.contact.near_own = 1
        else:
            self.contact.near_rival_top = max(self.contact.near_rival_top, side_of(board.tiles[leader].kind))
            self.contact.near_rival_civil = max(self.contact.near_rival_civil, civil)

    @inline
    def _meet(self, board: Board, slot: int, is_covered: bool) -> None:
        if not slot or self.met_tile[slot] == self.visit:
            return
        self.met_tile[slot] = self.visit
        home, owner, side = board.tiles[slot].domain, board.tiles[slot].owner, side_of(board.tiles[slot].kind)
        if not is_covered:
            self.contact.buildings += 1
        elif colour_of(board.tiles[slot].kind) == w.CIVIL:
            self.contact.covers_civil += side
        elif owner == self.seat:
            self.contact.covers_own += side
            self.contact.covers_own_leader |= slot == leader_of(board, home)
        else:
            self.contact.covers_rival += side
            self.contact.covers_rival_leader |= slot == leader_of(board, home)
        if self.met_domain[home] != self.visit:
            self.met_domain[home] = self.visit
            self._meet_domain(board, home)

    def _meet_domain(self, board: Board, home: int) -> None:
        leader, civil = leader_of(board, home), board.domains[home].civil
        owner = board.tiles[leader].owner
        self.contact.domains += 1
        if not leader:
            self.contact.free_civil = as_input(self.contact.free_civil + civil)
        elif owner == self.seat:
            self.contact.own_civil = as_input(self.contact.own_civil + civil)
            self.own = max(self.own, strength_of(board, home))
        else:
            self.contact.rival_civil = as_input(self.contact.rival_civil + civil)
            if strength_of(board, home) > self.rival:
                self.rival = strength_of(board, home)
                self.contact.rival_incomes = self.context.seats[owner].incomes
                self.contact.rival_turns_to_income = self.context.seats[owner].turns_to_income
        other = board.domains[home].top[w.RELIGIOUS - leading_colour(board.era)]
        if other:
            self.contact.other_tie |= side_of(board.tiles[other].kind) == self.contact.other_top
            self.contact.other_top = max(self.contact.other_top, side_of(board.tiles[other].kind))
