"""The text of a map, as typed in an editor or exported from a spreadsheet."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from chronosim.inputs import InputError, quote

SYMBOLS = {".": "plain", "f": "forest", "m": "mountain", "~": "river", "H": "printed hamlet"}
LEGEND = ", ".join(f"{symbol} ({terrain})" for symbol, terrain in SYMBOLS.items())
NOTES = "a title or note needs a line that starts with #"
# Excel's "sep=" line counts as a comment, and a failed formula's #N/A or #REF! does not.
COMMENT = re.compile(r"""[\s,;]*"?(#(?!N/A|[A-Z/0]+[!?])|sep=.$)""")


@dataclass
class MapRow:
    number: int
    cells: list[str]


class Drawing(NamedTuple):
    rows: tuple[str, ...]
    empty_edges: tuple[str, ...]  # those of a spreadsheet that were read as plain, but may be margin


def parse_map(text: str, further: Mapping[str, str] = {}) -> Drawing:
    """`further` has the names of further terrains, by symbol."""
    symbols = {**further, **SYMBOLS}
    read_as = {**{symbol.lower(): symbol for symbol in symbols}, "": "."}
    # NFKC undoes a word processor's ellipsis and no-break space.
    numbered = list(enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1))
    comments = {number: line for number, line in numbered if COMMENT.match(line)}
    body = [(number, line) for number, line in numbered if number not in comments]
    separator = _separator([line for _, line in body])
    lines = [
        MapRow(number, _cells(line, separator, number))
        for number, line in body
        if line.strip() or (separator and separator in line)
    ]
    letters = _take_column_letters(lines, read_as)
    has_row_numbers = _take_row_numbers(lines)
    if not any(line.cells for line in lines):
        raise InputError(f"the map has no rows; draw them with {LEGEND}")
    _refuse_unknown_symbols(lines, read_as, further)
    _drop_margins(lines, letters, has_row_numbers)
    width = letters or Counter(len(line.cells) for line in lines if line.cells).most_common(1)[0][0]
    for line in lines:
        if len(line.cells) != width:
            others = "column letters" if letters else "in the other rows"
            raise InputError(f"line {line.number}: a ragged row of {len(line.cells)} cells, against {width} {others}")
    edges: dict[str, list[str]] = {}
    if not has_row_numbers:
        _refuse_rows_in_comments(comments, width, read_as)
        edges |= {"first row": lines[0].cells, "last row": lines[-1].cells}
    if not has_row_numbers and not separator:
        _refuse_blank_lines(lines, comments)
    if not letters:
        edges |= {"first column": [line.cells[0] for line in lines], "last column": [line.cells[-1] for line in lines]}
    return Drawing(
        tuple("".join(read_as[cell.lower()] for cell in line.cells) for line in lines),
        tuple(edge for edge, cells in edges.items() if not any(cells)),
    )


def _separator(lines: list[str]) -> str | None:
    """What separates a spreadsheet's cells; None for a typed map, where a tab is only space."""
    for separator in sorted(",;\t", key=lambda mark: -sum(line.count(mark) for line in lines)):
        split = [line.split(separator) for line in lines if separator in line]
        cells = [cell.strip(' "') for row in split for cell in row if cell.strip(' "')]
        short = sum(len(cell) == 1 or cell.isdecimal() for cell in cells)
        if 2 * len(split) > sum(bool(line.strip()) for line in lines) and (not cells or 2 * short > len(cells)):
            return separator
    return None


def _cells(line: str, separator: str | None, number: int) -> list[str]:
    if separator is None:
        return re.findall(r"^\d+|\S", line.strip().rstrip(",;").strip('"'))  # a whole row may be one quoted cell
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"line {number}: cannot be read as a spreadsheet's row: {error}") from None


def _take_column_letters(lines: list[MapRow], read_as: Mapping[str, str]) -> int:
    """Remove a heading of column letters and any empty lines above it. Returns how many letters it has."""
    first = next((index for index, line in enumerate(lines) if any(line.cells)), None)
    if first is None:
        return 0
    heading = [cell.lower() for cell in lines[first].cells if cell]
    is_run = len(heading) > 2 and heading == list(ascii_lowercase[: len(heading)])
    if set(heading) <= set(read_as) and not is_run and not _has_row_numbers(lines[first + 1 :]):
        return 0  # a row with terrains whose symbols are a and b
    if heading[1:3] == ["a", "b"]:  # after a caption in the corner
        del heading[0]
    if heading[:2] not in (["a"], ["a", "b"]):
        return 0
    if heading[:26] != list(ascii_lowercase[: len(heading)]):
        raise InputError(f"line {lines[first].number}: column letters must run a, b, c and so on, with none left out")
    indent = [cell.lower() for cell in lines[first].cells].index("a")
    del lines[: first + 1]
    if not _has_row_numbers(lines) and not any(any(line.cells[:indent]) for line in lines):
        for line in lines:
            del line.cells[:indent]
    return len(heading)


def _has_row_numbers(lines: list[MapRow]) -> bool:
    firsts = [next(filter(None, line.cells)) for line in lines if any(line.cells)]
    return 2 * sum(first.isdecimal() for first in firsts) > len(firsts)


def _take_row_numbers(lines: list[MapRow]) -> bool:
    """Remove the number that starts each row, and the empty lines that have none."""
    if not _has_row_numbers(lines):
        return False
    lines[:] = [line for line in lines if any(line.cells)]
    for expected, line in enumerate(lines, 1):
        first = next(filter(None, line.cells))
        if first.lstrip("0") != str(expected):
            hint = f"; {NOTES}" if len(first) > 1 and not first.isdecimal() else ""
            raise InputError(
                f"line {line.number}: should start with the row number {expected}, not {quote(first)}{hint}"
            )
        del line.cells[: line.cells.index(first) + 1]
    return True


def _refuse_unknown_symbols(lines: list[MapRow], read_as: Mapping[str, str], further: Mapping[str, str]) -> None:
    more = "".join(f", {symbol} ({name})" for symbol, name in further.items() if symbol)
    for line in lines:
        for place, cell in enumerate(line.cells, 1):
            if cell.lower() in read_as:
                continue
            if len(cell) > 1 and not any(each.lower() in SYMBOLS for other in lines for each in other.cells):
                cell = f"{cell[0]}..."  # it is no map, and may be private
            raise InputError(
                f"line {line.number}, cell {place}: unknown symbol {quote(cell)}; a cell is one of {LEGEND}{more}."
                f" A further terrain needs terrain.NAME.symbol, and {NOTES}"
            )


def _drop_margins(lines: list[MapRow], letters: int, has_row_numbers: bool) -> None:
    """Remove the empty cells that a spreadsheet exports around a map.

    An empty cell is plain, so it is margin only past the last column letter, or around a map that has a dot in
    every plain cell.
    """
    for line in lines:
        if letters and not any(line.cells[letters:]):
            del line.cells[letters:]
    if not any("." in line.cells for line in lines):
        return
    filled = [(row, column) for row, line in enumerate(lines) for column, cell in enumerate(line.cells) if cell]
    columns = [column for _, column in filled]
    top, bottom, left, right = filled[0][0], filled[-1][0] + 1, min(columns), max(columns) + 1
    if all(all(line.cells[left:right]) for line in lines[top:bottom]):
        if not has_row_numbers:
            lines[:] = lines[top:bottom]
        if not letters:
            for line in lines:
                line.cells = line.cells[left:right]


def _refuse_rows_in_comments(comments: dict[int, str], width: int, read_as: Mapping[str, str]) -> None:
    for number, comment in comments.items():
        cells = re.sub(r'[\s,;"]', "", comment).lower()
        if len(cells) == width > 2 and set(cells) <= {"#", *read_as} and set(cells) != {"#"}:
            raise InputError(f'line {number}: unknown symbol "#" in what looks like a row; a cell is one of {LEGEND}')


def _refuse_blank_lines(lines: list[MapRow], comments: dict[int, str]) -> None:
    """In a typed map, a blank line may stand for a row or part two maps."""
    taken = {*comments, *(line.number for line in lines)}
    after_blank = [line.number for line in lines[1:] if line.number - 1 not in taken]
    if 0 < len(after_blank) < len(lines) - 1:  # a map with one after every row is only double-spaced
        raise InputError(f"line {after_blank[0] - 1}: a blank line inside the map; remove it, or fill in the row")
