# compiled
"""What every search does alike: look at a sample of the game, settle ties, and hand out a plan action by action."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.search.plan import Plan
from chronosim.bots.search.trials import Trials
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import Readable, cards_in, extensible, hybrid, raises, verb_in
from chronosim.engine.order import bar
from chronosim.engine.state import State
from chronosim.strategies.view import View


@extensible
class Search:
    """A subclass says in `make_plan` how far it looks.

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
            return self.trials.tie_choice(self.state)
        if not self.plan.fits(self.state):
            self.plan.clear()
            self.make_plan()
        action = self.plan.next_action(self.state)
        return (self.trials.rewarded_travel(self.state) or action) if verb_in(action) == w.END else action
