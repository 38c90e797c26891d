"""A report as plain data. Every string in it is text, and whoever renders it does the escaping."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

FOLDER = "\0"  # stands for the run's folder in a command, since a report may be moved or sent to someone else
MOST_ROWS = 300  # of a folded table


@dataclass(frozen=True)
class Text:
    text: str


class Note(Text):
    """Small print."""


class Alert(Text):
    """Something that the reader must not miss."""


class Heading(Text):
    """Of a part of a section."""


class Code(Text):
    """Lines to show as they are."""


@dataclass(frozen=True)
class Sentence:
    """One finding in words, which may take more than one full stop."""

    text: str
    link: str = ""  # where its figures are: a metric's name for the explorer, or "#anchor" for a section
    command: Sequence[str] = ()  # something to try: the words that follow `chronosim`

    @property
    def needs_folder(self) -> bool:
        return any(FOLDER in word for word in self.command)


@dataclass(frozen=True)
class Paragraph:
    """Sentences after a bold heading on the same line. Without a heading, they are a page's answer."""

    heading: str
    sentences: Sequence[Sentence]
    bulleted: bool = False  # a list under the heading, for many sentences


@dataclass(frozen=True)
class Cell:
    text: str
    below: str = ""  # smaller, such as the interval
    strong: bool = False
    shaded: bool = False  # the text must say the same


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it. A plain string is words, and a Cell is a figure."""

    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]


@dataclass(frozen=True)
class Panel:
    svg: str
    alt: str


@dataclass(frozen=True)
class Figure:
    """Small multiples, which wrap on a narrow page. The Markdown shows them as figures/NAME-1.svg and so on."""

    name: str
    caption: str
    panels: Sequence[Panel]
    table: Table | None = None  # its numbers, which a terminal prints in its place


@dataclass(frozen=True)
class Attachment:
    """A file beside the report. index.html may be sent alone, so it shows a page in place, and only names the rest."""

    name: str
    title: str
    detail: str
    content: str


@dataclass(frozen=True)
class Folded:
    """Detail that opens on a click."""

    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Explorer:
    """The data that templates/explorer.js draws. Only index.html shows it."""

    data: Mapping[str, object]


Block = Text | Paragraph | Table | Figure | Attachment | Folded | Explorer


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]


@dataclass
class Page:
    title: str
    subtitle: str
    first: list[Block] = field(default_factory=list)  # what a reader takes in within a minute, and the terminal prints
    sections: list[Section] = field(default_factory=list)

    def add(self, anchor: str, title: str, blocks: Iterable[Block]) -> None:
        """Add a section, unless it would be empty."""
        if blocks := list(blocks):
            self.sections.append(Section(anchor, title, blocks))


def folded_table(title: str, head: Sequence[str], rows: Sequence[Sequence[str | Cell]]) -> Folded:
    caption = f"The first {MOST_ROWS} of {len(rows):,}." if len(rows) > MOST_ROWS else ""
    return Folded(title, [Table(caption, head, rows[:MOST_ROWS])])
