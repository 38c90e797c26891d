# compiled
"""The search of `master` and the planners, which works with any evaluator.

A turn is thought out in four steps:

1. `Lines` and `Hands` show what every hand could gain, which decides on an exchange or a swap.
2. `Lines` searches the sequences of moves for the real hand.
3. `Drafts` turns the best of those into real actions, judges them whole, and tries them at other sites.
4. `Answers` finds what the next player would do about the best drafts.
"""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.routes import move_pawns
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.bots.search.answers import Answers
from chronosim.bots.search.drafts import Draft, Drafts
from chronosim.bots.search.effort import Effort
from chronosim.bots.search.hands import Hands, within_reach
from chronosim.bots.search.lines import Lines
from chronosim.bots.search.search import Search
from chronosim.engine import words as w
from chronosim.engine.bits import Long, count_cards, encode, raises, records, struct
from chronosim.engine.order import begin_turn
from chronosim.strategies.view import View

MOST_DRAFTS = 128  # of which the last place is for the one that drops out
CLOSE_EXCHANGE = 5 * ECU // 4  # an exchange that gains or loses less than this is looked at again
CLOSE_DRAFT = 5 * ECU // 2  # a draft that is further behind the best needs no answer


@struct
class Ranked:
    worth: Long = 0
    line: int = 0


class WholeTurn(Search):
    def __init__(self, view: View, evaluator: Evaluator, breadth: Breadth, effort: Effort, second: Evaluator) -> None:
        """`second` is another evaluator of the same kind, which looks at the next player's turn."""
        Search.__init__(self, view, evaluator, breadth)
        self.ranked = records(Ranked, MOST_DRAFTS)
        self.best, self.polished = records(Draft, MOST_DRAFTS), records(Draft, MOST_DRAFTS)
        self.effort = effort
        self.lines = Lines(self.trials)
        self.hands = Hands(self.lines)
        self.drafts = Drafts(self.trials)
        self.answers = Answers(self.state.law, second, self.effort)

    @raises
    def make_plan(self) -> None:
        if not self.plans_opening():
            self._draft_turns()
            self._plan_draft(self.best[self._choose_draft()])
            self.answers.evaluator.raise_failure()

    @raises
    def cards_to_keep(self, planned: int) -> int:
        """If the evaluator doesn't value cards, keep those that would be of most use on the boards as they stand."""
        if self.evaluator.values_cards:
            return planned
        state, size = self.state, self.state.law.hand_size
        begin_turn(state, state.turn, state.seat)
        self._search_hands(size * w.ONE_OF_EACH, size, 0)
        return state.hands[state.seat] - self.hands.best_redraw(state, size, 0).thrown

    def _search_hands(self, hand: int, cards: int, width: int) -> None:
        self.trials.shortlist.length = self.effort.shortlist if width else self.effort.glance
        self.hands.search(self.state, hand, cards, width)

    def cards_to_exchange(self, price: int, shortfall: int) -> int:
        """Single moves show what each hand would gain. Whole turns are searched only if the choice is close."""
        state, hand = self.state, self.state.hands[self.state.seat]
        size, cost = count_cards(hand), ECU * (price + shortfall)  # so the shortfall counts twice
        self._search_hands(within_reach(hand), size, 0)
        redraw = self.hands.best_redraw(state, size, cost)
        if self.effort.exchange_width and abs(redraw.gain) < CLOSE_EXCHANGE:
            self._search_hands(within_reach(hand), size, self.effort.exchange_width)
            redraw = self.hands.best_redraw(state, size, cost)
        return redraw.thrown

    def best_swap(self) -> int:
        hand = self.state.hands[self.state.seat]
        self._search_hands(hand + self.state.market, count_cards(hand), self.effort.width)
        return self.hands.best_swap(self.state, hand)

    def _draft_turns(self) -> None:
        """Fill `best` with whole turns for the real hand, the best first."""
        state, hand = self.state, self.state.hands[self.state.seat]
        self.trials.shortlist.length = self.effort.shortlist
        self.lines.search(state, hand, count_cards(hand), self.effort.width)
        if state.law.keep_cards:
            self.trials.weigh_stopping(state)  # kept cards are valued in this position, for every line alike
        self.count = 0
        for rank in range(self._rank_lines()):
            self._insert(self.drafts.write(state, self.lines, self.ranked[rank].line))
        polished = min(self.count, self.effort.polished)
        for rank in range(polished):
            self.polished[rank] = self.drafts.polish(self.best[rank], self.effort.retries)
        for rank in range(polished):
            self._insert(self.polished[rank])

    def _rank_lines(self) -> int:
        """Put the best lines in `ranked`, with what keeping their spare cards would add, and count them."""
        lines = self.lines
        self.ranked[0] = Ranked(lines.lines[0].worth + self._gain_from_keeping(0), 0)
        count: int = 1
        for group in range(lines.group_count):
            keeping = self._gain_from_keeping(lines.groups[group].lines[0])
            for rank in range(lines.groups[group].count):
                line: int = lines.groups[group].lines[rank]
                place, worth = count, lines.lines[line].worth + keeping
                while place and worth > self.ranked[place - 1].worth:
                    self.ranked[place] = self.ranked[place - 1]
                    place -= 1
                self.ranked[place] = Ranked(worth, line)
                count = min(count + 1, self.effort.drafts, MOST_DRAFTS - 1)
        return count

    def _gain_from_keeping(self, line: int) -> Long:
        spare = self.state.hands[self.state.seat] - self.lines.lines[line].needs
        return self.drafts.best_keep(spare, count_cards(spare) - self.lines.lines[line].surcharge).gain

    def _insert(self, draft: Draft) -> None:
        """Keep the drafts in order of worth, and only one for each position."""
        place: int = 0
        while place < self.count and self.best[place].key != draft.key:
            place += 1
        if place < self.count and self.best[place].worth >= draft.worth:
            return
        self.count = min(max(self.count, place + 1), MOST_DRAFTS - 1)
        while place and draft.worth > self.best[place - 1].worth:
            self.best[place] = self.best[place - 1]
            place -= 1
        self.best[place] = draft

    def _choose_draft(self) -> int:
        """Return the rank of the draft that scores best.

        The next player's answers are searched only where the choice is close, or where they can be seen to the end.
        """
        close: int = 0
        turns_left = self.state.law.turns - self.state.turn
        for rank in range(min(self.count, self.effort.answered) if turns_left else 0):
            close += turns_left <= 2 or self.best[rank].worth + CLOSE_DRAFT >= self.best[0].worth
        if close > 1:
            self.answers.prepare(self.state, self.evaluator, self.trials.candidates.seed)
        best = best_score = 0
        for rank in range(close if close > 1 else self.count):
            draft = self.best[rank]
            score = self._score_after_answers(draft) if close > 1 else self.evaluator.score(draft.forecast)
            if not rank or score > best_score:
                best, best_score = rank, score
        return best

    def _score_after_answers(self, draft: Draft) -> Long:
        self.drafts.play(draft, draft.count)
        move_pawns(self.drafts.state, draft.final_pawns)
        return self.answers.score(self.drafts.state, draft)

    def _plan_draft(self, draft: Draft) -> None:
        """Put a draft's actions in the plan.

        A tie may now be settled differently than when the draft was judged. The plan then stops before the first action
        that has become illegal, and the rest of the turn is searched again.
        """
        drafts, plan = self.drafts, self.plan
        drafts.play(draft, 0)
        for step in range(draft.count):
            plan.add(drafts.state, draft.pawns[step], draft.actions[step])
            if not drafts.step(draft.pawns[step], draft.actions[step]):
                plan.count -= 1
                return
        plan.add(drafts.state, draft.final_pawns, encode(w.END, 0, 0, 0, draft.kept))
        if draft.count and not move_pawns(drafts.state, draft.final_pawns):
            plan.count -= 1
