"""Small pieces of English, and tables for a terminal."""

from collections.abc import Iterable, Sequence

from chronosim.inputs import spell
from chronosim.report.escape import one_line


def word(value: object) -> str:
    return value if isinstance(value, str) else spell(value)


def quoted(name: str) -> str:
    return f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def at(players: int) -> str:
    return f"{players} players"


def columns(rows: Sequence[Sequence[str]], words: int = 1) -> list[str]:
    """Rows as lines for a terminal. The first `words` columns are set to the left, and the others to the right."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if place < words else ">" for place in range(len(widths))]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows]
