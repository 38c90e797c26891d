"""Changes of the rules: which apply at a player count, how large they are, and whether the games met them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chronosim.metrics.metric import Metric
from chronosim.rules import Rules, differences


def changes_at(old: Rules, new: Rules, players: int) -> dict[str, tuple[Any, Any]]:
    """The old and the new value of each rule that differs at this player count."""
    before, after = old.at(players), new.at(players)
    found = {}
    for key, values in differences(old, new).items():
        with suppress(KeyError):  # a house rule or a terrain that only one side has
            values = (before.rows, after.rows) if key == "map" else (before[key], after[key])
        if values[0] != values[1]:
            found[key] = values
    return found


def distance(old: Any, new: Any) -> float:
    """How large a change of one value is: how far its numbers move, added up, and 1 for anything else."""
    with suppress(TypeError, ValueError):
        if old is not None and new is not None:
            return float(np.abs(np.array(old, dtype=float) - np.array(new, dtype=float)).sum())
    return float(old != new)


def change_size(old: Rules, new: Rules, players: int) -> float:
    """How large a change of the rules is at one player count."""
    return sum(distance(*values) for values in changes_at(old, new, players).values())


def unused(key: str, metrics: Iterable[Metric], sides: Sequence[Mapping[str, float]]) -> bool:
    """Whether what a rule governs is counted, and never happened in any of these games."""
    counts = [metric.name for metric in metrics if metric.use and metric.is_priced_by(key)]
    return bool(counts) and all(side.get(name) == 0 for side in sides for name in counts)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
