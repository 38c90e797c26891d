"""The search for the smallest change to the rules that meets a study's targets."""

from chronosim.tuning.space import value_of
from chronosim.tuning.tuner import Solution, Trial, Tuner, Tuning
