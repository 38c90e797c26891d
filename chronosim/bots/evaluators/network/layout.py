# compiled
"""The free land around each domain of a board, as rows of bits. The network's inputs are read from it."""

from chronosim.engine import words as w
from chronosim.engine.bits import Long, column_of, records, row_of, side_of, span, struct, zeros
from chronosim.engine.board import Board
from chronosim.engine.sites import upgrade_sites
from chronosim.engine.terms import Terms, rows_of

SPAN = w.ROWS + w.LARGE  # rows, with room to read past the last
AROUND = w.SIDES * w.ROWS
TOWN = w.HAMLET + 1
FAIR, CHEAP = 1, 2


class Prices:
    """Where each kind is `cheap`, with no surcharge to speak of, and where it is at least `fair`, with a small one."""

    def __init__(self) -> None:
        self.cheap, self.fair = zeros(w.KINDS * w.ROWS), zeros(w.KINDS * w.ROWS)
        self.terms: Terms = None  # type: ignore[assignment]

    def take_up(self, terms: Terms) -> None:
        self.terms = terms
        for at in range(w.KINDS * w.ROWS):
            kind, row = at // w.ROWS, at % w.ROWS
            self.cheap[at] = self.fair[at] = 0
            for ground in range(terms.ground_count):
                price: int = terms.grounds[ground].cards + terms.grounds[ground].ecus // 2
                sites = terms.fits[at] & terms.ground_rows[rows_of(side_of(kind), ground) + row]
                self.cheap[at] |= sites if price < 1 else 0
                self.fair[at] |= sites if price < 2 else 0


@struct
class Box:
    """Where a domain's surroundings are kept, and how far they reach."""

    at: int = 0
    first: int = 0
    end: int = 0
    columns: int = 0


class Layout:
    """The surroundings of each domain on a board: `base_boxes` for the refreshed position, and `boxes` for a trial.

    A domain's `sites` are, by side, the free ones beside it, and at side 0 the cells that two cards can reach. Each
    domain has room for two sets of them, so that a trial leaves those of the refreshed position as they are.
    """

    def __init__(self, prices: Prices) -> None:
        self.free, self.foreign, self.sites = zeros(w.SIDES * SPAN), zeros(AROUND), zeros(2 * w.SLOTS * AROUND)
        self.empty = zeros(SPAN)
        self.body, self.edge, self.shared = zeros(SPAN), zeros(SPAN), zeros(SPAN)
        self.base_boxes, self.boxes = records(Box, w.SLOTS), records(Box, w.SLOTS)
        self.prices = prices
        self.seen: Long = 0
        self.end_row = 0

    def look(self, board: Board) -> None:
        """Mark the `empty` cells, and by side the `free` sites for larger tiles."""
        if self.seen == board.key ^ board.land.key:
            return
        self.seen, self.end_row = board.key ^ board.land.key, board.land.end_row
        for row in range(w.ROWS):
            self.empty[row] = board.land.cells[row] & ~board.taken[row]
        for row in range(w.ROWS):
            two: int = self.empty[row] & self.empty[row + 1]
            three: int = two & self.empty[row + 2]
            self.free[w.MEDIUM * SPAN + row] = two & two >> 1
            self.free[w.LARGE * SPAN + row] = three & three >> 1 & three >> 2

    def surround(self, board: Board, home: int) -> None:
        """Find a domain's sites and its box."""
        top, bottom = board.domains[home].first_row, board.domains[home].last_row
        at: int = (2 * home + (self.base_boxes[home].at == 2 * home * AROUND)) * AROUND
        slot = board.domains[home].first
        while slot:
            cell, side = board.tiles[slot].cell, side_of(board.tiles[slot].kind)
            for row in range(row_of(cell), row_of(cell) + side):
                self.body[row] |= span(column_of(cell), side)
            slot = board.tiles[slot].next
        for row in range(1, w.ROWS + 1):
            beside: int = self.body[row] << 1 | self.body[row] >> 1 | self.body[row - 1] | self.body[row + 1]
            self.edge[row] = beside & self.empty[row]
        prices = self.prices
        hamlets: int = w.HAMLET * w.ROWS
        columns: int = 0
        for row in range(w.MARGIN, self.end_row):
            small: int = self.edge[row]
            two: int = small | self.edge[row + 1]
            three: int = two | self.edge[row + 2]
            medium: int = (two | two >> 1) & self.free[w.MEDIUM * SPAN + row]
            large: int = (three | three >> 1 | three >> 2) & self.free[w.LARGE * SPAN + row]
            one: int = small & prices.cheap[hamlets + row]
            further: int = one << 1 | one >> 1 | self.edge[row - 1] & prices.cheap[hamlets + row - 1]
            further |= self.edge[row + 1] & prices.cheap[hamlets + row + 1]
            reach: int = further & self.empty[row] & prices.cheap[hamlets + row] | small & prices.fair[hamlets + row]
            columns |= reach | small | medium | large | self.body[row]
            self.sites[at + row] = reach
            self.sites[at + w.SMALL * w.ROWS + row] = small
            self.sites[at + w.MEDIUM * w.ROWS + row] = medium
            self.sites[at + w.LARGE * w.ROWS + row] = large
        for row in range(w.ROWS):
            self.body[row] = 0
        self.boxes[home] = Box(at, max(w.MARGIN, top - w.LARGE), min(self.end_row, bottom + 3), columns)

    def clear_foreign(self) -> None:
        for side in range(w.SMALL, w.SIDES):
            for row in range(w.ROWS):
                self.foreign[side * w.ROWS + row] = 0

    def mark_shared(self, board: Board) -> None:
        """Once a domain has met every other, mark the cells that are taken, or that touch one of those."""
        for row in range(w.ROWS):
            self.shared[row] = board.taken[row] | self.foreign[w.ROWS + row]

    def meet(self, one: Box, other: Box) -> int:
        """Add the other domain's sites to those that are `foreign`, and give the closeness of the two.

        That is 4, 3 or 2 if one, two or three cards can link them, 1 if a town with a surcharge can, or else 0.
        """
        by_one: int = 0
        by_two: int = 0
        by_three: int = 0
        by_town: int = 0
        for row in range(w.MARGIN, self.end_row):
            cheap, own, theirs = self.prices.cheap[w.HAMLET * w.ROWS + row], one.at + row, other.at + row
            towns: int = self.sites[own + 2 * w.ROWS] & self.sites[theirs + 2 * w.ROWS]
            by_one |= self.sites[own + w.ROWS] & self.sites[theirs + w.ROWS] & cheap
            by_two |= self.sites[own] & self.sites[theirs + w.ROWS]
            by_three |= self.sites[own] & self.sites[theirs] & cheap | towns & self.prices.cheap[TOWN * w.ROWS + row]
            by_town |= towns & self.prices.fair[TOWN * w.ROWS + row]
            self.foreign[w.SMALL * w.ROWS + row] |= self.sites[theirs + w.SMALL * w.ROWS]
            self.foreign[w.MEDIUM * w.ROWS + row] |= self.sites[theirs + w.MEDIUM * w.ROWS]
            self.foreign[w.LARGE * w.ROWS + row] |= self.sites[theirs + w.LARGE * w.ROWS]
        return max(4 * (by_one != 0), 3 * (by_two != 0), 2 * (by_three != 0), 1 * (by_town != 0))

    def room_to_grow(self, board: Board, slot: int, kind: int) -> int:
        """Return CHEAP or FAIR for the best site of this larger kind over a building, or 0 if it has none."""
        cell, old_side, side, found = board.tiles[slot].cell, side_of(board.tiles[slot].kind), side_of(kind), 0
        last_row: int = min(row_of(cell), board.land.end_row - side)
        for first in range(max(w.MARGIN, row_of(cell) + old_side - side), last_row + 1):
            if kind < w.HAMLET:
                sites: int = upgrade_sites(self.shared, cell, old_side, side, first)
            else:
                sites = upgrade_sites(board.taken, cell, old_side, side, first)
            if sites & self.prices.cheap[kind * w.ROWS + first]:
                return CHEAP
            found |= sites & self.prices.fair[kind * w.ROWS + first]
        return FAIR if found else 0

    def exposure(self, cell: int, side: int) -> int:
        """Return CHEAP or FAIR for the best site of a town whose echo would overlap that square, or 0 for none."""
        found: int = 0
        for row in range(row_of(cell) - 1, row_of(cell) + side):
            sites = self.free[w.MEDIUM * SPAN + row] & span(column_of(cell) - 1, side + 1)
            if sites & self.prices.cheap[TOWN * w.ROWS + row]:
                return CHEAP
            found |= sites & self.prices.fair[TOWN * w.ROWS + row]
        return FAIR if found else 0
