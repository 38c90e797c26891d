"""Turning the engine's log of integers into the tables that users read."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from chronosim.engine import Log, spell, spell_cards
from chronosim.runs.store.columns import TYPES, columns_for
from chronosim.runs.store.tables import TABLES, Batch
from chronosim.studies import Match

MOST_SEATS = 5
MOST_SPELLINGS = 100_000

_SPELLERS = {"action": lru_cache(MOST_SPELLINGS)(spell), "cards": lru_cache(MOST_SPELLINGS)(spell_cards)}


def tabulate(log: Log, matches: Sequence[Match], terrains: Sequence[str] = ()) -> Batch:
    """The tables of the matches in a log. A match with several labels gets its rows once for each."""
    games = [(match, label) for match in matches for label in match.labels]
    about = pl.DataFrame(
        {
            "game": np.arange(matches[0].game, matches[-1].stop, dtype=np.int64),
            "variant": [label for _, label in games],
            "players": np.array([len(match.seats) for match, _ in games], dtype=np.int32),
            "deal": np.array([match.deal for match, _ in games], dtype=np.int64),
            "seed": np.array([match.seed for match, _ in games], dtype=np.int64),
        }
    )
    strategies = pl.Series([seat for match, _ in games for seat in (*match.seats, *[""] * MOST_SEATS)[:MOST_SEATS]])
    played = np.repeat(np.arange(len(matches)), [len(match.labels) for match in matches])
    bits = {name: np.array([_bit(match, name) for match in matches], dtype=np.int32) for name in terrains}
    return Batch(*(_table(table, log, played, about, strategies, bits) for table in TABLES))


def _bit(match: Match, terrain: str) -> int:
    """A terrain's bit in the log under this match's rules, which may not have it."""
    return sum(1 << at for at, each in enumerate(match.rules.at(len(match.seats)).terrains) if each.name == terrain)


def _table(
    table: str,
    log: Log,
    played: NDArray[np.intp],
    about: pl.DataFrame,
    strategies: pl.Series,
    bits: Mapping[str, NDArray[np.int32]],
) -> pl.DataFrame:
    """`played` gives each game's number in the log, and `about` its own columns."""
    logged = log.columns(table)
    bounds = np.searchsorted(logged["game"], np.arange(played[-1] + 2, dtype=np.int32))
    lengths = np.diff(bounds)[played]
    game = np.repeat(np.arange(len(played), dtype=np.uint32), lengths)
    if len(game) > bounds[-1]:
        rows = np.arange(len(game)) + np.repeat(bounds[played] - (np.cumsum(lengths) - lengths), lengths)
        logged = {name: values[rows] for name, values in logged.items()}

    def column(name: str, kind: str) -> pl.Series:
        if kind == "terrains":
            return pl.Series(logged["terrains"] & bits[name][logged["game"]] > 0)
        if name in about.columns:
            return about[name].gather(game)
        if name == "strategy":
            return strategies.gather(game * MOST_SEATS + logged["seat"])
        if name == "win":
            return pl.Series(np.where(logged["winners"] > 0, 1 / np.maximum(logged["winners"], 1), 0))
        values = np.ascontiguousarray(logged[name])
        if kind in _SPELLERS:
            codes = pl.Series(values).unique()
            return pl.Series(values).replace_strict(codes, [*map(_SPELLERS[kind], codes.to_list())])
        if kind == "text":
            return pl.Series([None, *log.texts], dtype=pl.String).gather((values + 1).view(np.uint32))
        if kind == "flag":
            return pl.Series(values > 0)
        if isinstance(enum := TYPES[kind], pl.Enum):
            return pl.Series([None, *enum.categories], dtype=enum).gather((values + 1).view(np.uint32))
        if kind == "index":
            return pl.Series(values).set(pl.Series(values < 0), None)
        return pl.Series(values)

    return pl.DataFrame({name: column(name, each.kind) for name, each in columns_for(list(bits))[table].items()})
