"""The tables of a report's two CSV files."""

import polars as pl

from chronosim.metrics import Measures


def tables(measures: Measures) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every value and every difference from a baseline, as the two CSV files hold them."""
    values, effects = [], []
    for (label, players), own in measures.values.items():
        for name, value in own.items():
            values.append(
                (label, players, name, value.value, value.low, value.high, measures.digest.games[label, players])
            )
            if (effect := measures.effect(measures.arms[label], players, name)) and effect.kind == "change":
                gap = effect.estimate
                effects.append((label, players, name, gap.value, gap.low, gap.high, effect.clear))
    names, bounds = {"variant": str, "players": int, "metric": str}, {"low": float, "high": float}
    return (
        pl.DataFrame(values, {**names, "value": float, **bounds, "games": int}, orient="row"),
        pl.DataFrame(effects, {**names, "difference": float, **bounds, "significant": bool}, orient="row"),
    )
