"""Where on the map the players build."""

import numpy as np

from chronosim.metrics.games import Games
from chronosim.rules import ERAS, SIDES, Map
from chronosim.stats import Array


class Places:
    """By era, row and column, how many actions covered that cell.

    These are tiles built or upgraded on Might and Faith, and on Reason the buildings populated or renovated.
    """

    def __init__(self, land: Map) -> None:
        self.counts = np.zeros((len(ERAS), len(land.rows), len(land.rows[0])), dtype=np.int64)

    def add(self, games: Games, wanted: Array) -> None:
        """Count the games at these places in the batch."""
        chosen = np.zeros(games.count, dtype=bool)
        chosen[wanted] = True
        actions = games.rows("build", "upgrade", "populate", "renovate")
        actions = actions[chosen[games.action_games[actions]]]
        era, row, column, kind = (games.action(name)[actions] for name in ("era", "row", "column", "kind"))
        era = np.where(era < 0, ERAS.index("reason"), era)
        side = np.array(SIDES)[kind]
        for down, across in np.ndindex(max(SIDES), max(SIDES)):
            inside = side > max(down, across)
            np.add.at(self.counts, (era[inside], row[inside] + down, column[inside] + across), 1)
