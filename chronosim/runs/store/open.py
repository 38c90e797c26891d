"""Reading a run's folder."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from chronosim.inputs import InputError
from chronosim.runs.errors import RunError, listed, resume_command
from chronosim.runs.store.kept import METRICS, with_kept
from chronosim.runs.store.manifest import Manifest, Part, read_manifest
from chronosim.runs.store.tables import TABLES, Batch, brought_up_to_date, columns_for, for_polars, schemas, terrains_of

BATCH_GAMES = 4000


class Run:
    """The games of a run, in order, as polars LazyFrames. An unfinished run shows those saved so far."""

    def __init__(self, folder: str | PathLike[str], checked: Manifest | None = None) -> None:
        self.folder = Path(folder)
        self.manifest = manifest = checked or read_manifest(self.folder)
        self.study = manifest.study
        self.planned_games = manifest.size
        self.finished = not manifest.gaps
        # The games of the deals that every variant has played. Only these are measured.
        whole = (len(manifest.schedule.whole_deals(span)) for span in manifest.spans)
        self.whole_games = len(manifest.records) or sum(whole)
        self._root = self.folder.absolute()
        self._columns = columns_for(terrains_of(self.study.arms))
        if not checked and (faults := [fault for part in manifest.parts for fault in part.faults(self.folder)]):
            again = f"Play those games again with:\n  {resume_command(self.folder)}"
            advice = "Import its records again." if manifest.records else again
            raise RunError(f"the run in {self.folder} is damaged:{listed(faults)}\n{advice}")

    @property
    def results(self) -> pl.LazyFrame:
        """A row for each game and seat."""
        return self._scan("results", self.manifest.parts)

    @property
    def turns(self) -> pl.LazyFrame:
        """A row for each turn."""
        return self._scan("turns", self.manifest.parts)

    @property
    def actions(self) -> pl.LazyFrame:
        """A row for each action."""
        return self._scan("actions", self.manifest.parts)

    def game(self, number: int) -> Batch:
        """The rows of one game."""
        parts = [part for part in self.manifest.parts if number in part.games]
        if not parts:
            yet = "" if self.finished else ", and it has not played them all yet"
            raise InputError(f"{self.folder} has no game {number}: its games are 0 to {self.planned_games - 1}{yet}.")
        return Batch(*(self._scan(table, parts).filter(pl.col("game") == number).collect() for table in TABLES))

    def batches(self, columns: Mapping[str, Sequence[str]] | None = None) -> Iterator[Batch]:
        """Every whole deal, a few thousand games of one player count at a time, and in rising order at each count.

        A deal comes with all the variants that share it. `columns` narrows the tables that it names. Among those
        of the results may be the kept values of plugins' metrics.
        """
        columns = columns or {}
        wanted = {
            table: [name for name in own if name in ("game", "players", *columns.get(table, own))]
            for table, own in self._columns.items()
        }
        kept = [name for name in columns.get("results", ()) if name not in self._columns["results"]]
        saved, starts = self.manifest.spans, [part.first for part in self.manifest.parts]
        for window in [saved] if self.manifest.records else self.manifest.schedule.windows(saved, BATCH_GAMES):
            held = (range(bisect_right(starts, games[0]) - 1, bisect_right(starts, games[-1])) for games in window)
            parts = [self.manifest.parts[place] for place in sorted(set().union(*held))]
            inside = pl.any_horizontal(pl.col("game").is_between(games[0], games[-1]) for games in window)
            frames = [self._scan(table, parts).select(wanted[table]).filter(inside).collect() for table in TABLES]
            if kept:
                files = (self._root / part.file(METRICS) for part in parts if METRICS in part.sha256)
                frames[0] = with_kept(frames[0], kept, files)
            for players in frames[0]["players"].unique().sort():
                yield Batch(*(frame.filter(pl.col("players") == players) for frame in frames))

    def _scan(self, table: str, parts: Sequence[Part]) -> pl.LazyFrame:
        if not parts:
            return pl.LazyFrame(schema=schemas(terrains_of(self.study.arms))[table])
        files = [for_polars(self._root / part.file(table)) for part in parts]
        rows = pl.scan_parquet(files, glob=False, hive_partitioning=False)
        return brought_up_to_date(rows, self._columns[table])
