"""A model of one metric over every combination of the values that `tune` may try.

Ten thousand candidates can't each be played often enough to judge them, but they can lend each other games: an écu
more for seat 3 does much the same whatever seat 1 starts with. The model is a Bayesian regression with three layers,
a straight trend, bends and interactions, and whatever is peculiar to one combination. The games decide how much each
layer explains, so on a metric with no pattern it falls back on each combination's own games.

It only steers the search. No figure that `tune` reports comes from it.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_KNOTS = 7  # a numeric key's effect may bend at this many places
_LAYER_SIZES = (0.03, 0.1, 0.3, 1.0, 3.0)  # tried for each layer, in units of the scatter between combinations
_LEVEL = 30.0  # the prior on the overall level, in the same units: as good as flat


def features(axes: Sequence[Sequence[object]]) -> tuple[Floats, Floats]:
    """The trends and the bends, with a row for each combination of these axes' values, as `itertools.product` goes."""
    shape = [len(axis) for axis in axes]
    count = int(np.prod(shape))
    picks = np.indices(shape).reshape(len(shape), count)
    trends, bends = [np.zeros((count, 0))], [np.zeros((count, 0))]
    lines = []
    for axis, pick in zip(axes, picks, strict=True):
        if len(axis) > 1 and all(isinstance(value, int | float) for value in axis):
            numbers = np.array(axis, dtype=float)
            place = (numbers - numbers.min()) / np.ptp(numbers)
            knots = np.linspace(0, 1, min(len(axis), _KNOTS))
            lines.append((2 * place - 1)[pick, None])
            trends.append(lines[-1])
            bends.append(np.maximum(0, 1 - np.abs(place[:, None] - knots) * (len(knots) - 1))[pick])
        else:
            trends.append(np.eye(len(axis))[pick])
    bends += [first * second for first, second in itertools.combinations(lines, 2)]
    return _unit(np.hstack(trends)), _unit(np.hstack(bends))


def _unit(columns: Floats) -> Floats:
    """Scale a layer so that weights of size 1 give values of size 1."""
    size = float(np.sqrt(np.square(columns).sum(axis=1).mean()))
    return columns / size if size else columns


class Surface:
    """What the games so far say about every combination, played or not."""

    def __init__(self, shared: tuple[Floats, Floats], played: Indices, values: Floats, variances: Floats) -> None:
        self._played = played
        self._noise = variances
        self._centre = float(np.average(values, weights=1 / variances))
        self._seen = values - self._centre
        scatter = float(np.sqrt(max(self._seen.var(), variances.mean())))
        layers = [layer[played] @ layer[played].T for layer in shared] + [np.eye(len(played))]

        tried = np.array(list(itertools.product(_LAYER_SIZES, repeat=len(layers))))
        covariances = np.diag(variances) + scatter**2 * (_LEVEL**2 + np.tensordot(tried**2, layers, 1))
        # The layers' sizes are those under which what was seen is likeliest.
        weights = np.linalg.solve(covariances, self._seen[None, :, None])[..., 0]
        best = np.argmin(weights @ self._seen + np.linalg.slogdet(covariances)[1])
        (trend, bends), sizes = shared, scatter * tried[best]
        self._basis = np.hstack([np.full((len(trend), 1), scatter * _LEVEL), sizes[0] * trend, sizes[1] * bends])
        self._own = sizes[2]
        self._covariance = covariances[best].copy()

    def _explain(self, residuals: Floats) -> Floats:
        """Spread what was seen at the played combinations over all of them."""
        weights = np.linalg.solve(self._covariance, residuals)
        explained: Floats = self._basis @ (self._basis[self._played].T @ weights)
        explained[self._played] += self._own**2 * weights
        return explained

    def mean(self) -> Floats:
        """The best guess for every combination."""
        return self._centre + self._explain(self._seen)

    def draw(self, rng: np.random.Generator) -> Floats:
        """One surface that fits the games, drawn at random from all that do (Matheron's rule)."""
        count, width = self._basis.shape
        prior: Floats = self._basis @ rng.standard_normal(width) + self._own * rng.standard_normal(count)
        noise = np.sqrt(self._noise) * rng.standard_normal(len(self._played))
        return self._centre + prior + self._explain(self._seen - prior[self._played] - noise)
