"""A Page as one self-contained index.html, and as report.md with its figures."""

import base64
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from chronosim.outputs import write_files
from chronosim.report import page
from chronosim.report.escape import markdown, one_line
from chronosim.report.jinja import new_environment
from chronosim.studies import shell_line

_SHEET_WIDTH = 900  # points
_GROUND = '<rect width="100%" height="100%" fill="#fff"/>'


def write_page(document: page.Page, folder: Path, beside: Mapping[Path, str] | None = None) -> None:
    """Write index.html, report.md and the files that they name into a folder, and any `beside`: all or none."""
    files = {"index.html": to_html(document), "report.md": to_markdown(document)}
    blocks = [document.first.chart] if document.first and document.first.chart else list[page.Block]()
    for block in _all([*blocks, *(block for section in document.sections for block in section.blocks)]):
        if isinstance(block, page.Figure):
            files[f"figures/{block.name}.svg"] = _sheet(block)
        elif isinstance(block, page.Attachment):
            files[block.name] = block.content
    stale = [name for name in _own_figures(folder) if name not in files]
    write_files({**{folder / name: text for name, text in files.items()}, **(beside or {})}, durable=False)
    for name in stale:
        (folder / name).unlink(missing_ok=True)


def _own_figures(folder: Path) -> Iterator[str]:
    """The figures of the report that a folder holds: those that its Markdown shows, and that we drew."""
    with suppress(OSError):
        for name in re.findall(rb"\]\((figures/[\w-]+\.svg)\)", (folder / "report.md").read_bytes()):
            path = folder / name.decode()
            if path.is_file() and _GROUND.encode() in path.read_bytes():
                yield name.decode()


def to_html(document: page.Page) -> str:
    environment = new_environment()
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["embedded"] = lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    environment.filters["size"] = _size
    environment.filters["command"] = command_line
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.tests["wide"] = _is_wide
    return environment.get_template("report.html").render(page=document)


def to_markdown(document: page.Page) -> str:
    parts = [f"# {markdown(document.title)}", markdown(document.subtitle)]
    if first := document.first:
        parts += [block_markdown(page.Alert(text)) for text in first.alerts]
        parts += [f"**{markdown(' '.join(each.text for each in first.answer))}**", *_commands(first.answer)]
        parts += map(block_markdown, filter(None, [first.chart, *first.paragraphs]))
    for section in document.sections:
        parts += [f"## {markdown(section.title)}", *map(block_markdown, section.blocks)]
    return "\n\n".join(part for part in parts if part) + "\n"


def block_markdown(block: page.Block) -> str:
    match block:
        case page.Text(text):
            return markdown(text)
        case page.Note(text):
            return f"*{markdown(text)}*"
        case page.Alert(text):
            return f"> **{markdown(text)}**"
        case page.Heading(text):
            return f"### {markdown(text)}"
        case page.Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}\n{text}\n{fence}"
        case page.Paragraph(heading, sentences, bulleted=True):
            return "\n".join([f"**{markdown(heading)}**\n", *(f"- {markdown(each.text)}" for each in sentences)])
        case page.Paragraph(heading, sentences):
            parts = [f"**{markdown(heading)}.**"]
            for each in sentences:
                parts[-1] += f" {markdown(each.text)}"
                parts += [*_commands([each]), ""] if each.command else []
            return "\n\n".join(part.strip() for part in parts if part)
        case page.Table(caption, head, rows):
            lines = ["| " + " | ".join(map(_cell, line)) + " |" for line in [head, *rows]]
            lines.insert(1, "|" + " --- |" * len(head))
            return (f"{markdown(caption)}\n\n" if caption else "") + "\n".join(lines)
        case page.Figure(name, caption):
            image = f"![{name.replace('-', ' ')}](figures/{name}.svg)"
            return f"{image}\n\n*{markdown(caption)}*" if caption else image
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


def _commands(sentences: Sequence[page.Sentence]) -> list[str]:
    notes = {True: "  # in the run's folder", False: ""}
    lines = (command_line(each.command) + notes[each.needs_folder] for each in sentences if each.command)
    return [block_markdown(page.Code(line)) for line in lines]


def _cell(cell: str | page.Cell) -> str:
    if isinstance(cell, str):
        return markdown(cell)
    text = f"**{markdown(cell.text)}**" if cell.strong else markdown(cell.text)
    return f"{text} ({markdown(cell.below)})" if cell.below else text


def _all(blocks: Sequence[page.Block]) -> Iterator[page.Block]:
    for block in blocks:
        yield from _all(block.blocks) if isinstance(block, page.Folded) else [block]


def _is_wide(table: page.Table) -> bool:
    """Whether its columns can't stand side by side on a phone."""
    worded = sum(isinstance(cell, str) for row in table.rows[:1] for cell in row)
    return len(table.head) > 2 and len(table.head) + worded > 6


def _size(svg: str) -> tuple[float, float]:
    box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
    assert box is not None
    return float(box[1]), float(box[2])


def _sheet(figure: page.Figure) -> str:
    """The panels side by side in one SVG, in rows, above their legend."""
    parts, x, y, width, bottom = [], 0.0, 0.0, 0.0, 0.0
    for panel in figure.panels:
        wide, high = _size(panel.svg)
        if x and x + wide > _SHEET_WIDTH:
            x, y = 0.0, bottom
        inside = panel.svg[panel.svg.index(">") + 1 :]
        parts.append(f'<svg x="{x:g}" y="{y:g}" width="{wide:g}" height="{high:g}">{inside}')
        x += wide + 8
        width, bottom = max(width, x), max(bottom, y + high)
    x = width
    for colour, meaning in figure.legend:
        wide = 26 + 5.5 * len(meaning)
        if x + wide > width:
            x, bottom = 8.0, bottom + 18
        parts.append(f'<rect x="{x:g}" y="{bottom - 14:g}" width="9" height="9" fill="{html.escape(colour)}"/>')
        text = html.escape(one_line(meaning))
        parts.append(f'<text x="{x + 13:g}" y="{bottom - 6:g}" font-size="9" font-family="sans-serif">{text}</text>')
        x += wide
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}pt" height="{bottom:g}pt" viewBox="0 0 {width:g} {bottom:g}">'
        f"{_GROUND}\n" + "\n".join(parts) + "\n</svg>\n"
    )
