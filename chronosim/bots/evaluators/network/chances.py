# compiled
"""From the écus that each seat should end with to its chance of winning, in whole numbers only."""

from chronosim.engine.bits import Array, Long

CERTAIN = 65536


def exponential(below_best: Long, spread: Long) -> int:
    """Return CERTAIN times e to the power of -below_best / spread."""
    power = 369 * below_best // spread  # of 2, in 256ths
    if power >= 16 * 256:
        return 0
    part = power & 255
    return CERTAIN - (part * (43_970 - 44 * part) >> 8) >> (power >> 8)


def chance_to_win(finals: Array[Long], players: int, seat: int, spread: Long) -> Long:
    """A lead of `spread` makes a seat e times as likely to win as its rival."""
    best = finals[0]
    for other in range(players):
        best = max(best, finals[other])
    total: Long = 0
    for other in range(players):
        total += exponential(best - finals[other], spread)
    share: Long = exponential(best - finals[seat], spread)
    return share * CERTAIN // total
