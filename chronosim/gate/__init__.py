"""The balance check: a study's targets and its baseline, tested on as few games as decide them."""

from chronosim.gate.baseline import SUFFIX, Baseline, may_be_replaced, read_baseline, write_baseline
from chronosim.gate.gate import Gate, Outcome
from chronosim.gate.move import Move

__all__ = [
    "SUFFIX",
    "Baseline",
    "Gate",
    "Move",
    "Outcome",
    "may_be_replaced",
    "read_baseline",
    "write_baseline",
]
