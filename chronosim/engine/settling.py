# compiled
"""Settling ties for highest (rule 7)."""

from chronosim.engine import words as w
from chronosim.engine.bits import colour_of, side_of
from chronosim.engine.board import Board
from chronosim.engine.state import State


def twin_of(board: Board, kind: int, cell: int, owner: int) -> int:
    """The slot of a building's twin on this later board, or 0 (rule 6.2)."""
    slot = board.at(cell)
    tile = board.tiles[slot]
    return slot if tile.kind == kind and (tile.owner == w.NONE or tile.owner == owner) else 0


def note_powers(state: State, board: Board) -> None:
    """Before a change that may cause ties, give each building the power of its domain (rule 7.1)."""
    state.shaken = True
    board.changed = True
    for slot in range(1, board.slots):
        tile = board.tiles[slot]
        if tile.kind < w.HAMLET:
            colour = board.era if state.law.power_by_era else colour_of(tile.kind)
            board.tiles[slot].power = board.domains[tile.domain].power[colour]


def is_tied(board: Board, slot: int) -> bool:
    tile = board.tiles[slot]
    if not tile.domain or tile.kind >= w.HAMLET:
        return False
    colour = colour_of(tile.kind)
    if not board.domains[tile.domain].tied >> colour & 1:
        return False
    return tile.kind == board.tiles[board.domains[tile.domain].top[colour]].kind


def ties_on(board: Board) -> int:
    """A bit for each colour that is tied somewhere on the board."""
    tied = 0
    for home in range(1, board.domain_count):
        tied |= board.domains[home].tied
    return tied


def begin_settling(state: State) -> None:
    """Once an action and its echoes are placed, only the buildings now tied keep their power."""
    state.shaken = False
    if not ties_on(state.might) and not ties_on(state.faith):
        return
    for era in range(w.REASON):
        board = state.board(era)
        board.changed = True
        for slot in range(1, board.slots):
            if board.tiles[slot].power and not is_tied(board, slot):
                board.tiles[slot].power = 0
    settle(state)


def settle(state: State) -> None:
    """Go through the ties until none is left, or somebody has to decide."""
    state.asked = w.NONE
    state.actor = state.seat
    while state.asked == w.NONE and find_tie(state):
        board = state.board(state.tie_era)
        slot = board.domains[board.tiles[state.tie_slot].domain].first
        remaining = 0
        while slot:
            remaining += may_give_way(state, slot)
            slot = board.tiles[slot].next
        if remaining > 1:
            state.asked = w.CHOOSE
        else:
            give_way(state, state.tie_slot)


def find_tie(state: State) -> bool:
    """Point the state at a building that may give way in the next tie (rules 7.2 and 7.3)."""
    for era in range(w.REASON):
        board = state.board(era)
        tied = ties_on(board)
        if tied:
            colour = era if tied >> era & 1 else 1 - era  # a board's own colour goes first
            state.tie_era = era
            state.tie_slot = weakest(state, board, first_tied(board, colour))
            return True
    return False


def first_tied(board: Board, colour: int) -> int:
    first = 0
    for home in range(1, board.domain_count):
        slot = board.domains[home].first if board.domains[home].tied >> colour & 1 else 0
        while slot:
            tile = board.tiles[slot]
            highest: bool = tile.kind == board.tiles[board.domains[home].top[colour]].kind
            if highest and (not first or tile.cell < board.tiles[first].cell):
                first = slot
            slot = tile.next
    return first


def standing(state: State, board: Board, slot: int) -> int:
    """The lowest standing gives way. Power counts first, and among equals the player on turn stands lower."""
    return 2 * board.tiles[slot].power + (board.tiles[slot].owner != state.seat)


def weakest(state: State, board: Board, tied: int) -> int:
    slot = board.domains[board.tiles[tied].domain].first
    while slot:
        same_kind: bool = board.tiles[slot].kind == board.tiles[tied].kind
        if same_kind and standing(state, board, slot) < standing(state, board, tied):
            tied = slot
        slot = board.tiles[slot].next
    return tied


def may_give_way(state: State, slot: int) -> bool:
    """Is this building among those that rule 7.3 leaves of the tie being settled?"""
    board = state.board(state.tie_era)
    tile, tied = board.tiles[slot], board.tiles[state.tie_slot]
    if tile.domain != tied.domain or tile.kind != tied.kind:
        return False
    return standing(state, board, slot) == standing(state, board, state.tie_slot)


def smaller_kind(state: State, kind: int) -> int:
    """The next smaller tile of this colour that the stock has, or NONE."""
    for smaller in range(kind - 1, kind - side_of(kind), -1):
        if state.stock[smaller]:
            return smaller
    return w.NONE


def give_way(state: State, slot: int) -> None:
    """Ask the building's owner where it shrinks to, or remove it if there is no smaller tile (rule 7.4)."""
    tile = state.board(state.tie_era).tiles[slot]
    state.tie_slot = slot
    if smaller_kind(state, tile.kind) == w.NONE:
        downsize(state, 0)
    else:
        state.asked = w.SHRINK
        state.actor = tile.owner


def choose(state: State, cell: int) -> None:
    state.asked = w.NONE
    give_way(state, state.board(state.tie_era).at(cell))
    if state.asked == w.NONE:
        settle(state)


def shrink(state: State, cell: int) -> None:
    downsize(state, cell)
    settle(state)


def downsize(state: State, to_cell: int) -> None:
    """Replace the building that gives way, and pass that on to its twins (rules 7.4 and 7.5)."""
    board = state.board(state.tie_era)
    slot = state.tie_slot
    kind, cell, owner = board.tiles[slot].kind, board.tiles[slot].cell, board.tiles[slot].owner
    smaller = smaller_kind(state, kind)
    state.note(w.DOWNSIZING, board.era, kind, cell)
    state.remove(board, slot)
    if smaller != w.NONE:
        state.place(board, smaller, to_cell, owner)
    if side_of(kind) == w.SMALL:
        return
    for later in range(state.tie_era + 1, state.horizon):
        board = state.board(later)
        twin = twin_of(board, kind, cell, owner)
        if not twin:
            return
        state.remove(board, twin)
        if smaller != w.NONE and side_of(smaller) == w.MEDIUM and state.stock[smaller]:
            state.place(board, smaller, to_cell, owner)
            state.note(w.FOLLOWED, later, smaller, to_cell)
        else:
            state.note(w.REMOVED, later, kind, cell)
