"""How close a game was. The lead is on écus plus income due, since most écus arrive in two rounds."""

import numpy as np

from chronosim.metrics.games import WIN, Games
from chronosim.stats import Array


def margin(games: Games) -> Array:
    ranked = np.sort(games.ecus, axis=1)
    gap: Array = ranked[:, -1] - ranked[:, -2]
    return gap


def lead_changes(games: Games) -> Array:
    """How often the sole leader was another than the last sole leader. A shared lead changes nothing."""
    changes = np.zeros(games.count, dtype=np.int64)
    holder = np.full(games.count, -1)
    for lead in games.lead.transpose(1, 0, 2):
        leader = np.where(lead.max(axis=1) == WIN, lead.argmax(axis=1), holder)
        changes += (leader != holder) & (holder >= 0)
        holder = leader
    return changes


def comeback(games: Games) -> Array:
    """The share of the win, out of WIN, that went to players who were behind after the middle round."""
    middle = (games.rounds + 1) // 2
    behind = games.lead[np.arange(games.count), middle - 1] == 0
    won: Array = (games.wins * behind).sum(axis=1)
    return won


def decided_round(games: Games) -> Array:
    """The first round from whose end onwards the lead was exactly the final winners'."""
    unsettled = (games.lead != games.wins[:, None, :]).any(axis=2) & (games.played[:, :, 0] > 0)
    last_unsettled = (unsettled * np.arange(1, unsettled.shape[1] + 1)).max(axis=1)
    decided: Array = np.minimum(last_unsettled + 1, games.rounds)
    return decided


def at_round(turns: Array, round_: int) -> Array:
    """One round of an array by game, round and seat; zeros if no game of the batch lasts that long."""
    return turns[:, round_ - 1] if round_ <= turns.shape[1] else np.zeros_like(turns[:, 0])
