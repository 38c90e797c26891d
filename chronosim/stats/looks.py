"""When games are looked at, and how the error rate is shared among those looks.

Each look gives luck another chance, so the rate is shared out beforehand. It then holds whatever makes anyone go on or
stop. Look 0 is at the number of games that the study planned, and takes most of the rate. A run that plays on has
looks 1, 2, 3 and so on afterwards. A check tries to stop early, so it has looks 3, 2 and 1 before.
"""

import math

from chronosim.stats.estimate import ALPHA

GROWTH = 2  # the games double from one look to the next
PLANNED_LOOK = 0.8  # its share of the error rate
OTHER_LOOK = 0.25  # each other look's share of what is still left
FEWEST_GAMES_IN_A_LOOK = 100


def claim_share(look: int) -> float:
    """A look's share of the chance of a false claim. The shares of all looks add up to 1."""
    return PLANNED_LOOK if look == 0 else (1 - PLANNED_LOOK) * _other(look)


def bound_rate(look: int) -> float:
    """The error rate of an interval that confines a value.

    Look 0 has the 95% interval that every page shows. Only one end of an interval can confine falsely, which leaves
    as much again for the other looks.
    """
    return ALPHA * (1 if look == 0 else _other(look))


def early_looks(planned: int) -> list[int]:
    """The games after which to look, if play may stop before the planned number. That number comes last."""
    sizes = [planned]
    while sizes[0] >= GROWTH * FEWEST_GAMES_IN_A_LOOK:
        sizes.insert(0, math.ceil(sizes[0] / GROWTH))
    return sizes


def _other(look: int) -> float:
    return OTHER_LOOK * (1 - OTHER_LOOK) ** (look - 1)
