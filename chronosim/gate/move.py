"""A guarded metric, and how far it has moved from the baseline."""

import math
from dataclasses import dataclass

from chronosim.metrics import Metric
from chronosim.stats import Leap, Measure, Verdict, within

SURE = 3.0  # standard errors to spare, so that the games said to be needed are usually enough


@dataclass(frozen=True)
class Guard:
    """A metric that must stay near its value in the baseline."""

    metric: Metric
    players: int
    was: Measure | None  # None if the baseline's games had nothing to count
    tolerance: float
    may_leap: bool = True  # whether a fourfold change is allowed, while it is within the tolerance


@dataclass(frozen=True)
class Move:
    """What some games say about a guarded metric."""

    guard: Guard
    now: Measure | None
    t: float  # in standard errors, the half-width of the interval that can fail it
    t_to_pass: float
    last_look: bool
    leap: Leap | None = None  # one that is certain, or will be at the last look if it lasts

    @property
    def change(self) -> float:
        return self.now.value - self.guard.was.value if self.now and self.guard.was else math.nan

    @property
    def reach(self) -> float:
        """Half the width of the change's interval."""
        return self._reach(self.t)

    @property
    def hidden(self) -> float:
        """The largest move that the games have not ruled out."""
        return abs(self.change) + self._reach(self.t_to_pass)

    @property
    def verdict(self) -> Verdict:
        if not (self.now or self.guard.was):
            return Verdict.PASSED
        size, tolerance = abs(self.change), self.guard.tolerance
        # While more games may come, the whole interval must be past the tolerance. At last it need only rule out 0.
        least = size if self.last_look and size > self.reach else size - self.reach
        verdict = within((0, tolerance), (size, self.hidden), (least, math.inf))
        if self.leap and verdict is not Verdict.FAILED:
            return Verdict.FAILED if self.last_look else Verdict.UNDECIDED
        return verdict

    def _reach(self, t: float, growth: float = 1) -> float:
        was, now = self.guard.was, self.now
        if not (was and now):
            return math.inf
        games, baseline_games = now.games * growth, was.games * growth
        # A few games can miss a rare event altogether, so they are never credited with less scatter than the baseline.
        scatter = max(was.spread, now.spread) ** 2 / games + was.spread**2 / baseline_games
        unseen = (t * now.grain / games) ** 2 + (t * was.grain / baseline_games) ** 2
        return t * math.sqrt(scatter + unseen)

    @property
    def games_needed(self) -> int | None:
        """About how many games would decide it, with a baseline that has grown in step; None if no number would."""
        size, tolerance, t = abs(self.change), self.guard.tolerance, self.t_to_pass
        if not (self.now and math.isfinite(self.reach)):
            return None
        # A change that chance explains is taken to be none, with room for the noise that more games will have too.
        room = tolerance - size if size > self.reach else tolerance * t / (t + SURE)
        if room <= 0:
            return None
        growth = 1.25
        while self._reach(t, growth) > room and growth < 1e9:
            growth *= 1.05
        return math.ceil(self.now.games * growth)
