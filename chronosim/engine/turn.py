# compiled
"""Carrying out actions (rules 2 to 4). Nothing here checks legality: `legality` does that first."""

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    blend,
    cards_in,
    cell_in,
    colour_of,
    count_cards,
    count_cubes,
    encode,
    era_in,
    kind_in,
    one_cube,
    raises,
    side_of,
    verb_in,
)
from chronosim.engine.deck import discard, draw, take_from_pile
from chronosim.engine.echo import echo
from chronosim.engine.income import collect
from chronosim.engine.market import swap
from chronosim.engine.order import begin_turn, pass_turn, seat_on
from chronosim.engine.pawns import play_through_pawns, travel
from chronosim.engine.placement import home_of, upgraded
from chronosim.engine.prices import price_of
from chronosim.engine.rewards import after_action, before_action
from chronosim.engine.settling import begin_settling, choose, note_powers, shrink
from chronosim.engine.state import State
from chronosim.engine.terms import one_card_offer, tile_offer


@raises
def lay_out(state: State, seed: Long) -> None:
    """Fill a blank state with the material of rule 1, before any card is dealt."""
    law = state.law
    state.deck_key = blend(seed, 0)
    for kind in range(w.KINDS):
        state.stock[kind] = law.stock[kind]
    for colour in range(w.COLOURS):
        state.pile[colour] = law.deck[colour]
    for seat in range(law.players):
        state.ecus[seat] = law.setup["start_ecus"][seat]
        state.cubes[seat] = law.setup["cubes"]
    for era in range(w.ERAS):
        state.board(era).uncover(w.MARGIN, law.end_row)


def deal(state: State) -> None:
    state.market = take_from_pile(state, w.ONE_OF_EACH if state.law.market else 0)
    for seat in range(state.law.players):
        draw(state, seat, state.law.hand_size, -1 - seat)
    begin_turn(state, 1, seat_on(state, 1))


def perform(state: State, action: int) -> None:
    verb = verb_in(action)
    if verb == w.END:
        end_turn(state, cards_in(action))
        pass_turn(state)
        return
    state.opening = w.MAY_SWAP if verb == w.EXCHANGE else w.ACTING
    if verb == w.TRAVEL:
        travel(state, era_in(action), kind_in(action))
    elif w.BUILD <= verb <= w.RENOVATE:
        cards = price_of(state, action).cards + cards_in(action)
        play_through_pawns(state, era_in(action), count_cards(cards))
        discard(state, cards)
        take_effect(state, action)
    else:
        before_action(state, action)
        if verb == w.EXCHANGE:
            exchange(state, cards_in(action))
        elif verb == w.SWAP:
            swap(state, action)
        elif verb == w.CHOOSE:
            choose(state, cell_in(action))
        else:
            shrink(state, cell_in(action))
        after_action(state, action)


def exchange(state: State, cards: int) -> None:
    """Rule 3.1."""
    state.pay(state.seat, -state.terms.exchange_cost, w.FOR_EXCHANGE)
    discard(state, cards)
    draw(state, state.seat, count_cards(cards), 2 * state.turn)


def take_effect(state: State, action: int) -> None:
    """Carry out a card action without spending its cards, so that it can also be tried for an unknown hand."""
    verb, era, cell = verb_in(action), era_in(action), cell_in(action)
    before_action(state, action)
    if verb == w.DEMOLISH:
        state.tally[w.DEMOLITION] += 1
        board = state.board(era)
        state.pay(state.seat, -price_of(state, action).ecus, w.FOR_DEMOLITION)
        note_powers(state, board)
        state.remove(board, board.grid[cell])
    elif era == w.REASON:
        add_cube(state, state.reason.grid[cell])
    else:
        construct(state, era, kind_in(action), cell, verb == w.UPGRADE)
    if state.shaken:
        begin_settling(state)
    after_action(state, action)


def construct(state: State, era: int, kind: int, cell: int, upgrading: bool) -> None:
    """Build or upgrade (rules 4.2 and 4.3)."""
    board = state.board(era)
    old = upgraded(board, cell, side_of(kind)) if upgrading else 0
    old_kind: int = board.tiles[old].kind if old else w.NONE
    old_cell = board.tiles[old].cell
    if kind >= w.HAMLET and home_of(board, cell, side_of(kind), old) == w.NONE:
        note_powers(state, board)
        state.note(w.JOIN, era, kind, cell)
    if old:
        state.enlarge(board, old, kind, cell)
    else:
        state.place(board, kind, cell, state.seat)
    if state.terms.in_ecus:
        state.pay(state.seat, -state.terms.ground_at(cell, side_of(kind)).ecus, w.FOR_TERRAIN)
    state.pay(state.seat, state.terms.offers[tile_offer(era, kind, old_kind)].bonus, w.BONUS)
    echo(state, era, kind, cell, old_kind, old_cell)


def add_cube(state: State, slot: int) -> None:
    """Populate or renovate (rules 4.5 and 4.6)."""
    tile = state.reason.tiles[slot]
    cubes = tile.cubes + one_cube(state.seat)
    state.cubes[state.seat] -= 1
    if tile.ruin and count_cubes(cubes) >= state.law.renovation[side_of(tile.kind)]:
        state.note(w.RENOVATED, w.REASON, tile.kind, tile.cell)
        state.pay(state.seat, state.terms.offers[one_card_offer(w.REASON, colour_of(tile.kind))].bonus, w.BONUS)
        state.return_cubes(cubes)
        state.reason.restate(slot, 0, 0)
    else:
        state.reason.restate(slot, cubes, tile.ruin)


def end_turn(state: State, kept: int) -> None:
    """Rule 3.4."""
    collect(state)
    discard(state, state.hands[state.seat] - kept)
    draw(state, state.seat, state.law.hand_size - count_cards(kept), 2 * state.turn + 1)
    if state.foresight is not None:
        state.foresight.after_action(state, encode(w.END, 0, 0, 0, kept))
