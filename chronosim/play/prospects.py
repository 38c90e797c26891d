"""How each seat stands as a turn ends, by master's network."""

from collections.abc import Sequence

import numpy as np

from chronosim.bots import Outlook, outlook
from chronosim.engine import Action, Game

ECU = 0.001  # what an écu of lead counts for, beside the chance of winning


class Prospects(Outlook):
    def lead(self, seat: int) -> float:
        return self.ecus[seat] - max(ecus for other, ecus in enumerate(self.ecus) if other != seat)

    def score(self, seat: int) -> float:
        return self.chances[seat] + ECU * self.lead(seat)


def prospects_after(game: Game, end: Action) -> Prospects:
    """The network is asked before the turn ends, since afterwards it would suppose that the next seat does nothing."""
    after = game.copy()
    after.apply(end)
    return Prospects(*outlook(after if after.over else game, end.cards))


def mean_of(prospects: Sequence[Prospects], weights: Sequence[int]) -> Prospects:
    return Prospects(*np.average(np.array(prospects), axis=0, weights=weights).tolist())
