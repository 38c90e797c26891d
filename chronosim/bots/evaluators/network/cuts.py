"""How much civil value one demolition could take from the building that leads a domain."""

from chronosim.engine import words as w
from chronosim.engine.bits import side_of, span, zeros
from chronosim.engine.board import Board

KNOWN = 1024


class Cuts:
    """It depends on the domain's own buildings alone, so it is remembered by the domain's key."""

    def __init__(self) -> None:
        if not w.COMPILED:
            self.keys, self.losses, self.body, self.reached = zeros(KNOWN), zeros(KNOWN), zeros(w.ROWS), zeros(w.ROWS)

    def forget(self) -> None:
        for index in range(KNOWN):
            self.keys[index] = 0

    def worst(self, board: Board, home: int) -> int:
        domain = board.domains[home]
        index = domain.key & KNOWN - 1
        if self.keys[index] != domain.key:
            self.keys[index], self.losses[index] = domain.key, 0
            slot = domain.first
            while slot:
                tile = board.tiles[slot]
                if side_of(tile.kind) == w.SMALL and not tile.printed and slot != domain.top[board.era]:
                    self.losses[index] = max(self.losses[index], self._lost_without(board, home, slot))
                slot = tile.next
        return self.losses[index]

    def _lost_without(self, board: Board, home: int, gone: int) -> int:
        domain = board.domains[home]
        cell, top = board.tiles[gone].cell, board.tiles[domain.top[board.era]].cell
        neighbours = 0
        for index in range(12, 16):
            neighbours += board.grid[cell + board.land.around[index]] != 0
        if neighbours < 2:
            return board.law.value[w.HAMLET] if board.tiles[gone].kind == w.HAMLET else 0
        for row in range(domain.first_row - 1, domain.last_row + 2):
            self.body[row], self.reached[row] = board.taken[row], 0
        self.body[cell >> 5] &= ~span(cell & 31, 1)
        self.reached[top >> 5] = span(top & 31, 1)
        growing = True
        while growing:
            growing = False
            for row in range(domain.first_row, domain.last_row + 1):
                beside = self.reached[row] << 1 | self.reached[row] >> 1 | self.reached[row - 1] | self.reached[row + 1]
                if beside & self.body[row] & ~self.reached[row]:
                    self.reached[row] |= beside & self.body[row]
                    growing = True
        lost, slot = 0, domain.first
        while slot:
            tile = board.tiles[slot]
            if tile.kind >= w.HAMLET and not self.reached[tile.cell >> 5] >> (tile.cell & 31) & 1:
                lost += board.law.value[tile.kind]
            slot = tile.next
        return lost
