"""Buildings, domains and ties. A board is the list of the buildings that show on it, printed hamlets included."""

from collections import Counter
from dataclasses import dataclass, field

ERAS = ("might", "faith", "reason")
COLOURS = {"M": "military", "R": "religious", "C": "civil"}
KINDS = {
    "M": ("watchtower", "keep", "castle"),
    "R": ("chapel", "monastery", "abbey"),
    "C": ("hamlet", "town", "city"),
}
COLOUR = {kind: colour for colour, kinds in KINDS.items() for kind in kinds}
SIZE = {kind: size for kinds in KINDS.values() for size, kind in enumerate(kinds, 1)}


def name(cell):
    row, column = cell
    return f"{chr(ord('a') + column)}{row + 1}"


def cell_named(text):
    """(row, column), so that cells sort in reading order."""
    return int(text[1:]) - 1, ord(text[0]) - ord("a")


def square(at, size):
    return {(at[0] + down, at[1] + across) for down in range(size) for across in range(size)}


@dataclass(eq=False)
class Building:
    kind: str
    at: tuple
    owner: int | None = None
    ruin: bool = False
    printed: bool = False
    cubes: Counter = field(default_factory=Counter)  # by seat, on Reason

    def __post_init__(self):
        self.colour, self.size = COLOUR[self.kind], SIZE[self.kind]
        self.cells = square(self.at, self.size)
        steps = (0, 1), (1, 0), (0, -1), (-1, 0)
        self.beside = {(row + down, column + across) for row, column in self.cells for down, across in steps}


def with_hamlets(buildings, printed):
    """1.4: the board on which every printed hamlet that nothing covers is back, without cubes."""
    covered = {cell for building in buildings for cell in building.cells}
    return buildings + [Building("hamlet", cell, printed=True) for cell in printed if cell not in covered]


def domain_of(board, building):
    """5.2"""
    domain = [building]
    for member in domain:
        domain += [other for other in board if other not in domain and other.cells & member.beside]
    return domain


def domains(board):
    found = []
    for building in board:
        if not any(building in domain for domain in found):
            found.append(domain_of(board, building))
    return found


def highest(domain, colour):
    """The highest buildings of a colour. Values rise with size."""
    rivals = [building for building in domain if building.colour == colour]
    return [building for building in rivals if building.size == max(rival.size for rival in rivals)]


def joins(before, after, tile, upgraded):
    """5.3"""
    stood = [upgraded] if upgraded else []
    for building in domain_of(after, tile):
        if building in before:
            stood.append(building)
        elif building is not tile:  # a printed hamlet, just uncovered
            stood += [cover for cover in before if building.at in cover.cells]
    return bool(stood) and not set(stood) <= set(domain_of(before, stood[0]))


def shares_highest(board, tile):
    """5.4"""
    top = highest(domain_of(board, tile), tile.colour)
    return tile in top and len(top) > 1


def ties(boards):
    """7.2: every (era, tied buildings), in the order of settling."""
    found = []
    for era, colour in ("might", "M"), ("might", "R"), ("faith", "R"), ("faith", "M"):
        tops = [highest(domain, colour) for domain in domains(boards[era])]
        tied = [top for top in tops if len(top) > 1]
        found += [(era, top) for top in sorted(tied, key=lambda top: min(building.at for building in top))]
    return found
