# compiled
"""A game as arrays: the fixed list of actions with its mask, and what one seat may see."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from chronosim.engine import words as w
from chronosim.engine.actions import Action, Actions, action_of, code_of, legal_in
from chronosim.engine.base_game import BaseGame
from chronosim.engine.bits import (
    Buffer,
    Char,
    Readable,
    Short,
    cards_in,
    cards_of,
    cell_at,
    cell_in,
    colour_of,
    column_of,
    count_cards,
    cubes_of,
    era_in,
    exposed,
    head_of,
    hybrid,
    inline,
    kind_in,
    lays_tile,
    lowest_bit,
    row_of,
    side_of,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.income import board_income
from chronosim.engine.legality import objection
from chronosim.engine.notation import all_actions, all_hands, parse_cards
from chronosim.engine.pawns import capacity, pawns_on
from chronosim.engine.state import State
from chronosim.rules import COLOURS, ERAS, Setup

MOST = 32767  # of any number observed
HANDS = 1 << 12
# The planes of each board, before one for each seat.
CORNER, FRESH, RUIN, SEAT_PLANES = range(w.COLOURS, w.COLOURS + 4)
FURTHER_TERRAINS = 4


@exposed
def planes_of(players: int) -> list[str]:
    """A colour's plane has the value of each building on all its cells, and `corner` its side on the top-left one."""
    board = [*COLOURS, "corner", "fresh", "ruin", *(f"cubes_{seat}" for seat in range(players))]
    ground = ["forest", "mountain", "river", *(f"terrain_{number}" for number in range(FURTHER_TERRAINS))]
    return [*(f"{era}_{plane}" for era in ERAS for plane in board), "surcharge", "chosen", *ground]


@exposed
def numbers_of(players: int) -> dict[str, tuple[int, ...]]:
    """The shape of each, in the order that `Encoder._numbers` writes them."""
    by_seat = dict.fromkeys(["ecus", "cubes", "cards", "place", "on_turn"], (players,))
    by_board = {"pawns": (players, w.ERAS), "income": (players, w.ERAS), "playable": (w.ERAS,)}
    cards = {"hand": (w.COLOURS,), "discards": (w.COLOURS,), "market": (w.COLOURS,), "stock": (w.KINDS,)}
    turn = dict.fromkeys(["round", "rounds_left", "pays", "travels", "travel_cost", "exchange_cost"], (1,))
    return by_seat | by_board | cards | turn


class Encoder:
    """For the games of one setup. `waiting` is a tile whose surcharge is still to be named."""

    def __init__(self, setup: Setup) -> None:
        self._firsts, self._hands = zeros(w.HEADS), zeros(HANDS)
        self.players: Readable[int] = setup.players
        self.height: Readable[int] = len(setup.rows)
        self.width: Readable[int] = len(setup.rows[0])
        self._setup = setup
        self._area: int = self.height * self.width
        self._list_actions()
        planes = np.zeros((len(planes_of(self.players)), self.height, self.width), dtype=np.int16)
        symbols = ["f", "m", "~", *setup.symbols.values()]
        for number, symbol in enumerate(symbols, len(planes) - 3 - FURTHER_TERRAINS):
            planes[number] = np.array(list(map(list, setup.rows))) == symbol
        numbers = sum(map(np.prod, numbers_of(self.players).values()))
        self._numbers_at: int = planes.size
        self._blank: Any = np.concatenate([planes.ravel(), np.zeros(numbers, dtype=np.int16)])

    @exposed
    def _list_actions(self) -> None:
        hands = all_hands()
        for index, hand in enumerate(hands):
            self._hands[parse_cards(hand)] = index
        self.names: Readable[list[str]] = []
        for names in all_actions(self.height, self.width):
            first = code_of(names[0])
            self._firsts[head_of(first)] = len(self.names) - self._hands[cards_in(first)]
            self.names += names
        self._pay_at: int = len(self.names) - 1
        self.names += [f"pay {hand}" for hand in hands[1:]]

    def __reduce__(self) -> tuple[Any, ...]:
        return encoder_of, (self._setup,)

    @inline
    def _place(self, cell: int) -> int:
        return (row_of(cell) - w.MARGIN) * self.width + column_of(cell) - w.MARGIN

    @hybrid
    def mask(self, game: BaseGame, waiting: Action | None) -> Any:
        mask: Any = np.zeros(len(self.names), dtype=np.int8)
        self._mask: Buffer[Char] = mask
        if waiting is not None:
            for way in self.ways(game, waiting):
                self._mask[self._pay_at + self._hands[cards_in(code_of(way))]] = 1
            return mask
        actions: Actions = legal_in(game.state, game.moves)
        start: int = 0
        for number in range(actions.group_count):
            group = actions.groups[number]
            first = self._firsts[head_of(group.action)]
            if group.sites == w.NONE:
                for index in range(start, group.end):
                    self._mask[first + self._hands[cards_in(actions.code_at(index))]] = 1
            else:
                for row in range(w.MARGIN, w.MARGIN + self.height):
                    cells: int = actions.row(group.sites, group.ground, row)
                    while cells:
                        self._mask[first + self._place(cell_at(row, lowest_bit(cells)))] = 1
                        cells &= cells - 1
            start = group.end
        return mask

    @hybrid
    def ways(self, game: BaseGame, action: Action) -> list[Action]:
        """The legal actions that lay this tile, one for each way to pay its surcharge. Any other is its own one way."""
        code, hand, ways = code_of(action), game.state.hands[game.state.seat], []
        for count in range(count_cards(hand) if lays_tile(code) else 0):
            for way in range(count_picks(hand, count)):
                if objection(game.state, code + pick(hand, count, way)) is None:
                    ways.append(action_of(code + pick(hand, count, way)))
        return ways or [action]

    @hybrid
    def observe(self, game: BaseGame, seat: int, waiting: Action | None) -> Any:
        state, seen = game.state, self._blank.copy()
        self._seen: Buffer[Short] = seen
        per_board: int = (SEAT_PLANES + self.players) * self._area
        for era in range(w.ERAS):
            self._board(state, state.board(era), seat, era * per_board)
        for row in range(w.MARGIN, w.MARGIN + self.height):
            for cell in range(cell_at(row, w.MARGIN), cell_at(row, w.MARGIN + self.width)):
                ground = state.terms.ground_at(cell, w.SMALL)
                self._seen[w.ERAS * per_board + self._place(cell)] = ground.cards + ground.ecus
        # The tile that awaits its surcharge or must shrink, marked with its kind and board.
        chosen: int = w.ERAS * per_board + self._area
        if waiting is not None:
            code = code_of(waiting)
            self._cover(chosen, cell_in(code), kind_in(code), 1 + era_in(code) * w.KINDS + kind_in(code))
        elif state.asked == w.SHRINK:
            tile = state.board(state.tie_era).tiles[state.tie_slot]
            self._cover(chosen, tile.cell, tile.kind, 1 + state.tie_era * w.KINDS + tile.kind)
        self._numbers(state, seat)
        return seen

    def _board(self, state: State, board: Board, seat: int, first: int) -> None:
        area = self._area
        for slot in range(1, board.slots):
            tile = board.tiles[slot]
            if not tile.domain:
                continue
            self._cover(first + colour_of(tile.kind) * area, tile.cell, tile.kind, state.law.value[tile.kind])
            self._seen[first + CORNER * area + self._place(tile.cell)] = side_of(tile.kind)
            self._cover(first + FRESH * area, tile.cell, tile.kind, tile.turn == state.turn)
            self._cover(first + RUIN * area, tile.cell, tile.kind, tile.ruin != 0)
            for away in range(self.players):
                other = (seat + away) % self.players
                cubes = cubes_of(tile.cubes, other) + (tile.owner == other)
                self._cover(first + (SEAT_PLANES + away) * area, tile.cell, tile.kind, cubes)

    @inline
    def _cover(self, plane: int, cell: int, kind: int, value: int) -> None:
        for down in range(side_of(kind) if value else 0):
            for across in range(side_of(kind)):
                self._seen[plane + self._place(cell) + down * self.width + across] = value

    def _numbers(self, state: State, seat: int) -> None:
        at: int = self._numbers_at
        players, seen = self.players, self._seen
        for place in range(players):
            other = state.order[place]
            away: int = (other - seat + players) % players
            seen[at + away] = min(MOST, state.ecus[other])
            seen[at + players + away] = state.cubes[other]
            seen[at + 2 * players + away] = count_cards(state.hands[other])
            seen[at + 3 * players + away] = place
            seen[at + 4 * players + away] = other == state.seat
            for era in range(w.ERAS):
                seen[at + 5 * players + away * w.ERAS + era] = pawns_on(state, other, era)
                seen[at + 8 * players + away * w.ERAS + era] = board_income(state.board(era), other)
        at += 11 * players
        for third in range(w.COLOURS):
            seen[at + third] = capacity(state, third)
            seen[at + 3 + third] = cards_of(state.hands[seat], third)
            seen[at + 6 + third] = state.discards[third]
            seen[at + 9 + third] = cards_of(state.market, third)
        at += 12
        for kind in range(w.KINDS):
            seen[at + kind] = state.stock[kind]
        at += w.KINDS
        seen[at], seen[at + 1], seen[at + 2] = state.round, state.law.rounds - state.round, state.law.pays[state.round]
        seen[at + 3], seen[at + 4], seen[at + 5] = state.travels, state.terms.travel_cost, state.terms.exchange_cost


@lru_cache(maxsize=16)
def encoder_of(setup: Setup) -> Encoder:
    """Making one takes as long as a thousand steps, so environments share it."""
    return Encoder(setup)
