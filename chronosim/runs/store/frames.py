"""Turning the engine's log of integers into the tables that users read."""

from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from chronosim.engine import Log, spell, spell_cards
from chronosim.runs.store.tables import TYPES, Batch, columns_for
from chronosim.studies import Match

MOST_SPELLINGS = 100_000

_SPELLERS = {"action": lru_cache(MOST_SPELLINGS)(spell), "cards": lru_cache(MOST_SPELLINGS)(spell_cards)}


def tabulate(log: Log, matches: Sequence[Match], terrains: Sequence[str] = ()) -> Batch:
    """The tables of the matches in a log. A match with several labels gets its rows once for each."""
    games = pl.DataFrame(
        [
            {"played": played, "game": game, "variant": label, "players": len(match.seats)}
            | {"deal": match.deal, "seed": match.seed, "seats": match.seats}
            | {f"bit of {name}": _bit(match, name) for name in terrains}
            for played, match in enumerate(matches)
            for game, label in enumerate(match.labels, match.game)
        ],
        schema_overrides={"played": pl.Int32, "players": pl.Int32},
    ).lazy()
    tables = {}
    for table, columns in columns_for(terrains).items():
        logged = pl.DataFrame(log.columns(table)).rename({"game": "played"})
        rows = games.join(logged.lazy(), "played", maintain_order="left_right")
        wanted = {name: _column(name, each.kind, logged, log) for name, each in columns.items()}
        tables[table] = rows.select(**wanted).collect()
    return Batch(**tables)


def _bit(match: Match, terrain: str) -> int:
    """A terrain's bit in the log under this match's rules, which may not have it."""
    return sum(1 << at for at, name in enumerate(match.rules.terrain) if name == terrain)


def _column(name: str, kind: str, logged: pl.DataFrame, log: Log) -> pl.Expr:
    """The log has a number for each word, and -1 for a null."""
    values = pl.col(name)
    if kind == "terrains":
        return pl.col("terrains") & pl.col(f"bit of {name}") > 0
    if name == "strategy":
        return pl.col("seats").list.get("seat")
    if name == "win":
        return pl.when(pl.col("winners") > 0).then(1 / pl.col("winners")).otherwise(0)
    if kind in _SPELLERS:
        codes = logged[name].unique()
        return values.replace_strict(codes, [*map(_SPELLERS[kind], codes)])
    if kind == "flag":
        return values > 0
    if kind == "index":
        return pl.when(values >= 0).then(values)
    if kind == "text" and name in logged.columns:
        return pl.lit(pl.Series([None, *log.texts], dtype=pl.String)).gather(values + 1)
    if isinstance(enum := TYPES[kind], pl.Enum):
        return pl.lit(pl.Series([None, *enum.categories], dtype=enum)).gather(values + 1)
    return values
