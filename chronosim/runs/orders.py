"""The two kinds of job that workers do: playing a plan's games, and calling a function."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from chronosim.engine import Log
from chronosim.inputs import Plugin, spell
from chronosim.runs.backends.referee import Referee
from chronosim.runs.store.columns import terrains_of
from chronosim.runs.store.frames import tabulate
from chronosim.runs.store.tables import Batch
from chronosim.studies import Match, Plan, with_option

# A worker hands in what it has after this long, so that an interruption loses little however slow the games are.
SAVE_SECONDS = 2.5


class Order(NamedTuple):
    plan: Plan
    finish: Callable[[Batch], Any]  # what the worker makes of the tables
    whole_deals: bool  # whether a variant's rotations of a deal must stay in one chunk
    models: Mapping[str, Plugin] = {}  # by label, for the arms whose rules a player has learned
    pupils: Collection[str] = ()  # the strategies that take such a model

    def as_seated(self, match: Match) -> Match:
        """The match with the players that really play it. Its rows name them as the study does."""
        model = self.models.get(match.labels[0])
        if model is None:
            return match
        option = f"model={spell(model.path)}"
        return match._replace(seats=tuple(with_option(s, option) if s in self.pupils else s for s in match.seats))

    def stop_after(self, game: int) -> int:
        """The first place after a game where a chunk may end."""
        match = self.plan.match(game)
        return match.deal_stop if self.whole_deals else match.stop

    def carry_out(self, games: range, referee: Referee) -> tuple[range, Any]:
        began = time.perf_counter()
        log = Log()
        matches = []
        for model in self.models.values():
            referee.add_file(model)
        for match in self.plan.matches(games):
            referee.play(match.rules, self.as_seated(match).seats, match.seed, log, match.game)
            matches.append(match)
            if time.perf_counter() - began > SAVE_SECONDS and not (self.whole_deals and match.rotations_left):
                break
        return range(games.start, matches[-1].stop), self.finish(tabulate(log, matches, terrains_of(self.plan)))


class Call(NamedTuple):
    function: Callable[[Any, Referee], Any]
    task: Any

    def carry_out(self, games: range, referee: Referee) -> tuple[range, Any]:
        return games, self.function(self.task, referee)
