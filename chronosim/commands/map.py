"""Set up the map editor: the map to start from, its photo, and the server."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from chronosim.inputs import InputError, find_file, located
from chronosim.outputs import check_file
from chronosim.play import UNPAINTED, EditorServer, Sketch, Tracing, read_photo
from chronosim.report import legend_of
from chronosim.rules import BUILT_IN_MAPS, load_map
from chronosim.studies import shell_line, study_from_flags


def open_editor(path: Path, photo: Path | None, sets: Sequence[str], port: int) -> EditorServer:
    """A server that is listening. A new map is as large as that of the rules, and `sets` may add terrains."""
    rules = study_from_flags(players=2, sets=sets).rules
    further = {terrain.symbol: name for name, terrain in rules.terrain.items()}
    cells: Sequence[str] = [UNPAINTED * len(row) for row in rules.map.rows]
    if (mimetypes.guess_type(path)[0] or "").startswith("image/"):
        raise InputError(f"{path} would be the map's text file. For a photo of the board, write: --photo {path}")
    if str(path).lower() in BUILT_IN_MAPS:  # start from a copy of it
        cells, path = load_map(str(path), Path()).rows, path.with_suffix(".txt")
    if path.is_file() and path.stat().st_size:
        cells = load_map(path, Path(), further).rows
    image = None
    if photo:
        file = find_file(photo, Path(), "photo")
        with located(photo):
            image = read_photo(file.read_bytes())
    flags = [word for each in [*sets, f"map={path.as_posix()}"] for word in ("--set", each)]
    command = shell_line(["chronosim", "run", "surcharges", *flags])
    check_file(path)
    return EditorServer(port, Tracing(path, Sketch(list(cells), image)), legend_of(rules), command)
