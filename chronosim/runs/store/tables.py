"""The three tables of a run, in memory and as Parquet. Importing this does not import polars."""

from __future__ import annotations

from hashlib import sha256
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import polars as pl


class Batch(NamedTuple):
    """The rows of some games, sorted by game."""

    results: pl.DataFrame
    turns: pl.DataFrame
    actions: pl.DataFrame


TABLES = Batch._fields


class File(NamedTuple):
    content: bytes
    checksum: str


def as_parquet(batch: Batch) -> dict[str, File]:
    """A file for each table. Workers do this, so that the parent has only bytes to write."""
    files = {}
    for table, frame in zip(TABLES, batch, strict=True):
        buffer = BytesIO()
        frame.write_parquet(buffer, compression="zstd", compression_level=1)
        files[table] = File(buffer.getvalue(), sha256(buffer.getbuffer()).hexdigest())
    return files
