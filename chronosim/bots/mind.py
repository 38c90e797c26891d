"""The turn of a built-in player: whether to exchange, which moves to make, where to leave the pawns."""

from chronosim.bots.hands import Hands, likely_hand
from chronosim.bots.judge import pawn_pair
from chronosim.bots.routes import next_travel, route_end
from chronosim.bots.scout import Scout
from chronosim.bots.search import Search
from chronosim.bots.tenure import tenure_of
from chronosim.bots.weights import Weights
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import below, blend, count_cards, encode, era_in, verb_in
from chronosim.engine.state import State
from chronosim.strategies.view import View

SEARCH_NODES = 2500  # beyond this, a fresh search finds more than a wider one


class Mind:
    """Thinks on a sample from the view, so it knows no more than a plugin. With no nodes it takes one move at a time.

    It is large, so strategies hand it on from game to game. Nothing that it keeps affects a later turn.
    """

    def __init__(self, view: View) -> None:
        self._equip(view)

    def _equip(self, view: View) -> None:
        self.law = law = view._game._state.law
        self.state = State(law)
        self.scout = Scout(law)
        self.hands = Hands()
        self.search: Search | None = None
        self.plan: list[tuple[int, int, int]] = []  # backwards: the boards expected, the pawns needed, the action
        self.view: View | None = None
        self.turn = 0

    def suits(self, view: View) -> bool:
        return view._game._state.law is self.law

    def take_on(self, weights: Weights, nodes: int) -> None:
        self.tenure = tenure_of(self.law, weights)
        self.nodes = nodes
        self.turn = 0
        if nodes and self.search is None:
            self.search = Search(self.law, self.scout, self.hands)

    def decide(self, view: View) -> Action:
        state, trials = self.state, self.scout.trials
        view._sample_into(state)
        if state.turn != self.turn or view is not self.view:
            self.turn = state.turn
            self.view = view
            self.plan = []
            self.scout.judge.prepare(state, view._seat, self.tenure)
            trials.new_turn(view._draw())
        if state.asked != w.NONE:
            trials.begin(state)
            return action_of(trials.answer(state))
        if not self.plan or self.plan[len(self.plan) - 1][0] != fingerprint(state):
            self._think(view)
        return action_of(self._next_action())

    def _next_action(self) -> int:
        _expected, pawns, action = self.plan[len(self.plan) - 1]
        travel = next_travel(self.state, pawns)
        if travel:
            return travel
        self.plan.pop()
        if verb_in(action) == w.END and self.law.keep_cards and self.state.hands[self.state.seat]:
            self._consider_fresh_hands()
            self.hands.best_redraw(self.state, self.law.hand_size)
            return action + self.state.hands[self.state.seat] - self.hands.chosen
        return action

    def _think(self, view: View) -> None:
        state, scout = self.state, self.scout
        self.plan = []
        scout.scan_hand(state)
        self.hands.learn(scout)
        if not state.acted and self._may_want_exchange():
            self._consider_fresh_hands()
            if self._wants_exchange():
                self._intend(state, pawn_pair(state, state.seat), encode(w.EXCHANGE, 0, 0, 0, self.hands.chosen))
                return
            scout.scan_hand(state)
            self.hands.learn(scout)
        if self.nodes:
            self._plan_turn(view)
        else:
            self._plan_move(view._draw())

    def _may_want_exchange(self) -> bool:
        hand, cost = self.state.hands[self.state.seat], self.law.exchange_cost
        poor = self.hands.worth(hand) + 256 * cost < count_cards(hand) * self.tenure.weights.poor_hand
        return poor and self.state.ecus[self.state.seat] >= cost

    def _consider_fresh_hands(self) -> None:
        self.scout.scan(self.state, likely_hand(self.state), self.law.hand_size)
        self.hands.learn(self.scout)

    def _wants_exchange(self) -> bool:
        state, weights = self.state, self.tenure.weights
        hand, left = state.hands[state.seat], state.ecus[state.seat] - self.law.exchange_cost
        promise = self.hands.best_redraw(state, count_cards(hand)) - self.hands.worth(hand)
        shortfall = max(0, min(self.law.exchange_cost, 2 * self.law.travel_cost - left))
        price = 256 * self.law.exchange_cost + weights.exchange + weights.purse * shortfall
        return self.hands.chosen != 0 and promise > price

    def _plan_move(self, dice: int) -> None:
        """The gainful move that does most together with the cards it leaves. Equal placements are equally likely."""
        state, scout, hands = self.state, self.scout, self.hands
        best, best_score, equals = w.NONE, 0, 0
        for move in range(scout.count):
            if scout.gains[move] <= 0:
                continue
            score = scout.gains[move] + hands.rest_after(
                state, scout.colours[move], scout.costs[move], scout.surcharges[move]
            )
            if score > best_score:
                best_score, equals = score, 0
            if score == best_score:
                equals += scout.sizes[move]
                if below(blend(dice, scout.actions[move]), equals) < scout.sizes[move]:
                    best = move
        if best == w.NONE:
            self._intend(state, scout.resting_place, encode(w.END, 0, 0, 0, 0))
            return
        hands.rest_after(state, scout.colours[best], scout.costs[best], scout.surcharges[best])
        action = scout.actions[best] + hands.payments[hands.at]
        self._intend(state, route_end(state, era_in(action), scout.ways[best]), action)

    def _plan_turn(self, view: View) -> None:
        """A large budget goes on several searches, in which other placements stand for each move."""
        search, trials = self.search, self.scout.trials
        assert search is not None
        searches = max(1, self.nodes // SEARCH_NODES)
        best_worth = best_dice = 0
        for number in range(searches):
            trials.dice = view._draw()
            line = search.best_line(self.state, self.nodes // searches, number % 2 == 0)
            if not self.plan or search.worth > best_worth:
                best_worth, best_dice = search.worth, trials.dice
                self._intend_line(search, line)
        trials.dice = best_dice

    def _intend_line(self, search: Search, line: int) -> None:
        self.plan = []
        search.replay(line)
        self.scout.stand(search.state)
        self._intend(search.state, self.scout.resting_place, encode(w.END, 0, 0, 0, 0))
        while line:
            action = search.actions[line]
            search.replay(search.parents[line])
            self._intend(search.state, route_end(search.state, era_in(action), search.ways[line]), action)
            line = search.parents[line]

    def _intend(self, state: State, pawns: int, action: int) -> None:
        self.plan.append((fingerprint(state), pawns, action))


def fingerprint(state: State) -> int:
    """Changes with everything but travel, so a plan is dropped when a rival's answer upsets it."""
    return blend(state.might.key ^ state.faith.key ^ state.reason.key, state.hands[state.seat])
