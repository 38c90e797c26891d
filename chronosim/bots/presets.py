"""The efforts with which the built-in players search whole turns."""

from chronosim.bots.search.effort import Effort

MASTER_EFFORTS = {
    1: Effort(3, 5, 0, 2, 1, 3, 0, 0, 0, 0, 200, 0, 0, 2),
    2: Effort(8, 60, 9, 12, 4, 10, 3, 4, 0, 160, 1024, 300, 600, 4),
    3: Effort(0, 300, 48, 48, 20, 40, 16, 8, 10, 192, 1024, 600, 900, 0),
}


def planner_effort(nodes: int) -> Effort:
    thousands = min(nodes, 60_000) / 1000
    return Effort(
        0,
        round(4 * thousands) + 1,
        round(thousands),
        round(2 * thousands) + 1,
        round(0.4 * thousands),
        6,
        round(thousands),
        0,
        0,
        220,
        0,
        300,
        700,
        0,
    )
