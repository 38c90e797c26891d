"""Gradient descent with AdamW, and the conversion between a model's integers and the weights that are fitted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chronosim.bots import LARGEST_SHARE_WEIGHT, TABLES, Model, by_input, shape_of
from chronosim.training.experience import Experience, drawn, joined
from chronosim.training.gradients import Weights, guess, predict

BATCH = 256  # positions
FILTER_BATCH = 32  # groups of moves
LESSONS_DRAWN = 32  # for one fitting, since joining all that are remembered would take longer than fitting
AVERAGED = 0.1  # the weights that play are a running average over about this share of the steps so far
MOMENTUM, SQUARES_MOMENTUM, DECAY = 0.9, 0.99, 0.02
# The integer that stands for 1 in a model, where it is not 512.
UNITS = {"shares": 1024, "output": 256, "final_output": 256, "filter_output": 256, "setting_spread": 256}
# How fast a table learns, where it is not 1. A setting has many inputs that are always on, so its steps are smaller.
PACES = {"setting_hidden": 0.3, "setting_head": 0.3, "setting_spread": 2.0, "final_output": 3.0}
PACES |= {name: 4.0 for name in TABLES if name.startswith("filter")}


def blank_weights(seed: int) -> Weights:
    dice = np.random.default_rng(seed)
    sizes = {"summary": 0.06, "shares": 0.03, "output": 0.3, "filter_output": 0.3}
    sizes |= {"setting_hidden": 0.006, "setting_head": 0.006, "setting_spread": 0, "final_output": 0}
    weights = {name: dice.normal(0, sizes.get(name, 0.02), shape_of(name)).astype(np.float32) for name in TABLES}
    weights["setting_head"][0] += 1  # the first row is always on, and so it is the bias
    weights["setting_spread"][0] += 4
    return weights


def weights_of(model: Model) -> Weights:
    weights = {}
    for name, table in model.weights.items():
        steps = [np.diff(rows, axis=0, prepend=0) for rows in by_input(name, table).values()]
        weights[name] = (np.concatenate(steps or [table]) / UNITS.get(name, 512)).astype(np.float32)
    return weights


def model_of(weights: Weights, about: dict[str, Any]) -> Model:
    tables = {}
    for name in TABLES:
        values = [rows.cumsum(axis=0) for rows in by_input(name, weights[name]).values()]
        largest = LARGEST_SHARE_WEIGHT if name == "shares" else 2**15 - 1
        table = np.rint(np.concatenate(values or [weights[name]]) * UNITS.get(name, 512))
        tables[name] = table.clip(-largest, largest).astype(np.int16)
    return Model(tables, about)


@dataclass
class Fitter:
    steps: int
    weights: Weights
    average: Weights  # these play
    means: Weights  # of the gradients
    squares: Weights

    @classmethod
    def of(cls, weights: Weights) -> Fitter:
        zeros = {name: np.zeros_like(table) for name, table in weights.items()}
        return cls(0, dict(weights), dict(weights), dict(zeros), dict(zeros))

    def fit(self, lessons: Sequence[Experience], positions: int, rate: float, dice: np.random.Generator) -> None:
        """Take steps on about so many positions, drawn at random from the lessons."""
        pool = joined([lessons[number] for number in dice.permutation(len(lessons))[:LESSONS_DRAWN]])
        for _ in range(-(-positions // BATCH)):
            _, gradients = predict(self.weights, drawn(pool.positions, BATCH, dice))
            if len(pool.choices.sizes):
                gradients |= guess(self.weights, drawn(pool.choices, FILTER_BATCH, dice))[1]
            self.step(gradients, rate)

    def step(self, gradients: Weights, rate: float) -> None:
        self.steps += 1
        for name, gradient in gradients.items():
            self.means[name] = MOMENTUM * self.means[name] + (1 - MOMENTUM) * gradient
            self.squares[name] = SQUARES_MOMENTUM * self.squares[name] + (1 - SQUARES_MOMENTUM) * gradient**2
            size = np.sqrt(self.squares[name] / (1 - SQUARES_MOMENTUM**self.steps)) + 1e-8
            step = PACES.get(name, 1) * self.means[name] / (1 - MOMENTUM**self.steps) / size
            self.weights[name] = self.weights[name] - rate * (step + DECAY * self.weights[name])
            share = 1 / (1 + AVERAGED * self.steps)
            self.average[name] = self.average[name] + share * (self.weights[name] - self.average[name])
