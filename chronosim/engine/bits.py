# compiled into its importers
"""Packed integers, hashing and plain records, and the types and marks from which `setup.py` makes C declarations.

A function that is not marked `@inline` has a twin in `bits.pxd`, or does nothing when compiled.

Compiled, `tile = board.tiles[slot]` is a copy; interpreted, it is a reference. So only read through such a name,
and not after the board has changed.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from struct import pack
from typing import Annotated, Any, TypeVar, dataclass_transform

from chronosim.engine import words as w

Struct = TypeVar("Struct")
Marked = TypeVar("Marked")

Long = int  # of 64 bits when compiled, where an int has 32
Short = int  # of 16
Char = int  # of 8
Byte = int  # of 8, without a sign
Whole = int  # stays a Python int, of any size
Array = list  # a C array, as an argument
Buffer = list  # the memory of a NumPy array
Readable = Annotated[Marked, "an attribute that uncompiled code can read"]
Writable = Annotated[Marked, "an attribute that uncompiled code can also set"]
_64 = (1 << 64) - 1


def _mark(marked: Marked) -> Marked:
    return marked


inline = _mark  # compiled into its callers
raises = _mark  # returns None or a number, and may raise, which would otherwise be ignored
exposed = _mark  # stays a Python function, which uncompiled code can call
hybrid = _mark  # a C function that uncompiled code can also call or override
extensible = _mark  # a class that has subclasses
acyclic = _mark  # a class that is never part of a reference cycle, and so is quicker to make


@dataclass_transform()
def struct(cls: type[Struct]) -> type[Struct]:
    """A record that becomes a C struct when compiled. Cython fills one from an object by its keys."""
    cls.__getitem__ = object.__getattribute__  # type: ignore[index]
    return dataclass(cls)


def array(count: int) -> Any:
    """A struct's field that is a C array."""
    return field(default_factory=lambda: zeros(count))


def record(kind: type[Struct]) -> Any:
    """A struct's field that is another struct."""
    return field(default_factory=kind)


def zeros(count: int, kind: type = int) -> list[int]:
    """Stand in for a C array."""
    return [0] * count


def records(kind: type[Struct], count: int = 0) -> dict[int, Struct]:
    """Stand in for a C array of structs."""
    return defaultdict(kind)


def copied(record: Struct) -> Struct:
    """A struct of one's own to change. Compiled, the call is dropped, since C copies it anyway."""
    return type(record)(*[value[:] if type(value) is list else value for value in vars(record).values()])


def copy_records(to: dict[int, Struct], source: dict[int, Struct], count: int) -> None:
    for index in range(count):
        to[index] = copied(source[index])


def append_record(buffer: bytearray, record: Any) -> None:
    """Add a struct of ints to a buffer of such rows."""
    for value in vars(record).values():
        for each in value if type(value) is list else [value]:
            buffer += pack("i", each)


def as_bytes(start: int, record: Any) -> bytes:
    """A struct of Chars, from one of them on."""
    return bytes(int(value) & 255 for value in vars(record).values())[start:]


def copy_cells(to: list[int], source: list[int], start: int, stop: int) -> None:
    to[start:stop] = source[start:stop]


def count_bits(bits: int) -> int:
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


@inline
def nth_bit(bits: int, index: int) -> int:
    """Where the set bit of this number is, counting from 0 at the lowest."""
    for _skipped in range(index):
        bits &= bits - 1
    return lowest_bit(bits)


@inline
def span(start: int, length: int) -> int:
    """A run of set bits."""
    return ((1 << length) - 1) << start


def blend(key: Long, value: Long) -> Long:
    """Hash two integers into 63 bits, with SplitMix64's finalizer. All of the core's randomness comes from here."""
    z = (key * 0xD1342543DE82EF95 + (value + 1) * 0x9E3779B97F4A7C15) & _64
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _64
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _64
    return (z ^ (z >> 31)) >> 1


@inline
def below(key: Long, count: int) -> int:
    """Scale a hash to `range(count)`. Nearby counts give nearby results, which keeps variants on the same cards."""
    return ((key >> 31) * count) >> 32


@inline
def cell_at(row: int, column: int) -> int:
    """Rows and columns count from the edge of the margin, so the map's first cell is at `MARGIN`, `MARGIN`."""
    return row * w.ROWS + column


@inline
def row_of(cell: int) -> int:
    return cell >> 5


@inline
def column_of(cell: int) -> int:
    return cell & 31


@inline
def has_bit(bits: int, index: int) -> bool:
    """Ask a set of seats, boards or columns whether it holds this one."""
    return bits >> index & 1 != 0


@inline
def colour_of(kind: int) -> int:
    return kind * 11 >> 5  # kind // 3, without a division


@inline
def side_of(kind: int) -> int:
    return kind - 3 * colour_of(kind) + 1


@inline
def one_card(colour: int) -> int:
    """Cards are packed four bits to a colour, so hands add and subtract."""
    return 1 << 4 * colour


@inline
def cards_of(cards: int, colour: int) -> int:
    return cards >> 4 * colour & 15


@inline
def count_cards(cards: int) -> int:
    return (cards & 15) + (cards >> 4 & 15) + (cards >> 8)


def one_cube(seat: int) -> Long:
    """Cubes are packed eight bits to a seat."""
    return 1 << 8 * seat


@inline
def cubes_of(cubes: Long, seat: int) -> int:
    return cubes >> 8 * seat & 255


def count_cubes(cubes: Long) -> int:
    return (cubes * 0x0101010101) >> 32 & 255


@inline
def encode(verb: int, era: int, kind: int, cell: int, cards: int) -> int:
    """An action as 31 bits. A travel goes from `era` to the era in `kind`."""
    return verb << 27 | (era * 9 + kind) << 22 | cell << 12 | cards


@inline
def verb_in(action: int) -> int:
    return action >> 27


@inline
def era_in(action: int) -> int:
    return (action >> 22 & 31) * 57 >> 9  # // 9, without a division


@inline
def kind_in(action: int) -> int:
    return (action >> 22 & 31) - 9 * era_in(action)


@inline
def cell_in(action: int) -> int:
    return action >> 12 & 1023


@inline
def cards_in(action: int) -> int:
    return action & 4095


@inline
def head_of(action: int) -> int:
    """The verb, era and kind of an action as one number: everything but its cell and cards."""
    return action >> 22


@inline
def with_cell(action: int, cell: int) -> int:
    """The same action at another cell."""
    return action & ~w.CELL_BITS | cell << 12


@inline
def taken_in(action: int) -> int:
    """The cards that a swap takes. Its kind is their colour, and its era one less than their number."""
    return (era_in(action) + 1) * one_card(kind_in(action))


@inline
def lays_tile(action: int) -> bool:
    return verb_in(action) == w.BUILD or verb_in(action) == w.UPGRADE
