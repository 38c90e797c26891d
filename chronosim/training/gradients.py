"""The network and its filter in floating point, with the gradients of their losses.

An input's weights are kept as the steps from each value to the next, so that neighbouring values learn together.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from chronosim.bots import HEAD, LIMITS, MOST_CIVIL, ROLES, SCALED
from chronosim.training.experience import SEATS, Choices, Positions

Floats = NDArray[Any]
Weights = dict[str, Floats]

SHARED_ERROR = 0.7  # how much of an error is forgiven when every seat has it, since only the differences decide
LARGEST_ERROR = 8  # écus, beyond which an error pulls no harder (Huber's loss)
SMALLEST_SPREAD = 0.125
TEMPERATURE = 0.7  # a move that gains so many écus more should be e times as likely to be the filter's favourite
CIVIL = list(LIMITS["summary"]).index("civil")


def reached(inputs: NDArray[np.uint8], kind: str) -> Floats:
    """Return a column for each value of each input, with 1 in the rows where the input has reached that value."""
    limits = list(LIMITS[kind].values())
    values = np.concatenate([np.arange(limit, dtype=np.uint8) for limit in limits])
    by_input = np.ascontiguousarray(inputs.reshape(-1, len(limits)).T)
    return (np.repeat(by_input, limits, axis=0) > values[:, None]).astype(np.float32).T


class Prediction:
    """Each seat's écus to come (`gains`) and the `spread` of its chances, as the compiled network has them."""

    def __init__(self, weights: Weights, batch: Positions) -> None:
        self.weights, self.batch, count = weights, batch, len(batch.sizes)
        self.setting, self.summaries = reached(batch.setting, "setting"), reached(batch.summaries, "summary")
        self.seats, self.purses = reached(batch.seats, "seat"), reached(batch.purses, "purse")

        # Every position is given room for as many summaries as the largest, so that they are summed in one product.
        self.used = np.arange(batch.sizes.max()) < batch.sizes[:, None]
        hidden = self.summaries @ weights["summary"]
        hidden += np.repeat(self.setting @ weights["setting_hidden"], batch.sizes, axis=0)
        scale = np.ones_like(hidden)
        scale[:, SCALED:] = np.minimum(batch.summaries[:, CIVIL, None], MOST_CIVIL) / np.float32(8)
        self.slopes = scale * ((hidden > 0) & (hidden < 4))
        self.roles = _roles(self._padded(batch.roles), self.used)
        self.pooled = (self.roles @ self._padded(hidden.clip(0, 4) * scale)).reshape(count * SEATS, -1)
        self.shares = weights["shares"].reshape(ROLES, HEAD, -1).transpose(0, 2, 1).reshape(-1, HEAD)

        levels = self.pooled @ self.shares + self.seats @ weights["seat"] + self.purses @ weights["purse"]
        levels = levels.reshape(count, SEATS, HEAD) + (self.setting @ weights["setting_head"])[:, None]
        self.levels = levels.clip(0, 32)
        self.has_turns = batch.seats[..., 0] > 0
        self.outputs = np.where(self.has_turns[..., None], weights["output"], weights["final_output"])
        self.gains = (self.levels * self.outputs).sum(axis=2)
        self.spread = self.setting @ weights["setting_spread"]

    def _padded(self, rows: NDArray[Any]) -> NDArray[Any]:
        padded = np.zeros((*self.used.shape, rows.shape[1]), rows.dtype)
        padded[self.used] = rows
        return padded

    def gradients(self) -> Weights:
        """The loss is that of the écus to come, plus the cross-entropy of the winner, which only moves the spread."""
        batch, count = self.batch, len(self.batch.sizes)
        seated = np.arange(SEATS) <= batch.setting[:, :1]
        players = seated.sum(axis=1, keepdims=True, dtype=np.float32)

        def forgiven(errors: Floats) -> Floats:
            return np.where(seated, errors - SHARED_ERROR * errors.sum(axis=1, keepdims=True) / players, 0)

        errors = (self.gains - batch.gains) * seated
        shared = forgiven(forgiven(errors).clip(-LARGEST_ERROR, LARGEST_ERROR))
        to_gains = np.where(self.has_turns, shared, errors.clip(-LARGEST_ERROR, LARGEST_ERROR)) / (players * count)
        to_outputs = to_gains[..., None] * self.levels
        to_levels = to_gains[..., None] * self.outputs * ((self.levels > 0) & (self.levels < 32))
        by_seat = to_levels.reshape(-1, HEAD)
        to_pooled = (by_seat @ self.shares.T).reshape(count, SEATS * ROLES, -1)
        to_hidden = self._padded((self.roles.transpose(0, 2, 1) @ to_pooled)[self.used] * self.slopes)
        return {
            "summary": self.summaries.T @ to_hidden[self.used],
            "setting_hidden": self.setting.T @ to_hidden.sum(axis=1),
            "shares": (self.pooled.T @ by_seat).reshape(ROLES, -1, HEAD).transpose(0, 2, 1).reshape(ROLES * HEAD, -1),
            "seat": self.seats.T @ by_seat,
            "purse": self.purses.T @ by_seat,
            "setting_head": self.setting.T @ to_levels.sum(axis=1),
            "output": to_outputs[self.has_turns].sum(axis=0, keepdims=True),
            "final_output": to_outputs[~self.has_turns].sum(axis=0, keepdims=True),
            "setting_spread": self.setting.T @ self._to_spread(seated) / count,
        }

    def _to_spread(self, seated: NDArray[np.bool_]) -> Floats:
        spread = np.maximum(self.spread, SMALLEST_SPREAD)
        odds = np.where(seated, (self.batch.ecus + self.gains) / spread, -1e9)
        odds -= odds.max(axis=1, keepdims=True)
        chances = np.exp(odds) / np.exp(odds).sum(axis=1, keepdims=True)
        slope: Floats = ((self.batch.wins - chances) * odds).sum(axis=1, keepdims=True) / spread
        return np.where(self.spread > SMALLEST_SPREAD, slope, 0.01 * slope)


def _roles(bits: NDArray[np.uint8], used: NDArray[np.bool_]) -> Floats:
    """By position, return a row for each seat and role, with 1 for the summaries to which that seat has that role."""
    owns, challenges = (bits[:, None, :, role] >> np.arange(SEATS, dtype=np.uint8)[:, None] & 1 > 0 for role in (0, 1))
    roles = np.stack([owns, used[:, None] & ~owns & ~challenges, challenges & ~owns], axis=2)
    return roles.reshape(len(bits), SEATS * ROLES, -1).astype(np.float32)


class Guesses:
    """What the filter `guesses` that each of some moves would gain."""

    def __init__(self, weights: Weights, batch: Choices) -> None:
        sketch, might, faith = np.split(batch.inputs, np.cumsum([len(LIMITS["sketch"]), len(LIMITS["contact"])]), 1)
        self.inputs = {
            "filter_sketch": reached(sketch, "sketch"),
            "filter_might": reached(might, "contact"),
            "filter_faith": reached(faith, "contact"),
        }
        self.batch, self.output = batch, weights["filter_output"]
        self.levels = np.clip(sum(rows @ weights[name] for name, rows in self.inputs.items()), 0, 32)
        self.guesses = self.levels @ self.output[0] + batch.sure

    def gradients(self) -> Weights:
        """The loss is the cross-entropy of the guesses with the gains, each as a softmax over a group of moves."""
        sizes = self.batch.sizes
        to_guesses = (_softmax(self.guesses, sizes) - _softmax(self.batch.gains, sizes))[:, None] / len(sizes)
        to_levels = to_guesses * self.output * ((self.levels > 0) & (self.levels < 32))
        tables = {name: rows.T @ to_levels for name, rows in self.inputs.items()}
        return tables | {"filter_output": to_guesses.T @ self.levels}


def _softmax(ecus: Floats, sizes: NDArray[np.int32]) -> Floats:
    starts = np.cumsum(sizes) - sizes
    odds = np.exp((ecus - np.repeat(np.maximum.reduceat(ecus, starts), sizes)) / TEMPERATURE)
    shares: Floats = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    return shares
