"""Writing a run's folder, so that it can be resumed whenever the writing stops.

A part's files are written under other names and renamed, and then a line is added to the journal: only that line makes
the part count. run.json is written when a run begins and when it stops, and so its cost doesn't grow with the run.
"""

import contextlib
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, Self

import chronosim
from chronosim.inputs import InputError
from chronosim.outputs import UNFINISHED, check_file, check_folder, write_file, write_files
from chronosim.runs.errors import RunError
from chronosim.runs.logs import log
from chronosim.runs.store.imported import TableGame, rows_of
from chronosim.runs.store.kept import METRICS, count_kept
from chronosim.runs.store.manifest import JOURNAL, MANIFEST, PART_NAME, Manifest, Part, in_order
from chronosim.runs.store.tables import TABLES, as_parquet, for_polars, terrains_of
from chronosim.studies import Study

LOCK = "run.lock"
LOG = "run.log"
RUNS = Path("runs")
# What a kill leaves of a part or of run.json, as `write_files` names it.
_DRAFT = re.compile(rf"\.({PART_NAME.pattern}|run\.json)\.[0-9a-f]{{8}}{re.escape(UNFINISHED)}")


class Folder:
    """A run's folder, made if need be, and held against other runs for the length of a `with` block."""

    manifest: Manifest  # as run.json has it, once the run has begun

    def __init__(self, path: Path | None) -> None:
        for_polars(path or RUNS)
        self.path = path or new_numbered()
        check_folder(self.path)
        check_file(self.path / LOCK)
        self._lock = (self.path / LOCK).open("ab")
        self.begun = False
        self._unlisted: list[Part] = []  # those that only the journal has

    def __enter__(self) -> Self:
        if not _take(self._lock):
            self._lock.close()
            raise InputError(f"another run is using {self.path}. Wait for it to end, or give another --out.")
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def _check_held(self) -> None:
        """A folder that was deleted or moved may have been made again, by another run."""
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            if os.path.samestat(os.fstat(self._lock.fileno()), (self.path / LOCK).stat()):
                return
        self.begun = False
        raise RunError(f"{self.path} was deleted or moved while the run was using it, so the run has stopped.")

    def begin(self, manifest: Manifest) -> None:
        """Make the folder hold what the manifest says, and none of this run's parts that it doesn't name."""
        for table in TABLES:
            check_folder(self.path / table)
        self._write(manifest)
        for file in [file for table in ("", *TABLES, METRICS) for file in (self.path / table).glob("*")]:
            part = PART_NAME.fullmatch(file.name) if file.parent != self.path else None
            uncounted = part and any(int(part[1]) in gap and int(part[2]) in gap for gap in manifest.gaps)
            if uncounted or _DRAFT.fullmatch(file.name):
                file.unlink()

    def save(self, games: range, files: Mapping[str, bytes]) -> None:
        part, contents = _part(self.path, self.manifest.study, games, files)
        self._check_held()
        write_files(contents, durable=False)  # a part that a power cut spoils can be played again
        with (self.path / JOURNAL).open("ab") as journal:
            journal.write(json.dumps(vars(part)).encode("ascii") + b"\n")
        self._unlisted.append(part)

    def note(self, **changes: Any) -> None:
        """Write run.json again, with the journal's parts and with these changes."""
        self._write(replace(self.manifest, parts=in_order([*self.manifest.parts, *self._unlisted]), **changes))

    def _write(self, manifest: Manifest) -> None:
        self._check_held()
        write_file(self.path / MANIFEST, manifest.to_text())
        (self.path / JOURNAL).unlink(missing_ok=True)
        self.manifest, self.begun, self._unlisted = manifest, True, []


def save_table_games(study: Study, games: Sequence[TableGame], path: Path | None) -> Path:
    """Write a whole folder of games that people played, or nothing. Returns the folder."""
    files = as_parquet(rows_of(games, terrains_of(study.arms)))
    with Folder(path) as folder:
        part, contents = _part(folder.path, study, range(len(games)), files)
        manifest = Manifest(chronosim.__version__, study, {}, (part,), records=tuple(games))
        write_files({**contents, folder.path / MANIFEST: manifest.to_text()})
    return folder.path


def _part(folder: Path, study: Study, games: range, files: Mapping[str, bytes]) -> tuple[Part, dict[Path, bytes]]:
    """The part for these games' tables, and the content of each of its files."""
    files = {**files, **count_kept(study.metrics, files)}
    part = Part(games[0], games[-1], {table: sha256(content).hexdigest() for table, content in files.items()})
    return part, {folder / part.file(table): content for table, content in files.items()}


def new_numbered() -> Path:
    check_folder(RUNS)
    number = max((int(path.name) for path in RUNS.iterdir() if path.name.isdecimal()), default=0)
    while True:
        number += 1
        with contextlib.suppress(FileExistsError):
            (path := RUNS / f"{number:03}").mkdir()
            return path


def _take(lock: IO[bytes]) -> bool:
    """Take a lock that the system gives back when this process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        log.warning("this file system has no locks, so take care that no other run uses the folder")
    return True
