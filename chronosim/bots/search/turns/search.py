"""The turn of `master`: an exchange or a swap, and then the whole turn that leaves it best placed to win."""

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import rest_pawns
from chronosim.bots.evaluators.evaluator import ECU
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.bots.search.plan import Plan
from chronosim.bots.search.trials import Trials
from chronosim.bots.search.turns.answers import Answers
from chronosim.bots.search.turns.drafts import Draft, Drafts
from chronosim.bots.search.turns.effort import Effort
from chronosim.bots.search.turns.hands import Hands, within_reach
from chronosim.bots.search.turns.lines import Lines
from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import Long, count_cards, encode, records, struct, verb_in, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.market import can_swap
from chronosim.engine.order import bar, pass_turn
from chronosim.engine.pawns import fare, pawn_pair
from chronosim.engine.prices import can_exchange
from chronosim.engine.state import State
from chronosim.engine.turn import end_turn
from chronosim.strategies.view import View

MOST_DRAFTS = 64
GLANCE = 2  # the width of the search that tells whether a hand is worth changing


@struct
class Ranked:
    worth: Long = 0
    line: int = 0


class TurnSearch:
    """It thinks on a sample from the view, and nothing that it keeps affects a later turn."""

    def __init__(self, view: View, tables: Tables, effort: Effort, own: Pruning, rivals: Pruning) -> None:
        if not w.COMPILED:
            self.finals, self.ranked = zeros(w.SEATS), records(Ranked)
            self.best, self.polished = records(Draft), records(Draft)
        self.view = view
        self.effort = effort
        self.state = State(self.view._game._state.law)
        self.network = Network(tables)
        self.trials = Trials(self.state.law, self.network, own, rivals)
        self.lines, self.other_lines = Lines(self.trials), Lines(self.trials)  # for its own hand, and for others
        self.hands = Hands()
        self.drafts = Drafts(self.trials, self.network)
        self.answers = Answers(self.state.law, tables, rivals)
        self.plan = Plan()
        self.turn = 0
        self.curiosity = 0  # for the next turn that it begins
        self.is_done = False  # it has just ended a turn

    def decide(self, view: View, without: frozenset[str]) -> Action:
        state = self.state
        view._sample_into(state)
        self.is_done = False
        if without:
            bar(state, view._seat, without)
        if state.turn != self.turn or view is not self.view:
            self.turn, self.view = state.turn, view
            self.plan.count = 0
            self.network.learner, self.network.curiosity = view._seat, self.curiosity
            self.network.foresee(state)
            self.network.prepare(state, view._seat)
            self.trials.candidates.dice = self.answers.trials.candidates.dice = view._draw()
        if state.asked != w.NONE:
            self.trials.begin(state)
            return action_of(self.trials.answer(state))
        if not self.plan.fits(state):
            self.plan.count = 0
            hand = state.hands[state.seat]
            self.lines.search(state, hand, count_cards(hand), GLANCE)
            if not self._plans_exchange() and not self._plans_swap():
                if self.effort.width > GLANCE:
                    self.lines.search(state, hand, count_cards(hand), self.effort.width)
                self._plan_turn()
        action = self.plan.next_action(state)
        self.is_done = verb_in(action) == w.END
        return action_of(action)

    def _plans_exchange(self) -> bool:
        """One search with every hand's cards shows what this hand and each other would gain."""
        state, network = self.state, self.network
        hand, seat, cost = state.hands[state.seat], state.seat, state.terms.exchange_cost
        if not can_exchange(state) or not hand or self._is_content(hand, cost):
            return False
        self.other_lines.search(state, within_reach(hand), count_cards(hand), self.effort.exchange_width)
        self.hands.learn(self.other_lines)
        self.trials.stand(state)
        network.worth(self.trials.rested, self.trials.rested_ecus)
        for other in range(w.SEATS):
            self.finals[other] = network.finals[other]
        best, best_score = 0, self.hands.expected_score(state, network, self.finals, hand, 0)
        shortfall = max(0, min(cost, fare(state, 2) + cost - state.ecus[seat]))  # for this turn's travels
        self.finals[seat] -= ECU * cost + ECU * shortfall
        for count in range(1, count_cards(hand) + 1):
            for way in range(count_picks(hand, count)):
                score = self.hands.expected_score(state, network, self.finals, hand - pick(hand, count, way), count)
                if score > best_score:
                    best, best_score = pick(hand, count, way), score
        if best:
            self.plan.intend(state, pawn_pair(state, seat), encode(w.EXCHANGE, 0, 0, 0, best))
        return best != 0

    def _is_content(self, hand: int, cost: int) -> bool:
        self.hands.learn(self.lines)
        worth = self.lines.lines[0].worth + self.hands.use_of(hand).gain
        if worth <= 0 and not self.network.context.seats[self.state.seat].wait:
            return False  # it is about to lose
        return worth - (self.network.margin(self.network.foreseen) - ECU * cost) > ECU // 2 * self.effort.content

    def _plans_swap(self) -> bool:
        state = self.state
        if not can_swap(state):
            return False
        hand = state.hands[state.seat]
        self.other_lines.search(state, hand + state.market, count_cards(hand), self.effort.width)
        self.hands.learn(self.other_lines)
        swap = self.hands.best_swap(state, hand)
        if swap:
            self.plan.intend(state, pawn_pair(state, state.seat), swap)
        return swap != 0

    def _plan_turn(self) -> None:
        state, drafts = self.state, self.drafts
        self.trials.stand(state)
        self.count = 0
        for rank in range(self._rank_lines()):
            self._enter(drafts.write(state, self.lines, self.ranked[rank].line))
        for rank in range(min(self.count, self.effort.polished)):
            self.polished[rank] = drafts.polish(self.best[rank], self.effort.retries)
        for rank in range(min(self.count, self.effort.polished)):
            self._enter(self.polished[rank])
        chosen = self.best[self._best_answered()]
        drafts.play(chosen, chosen.count)
        self.plan.intend(drafts.state, chosen.resting_place, encode(w.END, 0, 0, 0, chosen.kept))
        for step in range(chosen.count - 1, -1, -1):
            drafts.play(chosen, step)
            self.plan.intend(drafts.state, chosen.pawns[step], chosen.actions[step])

    def _rank_lines(self) -> int:
        """Put the best lines in `ranked`, with what keeping their spare cards would add, and count them."""
        lines, trials = self.lines, self.trials
        hand = self.state.hands[self.state.seat] if self.state.law.keep_cards else 0
        count = 0
        for group in range(-1, lines.group_count):
            needs = 0 if group < 0 else lines.groups[group].needs
            wild = 0 if group < 0 else lines.groups[group].wild
            keeping = 0
            if hand:
                spare = hand - needs
                keeping = self.drafts.best_keep(
                    spare, count_cards(spare) - wild, trials.rested, trials.rested_ecus
                ).gain
            for rank in range(1 if group < 0 else lines.groups[group].count):
                line = 0 if group < 0 else lines.groups[group].lines[rank]
                place, worth = count, lines.lines[line].worth + keeping
                while place and worth > self.ranked[place - 1].worth:
                    self.ranked[place] = self.ranked[place - 1]
                    place -= 1
                self.ranked[place] = Ranked(worth, line)
                count = min(count + 1, self.effort.drafts)
        return count

    def _enter(self, draft: Draft) -> None:
        """Keep the drafts in order of worth, and only one for each position."""
        for place in range(self.count):
            if self.best[place].key == draft.key and self.best[place].worth >= draft.worth:
                return
        place = self.count
        while place and draft.worth > self.best[place - 1].worth:
            self.best[place] = self.best[place - 1]
            place -= 1
        self.best[place] = draft
        self.count = min(self.count + 1, MOST_DRAFTS - 1)

    def _best_answered(self) -> int:
        """The draft that scores best, by the network and by the next player's answers."""
        state, network = self.drafts.state, self.network
        answered = 0 if self.state.turn == self.state.law.turns or self.count < 2 else self.effort.answered
        self.answers.prepare(self.state)
        best = best_score = 0
        for rank in range(min(self.count, answered) if answered else self.count):
            draft = self.best[rank]
            score = network.score(draft.finals)
            if answered:
                self.drafts.play(draft, draft.count)
                rest_pawns(state, draft.resting_place)
                network.compare(state, w.NONE)
                network.worth(draft.resting_place, network.ecus)
                keeping = score - network.score(network.finals)
                end_turn(state, draft.kept)
                pass_turn(state)
                answer = self.answers.score(state, network, self.effort.answer_width) + keeping
                trust = 256 if self.answers.ends_the_game else self.effort.trust
                score += (answer - score) * trust >> 8
            if network.curiosity:
                score = draft.worth
            if not rank or score > best_score:
                best, best_score = rank, score
        return best
