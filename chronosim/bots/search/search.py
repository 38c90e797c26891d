# compiled
"""What every search does alike: look at a sample of the game, settle ties, and hand out a plan action by action."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.routes import PAWNS
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.search.plan import Plan
from chronosim.bots.search.trials import Trials
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import Readable, cards_in, encode, extensible, hybrid, raises, verb_in
from chronosim.engine.market import can_swap
from chronosim.engine.order import bar
from chronosim.engine.pawns import fare, pawn_pair
from chronosim.engine.payoffs import payoff_of
from chronosim.engine.prices import can_exchange
from chronosim.engine.state import State
from chronosim.strategies.view import View


@extensible
class Search:
    """A subclass chooses an exchange and a swap, and says in `make_plan` how far it looks.

    A search thinks on a sample from the view, so it knows no more than a plugin does. It is large, so players reuse it
    from turn to turn and from game to game. Nothing that it keeps affects a later turn.
    """

    def __init__(self, view: View, evaluator: Evaluator, breadth: Breadth) -> None:
        self.view = view
        self.evaluator: Readable[Evaluator] = evaluator
        self.state = State(self.view.law())
        self.trials = Trials(self.state.law, evaluator, breadth)
        self.plan = Plan()
        self.turn = 0
        self.is_done: Readable[bool] = False  # it has just ended a turn

    @raises
    def make_plan(self) -> None:
        """Put at least one action in the empty plan."""
        raise NotImplementedError

    def cards_to_exchange(self, price: int, shortfall: int) -> int:
        """Choose the cards to exchange, if any. It costs `price` écus, after what rewards and house rules pay for it.

        `shortfall` is the part of its cost that would leave too little for both pawns to travel.
        """
        return 0

    def best_swap(self) -> int:
        """Choose a swap with the market, or 0 for none."""
        return 0

    def plans_opening(self) -> bool:
        """Put an exchange or a swap in the plan, if one is allowed and worth making."""
        state, hand = self.state, self.state.hands[self.state.seat]
        action: int = 0
        if hand and can_exchange(state):
            cost = state.terms.exchange_cost
            price = cost - payoff_of(state, encode(w.EXCHANGE, 0, 0, 0, hand))
            shortfall = max(0, min(cost, fare(state, PAWNS) + cost - state.ecus[state.seat]))
            thrown = self.cards_to_exchange(price, shortfall)
            action = encode(w.EXCHANGE, 0, 0, 0, thrown) if thrown else 0
        if not action and can_swap(state):
            action = self.best_swap()
        if action:
            self.plan.add(state, pawn_pair(state, state.seat), action)
        return action != 0

    @raises
    def cards_to_keep(self, planned: int) -> int:
        """Choose the cards to keep as the turn ends, where the rules allow that. The plan may have named some."""
        raise NotImplementedError

    @hybrid
    def decide(self, view: View, without: frozenset[str]) -> Action:
        self.look(view, without)
        action: int = self._next_action()
        self.is_done = verb_in(action) == w.END
        if self.is_done and self.state.law.keep_cards and self.state.hands[self.state.seat]:
            action += self.cards_to_keep(cards_in(action)) - cards_in(action)
        self.evaluator.raise_failure()
        return action_of(action)

    @raises
    def look(self, view: View, without: frozenset[str]) -> None:
        """Take a new sample. If a turn has begun, start afresh."""
        view.sample_into(self.state)
        if without:
            bar(self.state, view.seat, without)
        if self.state.turn != self.turn or view is not self.view:
            self.turn, self.view = self.state.turn, view
            self.plan.clear()
            self.trials.begin_turn(view.seat, view.next_seed())
            self.evaluator.prepare(self.state, view.seat)

    @raises
    def _next_action(self) -> int:
        if self.state.asked != w.NONE:
            self.trials.begin(self.state)
            return self.trials.tie_choice(self.state, False)
        if not self.plan.fits(self.state):
            self.plan.clear()
            self.make_plan()
        action = self.plan.next_action(self.state)
        return (self.trials.rewarded_travel(self.state) or action) if verb_in(action) == w.END else action
