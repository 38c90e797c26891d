"""A report's first page, and single blocks, as text for the terminal."""

import textwrap
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from chronosim.report import page
from chronosim.report.escape import one_line
from chronosim.report.render import command_line
from chronosim.report.wording import columns

WIDTH = 100


def summary(document: page.Page, folder: Path, blocks: Sequence[page.Block] = ()) -> str:
    """The first page of the report in a folder, or these blocks in its place, and then where the whole report is."""
    blocks = blocks or [page.Text(document.subtitle), *document.first]
    parts = ("\n".join(block_text(block, folder.parent)) for block in blocks)
    return "\n\n".join([*filter(None, parts), f"The report, with its charts and every figure: {folder / 'index.html'}"])


def block_text(block: page.Block, run: Path = Path()) -> list[str]:
    """A block's lines; none if a terminal can't show it. `run` is the folder that its commands name."""
    match block:
        case page.Code(text):
            return [f"  {one_line(line)}" for line in text.splitlines()]
        case page.Text(text):
            return _wrapped(text)
        case page.Paragraph(heading, sentences):
            return _sentences(heading and f"{heading}.", sentences, run)
        case page.Figure(table=page.Table() as table):
            return block_text(table)
        case page.Table(caption, head, rows):
            cells = [[_plain(cell if isinstance(cell, str) else cell.text) for cell in row] for row in (head, *rows)]
            words = len(list(takewhile(lambda cell: isinstance(cell, str), rows[0]))) if rows else 1
            return [*_wrapped(caption), *columns(cells, words)]
        case page.Folded(title, blocks):
            return [*_wrapped(title), *(line for each in blocks for line in block_text(each, run))]
    return []


def _sentences(text: str, sentences: Sequence[page.Sentence], run: Path) -> list[str]:
    lines = []
    for each in sentences:
        text = f"{text} {each.text}".lstrip()
        if each.command:
            lines += [*_wrapped(text), f"  {command_line(each.command, run)}"]
            text = ""
    return lines + _wrapped(text)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(_plain(text), WIDTH, break_on_hyphens=False, break_long_words=False)


def _plain(text: str) -> str:
    """Without the minus sign, which an old console lacks."""
    return one_line(text).replace("\N{MINUS SIGN}", "-")
