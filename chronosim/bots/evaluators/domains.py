# compiled
"""What one domain is worth to one seat, at one turn of the game."""

from chronosim.bots.evaluators.holdings import HOLDINGS, Holdings, holding
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import Long, colour_of, cubes_of, inline, side_of, struct, zeros
from chronosim.engine.board import Board
from chronosim.engine.income import board_income, collectors, incomes_from, takings
from chronosim.engine.leads import cubes_in, leader_of, leading_colour, unpaid_ruins
from chronosim.engine.order import next_turn_of, round_of
from chronosim.engine.state import State
from chronosim.engine.terms import tile_offer

PROSPECTS = w.REASON * 2 * HOLDINGS  # a board, poor or rich, and a holding
RICHEST = 31


@struct
class Appraisal:
    due: Long = 0  # the écus that the domain would pay the seat now
    later: Long = 0  # what it should pay the seat after this turn
    rivals: Long = 0  # what it should pay the others, weighted
    hope: Long = 0  # ruins that the seat could still renovate and collect on


class Appraiser:
    def __init__(self, weights: Weights) -> None:
        self.rivalry, self.incomes_left, self.time_left = zeros(w.SEATS), zeros(w.SEATS), zeros(w.SEATS)
        self.mine, self.theirs = zeros(PROSPECTS), zeros(PROSPECTS)
        self.richness, self.growth, self.upgrade = zeros(RICHEST + 1), zeros(w.SIDES), zeros(w.REASON * w.KINDS)
        self.weights = weights
        self.holdings = Holdings(weights)
        for civil in range(RICHEST + 1):
            self.richness[civil] = 65536 * civil // (256 * civil + max(1, weights.stake))
        self.growth[w.SMALL] = weights.growth_small
        self.growth[w.MEDIUM] = weights.growth_medium
        self.growth[w.LARGE] = weights.growth_large

    def prepare(self, state: State, seat: int) -> None:
        law, holdings = state.law, self.holdings
        self.seat = seat
        holdings.reckon(state)
        self._weigh_rivals(state)
        for other in range(law.players):
            next_round = round_of(law, next_turn_of(state, other))
            self.incomes_left[other] = incomes_from(law, next_round)
            self.time_left[other] = min(4, law.rounds + 1 - next_round)
        for prospect in range(PROSPECTS):
            at = (state.turn * PROSPECTS + prospect) * w.SEATS
            self.mine[prospect] = holdings.collections[at + seat]
            theirs = 0
            for other in range(law.players):
                theirs += self.rivalry[other] * holdings.collections[at + other]
            self.theirs[prospect] = theirs >> 8
        for era in range(w.REASON):
            for kind in range(w.HAMLET):
                bonus = 0 if side_of(kind) == w.LARGE else law.terms.offers[tile_offer(era, kind + 1, kind)].bonus
                chance = holdings.can_afford(era, kind + 1, kind) if bonus else 0
                self.upgrade[era * w.KINDS + kind] = bonus * (self.weights.upgrade * chance >> 10)

    def _weigh_rivals(self, state: State) -> None:
        """An écu matters more in the hands of the leading rival."""
        players = state.law.players
        total = 0
        for other in range(players):
            self.rivalry[other] = 0
            if other != self.seat:
                self.rivalry[other] = state.ecus[other]
                for era in range(w.ERAS):
                    self.rivalry[other] += board_income(state.board(era), other)
                total += self.rivalry[other]
        share = self.weights.rival_two if players == 2 else self.weights.rival_many // (players - 1)
        for other in range(players):
            lead = max(-16, min(16, self.rivalry[other] - total // (players - 1)))
            tilt = max(0, 256 + (self.weights.leader * lead >> 4))
            self.rivalry[other] = 0 if other == self.seat else share * tilt >> 8

    def appraise(self, board: Board, home: int) -> Appraisal:
        self.found = Appraisal(0, 0, 0, 0)
        if board.domains[home].top[w.MILITARY] or board.domains[home].top[w.RELIGIOUS]:
            if collectors(board, home) >> self.seat & 1:
                self.found.due = takings(board, home)
            if board.era == w.REASON:
                self._appraise_reason(board, home)
            else:
                self._appraise_held(board, home)
        elif board.era != w.REASON:
            self._credit_holding(board.era, 0, board.domains[home].civil, 0, 256)
        return self.found

    @inline
    def _appraise_held(self, board: Board, home: int) -> None:
        era, civil = board.era, board.domains[home].civil
        top = leader_of(board, home)
        kind, owner = board.tiles[top].kind, board.tiles[top].owner
        challenger = 0
        slot = board.domains[home].first
        while slot:
            tile = board.tiles[slot]
            if tile.owner != w.NONE:
                self._credit_seat(tile.owner, self.upgrade[era * w.KINDS + tile.kind] * self.time_left[tile.owner])
                if (
                    colour_of(tile.kind) == leading_colour(era)
                    and tile.owner != owner
                    and (not challenger or tile.key > board.tiles[challenger].key)
                ):
                    challenger = slot
            slot = tile.next
        if not collectors(board, home):
            self._credit_holding(era, 0, civil, 0, 256)
            return
        side = side_of(kind)
        growth = self.growth[side] * self.time_left[owner] >> 2
        lost = 0
        if challenger and side < w.LARGE:
            rival = board.tiles[challenger].owner
            cheap = self.holdings.can_afford(era, kind + 1, board.tiles[challenger].kind)
            lost = min(256, self.weights.challenger * cheap >> 8) if self.time_left[rival] else 0
            self._credit_holding(era, holding(rival, side + 1), civil, 0, lost)
        self._credit_holding(era, holding(owner, side), civil, growth, 256 - lost)

    @inline
    def _credit_holding(self, era: int, held: int, civil: int, growth: int, chance: int) -> None:
        rich, at = self.richness[min(civil, RICHEST)], 2 * HOLDINGS * era + held
        worth: Long = (256 * civil + growth) * chance
        self.found.later += worth * ((256 - rich) * self.mine[at] + rich * self.mine[at + HOLDINGS]) >> 24
        self.found.rivals += worth * ((256 - rich) * self.theirs[at] + rich * self.theirs[at + HOLDINGS]) >> 24

    @inline
    def _credit_seat(self, seat: int, worth: Long) -> None:
        if seat == self.seat:
            self.found.later += worth
        else:
            self.found.rivals += worth * self.rivalry[seat] >> 8

    def _appraise_reason(self, board: Board, home: int) -> None:
        weights, players, domain = self.weights, board.law.players, board.domains[home]
        if not domain.civil:
            return
        paying, ruins, cubes = takings(board, home), unpaid_ruins(board, home), cubes_in(board, home)
        most, second, room = cubes.most, cubes.second, cubes.room
        for seat in range(players):
            behind = most - cubes_of(domain.cubes, seat)
            if not most:
                chance = 2 * weights.vacant // players
            elif behind:
                chance = weights.catch_up >> behind - 1 if behind <= min(room, 3) else 0
            elif room <= most - second:
                chance = weights.hold_safe
            else:
                chance = weights.hold_tied if most == second else weights.hold_lead
            self._credit_seat(seat, self.incomes_left[seat] * (chance * (256 * paying + weights.ruin * ruins) >> 8))
        if most and cubes_of(domain.cubes, self.seat) == most:
            self.found.hope = 256 * paying + weights.hope * ruins
