"""Findings on a study's changes, apart from the shifts themselves: what they leave alone, and what can't be told."""

from collections.abc import Collection, Iterator, Sequence

from chronosim.metrics import Change, distinct, grouped
from chronosim.report.findings import Finding
from chronosim.report.findings.shifts import Shift
from chronosim.report.subject import Subject
from chronosim.report.wording import surcharged_land
from chronosim.stats import Verdict, together

WORTH_STATING = 3  # a bound is stated if it is at most so many times the difference worth noticing
MOST_STEADY = 2
QUIET = ("SameGames", "Blind", "NeverInPlay", "Small", "Undecided")  # the reasons why a change may have no shift


def quiet(subject: Subject, groups: Sequence[Sequence[Change]]) -> list[Finding]:
    """The changes that move nothing clearly, grouped by the reason."""
    found = grouped(groups, lambda group: _reason(subject, group))
    return [Finding(why, "#explorer", changes=[group[0] for group in found[why]]) for why in QUIET if why in found]


def _reason(subject: Subject, group: Sequence[Change]) -> str:
    tested = subject.tested(group, ["ecus"])
    if not tested:
        return "SameGames"
    if any(subject.is_blind(*(arm for arm in change.arms if arm in subject.compared)) for change in group):
        return "Blind"
    if all(subject.measures.never_in_play(each.arms, each.players) for each in tested):
        return "NeverInPlay"
    verdict = together(each.answer.verdict for each in subject.tested(group, subject.primary))
    return "Small" if verdict is Verdict.WITHIN else "Undecided"


def steady(subject: Subject, told: Collection[str]) -> Iterator[Finding]:
    """The primary metrics that every change leaves nearly alone, apart from those that the page has `told` of."""
    if subject.blind:
        return
    bounds = {}
    for name in (name for name in subject.primary if not name.startswith("win") and name not in told):
        # A combination of varied rules is no change of its own, but it counts here if it clearly moves the metric.
        effects = (subject.measures.effect(arm, count, name) for arm in subject.compared for count in subject.players)
        tested = [*subject.tested(subject.measures.changes, [name]), *(each for each in effects if each and each.clear)]
        metric, bound = subject.metrics[name], max((each.answer.bound for each in tested), default=0.0)
        if 0 < bound <= metric.noticeable * (1 if any(each.clear for each in tested) else WORTH_STATING):
            bounds[metric] = bound
    # What players feel in any game comes before what only concerns terrain.
    if metrics := sorted(bounds, key=lambda each: each.is_priced_by("surcharge"))[:MOST_STEADY]:
        yield Finding("Steady", metrics[0].name, metrics=metrics, bounds=bounds)


def skill(subject: Subject) -> Iterator[Finding]:
    """In a tournament, each change that doesn't clearly move the best strategy's win rate."""
    for group in subject.groups if not subject.blind else ():
        tested = subject.tested(group, [subject.best_wins])
        if tested and not any(each.clear for each in tested):
            bound = max(each.answer.bound for each in tested)
            yield Finding("Skill", subject.best_wins, change=group[0], metric=tested[0].metric, bound=bound)


def deterrent(subject: Subject, leads: Sequence[Shift]) -> Finding | None:
    """If each main effect is that a surcharge of 1 halves the building on its terrain, at every player count."""
    cuts = {}
    for shift in leads:
        land, effects = surcharged_land(shift.change.name), shift.effects
        halved = [each.players for each in effects if each.new.value <= each.old.value / 2]
        if (shift.metric.name, shift.step, halved) != (f"{land}_share", (0, 1), list(subject.players)):
            return None
        cuts[land] = 1 - sum(each.new.value for each in effects) / sum(each.old.value for each in effects)
    return Finding("Deterrent", leads[0].metric.name, cuts=cuts, levels_off=all(each.levels_off for each in leads))


def interaction(subject: Subject) -> Iterator[Finding]:
    if metrics := distinct(each.metric for each in subject.measures.of_kind("interaction") if each.clear):
        yield Finding("Interaction", metrics[0].name, metrics=metrics)


def alerts(subject: Subject) -> Iterator[Finding]:
    """What a reader must know before anything else: that nobody built, or that the players didn't play for a rule."""
    tiles = (values.get("tiles") for values in subject.measures.values.values())
    if all(each and not each.value for each in tiles):
        yield Finding("NothingBuilt")
    for tried in sorted(set(subject.blind.values())):  # whether they tried to learn how, and found no way
        labels = {label for label, own in subject.blind.items() if own is tried}
        names = [change.name for change in subject.measures.changes if any(arm.label in labels for arm in change.arms)]
        in_every_game = any(arm.label in labels for arm in subject.baselines)
        yield Finding("Blindness", names=[] if in_every_game else distinct(names), tried=tried)
