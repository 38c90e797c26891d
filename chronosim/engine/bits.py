"""Packed integers, hashing and plain records. Compiled modules inline the twins in `bits.pxd` instead.

Compiled, `tile = board.tiles[slot]` is a copy; interpreted, it is a reference. So only read through such a name,
and not after the board has changed.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from struct import pack_into
from typing import Any, TypeVar, dataclass_transform

from chronosim.engine import words as w

Long = int  # a struct's field of 64 bits
Short = int  # of 16
Char = int  # of 8
Struct = TypeVar("Struct")
_64 = (1 << 64) - 1


@dataclass_transform()
def struct(cls: type[Struct]) -> type[Struct]:
    """A record that becomes a C struct when compiled. Cython fills one from an object by its keys."""
    cls.__getitem__ = object.__getattribute__  # type: ignore[index]
    return dataclass(cls)


def array(count: int) -> Any:
    """A struct's field that is a C array."""
    return field(default_factory=lambda: zeros(count))


def zeros(count: int) -> list[int]:
    """Stand in for a C array."""
    return [0] * count


def records(kind: type[Struct]) -> dict[int, Struct]:
    """Stand in for a C array of structs."""
    return defaultdict(kind)


def copied(record: Struct) -> Struct:
    """A struct of one's own to change. Compiled, the call is dropped, since C copies it anyway."""
    return type(record)(*[value[:] if type(value) is list else value for value in vars(record).values()])


def copy_records(to: dict[int, Struct], source: dict[int, Struct], count: int) -> None:
    for index in range(count):
        to[index] = copied(source[index])


def store_record(buffer: bytearray, row: int, record: Any) -> None:
    """Write a struct of ints into a buffer of such rows."""
    ints = [each for value in vars(record).values() for each in (value if type(value) is list else [value])]
    pack_into(f"{len(ints)}i", buffer, 4 * len(ints) * row, *ints)


def as_bytes(start: int, record: Any) -> bytes:
    """A struct of Chars, from one of them on."""
    return bytes(int(value) & 255 for value in vars(record).values())[start:]


def copy_cells(to: list[int], source: list[int], start: int, stop: int) -> None:
    to[start:stop] = source[start:stop]


def count_bits(bits: int) -> int:
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def nth_bit(bits: int, index: int) -> int:
    """Where the set bit of this number is, counting from 0 at the lowest."""
    for _skipped in range(index):
        bits &= bits - 1
    return lowest_bit(bits)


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


def cell_at(row: int, column: int) -> int:
    """Rows and columns count from the edge of the margin, so the map's first cell is at `MARGIN`, `MARGIN`."""
    return row * w.ROWS + column


def row_of(cell: int) -> int:
    return cell >> 5


def column_of(cell: int) -> int:
    return cell & 31


def has_bit(bits: int, index: int) -> bool:
    """Ask a set of seats, boards or columns whether it holds this one."""
    return bits >> index & 1 != 0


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


def head_of(action: int) -> int:
    """The verb, era and kind of an action as one number: everything but its cell and cards."""
    return action >> 22


def with_cell(action: int, cell: int) -> int:
    """The same action at another cell."""
    return action & ~w.CELL_BITS | cell << 12


def taken_in(action: int) -> int:
    """The cards that a swap takes. Its kind is their colour, and its era one less than their number."""
    return (era_in(action) + 1) * one_card(kind_in(action))


def lays_tile(action: int) -> bool:
    return verb_in(action) == w.BUILD or verb_in(action) == w.UPGRADE
