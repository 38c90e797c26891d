"""A map that is being painted, with its undo history and its file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from PIL import Image

from chronosim.inputs import InputError, read_text
from chronosim.outputs import write_file
from chronosim.play.notes import split_notes, with_notes
from chronosim.play.photo import UNPAINTED, Corners, propose
from chronosim.rules import Map

FIRST_NOTE = "# . plain   f forest   m mountain   ~ river   H printed hamlet"
SEPARATORS = {".csv": ",", ".tsv": "\t"}
FEWEST_TERRAINS = 3  # that must be painted before the rest is proposed


@dataclass(frozen=True)
class Sketch:
    """The editor's work at one moment."""

    cells: tuple[str, ...]  # rows of the symbols that the user has painted, with UNPAINTED elsewhere
    photo: Image.Image | None = None
    corners: Corners = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))

    @property
    def proposing(self) -> bool:
        return self.photo is not None and len(set("".join(self.cells)) - {UNPAINTED}) >= FEWEST_TERRAINS

    @cached_property
    def completed(self) -> tuple[list[str], list[list[int]]]:
        """The whole map, and its doubtful cells. Where nothing is painted or proposed, it is plain."""
        if self.photo and self.proposing:
            return propose(self.photo, self.corners, self.cells)
        return [row.replace(UNPAINTED, ".") for row in self.cells], []

    def painted(self, symbol: str, places: Iterable[tuple[int, int]]) -> "Sketch":
        wanted = set(places)
        rows = ([symbol if (x, y) in wanted else old for x, old in enumerate(row)] for y, row in enumerate(self.cells))
        return replace(self, cells=tuple(map("".join, rows)))

    def resized(self, columns: int, rows: int) -> "Sketch":
        kept = [*self.cells, *[""] * rows][:rows]
        Map("", ("." * columns,) * rows)  # this refuses a size that no map may have
        return replace(self, cells=tuple(row[:columns].ljust(columns, UNPAINTED) for row in kept))


class Tracing:
    def __init__(self, path: Path, sketch: Sketch) -> None:
        self.path = path
        self.past = [sketch]  # the last of them is the present one
        self.undone: list[Sketch] = []
        self.saved = sketch.completed[0]  # the rows that would not be lost by stopping now
        self._on_disk = self._file_text()

    @property
    def sketch(self) -> Sketch:
        return self.past[-1]

    def change(self, sketch: Sketch) -> None:
        if sketch != self.sketch:
            self.past.append(sketch)
            self.undone.clear()

    def undo(self) -> None:
        if self.past[1:]:
            self.undone.append(self.past.pop())

    def redo(self) -> None:
        if self.undone:
            self.past.append(self.undone.pop())

    def save(self) -> None:
        """Write the map with the notes that its file has now. A map that the rules would refuse is refused here."""
        rows, old = Map(self.path.stem, tuple(self.sketch.completed[0])).rows, self._file_text()
        if self.path.exists() and split_notes(old)[0] != split_notes(self._on_disk)[0]:
            raise InputError(f"another program has changed the map in {self.path}. Rename that file, and save again.")
        text = self._text(old)
        write_file(self.path, text)
        self.saved, self._on_disk = list(rows), text

    def rescue(self) -> Path | None:
        """Write any unsaved work to a new file beside the map's own, and return its path."""
        if self.sketch.completed[0] == self.saved:
            return None
        paths = (self.path.with_stem(f"{self.path.stem}-unsaved-{number}") for number in count(1))
        path = next(path for path in paths if not path.exists())
        write_file(path, self._text(self._on_disk))
        return path

    def _text(self, old: str) -> str:
        separator = SEPARATORS.get(self.path.suffix.lower(), "")
        return with_notes("\n".join(map(separator.join, self.sketch.completed[0])), old)

    def _file_text(self) -> str:
        return read_text(self.path) if self.path.is_file() else FIRST_NOTE
