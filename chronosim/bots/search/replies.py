"""What a finished turn leaves open: to the rivals, by outbuilding, a join or an echo, and to the player's next hand."""

from chronosim.bots.candidates.routes import rest_pawns
from chronosim.bots.search.hands import COUNTS, SUITS, best_gains
from chronosim.bots.search.trials import Trials
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.odds import chance_in_fresh_hand, chance_in_hidden_hand
from chronosim.engine.order import begin_turn, next_turn_of, pass_turn
from chronosim.engine.state import State
from chronosim.engine.turn import end_turn


class Replies:
    def __init__(self, trials: Trials, weights: Weights) -> None:
        if not w.COMPILED:
            # By suit: the chance that some rival holds it, or that the player will; and its best use.
            self.rival_odds, self.own_odds, self.best = zeros(SUITS), zeros(SUITS), zeros(SUITS)
        self.trials = trials
        self.weights = weights

    def prepare(self, state: State) -> None:
        """Count the rivals who play before the player on turn does again, and the cards that they may hold."""
        law, seat = state.law, state.seat
        self.next_turn = next_turn_of(state, seat)
        rivals = 0
        for other in range(law.players):
            rivals += next_turn_of(state, other) < min(self.next_turn, law.turns + 1)
        for colour in range(w.COLOURS):
            for cards in range(1, law.hand_size + 1):
                one = chance_in_hidden_hand(state, seat, colour, cards)
                nobody = 256
                for _rival in range(rivals):
                    nobody = nobody * (256 - one) >> 8
                self.rival_odds[COUNTS * colour + cards] = 256 - nobody
                self.own_odds[COUNTS * colour + cards] = chance_in_fresh_hand(law, colour, cards)

    def outcome(self, state: State) -> int:
        """What to add to the worth of a turn that ends in this state, which is used up."""
        seat, evaluator, collects = state.seat, self.trials.evaluator, self.trials.evaluator.collects
        if collects:
            self.trials.stand(state)
            rest_pawns(state, self.trials.resting_place)
        end_turn(state, 0)
        pass_turn(state)
        evaluator.collects = False
        threat = self.weights.threat_two if state.law.players == 2 else self.weights.threat_many
        worth = -threat * self._expected_best(state, -1) if threat and state.seat != seat else 0
        if self.next_turn <= state.law.turns and self.weights.prospect:
            begin_turn(state, self.next_turn, seat)
            worth += self.weights.prospect * self._expected_best(state, 1)
        evaluator.collects = collects
        return worth >> 8

    def _expected_best(self, state: State, side: int) -> int:
        """Over unknown hands, the sum by colour of the best move: the player's gain, or the loss that a rival deals."""
        self.trials.weigh_fresh_hands(state, state.law.hand_size)
        best_gains(self.trials, side, self.weights.card, self.best)
        total = 0
        for colour in range(w.COLOURS):
            for suit in range(COUNTS * colour + 1, COUNTS * colour + state.law.hand_size + 1):
                self.best[suit] = max(self.best[suit], self.best[suit - 1])
                odds = self.own_odds[suit] if side > 0 else self.rival_odds[suit]
                total += (self.best[suit] - self.best[suit - 1]) * odds
        return total >> 8
