"""The network and its filter in floating point, with the gradients of their losses.

An input's weights are kept as the steps from each value to the next, so that neighbouring values learn together.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from chronosim.bots import HEAD, LIMITS, MOST_CIVIL, ROLES, SCALED
from chronosim.training.experience import SEATS, Bytes, Choices, Floats, Positions

Mask = NDArray[np.bool_]
Weights = dict[str, Floats]

SHARED_ERROR = 0.7  # how much of an error is forgiven when every seat has it, since only the differences decide
LARGEST_ERROR = 8  # écus, beyond which an error pulls no harder (Huber's loss)
SMALLEST_SPREAD = 0.125
TEMPERATURE = 0.7  # a move that gains so many écus more should be e times as likely to be the filter's favourite
CIVIL = list(LIMITS["summary"]).index("civil")


def reached(inputs: Bytes, kind: str) -> Floats:
    """Return a column for each value of each input, with 1 in the rows where the input has reached that value."""
    limits = list(LIMITS[kind].values())
    values = np.concatenate([np.arange(limit, dtype=np.uint8) for limit in limits])
    by_input = np.ascontiguousarray(inputs.reshape(-1, len(limits)).T)
    return (np.repeat(by_input, limits, axis=0) > values[:, None]).astype(np.float32).T


def predict(weights: Weights, batch: Positions) -> tuple[Floats, Weights]:
    """Return each seat's écus to come, as the compiled network has them, and the gradients."""
    setting, summaries = reached(batch.setting, "setting"), reached(batch.summaries, "summary")
    seats, purses, count = reached(batch.seats, "seat"), reached(batch.purses, "purse"), len(batch.sizes)
    # Every position is given room for as many summaries as the largest, so that they are summed in one product.
    used = np.arange(batch.sizes.max()) < batch.sizes[:, None]

    # Each summary's hidden units, summed by seat and role.
    hidden = summaries @ weights["summary"] + np.repeat(setting @ weights["setting_hidden"], batch.sizes, axis=0)
    scale = np.ones_like(hidden)
    scale[:, SCALED:] = np.minimum(batch.summaries[:, CIVIL, None], MOST_CIVIL) / np.float32(8)
    roles = _roles(_padded(batch.roles, used), used)
    pooled = (roles @ _padded(hidden.clip(0, 4) * scale, used)).reshape(count * SEATS, -1)

    # Each seat's head. A seat that has had its last turn has an output of its own.
    shares = weights["shares"].reshape(ROLES, HEAD, -1).transpose(0, 2, 1).reshape(-1, HEAD)
    levels = pooled @ shares + seats @ weights["seat"] + purses @ weights["purse"]
    levels = (levels.reshape(count, SEATS, HEAD) + (setting @ weights["setting_head"])[:, None]).clip(0, 32)
    has_turns = batch.seats[..., 0] > 0
    outputs = np.where(has_turns[..., None], weights["output"], weights["final_output"])
    gains = (levels * outputs).sum(axis=2)

    # The loss, carried back through the same layers.
    seated = np.arange(SEATS) <= batch.setting[:, :1]
    to_gains = _to_gains((gains - batch.gains) * seated, seated, has_turns)[..., None]
    to_outputs, to_levels = to_gains * levels, to_gains * outputs * ((levels > 0) & (levels < 32))
    by_seat = to_levels.reshape(-1, HEAD)
    to_pooled = (by_seat @ shares.T).reshape(count, SEATS * ROLES, -1)
    to_hidden = (roles.transpose(0, 2, 1) @ to_pooled)[used] * scale * ((hidden > 0) & (hidden < 4))
    to_spread = _to_spread(setting @ weights["setting_spread"], batch.ecus + gains, batch.wins, seated)
    return gains, {
        "summary": summaries.T @ to_hidden,
        "setting_hidden": setting.T @ _padded(to_hidden, used).sum(axis=1),
        "shares": (pooled.T @ by_seat).reshape(ROLES, -1, HEAD).transpose(0, 2, 1).reshape(ROLES * HEAD, -1),
        "seat": seats.T @ by_seat,
        "purse": purses.T @ by_seat,
        "setting_head": setting.T @ to_levels.sum(axis=1),
        "output": to_outputs[has_turns].sum(axis=0, keepdims=True),
        "final_output": to_outputs[~has_turns].sum(axis=0, keepdims=True),
        "setting_spread": setting.T @ to_spread / count,
    }


def _padded(rows: NDArray[Any], used: Mask) -> NDArray[Any]:
    padded = np.zeros((*used.shape, rows.shape[1]), rows.dtype)
    padded[used] = rows
    return padded


def _to_gains(errors: Floats, seated: Mask, has_turns: Mask) -> Floats:
    """The slope of the loss of the écus to come."""
    players = seated.sum(axis=1, keepdims=True, dtype=np.float32)

    def forgiven(errors: Floats) -> Floats:
        return np.where(seated, errors - SHARED_ERROR * errors.sum(axis=1, keepdims=True) / players, 0)

    shared = forgiven(forgiven(errors).clip(-LARGEST_ERROR, LARGEST_ERROR))
    slope: Floats = np.where(has_turns, shared, errors.clip(-LARGEST_ERROR, LARGEST_ERROR)) / (players * len(errors))
    return slope


def _to_spread(spread: Floats, finals: Floats, wins: Floats, seated: Mask) -> Floats:
    """The slope of the winner's cross-entropy. It only moves the spread, which turns écus into chances."""
    used = np.maximum(spread, SMALLEST_SPREAD)
    odds = np.where(seated, finals / used, -1e9)
    odds -= odds.max(axis=1, keepdims=True)
    chances = np.exp(odds) / np.exp(odds).sum(axis=1, keepdims=True)
    slope: Floats = ((wins - chances) * odds).sum(axis=1, keepdims=True) / used
    return np.where(spread > SMALLEST_SPREAD, slope, 0.01 * slope)


def _roles(bits: Bytes, used: Mask) -> Floats:
    """By position, return a row for each seat and role, with 1 for the summaries to which that seat has that role."""
    owns, challenges = (bits[:, None, :, role] >> np.arange(SEATS, dtype=np.uint8)[:, None] & 1 > 0 for role in (0, 1))
    roles = np.stack([owns, used[:, None] & ~owns & ~challenges, challenges & ~owns], axis=2)
    return roles.reshape(len(bits), SEATS * ROLES, -1).astype(np.float32)


def guess(weights: Weights, batch: Choices) -> tuple[Floats, Weights]:
    """Return what the filter guesses that each move would gain, and the gradients.

    The loss is the cross-entropy of the guesses with the gains, each as a softmax over a group of moves.
    """
    sketch, might, faith = np.split(batch.inputs, np.cumsum([len(LIMITS["sketch"]), len(LIMITS["contact"])]), 1)
    inputs = {
        "filter_sketch": reached(sketch, "sketch"),
        "filter_might": reached(might, "contact"),
        "filter_faith": reached(faith, "contact"),
    }
    levels = np.clip(sum(rows @ weights[name] for name, rows in inputs.items()), 0, 32)
    guesses, sizes = levels @ weights["filter_output"][0] + batch.sure, batch.sizes
    to_guesses = (_softmax(guesses, sizes) - _softmax(batch.gains, sizes))[:, None] / len(sizes)
    to_levels = to_guesses * weights["filter_output"] * ((levels > 0) & (levels < 32))
    gradients = {name: rows.T @ to_levels for name, rows in inputs.items()}
    return guesses, gradients | {"filter_output": to_guesses.T @ levels}


def _softmax(ecus: Floats, sizes: NDArray[np.int32]) -> Floats:
    starts = np.cumsum(sizes) - sizes
    odds = np.exp((ecus - np.repeat(np.maximum.reduceat(ecus, starts), sizes)) / TEMPERATURE)
    shares: Floats = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    return shares
