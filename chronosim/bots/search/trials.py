# compiled
"""Weighs moves: the engine plays each one out on a spare state, and the evaluator judges what it left."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.move import MOST_MOVES, Move, cards_for, needs_of
from chronosim.bots.candidates.moves import Candidates
from chronosim.bots.candidates.routes import PAWNS, route_end
from chronosim.bots.evaluators.evaluator import Evaluator, Forecast
from chronosim.bots.search.shortlist import Shortlist
from chronosim.engine import words as w
from chronosim.engine.alike import priced
from chronosim.engine.bits import (
    Long,
    blend,
    cell_in,
    count_bits,
    encode,
    era_in,
    inline,
    lowest_bit,
    records,
    struct,
    zeros,
)
from chronosim.engine.law import Law
from chronosim.engine.pawns import (
    can_travel,
    cards_left,
    fare,
    pawn_pair,
    pawns_on,
    travel,
    travels_between,
    travels_left,
)
from chronosim.engine.payoffs import needs_trial, payoff_hash, payoff_of
from chronosim.engine.settling import smaller_kind
from chronosim.engine.sites import Sites, count_cells, nth_cell
from chronosim.engine.state import State
from chronosim.engine.turn import perform, take_effect

CACHED_TIES = 256
HOPELESS = -1_000_000_000  # an impossible move's worth. Others are added to it, so compare with its half


@struct
class Outcome:
    """What came of one candidate."""

    gain: Long = 0  # over stopping now
    hope: Long = 0  # what the spare cards might gain from the openings that it makes
    ecus: int = 0  # the seat's, after the move and its travels
    route: int = 0


class Trials:
    """After `weigh`, `outcomes` has an entry for each of the candidates' moves.

    Gains are those of the player on turn. If the evaluator is on another seat's side, they are that seat's losses.
    """

    def __init__(self, law: Law, evaluator: Evaluator, breadth: Breadth) -> None:
        self.outcomes, self.fares = records(Outcome, MOST_MOVES), zeros(w.ERAS)
        self.tie_keys, self.tie_choices = zeros(CACHED_TIES, Long), zeros(CACHED_TIES)
        self.evaluator = evaluator
        self.candidates = Candidates(law, breadth)
        self.shortlist = Shortlist(evaluator)
        self.trial, self.chosen, self.shrunk = State(law), State(law), State(law)
        self.choices, self.places = Sites(), Sites()
        self.generation: Long = 0  # counts turns, so that no tie choice or guess is cached beyond its own
        self.tie_worth: Long = 0  # of the last tie choice
        self.final_pawns = self.final_ecus = 0

    def begin_turn(self, player: int, seed: Long) -> None:
        """Drop everything that is left from earlier turns. The seed decides between sites that are alike."""
        self.evaluator.player = player
        self.evaluator.failure = None
        self.evaluator.forget()
        self.generation += 1
        self.shortlist.generation = self.generation
        self.candidates.seed = seed
        self.candidates.cache.forget()

    def begin(self, state: State) -> None:
        """Make this the position that trials start from."""
        self.state = state
        self.evaluator.refresh(state)
        self.trial.copy_from(state)
        self._price_travels(state)

    @inline
    def _price_travels(self, state: State) -> None:
        """Find the `fares` to each board, less what rewards and house rules pay for going there."""
        self.travel_pays = False
        for era in range(w.ERAS):
            origin = w.FAITH if era == w.MIGHT else w.MIGHT
            self.fares[era] = fare(state, 1) - payoff_of(state, encode(w.TRAVEL, origin, era, 0, 0))
            self.travel_pays = self.travel_pays or self.fares[era] < 0

    def rewarded_travel(self, state: State) -> int:
        """Return a travel that is worth making for its own reward before the turn ends, or 0 if there is none."""
        self._price_travels(state)
        if not self.travel_pays and not needs_trial(state, encode(w.END, 0, 0, 0, 0)):  # a hook may look at the pawns
            return 0
        self.weigh_stopping(state)
        best, best_worth = 0, self.stop_worth
        for origin in range(w.ERAS):
            for era in range(w.ERAS):
                if origin != era and pawns_on(state, state.seat, origin) and can_travel(state, era):
                    self.trial.copy_from(state)
                    self.trial.clear_tally()
                    travel(self.trial, origin, era)
                    worth = self.judge(self.trial)
                    if worth > best_worth:
                        best, best_worth = encode(w.TRAVEL, origin, era, 0, 0), worth
        return best

    def weigh_stopping(self, state: State) -> None:
        """Begin with this position. Find the `stop_worth` of ending the turn now, with the pawns at `stop_pawns`."""
        self.begin(state)
        self.sign: int = 1 if state.seat == self.evaluator.seat else -1
        pawns = pawn_pair(state, self.evaluator.seat)
        self.stop_worth: Long = self.sign * self._final_worth(pawns, 0, travels_left(state))
        self.stop_pawns: int = self.final_pawns

    def judge(self, state: State) -> Long:
        """Return the worth of stopping in another state of this turn. The pawns would then go to `final_pawns`."""
        self.evaluator.compare(state, w.NONE)
        return self._final_worth(pawn_pair(state, self.evaluator.seat), 0, travels_left(state))

    def forecast(self) -> Forecast:
        """Return the evaluator's forecast for the position last given to `weigh_stopping` or `judge`."""
        return self.evaluator.forecast(self.final_pawns, self.final_ecus)

    def weigh(self, state: State, hand: int, cards: int) -> None:
        """Weigh what the player on turn could do with `cards` cards, at most as many of a colour as `hand` has."""
        self.weigh_stopping(state)
        self.candidates.find(state, hand, cards)
        if self.shortlist.length:
            self.shortlist.apply(state, self.candidates)
        for index in range(self.candidates.count):
            move = self.candidates.moves[index]
            self._try(move)
            spare = min(cards, cards_left(state)) - cards_for(move)
            hope: Long = self.evaluator.hope(era_in(move.action), hand - needs_of(move), spare) if spare else 0
            self.outcomes[index].hope = hope
            self._choose_route(index)

    @inline
    def _try(self, move: Move) -> None:
        """Show the evaluator what a move does, by playing it unless the evaluator remembers it.

        What a downsizing splits off depends on the exact cell, so such a move is remembered with its cell.
        """
        state, key = self.state, priced(self.state, move.key, move.ecus)
        if state.law.reward_count or state.foresight is not None:
            key ^= payoff_hash(state, move.action) ^ (payoff_hash(state, move.link) >> 1 if move.link else 0)
            key ^= blend(state.boards_key(), move.action) if needs_trial(state, move.action) else 0
        key_here = blend(key, cell_in(move.action))
        if self.evaluator.recall(key) or self.evaluator.recall(key_here):
            return
        trial = self.trial
        trial.horizon = move.horizon
        trial.clear_tally()
        self._try_action(move.action)
        self._try_action(move.backer)
        self._try_action(move.link)
        self.evaluator.compare(trial, move.action)
        self.evaluator.remember(key_here if trial.tally[w.DOWNSIZING] else key)
        trial.restore(state)

    @inline
    def _try_action(self, action: int) -> None:
        """Like `make`, but quicker: a building that must shrink may go to any place."""
        trial = self.trial
        if action:
            take_effect(trial, action)
        while trial.asked != w.NONE:
            if not self._shrink_at_random(trial):
                perform(trial, self._cached_tie_choice(trial))

    def _shrink_at_random(self, state: State) -> bool:
        """If a building must shrink and the breadth lets any place do, shrink it and return True."""
        if state.asked != w.SHRINK or self.candidates.breadth.every_shrink:
            return False
        self.places.to_settle(state)
        perform(state, encode(w.SHRINK, state.tie_era, 0, self.places.any_cell(self.candidates.seed), 0))
        return True

    @inline
    def _choose_route(self, index: int) -> None:
        """Fill in the outcome of the move just tried, by the best of the shortest routes to its board."""
        state, move = self.state, self.candidates.moves[index]
        era = era_in(move.action)
        best: Long = HOPELESS
        shortest = self.candidates.routes.shortest(era, cards_for(move))
        while shortest:
            route = lowest_bit(shortest)
            shortest &= shortest - 1
            travels = count_bits(route)
            spent = travels * self.fares[era]
            if fare(state, travels) + move.ecus > state.ecus[state.seat]:
                continue
            if self.sign > 0:
                pawns = route_end(state, era, route)
                worth = self._final_worth(pawns, spent, travels_left(state) - travels) - travels
            else:
                worth = -self._final_worth(pawn_pair(state, self.evaluator.seat), 0, 0)
            if worth > best:
                best = worth
                self.outcomes[index].route = route
                self.outcomes[index].ecus = self.evaluator.ecus - spent
        self.outcomes[index].gain = best - self.stop_worth

    @inline
    def _final_worth(self, pawns: int, spent: int, most_travels: int) -> Long:
        """Choose the `final_pawns` for the last position shown, less `spent` écus, and return its worth with them.

        A seat travels at the end of its turn only to collect income, or if travel is rewarded. Each travel takes 1 off
        the worth, so that the shorter of two equal ways wins.
        """
        ecus = max(0, self.evaluator.ecus - spent)
        best, self.final_pawns, self.final_ecus = self.evaluator.worth(pawns, ecus), pawns, ecus
        for pair in range(w.PAIRS if self.evaluator.collects or self.travel_pays else 0):
            travels = travels_between(self.state, pawns, pair)
            if not 0 < travels <= most_travels or fare(self.state, travels) > ecus:
                continue
            crosswise = travels_between(self.state, pawns, 3 * (pair % 3) + pair // 3)  # to the same two boards
            if self.travel_pays or crosswise == w.NONE or travels <= crosswise:
                left = ecus - (self.fares[pair // 3] if pair // 3 != pawns // 3 else 0)
                left = max(0, left - (self.fares[pair % 3] if pair % 3 != pawns % 3 else 0))
                worth = self.evaluator.worth(pair, left) - travels
                if worth > best:
                    best, self.final_pawns, self.final_ecus = worth, pair, left
        return best

    def make(self, state: State, action: int) -> None:
        """Carry out an action, unless it is 0, without spending its cards."""
        if action:
            take_effect(state, action)
            self.settle(state)

    def settle(self, state: State) -> None:
        """Settle every tie in a state of this turn. Rivals are assumed to choose what hurts most."""
        while state.asked != w.NONE:
            perform(state, self._cached_tie_choice(state))

    def _cached_tie_choice(self, state: State) -> int:
        """A line is played again and again, and its ties are settled alike each time."""
        board = state.board(state.tie_era)
        tile = board.tiles[state.tie_slot]
        key = blend(board.domains[tile.domain].key, tile.key ^ 16 * state.asked + smaller_kind(state, tile.kind) + 1)
        slot = key & CACHED_TIES - 1
        if self.tie_keys[slot] != key ^ self.generation or self.candidates.breadth.every_shrink:
            self.tie_keys[slot], self.tie_choices[slot] = key ^ self.generation, self.tie_choice(state, True)
        return self.tie_choices[slot]

    def tie_choice(self, state: State, quickly: bool) -> int:
        """Return the best `choose` or `shrink`, looking as far as the end of this one downsizing."""
        choosing: bool = state.asked == w.CHOOSE
        sites, after = self.choices if choosing else self.places, self.chosen if choosing else self.shrunk
        sign = 1 if state.actor == self.evaluator.seat else -1
        best = best_worth = best_luck = 0
        sites.to_settle(state)
        after.copy_from(state)
        after.horizon = state.horizon
        for index in range(count_cells(sites.rows)):
            action = encode(state.asked, state.tie_era, 0, nth_cell(sites.rows, index), 0)
            after.restore(state)
            after.clear_tally()
            perform(after, action)
            if choosing and after.asked == w.SHRINK and not (quickly and self._shrink_at_random(after)):
                self.tie_choice(after, quickly)
                worth = self.tie_worth
            else:
                self.evaluator.compare(after, action if quickly else w.NONE)
                worth = self._final_worth(pawn_pair(after, self.evaluator.seat), 0, PAWNS)
            luck = blend(self.candidates.seed, action)
            if not best or sign * worth > sign * best_worth or (worth == best_worth and luck > best_luck):
                best, best_worth, best_luck = action, worth, luck
        self.tie_worth = best_worth
        return best
