# compiled
"""Between a state and plain data: its position, parts of that, or the whole of it for pickling."""

from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import cards_of, cell_at, cubes_of, has_bit, lowest_bit, raises
from chronosim.engine.board import Board
from chronosim.engine.income import board_income, collectors, takings
from chronosim.engine.notation import spell_cards, spell_cell
from chronosim.engine.order import begin_round, begin_turn, turn_of
from chronosim.engine.position import Position, impossible
from chronosim.engine.settling import is_tied, may_give_way
from chronosim.engine.state import State
from chronosim.engine.terms import amended
from chronosim.inputs import InputError, wrong_type
from chronosim.rules import ERAS, KINDS, Named


@raises
def load(state: State, position: Position) -> None:
    """Set up a checked position on a state that is laid out but not dealt."""
    for seat in range(state.law.players):
        state.ecus[seat] = position.ecus[seat]
        state.hands[seat] = position.hands[seat]
        state.pawns[2 * seat] = position.pawns[2 * seat]
        state.pawns[2 * seat + 1] = position.pawns[2 * seat + 1]
        for colour in range(w.COLOURS):
            state.pile[colour] -= cards_of(state.hands[seat], colour)
    state.market = position.market
    for colour in range(w.COLOURS):
        state.pile[colour] -= cards_of(state.market, colour)
    state.turn = 0
    for building in position.buildings:
        board = state.board(building.era)
        if not building.printed:
            state.place(board, building.kind, building.cell, building.owner)
        board.restate(board.at(building.cell), building.packed_cubes(), building.ruin)
        for seat in range(state.law.players):
            state.cubes[seat] -= building.cubes[seat]
    begin_round(state, position.round)
    if position.order is not None:
        set_order(state, position.order)
    begin_turn(state, turn_of(state, position.round, position.seat), position.seat)
    for era in range(w.REASON):
        board = state.board(era)
        for slot in range(1, board.slots):
            if is_tied(board, slot):
                name = "the {kind} at {at} on {}".format(ERAS[era].title(), **describe(board, slot))
                raise impossible(f"{name} shares the highest value in its domain", "5.4")


@raises
def set_order(state: State, order: list[int]) -> None:
    """Take a position's order for its round, unless the rules settle it otherwise."""
    law = state.law
    if law.turn_order != w.POOREST_FIRST and not law.setup.house and order != order_of(state):
        raise impossible(f'"order" must be {order_of(state)} in that round', "11.3")
    for place in range(law.players):
        state.order[place] = order[place]


def order_of(state: State) -> list[int]:
    return [state.order[place] for place in range(state.law.players)]


def ecus_of(state: State) -> list[int]:
    return [state.ecus[seat] for seat in range(state.law.players)]


def winners_of(state: State) -> list[int]:
    return seats_among(state.winners)


def seats_among(bits: int) -> list[int]:
    return [seat for seat in range(w.SEATS) if has_bit(bits, seat)]


@raises
def era_named(era: object) -> int:
    if not isinstance(era, str):
        raise wrong_type("a board's name", "text", era)
    if era not in ERAS:
        raise InputError(f"there is no board {era!r}; use {', '.join(ERAS)} (rule 1.1)")
    return ERAS.index(era)


def incomes_on(state: State, era: int) -> list[int]:
    return [board_income(state.board(era), seat) for seat in range(state.law.players)]


def domains_of(state: State, era: int) -> list[Named[Any]]:
    """In the reading order of their first buildings. A printed hamlet that stands alone is a domain too."""
    board = state.board(era)
    buildings: dict[int, list[dict[str, Any]]] = {}
    slot: int
    for slot in slots_in_order(board):
        buildings.setdefault(board.tiles[slot].domain, []).append(describe(board, slot))
    domains = []
    home: int
    for home in buildings:
        seats = seats_among(collectors(board, home))
        leader = seats[0] if len(seats) == 1 else None
        domains.append(
            Named({"buildings": buildings[home], "leader": leader, "collectors": seats, "income": takings(board, home)})
        )
    return domains


def slots_in_order(board: Board) -> list[int]:
    """The slots of a board's buildings, in the reading order of their top-left cells."""
    slots = []
    for row in range(w.MARGIN, board.law.end_row):
        bits = board.taken[row]
        while bits:
            slot = board.at(cell_at(row, lowest_bit(bits)))
            bits &= bits - 1
            if slot:
                slots.append(slot)
    return slots


def describe(board: Board, slot: int) -> dict[str, Any]:
    tile = board.tiles[slot]
    building: dict[str, Any] = {"era": ERAS[board.era], "kind": KINDS[tile.kind], "at": spell_cell(tile.cell)}
    if tile.owner != w.NONE:
        building["owner"] = tile.owner
    elif tile.kind < w.HAMLET:
        building["ruin"] = tile.ruin != 0
    if tile.cubes:
        building["cubes"] = [cubes_of(tile.cubes, seat) for seat in range(board.law.players)]
    return building


def position_of(state: State) -> dict[str, Any]:
    buildings = []
    slot: int
    for era in range(w.ERAS):
        board = state.board(era)
        for slot in slots_in_order(board):
            if board.tiles[slot].cubes or not board.tiles[slot].printed:
                buildings.append(describe(board, slot))
    players = state.law.players
    pawns = [sorted([state.pawns[2 * seat], state.pawns[2 * seat + 1]]) for seat in range(players)]
    position = {
        "round": state.round,
        "seat": state.seat,
        "ecus": ecus_of(state),
        "hands": [spell_cards(state.hands[seat]) for seat in range(players)],
        "pawns": [[ERAS[first], ERAS[second]] for first, second in pawns],
        "buildings": buildings,
    }
    if state.law.market:
        position["market"] = spell_cards(state.market)
    if state.law.turn_order != w.FIXED or state.has_house_order:
        position["order"] = order_of(state)
    return position


def giving_way(state: State) -> list[dict[str, Any]]:
    """The buildings to choose from, or the one that shrinks."""
    board = state.board(state.tie_era)
    if state.asked != w.CHOOSE:
        return [describe(board, state.tie_slot)] if state.asked == w.SHRINK else []
    return [describe(board, slot) for slot in slots_in_order(board) if may_give_way(state, slot)]


def pack(state: State) -> dict[str, Any]:
    """The whole state, in mid-turn too, and the same whether the core is compiled or not."""
    tiles = []
    for era in range(w.ERAS):
        board = state.board(era)
        for slot in range(1, board.slots):
            tile = board.tiles[slot]
            if tile.domain:
                tiles.append((era, tile.kind, tile.cell, tile.owner, tile.turn, tile.cubes, tile.ruin, tile.power))
    return {
        "tiles": tiles,
        "ecus": state.ecus,
        "hands": state.hands,
        "cubes": state.cubes,
        "pawns": state.pawns,
        "stock": state.stock,
        "pile": state.pile,
        "discards": state.discards,
        "deck_key": state.deck_key,
        "market": state.market,
        "order": state.order,
        "house_order": state.house_order,
        "has_house_order": state.has_house_order,
        "terms": (state.terms.setup, state.terms.forbidden) if state.terms.key else None,
        "winners": state.winners,
        "rewarded": state.rewarded,
        "turn": (state.turn, state.seat, state.opening, state.travels, state.played, state.splits),
        "tie": (state.asked, state.actor, state.tie_era, state.board(state.tie_era).tiles[state.tie_slot].cell),
    }


@raises
def unpack(state: State, packed: dict[str, Any]) -> None:
    """Fill a blank state."""
    for era, kind, cell, owner, turn, cubes, ruin, power in packed["tiles"]:
        board = state.board(era)
        slot = board.put(kind, cell, owner, turn)
        board.restate(slot, cubes, ruin)
        board.tiles[slot].power = power
    state.ecus = packed["ecus"]
    state.hands = packed["hands"]
    state.cubes = packed["cubes"]
    state.pawns = packed["pawns"]
    state.stock = packed["stock"]
    state.pile = packed["pile"]
    state.discards = packed["discards"]
    state.deck_key = packed["deck_key"]
    state.winners = packed["winners"]
    state.rewarded = packed["rewarded"]
    begin_turn(state, packed["turn"][0], packed["turn"][1])
    state.opening, state.travels, state.played, state.splits = packed["turn"][2:]
    state.market = packed["market"]
    state.order = packed["order"]
    state.house_order = packed["house_order"]
    state.has_house_order = packed["has_house_order"]
    if packed["terms"]:
        state.terms = amended(*packed["terms"])
    state.asked, state.actor, state.tie_era, cell = packed["tie"]
    state.tie_slot = state.board(state.tie_era).at(cell)
