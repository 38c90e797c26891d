# compiled
"""The actions that a search means to take, handed out one at a time with the travels that they need."""

from chronosim.bots.candidates.routes import next_travel
from chronosim.engine import words as w
from chronosim.engine.bits import Long, blend, era_in, inline, kind_in, records, struct
from chronosim.engine.pawns import fare
from chronosim.engine.state import State
from chronosim.engine.terms import Terms

MOST_STEPS = w.MOST_CARDS + 2
ONE_TRAVEL = 1 << 2 * w.ERAS


@struct
class Step:
    expected: Long = 0  # the fingerprint of the state that it was planned for
    pawns: int = 0  # where they must stand first
    action: int = 0


class Plan:
    def __init__(self) -> None:
        self.steps = records(Step, MOST_STEPS)
        self.count = self.done = 0
        self.before = self.after = 0  # the `whereabouts` around the last action that it handed out

    def clear(self) -> None:
        self.count = self.done = 0

    def add(self, state: State, pawns: int, action: int) -> None:
        self.terms: Terms = state.terms
        self.steps[self.count] = Step(fingerprint(state), pawns, action)
        self.count += 1

    def fits(self, state: State) -> bool:
        """A plan is dropped after a surprise, such as a rival's choice in a tie or a travel that it didn't ask for."""
        if (
            self.done == self.count
            or self.terms is not state.terms
            or whereabouts(state) not in (self.before, self.after)
        ):
            return False
        return self.steps[self.done].expected == fingerprint(state)

    def next_action(self, state: State) -> int:
        travel = next_travel(state, self.steps[self.done].pawns)
        self.before = self.after = whereabouts(state)
        if travel:
            self.after += ONE_TRAVEL - one_pawn(era_in(travel)) + one_pawn(kind_in(travel))
            return travel
        self.done += 1
        return self.steps[self.done - 1].action


@inline
def one_pawn(era: int) -> int:
    return 1 << 2 * era


@inline
def whereabouts(state: State) -> int:
    """Pack the turn's travels so far and the player's pawns on each board into one number."""
    first = 2 * state.seat
    return ONE_TRAVEL * state.travels + one_pawn(state.pawns[first]) + one_pawn(state.pawns[first + 1])


def fingerprint(state: State) -> Long:
    """Hash all that a plan rests on but the pawns, so that it notices whatever a house rule does after an action."""
    purse = state.ecus[state.seat] + fare(state, state.travels)
    return blend(blend(state.boards_key(), state.hands[state.seat]), purse)
