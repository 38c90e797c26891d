"""The actions that a search means to take, handed out one at a time with the travels that they need."""

from chronosim.bots.candidates.routes import next_travel
from chronosim.engine import words as w
from chronosim.engine.bits import Long, blend, era_in, kind_in, records, struct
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
    """It is made backwards, from the last action to the first."""

    def __init__(self) -> None:
        if not w.COMPILED:
            self.steps = records(Intention)
        self.count = 0
        self.stood = self.sent = 0  # the pawns' whereabouts before and after the last action that it handed out

    def intend(self, state: State, pawns: int, action: int) -> None:
        self.steps[self.count] = Intention(fingerprint(state), pawns, action)
        self.count += 1
        self.terms: Terms = state.terms

    def fits(self, state: State) -> bool:
        """A plan is dropped when something upsets it, such as a rival's answer or a travel that it didn't ask for."""
        if not self.count or self.terms is not state.terms or whereabouts(state) not in (self.stood, self.sent):
            return False
        return self.steps[self.count - 1].expected == fingerprint(state)

    def next_action(self, state: State) -> int:
        travel = next_travel(state, self.steps[self.count - 1].pawns)
        self.stood = self.sent = whereabouts(state)
        if travel:
            self.sent += ONE_TRAVEL - one_pawn(era_in(travel)) + one_pawn(kind_in(travel))
            return travel
        self.count -= 1
        return self.steps[self.count].action


def one_pawn(era: int) -> int:
    return 1 << 2 * era


def whereabouts(state: State) -> int:
    """The turn's travels so far and the player's pawns on each board, counted in one number."""
    first = 2 * state.seat
    return ONE_TRAVEL * state.travels + one_pawn(state.pawns[first]) + one_pawn(state.pawns[first + 1])


def fingerprint(state: State) -> int:
    """Changes with everything but travel, and so with whatever a house rule does after an action."""
    purse = state.ecus[state.seat] + fare(state, state.travels)
    return blend(blend(state.boards_key(), state.hands[state.seat]), purse)
