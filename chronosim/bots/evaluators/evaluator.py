"""What any search asks of an evaluator. Worth is in 256ths of an écu."""

from chronosim.engine import words as w
from chronosim.engine.state import State

ECU = 256


class Evaluator:
    """A new one needs only `evaluate`. The other methods follow from it, and can be overridden to be quicker.

    A search `survey`s a position, and then has the evaluator `compare` one trial after another with it.
    `worth`, `hope` and `ecus` are of the last position that it was shown.
    """

    def evaluate(self, state: State, seat: int) -> int:
        """What the position is worth to the seat, if the turn ends with no further action."""
        raise NotImplementedError

    def prepare(self, state: State, seat: int) -> None:
        """Take a seat's side for one turn."""
        self.seat = seat
        self.collects = seat == state.seat and state.law.pays[state.round] != 0  # its income is still to come

    def survey(self, state: State) -> None:
        self.compare(state, w.NONE)

    def compare(self, trial: State, action: int) -> None:
        """`trial` is a copy of the surveyed state, played on. If one action is named, it may be judged in haste."""
        self.shown = State(trial.law)
        self.shown.copy_from(trial)
        self.ecus = trial.ecus[self.seat]

    def remember(self, sign: int) -> None:
        """Keep what the last trial changed, for moves of the same sign in this turn."""

    def recall(self, sign: int) -> bool:
        """Stand in for `compare`, if the sign is known."""
        return False

    def worth(self, pawns: int, ecus: int) -> int:
        """The position's worth with the seat's pawns on this pair of boards, and so many écus."""
        self.shown.pawns[2 * self.seat], self.shown.pawns[2 * self.seat + 1] = pawns // 3, pawns % 3
        self.shown.ecus[self.seat] = ecus
        return self.evaluate(self.shown, self.seat)

    def hope(self) -> int:
        """What more cards could still make of the position in this turn."""
        return 0
