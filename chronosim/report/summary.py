"""A report's first page, and single blocks, as text for the terminal."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from chronosim.report import page
from chronosim.report.escape import one_line
from chronosim.report.render import command_line

WIDTH = 100


def summary(document: page.Page, folder: Path, more: Sequence[page.Block] = ()) -> str:
    """The first page of the report in a folder, any `more`, and then where the whole report is."""
    blocks = [page.Text(document.subtitle), *document.first, *more]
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
            return [*_wrapped(caption), *_columns([head, *rows])]
        case page.Folded(title, blocks):
            return [*_wrapped(title), *(line for each in blocks for line in block_text(each, run))]
    return []


def _columns(rows: Sequence[Sequence[str | page.Cell]]) -> list[str]:
    """Words are set to the left, and figures to the right."""
    texts = [[_plain(cell if isinstance(cell, str) else cell.text) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    sides = ["<" if isinstance(cell, str) else ">" for cell in rows[-1]]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in texts]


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
