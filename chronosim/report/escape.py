"""Users' names stay text in Markdown, figures and CSV. Jinja's autoescape does the same for HTML."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word is no emphasis, so keys such as start_ecus stay readable in the source.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")
# A spreadsheet may split a line at semicolons, so a cell can also begin after one. It takes full-width signs too.
_FORMULA = re.compile('(?:^|(?<=;))(?=[\\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])')


def one_line(text: str) -> str:
    """The text without control characters, which no table, terminal or SVG can hold."""
    return _UNPRINTABLE.sub(" ", text)


def markdown(text: str) -> str:
    """The text as Markdown that shows exactly that text, in a paragraph or a table's cell."""
    text = _MARKUP.sub(r"\\\g<0>", html.escape(one_line(text).strip(), quote=False))
    return _LIST_MARK.sub(r"\1\\\2", text)


def csv_text(head: Sequence[str], rows: Iterable[Sequence[str | float | bool | None]]) -> str:
    """A table that is the same on every system, and in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_field(value) for value in row] for row in chain([head], rows))
    return text.getvalue()


def _field(value: str | float | bool | None) -> str:
    if isinstance(value, str):
        return _FORMULA.sub("'", one_line(value))
    if isinstance(value, float):
        return f"{round(value, 12) + 0.0:.7g}"
    return "" if value is None else str(value).lower()
