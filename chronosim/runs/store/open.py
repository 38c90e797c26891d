"""Reading a run's folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from os import PathLike
from pathlib import Path

import polars as pl

from chronosim.inputs import InputError
from chronosim.runs.advice import resume_command
from chronosim.runs.errors import RunError
from chronosim.runs.store.columns import brought_up_to_date, columns_for, schema, terrains_of
from chronosim.runs.store.manifest import Manifest, Part, gaps, read_manifest, spans
from chronosim.runs.store.tables import TABLES, Batch, for_polars

BATCH_GAMES = 4000
FAULTS_SHOWN = 10


def open_run(folder: str | PathLike[str]) -> Run:
    """Open the folder that `chronosim run` wrote, and check every file in it against its checksum."""
    return Run(folder)


class Run:
    """The games of a run, in order, as polars LazyFrames. An unfinished run shows those saved so far."""

    def __init__(self, folder: str | PathLike[str], _checked: Manifest | None = None) -> None:
        self._folder = Path(folder)
        self._root = self._folder.absolute()
        manifest = _checked or read_manifest(self._folder)
        self._study = manifest.study
        self._version = manifest.version
        self._fingerprint = manifest.fingerprint
        self._parts = manifest.parts
        self._games, self._looks, self._budget = manifest.games, manifest.looks, manifest.budget
        self._plan = manifest.schedule
        self._columns = columns_for(terrains_of(self._plan))
        self._planned = self._plan.games
        self._finished = not gaps(self._parts, self._planned)
        self._whole = sum(len(self._plan.whole_deals(span)) for span in spans(self._parts))
        if not _checked:
            self._verify()
        self._stored = {
            table: pl.Schema(pl.read_parquet_schema(BytesIO((self._root / part.file(table)).read_bytes())))
            for part in self._parts[:1]
            for table in TABLES
        }

    def __repr__(self) -> str:
        saved = sum(len(part.games) for part in self._parts)
        return f"<Run {self._folder}: {saved:,} of {self._planned:,} games>"

    @property
    def results(self) -> pl.LazyFrame:
        """A row for each game and seat."""
        return self._scan("results", self._parts)

    @property
    def turns(self) -> pl.LazyFrame:
        """A row for each turn."""
        return self._scan("turns", self._parts)

    @property
    def actions(self) -> pl.LazyFrame:
        """A row for each action."""
        return self._scan("actions", self._parts)

    def _game(self, number: int) -> Batch:
        """The rows of one game."""
        parts = [part for part in self._parts if number in part.games]
        if not parts and 0 <= number < self._planned:
            raise InputError(
                f"{self._folder} has not played game {number} yet. Finish it with:\n  {resume_command(self._folder)}"
            )
        if not parts:
            raise InputError(f"{self._folder} has no game {number}: its games are 0 to {self._planned - 1}.")
        return Batch(*(self._scan(table, parts).filter(pl.col("game") == number).collect() for table in TABLES))

    def _batches(self, columns: Mapping[str, Sequence[str]] | None = None) -> Iterator[Batch]:
        """Every whole deal, a few thousand games of one player count at a time, and in rising order at each count.

        A deal comes with all the variants that share it. `columns` narrows the tables that it names.
        """
        wanted = {table: list(self._columns[table]) for table in TABLES}
        wanted |= {table: list(dict.fromkeys(["game", "players", *names])) for table, names in (columns or {}).items()}
        for games, parts in self._windows():
            inside = pl.col("game").is_between(games.start, games.stop, closed="left")
            frames = [self._scan(table, parts).select(wanted[table]).filter(inside).collect() for table in TABLES]
            for players in frames[0]["players"].unique().sort():
                yield Batch(*(frame.filter(pl.col("players") == players) for frame in frames))

    def _windows(self) -> Iterator[tuple[range, Sequence[Part]]]:
        """Ranges of whole deals, each with the parts that hold it."""
        first = 0
        for span in spans(self._parts):
            left = self._plan.whole_deals(span)
            while left:
                games = range(left.start, self._plan.deal_of(left[:BATCH_GAMES][-1]).stop)
                while self._parts[first].games.stop <= games.start:
                    first += 1
                last = first
                while self._parts[last].games.stop < games.stop:
                    last += 1
                yield games, self._parts[first : last + 1]
                left = range(games.stop, left.stop)

    def _scan(self, table: str, parts: Sequence[Part]) -> pl.LazyFrame:
        if not parts:
            return pl.LazyFrame(schema=schema(self._columns[table]))
        files = [for_polars(self._root / part.file(table)) for part in parts]
        rows = pl.scan_parquet(files, glob=False, hive_partitioning=False)
        return brought_up_to_date(rows, self._stored[table], self._columns[table])

    def _verify(self) -> None:
        faults = [fault for part in self._parts for fault in part.faults(self._folder)]
        if faults:
            more = [f"and {len(faults) - FAULTS_SHOWN:,} more"] if len(faults) > FAULTS_SHOWN else []
            listed = "\n  ".join(faults[:FAULTS_SHOWN] + more)
            raise RunError(
                f"the run in {self._folder} is damaged:\n  {listed}\n"
                f"Play those games again with:\n  {resume_command(self._folder)}"
            )
