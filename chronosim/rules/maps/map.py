"""Maps: the built-in ones, reading a user's, and drawing one as text."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import ascii_lowercase

from chronosim.inputs import InputError, find_file, located, quote, read_text
from chronosim.rules.maps.text import LEGEND, SYMBOLS, parse_map

LONGEST_SIDE = 26
MOST_HAMLETS = 60
UNNAMED = "custom"
BUILT_IN_FOLDER = Path(__file__).parent
BUILT_IN_MAPS = ("valley", "highlands", "lakes")


@dataclass(frozen=True)
class Map:
    """Rows of `. f m ~ H` and further terrains' letters. Maps with the same cells are equal, whatever their names."""

    name: str = field(compare=False)
    rows: tuple[str, ...]
    empty_edges: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        cells = "".join(self.rows)
        if not cells or len(set(map(len, self.rows))) > 1 or set(cells) - {*SYMBOLS, *ascii_lowercase}:
            raise InputError(f"a map is a rectangle of {LEGEND}")
        height, width = len(self.rows), len(self.rows[0])
        if max(height, width) > LONGEST_SIDE:
            raise InputError(
                f"the map has {height} rows and {width} columns, over the limit of {LONGEST_SIDE} by {LONGEST_SIDE}"
            )
        if cells.count("H") > MOST_HAMLETS:
            raise InputError(f"the map has {cells.count('H')} printed hamlets, over the limit of {MOST_HAMLETS}")

    @property
    def built_in_name(self) -> str | None:
        """The name of the built-in map that has these cells, if one has."""
        return next((name for name in BUILT_IN_MAPS if built_in_map(name) == self), None)


@cache
def built_in_map(name: str) -> Map:
    text = (BUILT_IN_FOLDER / f"{name}.txt").read_text(encoding="utf-8")  # finding an encoding would slow every start
    return Map(name, *parse_map(text))


def load_map(source: object, folder: Path, further: Mapping[str, str] = {}) -> Map:
    """The map that a `map` key means: a built-in one, a file from `folder`, or rows written in place.

    `further` has the names of further terrains, by symbol.
    """
    if isinstance(source, Map):
        return source
    if isinstance(source, str) and source.strip().lower() in BUILT_IN_MAPS:
        return built_in_map(source.strip().lower())
    # A path such as "maps\new.txt" arrives with a line break too, but drawn rows have no other letters.
    drawn = (
        isinstance(source, str)
        and "\n" in source
        and (source.count("\n") > 2 or set(source) <= {*" \n.fFmM~hH", *further})
    )
    if isinstance(source, str | os.PathLike) and not drawn:
        shipped = [BUILT_IN_FOLDER / f"{name}.txt" for name in BUILT_IN_MAPS]
        text = read_text(path := find_file(source, folder, "map", shipped))
        with located(path):
            return Map(path.stem, *parse_map(text, further))
    name = UNNAMED
    if isinstance(source, Mapping) and set(source) == {"name", "rows"}:
        name, source = str(source["name"]), source["rows"]
    if isinstance(source, list | tuple) and all(isinstance(row, str) for row in source):
        source = "\n".join(source)
    if not isinstance(source, str):
        raise InputError(f"map must be a built-in map's name, a file's path or a list of rows, not {quote(source)}")
    with located("map"):
        return Map(name, *parse_map(source, further))


def stored_map(data: object) -> Map:
    """A map as a run or a record stores it. Such data can come from anyone, so it may not name a file."""
    if isinstance(data, str | os.PathLike):
        raise InputError("stored rules must hold their map's rows, and may not name a file")
    return load_map(data, Path(), dict.fromkeys(ascii_lowercase, ""))


def draw_map(map: Map) -> str:
    """The map with its column letters, row numbers and a count of each terrain. It reads back as a map file."""
    height, width, cells = len(map.rows), len(map.rows[0]), "".join(map.rows)
    others = sorted(set(cells) - set(SYMBOLS))
    legend = SYMBOLS | dict.fromkeys(others, "further terrain")
    return "\n".join(
        [
            f"# {map.name}: {height} rows by {width} columns",
            f"   {' '.join(ascii_lowercase[:width])}",
            *(f"{number:2} {' '.join(row)}" for number, row in enumerate(map.rows, 1)),
            "# " + "   ".join(f"{symbol} {terrain}: {cells.count(symbol)}" for symbol, terrain in legend.items()),
        ]
    )
