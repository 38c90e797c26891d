"""Playing moves out on a spare state, and remembering what each did to the outlook."""

from chronosim.bots.judge import Judge, pawn_pair
from chronosim.engine import words as w
from chronosim.engine.bits import blend, cell_in, encode, lowest_bit, verb_in, zeros
from chronosim.engine.law import Law
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.turn import perform, take_effect


class Trials:
    """Tries moves in the position given to `begin`. Each leaves its effect in the judge's `change`."""

    def __init__(self, law: Law) -> None:
        if not w.COMPILED:
            self.index, self.memory = zeros(32768), zeros(16384 * 10)  # an entry is a sign, then a change
        self.judge = Judge()
        self.trial, self.chosen, self.shrunk = State(law), State(law), State(law)
        self.choices, self.places = Sites(), Sites()
        self.remembered = 0
        self.dice = 0
        self.best = 0

    def new_turn(self, dice: int) -> None:
        """Forget everything. Ties between equal answers are broken by `dice`."""
        self.remembered = 0
        self.dice = dice

    def begin(self, state: State) -> None:
        self.state = state
        self.judge.survey(state)
        self.trial.copy_from(state)

    def attempt(self, action: int, sign: int, horizon: int) -> None:
        if self._recall(sign) or self._recall(blend(sign, cell_in(action))):
            return
        trial = self.trial
        trial.horizon = horizon
        for event in range(w.EVENTS):
            trial.tally[event] = 0
        take_effect(trial, action)
        self.settle(trial)
        self.judge.compare(trial, self.state)
        if trial.seat == self.judge.seat:
            self.judge.change[7] -= self.relish(trial, action)
        self._remember(blend(sign, cell_in(action)) if trial.tally[w.DOWNSIZING] else sign)
        trial.restore(self.state)

    def relish(self, state: State, action: int) -> int:
        """What a style likes in the events that the state has counted."""
        weights = self.judge.weights
        liking = weights.love_demolition if verb_in(action) == w.DEMOLISH else 0
        liking += weights.love_join * state.tally[w.JOIN]
        return liking + weights.love_ruin * (state.tally[w.PARADOX] + state.tally[w.DOWNSIZING])

    def _recall(self, sign: int) -> bool:
        at = 10 * self.index[sign & 32767]
        if at >= 10 * self.remembered or self.memory[at] != sign:
            return False
        for field in range(9):
            self.judge.change[field] = self.memory[at + 1 + field]
        return True

    def _remember(self, sign: int) -> None:
        if self.remembered == 16384:
            self.remembered = 0
        at = 10 * self.remembered
        self.index[sign & 32767] = self.remembered
        self.remembered += 1
        self.memory[at] = sign
        for field in range(9):
            self.memory[at + 1 + field] = self.judge.change[field]

    def settle(self, state: State) -> None:
        """Settle a state that descends from the one begun with. Rivals are taken to answer as hurts most."""
        while state.asked != w.NONE:
            perform(state, self.answer(state))

    def answer(self, state: State) -> int:
        """The best answer to a `choose` or `shrink`, looking as far as the end of this one downsizing."""
        choosing = state.asked == w.CHOOSE
        sites, after = self.choices if choosing else self.places, self.chosen if choosing else self.shrunk
        side = 1 if state.actor == self.judge.seat else -1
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
                    self.answer(after)
                    worth = self.best
                else:
                    self.judge.compare(after, self.state)
                    worth = self.judge.boards() + self.judge.purse(pawn_pair(after, self.judge.seat), 0, 2)
                luck = blend(self.dice, action)
                if not best or side * worth > side * best_worth or (worth == best_worth and luck > best_luck):
                    best, best_worth, best_luck = action, worth, luck
        self.best = best_worth
        return best
