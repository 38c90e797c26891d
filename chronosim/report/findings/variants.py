"""Findings on a study's changes, apart from the shifts themselves: what they leave alone, and what can't be told."""

from collections.abc import Iterator, Sequence

from chronosim.metrics import Metric, changes_at
from chronosim.report.changes import Change
from chronosim.report.findings import Finding
from chronosim.report.findings.effects import effects_of
from chronosim.report.findings.shifts import Shift
from chronosim.report.subject import Subject
from chronosim.report.wording import surcharged_land
from chronosim.stats import Verdict, together

WORTH_STATING = 3  # a bound is stated if it is at most so many times the difference worth noticing
MOST_STEADY = 2
QUIET = ("SameGames", "Blind", "NeverInPlay", "Small", "Undecided")  # the reasons why a change may have no shift


def quiet(subject: Subject, groups: Sequence[Sequence[Change]]) -> list[Finding]:
    """The changes that move nothing clearly, grouped by the reason."""
    found: dict[str, list[Change]] = {reason: [] for reason in QUIET}
    for group in groups:
        found[_reason(subject, group)].append(group[0])
    return [Finding(reason, "#explorer", changes=own) for reason, own in found.items() if own]


def _reason(subject: Subject, group: Sequence[Change]) -> str:
    tested = [change for change in group if subject.tested([change], ["ecus"])]
    arms = [(arm, change.players) for change in tested for arm in change.arms if arm.label != arm.baseline]
    if not tested:
        return "SameGames"
    if any(subject.is_blind(arm) for arm, _ in arms):
        return "Blind"
    if all(
        0 < len(subject.measures.idle_keys(arm, n)) == len(changes_at(subject.baseline_of(arm).rules, arm.rules, n))
        for arm, n in arms
    ):
        return "NeverInPlay"
    verdict = together(each.answer.verdict for each in subject.tested(group, subject.primary))
    return "Small" if verdict is Verdict.WITHIN else "Undecided"


def steady(subject: Subject) -> list[tuple[Metric, float, list[int]]]:
    """The primary topics that every change leaves nearly alone at most player counts, with the bound and the counts."""
    bounds = []
    for names in subject.topics.values() if not subject.blind else ():
        metric = subject.metric(names[0])
        own = {count: bound for count in subject.players if (bound := _bound(subject, names, count)) is not None}
        if 2 * len(own) > len(subject.players) and any(own.values()) and not metric.name.startswith("win"):
            bounds.append((metric, max(own.values()), list(own)))
    # What players feel in any game comes before what only concerns terrain.
    bounds.sort(key=lambda each: (each[0].is_priced_by("surcharge"), -len(each[2])))
    return bounds[:MOST_STEADY]


def _bound(subject: Subject, names: Sequence[str], players: int) -> float | None:
    """How far any change moves these metrics at most, if that is little enough to be worth stating."""
    tested = subject.tested([change for change in subject.changes if change.players == players], names)
    # A combination of varied rules is no change of its own, but it counts here if it clearly moves the metric.
    effects = (subject.measures.effect(arm, players, name) for arm in subject.compared for name in names)
    tested += [each for each in effects if each and each.clear]
    most = subject.metric(names[0]).noticeable * (1 if any(each.clear for each in tested) else WORTH_STATING)
    bound = max((each.answer.bound for each in tested), default=0.0)
    return bound if bound <= most else None


def skill(subject: Subject) -> Iterator[Finding]:
    """In a tournament, each change that doesn't clearly move the best strategy's win rate."""
    name = subject.best_wins
    for group in subject.groups if name else ():
        change = next((each for each in group if each.players == subject.focus), group[0])
        step = subject.step(change.arms[0], change.arms[-1], change.players, name)
        tested = subject.tested(group, [name])
        if step and tested and not any(each.clear for each in tested) and not subject.blind:
            yield Finding("Skill", name, change=change, step=step, bound=max(each.answer.bound for each in tested))


def deterrent(subject: Subject, leads: Sequence[Shift]) -> Finding | None:
    """If each main effect is that a surcharge of 1 halves the building on its terrain, at every player count."""
    cuts = {}
    for shift in leads:
        land, effects = surcharged_land(shift.example.change.name), shift.effects
        halved = shift.counts == list(subject.players) and all(each.new <= each.old / 2 for each in effects)
        if not (land and halved and shift.example.step == (0, 1) and shift.example.direct and shift.metric.use):
            return None
        cuts[land] = 1 - sum(each.new for each in effects) / sum(each.old for each in effects)
    levels_off = all(shift.levels_off for shift in leads)
    return Finding("Deterrent", leads[0].metric.name, cuts=cuts, levels_off=levels_off)


def spare(subject: Subject, lead: Shift) -> Iterator[Finding]:
    """Where the baseline's value of a rule is higher than it need be: no primary metric can differ much for that."""
    counts = []
    for effect in lead.effects if lead.levels_off and not subject.blind else ():
        arms, baseline = effect.change.arms, subject.baseline_of(effect.after)
        if baseline in arms[arms.index(effect.after) + 1 :]:
            steps = (subject.step(effect.after, baseline, effect.players, name) for name in subject.primary)
            bounded = all(
                step.comparison.answer.bound <= WORTH_STATING * step.metric.noticeable for step in steps if step
            )
            moved = (each for each in effects_of(subject, effect.change) if each.large and not each.direct)
            if bounded and not any((each.before, each.after) == (effect.after, baseline) for each in moved):
                counts.append(effect.players)
    if counts:
        yield Finding("Spare", lead.metric.name, effect=lead.example, counts=counts)


def interaction(subject: Subject) -> Iterator[Finding]:
    found = subject.measures.comparisons
    if names := dict.fromkeys(key.metric for key in found if key.kind == "interaction" and found[key].clear):
        yield Finding("Interaction", next(iter(names)), metrics=list(map(subject.metric, names)))


def blindness(subject: Subject) -> Iterator[Finding]:
    """The rules that the players didn't play for: either they can't, or they `tried` to learn how and found no way."""
    for tried in (False, True):
        if labels := {label for label, own in subject.blind.items() if own is tried}:
            names = [change.name for change in subject.changes if any(arm.label in labels for arm in change.arms)]
            in_every_game = any(arm.label in labels for arm in subject.baselines)
            yield Finding("Blindness", names=[] if in_every_game else list(dict.fromkeys(names)), tried=tried)
