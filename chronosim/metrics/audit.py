"""The audit: a fixed list of things that can be wrong with a game, and what the games say of each.

Most are read from the run itself, in which one player meets itself. Two small runs inside its folder add the rest: a
ladder of players for luck and skill, and a tournament of the styles.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy

from chronosim.metrics.measures import Measures, measure
from chronosim.metrics.metric import Metric
from chronosim.rules import ERAS, KINDS
from chronosim.runs import MANIFEST, Run
from chronosim.stats import Array, Estimate, Interval, Question, Verdict, combined, judge, together
from chronosim.studies import Setting, Study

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
    """In the order of how much a fault there matters."""

    SEATS = auto()
    LUCK = auto()
    LEADER = auto()
    STYLE = auto()
    BOARDS = auto()
    SHORTAGES = auto()
    UNUSED = auto()


# With these, the chance that an audit finds any fault that isn't there is under 5%. Only a seat can be wrong on either
# side, so the other areas use half their rate. That of the styles counts four times, once for each that might dominate.
STYLE_ERROR_RATE, ERROR_RATE = 0.008, 0.003
SEAT_ERROR_RATE = 0.0015  # for each of up to 13 seats, so that an audit of one player count is no quicker to accuse


class Probe(NamedTuple):
    """A figure, and the range in which nothing is wrong with it."""

    metric: Metric
    players: int | None  # None for the average over the player counts
    estimate: Estimate
    limits: Interval = (-math.inf, math.inf)
    null: Interval | None = None  # what the games must rule out, if that is less than `limits`
    least: float = 0.0  # how far beyond `null` it must lie to matter
    verdict: Verdict = Verdict.OPEN

    @property
    def rivals(self) -> list[str]:
        """The two strategies, if the figure is how often one finishes ahead of the other."""
        return self.metric.name[:-1].removeprefix("ahead[").split(" > ") if " > " in self.metric.name else []

    @property
    def gap(self) -> float:
        low, high = self.null or self.limits
        return max(low - self.estimate.value, self.estimate.value - high, 0.0)


class Result(NamedTuple):
    """What the games say of one area. BEYOND is a fault, and WITHIN rules one out."""

    area: Area
    verdict: Verdict
    probes: Sequence[Probe]  # the worst first
    suspects: Sequence[Probe]  # those that show the fault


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
    runs = (Run(path) if (path / MANIFEST).is_file() else None for path in side_studies(study, folder))
    return Audit(measures, *(measure(run) if run and run.finished else None for run in runs))


class Audit:
    """`results` has the areas that were played, the one that matters most first."""

    def __init__(self, measures: Measures, ladder: Measures | None = None, styles: Measures | None = None) -> None:
        self.measures, self.arm = measures, measures.digest.described[0]
        self.ladder, self.styles = _figures(ladder), _figures(styles)
        payoffs = np.array([[self._edge(style, rival) for rival in STYLES] for style in STYLES])
        self.equilibrium = dict(zip(STYLES, equilibrium(payoffs), strict=True)) if styles else {}
        shares = 0.5 + payoffs.sum(axis=1) / (len(STYLES) - 1)  # how often each finishes ahead of another
        self._good_styles = [style for style, share in zip(STYLES, shares, strict=True) if share >= GOOD_STYLE]
        actions = [name for name in ACTIONS if name != "swaps" or self.arm.rules.market]
        probes = {
            Area.SEATS: self._seats(),
            Area.LUCK: self._skill(),
            Area.LEADER: self._at_every_count(["comebacks"] if self.arm.rules.rounds > 1 else [], FEWEST_COMEBACKS),
            Area.STYLE: self._dominance(),
            Area.BOARDS: self._dead([f"income_{era}" for era in ERAS], LEAST_INCOME * self._average("ecus").value),
            Area.SHORTAGES: self._at_every_count(["stock_out", "cubes_out"], -math.inf, MOST_SHORTAGES),
            Area.UNUSED: self._dead([*actions, *(f"built_{kind}" for kind in KINDS)], LEAST_USE),
        }
        self.results = [self._judge(area, own) for area in Area if (own := list(probes[area]))]

    def _seats(self) -> Iterator[Probe]:
        least, most = FAIR_SEAT
        for players in self.measures.players:
            for seat in self.measures.seats(self.arm, players)[: players if players > 2 else 1]:
                fair = seat.old.value
                yield Probe(seat.metric, players, seat.new, (fair - most, fair + most), (fair, fair), least)

    def _at_every_count(self, names: Sequence[str], low: float, high: float = math.inf) -> Iterator[Probe]:
        for name, n in product(names, self.measures.players):
            yield Probe(self.measures.metrics[name], n, self.measures.values[self.arm.label, n][name], (low, high))

    def _dead(self, names: Sequence[str], least: float) -> Iterator[Probe]:
        """What one player neglects is not dead if a style that holds its own makes use of it."""
        for name in names:
            own = Probe(self.measures.metrics[name], None, self._average(name), (least, math.inf))
            by_styles = filter(None, (self.styles.get(f"{name}[{style}]") for style in self._good_styles))
            used = (probe for probe in (own, *by_styles) if probe.estimate.value >= least)
            yield next(used, own)._replace(limits=own.limits)

    def _skill(self) -> Iterator[Probe]:
        """The widest gap on the ladder above `greedy`. Under far rules, either of a pair can be the stronger."""
        if gaps := [each for each in self.ladder.values() if each.rivals and "random" not in each.rivals]:
            yield max(gaps, key=lambda probe: probe.estimate.value)._replace(limits=(LEAST_SKILL, math.inf))

    def _dominance(self) -> Iterator[Probe]:
        """How the style with most weight in the equilibrium fares against each of the others."""
        best, (least, most) = max(self.equilibrium, key=self.equilibrium.__getitem__, default=""), DOMINANCE
        probes = [each for each in self.styles.values() if each.rivals[:1] == [best]]
        for probe in probes if len(probes) == len(STYLES) - 1 else ():
            yield probe._replace(limits=(-math.inf, most), null=(-math.inf, 0.5), least=least - 0.5)

    def _edge(self, style: str, rival: str) -> float:
        """How much more often than half the time one style finishes ahead of another."""
        found = self.styles.get(f"ahead[{style} > {rival}]")
        return found.estimate.value - 0.5 if found else 0.0

    def _average(self, name: str) -> Estimate:
        counts = self.measures.players
        return combined([(1 / len(counts), self.measures.values[self.arm.label, n][name]) for n in counts])

    def _judge(self, area: Area, probes: list[Probe]) -> Result:
        rate = {Area.SEATS: SEAT_ERROR_RATE * len(probes), Area.STYLE: STYLE_ERROR_RATE}.get(area, ERROR_RATE)
        look = self.measures.look(self.arm, self.measures.players[0])
        answers = judge([Question(each.estimate, each.limits, 0, look, rate, each.null) for each in probes])
        probes = [
            probe._replace(verdict=Verdict.WITHIN if answer.clear and probe.gap < probe.least else answer.verdict)
            for probe, answer in zip(probes, answers, strict=True)
        ]
        probes.sort(key=lambda probe: -probe.gap)
        # A style dominates only if it beats every other, so its weakest showing decides.
        weakest = min(probes, key=lambda probe: (probe.verdict.severity, probe.gap))
        deciding = [weakest] if area is Area.STYLE else probes
        suspects = [probe for probe in deciding if probe.verdict is Verdict.BEYOND]
        return Result(area, together(probe.verdict for probe in deciding), probes, suspects)


def _figures(side: Measures | None) -> dict[str, Probe]:
    """By name, every figure of the ladder or of the styles, without limits as yet."""
    if side is None:
        return {}
    return {
        name: Probe(side.metrics[name], side.players[0], value)
        for values in side.values.values()
        for name, value in values.items()
    }


def equilibrium(payoffs: Array) -> list[float]:
    """The mix of strategies that no single one beats, in a game where one side gains what the other loses."""
    count = len(payoffs)
    # Both sides have the same choices, so the best mix breaks even, and any that loses to none of them is best.
    zeros = np.zeros(count)
    solution = scipy.optimize.linprog(zeros, A_ub=-payoffs.T, b_ub=zeros, A_eq=[[1] * count], b_eq=[1])
    return [round(abs(weight), 6) for weight in solution.x.tolist()]
