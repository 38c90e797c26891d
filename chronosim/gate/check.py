"""The balance check: play in batches, until every metric and target is decided or the study's games are spent.

Every question gets an interval at every look. The error rate is shared out among all of these beforehand, so the
chance that any of them misses its truth is at most that rate, however the metrics are related and whenever play stops.
Nothing fails unless its interval rules out "no change", or the whole of its target.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chronosim.metrics import Condition, Evidence, Metric, Play, Quota, Verdict, deals_of, find, linked, metrics_of
from chronosim.stats import Measure, Sample, critical, leaps
from chronosim.studies import Playable

FEWEST_GAMES_IN_A_LOOK = 100
LAST_LOOK, EARLY_LOOKS, LEAPS = 0.5, 0.4, 0.1  # their shares of the error rate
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
class Questions:
    """A variant, and everything that is asked of it."""

    table: Playable
    guards: Sequence[Guard]
    conditions: Sequence[Condition]
    first_deal: Mapping[int, int]  # by player count, the first that the baseline didn't play


@dataclass(frozen=True)
class Move:
    """What some games say about a guarded metric."""

    guard: Guard
    now: Measure | None
    t: float  # the interval's half-width in standard errors
    last_look: bool
    leap: bool = False  # a fourfold change that is certain, or will be at the last look if it lasts

    @property
    def change(self) -> float:
        return self.now.value - self.guard.was.value if self.now and self.guard.was else math.nan

    @property
    def reach(self) -> float:
        """Half the width of the change's interval."""
        return self._reach(self.now.games, self.guard.was.games) if self.now and self.guard.was else math.inf

    @property
    def hidden(self) -> float:
        """The largest move that the games have not ruled out."""
        return abs(self.change) + self.reach

    @property
    def verdict(self) -> Verdict:
        size, reach, tolerance = abs(self.change), self.reach, self.guard.tolerance
        # While more games may come, wait until the whole interval is past the tolerance.
        if size > (max(tolerance, reach) if self.last_look else tolerance + reach):
            return Verdict.FAILED
        if self.leap:
            return Verdict.FAILED if self.last_look else Verdict.UNDECIDED
        if size + reach <= tolerance or not (self.now or self.guard.was):
            return Verdict.PASSED
        return Verdict.UNDECIDED

    def _reach(self, games: float, baseline_games: float) -> float:
        was, now = self.guard.was, self.now
        assert was
        assert now
        # A few games can miss a rare event altogether, so they are never credited with less scatter than the baseline.
        scatter = max(was.spread, now.spread) ** 2 / games + was.spread**2 / baseline_games
        unseen = (self.t * now.grain / games) ** 2 + (self.t * was.grain / baseline_games) ** 2
        return self.t * math.sqrt(scatter + unseen)

    @property
    def games_needed(self) -> int | None:
        """About how many games would decide it, with a baseline that has grown in step; None if no number would."""
        was, now, size, tolerance = self.guard.was, self.now, abs(self.change), self.guard.tolerance
        if not (was and now and math.isfinite(self.reach)):
            return None
        # A change that chance explains is taken to be none, with room for the noise that more games will have too.
        room = tolerance - size if size > self.reach else tolerance * self.t / (self.t + SURE)
        if room <= 0:
            return None
        growth = 1.25
        while self._reach(now.games * growth, was.games * growth) > room and growth < 1e9:
            growth *= 1.05
        return math.ceil(now.games * growth)


@dataclass(frozen=True)
class Result:
    """The last word on one variant."""

    label: str
    moves: list[Move]
    findings: list[Evidence]
    games: dict[int, int]  # played, by player count

    @property
    def answers(self) -> list[Move | Evidence]:
        return [*self.findings, *self.moves]


def looks(games: int) -> list[tuple[int, float]]:
    """After how many games the check looks, and each look's share of the error rate."""
    early = [games * 3 // 4, *(games >> halvings for halvings in range(1, 6))]
    early = sorted(size for size in early if size >= FEWEST_GAMES_IN_A_LOOK)
    return [*((size, EARLY_LOOKS / len(early)) for size in early), (games, LAST_LOOK + EARLY_LOOKS * (not early))]


class _Stage:
    """Player counts of one variant that stop together, because a target compares them."""

    def __init__(self, subject: Questions, counts: Sequence[int], games: int, alpha: float) -> None:
        self.subject = subject
        self.games = games
        self.alpha = alpha  # each question's, over all the looks
        self.guards = [guard for guard in subject.guards if guard.players in counts]
        self.conditions = [condition for condition in subject.conditions if condition.players in counts]
        self.samples = {}
        for players in counts:
            names = {guard.metric.name for guard in self.guards if guard.players == players}
            names |= {condition.metric.name for condition in self.conditions if players in condition.counts}
            metrics = metrics_of(subject.table, players).values()
            self.samples[players] = Sample([metric for metric in metrics if metric.name in names])
        self.moves: list[Move] = []
        self.findings: list[Evidence] = []

    def quotas(self, played: int, games: int) -> list[Quota]:
        table, quotas = self.subject.table, []
        for players, sample in self.samples.items():
            start, stop = (self.subject.first_deal[players] + deals_of(table, players, n) for n in (played, games))
            quotas.append(Quota(table, players, range(start, stop), sample))
        return quotas

    def look(self, share: float, last: bool) -> bool:
        """Judge everything afresh, and say whether all of it is decided."""
        alpha = self.alpha * share
        measures = {players: sample.measures() for players, sample in self.samples.items()}
        self.findings = [find(condition, measures, alpha) for condition in self.conditions]
        self.moves = []
        for guard in self.guards:
            was, now = guard.was, measures[guard.players].get(guard.metric.name)
            if was and now:
                t = critical(max(min(now.deals, was.deals) - 1, 1), alpha)
                leap = not guard.may_leap and leaps(was, now, max(self.games, now.games), self.alpha * LEAPS)
                self.moves.append(Move(guard, now, t, last, leap))
            else:
                self.moves.append(Move(guard, now, math.inf, last))
        answers: list[Move | Evidence] = [*self.moves, *self.findings]
        return all(answer.verdict is not Verdict.UNDECIDED for answer in answers)


def check(subjects: Sequence[Questions], games: int, error_rate: float, play: Play) -> list[Result]:
    """Play at most `games` for each variant and player count."""
    alpha = error_rate / sum(len(subject.guards) + len(subject.conditions) for subject in subjects)
    parts = [
        [_Stage(subject, counts, games, alpha) for counts in linked(_counts_asked(subject))] for subject in subjects
    ]
    waiting, played = [part for own in parts for part in own], 0
    for size, share in looks(games):
        if waiting:
            play([quota for part in waiting for quota in part.quotas(played, size)])
            waiting = [part for part in waiting if not part.look(share, size == games)]
            played = size
    return [
        Result(
            subject.table.label,
            [move for part in own for move in part.moves],
            [finding for part in own for finding in part.findings],
            {players: sample.games for part in own for players, sample in part.samples.items()},
        )
        for subject, own in zip(subjects, parts, strict=True)
    ]


def _counts_asked(subject: Questions) -> list[tuple[int, ...]]:
    return [*((guard.players,) for guard in subject.guards), *(condition.counts for condition in subject.conditions)]
