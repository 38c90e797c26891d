"""How much of the spread in écus at a table the seats, the strategies and the cards dealt explain.

One linear fit, of each player's final écus above their table's mean. It misses whatever isn't linear in its features,
so the cards' share is a lower bound.
"""

import math

import numpy as np

from chronosim.metrics.games import Games
from chronosim.metrics.metric import SHARE, Metric
from chronosim.stats import BLOCKS, Array, Estimate, critical

MIN_DEALS = 50

_SPREAD = "Of the variance in final écus among the players at a table, the share explained by"
EXPLAINED = (
    Metric("explained_by_seat", "what the seat explains", SHARE, f"{_SPREAD} their seats."),
    Metric("explained_by_skill", "what skill explains", SHARE, f"{_SPREAD} their strategies."),
    Metric("explained_by_cards", "what the cards explain", SHARE, f"{_SPREAD} the colours and sets in their hands."),
)


def card_features(games: Games, rows: Array) -> Array:
    """By game and seat: each colour's cards and their square (a set is worth more), in each half of the game."""
    hands = games.hands[:, rows]
    early = (np.arange(hands.shape[2]) < (games.rounds[rows, None] + 1) // 2)[:, :, None]
    sums = [(cards * half).sum(axis=2) for cards in (hands, hands * hands) for half in (early, ~early)]
    return np.concatenate(sums).transpose(1, 2, 0)


class Luck:
    """The fit's cross-products, by cluster of deals."""

    def __init__(self, players: int, strategies: int) -> None:
        self._players, self._strategies = players, strategies
        self._products: dict[int, Array] = {}

    def add(self, deals: Array, seated: Array, cards: Array, ecus: Array) -> None:
        """Count games: each one's deal, and by seat the strategy's number, the cards' features and the final écus."""
        seats = np.broadcast_to(np.eye(self._players), (len(deals), self._players, self._players))
        table = np.concatenate([seats, np.eye(self._strategies)[seated], cards, ecus[:, :, None]], axis=2)
        table = self._players * table - table.sum(axis=1, keepdims=True)  # centred on each table, and still integers
        for block in np.unique(deals % BLOCKS).tolist():
            rows = table[deals % BLOCKS == block].reshape(-1, table.shape[2])
            self._products[block] = self._products.get(block, 0) + rows.T @ rows

    def estimates(self) -> dict[str, Estimate]:
        """The shares of EXPLAINED, with jackknife intervals; none from fewer than MIN_DEALS deals."""
        blocks = len(self._products)
        if blocks < MIN_DEALS:
            return {}
        each = np.stack([self._products[block] for block in sorted(self._products)])
        whole = each.sum(axis=0)
        fits = np.concatenate([whole[None], whole - each])  # every deal, then without each cluster in turn
        if not fits[:, -1, -1].all():
            return {}
        ends = (self._players, self._players + self._strategies, len(whole) - 1)
        shares = np.diff([_explained(fits, end) for end in ends], axis=0, prepend=0)
        return {
            metric.name: _jackknife(share[0], share[1:])
            for metric, share in zip(EXPLAINED, shares, strict=True)
            if self._strategies > 1 or metric.name != "explained_by_skill"
        }


def _explained(fits: Array, features: int) -> Array:
    """R squared from the first so many features, some of which are redundant."""
    inverse = np.linalg.pinv(fits[:, :features, :features], rcond=1e-10, hermitian=True)
    towards = fits[:, :features, -1]
    explained: Array = np.einsum("bi,bij,bj->b", towards, inverse, towards) / fits[:, -1, -1]
    return explained


def _jackknife(raw: float, without: Array) -> Estimate:
    """Take off what the fit explains by chance. The interval is set on the square root, where the error is even."""
    blocks = len(without)
    bias = (blocks - 1) * (without.mean() - raw)
    error = math.sqrt((blocks - 1) * without.var())
    root = math.sqrt(max(raw, 1e-12))
    reach = critical(blocks - 1) * error / (2 * root)
    bounds = (raw, max(root - reach, 0) ** 2, (root + reach) ** 2)
    value, low, high = (round(float(np.clip(bound - bias, 0, 1)), 6) for bound in bounds)
    return Estimate(value, low, max(high, round(error, 6)), error, blocks)
