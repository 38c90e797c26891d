"""The three tables of a run, in memory and as Parquet."""

import os
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import polars as pl

from chronosim.inputs import InputError


class Batch(NamedTuple):
    """The rows of some games, sorted by game."""

    results: pl.DataFrame
    turns: pl.DataFrame
    actions: pl.DataFrame


TABLES = Batch._fields


def as_parquet(batch: Batch) -> dict[str, bytes]:
    """A file for each table. Workers do this, so that the parent has only bytes to write."""
    return dict(zip(TABLES, map(parquet_file, batch), strict=True))


def parquet_file(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(buffer := BytesIO(), compression="zstd", compression_level=1)
    return buffer.getvalue()


def for_polars(path: Path) -> str:
    """An absolute path as polars needs it: it takes every name for UTF-8, whatever the locale."""
    try:
        return os.fsencode(path.absolute()).decode("utf-8")
    except UnicodeError:
        raise InputError(
            f"{path.absolute()} has a name that isn't UTF-8, so games can't be read there. Use another folder."
        ) from None
