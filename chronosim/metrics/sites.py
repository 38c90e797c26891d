"""Where on the map the players build."""

import numpy as np
import polars as pl

from chronosim.metrics.games import Games
from chronosim.rules import ERAS, KINDS, SIDES, Map
from chronosim.stats import Array


class Places:
    """By era, row and column, how many actions covered that cell.

    These are tiles built or upgraded on Might and Faith, and on Reason the buildings populated or renovated.
    """

    def __init__(self, land: Map) -> None:
        self.counts = np.zeros((len(ERAS), len(land.rows), len(land.rows[0])), dtype=np.int64)

    def add(self, games: Games, wanted: Array) -> None:
        """Count the games at these places in the batch."""
        covering = pl.col("verb").is_in(["build", "upgrade", "populate", "renovate"])
        actions = games.tables["actions"].filter(covering, pl.col("game").is_in(games.numbers[wanted]))
        for era, kind, row, column, count in actions.group_by("era", "kind", "row", "column").len().iter_rows():
            side = SIDES[KINDS.index(kind)]
            self.counts[ERAS.index(era or "reason"), row : row + side, column : column + side] += count
