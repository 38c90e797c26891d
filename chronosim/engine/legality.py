# compiled
"""Why an action is not legal, in the words of the rule that forbids it."""

from chronosim.engine import words as w
from chronosim.engine.bits import (
    cards_in,
    cards_of,
    cell_in,
    colour_of,
    column_of,
    count_cards,
    count_cubes,
    era_in,
    has_bit,
    kind_in,
    lays_tile,
    one_card,
    row_of,
    side_of,
    taken_in,
    verb_in,
)
from chronosim.engine.deck import holds
from chronosim.engine.market import can_swap, givable
from chronosim.engine.notation import parts
from chronosim.engine.pawns import capacity, pawns_on
from chronosim.engine.placement import home_of, is_clear, upgraded, would_tie
from chronosim.engine.prices import offer_for, price_of
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.terms import terrain_flags


def objection(state: State, action: int) -> str | None:
    """None if the action is legal. It is safe on any action that the notation can spell."""
    verb = verb_in(action)
    if state.winners:
        return "the game is over (rule 2.2)"
    if state.asked != w.NONE or verb == w.CHOOSE or verb == w.SHRINK:
        return against_settling(state, verb, era_in(action), cell_in(action))
    if verb == w.END:
        if cards_in(action) and not state.law.keep_cards:
            return "cards are kept only under readings.keep_cards (rule 3.4)"
        return None if holds(state.hands[state.seat], cards_in(action)) else "the hand lacks those cards (rule 3.4)"
    if state.terms.forbidden and (reason := against_forbidden(state, action)):
        return reason
    if verb == w.SWAP:
        return against_swap(state, action)
    if verb == w.EXCHANGE:
        return against_exchange(state, cards_in(action))
    if verb == w.TRAVEL:
        return against_travel(state, era_in(action), kind_in(action))
    if lays_tile(action):
        return against_tile(state, action)
    return against_one_card(state, action)


def against_settling(state: State, verb: int, era: int, cell: int) -> str | None:
    if state.asked == w.NONE:
        return "no tie is being settled (rule 7)"
    if verb != state.asked:
        if state.asked == w.CHOOSE:
            return "the player must first choose which tied building gives way (rule 7.3)"
        return "its owner must first say where the downsized building shrinks to (rule 7.4)"
    answers = Sites()
    answers.to_settle(state)
    if era == state.tie_era and has_bit(answers.rows[row_of(cell)], column_of(cell)):
        return None
    if verb == w.CHOOSE:
        return "no building there may give way in this tie (rule 7.3)"
    return "the smaller tile must lie wholly inside the old one (rule 7.4)"


def against_forbidden(state: State, action: int) -> str | None:
    named = parts(action)
    terrain = state.law.land.under_tile(action)
    covered = [name for name, flag in terrain_flags(state.terms.setup).items() if terrain & flag]
    for name in (named.verb, named.era, named.kind, *covered):
        if name in state.terms.forbidden:
            return f'a house rule forbids "{name}" in this turn'
    return None


def against_swap(state: State, action: int) -> str | None:
    if not state.law.market:
        return "there is no market (rule 11.1)"
    if not can_swap(state):
        return "the market is used once in a turn, before any action but an exchange (rule 11.1)"
    if not holds(state.market, taken_in(action)):
        return "the market lacks those cards (rule 11.1)"
    if count_cards(cards_in(action)) != count_cards(taken_in(action)):
        return "a swap lays down as many cards as it takes (rule 11.1)"
    if not holds(givable(state.hands[state.seat], kind_in(action)), cards_in(action)):
        return "a swap lays down cards from the hand, and none of the colour taken (rule 11.1)"
    return None


def against_exchange(state: State, cards: int) -> str | None:
    if state.opening != w.MAY_EXCHANGE:
        return "an exchange must be the first action of the turn (rule 3.1)"
    if not cards or not holds(state.hands[state.seat], cards):
        return "an exchange discards one or more cards from the hand (rule 3.1)"
    if state.ecus[state.seat] < state.terms.exchange_cost:
        return "the player has too few écus for an exchange (rules 3.1 and 3.2)"
    return None


def against_travel(state: State, origin: int, destination: int) -> str | None:
    if origin == destination:
        return "a pawn travels to another board (rule 4.1)"
    if not pawns_on(state, state.seat, origin):
        return "the player has no pawn on that board (rule 4.1)"
    if state.travels >= state.terms.most_travels:
        return f"a turn allows {state.terms.most_travels} travels (rule 4.1)"
    if state.ecus[state.seat] < state.terms.travel_cost:
        return "the player has too few écus to travel (rules 4.1 and 3.2)"
    return None


def against_tile(state: State, action: int) -> str | None:
    era, kind, cell = era_in(action), kind_in(action), cell_in(action)
    board, side = state.board(era), side_of(kind)
    rule = "4.2" if verb_in(action) == w.BUILD else "4.3"
    if era == w.REASON:
        return f"nothing is built or upgraded on Reason (rule {rule})"
    terrain = board.land.terrain(cell, side)
    if not terrain:
        return f"the tile does not lie on the map (rules 1.2 and {rule})"
    if not state.stock[kind]:
        return f"the stock has no such tile (rule {rule})"
    old = 0
    if verb_in(action) == w.UPGRADE:
        old = upgraded(board, cell, side)
        if not old:
            return "the new tile must cover all of one building, and otherwise only empty cells (rule 4.3)"
        tile = board.tiles[old]
        if colour_of(tile.kind) != colour_of(kind) or tile.kind >= kind:
            return "the new tile must be a larger one of the same colour (rule 4.3)"
        if tile.owner != w.NONE and tile.owner != state.seat:
            return "that building is another player's (rule 4.3)"
        if tile.turn == state.turn:
            return "a tile put on a board during this turn cannot be upgraded (rule 4.3)"
    elif not is_clear(board, cell, side, 0):
        return "the cells are not all empty (rule 4.2)"
    elif kind < w.HAMLET and not state.cubes[state.seat]:
        return "the player has no free cube (rule 4.2)"
    if terrain & state.terms.barred[kind] & w.RIVER:
        return "only a town or a city may cover river (rule 5.1)"
    if terrain & state.terms.barred[kind]:
        return "that kind of building may not cover the terrain there (rule 11.4)"
    if kind < w.HAMLET:
        home = home_of(board, cell, side, old)
        if home == w.NONE:
            return "only a civil building may join domains (rule 5.3)"
        if would_tie(board, kind, cell, old, home):
            return "it would share the highest value of its colour in its domain (rule 5.4)"
    value, price = state.terms.offers[offer_for(state, action)].cards, price_of(state, action)
    surcharge, named, hand = price.surcharge_cards, cards_in(action), state.hands[state.seat]
    if state.terms.in_ecus and named:
        return "surcharges are paid in écus, so the action names no cards (rule 11.2)"
    if price.ecus > state.ecus[state.seat]:
        return f"the surcharge there is {price.ecus} écus, and the player has fewer (rule 11.2)"
    if count_cards(named) != surcharge:
        return f"the surcharge there is {surcharge}, and it names {count_cards(named)} cards (rule 5.1)"
    if cards_of(hand, colour_of(kind)) < value:
        return f"it takes {value} of its colour's cards, and the hand has fewer (rule {rule})"
    if not holds(hand - value * one_card(colour_of(kind)), named):
        return "the hand lacks those surcharge cards (rule 5.1)"
    return against_pawns(state, era, value + surcharge)


def against_one_card(state: State, action: int) -> str | None:
    """Demolish, populate or renovate."""
    verb, era, cell = verb_in(action), era_in(action), cell_in(action)
    board = state.board(era)
    rule = "4.4" if verb == w.DEMOLISH else "4.5" if verb == w.POPULATE else "4.6"
    if not board.at(cell):
        return f"no building has its top-left cell there (rule {rule})"
    tile = board.tiles[board.at(cell)]
    if verb == w.DEMOLISH:
        if era == w.REASON:
            return "nothing is demolished on Reason (rule 4.4)"
        if side_of(tile.kind) != w.SMALL or tile.printed:
            return "only a small building can be demolished, and no printed hamlet (rule 4.4)"
        if state.ecus[state.seat] < price_of(state, action).ecus:
            return "the player has too few écus to demolish (rules 4.4 and 3.2)"
    elif verb == w.POPULATE and (tile.kind < w.HAMLET or count_cubes(tile.cubes) >= state.law.value[tile.kind]):
        return "only a civil building with fewer cubes than its value can be populated (rule 4.5)"
    elif verb == w.RENOVATE and not tile.ruin:
        return "that building is not a ruin (rule 4.6)"
    elif not state.cubes[state.seat]:
        return f"the player has no free cube (rule {rule})"
    if not cards_of(state.hands[state.seat], colour_of(tile.kind)):
        return f"the hand has no card of the building's colour (rule {rule})"
    return against_pawns(state, era, 1)


def against_pawns(state: State, era: int, cards: int) -> str | None:
    if not pawns_on(state, state.seat, era):
        return "the player has no pawn on that board (rule 3.3)"
    if capacity(state, era) < cards:
        return f"it takes {cards}, and the pawns there can play {capacity(state, era)} more cards (rule 3.3)"
    return None
