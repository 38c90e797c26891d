# compiled
"""What the next player would do about a finished turn, with each hand that it may hold."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.routes import move_pawns
from chronosim.bots.evaluators.evaluator import Evaluator, Forecast, moved
from chronosim.bots.search.drafts import Draft
from chronosim.bots.search.effort import Effort
from chronosim.bots.search.hands import Hands
from chronosim.bots.search.lines import MOST_LINES, Lines
from chronosim.bots.search.trials import Trials
from chronosim.bots.search.uses import IN_FULL
from chronosim.engine import words as w
from chronosim.engine.bits import Long, copied, count_cards, records, zeros
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.law import Law
from chronosim.engine.odds import SURE, chance_of_hidden_hand
from chronosim.engine.order import begin_turn, next_turn_of, pass_turn
from chronosim.engine.state import State
from chronosim.engine.turn import end_turn

MOST_HANDS = (w.MOST_CARDS + 1) * (w.MOST_CARDS + 2) // 2  # the ways to fill a hand from three colours
TRUST = 192  # how far the answers overrule the evaluator, in 256ths
NEXT_HAND_SHARE = 200  # how much of what the asker's next hand could gain counts, in 256ths
LAST_WIDTH = 9  # the least width for the turn that ends the game


class Answers:
    """The `asker` is the evaluator of the player whose turn is being thought out.

    An impartial evaluator takes the next player's side. With any other, that player is assumed to do most harm.
    """

    def __init__(self, law: Law, evaluator: Evaluator, effort: Effort) -> None:
        self.cards, self.odds = zeros(MOST_HANDS), zeros(MOST_HANDS)
        self.visited, self.forecasts = zeros(MOST_LINES, Long), records(Forecast, MOST_LINES)
        self.evaluator = evaluator
        self.effort = effort
        self.trials = Trials(law, evaluator, Breadth(False, False, False, False, links=True))
        self.trials.shortlist.length = self.effort.glance
        self.lines = Lines(self.trials)
        self.hands = Hands(self.lines)
        self.zero = Forecast([0, 0, 0, 0, 0])
        self.visit: Long = 0

    def prepare(self, root: State, asker: Evaluator, seed: Long) -> None:
        """Begin with the turn that is being thought out, and list the hands with their odds as its player sees them."""
        size = root.law.hand_size
        self.asker = asker
        self.trials.begin_turn(root.seat, seed)
        if not self.evaluator.is_impartial:
            self.evaluator.prepare(root, root.seat)
            self.evaluator.collects = False
        self.count: int = count_picks(size * w.ONE_OF_EACH, size)
        for way in range(self.count):
            self.cards[way] = pick(size * w.ONE_OF_EACH, size, way)
            self.odds[way] = chance_of_hidden_hand(root, root.seat, self.cards[way])

    def score(self, state: State, draft: Draft) -> Long:
        """Return what the asker can expect to score with a draft, which has been played in this state up to its end."""
        own_score, next_turn = self.asker.score(draft.forecast), next_turn_of(state, state.seat)
        end_turn(state, draft.kept)
        pass_turn(state)
        if not self.evaluator.is_impartial:
            expected = self._after_harm(state, draft.forecast, next_turn)
        elif state.turn == next_turn < state.law.turns:
            expected = self._after_own_turn(state)
        else:
            expected = self._after_next_turn(state, draft.keeping)
        is_exact: bool = self.evaluator.is_impartial and state.turn == state.law.turns
        return own_score + ((expected - own_score) * (IN_FULL if is_exact else TRUST) >> 8)

    def _after_next_turn(self, state: State, keeping: Long) -> Long:
        """From the next player's side the asker's kept cards are hidden, so their worth, `keeping`, is added."""
        self._search(state)
        start = copied(self._forecast_after(0))
        start.ecus[self.asker.seat] += keeping
        return self._mean_score(state, start)

    def _after_own_turn(self, state: State) -> Long:
        """The asker moves twice. Find the rival's answer as if it skipped that turn, and then add the turn's gain."""
        self._search(state)
        gains = self._with_mean_gain(state, self.zero, IN_FULL)
        self.trials.weigh_stopping(state)
        move_pawns(state, self.trials.stop_pawns)
        end_turn(state, 0)
        pass_turn(state)
        self._search(state)
        return self._mean_score(state, moved(self._forecast_after(0), self.zero, gains, IN_FULL))

    def _after_harm(self, state: State, forecast: Forecast, next_turn: int) -> Long:
        """Count what the next rival could take from the asker, and what the asker's own next hand could gain."""
        if state.turn != next_turn:
            self._search(state)
            forecast = self._with_mean_gain(state, forecast, IN_FULL)
        if next_turn <= state.law.turns:
            begin_turn(state, next_turn, self.asker.seat)
            self._search(state)
            forecast = self._with_mean_gain(state, forecast, NEXT_HAND_SHARE)
        return self.asker.score(forecast)

    def _search(self, state: State) -> None:
        size, width = state.law.hand_size, self.effort.answer_width
        if self.evaluator.is_impartial:
            self.evaluator.prepare(state, state.seat)
            width = max(width, LAST_WIDTH) if state.turn == state.law.turns else width
        self.hands.search(state, size * w.ONE_OF_EACH, size, width)
        self.visit += 1

    def _mean_score(self, state: State, start: Forecast) -> Long:
        total: Long = 0
        for way in range(self.count):
            total += self.odds[way] * self.asker.score(self._after_hand(state, self.cards[way], start))
        return total // SURE

    def _with_mean_gain(self, state: State, start: Forecast, share: int) -> Forecast:
        for way in range(self.count):
            after = self._after_hand(state, self.cards[way], self.zero)
            start = moved(start, self.zero, after, share * self.odds[way] // SURE)
        return start

    def _after_hand(self, state: State, hand: int, start: Forecast) -> Forecast:
        """Move a forecast by what the best use of a hand would change."""
        uses, cards, share = self.hands.uses, count_cards(hand), IN_FULL
        hand = self.hands.after_market(state, hand)
        while share and uses.of(hand, cards).gain:
            use = uses.of(hand, cards)
            option = uses.options[use.first]
            start = moved(start, self._forecast_after(0), self._forecast_after(option.line), share)
            hand, cards, share = hand - option.needs, cards - option.cards, share * use.share >> 8
        return start

    def _forecast_after(self, line: int) -> Forecast:
        if self.visited[line] != self.visit:
            self.visited[line] = self.visit
            self.lines.replay(line)
            self.trials.judge(self.lines.reached)
            self.forecasts[line] = self.trials.forecast()
        return self.forecasts[line]
