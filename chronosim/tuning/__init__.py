"""The search for the smallest change to the rules that meets a study's targets."""

from chronosim.tuning.tuner import Answer, Trial, Tuner, Tuning

__all__ = ["Answer", "Trial", "Tuner", "Tuning"]
