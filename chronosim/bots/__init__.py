"""The built-in players, each put together from candidates (which moves), an evaluator (how good) and a search."""

from chronosim.bots.evaluators.network.inputs import CIVIL_INPUT, HEAD, LIMITS, ROLES, SCALED
from chronosim.bots.evaluators.network.model import LARGEST_SHARE_WEIGHT, SHAPES, Model, read_model, shipped_model
from chronosim.bots.learning import Outlook, Pupil, Seen, outlook
from chronosim.bots.players import BUILT_IN

__all__ = [
    "BUILT_IN",
    "CIVIL_INPUT",
    "HEAD",
    "LARGEST_SHARE_WEIGHT",
    "LIMITS",
    "ROLES",
    "SCALED",
    "SHAPES",
    "Model",
    "Outlook",
    "Pupil",
    "Seen",
    "outlook",
    "read_model",
    "shipped_model",
]
