# compiled
"""The search of `greedy`, which makes the best single move again and again."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.routes import route_end
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.search.card_worth import CardWorth
from chronosim.bots.search.search import Search
from chronosim.bots.search.trials import HOPELESS
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import below, blend, count_cards, encode, era_in, hybrid, raises
from chronosim.strategies.view import View


class OneMove(Search):
    def __init__(self, view: View, evaluator: Evaluator, breadth: Breadth, weights: Weights) -> None:
        Search.__init__(self, view, evaluator, breadth)
        self.weights = weights
        self.cards = CardWorth(weights)

    @raises
    def make_plan(self) -> None:
        self._weigh_hand()
        if not self.plans_opening():
            self._plan_move()

    @raises
    def cards_to_keep(self, planned: int) -> int:
        state = self.state
        self._weigh_fresh_hands(state.law.hand_size)
        return state.hands[state.seat] - self.cards.best_redraw(state, state.law.hand_size, 0).thrown

    @hybrid
    def weighed(self, view: View) -> list[tuple[list[int], Action, int]]:
        """List each move for this hand: the pawns' boards, the action, and the écus that it expects afterwards."""
        state, trials, moves = self.state, self.trials, []
        self.look(view, frozenset())
        self._weigh_hand()
        for index in range(trials.candidates.count):
            move, outcome = trials.candidates.moves[index], trials.outcomes[index]
            if outcome.gain > HOPELESS // 2:
                pawns = route_end(state, era_in(move.action), outcome.route)
                action = action_of(move.action + self.cards.after(state, move).payment)
                moves.append(([pawns // 3, pawns % 3], action, outcome.ecus))
        return moves

    def _plan_move(self) -> None:
        """Take the gainful move that does most together with the cards it leaves. Equal sites are equally likely."""
        state, trials, seed = self.state, self.trials, self.view.next_seed()
        best: int = w.NONE
        best_score = equals = 0
        for index in range(trials.candidates.count):
            if trials.outcomes[index].gain <= 0:
                continue
            move = trials.candidates.moves[index]
            score = trials.outcomes[index].gain + self.cards.after(state, move).worth
            if score > best_score:
                best_score, equals = score, 0
            if score == best_score:
                equals += move.sites
                if below(blend(seed, move.action), equals) < move.sites:
                    best = index
        if best == w.NONE:
            self.plan.add(state, trials.stop_pawns, encode(w.END, 0, 0, 0, 0))
            return
        move = trials.candidates.moves[best]
        pawns = route_end(state, era_in(move.action), trials.outcomes[best].route)
        self.plan.add(state, pawns, move.action + self.cards.after(state, move).payment)

    def cards_to_exchange(self, price: int, shortfall: int) -> int:
        """An exchange is weighed only when the hand is poor, because that look takes long."""
        state, weights, cards = self.state, self.weights, self.cards
        hand = state.hands[state.seat]
        if cards.of(hand) + ECU * price >= count_cards(hand) * weights.poor_hand:
            return 0
        self._weigh_fresh_hands(max(state.law.hand_size, count_cards(hand)))
        redraw = cards.best_redraw(state, count_cards(hand), 0)
        swap_gain = cards.of(cards.after_market(state, hand)) - cards.of(hand)
        if redraw.thrown and redraw.gain - swap_gain > ECU * price + weights.exchange + weights.purse * shortfall:
            return redraw.thrown
        self._weigh_hand()
        return 0

    def best_swap(self) -> int:
        hand = self.state.hands[self.state.seat]
        self._weigh(hand + self.state.market, count_cards(hand))
        swap = self.cards.best_swap(self.state, hand)
        if not swap:
            self._weigh_hand()
        return swap

    def _weigh_hand(self) -> None:
        hand = self.state.hands[self.state.seat]
        self._weigh(hand, count_cards(hand))

    def _weigh_fresh_hands(self, size: int) -> None:
        """A whole hand of one colour is too rare to look at."""
        self._weigh((size - 1 if size > 3 else size) * w.ONE_OF_EACH, size)

    def _weigh(self, hand: int, cards: int) -> None:
        self.trials.weigh(self.state, hand, cards)
        self.cards.learn(self.trials)
