# compiled
"""Turns a line into real actions for the real hand, judges them as a whole turn, and tries them at other sites."""

from chronosim.bots.candidates.routes import move_pawns, route_end
from chronosim.bots.evaluators.evaluator import Evaluator, Forecast
from chronosim.bots.search.lines import Lines
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.engine import words as w
from chronosim.engine.alike import Alike
from chronosim.engine.bits import (
    Long,
    array,
    below,
    blend,
    cell_at,
    cell_in,
    copied,
    count_cards,
    era_in,
    kind_in,
    lays_tile,
    lowest_bit,
    record,
    side_of,
    struct,
    verb_in,
    with_cell,
    zeros,
)
from chronosim.engine.deck import count_picks, pick
from chronosim.engine.legality import objection
from chronosim.engine.odds import chance_of_cards
from chronosim.engine.prices import offer_for, price_of
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.turn import perform


@struct
class Draft:
    """A whole turn."""

    forecast: Forecast = record(Forecast)
    worth: Long = 0
    keeping: Long = 0  # the part of its worth that lies in the cards kept
    key: Long = 0  # a hash of the position that it leaves
    count: int = 0
    final_pawns: int = 0
    kept: int = 0
    actions: list[int] = array(w.MOST_CARDS)
    pawns: list[int] = array(w.MOST_CARDS)  # where they stand for each action


@struct
class Keep:
    gain: Long = 0
    cards: int = 0


class Drafts:
    """A draft starts from the `root`. The trials may have begun with any position of the same turn."""

    def __init__(self, trials: Trials) -> None:
        self.draft, self.cells = Draft(), zeros(w.MOST_SITES)
        self.trials = trials
        self.evaluator: Evaluator = self.trials.evaluator
        self.state = State(self.trials.trial.law)
        self.unpolished = State(self.state.law)
        self.sites = Sites()
        self.alike = Alike()

    def write(self, root: State, lines: Lines, line: int) -> Draft:
        self.root = root
        self.draft.count = 0
        self.play(self.draft, 0)
        self._write_line(lines, line, 0)
        return self.finish(self.draft)

    def _write_line(self, lines: Lines, line: int, needs: int) -> None:
        """`needs` are the cards that the moves after this line need."""
        if line:
            last = lines.lines[line]
            later = needs + last.needs - lines.lines[last.parent].needs
            self._write_line(lines, last.parent, later)
            pawns = route_end(self.state, era_in(last.action), last.route)
            self._write_action(pawns, last.action, later)
            self._write_action(pawns, last.backer, needs)
            self._write_action(pawns, last.link, needs)

    def _write_action(self, pawns: int, action: int, needs: int) -> None:
        """Add an action to the draft, unless it is 0, or illegal because a tie went otherwise in the search."""
        state = self.state
        if not action or offer_for(state, action) == w.NONE:
            return
        action += self._surcharge_payment(state.hands[state.seat] - needs, price_of(state, action).surcharge_cards)
        self.draft.actions[self.draft.count], self.draft.pawns[self.draft.count] = action, pawns
        if self.step(pawns, action):
            self.draft.count += 1
        else:
            self.play(self.draft, self.draft.count)

    def _surcharge_payment(self, spare: int, count: int) -> int:
        """Choose the cards that pay a surcharge. It matters only where the others can be kept."""
        best, best_worth = 0, HOPELESS
        for way in range(count_picks(spare, count) if count else 0):
            kept = spare - pick(spare, count, way) if self.state.law.keep_cards else 0
            worth = self._worth_keeping(kept)
            if not best or worth > best_worth:
                best, best_worth = pick(spare, count, way), worth
        return best

    def play(self, draft: Draft, steps: int) -> bool:
        """Bring `state` to where so many of its actions lead, and say whether the engine allows them."""
        self.state.copy_from(self.root)
        self.state.clear_tally()
        step: int = 0
        while step < steps and self.step(draft.pawns[step], draft.actions[step]):
            step += 1
        return step == steps

    def step(self, pawns: int, action: int) -> bool:
        """Travel to a pair of boards and act there, and say whether the engine allows that."""
        if not move_pawns(self.state, pawns) or objection(self.state, action) is not None:
            return False
        perform(self.state, action)
        self.trials.settle(self.state)
        return True

    def finish(self, draft: Draft) -> Draft:
        """Judge the turn that has just been played, with the best place for its pawns and the best cards to keep."""
        state, trials, done = self.state, self.trials, copied(draft)
        worth = trials.judge(state)
        keep = self.best_keep(state.hands[state.seat], count_cards(state.hands[state.seat]))
        done.final_pawns, done.kept, done.keeping = trials.final_pawns, keep.cards, keep.gain
        done.worth = worth + keep.gain - done.count  # of two turns that are worth the same, the shorter is better
        done.key = blend(state.boards_key(), done.kept * w.PAIRS + trials.final_pawns)
        done.forecast = trials.forecast()
        done.forecast.ecus[state.seat] += keep.gain
        return done

    def best_keep(self, spare: int, most: int) -> Keep:
        """Choose at most so many of the spare cards to keep, in the position that the evaluator last saw.

        Cards are weighed against as many drawn at random, which cancels any bias of the evaluator for keeping cards.
        """
        law, best = self.trials.state.law, Keep(0, 0)
        for count in range(1, most + 1 if law.keep_cards and self.evaluator.values_cards else 0):
            total = odds = 0
            for way in range(count_picks(count * w.ONE_OF_EACH, count)):
                cards = pick(count * w.ONE_OF_EACH, count, way)
                chance = chance_of_cards(cards, law.deck[w.MILITARY], law.deck[w.RELIGIOUS], law.deck[w.CIVIL])
                total += chance * self._worth_keeping(cards)
                odds += chance
            for way in range(count_picks(spare, count)):
                gain: Long = self._worth_keeping(pick(spare, count, way)) - total // odds
                if gain > best.gain:
                    best = Keep(gain, pick(spare, count, way))
        return best

    def _worth_keeping(self, cards: int) -> Long:
        self.evaluator.kept = cards
        worth = self.evaluator.worth(self.trials.final_pawns, self.trials.final_ecus)
        self.evaluator.kept = 0
        return worth

    def polish(self, draft: Draft, retries: int) -> Draft:
        """Try each tile at so many other sites where it touches the same domains on Might and Faith."""
        best = draft
        self.play(draft, draft.count)
        self.unpolished.copy_from(self.state)
        self.trials.begin(self.unpolished)  # a retry differs little from this position, so it is quick to judge
        for step in range(draft.count):
            if not lays_tile(best.actions[step]) or not self.play(best, step):
                continue
            if offer_for(self.state, best.actions[step]) == w.NONE:
                continue
            count = self._find_alike_sites(best.actions[step])
            for retry in range(min(retries, count)):
                chosen = retry + below(blend(self.trials.candidates.seed, 64 * step + retry), count - retry)
                cell, self.cells[chosen] = self.cells[chosen], self.cells[retry]
                other = copied(best)
                other.actions[step] = with_cell(best.actions[step], cell)
                if self.play(other, other.count):
                    other = self.finish(other)
                    best = other if other.worth > best.worth else best
        return best

    def _find_alike_sites(self, action: int) -> int:
        """Put the other sites where this action would do the same in `cells`, and count them."""
        state, era, kind, site = self.state, era_in(action), kind_in(action), cell_in(action)
        board, side, count = state.board(era), side_of(kind), 0
        if verb_in(action) == w.BUILD:
            self.sites.to_build(state, board, kind)
        else:
            self.sites.to_upgrade(state, board, state.terms.offers[offer_for(state, action)].old_kind, kind)
        self.alike.look(state.might, side)
        self.alike.look(state.faith, side)
        key, surcharge = self.alike.of_tile(state, era, site, side, w.REASON), state.terms.ground_at(site, side)
        for row in range(w.MARGIN, state.law.end_row):
            bits = self.sites.rows[row]
            while bits:
                cell = cell_at(row, lowest_bit(bits))
                bits &= bits - 1
                alike: bool = cell != site and self.alike.of_tile(state, era, cell, side, w.REASON) == key
                if alike and state.terms.ground_at(cell, side).cards == surcharge.cards:
                    self.cells[count] = cell
                    count += 1
        return count
