"""The three tables of a run: their columns, and their rows in memory and as Parquet."""

import os
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import polars as pl

from chronosim import engine
from chronosim.engine import Column
from chronosim.inputs import InputError
from chronosim.rules import ERAS, KINDS
from chronosim.studies import Matchup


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


# Counts are 32 bits wide, as Parquet stores them anyway: narrower ones overflow without a word in users' arithmetic.
TYPES: dict[str, pl.DataType] = {
    **dict.fromkeys(["number", "index"], pl.Int32()),
    **dict.fromkeys(["text", "cards", "action"], pl.String()),
    **dict.fromkeys(["flag", "terrains"], pl.Boolean()),
    "long": pl.Int64(),
    "share": pl.Float64(),
    "verb": pl.Enum(engine.VERBS),
    "era": pl.Enum(ERAS),
    "kind": pl.Enum(KINDS),
    "stop": pl.Enum(engine.STOPS),
}
IN_EVERY_TABLE = (
    Column("game", "the game's number in the run, from 0, as `chronosim replay` takes it", "long", None),
    Column("variant", "`baseline` or a variant's name, then ` @ map, table` if a study has several", "text", None),
    Column("players", "the number of players", "number", None),
    Column("deal", "the deal's number at that player count, from 0", "long", None),
)
_STRATEGY = Column("strategy", "who played the seat, with its options", "text", None)
_ADDED_AFTER = {
    ("results", "game"): Column("seed", "with the actions, it replays the game in a `Game`", "long", None),
    ("results", "seat"): _STRATEGY,
    ("results", "ecus"): Column("win", "the seat's share of the win, from 0 to 1", "share", None),
    ("turns", "seat"): _STRATEGY,
}


def _declared(table: str) -> dict[str, Column]:
    columns = {column.name: column for column in IN_EVERY_TABLE}
    for logged in engine.COLUMNS[table]:
        columns.setdefault(logged.name, logged)
        if added := _ADDED_AFTER.get((table, logged.name)):
            columns[added.name] = added
    return columns


COLUMNS = {table: _declared(table) for table in engine.COLUMNS}


def columns_for(terrains: Sequence[str]) -> dict[str, dict[str, Column]]:
    """The engine logs the further terrains as the bits of one number. Users get a Boolean column for each."""
    return {
        table: {
            name: column._replace(name=name)
            for column in columns.values()
            for name in (terrains if column.kind == "terrains" else [column.name])
        }
        for table, columns in COLUMNS.items()
    }


def terrains_of(arms: Iterable[Matchup]) -> list[str]:
    """The names of the further terrains in any of these rules."""
    return list(dict.fromkeys(name for arm in arms for name in arm.rules.terrain))


def schemas(terrains: Sequence[str] = ()) -> dict[str, dict[str, pl.DataType]]:
    """Each table's columns and their types, under rules with these further terrains."""
    return {table: {name: TYPES[own[name].kind] for name in own} for table, own in columns_for(terrains).items()}


def brought_up_to_date(rows: pl.LazyFrame, columns: Mapping[str, Column]) -> pl.LazyFrame:
    """An older run's rows, with today's enums and with each newer column as its declaration says."""
    stored = rows.collect_schema()
    for name, column in columns.items():  # one at a time, since one may be worked out from another
        kind = TYPES[column.kind]
        if name not in stored:
            value = pl.sql_expr(column.missing) if isinstance(column.missing, str) else pl.lit(column.missing)
            rows = rows.with_columns(value.cast(kind).alias(name))
        elif stored[name] != kind:  # an enum may have had fewer words, so it is converted by way of its text
            rows = rows.cast({name: pl.String}).cast({name: kind})
    return rows.select(*columns)
