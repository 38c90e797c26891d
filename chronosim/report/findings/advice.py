"""What to print at each player count, by the study's targets, and which questions are still open."""

from collections.abc import Iterator

from chronosim.metrics import Advice, Settling, changed, grouped, open_questions, settling
from chronosim.report.findings import Finding
from chronosim.report.findings.holding import Confirmation
from chronosim.report.page import FOLDER
from chronosim.report.subject import Subject
from chronosim.runs import Run

FIRST_BUDGET = 200  # where the games are too few even to say how many it would take
UNMET = (Advice.OPEN, Advice.NOTHING)  # the baseline misses a target, and no variant is known to meet them all


def choices(subject: Subject) -> Iterator[Finding]:
    """Each variant to print, with its player counts; and then the counts at which to keep the rules."""
    changing = (each for each in subject.rankings if each.advice is Advice.CHANGE)
    groups = grouped(changing, lambda each: str(changed(subject.main, each.recommended.arms[0], each.players)))
    yield from (Finding("Switch", "#targets", rankings=own) for own in groups.values())
    kept = [each for each in subject.rankings if each.advice is not Advice.CHANGE]
    if not subject.compared:  # with no variant to choose instead, a missed target is only told as a miss
        kept = [each for each in kept if each.advice not in UNMET]
    if kept:
        metrics = {own.condition.metric.topic: own.condition.metric for each in kept for own in each.current.evidence}
        counts, advice = [each.players for each in kept], {each.advice.name for each in kept}
        yield Finding("Keep", "#targets", counts=counts, advice=advice, metrics=list(metrics.values()))


def misses(subject: Subject) -> Iterator[Finding]:
    """Each target that the baseline misses, where no variant is known to meet them all."""
    unmet = sorted((each for each in subject.rankings if each.advice in UNMET), key=lambda each: -each.worst.excess)
    for worst, *others in grouped(unmet, lambda each: each.worst.condition.target).values():
        yield Finding("Miss", "#targets", ranking=worst, also=[each.players for each in others])


def deciding(subject: Subject) -> list[Finding]:
    """The target that decides at each player count. Counts that need a change come first, then the closest calls."""
    leeways = [(each.advice is not Advice.CHANGE, leeway) for each in subject.rankings if (leeway := each.leeway)]
    leeways.sort(key=lambda each: (each[0], each[1].stricter / each[1].condition.scale))
    return [Finding("Deciding", "#targets", **leeway._asdict()) for _, leeway in leeways]


def refuted(subject: Subject, confirmation: Confirmation) -> Iterator[Finding]:
    """Where the advised rules miss a target with the confirming player."""
    advised = (each.recommended for each in subject.rankings if each.advice not in UNMET)
    if counts := [each.players for each in advised if confirmation.misses_a_target(each)]:
        yield Finding("Refuted", "#targets", player=confirmation.player, counts=counts)


def unsettled(subject: Subject, run: Run | None) -> Iterator[Finding]:
    """The open questions, and what would settle them. `run` is the one that can play on, if there is one."""
    measures = subject.measures
    questions = open_questions(measures) if subject.enough_games else []
    first_games = Settling(FIRST_BUDGET, FIRST_BUDGET * len(measures.digest.games))
    command, games = ["run", "--out", FOLDER, "--resume"], 0
    if run and not run.finished:
        games = run.planned_games - run.whole_games
    elif run and (plan := settling(measures) if subject.enough_games else first_games):
        command, games = [*command, "--until-clear", "--budget", str(plan.budget)], plan.games
    if games or questions:
        link = "#open" if questions else ""
        yield Finding("Unsettled", link, command if games else (), questions=questions, run=run, games=games)
