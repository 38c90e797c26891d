"""The search of `greedy`."""

from chronosim.bots.candidates.routes import route_end
from chronosim.bots.search.search import Search
from chronosim.engine import words as w
from chronosim.engine.bits import below, blend, encode, era_in
from chronosim.strategies.view import View


class OneMove(Search):
    def plan_moves(self, view: View) -> None:
        """The gainful move that does most together with the cards it leaves. Equal placements are equally likely."""
        state, trials, dice = self.state, self.trials, view._draw()
        best, best_score, equals = w.NONE, 0, 0
        for index in range(trials.candidates.count):
            if trials.outcomes[index].gain <= 0:
                continue
            move = trials.candidates.moves[index]
            score = trials.outcomes[index].gain + self.hands.after(state, move).worth
            if score > best_score:
                best_score, equals = score, 0
            if score == best_score:
                equals += move.sites
                if below(blend(dice, move.action), equals) < move.sites:
                    best = index
        if best == w.NONE:
            self.plan.intend(state, trials.resting_place, encode(w.END, 0, 0, 0, 0))
            return
        move = trials.candidates.moves[best]
        pawns = route_end(state, era_in(move.action), trials.outcomes[best].route)
        self.plan.intend(state, pawns, move.action + self.hands.after(state, move).payment)
