"""A map that is being painted, with its undo history and its file."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from PIL import Image

from chronosim.play.notes import NotedFile
from chronosim.play.photo import UNPAINTED, Corners, propose
from chronosim.rules import Map

FIRST_NOTE = "# . plain   f forest   m mountain   ~ river   H printed hamlet"
SEPARATORS = {".csv": ",", ".tsv": "\t"}
FEWEST_TERRAINS = 3  # that must be painted before the rest is proposed


@dataclass(frozen=True)
class Sketch:
    """The editor's work at one moment."""

    cells: list[str]  # rows of the symbols that the user has painted, with UNPAINTED elsewhere
    photo: Image.Image | None = None
    corners: Corners = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))

    @cached_property
    def completed(self) -> tuple[list[str], list[list[int]]]:
        """The whole map, and its doubtful cells. Where nothing is painted or proposed, it is plain."""
        if self.photo and len(set("".join(self.cells)) - {UNPAINTED}) >= FEWEST_TERRAINS:
            return propose(self.photo, self.corners, self.cells)
        return [row.replace(UNPAINTED, ".") for row in self.cells], []

    def painted(self, symbol: str, places: Container[tuple[int, int]]) -> list[str]:
        rows = enumerate(self.cells)
        return ["".join(symbol if (x, y) in places else old for x, old in enumerate(row)) for y, row in rows]


class Tracing(NotedFile):
    def __init__(self, path: Path, sketch: Sketch) -> None:
        super().__init__(path, FIRST_NOTE)
        self.sketch = sketch
        self.history: list[Sketch] = []  # what undo goes back to
        self.saved = sketch.completed[0]  # the rows that would not be lost by stopping now

    def change(self, **changes: Any) -> None:
        if (sketch := replace(self.sketch, **changes)) != self.sketch:
            self.history.append(self.sketch)
            self.sketch = sketch

    def save_map(self) -> None:
        """A map that the rules would refuse is refused here."""
        rows = self.sketch.completed[0]
        Map(self.path.stem, tuple(rows))
        self.save(self._grid())
        self.saved = rows

    def rescue(self) -> Path | None:
        """Write any unsaved work to a new file beside the map's own, and return its path."""
        if self.sketch.completed[0] == self.saved:
            return None
        paths = (self.path.with_stem(f"{self.path.stem}-unsaved-{number}") for number in count(1))
        path = next(path for path in paths if not path.exists())
        NotedFile(path, self.text).save(self._grid())
        return path

    def _grid(self) -> str:
        return "\n".join(map(SEPARATORS.get(self.path.suffix.lower(), "").join, self.sketch.completed[0]))
