"""The balance check: a study's targets and its baseline, tested on as few games as decide them."""

from chronosim.gate.baseline import SUFFIX, Baseline, players_of, plugins_of, read_baseline, write_baseline
from chronosim.gate.check import Check, Gap
from chronosim.gate.gate import Gate
from chronosim.gate.stage import Drift
