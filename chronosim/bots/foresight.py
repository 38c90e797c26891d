"""What a finished turn leaves open: to the rivals, by outbuilding, a join or an echo, and to the player's next hand."""

from chronosim.bots.hands import likely_hand
from chronosim.bots.odds import all_unseen, at_least, unseen
from chronosim.bots.routes import rest_pawns
from chronosim.bots.scout import Scout
from chronosim.engine import words as w
from chronosim.engine.bits import zeros
from chronosim.engine.state import State
from chronosim.engine.turn import begin_turn, end_turn


class Foresight:
    def __init__(self, scout: Scout) -> None:
        if not w.COMPILED:
            # By 9 * colour + cards: the chance that some rival holds so many, or the player will; and their best use.
            self.rival_odds, self.own_odds, self.best = zeros(27), zeros(27), zeros(27)
        self.scout = scout

    def prepare(self, state: State) -> None:
        """Count the cards that the player on turn has not seen."""
        law, seat = state.law, state.seat
        rivals = law.players - 1 if state.round < law.rounds else law.players - 1 - seat
        deck = law.deck[0] + law.deck[1] + law.deck[2]
        for colour in range(w.COLOURS):
            for cards in range(1, law.hand_size + 1):
                one = at_least(cards, unseen(state, seat, colour), all_unseen(state, seat), law.hand_size)
                nobody = 256
                for _rival in range(rivals):
                    nobody = nobody * (256 - one) >> 8
                self.rival_odds[9 * colour + cards] = 256 - nobody
                self.own_odds[9 * colour + cards] = at_least(cards, law.deck[colour], deck, law.hand_size)

    def outcome(self, state: State) -> int:
        """What to add to the worth of a turn that ends in this state, which is used up."""
        law, judge, seat, round_ = state.law, self.scout.judge, state.seat, state.round
        weights, pays = judge.weights, judge.pays
        if pays:
            self.scout.stand(state)
            rest_pawns(state, self.scout.resting_place)
        end_turn(state, 0)
        judge.pays = False
        threat = weights.threat_two if law.players == 2 else weights.threat_many
        worth = -threat * self._expected_best(state, -1) if threat else 0
        if round_ < law.rounds and weights.prospect:
            begin_turn(state, round_ + 1, seat)
            worth += weights.prospect * self._expected_best(state, 1)
        judge.pays = pays
        return worth >> 8

    def _expected_best(self, state: State, side: int) -> int:
        """Over unknown hands, the sum by colour of the best move: the player's gain, or the loss that a rival deals."""
        scout = self.scout
        scout.scan(state, likely_hand(state), state.law.hand_size)
        for at in range(27):
            self.best[at] = 0
        for move in range(scout.count):
            at = 9 * scout.colours[move] + scout.costs[move]
            self.best[at] = max(
                self.best[at], side * scout.gains[move] - scout.surcharges[move] * scout.judge.weights.card
            )
        total = 0
        for colour in range(w.COLOURS):
            for at in range(9 * colour + 1, 9 * colour + state.law.hand_size + 1):
                self.best[at] = max(self.best[at], self.best[at - 1])
                total += (self.best[at] - self.best[at - 1]) * (self.own_odds[at] if side > 0 else self.rival_odds[at])
        return total >> 8
