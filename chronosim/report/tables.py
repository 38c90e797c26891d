"""Every value and every difference of a report, as its two CSV files hold them."""

from collections.abc import Iterator

import polars as pl

from chronosim.metrics import Key, Measures

_NAMES = {"variant": pl.String(), "players": pl.Int64(), "metric": pl.String()}
_BOUNDS = dict.fromkeys(("low", "high"), pl.Float64())


def tables(measures: Measures) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The metrics and the effects."""
    values = {**_NAMES, "value": pl.Float64(), **_BOUNDS, "games": pl.Int64()}
    effects = {**_NAMES, "difference": pl.Float64(), **_BOUNDS, "significant": pl.Boolean()}
    return (
        pl.DataFrame(list(_values(measures)), values, orient="row"),
        pl.DataFrame(list(_effects(measures)), effects, orient="row"),
    )


def _values(measures: Measures) -> Iterator[tuple[object, ...]]:
    for (label, players), values in measures.values.items():
        for name, each in values.items():
            yield label, players, name, each.value, each.low, each.high, measures.digest.games[label, players]


def _effects(measures: Measures) -> Iterator[tuple[object, ...]]:
    for (label, players), values in measures.values.items():
        for name in values:
            if each := measures.comparisons.get(Key("effect", label, players, name)):
                yield label, players, name, each.estimate.value, each.estimate.low, each.estimate.high, each.clear
