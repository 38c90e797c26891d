"""What to print at each player count, by the study's targets, and which questions are still open."""

import math
from collections.abc import Collection, Iterator, Sequence

from chronosim.metrics import (
    Advice,
    Comparison,
    Leeway,
    Settling,
    changed,
    grouped,
    open_questions,
    settling,
)
from chronosim.report.findings import Finding
from chronosim.report.findings.holding import Confirmation
from chronosim.report.page import FOLDER
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.stats import Verdict

FIRST_BUDGET = 200  # where the games are too few even to say how many it would take
UNMET = (Advice.OPEN, Advice.NOTHING)  # the baseline misses a target, and no variant is known to meet them all


def choices(subject: Subject) -> Iterator[Finding]:
    """Each variant to print, with its player counts; and then the counts at which to keep the rules."""
    changing = (each for each in subject.rankings if each.advice is Advice.CHANGE)
    groups = grouped(changing, lambda each: str(changed(subject.main, each.recommended.arms[0], each.players)))
    yield from (Finding("Switch", "#targets", rankings=own) for own in groups.values())
    kept = [each for each in subject.rankings if each.advice is not Advice.CHANGE]
    if kept := [each for each in kept if subject.compared or each.advice not in UNMET]:
        metrics = {own.condition.metric.topic: own.condition.metric for each in kept for own in each.current.evidence}
        counts, advice = [each.players for each in kept], {each.advice.name for each in kept}
        yield Finding("Keep", "#targets", counts=counts, advice=advice, metrics=list(metrics.values()))


def misses(subject: Subject) -> Iterator[Finding]:
    """Each target that the baseline misses, where no variant is known to meet them all."""
    unmet = (each for each in subject.rankings if each.advice in UNMET)
    for own in grouped(unmet, lambda each: each.worst.condition.target).values():
        ranking = max(own, key=lambda each: each.worst.excess)
        condition, also = ranking.worst.condition, [each.players for each in own if each is not ranking]
        rivals = [e for each in ranking.placings for e in each.evidence if e.condition.name == condition.name]
        hopeless = all(each.verdict is Verdict.BEYOND for each in rivals) and not condition.across
        nearest = min(rivals, key=lambda each: each.excess).value if hopeless else None
        yield Finding("Miss", "#targets", ranking=ranking, also=also, nearest=nearest)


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
    advised = (each.recommended for each in subject.rankings if each.advice not in UNMET)
    if counts := [each.players for each in advised if confirmation.misses_a_target(each)]:
        yield Finding("Refuted", "#targets", player=confirmation.player, counts=counts)


def most_pressing(subject: Subject, told: Collection[str]) -> list[Comparison]:
    """The open questions of the kind and the topic that matter most, apart from the topics that were `told`."""
    # Where there are variants, what they do matters more than the seats, unless fair seats are a target.
    aims = {each.condition.metric.name for ranking in subject.rankings for each in ranking.current.evidence}
    kinds = ["lead", "worth", *(("fair", "change") if "win_seat_0" in aims else ("change", "fair"))]
    topics = [subject.metrics[name].topic for name in (*subject.primary, *subject.metrics)]
    untold = (each for each in open_questions(subject.measures) if each.metric.topic not in told)
    groups = grouped(untold, lambda each: (kinds.index(each.kind), topics.index(each.metric.topic)))
    return groups[min(groups)] if groups else []


def unsettled(subject: Subject, run: Run | None, questions: Sequence[Comparison] = ()) -> Iterator[Finding]:
    """What would settle these open questions, or else all. `run` is the one that can play on, if there is one."""
    measures = subject.measures
    first_games = Settling(FIRST_BUDGET, sum(FIRST_BUDGET - games for games in measures.digest.games.values()))
    command, games = ["run", "--out", FOLDER, "--resume"], 0
    if run and not run.finished:
        games = run.planned_games - run.whole_games
    elif run and (plan := settling(measures, questions) if subject.enough_games else first_games):
        command, games = [*command, "--until-clear", "--budget", str(plan.budget)], plan.games
    if games or (subject.enough_games and open_questions(measures)):
        yield Finding("Unsettled", "#open", command if games else (), questions=questions, run=run, games=games)
