"""What to print at each player count, by the study's targets, and which questions are still open."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from chronosim.metrics import (
    Advice,
    Evidence,
    Key,
    Leeway,
    Metric,
    Placing,
    Ranking,
    Settling,
    open_questions,
    settling,
)
from chronosim.report.changes import changed
from chronosim.report.findings.confirmation import Confirmation
from chronosim.report.findings.finding import Finding
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.stats import Verdict
from chronosim.studies import Arm

FIRST_BUDGET = 200  # where the games are too few even to say how many it would take


@dataclass(frozen=True)
class OnTargets(Finding):
    @property
    def link(self) -> str:
        return "#targets"


@dataclass(frozen=True)
class Keep(OnTargets):
    """The player counts at which no variant is shown to be needed and to be enough."""

    counts: Sequence[int]
    advice: Collection[Advice]  # that of each of them
    metrics: Sequence[Metric]  # what the targets are about, one metric for each topic


@dataclass(frozen=True)
class Switch(OnTargets):
    """A variant to print at some player counts."""

    arm: Arm
    counts: Sequence[int]
    miss: Evidence  # the target that the baseline misses by most, at the first of them
    smallest: bool  # whether every smaller change has been shown to miss a target


@dataclass(frozen=True)
class Miss(OnTargets):
    """A target that the baseline misses at some player counts, where no variant is known to meet them all."""

    miss: Evidence  # at the first of them
    counts: Sequence[int]
    final: bool  # whether every variant has been shown to miss a target
    nearest: float | None  # if they all miss this one there, the value that comes nearest to it


@dataclass(frozen=True)
class Deciding(OnTargets):
    """The target that decides the advice at a player count, and how far it can move."""

    leeway: Leeway


@dataclass(frozen=True)
class Refuted(OnTargets):
    """With the confirming player, the advised rules miss a target."""

    player: str
    counts: Sequence[int]


@dataclass(frozen=True)
class Unsettled(Finding):
    """Open questions, and how to play on until they are settled."""

    question: Sequence[Key]  # the comparisons of the one that it is about; none if it is about all
    flags: Sequence[str] | None  # that follow `run --out DIR --resume`; None if the run can't play on
    games: int  # the most that it would play
    seconds: float | None  # that those take on one core

    @property
    def link(self) -> str:
        return "#open"


def arm_of(placing: Placing) -> Arm:
    """One of the arms that play the same games: the baseline, if it is among them."""
    return min(placing.arms, key=lambda arm: arm.label != arm.baseline)


def choices(subject: Subject) -> Iterator[Switch | Keep]:
    groups: dict[str, list[Ranking]] = {}
    for ranking in (each for each in subject.rankings if each.advice is Advice.CHANGE):
        values = changed(ranking.baseline, arm_of(ranking.recommended), ranking.players)
        groups.setdefault(str(values), []).append(ranking)
    for own in groups.values():
        smallest = not any(ranking.contenders for ranking in own)
        yield Switch(arm_of(own[0].recommended), [each.players for each in own], _worst(own[0]), smallest)
    kept = [each for each in subject.rankings if each.advice is not Advice.CHANGE]
    if kept := [each for each in kept if subject.compared or each.current.verdict is not Verdict.BEYOND]:
        metrics = (evidence.condition.metric for each in kept for evidence in each.current.evidence)
        topics = list({metric.topic: metric for metric in metrics}.values())
        yield Keep([each.players for each in kept], {each.advice for each in kept}, topics)


def misses(subject: Subject) -> Iterator[Miss]:
    groups: dict[int, list[Ranking]] = {}
    for ranking in (each for each in subject.rankings if each.advice in (Advice.OPEN, Advice.NOTHING)):
        groups.setdefault(_worst(ranking).condition.target, []).append(ranking)
    for own in groups.values():
        own.sort(key=lambda each: -_worst(each).excess)
        final = all(each.advice is Advice.NOTHING for each in own)
        miss = _worst(own[0])
        all_of = (each for placing in own[0].placings for each in placing.evidence)
        alike = [each for each in all_of if each.condition.name == miss.condition.name]
        hopeless = all(each.verdict is Verdict.BEYOND for each in alike) and not miss.condition.across
        nearest = min(alike, key=lambda each: each.excess).value if hopeless else None
        yield Miss(miss, [each.players for each in own], final, nearest)


def setting_of(subject: Subject, evidence: Evidence) -> list[Arm]:
    """The baseline of the setting that some evidence on the present rules is from, if there are several."""
    settings = (each for ranking in subject.rankings for each in ranking.current.settings)
    found = (each.arms[0] for each in settings if any(own is evidence for own in each.evidence))
    return list(found) if len(subject.settings) > 1 else []


def _worst(ranking: Ranking) -> Evidence:
    return max(ranking.current.evidence, key=lambda each: (each.verdict is Verdict.BEYOND, each.excess))


def deciding(subject: Subject) -> list[Deciding]:
    """The player counts that need a change come first, and then the closest calls."""

    def order(ranking: Ranking) -> tuple[bool, float]:
        return ranking.advice is not Advice.CHANGE, -max(each.excess for each in ranking.current.evidence)

    leeways = (ranking.leeway for ranking in sorted(subject.rankings, key=order))
    return [Deciding(leeway) for leeway in leeways if leeway and (leeway.tightest or leeway.loosest)]


def refuted(subject: Subject, confirmation: Confirmation) -> Iterator[Refuted]:
    advised = (each for each in subject.rankings if each.advice in (Advice.KEEP, Advice.NO_REASON, Advice.CHANGE))
    seen = {each.players: confirmation.placing(arm_of(each.recommended), each.players) for each in advised}
    if counts := [players for players, placing in seen.items() if placing and placing.verdict is Verdict.BEYOND]:
        yield Refuted(confirmation.player, counts)


def unsettled(subject: Subject, run: Run | None, told: Collection[str] | None = None) -> Iterator[Unsettled]:
    """Everything that is open; or the question that matters most, if the topics that were `told` leave one.

    `run` is the one that can play on, if there is one.
    """
    measures = subject.measures
    groups: dict[tuple[str, str], list[Key]] = {}
    for key in open_questions(measures):
        groups.setdefault((key.kind.replace("step", "effect"), subject.metric(key.metric).topic), []).append(key)
    # Where there are variants, what they do matters more than the seats, unless fair seats are a target.
    aims = {each.condition.metric.name for ranking in subject.rankings for each in ranking.current.evidence}
    kinds = ["lead", "worth", *(("fair", "effect") if "win_seat_0" in aims else ("effect", "fair"))]
    untold = [(kind, topic) for kind, topic in groups if told is not None and kind in kinds and topic not in told]
    places = {topic: place for place, topic in enumerate(subject.topics)}
    first = min(untold, key=lambda each: (kinds.index(each[0]), places.get(each[1], 0)), default=None)
    keys = groups[first] if first else []
    if run and not run.finished:
        yield _playing_on(run, keys, (), run.planned_games - run.whole_games)
    elif run and (plan := settling(measures, keys or None) if subject.enough_games else _first_games(subject)):
        yield _playing_on(run, keys, ("--until-clear", "--budget", str(plan.budget)), plan.games)
    elif groups:
        yield Unsettled(keys, None, 0, None)


def _first_games(subject: Subject) -> Settling:
    return Settling(FIRST_BUDGET, sum(FIRST_BUDGET - games for games in subject.measures.digest.games.values()))


def _playing_on(run: Run, keys: Sequence[Key], flags: Sequence[str], games: int) -> Unsettled:
    speed = run.manifest.seconds_per_game
    return Unsettled(keys, flags, games, games * speed if speed else None)
