"""The balance check: a study's targets and its baseline, tested on as few games as decide them."""

from chronosim.gate.baseline import SUFFIX, Baseline, read_baseline, write_baseline
from chronosim.gate.check import Move, Stage
from chronosim.gate.gate import Gate
from chronosim.gate.plan import Outcome, Plan
from chronosim.gate.provenance import players_of

__all__ = [
    "SUFFIX",
    "Baseline",
    "Gate",
    "Move",
    "Outcome",
    "Plan",
    "Stage",
    "players_of",
    "read_baseline",
    "write_baseline",
]
