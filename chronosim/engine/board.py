# compiled
"""One era's buildings, and their domains (rule 5.2), which are updated as tiles come and go."""

from __future__ import annotations

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Char,
    Long,
    Short,
    acyclic,
    array,
    blend,
    cell_at,
    colour_of,
    column_of,
    copied,
    copy_cells,
    copy_records,
    inline,
    lowest_bit,
    records,
    row_of,
    side_of,
    span,
    struct,
    zeros,
)
from chronosim.engine.land import Land
from chronosim.engine.law import Law


@struct
class Tile:
    """A building on a board."""

    key: Long = 0  # a hash of everything that a position says of it
    cubes: Long = 0  # on Reason, packed by seat
    cell: Short = 0
    domain: Short = 0  # 0 while the slot is free
    next: Short = 0  # the next slot in its domain, or the next free one
    power: Short = 0  # rule 7.1
    turn: Short = 0  # when it was put on the board
    kind: Char = 0
    owner: Char = 0
    printed: Char = 0
    ruin: Char = 0


@struct
class Domain:
    """What the buildings of a domain add up to."""

    key: Long = 0
    cubes: Long = 0  # on its civil buildings, packed by seat
    first: Short = 0  # a slot; 0 while the record is free
    civil: Short = 0
    ruins: Short = 0  # the value of its ruins
    top: list[Short] = array(w.CIVIL)  # by colour, the slot of the highest building
    power: list[Short] = array(w.CIVIL)  # by colour, the sum of values
    tied: Char = 0  # a bit for each colour whose highest value is shared
    first_row: Char = 0
    last_row: Char = 0


@acyclic
class Board:
    """`grid` gives the slot in `tiles` that covers a cell, and a tile gives its index in `domains`. 0 means none."""

    def __init__(self, law: Law, era: int) -> None:
        self.taken, self.grid = zeros(w.ROWS), zeros(w.CELLS, Short)
        self.tiles, self.domains = records(Tile, w.SLOTS), records(Domain, w.SLOTS)
        self.no_domain = Domain()
        self.no_domain.first_row = w.ROWS
        self.law = law
        self.land: Land = self.law.land
        self.era = era
        self.key: Long = 0  # a hash of its buildings
        self.slots = 1
        self.free_slot = 0
        self.domain_count = 1
        self.changed = False

    def copy_from(self, other: Board) -> None:
        self.taken[:] = other.taken
        copy_cells(self.grid, other.grid, w.MARGIN * w.ROWS, self.law.end_row * w.ROWS)
        copy_records(self.tiles, other.tiles, other.slots)
        copy_records(self.domains, other.domains, other.domain_count)
        self.key = other.key
        self.slots = other.slots
        self.free_slot = other.free_slot
        self.domain_count = other.domain_count
        self.changed = False

    def at(self, cell: int) -> int:
        """The slot of the building whose top-left cell this is."""
        slot = self.grid[cell]
        return slot if self.tiles[slot].cell == cell else 0

    def put(self, kind: int, cell: int, owner: int, turn: int) -> int:
        """Put a building on empty cells. If its turn is NONE, it is a printed hamlet."""
        slot = self.free_slot
        if slot:
            self.free_slot = self.tiles[slot].next
        else:
            slot = self.slots
            self.slots += 1
        self.tiles[slot].owner = owner
        self.tiles[slot].cubes = self.tiles[slot].key = 0
        self._lay(slot, kind, cell, turn)
        self._attach(slot)
        return slot

    def grow(self, slot: int, kind: int, cell: int, turn: int) -> None:
        """Replace a building by a larger one over it, which keeps its owner and cubes."""
        self._lay(slot, kind, cell, turn)
        self._recount(self.tiles[slot].domain, 0)
        self._gather(slot, self.tiles[slot].domain)

    def lift(self, slot: int) -> None:
        """Take a building off, and split its domain if it was a link."""
        self.changed = True
        self.key ^= self.tiles[slot].key
        cell, side, home = self.tiles[slot].cell, side_of(self.tiles[slot].kind), self.tiles[slot].domain
        self._cover(cell, side, 0)
        if self._is_link(cell, side):
            self._regroup(home, slot)
        else:
            self._recount(home, slot)
        self.tiles[slot].domain = 0
        self.tiles[slot].next = self.free_slot
        self.free_slot = slot

    def restate(self, slot: int, cubes: Long, ruin: int) -> None:
        """Change the cubes on a building of Reason, or renovate it."""
        self.tiles[slot].cubes = cubes
        self.tiles[slot].ruin = ruin
        self._rekey(slot)
        self._recount(self.tiles[slot].domain, 0)

    def uncover(self, first_row: int, end_row: int) -> None:
        """Bring back the printed hamlets of these rows that nothing covers (rule 1.4)."""
        for row in range(first_row, end_row):
            bare = self.land.printed[row] & ~self.taken[row]
            while bare:
                self.put(w.HAMLET, cell_at(row, lowest_bit(bare)), w.NONE, w.NONE)
                bare &= bare - 1

    @inline
    def _lay(self, slot: int, kind: int, cell: int, turn: int) -> None:
        self.tiles[slot].kind = kind
        self.tiles[slot].cell = cell
        self.tiles[slot].turn = turn
        self.tiles[slot].power = 0
        self.tiles[slot].printed = turn == w.NONE
        self.tiles[slot].ruin = self.era == w.REASON and kind < w.HAMLET
        self._rekey(slot)
        self._cover(cell, side_of(kind), slot)

    @inline
    def _rekey(self, slot: int) -> None:
        self.changed = True
        tile = self.tiles[slot]
        facts = tile.cell | tile.kind << 10 | (tile.owner + 1) << 14 | tile.ruin << 17 | self.era << 18
        key = blend(facts, tile.cubes)
        self.key ^= tile.key ^ key
        self.tiles[slot].key = key

    @inline
    def _cover(self, cell: int, side: int, slot: int) -> None:
        bits = span(column_of(cell), side)
        for down in range(side):
            row = row_of(cell) + down
            self.taken[row] = self.taken[row] | bits if slot else self.taken[row] & ~bits
            for across in range(side):
                self.grid[cell + cell_at(down, across)] = slot

    @inline
    def _is_link(self, cell: int, side: int) -> bool:
        """Do two or more buildings touch this square?"""
        seen = 0
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            slot = self.grid[cell + self.land.around[index]]
            if slot and slot != seen:
                if seen:
                    return True
                seen = slot
        return False

    @inline
    def _gather(self, slot: int, home: int) -> int:
        """Merge the domains around a building into `home`, or into the first of them. Return that domain."""
        cell, side = self.tiles[slot].cell, side_of(self.tiles[slot].kind)
        for index in range(w.AROUND_START * side, w.AROUND_END * side):
            other = self.tiles[self.grid[cell + self.land.around[index]]].domain
            if other and other != home:
                if home:
                    self._move(other, home, 0)
                else:
                    home = other
        return home

    @inline
    def _attach(self, slot: int) -> None:
        home = self._gather(slot, 0)
        if not home:
            home = 1
            while home < self.domain_count and self.domains[home].first:
                home += 1
            if home == self.domain_count:
                self.domain_count += 1
            self._empty(home)
        self._enrol(slot, home)

    def _regroup(self, home: int, leaving: int) -> None:
        """Dissolve a domain and attach its buildings afresh."""
        first = self._empty(home)
        slot = first
        while slot:
            self.tiles[slot].domain = 0
            slot = self.tiles[slot].next
        slot = first
        while slot:
            following = self.tiles[slot].next
            if slot != leaving:
                self._attach(slot)
            slot = following

    @inline
    def _recount(self, home: int, leaving: int) -> None:
        self._move(home, home, leaving)

    def _move(self, source: int, home: int, leaving: int) -> None:
        slot = self._empty(source)
        while slot:
            following = self.tiles[slot].next
            if slot != leaving:
                self._enrol(slot, home)
            slot = following

    @inline
    def _empty(self, home: int) -> int:
        """Reset a domain's record, and return what was its first slot."""
        first = self.domains[home].first
        self.domains[home] = copied(self.no_domain)
        return first

    @inline
    def _enrol(self, slot: int, home: int) -> None:
        self.tiles[slot].domain = home
        self.tiles[slot].next = self.domains[home].first
        self.domains[home].first = slot
        tile = self.tiles[slot]
        value, colour, row = self.law.value[tile.kind], colour_of(tile.kind), row_of(tile.cell)
        self.domains[home].key ^= tile.key
        self.domains[home].first_row = min(self.domains[home].first_row, row)
        self.domains[home].last_row = max(self.domains[home].last_row, row + side_of(tile.kind) - 1)
        if colour == w.CIVIL:
            self.domains[home].civil += value
            self.domains[home].cubes += tile.cubes
            return
        self.domains[home].power[colour] += value
        self.domains[home].ruins += value * tile.ruin
        top = self.domains[home].top[colour]
        if not top or tile.kind > self.tiles[top].kind:
            self.domains[home].top[colour] = slot
            self.domains[home].tied &= ~(1 << colour)
        elif tile.kind == self.tiles[top].kind:
            self.domains[home].tied |= 1 << colour
