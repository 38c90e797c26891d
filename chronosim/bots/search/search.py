"""What `greedy` and `planner` do alike in a turn: exchange or swap, follow a plan, and choose the cards to keep."""

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import route_end
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.search.hands import HandWorth
from chronosim.bots.search.plan import Plan
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import count_cards, encode, era_in, verb_in
from chronosim.engine.market import can_swap, swapped
from chronosim.engine.order import bar
from chronosim.engine.pawns import fare, pawn_pair
from chronosim.engine.prices import can_exchange
from chronosim.engine.state import State
from chronosim.strategies.view import View


class Search:
    """A subclass says in `plan_moves` how far it looks.

    It thinks on a sample from the view, so it knows no more than a plugin. It is large, so strategies hand it on from
    turn to turn. Nothing that it keeps affects a later turn.
    """

    def __init__(self, view: View, evaluator: Evaluator, weights: Weights, own: Pruning, rivals: Pruning) -> None:
        self.weights = weights
        self.view = view
        self.state = State(self.view._game._state.law)
        self.trials = Trials(self.state.law, evaluator, own, rivals)
        self.hands = HandWorth(weights)
        self.plan = Plan()
        self.turn = 0
        self.is_done = False  # it has just ended a turn

    def plan_moves(self, view: View) -> None:
        """Fill the plan, for the state whose hand has just been weighed."""
        raise NotImplementedError

    def decide(self, view: View, without: frozenset[str]) -> Action:
        state, trials = self.state, self.trials
        view._sample_into(state)
        self.is_done = False
        if without:
            bar(state, view._seat, without)
        if state.turn != self.turn or view is not self.view:
            self.turn, self.view = state.turn, view
            self.plan.count = 0
            trials.evaluator.prepare(state, view._seat)
            trials.candidates.dice = view._draw()
        if state.asked != w.NONE:
            trials.begin(state)
            return action_of(trials.answer(state))
        if not self.plan.fits(state):
            self.plan.count = 0
            self._weigh_hand()
            if not self._plans_exchange() and not self._plans_swap():
                self.plan_moves(view)
        action = self.plan.next_action(state)
        self.is_done = verb_in(action) == w.END
        if self.is_done and state.law.keep_cards and state.hands[state.seat]:
            self._weigh_fresh_hands(state.law.hand_size)
            self.hands.best_redraw(state, state.law.hand_size)
            action += state.hands[state.seat] - self.hands.thrown
        return action_of(action)

    def weighed(self, view: View) -> list[tuple[list[int], Action, int]]:
        """Each move weighed for this hand: the pawns' boards, the action, and the écus expected after it."""
        state, trials, moves = self.state, self.trials, []
        view._sample_into(state)
        trials.evaluator.prepare(state, view._seat)
        self._weigh_hand()
        for index in range(trials.candidates.count):
            move, outcome = trials.candidates.moves[index], trials.outcomes[index]
            if outcome.gain > HOPELESS // 2:
                pawns = route_end(state, era_in(move.action), outcome.route)
                action = action_of(move.action + self.hands.after(state, move).payment)
                moves.append(([pawns // 3, pawns % 3], action, outcome.ecus))
        return moves

    def _plans_exchange(self) -> bool:
        """It is worth a thought only on a poor hand."""
        state, weights = self.state, self.weights
        hand, cost = state.hands[state.seat], state.terms.exchange_cost
        if not can_exchange(state) or self.hands.of(hand) + ECU * cost >= count_cards(hand) * weights.poor_hand:
            return False
        self._weigh_fresh_hands(max(state.law.hand_size, count_cards(hand)))
        swap = self.hands.best_swap(state) if can_swap(state) else 0
        promise = self.hands.best_redraw(state, count_cards(hand)) - self.hands.of(
            swapped(hand, swap) if swap else hand
        )
        shortfall = max(0, min(cost, fare(state, 2) + cost - state.ecus[state.seat]))
        if self.hands.thrown and promise > ECU * cost + weights.exchange + weights.purse * shortfall:
            self.plan.intend(state, pawn_pair(state, state.seat), encode(w.EXCHANGE, 0, 0, 0, self.hands.thrown))
            return True
        self._weigh_hand()
        return False

    def _plans_swap(self) -> bool:
        state = self.state
        if not can_swap(state):
            return False
        hand = state.hands[state.seat]
        self.trials.weigh(state, hand + state.market, count_cards(hand))
        self.hands.learn(self.trials)
        swap = self.hands.best_swap(state)
        if swap:
            self.plan.intend(state, pawn_pair(state, state.seat), swap)
        else:
            self._weigh_hand()
        return swap != 0

    def _weigh_hand(self) -> None:
        self.trials.weigh_hand(self.state)
        self.hands.learn(self.trials)

    def _weigh_fresh_hands(self, size: int) -> None:
        self.trials.weigh_fresh_hands(self.state, size)
        self.hands.learn(self.trials)
