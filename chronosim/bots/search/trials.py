# compiled
"""Weighs moves: the engine plays each one out on a spare state, and the evaluator judges what it left."""

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.candidates.move import MOST_MOVES, Move, cards_for, needs_of
from chronosim.bots.candidates.moves import Candidates
from chronosim.bots.candidates.routes import ROUTES
from chronosim.bots.evaluators.evaluator import Evaluator, Forecast
from chronosim.bots.search.shortlist import Shortlist
from chronosim.engine import words as w
from chronosim.engine.alike import priced
from chronosim.engine.bits import (
    Long,
    blend,
    cell_at,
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
from chronosim.engine.sites import Sites
from chronosim.engine.state import State
from chronosim.engine.turn import perform, take_effect

CACHED_ANSWERS = 256
HOPELESS = -1_000_000_000


@struct
class Outcome:
    """What came of one candidate."""

    gain: Long = 0  # over stopping now
    hope: Long = 0  # what the cards that it leaves could make of it
    ecus: int = 0  # the seat's, after the move and its travels
    route: int = 0


class Trials:
    """After `weigh`, `outcomes` has an entry for each of the candidates' moves.

    Gains are those of the player on turn. If the evaluator is on another seat's side, they are that seat's losses.
    """

    def __init__(self, law: Law, evaluator: Evaluator, breadth: Breadth) -> None:
        self.outcomes, self.fares = records(Outcome, MOST_MOVES), zeros(w.ERAS)
        self.asked_keys, self.answers = zeros(CACHED_ANSWERS, Long), zeros(CACHED_ANSWERS)
        self.evaluator = evaluator
        self.candidates = Candidates(law, breadth)
        self.shortlist = Shortlist(evaluator)
        self.trial, self.chosen, self.shrunk = State(law), State(law), State(law)
        self.choices, self.places = Sites(), Sites()
        self.generation: Long = 0  # an answer is cached until this is raised
        self.last_answer_worth: Long = 0
        self.rested = self.rested_ecus = 0

    def begin_turn(self, player: int, seed: Long) -> None:
        """Forget all that earlier turns taught it. The seed decides between sites that are alike."""
        self.evaluator.player = player
        self.evaluator.forget()
        self.generation += 1
        self.shortlist.generation = self.generation
        self.candidates.seed = seed
        self.candidates.finds.forget()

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

    def spare_travel(self, state: State) -> int:
        """Return a travel that is worth making for its own reward before the turn ends, or 0 if there is none."""
        self._price_travels(state)
        if not self.travel_pays and not needs_trial(state, encode(w.END, 0, 0, 0, 0)):  # a hook may look at the pawns
            return 0
        self.stand(state)
        best, best_worth = 0, self.standing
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

    def stand(self, state: State) -> None:
        """Find the worth of `standing`, which is to stop here, and the `resting_place` of the pawns then."""
        self.begin(state)
        self.side: int = 1 if state.seat == self.evaluator.seat else -1
        self.standing: Long = self.side * self._rest(pawn_pair(state, self.evaluator.seat), 0, travels_left(state))
        self.resting_place: int = self.rested

    def judge(self, state: State) -> Long:
        """Return the worth of stopping in a later state of this turn. The pawns would then go to `rested`."""
        self.evaluator.compare(state, w.NONE)
        return self._rest(pawn_pair(state, self.evaluator.seat), 0, travels_left(state))

    def forecast(self) -> Forecast:
        """Return the evaluator's forecast for the position that was last stood in or judged."""
        return self.evaluator.forecast(self.rested, self.rested_ecus)

    def weigh(self, state: State, hand: int, cards: int) -> None:
        """Weigh what the player on turn could do with `cards` cards, at most as many of a colour as `hand` has."""
        self.stand(state)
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
        """What a downsizing splits off depends on the very cell, so such a move is remembered with its cell."""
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
        take_effect(trial, move.action)
        self._settle_trial()
        if move.backer:
            take_effect(trial, move.backer)
        if move.link:
            take_effect(trial, move.link)
            self._settle_trial()
        self.evaluator.compare(trial, move.action)
        self.evaluator.remember(key_here if trial.tally[w.DOWNSIZING] else key)
        trial.restore(state)

    @inline
    def _settle_trial(self) -> None:
        trial = self.trial
        while trial.asked != w.NONE:
            if not self._shrinks_anywhere(trial):
                perform(trial, self._quick_tie_choice(trial))

    def _shrinks_anywhere(self, state: State) -> bool:
        """If a building must shrink and this player doesn't mind where, settle that and return True."""
        if state.asked != w.SHRINK or self.candidates.breadth.every_shrink:
            return False
        self.places.to_settle(state)
        perform(state, encode(w.SHRINK, state.tie_era, 0, self.places.any_cell(self.candidates.seed), 0))
        return True

    @inline
    def _choose_route(self, index: int) -> None:
        state, move, routes = self.state, self.candidates.moves[index], self.candidates.routes
        era = era_in(move.action)
        best: Long = HOPELESS
        shortest = routes.shortest(era, cards_for(move))
        while shortest:
            route = lowest_bit(shortest)
            shortest &= shortest - 1
            travels = count_bits(route)
            spent = travels * self.fares[era]
            if fare(state, travels) + move.ecus > state.ecus[state.seat]:
                continue
            if self.side > 0:
                worth = self._rest(routes.pawns[ROUTES * era + route], spent, travels_left(state) - travels) - travels
            else:
                worth = -self._rest(pawn_pair(state, self.evaluator.seat), 0, 0)
            if worth > best:
                best = worth
                self.outcomes[index].route = route
                self.outcomes[index].ecus = self.evaluator.ecus - spent
        self.outcomes[index].gain = best - self.standing

    @inline
    def _rest(self, pawns: int, spent: int, most_travels: int) -> Long:
        """Return the worth of the last position shown, less `spent` écus, once the pawns have gone to `rested`.

        Only a seat that is about to collect, or is paid to, travels at the end of its turn.
        """
        ecus = max(0, self.evaluator.ecus - spent)
        best, self.rested, self.rested_ecus = self.evaluator.worth(pawns, ecus), pawns, ecus
        for pair in range(w.PAIRS if self.evaluator.collects or self.travel_pays else 0):
            travels = travels_between(self.state, pawns, pair)
            crosswise = travels_between(self.state, pawns, 3 * (pair % 3) + pair // 3)  # to the same two boards
            is_shortest: bool = self.travel_pays or travels <= crosswise
            if is_shortest and 0 < travels <= most_travels and fare(self.state, travels) <= ecus:
                left = ecus - (self.fares[pair // 3] if pair // 3 != pawns // 3 else 0)
                left = max(0, left - (self.fares[pair % 3] if pair % 3 != pawns % 3 else 0))
                worth = self.evaluator.worth(pair, left) - travels
                if worth > best:
                    best, self.rested, self.rested_ecus = worth, pair, left
        return best

    def make(self, state: State, action: int) -> None:
        """Carry out an action, unless it is 0, without spending its cards."""
        if action:
            take_effect(state, action)
            self.settle(state)

    def settle(self, state: State) -> None:
        """Settle a state that descends from the one begun with. Rivals are taken to answer as hurts most."""
        while state.asked != w.NONE:
            perform(state, self._quick_tie_choice(state))

    def _quick_tie_choice(self, state: State) -> int:
        """A line is played again and again, and its ties are settled alike each time."""
        board = state.board(state.tie_era)
        tile = board.tiles[state.tie_slot]
        key = blend(board.domains[tile.domain].key, tile.key ^ 16 * state.asked + smaller_kind(state, tile.kind) + 1)
        slot = key & CACHED_ANSWERS - 1
        if self.asked_keys[slot] != key ^ self.generation or self.candidates.breadth.every_shrink:
            self.asked_keys[slot], self.answers[slot] = key ^ self.generation, self._answer(state, True)
        return self.answers[slot]

    def answer(self, state: State) -> int:
        """Return the best answer to a `choose` or `shrink`, looking as far as the end of this one downsizing."""
        return self._answer(state, False)

    def _answer(self, state: State, in_haste: bool) -> int:
        choosing: bool = state.asked == w.CHOOSE
        sites, after = self.choices if choosing else self.places, self.chosen if choosing else self.shrunk
        side = 1 if state.actor == self.evaluator.seat else -1
        best = best_worth = best_luck = 0
        sites.to_settle(state)
        after.copy_from(state)
        after.horizon = state.horizon
        for row in range(w.MARGIN, state.law.end_row):
            bits = sites.rows[row]
            while bits:
                action = encode(state.asked, state.tie_era, 0, cell_at(row, lowest_bit(bits)), 0)
                bits &= bits - 1
                after.restore(state)
                after.clear_tally()
                perform(after, action)
                if choosing and after.asked == w.SHRINK and not (in_haste and self._shrinks_anywhere(after)):
                    self._answer(after, in_haste)
                    worth = self.last_answer_worth
                else:
                    self.evaluator.compare(after, action if in_haste else w.NONE)
                    worth = self._rest(pawn_pair(after, self.evaluator.seat), 0, 2)
                luck = blend(self.candidates.seed, action)
                if not best or side * worth > side * best_worth or (worth == best_worth and luck > best_luck):
                    best, best_worth, best_luck = action, worth, luck
        self.last_answer_worth = best_worth
        return best
