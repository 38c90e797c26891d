"""A Page as one self-contained index.html, and as report.md with its figures."""

import base64
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from chronosim.outputs import write_files
from chronosim.report import page
from chronosim.report.escape import markdown, one_line
from chronosim.report.jinja import new_environment
from chronosim.studies import shell_line


def write_page(document: page.Page, folder: Path, beside: Mapping[Path, str] | None = None) -> None:
    """Write index.html, report.md and the files that they name into a folder, and any `beside`: all or none."""
    files = {"index.html": to_html(document), "report.md": to_markdown(document)}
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


def to_html(document: page.Page) -> str:
    environment = new_environment()
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["embedded"] = lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    environment.filters["command"] = command_line
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("report.html").render(page=document)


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
