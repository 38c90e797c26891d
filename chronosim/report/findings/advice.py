"""What to print at each player count, by the study's targets, and which questions are still open."""

import math
from collections.abc import Collection, Iterator

from chronosim.metrics import Advice, Evidence, Key, Leeway, Placing, Ranking, Settling, open_questions, settling
from chronosim.report.changes import changed
from chronosim.report.findings import Finding
from chronosim.report.findings.confirmation import Confirmation
from chronosim.report.page import FOLDER
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.stats import Verdict
from chronosim.studies import Arm

FIRST_BUDGET = 200  # where the games are too few even to say how many it would take


def arm_of(placing: Placing) -> Arm:
    """One of the arms that play the same games: the baseline, if it is among them."""
    return min(placing.arms, key=lambda arm: arm.label != arm.baseline)


def choices(subject: Subject) -> Iterator[Finding]:
    """Each variant to print, with its player counts; and then the counts at which to keep the rules."""
    groups: dict[str, list[Ranking]] = {}
    for ranking in (each for each in subject.rankings if each.advice is Advice.CHANGE):
        values = changed(ranking.baseline, arm_of(ranking.recommended), ranking.players)
        groups.setdefault(str(values), []).append(ranking)
    for own in groups.values():
        arm, counts = arm_of(own[0].recommended), [each.players for each in own]
        smallest = not any(ranking.contenders for ranking in own)
        yield Finding("Switch", "#targets", arm=arm, counts=counts, smallest=smallest, miss=_miss(own[0]))
    kept = [each for each in subject.rankings if each.advice is not Advice.CHANGE]
    if kept := [each for each in kept if subject.compared or each.current.verdict is not Verdict.BEYOND]:
        metrics = {own.condition.metric.topic: own.condition.metric for each in kept for own in each.current.evidence}
        counts, advice = [each.players for each in kept], {each.advice.name for each in kept}
        yield Finding("Keep", "#targets", counts=counts, advice=advice, metrics=list(metrics.values()))


def misses(subject: Subject) -> Iterator[Finding]:
    """Each target that the baseline misses, where no variant is known to meet them all."""
    groups: dict[int, list[Ranking]] = {}
    for ranking in (each for each in subject.rankings if each.advice in (Advice.OPEN, Advice.NOTHING)):
        groups.setdefault(_miss(ranking)[0].condition.target, []).append(ranking)
    for own in groups.values():
        worst = max(own, key=lambda each: _miss(each)[0].excess)
        miss, also = _miss(worst), [each.players for each in own if each is not worst]
        rivals = [e for each in worst.placings for e in each.evidence if e.condition.name == miss[0].condition.name]
        hopeless = all(each.verdict is Verdict.BEYOND for each in rivals) and not miss[0].condition.across
        nearest = min(rivals, key=lambda each: each.excess).value if hopeless else None
        yield Finding("Miss", "#targets", miss=miss, also=also, final=worst.advice is Advice.NOTHING, nearest=nearest)


def _miss(ranking: Ranking) -> tuple[Evidence, Arm]:
    """The target that the baseline misses by most, and the baseline of the setting where it does."""
    found = ((each, setting.arms[0]) for setting in ranking.current.settings for each in setting.evidence)
    return max(found, key=lambda each: (each[0].verdict is Verdict.BEYOND, each[0].excess))


def deciding(subject: Subject) -> list[Finding]:
    """The target that decides at each player count. Counts that need a change come first, then the closest calls."""
    leeways = [(ranking.advice is not Advice.CHANGE, ranking.leeway) for ranking in subject.rankings]
    movable = [(kept, _room(each), each) for kept, each in leeways if each and (each.tightest or each.loosest)]
    return [Finding("Deciding", "#targets", leeway=each) for *_, each in sorted(movable, key=lambda each: each[:2])]


def _room(leeway: Leeway) -> float:
    """How far a target can be tightened, in its own scale."""
    target, tightest = leeway.condition, leeway.tightest or leeway.condition
    return abs(tightest.high - target.high if target.high < math.inf else tightest.low - target.low) / target.scale


def refuted(subject: Subject, confirmation: Confirmation) -> Iterator[Finding]:
    """Where the advised rules miss a target with the confirming player."""
    advised = (each for each in subject.rankings if each.advice in (Advice.KEEP, Advice.NO_REASON, Advice.CHANGE))
    seen = {each.players: confirmation.placing(arm_of(each.recommended), each.players) for each in advised}
    if counts := [players for players, placing in seen.items() if placing and placing.verdict is Verdict.BEYOND]:
        yield Finding("Refuted", "#targets", player=confirmation.player, counts=counts)


def unsettled(subject: Subject, run: Run | None, told: Collection[str] | None = None) -> Iterator[Finding]:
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
    first_games = Settling(FIRST_BUDGET, sum(FIRST_BUDGET - games for games in measures.digest.games.values()))
    command, games = ["run", "--out", FOLDER, "--resume"], 0
    if run and not run.finished:
        games = run.planned_games - run.whole_games
    elif run and (plan := settling(measures, keys or None) if subject.enough_games else first_games):
        command, games = [*command, "--until-clear", "--budget", str(plan.budget)], plan.games
    if games or (groups and subject.enough_games):
        seconds = games * (run.manifest.seconds_per_game or 0) if run else 0
        facts = {"keys": keys, "finished": not run or run.finished, "games": games, "seconds": seconds}
        yield Finding("Unsettled", "#open", command if games else (), **facts)
