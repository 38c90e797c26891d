"""A model of one metric over every candidate. It only steers the search, so `tune` reports no figure from it.

Ten thousand candidates can't each be played often enough to judge them, but they can lend each other games: an écu
more for seat 3 does much the same whatever seat 1 starts with. The model is a Gaussian process with three layers: a
straight trend, smooth bends, and whatever is peculiar to one candidate. The games decide how much each layer explains,
so on a metric with no pattern it falls back on each candidate's own games.
"""

from itertools import product

import numpy as np

from chronosim.stats import Array

LAYER_SIZES = (0.03, 0.1, 0.3, 1.0, 3.0)  # tried for each layer, in units of the scatter between candidates
LEVEL = 30  # the size of the overall level, in the same units: as good as flat
BATCHES = 32  # of candidates, to keep the arrays small


def predict(places: Array, played: Array, values: Array, variances: Array) -> Array:
    """The mean and the variance at each of `places`, from the values seen at `played`. A place is a row of numbers."""
    seen = values - values.mean()
    tried = max(seen.var(), variances.mean()) * np.square(list(product([LEVEL], *[LAYER_SIZES] * 3)))
    covariances = np.diag(variances) + np.tensordot(tried, _layers(played, played), 1)
    # The layers' sizes are those under which what was seen is likeliest.
    inverses = np.linalg.inv(covariances)
    best = np.argmin(inverses @ seen @ seen + np.linalg.slogdet(covariances)[1])
    found = []
    for batch in np.array_split(places, BATCHES):
        shared = np.tensordot(tried[best], _layers(batch, played), 1)
        weights = shared @ inverses[best]
        prior = tried[best].sum() + tried[best, 1] * (np.square(batch).sum(axis=1) - 1)
        found.append([values.mean() + weights @ seen, np.maximum(prior - (weights * shared).sum(axis=1), 0)])
    return np.hstack(found)


def _layers(places: Array, others: Array) -> Array:
    """How alike each place is to each of the others: in the level, the trend, the bends and what is peculiar."""
    products = places @ others.T
    distances = np.square(places).sum(axis=1, keepdims=True) + np.square(others).sum(axis=1) - 2 * products
    return np.array([np.ones_like(products), products, np.exp(-distances), distances < 1e-9])
