# compiled
"""Positions as JSON data (rule 10): writing one, and setting up one that a user gave, with every check."""

from collections.abc import Mapping, Sequence
from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    cell_at,
    colour_of,
    cubes_of,
    exposed,
    one_cube,
    raises,
    side_of,
)
from chronosim.engine.board import Board
from chronosim.engine.deck import take_from_pile
from chronosim.engine.notation import LETTERS, parse_cards, parse_cell, spell_cards, spell_cell
from chronosim.engine.order import begin_round, begin_turn, order_of, turn_of
from chronosim.engine.settling import is_tied
from chronosim.engine.state import State
from chronosim.engine.terms import terrain_flags
from chronosim.inputs import InputError
from chronosim.rules import COLOURS, ERAS, KINDS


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
        "ecus": [state.ecus[seat] for seat in range(players)],
        "hands": [spell_cards(state.hands[seat]) for seat in range(players)],
        "pawns": [[ERAS[first], ERAS[second]] for first, second in pawns],
        "buildings": buildings,
    }
    if state.law.market:
        position["market"] = spell_cards(state.market)
    if state.law.turn_order != w.FIXED or state.has_house_order:
        position["order"] = order_of(state)
    return position


def slots_in_order(board: Board) -> list[int]:
    """The slots of a board's buildings, in the reading order of their top-left cells."""
    return [board.at(cell) for cell in range(board.law.end_row * w.ROWS) if board.at(cell)]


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


def impossible(what: str, rule: str) -> InputError:
    return InputError(f"position: {what} (rule {rule})")


@exposed
def count_players(data: object) -> int:
    """Check a position's outline, and say how many play."""
    fields = _fields(data, "it", ("round", "seat", "ecus", "hands", "pawns", "buildings"), ("market", "order"))
    if not isinstance(fields["ecus"], list | tuple) or not 2 <= len(fields["ecus"]) <= w.SEATS:
        raise impossible('"ecus" must list 2 to 5 players', "2.1")
    if not isinstance(fields["buildings"], list | tuple):
        raise impossible('"buildings" must be a list', "10")
    return len(fields["ecus"])


@raises
def load(state: State, data: Mapping[str, Any]) -> None:
    """Set up a position that `count_players` has passed, on a state that is laid out but not dealt."""
    law = state.law
    round_ = _number(data["round"], '"round"', 1, law.rounds, "2.2")
    on_turn = _number(data["seat"], '"seat"', 0, law.players - 1, "2.1")
    for seat in range(law.players):
        state.ecus[seat] = _number(data["ecus"][seat], '"ecus"', 0, w.MOST_ECUS, "3.2")
        pawns = _by_seat(state, data["pawns"], '"pawns"')[seat]
        if not isinstance(pawns, list | tuple) or len(pawns) != 2:
            raise impossible("each player has 2 pawns", "2.1")
        eras = [_name(era, "a pawn's board", ERAS, "1.1") for era in pawns]
        state.pawns[2 * seat], state.pawns[2 * seat + 1] = sorted(eras)
    _load_cards(state, data)
    state.turn = 0
    covered: set[tuple[int, int]] = set()
    for building in data["buildings"]:
        _load_building(
            state, _fields(building, "a building", ("era", "kind", "at"), ("owner", "ruin", "cubes")), covered
        )
    for board in state.might, state.faith:
        _check_hierarchy(board)
    begin_round(state, round_)
    if "order" in data:
        _load_order(state, _by_seat(state, data["order"], '"order"'))
    begin_turn(state, turn_of(state, round_, on_turn), on_turn)


@raises
def _load_cards(state: State, data: Mapping[str, Any]) -> None:
    law = state.law
    for seat, hand in enumerate(_by_seat(state, data["hands"], '"hands"')):
        if not isinstance(hand, str) or set(hand) - set(LETTERS):
            raise impossible(f'the hand of seat {seat} must be text like "MMRC", not {hand!r:.40}', "10")
        if len(hand) > (most := w.MOST_CARDS if law.setup.house else law.hand_size):
            raise impossible(f"seat {seat} holds more than {most} cards", "3.4")
        state.hands[seat] = take_from_pile(state, parse_cards(hand))
    if law.market:
        cards = data.get("market", LETTERS)
        if not isinstance(cards, str) or set(cards) - set(LETTERS) or len(cards) != len(LETTERS):
            raise impossible(f'"market" must be three cards, like "MRC", not {cards!r:.40}', "11.1")
        state.market = take_from_pile(state, parse_cards(cards))
    elif "market" in data:
        raise impossible('it has a "market", but the rules have none', "11.1")
    for colour in range(w.COLOURS):
        if state.pile[colour] < 0:
            holders = "hands and the market" if law.market else "hands"
            raise impossible(
                f"the {holders} hold more than the deck's {law.deck[colour]} {COLOURS[colour]} cards", "1.6"
            )


@raises
def _load_order(state: State, order: list[Any]) -> None:
    """Take a position's order for its round, unless the rules settle it otherwise."""
    law = state.law
    if len({_number(seat, '"order"', 0, law.players - 1, "11.3") for seat in order}) < law.players:
        raise impossible('"order" must name each seat once', "11.3")
    if law.turn_order != w.POOREST_FIRST and not law.setup.house and order != order_of(state):
        raise impossible(f'"order" must be {order_of(state)} in that round', "11.3")
    for place in range(law.players):
        state.order[place] = order[place]


@raises
def _load_building(state: State, fields: Mapping[str, Any], covered: set[tuple[int, int]]) -> None:
    """`covered` gathers the era and cell of all that the position has listed so far."""
    law = state.law
    era = _name(fields["era"], "a building's era", ERAS, "1.1")
    kind = _name(fields["kind"], "a building's kind", KINDS, "1.3")
    cell = parse_cell(fields["at"])
    if cell is None:
        raise impossible(f'"at" must name a cell like "c4", not {fields["at"]!r:.40}', "1.2")
    board, side = state.board(era), side_of(kind)
    name = _name_of(era, kind, cell)
    _check_terrain(state, name, kind, cell)
    for at in [cell + cell_at(down, across) for down in range(side) for across in range(side)]:
        if kind < w.HAMLET and law.land.is_printed(at):  # nor could its echo, which lies on the same cells
            raise impossible(f"{name} covers a printed hamlet", "1.4")
        if (era, at) in covered:
            raise impossible(f"{name} overlaps another", "4.2")
        covered.add((era, at))
    is_printed = side == w.SMALL and law.land.is_printed(cell)
    if era == w.REASON and side == w.SMALL and not is_printed:
        raise impossible(f"{name} can't have got there, since small buildings never echo", "6.1")

    owned, ruinable = kind < w.HAMLET and era != w.REASON, kind < w.HAMLET and era == w.REASON
    if ("owner" in fields) != owned:
        raise impossible(f"{name} {'needs an' if owned else 'can have no'} owner", "1.5")
    owner = _number(fields["owner"], f"the owner of {name}", 0, law.players - 1, "1.5") if owned else w.NONE
    ruin = fields.get("ruin", False)
    if ("ruin" in fields) != ruinable or not isinstance(ruin, bool):
        raise impossible(f'{name} needs "ruin": true or false' if ruinable else f"{name} can't be a ruin", "6.1")
    if not is_printed:
        if not state.stock[kind]:
            raise impossible(f"it uses more {KINDS[kind]} tiles than the {law.stock[kind]} of the stock", "1.3")
        state.place(board, kind, cell, owner)

    cubes: Long = 0
    counts = _by_seat(state, fields.get("cubes", [0] * law.players), f"the cubes on {name}")
    for seat in range(law.players):
        count = _number(counts[seat], f"the cubes on {name}", 0, law.setup["cubes"], "1.5")
        cubes += count * one_cube(seat)
        state.cubes[seat] -= count
    room, rule = (law.renovation[side] - 1 if ruin else 0, "4.6") if ruinable else (law.value[kind], "4.5")
    if era != w.REASON:
        room, rule = 0, "1.5"
    if sum(counts) > room:
        raise impossible(f'{name} has room for {room} "cubes", not {sum(counts)}', rule)
    for seat in range(law.players):
        if state.cubes[seat] < 0:
            raise impossible(f"seat {seat} uses more than a player's {law.setup['cubes']} cubes", "1.5")
    board.restate(board.at(cell), cubes, ruin)


@raises
def _check_terrain(state: State, name: str, kind: int, cell: int) -> None:
    """A military or religious building may have been downsized from any larger one of its colour."""
    terrain = state.law.land.terrain(cell, side_of(kind))
    if not terrain:
        raise impossible(f"{name} does not lie on the map", "1.2")
    for origin in range(kind, 3 * colour_of(kind) + 3 if kind < w.HAMLET else kind + 1):
        terrain &= state.terms.barred[origin]
    for barred, flag in terrain_flags(state.law.setup).items():
        if terrain & flag:
            raise impossible(f"{name} covers {barred}", "5.1" if flag == w.RIVER else "11.4")


@raises
def _check_hierarchy(board: Board) -> None:
    for slot in range(1, board.slots):
        if is_tied(board, slot):
            name = _name_of(board.era, board.tiles[slot].kind, board.tiles[slot].cell)
            raise impossible(f"{name} shares the highest value in its domain", "5.4")


def _name_of(era: int, kind: int, cell: int) -> str:
    return f"the {KINDS[kind]} at {spell_cell(cell)} on {ERAS[era].title()}"


def _fields(data: object, what: str, required: Sequence[str], optional: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise impossible(f"{what} must be an object with the keys {', '.join(required)}", "10")
    for key in data:
        if key not in required and key not in optional:
            raise impossible(f"{what} has the unknown key {key!r:.40}; use {', '.join([*required, *optional])}", "10")
    for key in required:
        if key not in data:
            raise impossible(f'{what} lacks "{key}"', "10")
    return data


@raises
def _number(value: object, what: str, low: int, high: int, rule: str) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise impossible(f"{what} must be a whole number from {low} to {high}", rule)
    return value


@raises
def _name(value: object, what: str, names: Sequence[str], rule: str) -> int:
    if not isinstance(value, str) or value not in names:
        raise impossible(f"{what} must be one of {', '.join(names)}, not {value!r:.40}", rule)
    return names.index(value)


def _by_seat(state: State, values: object, what: str) -> list[Any]:
    if not isinstance(values, list | tuple) or len(values) != state.law.players:
        raise impossible(f"{what} must have one entry for each of the {state.law.players} seats", "10")
    return list(values)
