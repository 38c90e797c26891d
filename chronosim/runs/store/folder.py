"""Writing a run's folder, so that it can be resumed whenever the writing stops.

A part's files are written under other names and renamed, and then a line is added to the journal: only that line makes
the part count. run.json is written when a run begins and when it stops, and so its cost doesn't grow with the run.
"""

from __future__ import annotations

import contextlib
import errno
import json
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Self

from chronosim.inputs import InputError
from chronosim.runs.errors import RunError
from chronosim.runs.logs import log
from chronosim.runs.store.manifest import JOURNAL, MANIFEST, Manifest, Part, read_journal
from chronosim.runs.store.tables import TABLES, File

LOCK = "run.lock"
LOG = "run.log"
UNFINISHED = ".unfinished"  # the suffix of a file that is being written
RUNS = Path("runs")


class Folder:
    """A run's folder, made if need be, and held against other runs for the length of a `with` block."""

    def __init__(self, path: Path | None) -> None:
        try:
            self.path = path or new_numbered()
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock = (self.path / LOCK).open("ab")
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise RunError(f"can't write to {path or RUNS}: {error.strerror}.") from None
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"--out: can't use {path or RUNS} as a run's folder: {cause}.") from None
        self._manifest: Manifest | None = None

    def __enter__(self) -> Self:
        if not _take(self._lock):
            self._lock.close()
            raise InputError(f"another run is using {self.path}. Wait for it to end, or give another --out.")
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    @property
    def begun(self) -> bool:
        return self._manifest is not None

    def begin(self, manifest: Manifest) -> None:
        """Make the folder hold what the manifest says, and no part that it doesn't name."""
        with writing(self.path):
            self._write(manifest)
            kept = {part.file(table) for part in manifest.parts for table in TABLES}
            for table in TABLES:
                (self.path / table).mkdir(exist_ok=True)
                for file in (self.path / table).glob("[0-9]*-[0-9]*.parquet*"):
                    if f"{table}/{file.name}" not in kept:
                        file.unlink()

    def save(self, games: range, files: Mapping[str, File]) -> None:
        part = Part(games, {table: file.checksum for table, file in files.items()})
        with writing(self.path):
            for table, file in files.items():
                (self.path / f"{part.file(table)}{UNFINISHED}").write_bytes(file.content)
            for table in files:
                (self.path / f"{part.file(table)}{UNFINISHED}").replace(self.path / part.file(table))
            with (self.path / JOURNAL).open("ab") as journal:
                journal.write(json.dumps(part.to_json()).encode("ascii") + b"\n")

    def settle(self) -> None:
        """Move the journal into run.json. If that fails, nothing is lost: readers know the journal too."""
        with contextlib.suppress(OSError):
            for file in [*self.path.glob(f"*/*.parquet{UNFINISHED}")]:
                file.unlink()
            if self._manifest and (new := read_journal(self.path)):
                parts = sorted([*self._manifest.parts, *new], key=lambda part: part.games.start)
                self._write(replace(self._manifest, parts=tuple(parts)))

    def _write(self, manifest: Manifest) -> None:
        unfinished = self.path / f"{MANIFEST}{UNFINISHED}"
        try:
            with unfinished.open("wb") as file:
                file.write(manifest.to_text().encode("ascii"))
                file.flush()
                os.fsync(file.fileno())  # a part that a power cut spoils can be played again, but this file can't
            unfinished.replace(self.path / MANIFEST)
        finally:
            unfinished.unlink(missing_ok=True)
        (self.path / JOURNAL).unlink(missing_ok=True)
        self._manifest = manifest


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
        advice = " The disk is full: free some space." if full else ""
        raise RunError(f"can't write to {error.filename or folder}: {error.strerror or error}.{advice}") from None


def new_numbered() -> Path:
    RUNS.mkdir(exist_ok=True)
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
    except OSError as error:
        log.warning(
            "this file system has no locks (%s), so take care that no other run uses the folder", error.strerror
        )
    return True
