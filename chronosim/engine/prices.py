# compiled
"""What one action takes from its player, on the terms of the turn."""

from chronosim.engine import words as w
from chronosim.engine.bits import cell_in, colour_of, era_in, kind_in, lays_tile, side_of, struct, verb_in
from chronosim.engine.placement import upgraded
from chronosim.engine.state import State
from chronosim.engine.terms import Ground, one_card_offer, tile_offer


@struct
class Price:
    cards: int = 0  # of the building's colour, packed
    surcharge_cards: int = 0  # how many more, of any colours
    ecus: int = 0


def offer_for(state: State, action: int) -> int:
    """Which of the turn's offers a card action takes up, or NONE if there is no building for it to act on."""
    era, cell, kind = era_in(action), cell_in(action), kind_in(action)
    if verb_in(action) == w.BUILD:
        return tile_offer(era, kind, w.NONE)
    board = state.board(era)
    if verb_in(action) != w.UPGRADE:
        return one_card_offer(era, colour_of(board.tiles[board.grid[cell]].kind)) if board.at(cell) else w.NONE
    old = upgraded(board, cell, side_of(kind))
    old_kind = board.tiles[old].kind
    return tile_offer(era, kind, old_kind) if old and 0 < kind - old_kind < side_of(kind) else w.NONE


def price_of(state: State, action: int) -> Price:
    terms, verb = state.terms, verb_in(action)
    if not w.BUILD <= verb <= w.RENOVATE:
        return Price(0, 0, terms.exchange_cost if verb == w.EXCHANGE else terms.travel_cost if verb == w.TRAVEL else 0)
    offer = terms.offers[offer_for(state, action)]
    ground = terms.ground_at(cell_in(action), side_of(kind_in(action))) if lays_tile(action) else Ground(0, 0)
    return Price(offer.cards << 4 * offer.colour, ground.cards, offer.ecus + ground.ecus)


def can_exchange(state: State) -> bool:
    terms = state.terms
    return state.opening == w.MAY_EXCHANGE and terms.may_exchange and state.ecus[state.seat] >= terms.exchange_cost
