"""A model's weights as C arrays."""

from functools import lru_cache

import numpy as np

from chronosim.bots.evaluators.network.inputs import HEAD, HIDDEN, LIMITS, MOST_ROWS, SHARES
from chronosim.bots.evaluators.network.kernels import fill_table
from chronosim.bots.evaluators.network.model import Model
from chronosim.engine import words as w
from chronosim.engine.bits import zeros

INPUTS = 64  # the most in one struct


class Tables:
    def __init__(self, model: Model) -> None:
        if not w.COMPILED:
            self.summary, self.setting_hidden = zeros(MOST_ROWS * HIDDEN), zeros(MOST_ROWS * HIDDEN)
            self.seat, self.purse = zeros(MOST_ROWS * HEAD), zeros(MOST_ROWS * HEAD)
            self.setting_head, self.setting_spread = zeros(MOST_ROWS * HEAD), zeros(MOST_ROWS * HEAD)
            self.shares, self.output = zeros(SHARES * HIDDEN), zeros(HEAD)
        self.is_against = bool(model.about.get("against"))
        self.summary_limits = padded("summary")
        self.setting_limits = padded("setting")
        self.seat_limits = padded("seat")
        self.purse_limits = padded("purse")
        fill_table(self.summary, model.weights["summary"].tobytes())
        fill_table(self.setting_hidden, model.weights["setting_hidden"].tobytes())
        fill_table(self.shares, model.weights["shares"].tobytes())
        fill_table(self.seat, model.weights["seat"].tobytes())
        fill_table(self.purse, model.weights["purse"].tobytes())
        fill_table(self.setting_head, model.weights["setting_head"].tobytes())
        fill_table(self.setting_spread, np.repeat(model.weights["setting_spread"], HEAD).tobytes())
        fill_table(self.output, model.weights["output"].tobytes())


def padded(inputs: str) -> list[int]:
    return [*LIMITS[inputs], *[0] * (INPUTS - len(LIMITS[inputs]))]


@lru_cache(maxsize=4)
def tables_of(model: Model) -> Tables:
    return Tables(model)
