"""Packed integers, hashing and plain records. Compiled modules inline the twins in `_bits.pxd` instead.

Compiled, `tile = board.tiles[slot]` is a copy; interpreted, it is a reference. So only read through such a name,
and not after the board has changed.
"""

from collections import defaultdict
from copy import copy
from dataclasses import dataclass, field, replace

_64 = (1 << 64) - 1


@dataclass(slots=True)
class Tile:
    """A building on a board."""

    key: int = 0  # a hash of everything that a position says of it
    cubes: int = 0  # on Reason, packed by seat
    cell: int = 0
    domain: int = 0  # 0 while the slot is free
    next: int = 0  # the next slot in its domain, or the next free one
    power: int = 0  # rule 7.1
    turn: int = 0  # when it was put on the board
    kind: int = 0
    owner: int = 0
    printed: int = 0
    ruin: int = 0


@dataclass(slots=True)
class Domain:
    """What the buildings of a domain add up to."""

    key: int = 0
    cubes: int = 0  # on its civil buildings, packed by seat
    first: int = 0  # a slot; 0 while the record is free
    civil: int = 0
    ruins: int = 0  # the value of its ruins
    top: list[int] = field(default_factory=lambda: [0, 0])  # by colour, the slot of the highest building
    power: list[int] = field(default_factory=lambda: [0, 0])  # by colour, the sum of values
    tied: int = 0  # a bit for each colour whose highest value is shared
    first_row: int = 0
    last_row: int = 0


def zeros(count: int) -> list[int]:
    """Stand in for a C array."""
    return [0] * count


def blank_tiles() -> dict[int, Tile]:
    return defaultdict(Tile)


def blank_domains() -> dict[int, Domain]:
    return defaultdict(Domain)


def copy_tiles(to: dict[int, Tile], source: dict[int, Tile], count: int) -> None:
    for slot in range(count):
        to[slot] = copy(source[slot])


def copy_domains(to: dict[int, Domain], source: dict[int, Domain], count: int) -> None:
    for index in range(count):
        domain = source[index]
        to[index] = replace(domain, top=domain.top[:], power=domain.power[:])


def copy_cells(to: list[int], source: list[int], start: int, stop: int) -> None:
    to[start:stop] = source[start:stop]


def count_bits(bits: int) -> int:
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def span(start: int, length: int) -> int:
    """A run of set bits."""
    return ((1 << length) - 1) << start


def blend(key: int, value: int) -> int:
    """Hash two integers into 63 bits, with SplitMix64's finalizer. All of the core's randomness comes from here."""
    z = (key * 0xD1342543DE82EF95 + (value + 1) * 0x9E3779B97F4A7C15) & _64
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _64
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _64
    return (z ^ (z >> 31)) >> 1


def below(key: int, count: int) -> int:
    """Scale a hash to `range(count)`. Nearby counts give nearby results, which keeps variants on the same cards."""
    return ((key >> 31) * count) >> 32


def colour_of(kind: int) -> int:
    return kind // 3


def side_of(kind: int) -> int:
    return kind % 3 + 1


def one_card(colour: int) -> int:
    """Cards are packed four bits to a colour, so hands add and subtract."""
    return 1 << 4 * colour


def cards_of(cards: int, colour: int) -> int:
    return cards >> 4 * colour & 15


def count_cards(cards: int) -> int:
    return (cards & 15) + (cards >> 4 & 15) + (cards >> 8)


def one_cube(seat: int) -> int:
    """Cubes are packed eight bits to a seat."""
    return 1 << 8 * seat


def cubes_of(cubes: int, seat: int) -> int:
    return cubes >> 8 * seat & 255


def count_cubes(cubes: int) -> int:
    return (cubes * 0x0101010101) >> 32 & 255


def encode(verb: int, era: int, kind: int, cell: int, cards: int) -> int:
    """An action as 31 bits. A travel goes from `era` to the era in `kind`."""
    return verb << 27 | (era * 9 + kind) << 22 | cell << 12 | cards


def verb_in(action: int) -> int:
    return action >> 27


def era_in(action: int) -> int:
    return (action >> 22 & 31) // 9


def kind_in(action: int) -> int:
    return (action >> 22 & 31) % 9


def cell_in(action: int) -> int:
    return action >> 12 & 1023


def cards_in(action: int) -> int:
    return action & 4095
