# compiled
"""What any search asks of an evaluator. Worth is counted in 256ths of an écu."""

from chronosim.bots.candidates.move import Move
from chronosim.engine import words as w
from chronosim.engine.bits import Long, array, copied, extensible, hybrid, raises, struct, zeros
from chronosim.engine.payoffs import count_claims, count_owed
from chronosim.engine.state import State

ECU = 256
CLAIM = 15  # the écus that it is worth to be favoured by a house rule that decides who wins


@struct
class Forecast:
    """The écus that each seat can expect at the end of the game."""

    ecus: list[Long] = array(w.SEATS)


@extensible
class Evaluator:
    """A new evaluator needs only `evaluate`. The other methods follow from it, and can be overridden to be quicker.

    A search `refresh`es the evaluator with a position, and then has it `compare` one trial after another with that.
    `worth`, `forecast`, `hope` and `ecus` all speak of the last position that it was shown.
    """

    def __init__(self) -> None:
        self.prizes, self.claims = zeros(w.SEATS), zeros(w.SEATS)
        self.is_impartial = False  # it forecasts for every seat, so a search can ask what a rival would like to do
        self.values_cards = False  # its worth counts the cards in `kept`
        self.kept = 0  # the cards that the seat on turn keeps for its next turn
        self.player = w.NONE  # the seat that the search plays for, even while it takes a rival's side
        self.failure: BaseException | None = None  # the compiled search can't raise, so it asks for this afterwards

    @hybrid
    @raises
    def evaluate(self, state: State, seat: int) -> Long:
        """Return what the position is worth to the seat, if the turn ends with no further action."""
        raise NotImplementedError

    def prepare(self, state: State, seat: int) -> None:
        """Take a seat's side for the turn that is being played."""
        self.seat = seat
        self.collects: bool = seat == state.seat and state.law.pays[state.round] != 0  # its income is still to come

    def refresh(self, state: State) -> None:
        """Make this the position that trials are compared with."""
        self.compare(state, w.NONE)

    def compare(self, trial: State, action: int) -> None:
        """Look at a position that descends from the refreshed one. If it names one action, a quick look will do."""
        self.shown = State(trial.law)
        self.shown.copy_from(trial)
        self.ecus: int = trial.ecus[self.seat]

    def remember(self, key: Long) -> None:
        """Keep what the last trial changed, for later moves with the same key."""

    def recall(self, key: Long) -> bool:
        """Stand in for `compare` if a move with this key is remembered, and say whether it was."""
        return False

    def forget(self) -> None:
        """Drop every remembered move."""

    def guess(self, state: State, move: Move) -> int:
        """Guess what a move gains beyond its price and bonus, without playing it. Only a shortlist asks for this."""
        return 0

    def worth(self, pawns: int, ecus: int) -> Long:
        """Return the position's worth with the seat's pawns on this pair of boards, and with so many écus."""
        self.shown.pawns[2 * self.seat], self.shown.pawns[2 * self.seat + 1] = pawns // 3, pawns % 3
        self.shown.ecus[self.seat] = ecus
        try:
            return self.evaluate(self.shown, self.seat)
        except BaseException as failure:
            self.failure = self.failure or failure
            return 0

    def count_prizes(self, state: State, thorough: bool) -> None:
        """Fill in the `prizes`: by seat, the écus that rewards and house rules hold out as things stand."""
        count_owed(state, self.prizes)
        count_claims(state, self.claims, thorough)
        for seat in range(w.SEATS):
            self.prizes[seat] += CLAIM * self.claims[seat]

    @raises
    def raise_failure(self) -> None:
        failure, self.failure = self.failure, None
        if failure is not None:
            raise failure

    def hope(self, era: int, hand: int, cards: int) -> Long:
        """Return what so many more cards of this hand could make of the last move, which was on this board."""
        return 0

    def forecast(self, pawns: int, ecus: int) -> Forecast:
        """An evaluator that is not impartial gives its own seat the whole worth, and the others nothing."""
        forecast = Forecast([0, 0, 0, 0, 0])
        forecast.ecus[self.seat] = self.worth(pawns, ecus)
        return forecast

    def score(self, forecast: Forecast) -> Long:
        """Return how much the seat likes a forecast."""
        return forecast.ecus[self.seat]


def moved(forecast: Forecast, before: Forecast, after: Forecast, share: int) -> Forecast:
    """Add to a forecast so many 256ths of the difference between two others."""
    result = copied(forecast)
    for seat in range(w.SEATS):
        result.ecus[seat] += (after.ecus[seat] - before.ecus[seat]) * share >> 8
    return result
