"""Weighing candidates: the engine plays each out on a spare state, and the evaluator judges what it left."""

from chronosim.bots.candidates.moves import Candidates, Move
from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.candidates.routes import ROUTES
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.engine import words as w
from chronosim.engine.alike import priced
from chronosim.engine.bits import (
    Long,
    blend,
    cell_in,
    count_bits,
    count_cards,
    encode,
    era_in,
    lowest_bit,
    records,
    struct,
)
from chronosim.engine.law import Law
from chronosim.engine.pawns import fare, pawn_pair, travels_between, travels_left
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.turn import perform, take_effect

HOPELESS = -1_000_000_000


@struct
class Outcome:
    """What came of one candidate."""

    gain: Long = 0  # over stopping now
    hope: Long = 0
    ecus: int = 0  # the seat's, after the move and its travels
    route: int = 0


class Trials:
    """After `weigh`, `outcomes` matches the candidates' moves. A player prunes its own moves and its rivals' apart."""

    def __init__(self, law: Law, evaluator: Evaluator, own_pruning: Pruning, rival_pruning: Pruning) -> None:
        if not w.COMPILED:
            self.outcomes = records(Outcome)
        self.evaluator = evaluator
        self.candidates = Candidates(law)
        self.own_pruning, self.rival_pruning = own_pruning, rival_pruning
        self.trial, self.chosen, self.shrunk = State(law), State(law), State(law)
        self.choices, self.places = Sites(), Sites()
        self.answered = 0  # the worth of the last answer
        self.nodes = 0  # moves weighed so far

    def begin(self, state: State) -> None:
        """Make this the position that trials start from."""
        self.state = state
        self.evaluator.survey(state)
        self.trial.copy_from(state)

    def stand(self, state: State) -> None:
        """Find the worth of `standing`, which is to stop here, and the `resting_place` of the pawns then."""
        self.begin(state)
        self.standing = self._rest(pawn_pair(state, self.evaluator.seat), 0, travels_left(state))
        self.resting_place = self.rested

    def judge(self, state: State) -> int:
        """The worth of stopping in a state that descends from the one begun with, with the pawns then at `rested`."""
        self.evaluator.compare(state, w.NONE)
        return self._rest(pawn_pair(state, self.evaluator.seat), 0, travels_left(state))

    def weigh(self, state: State, hand: int, cards: int) -> None:
        """Weigh what the player on turn could do with `cards` cards, at most as many of a colour as `hand` has."""
        self.stand(state)
        own = state.seat == self.evaluator.seat
        self.candidates.find(state, hand, cards, self.own_pruning if own else self.rival_pruning)
        for index in range(self.candidates.count):
            self._try(self.candidates.moves[index])
            self.outcomes[index].hope = self.evaluator.hope()
            if own:
                self._choose_route(index)
            else:
                self.outcomes[index].gain = self._rest(pawn_pair(state, self.evaluator.seat), 0, 0) - self.standing
        self.nodes += self.candidates.count + 1

    def weigh_hand(self, state: State) -> None:
        self.weigh(state, state.hands[state.seat], count_cards(state.hands[state.seat]))

    def weigh_fresh_hands(self, state: State, size: int) -> None:
        """A whole hand of one colour is too rare to look at."""
        self.weigh(state, (size - 1 if size > 3 else size) * w.ONE_OF_EACH, size)

    def _try(self, move: Move) -> None:
        """What a downsizing splits off depends on the very cell, so such a move is remembered with its cell."""
        sign = priced(self.state, move.sign, move.ecus)
        sign_here = blend(sign, cell_in(move.action))
        if self.evaluator.recall(sign) or self.evaluator.recall(sign_here):
            return
        trial = self.trial
        trial.horizon = move.horizon
        for event in range(w.EVENTS):
            trial.tally[event] = 0
        take_effect(trial, move.action)
        self._settle_trial()
        if move.link:
            take_effect(trial, move.link)
            self._settle_trial()
        self.evaluator.compare(trial, move.action)
        self.evaluator.remember(sign_here if trial.tally[w.DOWNSIZING] else sign)
        trial.restore(self.state)

    def _settle_trial(self) -> None:
        trial = self.trial
        while trial.asked != w.NONE:
            if self.candidates.pruning.shrinks and trial.asked == w.SHRINK and trial.actor == trial.seat:
                self.places.to_settle(trial)
                perform(trial, encode(w.SHRINK, trial.tie_era, 0, self.places.any_cell(self.candidates.dice), 0))
            else:
                perform(trial, self._answer(trial, True))

    def _choose_route(self, index: int) -> None:
        state, move, routes = self.state, self.candidates.moves[index], self.candidates.routes
        era, best = era_in(move.action), HOPELESS
        shortest = routes.shortest(era, move.cards + move.surcharge + move.link_cards)
        while shortest:
            route = lowest_bit(shortest)
            shortest &= shortest - 1
            travels = count_bits(route)
            spent = fare(state, travels)
            if spent + move.ecus <= state.ecus[state.seat]:
                worth = self._rest(routes.pawns[ROUTES * era + route], spent, travels_left(state) - travels) - travels
                if worth > best:
                    best = worth
                    self.outcomes[index].route = route
                    self.outcomes[index].ecus = self.evaluator.ecus - spent
        self.outcomes[index].gain = best - self.standing

    def _rest(self, pawns: int, spent: int, most_travels: int) -> int:
        """The worth of the last position shown, less `spent` écus, after the best last travels, to `rested`."""
        ecus = self.evaluator.ecus - spent
        best, self.rested, self.rested_ecus = self.evaluator.worth(pawns, ecus), pawns, ecus
        for pair in range(w.PAIRS if self.evaluator.collects else 0):
            travels = travels_between(self.state, pawns, pair)
            if 0 < travels <= most_travels and fare(self.state, travels) <= ecus:
                worth = self.evaluator.worth(pair, ecus - fare(self.state, travels)) - travels
                if worth > best:
                    best, self.rested, self.rested_ecus = worth, pair, ecus - fare(self.state, travels)
        return best

    def settle(self, state: State) -> None:
        """Settle a state that descends from the one begun with. Rivals are taken to answer as hurts most."""
        while state.asked != w.NONE:
            perform(state, self._answer(state, True))

    def answer(self, state: State) -> int:
        """The best answer to a `choose` or `shrink`, looking as far as the end of this one downsizing."""
        return self._answer(state, False)

    def _answer(self, state: State, in_haste: bool) -> int:
        choosing = state.asked == w.CHOOSE
        sites, after = self.choices if choosing else self.places, self.chosen if choosing else self.shrunk
        side = 1 if state.actor == self.evaluator.seat else -1
        best = best_worth = best_luck = 0
        sites.to_settle(state)
        after.copy_from(state)
        after.horizon = state.horizon
        for row in range(w.MARGIN, state.law.end_row):
            bits = sites.rows[row]
            while bits:
                action = encode(state.asked, state.tie_era, 0, row * w.ROWS + lowest_bit(bits), 0)
                bits &= bits - 1
                after.restore(state)
                perform(after, action)
                if choosing and after.asked == w.SHRINK:
                    self._answer(after, in_haste)
                    worth = self.answered
                else:
                    self.evaluator.compare(after, action if in_haste else w.NONE)
                    worth = self._rest(pawn_pair(after, self.evaluator.seat), 0, 2)
                luck = blend(self.candidates.dice, action)
                if not best or side * worth > side * best_worth or (worth == best_worth and luck > best_luck):
                    best, best_worth, best_luck = action, worth, luck
        self.answered = best_worth
        return best
