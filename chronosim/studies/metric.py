"""How a plugin adds a metric to a study."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


class Metric:
    """A question of your own: the sum of `count` over the sum of `per`, on the rows of one table of each game.

    In a plugin, subclass it with these attributes, or make one with them as keywords. An expression sees one game at a
    time, so `pl.col("ecus").max()` is that game's most. A string is SQL.
    """

    name: str
    table: str  # "results", "turns" or "actions"
    count: pl.Expr | str
    per: pl.Expr | str | None = None  # by default every value of `count`: a row each, or one for a whole game
    label: str | None = None  # a noun phrase for sentences
    unit: str | None = None  # "share" shows it as a percentage
    noticeable: float | None = None  # the smallest difference that matters

    def __init__(self, name: str | None = None, **fields: Any) -> None:
        vars(self).update(fields if name is None else {"name": name, **fields})
