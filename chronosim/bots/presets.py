"""The efforts with which the built-in players search whole turns."""

from chronosim.bots.search.effort import Effort

MOST_NODES_USED = 60_000  # a planner's search gains nothing from more

MASTER_EFFORTS = {
    1: Effort(
        shortlist=6, glance=2, width=5, exchange_width=0, drafts=3, polished=1, retries=9, answered=0, answer_width=0
    ),
    2: Effort(
        shortlist=12,
        glance=5,
        width=60,
        exchange_width=12,
        drafts=20,
        polished=10,
        retries=24,
        answered=4,
        answer_width=0,
    ),
    3: Effort(
        shortlist=24,
        glance=8,
        width=300,
        exchange_width=48,
        drafts=48,
        polished=20,
        retries=40,
        answered=24,
        answer_width=24,
    ),
}


def planner_effort(nodes: int) -> Effort:
    """Return an effort that weighs roughly so many moves in a turn. The heuristic evaluator has no shortlist."""
    thousands = min(nodes, MOST_NODES_USED) / 1000
    return Effort(
        shortlist=0,
        glance=0,
        width=1 + round(2 * thousands),
        exchange_width=round(0.8 * thousands),
        drafts=1 + round(2 * thousands),
        polished=round(0.4 * thousands),
        retries=6,
        answered=round(0.8 * thousands),
        answer_width=0,
    )
