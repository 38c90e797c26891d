"""A Page as one self-contained index.html, as report.md with its figures, and as text for the terminal."""

import html
import re
import textwrap
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from chronosim.outputs import write_files
from chronosim.report import page
from chronosim.report.escape import markdown, one_line
from chronosim.report.jinja import PAGES
from chronosim.studies import shell_line

WIDTH = 100  # of the terminal's text


def write_page(document: page.Page, folder: Path, beside: Mapping[Path, str] | None = None) -> None:
    """Write index.html, report.md and the files that they name into a folder, and any `beside`: all or none."""
    index = PAGES.get_template("report.html").render(page=document, command_line=command_line, base64=b64encode)
    files = {"index.html": index, "report.md": to_markdown(document)}
    files |= _files([*document.first, *(block for section in document.sections for block in section.blocks)])
    write_files({**{folder / name: text for name, text in files.items()}, **(beside or {})}, durable=False)


def _files(blocks: Sequence[page.Block]) -> Iterator[tuple[str, str]]:
    """The names and contents of those that the Markdown links to."""
    for block in blocks:
        if isinstance(block, page.Figure):
            for number, panel in enumerate(block.panels, 1):
                yield f"figures/{block.name}-{number}.svg", panel.svg
        elif isinstance(block, page.Attachment):
            yield block.name, block.content
        elif isinstance(block, page.Folded):
            yield from _files(block.blocks)


def to_markdown(document: page.Page) -> str:
    parts = [f"# {markdown(document.title)}", markdown(document.subtitle), *map(block_markdown, document.first)]
    for section in document.sections:
        parts += [f"## {markdown(section.title)}", *map(block_markdown, section.blocks)]
    return "\n\n".join(part for part in parts if part) + "\n"


def block_markdown(block: page.Block) -> str:
    match block:
        case page.Note(text):
            return f"*{markdown(text)}*"
        case page.Alert(text):
            return f"> **{markdown(text)}**"
        case page.Heading(text):
            return f"### {markdown(text)}"
        case page.Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}\n{text}\n{fence}"
        case page.Text(text):
            return markdown(text)
        case page.Paragraph("", sentences):
            return f"**{markdown(' '.join(each.text for each in sentences))}**"
        case page.Paragraph(heading, sentences, bulleted=True):
            return "\n".join([f"**{markdown(heading)}**\n", *(f"- {_sentence(each)}".rstrip() for each in sentences)])
        case page.Paragraph(heading, sentences):
            return " ".join([f"**{markdown(heading)}.**", *map(_sentence, sentences)]).rstrip()
        case page.Table(caption, head, rows):
            lines = ["| " + " | ".join(map(_cell, line)) + " |" for line in [head, *rows]]
            lines.insert(1, "|" + " --- |" * len(head))
            return (f"{markdown(caption)}\n\n" if caption else "") + "\n".join(lines)
        case page.Figure(name, caption, panels):
            images = (f"![{markdown(each.alt)}](figures/{name}-{number}.svg)" for number, each in enumerate(panels, 1))
            return f"{' '.join(images)}\n\n*{markdown(caption)}*"
        case page.Attachment(name, title, detail):
            return f"[{markdown(title)}]({quote(name)}) {markdown(detail)}"
        case page.Explorer():
            return "The explorer is in index.html. It shows any metric for each variant and player count."
        case page.Folded(summary, blocks):
            inside = "\n\n".join(map(block_markdown, blocks))
            return f"<details><summary>{html.escape(one_line(summary))}</summary>\n\n{inside}\n\n</details>"


def command_line(words: Sequence[str], folder: Path = Path()) -> str:
    """A sentence's command. In a report's files it is typed in the run's folder, wherever that is by then."""
    return shell_line(["chronosim", *(word.replace(page.FOLDER, str(folder)) for word in words)])


def _sentence(sentence: page.Sentence) -> str:
    if not sentence.command:
        return markdown(sentence.text)
    line = command_line(sentence.command) + ("  # in the run's folder" if sentence.needs_folder else "")
    return f"{markdown(sentence.text)}\n\n{block_markdown(page.Code(line))}\n\n"


def _cell(cell: str | page.Cell) -> str:
    if isinstance(cell, str):
        return markdown(cell)
    text = f"**{markdown(cell.text)}**" if cell.strong else markdown(cell.text)
    return f"{text} ({markdown(cell.below)})" if cell.below else text


def summary(document: page.Page, folder: Path, more: Sequence[page.Block] = ()) -> str:
    """The first page of the report in a folder, any `more`, and then where the whole report is."""
    text = to_text([page.Text(document.subtitle), *document.first, *more], folder.parent)
    return f"{text}\n\nThe report, with its charts and every figure: {folder / 'index.html'}"


def to_text(blocks: Iterable[page.Block], run: Path = Path()) -> str:
    """`run` is the folder that their commands name."""
    texts = ("\n".join(_lines(block, run)) for block in blocks)
    return "\n\n".join(filter(None, texts))


def _lines(block: page.Block, run: Path) -> list[str]:
    """A block's lines; none if a terminal can't show it."""
    match block:
        case page.Code(text):
            return [f"  {one_line(line)}" for line in text.splitlines()]
        case page.Text(text):
            return _wrapped(text)
        case page.Paragraph(heading, sentences):
            return _paragraph(heading and f"{heading}.", sentences, run)
        case page.Figure(table=page.Table() as table):
            return _lines(table, run)
        case page.Table(caption, head, rows):
            return [*_wrapped(caption), *_columns([head, *rows])]
        case page.Folded(title, blocks):
            return [*_wrapped(title), *(line for each in blocks for line in _lines(each, run))]
    return []


def _columns(rows: Sequence[Sequence[str | page.Cell]]) -> list[str]:
    """Words are set to the left, and figures to the right."""
    texts = [[_plain(cell if isinstance(cell, str) else cell.text) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    sides = ["<" if isinstance(cell, str) else ">" for cell in rows[-1]]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in texts]


def _paragraph(text: str, sentences: Sequence[page.Sentence], run: Path) -> list[str]:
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
