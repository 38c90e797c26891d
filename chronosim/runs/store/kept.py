"""The values of plugins' metrics, for each game. A run keeps them so that it never has to keep code."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from chronosim.runs.store.tables import parquet_file

METRICS = "metrics"  # the folder of their files
QUERY = "query"  # the key of a [[metric]] table that holds a plugin's expressions while the program runs


def kept_columns(metric: str) -> list[str]:
    return [f"{metric}.count", f"{metric}.per"]


def count_kept(metrics: Iterable[Mapping[str, Any]], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The file that goes with a part's three tables, if any of the [[metric]] tables is a plugin's."""
    queries = [table[QUERY] for table in metrics if QUERY in table and "kept" in table]
    if not queries:
        return {}
    tables = {name: pl.read_parquet(file) for name, file in files.items()}
    values = tables["results"].select("game").unique(maintain_order=True)
    for query in queries:
        found = query.by_game(tables[query.table])
        found.columns = ["game", *kept_columns(query.name)]
        values = values.join(found, "game", "left", maintain_order="left")
    return {METRICS: parquet_file(values)}


def with_kept(results: pl.DataFrame, columns: Iterable[str], files: Iterable[Path]) -> pl.DataFrame:
    """The results with some of the kept columns, which are null where the files hold no value."""
    wanted = {"game": pl.Int64} | dict.fromkeys(columns, pl.Float64)
    frames = [pl.DataFrame(schema=wanted), *(pl.read_parquet(file.read_bytes()) for file in files)]
    return results.join(pl.concat(frames, how="diagonal").select(*wanted), "game", "left", maintain_order="left")
