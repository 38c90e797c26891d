"""Statistics that know no game."""

from chronosim.stats.student import critical, two_sided_p

__all__ = ["critical", "two_sided_p"]
