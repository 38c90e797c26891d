# compiled
"""The map (rule 1.2), with tables of what lies under and around a tile at every cell."""

from functools import lru_cache

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Byte,
    Long,
    cell_at,
    cell_in,
    column_of,
    has_bit,
    kind_in,
    lays_tile,
    raises,
    row_of,
    side_of,
    span,
    zeros,
)

_FLAGS = {"f": w.FOREST, "m": w.MOUNTAIN, "~": w.RIVER, ".": w.PLAIN, "H": w.PLAIN}


class Land:
    def __init__(self, rows: tuple[str, ...], further: str) -> None:
        """`further` has the symbols of any further terrains (rule 11.4)."""
        self.cells, self.printed = zeros(w.ROWS), zeros(w.ROWS)
        self.around, self.under = zeros(w.AROUND_END * w.LARGE), zeros(w.SIDES * w.CELLS, Byte)
        self.end_row: int = w.MARGIN + len(rows)
        self.key: Long = hash(rows)
        for row in range(w.MARGIN, self.end_row):
            self.cells[row] = span(w.MARGIN, len(rows[0]))
        self._read_terrain(rows, _FLAGS | {symbol: w.FURTHER << number for number, symbol in enumerate(further)})
        # By side, `around` has the offsets of the cells that share an edge with a tile.
        for side in range(w.SMALL, w.SIDES):
            for step in range(side):
                at = w.AROUND_START * side + 4 * step
                self.around[at] = step - w.ROWS
                self.around[at + 1] = step + side * w.ROWS
                self.around[at + 2] = step * w.ROWS - 1
                self.around[at + 3] = step * w.ROWS + side

    @raises
    def _read_terrain(self, rows: tuple[str, ...], flags: dict[str, int]) -> None:
        for side in range(w.SMALL, w.SIDES):
            for y in range(len(rows) - side + 1):
                for x in range(len(rows[0]) - side + 1):
                    under: str = "".join([line[x : x + side] for line in rows[y : y + side]])
                    for symbol in under:
                        self.under[side * w.CELLS + cell_at(y + w.MARGIN, x + w.MARGIN)] |= flags[symbol]
                    if under == "H":
                        self.printed[y + w.MARGIN] |= 1 << x + w.MARGIN

    def terrain(self, cell: int, side: int) -> int:
        """The flags of all that a tile at this cell covers, or 0 if it doesn't lie on the map."""
        return self.under[side * w.CELLS + cell]

    def under_tile(self, action: int) -> int:
        """The terrain under the tile that an action lays, or 0 if it lays none."""
        return self.terrain(cell_in(action), side_of(kind_in(action))) if lays_tile(action) else 0

    def is_printed(self, cell: int) -> bool:
        return has_bit(self.printed[row_of(cell)], column_of(cell))


@lru_cache(maxsize=64)
def land_of(rows: tuple[str, ...], further: str) -> Land:
    return Land(rows, further)
