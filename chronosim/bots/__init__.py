"""The built-in players. Each is put together from candidates (which moves), an evaluator (how good) and a search."""

from chronosim.bots.evaluators.network.inputs import FORMAT_1_LIMITS, HEAD, LIMITS, MOST_CIVIL, ROLES, SCALED
from chronosim.bots.evaluators.network.model import (
    FORMAT_1_TABLES,
    LARGEST_SHARE_WEIGHT,
    TABLES,
    Model,
    by_input,
    read_model,
    shape_of,
    shipped_model,
    widened,
)
from chronosim.bots.learning import Outlook, Pupil, observer_of, outlook
from chronosim.bots.players import BUILT_IN, BuiltIn
