"""A report's first page as text for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from chronosim.report import page
from chronosim.report.escape import one_line
from chronosim.report.render import command_line
from chronosim.report.wording import columns

WIDTH = 100
_PLAIN = {"\N{MINUS SIGN}": "-", "\N{RIGHTWARDS ARROW}": "->", "\N{ALMOST EQUAL TO}": "~"}


def summary(document: page.Page, folder: Path) -> str:
    if first := document.first:
        parts = [_wrapped(text) for text in (document.subtitle, *first.alerts)]
        parts.append(_sentences("", first.answer, folder.parent))
        parts += _paragraphs(first.table) if first.table else []
        parts += [_sentences(f"{each.heading}.", each.sentences, folder.parent) for each in first.paragraphs]
        parts.append([f"The report, with its charts and every figure: {folder / 'index.html'}"])
        return "\n\n".join("\n".join(lines) for lines in parts)
    return _text_of([page.Text(document.subtitle), *document.sections[0].blocks], folder)


def confirmation_summary(document: page.Page, folder: Path) -> str:
    """What a confirmation adds to a summary that has been printed already."""
    advice = [block for block in document.sections[0].blocks[:2] if isinstance(block, page.Beside)]
    blocks = [block for section in document.sections if section.anchor == "confirmation" for block in section.blocks]
    return _text_of([*blocks, *advice], folder)


def _text_of(blocks: Sequence[page.Block], folder: Path) -> str:
    paragraphs = ["\n".join(lines) for block in blocks for lines in _paragraphs(block)]
    return "\n\n".join([*paragraphs, f"The report, with intervals and pictures: {folder / 'index.html'}"])


def _paragraphs(block: page.Block) -> Iterator[list[str]]:
    match block:
        case page.Text(text) | page.Alert(text) | page.Note(text):
            yield _wrapped(text)
        case page.Findings(items):
            yield _findings(items)
        case page.Beside(blocks):  # what stands beside the first only explains it
            yield from _paragraphs(blocks[0])
        case page.Cards(cards):
            yield from ([card.title, *_findings(card.items)] for card in cards)
        case page.Table(caption, head, rows):
            cells = [[_plain(_text(cell)) for cell in row] for row in (head, *rows)]
            yield [*_wrapped(caption), *columns(cells)]


def _sentences(text: str, sentences: Sequence[page.Sentence], run: Path) -> list[str]:
    lines = []
    for each in sentences:
        text = f"{text} {each.text}".lstrip()
        if each.command:
            lines += [*_wrapped(text), f"  {command_line(each.command, run)}"]
            text = ""
    return lines + _wrapped(text)


def _findings(items: Sequence[page.Finding]) -> list[str]:
    texts = (" ".join(filter(None, [i.headline, i.detail, i.holds, i.tag and f"[{i.tag}]"])) for i in items)
    return [line for text in texts for line in _wrapped(text, "- ")]


def _text(cell: str | page.Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def _wrapped(text: str, mark: str = "") -> list[str]:
    return textwrap.TextWrapper(WIDTH, mark, " " * len(mark), break_on_hyphens=False, break_long_words=False).wrap(
        _plain(text)
    )


def _plain(text: str) -> str:
    """Without the signs that an old console lacks."""
    return one_line(text).translate(str.maketrans(_PLAIN))
