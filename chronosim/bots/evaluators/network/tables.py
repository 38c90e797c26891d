"""A model's weights as C arrays."""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from chronosim.bots.evaluators.network.inputs import HEAD, HIDDEN, LIMITS, MOST_ROWS, SHARES
from chronosim.bots.evaluators.network.kernels import fill_table
from chronosim.bots.evaluators.network.model import Model
from chronosim.engine import words as w
from chronosim.engine.bits import zeros

MOST_INPUTS = 64  # in one struct


class Tables:
    def __init__(self, model: Model) -> None:
        if not w.COMPILED:
            self.summary, self.setting_hidden = zeros(MOST_ROWS * HIDDEN), zeros(MOST_ROWS * HIDDEN)
            self.seat, self.purse, self.setting_head, self.setting_spread = (zeros(MOST_ROWS * HEAD) for _ in range(4))
            self.filter_sketch, self.filter_might, self.filter_faith = (zeros(MOST_ROWS * HEAD) for _ in range(3))
            self.output, self.final_output, self.filter_output = (zeros(HEAD) for _ in range(3))
            self.shares = zeros(SHARES * HIDDEN)
        self.is_against = bool(model.about.get("against"))
        self.summary_ends = row_ends("summary")
        self.setting_ends = row_ends("setting")
        self.seat_ends = row_ends("seat")
        self.purse_ends = row_ends("purse")
        self.sketch_ends = row_ends("sketch")
        self.contact_ends = row_ends("contact")
        weights = model.weights
        fill_table(self.summary, weights["summary"].tobytes())
        fill_table(self.setting_hidden, weights["setting_hidden"].tobytes())
        fill_table(self.shares, weights["shares"].tobytes())
        fill_table(self.seat, weights["seat"].tobytes())
        fill_table(self.purse, weights["purse"].tobytes())
        fill_table(self.setting_head, weights["setting_head"].tobytes())
        fill_table(self.setting_spread, np.repeat(weights["setting_spread"], HEAD).tobytes())
        fill_table(self.output, weights["output"].tobytes())
        fill_table(self.final_output, weights["final_output"].tobytes())
        fill_table(self.filter_sketch, weights["filter_sketch"].tobytes())
        fill_table(self.filter_might, weights["filter_might"].tobytes())
        fill_table(self.filter_faith, weights["filter_faith"].tobytes())
        fill_table(self.filter_output, weights["filter_output"].tobytes())


def row_ends(kind: str) -> list[int]:
    """Return 0, and then the row at which each input's rows end."""
    return [0, *accumulate([*LIMITS[kind].values(), *[0] * (MOST_INPUTS - 1 - len(LIMITS[kind]))])]


@lru_cache(maxsize=4)
def tables_of(model: Model) -> Tables:
    return Tables(model)
