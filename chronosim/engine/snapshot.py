# compiled
"""A whole state as plain data, for pickling. It holds in mid-turn too, and whether the core is compiled or not."""

from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import raises
from chronosim.engine.order import begin_turn
from chronosim.engine.state import State
from chronosim.engine.terms import amended


def pack(state: State) -> dict[str, Any]:
    tiles = []
    for era in range(w.ERAS):
        board = state.board(era)
        for slot in range(1, board.slots):
            tile = board.tiles[slot]
            if tile.domain:
                tiles.append((era, tile.kind, tile.cell, tile.owner, tile.turn, tile.cubes, tile.ruin, tile.power))
    return {
        "tiles": tiles,
        "turn": (state.turn, state.seat),
        "played": (state.opening, state.travels, state.played, state.splits, state.rewarded),
        "game": (state.market, state.deck_key, state.has_house_order, state.winners),
        "ecus": state.ecus,
        "hands": state.hands,
        "cubes": state.cubes,
        "pawns": state.pawns,
        "stock": state.stock,
        "pile": state.pile,
        "discards": state.discards,
        "order": state.order,
        "house_order": state.house_order,
        "terms": (state.terms.setup, state.terms.forbidden) if state.terms.key else None,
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
    begin_turn(state, packed["turn"][0], packed["turn"][1])
    state.opening, state.travels, state.played, state.splits, state.rewarded = packed["played"]
    state.market, state.deck_key, state.has_house_order, state.winners = packed["game"]
    state.ecus = packed["ecus"]
    state.hands = packed["hands"]
    state.cubes = packed["cubes"]
    state.pawns = packed["pawns"]
    state.stock = packed["stock"]
    state.pile = packed["pile"]
    state.discards = packed["discards"]
    state.order = packed["order"]
    state.house_order = packed["house_order"]
    if packed["terms"]:
        state.terms = amended(*packed["terms"])
    state.asked, state.actor, state.tie_era, cell = packed["tie"]
    state.tie_slot = state.board(state.tie_era).at(cell)
