"""The built-in players, each put together from candidates (which moves), an evaluator (how good) and a search."""

from chronosim.bots.players import BUILT_IN

__all__ = ["BUILT_IN"]
