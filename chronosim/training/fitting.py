"""The network in floating point, and its gradient descent, with JAX and Optax.

An input's weights are kept as the steps from each value to the next, so that neighbouring values learn together.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chronosim.bots import CIVIL_INPUT, HEAD, LARGEST_SHARE_WEIGHT, LIMITS, ROLES, SCALED, SHAPES, Model
from chronosim.inputs import needing
from chronosim.training.experience import SEATS, Experience

with needing("train", "jax", "optax"):
    import jax
    import jax.numpy as jnp
    import optax

BATCH = 384  # positions
BATCH_SUMMARIES = 7168
AVERAGING = 0.997  # of the weights that play, at each step
SHARED_ERROR = 0.7  # how much of an error is forgiven when every seat has it, since only the differences decide
# The integer that stands for 1. A setting has so many inputs that are always on that its steps are made smaller.
UNITS = {"summary": 512, "shares": 1024, "seat": 512, "purse": 512, "output": 256}
UNITS |= {"setting_hidden": 512, "setting_head": 512, "setting_spread": 256}
GAINS = {name: {"setting_hidden": 0.3, "setting_head": 0.3, "setting_spread": 2.0}.get(name, 1.0) for name in SHAPES}

Weights = dict[str, Any]
_optimiser = optax.chain(optax.clip_by_global_norm(30), optax.scale_by_adam(b2=0.99), optax.add_decayed_weights(0.02))


def _limits(table: str) -> list[int] | None:
    return LIMITS.get(table.partition("_")[0])


def blank_weights(seed: int) -> Weights:
    dice = np.random.default_rng(seed)
    sizes = {"summary": 0.06, "shares": 0.03, "output": 0.3, "setting_spread": 0.0}
    weights = {name: dice.normal(0, sizes.get(name, 0.02), shape).astype(np.float32) for name, shape in SHAPES.items()}
    weights["setting_head"][0] += 3  # the first row is always on, and so it is the bias
    weights["setting_spread"][0] += 2
    return weights


def weights_of(model: Model) -> Weights:
    weights = {}
    for name, table in model.weights.items():
        parts = np.split(table.astype(np.float32), np.cumsum(_limits(name) or [])[:-1].astype(int))
        steps = [np.diff(part, axis=0, prepend=np.float32(0)) for part in parts] if _limits(name) else parts
        weights[name] = np.concatenate(steps) / np.float32(UNITS[name] * GAINS[name])
    return weights


def model_of(weights: Weights, about: dict[str, Any]) -> Model:
    tables = {}
    for name in SHAPES:
        parts = np.split(np.asarray(weights[name]), np.cumsum(_limits(name) or [])[:-1].astype(int))
        table = np.concatenate([part.cumsum(axis=0) for part in parts] if _limits(name) else parts)
        largest = LARGEST_SHARE_WEIGHT if name == "shares" else 2**15 - 1
        tables[name] = np.clip(np.rint(table * UNITS[name] * GAINS[name]), -largest, largest).astype(np.int16)
    return Model(tables, about)


def _reached(inputs: Any, kind: str) -> Any:
    """For each value of each input, whether the input has reached it."""
    limits = LIMITS[kind]
    spread = np.repeat(np.eye(len(limits), dtype=np.float32), limits, axis=1)
    values = np.concatenate([np.arange(limit) + 0.5 for limit in limits]).astype(np.float32)
    return (inputs.astype(jnp.float32) @ spread > values).astype(jnp.float32)


def predict(weights: Weights, batch: Experience, position: Any) -> tuple[Any, Any]:
    """Each seat's écus to come, and the spread of its chances, as the compiled network has them.

    `position` gives each summary's position in the batch.
    """
    tables = {name: weights[name] * GAINS[name] for name in SHAPES}
    setting = _reached(batch.setting, "setting")
    hidden = _reached(batch.summaries, "summary") @ tables["summary"] + (setting @ tables["setting_hidden"])[position]
    civil = jnp.minimum(batch.summaries[:, CIVIL_INPUT, None], LIMITS["summary"][CIVIL_INPUT])
    hidden = jnp.clip(hidden, 0, 4) * jnp.where(jnp.arange(hidden.shape[1]) < SCALED, 1, civil / 8)
    owner, bystander, challenger = jnp.split(hidden @ tables["shares"].T, ROLES, axis=1)
    owns, challenges = ((batch.roles[:, role, None] >> jnp.arange(SEATS) & 1)[..., None] for role in range(2))
    shares = jnp.where(owns, owner[:, None], jnp.where(challenges, challenger[:, None], bystander[:, None]))
    levels = jax.ops.segment_sum(shares.reshape(-1, SEATS * HEAD), position, len(setting), indices_are_sorted=True)
    levels = levels.reshape(-1, SEATS, HEAD) + (setting @ tables["setting_head"])[:, None]
    levels += _reached(batch.seats, "seat") @ tables["seat"] + _reached(batch.purses, "purse") @ tables["purse"]
    has_turns = batch.seats[..., 0] > 0
    return jnp.clip(levels, 0, 32) @ tables["output"] * has_turns, setting @ tables["setting_spread"]


def _loss(weights: Weights, batch: Experience, position: Any, counts: Any) -> Any:
    gains, spread = predict(weights, batch, position)
    seated = jnp.arange(SEATS) <= batch.setting[:, :1]
    errors = (gains - batch.gains) * seated
    errors = (errors - SHARED_ERROR * errors.sum(1, keepdims=True) / seated.sum(1, keepdims=True)) * seated
    spread = jnp.maximum(spread, 0.125) + 0.01 * jnp.minimum(spread - jax.lax.stop_gradient(spread), 1)
    odds = jnp.where(seated, jax.lax.stop_gradient(batch.ecus + gains) / spread, -1e9)
    surprise = optax.softmax_cross_entropy(odds, batch.wins)
    return jnp.sum(counts * (optax.huber_loss(errors, delta=8).sum(1) / seated.sum(1) + surprise)) / counts.sum()


@jax.jit
def _step(state: Any, batch: Experience, position: Any, counts: Any, rate: Any) -> Any:
    weights, average, moments = state
    steps, moments = _optimiser.update(jax.grad(_loss)(weights, batch, position, counts), moments, weights)
    weights = jax.tree.map(lambda weight, step: weight - rate * step, weights, steps)
    return weights, optax.incremental_update(weights, average, 1 - AVERAGING), moments


class Fitter:
    """The weights being fitted, their running average, and the optimiser's moments."""

    def __init__(self, weights: Weights) -> None:
        self._state = (weights, weights, _optimiser.init(weights))

    def model(self, about: dict[str, Any]) -> Model:
        return model_of(self._state[1], about)

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [np.asarray(leaf) for leaf in jax.tree.leaves(self._state)]

    def restore(self, arrays: Sequence[NDArray[Any]]) -> None:
        self._state = jax.tree.unflatten(jax.tree.structure(self._state), arrays)

    def fit(self, experience: Experience, positions: int, rate: float, dice: np.random.Generator) -> None:
        """Take steps on so many positions, drawn at random."""
        starts = np.cumsum(experience.sizes) - experience.sizes
        for _ in range(-(-positions // BATCH)):
            chosen = dice.integers(len(starts), size=BATCH)
            self._state = _step(self._state, *batch_of(experience, starts, chosen), np.float32(rate))
        jax.block_until_ready(self._state)  # type: ignore[no-untyped-call]


def batch_of(experience: Experience, starts: NDArray[Any], chosen: NDArray[Any]) -> tuple[Experience, Any, Any]:
    """Arrays of one size, each summary's position, and which positions count: the last takes the spare summaries."""
    counts = np.cumsum(experience.sizes[chosen]) <= BATCH_SUMMARIES
    counts[-1] = False
    sizes = experience.sizes[chosen] * counts
    sizes[-1] = BATCH_SUMMARIES - sizes.sum()
    position = np.repeat(np.arange(len(chosen), dtype=np.int32), sizes)
    rows = np.arange(BATCH_SUMMARIES) + (starts[chosen] - np.cumsum(sizes) + sizes)[position]
    by_summary = [np.take(each, rows, axis=0, mode="clip") for each in experience[-2:]]
    return (
        Experience._make([*(each[chosen] for each in experience[:-2]), *by_summary]),
        position,
        counts.astype(np.float32),
    )
