"""What workers do: play some of a plan's games, or call a function."""

import pickle
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from chronosim.engine import Log
from chronosim.inputs import Plugin, spell
from chronosim.runs.referee import Referee
from chronosim.runs.store.frames import tabulate
from chronosim.runs.store.manifest import Manifest, read_models
from chronosim.runs.store.tables import Batch, terrains_of
from chronosim.studies import Match, Plan, learners, with_option

# A worker hands in what it has after this long, so that an interruption loses little however slow the games are.
SAVE_SECONDS = 2.5


@dataclass
class Job:
    """Calls a function with each number of a chunk, and with the referee. A number counts as a game."""

    function: Callable[..., Any]
    whole_deals: bool = field(default=False, kw_only=True)  # whether a deal's rotations must stay in one chunk

    @cached_property
    def packed(self) -> bytes:
        """A job is packed once, and travels with each chunk of its games."""
        return pickle.dumps(self)

    def stop_after(self, game: int) -> int:
        """The first place after a game where a chunk may end."""
        match = self.match(game)
        return game + 1 if match is None else match.deal_stop if self.whole_deals else match.stop

    def match(self, game: int) -> Match | None:
        """A game as it is played, if it is one of a plan's."""
        return None

    def carry_out(self, games: range, referee: Referee) -> tuple[range, Any]:
        """In a worker: do the beginning of a chunk, or all of it. Returns what was done, and the result."""
        began, results = time.perf_counter(), []
        for number in games:
            results.append(self.function(number, referee))
            if time.perf_counter() - began > SAVE_SECONDS:
                break
        return games[: len(results)], results


@dataclass
class Order(Job):
    """The games of a plan. `function` is given the tables of each chunk."""

    plan: Plan
    terrains: Sequence[str]
    models: Mapping[str, Plugin] = field(default_factory=dict)  # by label, where a player has learned the rules
    learners: Collection[str] = ()  # the strategies that take such a model

    @classmethod
    def of(cls, folder: Path, manifest: Manifest, function: Callable[[Batch], Any]) -> Self:
        """The games of a run, with the models that its players have learned."""
        study, models = manifest.study, read_models(folder, manifest.models)
        return cls(function, manifest.schedule, terrains_of(study.arms), models, learners(study))

    def match(self, game: int) -> Match:
        return (match := self.plan.match(game))._replace(seats=self._seats(match))

    def _seats(self, match: Match) -> tuple[str, ...]:
        """The players that really play a match. Its rows name them as the study does."""
        if model := self.models.get(match.labels[0]):
            option = f"model={spell(model.path)}"
            return tuple(with_option(spec, option) if spec in self.learners else spec for spec in match.seats)
        return match.seats

    def carry_out(self, games: range, referee: Referee) -> tuple[range, Any]:
        began, log, matches = time.perf_counter(), Log(), []
        referee.registry.files |= {model.named: model for model in self.models.values()}  # so that options find them
        for match in self.plan.matches(games):
            referee.play(match.rules, self._seats(match), match.seed, log, match.game)
            matches.append(match)
            if time.perf_counter() - began > SAVE_SECONDS and match.stop == self.stop_after(match.game):
                break
        return range(games.start, matches[-1].stop), self.function(tabulate(log, matches, self.terrains))


class Played(NamedTuple):
    """The beginning of a chunk, or all of it."""

    games: range
    value: Any
    seconds: float
