"""The audit: a fixed list of things that can be wrong with a game, and what the games say of each.

Most are read from the run itself, in which one player meets itself. Two small runs inside its folder add the rest: a
ladder of players for luck and skill, and a tournament of the styles.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy

from chronosim.metrics.measures import Measures, measure
from chronosim.metrics.metric import Metric
from chronosim.rules import ERAS, KINDS
from chronosim.runs import MANIFEST, open_run
from chronosim.stats import Array, Estimate, Interval, Question, Verdict, combined, judge, together
from chronosim.studies import Arm, Setting, Study

LADDER = (("greedy", "random"), ("planner", "greedy"), ("master:effort=1", "greedy"))  # the stronger one first
STYLES = ("warlord", "abbot", "guildmaster", "saboteur")
ACTIONS = {f"{verb}s": verb for verb in ("exchange", "travel", "build", "upgrade", "populate", "renovate", "swap")}
ACTIONS["demolitions"] = "demolish"

# Where a fault begins.
FAIR_SEAT = (0.03, 0.05)  # from its fair share of the wins: less is never a fault, and more must be ruled out
FEWEST_COMEBACKS = 0.15
LEAST_INCOME = 0.03  # of a player's final écus, from each board
LEAST_USE = 0.05  # times for each player and game
MOST_SHORTAGES = 0.25  # of the games
LEAST_SKILL = 2 / 3  # how often a strong player finishes ahead of a simple one
DOMINANCE = (0.55, 0.65)  # how often a style finishes ahead of each other one: as for FAIR_SEAT
GOOD_STYLE = 0.45  # how often a style must finish ahead of the others for what it does to count as worth doing


class Area(Enum):
    """Each value says how much a fault there matters, at its worst."""

    SEATS = 1.0
    LUCK = 0.95
    LEADER = 0.9
    STYLE = 0.8
    BOARDS = 0.6
    SHORTAGES = 0.5
    UNUSED = 0.4


# With these, the chance that an audit finds any fault that isn't there is under 5%. Only a seat can be wrong on either
# side, so the other areas use half their rate. That of the styles counts four times, once for each that might dominate.
STYLE_ERROR_RATE, ERROR_RATE = 0.008, 0.003
SEAT_ERROR_RATE = 0.0015  # for each of up to 13 seats, so that an audit of one player count is no quicker to accuse


class Probe(NamedTuple):
    """A figure, and the range in which nothing is wrong with it."""

    metric: Metric
    players: int | None  # None for the average over the player counts
    estimate: Estimate
    limits: Interval
    null: Interval | None = None  # what the games must rule out, if that is less than `limits`
    least: float = 0.0  # how far beyond `null` it must lie to matter

    @property
    def gap(self) -> float:
        low, high = self.null or self.limits
        return max(low - self.estimate.value, self.estimate.value - high, 0.0)

    @property
    def excess(self) -> float:
        """How bad it is, from 0 to 1: the gap, as a part of the way to the worst that it could be."""
        low, high = self.null or self.limits
        return self.gap and self.gap / (low if self.estimate.value < low else 1 - high)


@dataclass(frozen=True)
class Result:
    """What the games say of one area. BEYOND is a fault, and WITHIN rules one out."""

    area: Area
    verdict: Verdict
    probes: Sequence[tuple[Probe, Verdict]]
    suspects: Sequence[Probe]  # the worst first: those that show the fault, or that hint at one if it is OPEN

    @property
    def severity(self) -> float:
        return self.area.value * (1 + max(each.excess for each in self.suspects)) / 2 if self.suspects else 0.0


def is_audit(study: Study) -> bool:
    """An audit examines one set of rules. With variants or several players, its study is an ordinary one."""
    return study.audit and len(study.arms) == 1 and len(set(study.arms[0].strategies)) == 1


def side_studies(study: Study, folder: Path) -> dict[Path, Study]:
    """The ladder and the tournament of the styles, by their folders. They are played at the lowest player count."""

    def side(tables: Sequence[tuple[str, ...]], games: int) -> Study:
        settings = tuple(Setting(" vs ".join(table), study.settings[0].map, table) for table in tables)
        plain = replace(
            study, audit=False, learn=False, confirm=None, headline=(), metrics=(), targets=(), arguments=()
        )
        return replace(plain, players=(min(study.players),), games=games, settings=settings)

    return {
        folder / "audit" / "ladder": side(LADDER, math.ceil(study.games / 4)),
        folder / "audit" / "styles": side([STYLES], study.games),
    }


def read_audit(study: Study, folder: Path, measures: Measures) -> "Audit":
    runs = (open_run(path) if (path / MANIFEST).is_file() else None for path in side_studies(study, folder))
    return Audit(measures, *(measure(run) if run and run.finished else None for run in runs))


class Audit:
    """`results` has the areas that were played, with the worst fault first."""

    def __init__(self, measures: Measures, ladder: Measures | None = None, styles: Measures | None = None) -> None:
        self.measures, self.ladder, self.styles = measures, ladder, styles
        self.arm = measures.digest.described[0]
        self.equilibrium = dict(zip(STYLES, equilibrium(_matchups(styles)), strict=True)) if styles else {}
        probes = {
            Area.SEATS: self._seats(),
            Area.LEADER: self._at_every_count(["comebacks"] if self.arm.rules.rounds > 1 else [], FEWEST_COMEBACKS),
            Area.BOARDS: self._boards(),
            Area.UNUSED: self._unused(),
            Area.SHORTAGES: self._at_every_count(["stock_out", "cubes_out"], -math.inf, MOST_SHORTAGES),
            Area.LUCK: _skill(ladder) if ladder else (),
            Area.STYLE: _dominance(styles, self.equilibrium) if styles else (),
        }
        results = (self._judge(area, own) for area in probes if (own := list(probes[area])))
        self.results = sorted(results, key=lambda result: -result.severity)

    def _seats(self) -> Iterator[Probe]:
        least, most = FAIR_SEAT
        for players in self.measures.players:
            fair = 1 / players
            for name in (f"win_seat_{seat}" for seat in range(players if players > 2 else 1)):
                probe = _probe(self.measures, self.arm, players, name, (fair - most, fair + most))
                yield probe._replace(null=(fair, fair), least=least)

    def _boards(self) -> Iterator[Probe]:
        return self._dead([f"income_{era}" for era in ERAS], LEAST_INCOME * self._average("ecus").value)

    def _unused(self) -> Iterator[Probe]:
        actions = [name for name in ACTIONS if name != "swaps" or self.arm.rules.market]
        return self._dead([*actions, *(f"built_{kind}" for kind in KINDS)], LEAST_USE)

    def _dead(self, names: Sequence[str], least: float) -> Iterator[Probe]:
        """What one player neglects is not dead if a style that holds its own makes use of it."""
        for name in names:
            own = Probe(self.measures.metrics[name], None, self._average(name), (least, math.inf))
            used = (probe for probe in self._by_good_styles(name, own.limits) if not probe.gap)
            yield next(used, own) if own.gap else own

    def _by_good_styles(self, name: str, limits: Interval) -> Iterator[Probe]:
        if styles := self.styles:
            arm, players = styles.digest.described[0], styles.players[0]
            for style, results in zip(STYLES, _matchups(styles), strict=True):
                holds_its_own = 0.5 + results.sum() / (len(STYLES) - 1) >= GOOD_STYLE
                if holds_its_own and styles.value(arm, players, f"{name}[{style}]"):
                    yield _probe(styles, arm, players, f"{name}[{style}]", limits)

    def _average(self, name: str) -> Estimate:
        counts = self.measures.players
        return combined([(1 / len(counts), self.measures.values[self.arm.label, n][name]) for n in counts])

    def _at_every_count(self, names: Sequence[str], low: float, high: float = math.inf) -> Iterator[Probe]:
        return (_probe(self.measures, self.arm, n, name, (low, high)) for name in names for n in self.measures.players)

    def _judge(self, area: Area, probes: Sequence[Probe]) -> Result:
        rate = {Area.SEATS: SEAT_ERROR_RATE * len(probes), Area.STYLE: STYLE_ERROR_RATE}.get(area, ERROR_RATE)
        look = self.measures.look(self.arm.label, self.measures.players[0])
        answers = judge([Question(each.estimate, each.limits, 0, look, rate, each.null) for each in probes])
        judged = [
            (probe, Verdict.WITHIN if answer.clear and probe.gap < probe.least else answer.verdict)
            for probe, answer in zip(probes, answers, strict=True)
        ]
        found = [_in_all(judged)] if area is Area.STYLE else judged  # a style dominates only if it beats every other
        verdict = together(own for _, own in found)
        suspects = [probe for probe, own in found if own is verdict is not Verdict.WITHIN and _hints(probe)]
        return Result(area, verdict, judged, sorted(suspects, key=lambda probe: -probe.gap))


def _in_all(group: Sequence[tuple[Probe, Verdict]]) -> tuple[Probe, Verdict]:
    """Whether every one of some probes shows a fault, with the one that shows it least."""
    verdicts = {verdict for _, verdict in group}
    verdict = next(each for each in (Verdict.WITHIN, Verdict.OPEN, Verdict.BEYOND) if each in verdicts)
    return min((probe for probe, _ in group), key=lambda probe: probe.excess), verdict


def _hints(probe: Probe) -> bool:
    """Whether its plain 95% interval shows a fault. Among many probes, some do so by chance."""
    low, high = probe.null or probe.limits
    return probe.gap >= probe.least and (probe.estimate.high < low or probe.estimate.low > high)


def _probe(measures: Measures, arm: Arm, players: int, name: str, limits: Interval) -> Probe:
    return Probe(measures.metrics[name], players, measures.values[arm.label, players][name], limits)


def _skill(ladder: Measures) -> Iterator[Probe]:
    """The widest gap on the ladder above `greedy`. Under far rules a learned player can be the weaker of its pair."""
    players = ladder.players[0]
    arms = [arm for arm in ladder.arms.values() if "random" not in arm.strategies]
    names = ((arm, "ahead[{} > {}]".format(*arm.strategies[::way])) for arm in arms for way in (1, -1))
    probes = (_probe(ladder, arm, players, name, (LEAST_SKILL, math.inf)) for arm, name in names)
    yield max(probes, key=lambda probe: probe.estimate.value)


def _matchups(styles: Measures) -> Array:
    """By style and rival, how much more often than half the time the style finishes ahead."""
    values = next(iter(styles.values.values()))
    found = ([values.get(f"ahead[{style} > {rival}]") for rival in STYLES] for style in STYLES)
    return np.array([[each.value - 0.5 if each else 0.0 for each in row] for row in found])


def equilibrium(payoffs: Array) -> list[float]:
    """The mix of strategies that no single one beats, in a game where one side gains what the other loses."""
    count = len(payoffs)
    # The unknowns are each strategy's weight, and the least that the mix gains against any rival.
    solution = scipy.optimize.linprog(
        c=[0] * count + [-1],
        A_ub=np.column_stack([-payoffs.T, np.ones(count)]),
        b_ub=np.zeros(count),
        A_eq=[[1] * count + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * count + [(None, None)],
    )
    return [round(abs(float(weight)), 6) for weight in solution.x[:count]]


def _dominance(styles: Measures, weights: Mapping[str, float]) -> Iterator[Probe]:
    """How the style with most weight in the equilibrium fares against each of the others."""
    arm, players, best = styles.digest.described[0], styles.players[0], max(weights, key=weights.__getitem__)
    names = [f"ahead[{best} > {rival}]" for rival in STYLES if rival != best]
    least, most = DOMINANCE
    for name in names if set(names) <= styles.values[arm.label, players].keys() else ():
        yield _probe(styles, arm, players, name, (-math.inf, most))._replace(null=(-math.inf, 0.5), least=least - 0.5)
