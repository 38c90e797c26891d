"""When games are looked at, and how the error rate is shared among those looks.

Each look gives luck another chance, so the rate is shared out beforehand. It then holds whatever makes anyone go on or
stop. Look 0 is at the number of games that the study planned, and takes most of the rate. A run that plays on has
looks 1, 2, 3 and so on afterwards. A check tries to stop early, so it has looks 3, 2 and 1 before.
"""

import math

from chronosim.stats.estimate import ALPHA

GROWTH = 2  # the games double from one look to the next
PLANNED_LOOK = 0
PLANNED_SHARE = 0.8  # that look's share of the error rate
OTHER_SHARE = 0.25  # each other look's share of what is still left
FEWEST_GAMES_IN_A_LOOK = 100


def claim_share(look: int) -> float:
    """A look's share of the chance of a false BEYOND. The shares of all looks add up to 1."""
    return PLANNED_SHARE if look == PLANNED_LOOK else (1 - PLANNED_SHARE) * _other_share(look)


def bound_rate(look: int) -> float:
    """The error rate of the interval that must lie inside the limits for a WITHIN.

    Look 0 has the 95% interval that every page shows. A false WITHIN needs it to miss on one given side, which has a
    chance of 2.5%. The other looks share another 2.5%.
    """
    return ALPHA * (1 if look == PLANNED_LOOK else _other_share(look))


def early_looks(planned: int) -> list[int]:
    """The games after which to look, if play may stop before the planned number. That number comes last."""
    sizes = [planned]
    while sizes[0] >= GROWTH * FEWEST_GAMES_IN_A_LOOK:
        sizes.insert(0, math.ceil(sizes[0] / GROWTH))
    return sizes


def _other_share(look: int) -> float:
    return OTHER_SHARE * (1 - OTHER_SHARE) ** (look - 1)
