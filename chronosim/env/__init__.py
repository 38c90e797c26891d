"""Khronos as a PettingZoo environment, for training a player of one's own, and `Policy`, which seats it in a run."""

from chronosim.env.policy import Policy
from chronosim.inputs import needing

with needing("chronosim.env", "pettingzoo"):
    from chronosim.env.environment import KhronosEnv, env

__all__ = ["KhronosEnv", "Policy", "env"]
