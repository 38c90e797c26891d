# compiled
"""A model's weights as C arrays."""

from functools import lru_cache
from itertools import accumulate

from chronosim.bots.evaluators.network.inputs import HEAD, HIDDEN, LIMITS, MOST_ROWS
from chronosim.bots.evaluators.network.model import TABLES, Model
from chronosim.engine.bits import Short, zeros

MOST_INPUTS = 64  # in one struct


class Table:
    """Where inputs feed it, `ends` has 0 and then the row at which each input's rows end."""

    def __init__(self, model: Model, name: str, repeats: int = 1) -> None:
        self.rows, self.ends = zeros(MOST_ROWS * HIDDEN, Short), zeros(MOST_INPUTS)
        for index, weight in enumerate(model.weights[name].repeat(repeats).tolist()):
            self.rows[index] = weight
        for index, end in enumerate(accumulate(LIMITS.get(str(TABLES[name][0]), {}).values()), 1):
            self.ends[index] = end


class Tables:
    def __init__(self, model: Model) -> None:
        self.is_against: bool = bool(model.about.get("against"))
        self.summary = Table(model, "summary")
        self.setting_hidden = Table(model, "setting_hidden")
        self.shares = Table(model, "shares")
        self.seat = Table(model, "seat")
        self.purse = Table(model, "purse")
        self.setting_head = Table(model, "setting_head")
        self.setting_spread = Table(model, "setting_spread", HEAD)
        self.output = Table(model, "output")
        self.final_output = Table(model, "final_output")
        self.filter_sketch = Table(model, "filter_sketch")
        self.filter_might = Table(model, "filter_might")
        self.filter_faith = Table(model, "filter_faith")
        self.filter_output = Table(model, "filter_output")


@lru_cache(maxsize=4)
def tables_of(model: Model) -> Tables:
    return Tables(model)
