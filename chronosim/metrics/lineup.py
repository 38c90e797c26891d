"""Who sits at a table, in words."""

import re
from collections.abc import Sequence

from chronosim.rules import PLAYER_COUNTS


def barred_from(strategies: Sequence[str]) -> str | None:
    """What one seat may not use, if that is all that sets it apart from the others."""
    barred, *others = strategies
    if len(others) < max(PLAYER_COUNTS) - 1 or len(set(others)) > 1:
        return None
    found = re.fullmatch(rf"{re.escape(others[0])}[:,]without=([^,]+)", barred)
    return found[1] if found else None


def lineup_name(strategies: Sequence[str]) -> str:
    barred = barred_from(strategies)
    return f"{strategies[-1]} (one seat without {barred})" if barred else " vs ".join(strategies)
