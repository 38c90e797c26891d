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
class Intention:
    expected: Long = 0  # the fingerprint of the state that it was planned for
    pawns: int = 0  # where they must stand first
    action: int = 0


class Plan:
    def __init__(self) -> None:
        self.steps = records(Intention, MOST_STEPS)
        self.count = self.done = 0
        self.stood = self.sent = 0  # the pawns' whereabouts before and after the last action that it handed out

    def clear(self) -> None:
        self.count = self.done = 0

    def intend(self, state: State, pawns: int, action: int) -> None:
        self.terms: Terms = state.terms
        self.steps[self.count] = Intention(fingerprint(state), pawns, action)
        self.count += 1

    def fits(self, state: State) -> bool:
        """A plan is dropped when something upsets it, such as a rival's answer or a travel that it didn't ask for."""
        if (
            self.done == self.count
            or self.terms is not state.terms
            or whereabouts(state) not in (self.stood, self.sent)
        ):
            return False
        return self.steps[self.done].expected == fingerprint(state)

    def next_action(self, state: State) -> int:
        travel = next_travel(state, self.steps[self.done].pawns)
        self.stood = self.sent = whereabouts(state)
        if travel:
            self.sent += ONE_TRAVEL - one_pawn(era_in(travel)) + one_pawn(kind_in(travel))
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
