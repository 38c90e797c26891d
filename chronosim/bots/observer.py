# compiled
"""Shows training and reviews what the network is told of a position, and what it makes of it."""

from typing import Any

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.evaluators.evaluator import ECU, Forecast
from chronosim.bots.evaluators.network.chances import CERTAIN, chance_to_win
from chronosim.bots.evaluators.network.context import purse_of
from chronosim.bots.evaluators.network.network import PRIZES, Network
from chronosim.bots.evaluators.network.summaries import ENTRIES
from chronosim.bots.evaluators.network.tables import Tables
from chronosim.bots.search.shortlist import group_of, sure_gain
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.engine import words as w
from chronosim.engine.bits import as_bytes, hybrid, raises
from chronosim.engine.order import bar
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import State
from chronosim.strategies.view import View


class Observer:
    """Call `look` first. The other methods speak of the position that it looked at."""

    def __init__(self, tables: Tables, view: View) -> None:
        self.network = Network(tables)
        self.view = view
        self.state = State(self.view.law())
        self.trials = Trials(self.state.law, self.network, Breadth(False, False, False, False, links=True))

    @hybrid
    @raises
    def look(self, view: View, kept: int, learner: int, without: frozenset[str]) -> None:
        """Look at a view's game as if the turn ended now with these cards kept. `learner` is barred from `without`."""
        state, network = self.state, self.network
        view.sample_into(state)
        if without:
            bar(state, learner, without)
        self.trials.begin_turn(learner, view.next_seed())
        network.prepare(state, state.seat)
        network.kept = kept
        self.forecast: Forecast = network.forecast(pawn_pair(state, state.seat), network.ecus)
        network.kept, self.kept = 0, kept

    @hybrid
    def finals(self) -> list[float]:
        """Return each seat's expected écus at the end."""
        return [self.forecast.ecus[seat] / ECU for seat in range(self.network.players)]

    @hybrid
    def chances(self) -> list[float]:
        """Return each seat's chance to win."""
        players, spread = self.network.players, self.network.spread
        return [chance_to_win(self.forecast.ecus, players, seat, spread) / CERTAIN for seat in range(players)]

    @hybrid
    def inputs(self) -> tuple[Any, ...]:
        """Return the bytes of the setting, the seats, the purses, the summaries and their roles, and the sure écus."""
        state, network = self.state, self.network
        summaries, roles, seats, purses, sure = [], [], [], [], []
        for era in range(w.ERAS):
            for index in range(era * ENTRIES, era * ENTRIES + w.SEATS + network.summaries.homes[era]):
                entry = network.summaries.entries[index]
                if entry.key:
                    summaries.append(as_bytes(0, entry.summary))
                    roles += [entry.owners, entry.challengers]
        for seat in range(network.players):
            ecus = state.ecus[seat] + (network.income(network.mover_pawns) if seat == state.seat else 0)
            purse = purse_of(pawn_pair(state, seat), ecus, self.kept if seat == state.seat else 0, network.context.fare)
            seats.append(as_bytes(0, network.context.seats[seat]))
            purses.append(as_bytes(0, purse))
            sure.append(ecus + network.sums[PRIZES + seat])
        setting = as_bytes(0, network.context.setting)
        return setting, b"".join(seats), b"".join(purses), b"".join(summaries), bytes(roles), sure

    @hybrid
    def moves(self) -> list[tuple[int, bytes, int, float]]:
        """Play out every move of any hand. List each one's group, filter's inputs, sure écus and true gain."""
        state, trials, filter_, found = self.state, self.trials, self.network.filter, []
        trials.weigh(state, state.law.hand_size * w.ONE_OF_EACH, state.law.hand_size)
        for index in range(trials.candidates.count):
            move, outcome = trials.candidates.moves[index], trials.outcomes[index]
            if outcome.gain > HOPELESS // 2:
                filter_.describe(state, move)
                inputs = as_bytes(0, filter_.sketch) + as_bytes(0, filter_.might) + as_bytes(0, filter_.faith)
                gain = (outcome.gain + outcome.hope) / ECU
                found.append((group_of(state, move) // 2, inputs, sure_gain(state, move), gain))
        return found
