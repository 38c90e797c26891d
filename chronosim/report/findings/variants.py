"""Findings on a study's changes, apart from the shifts themselves: what they leave alone, and what can't be told."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from chronosim.metrics import Metric, changes_at
from chronosim.report.changes import Change
from chronosim.report.findings.effects import effects_of
from chronosim.report.findings.finding import Finding
from chronosim.report.findings.shifts import Shift
from chronosim.report.subject import Step, Subject
from chronosim.report.wording import surcharged_land
from chronosim.stats import Verdict, together

WORTH_STATING = 3  # a bound is stated if it is at most so many times the difference worth noticing
MOST_STEADY = 2


class Reason(Enum):
    """Why a change has no shift."""

    SAME_GAMES = auto()
    BLIND = auto()
    NEVER_IN_PLAY = auto()
    SMALL = auto()
    TOO_FEW_GAMES = auto()


@dataclass(frozen=True)
class Quiet(Finding):
    """Changes that moved nothing clearly."""

    reason: Reason
    changes: Sequence[Change]

    @property
    def link(self) -> str:
        return "#explorer"


@dataclass(frozen=True)
class Steady(Finding):
    """Topics that no change moves by more than a bound. Each is given by its first metric."""

    bounds: Sequence[tuple[Metric, float, list[int]]]  # with the player counts at which it holds

    @property
    def link(self) -> str:
        return self.bounds[0][0].name


@dataclass(frozen=True)
class Skill(Finding):
    """A change has no clear effect on how often the best strategy wins, and none beyond the bound."""

    change: Change
    step: Step
    bound: float

    @property
    def link(self) -> str:
        return self.step.metric.name


@dataclass(frozen=True)
class Lead(Finding):
    """A change's main effect, as the answer of a first page."""

    shift: Shift

    @property
    def link(self) -> str:
        return self.shift.link


@dataclass(frozen=True)
class Deterrent(Finding):
    """Surcharges whose first card or écu takes away most of the building on their terrain, at every player count."""

    cuts: Mapping[str, float]  # by terrain, the fraction of its share of the tiles that goes
    shifts: Sequence[Shift]

    @property
    def link(self) -> str:
        return self.shifts[0].link


@dataclass(frozen=True)
class Overview(Finding):
    """How many of a study's many changes have a clear effect."""

    moving: int
    changes: int

    @property
    def link(self) -> str:
        return "#all"


@dataclass(frozen=True)
class Holding(Finding):
    """How a main effect fares in the study's other settings."""

    shifts: Sequence[Shift]

    @property
    def link(self) -> str:
        return self.shifts[0].link


@dataclass(frozen=True)
class Spare(Finding):
    """The baseline's value of a rule lies beyond the one at which the rule stops mattering."""

    change: Change
    enough: float | str
    counts: Sequence[int]

    @property
    def link(self) -> str:
        return "#explorer"


@dataclass(frozen=True)
class Interaction(Finding):
    """Metrics on which what one varied rule does depends on the other's value."""

    metrics: Sequence[Metric]

    @property
    def link(self) -> str:
        return self.metrics[0].name


@dataclass(frozen=True)
class Blindness(Finding):
    """Rules that the players didn't play for: either they can't, or they tried to learn how and found nothing."""

    changes: Sequence[Change]  # none if the rule is the baseline's own
    tried: bool


def quiet(subject: Subject, groups: Sequence[Sequence[Change]]) -> list[Quiet]:
    reasons = [_reason(subject, group) for group in groups]
    return [
        Quiet(reason, [group[0] for group, own in zip(groups, reasons, strict=True) if own is reason])
        for reason in Reason
        if reason in reasons
    ]


def _reason(subject: Subject, group: Sequence[Change]) -> Reason:
    tested = [change for change in group if subject.tested([change], ["ecus"])]
    arms = [(arm, change.players) for change in tested for arm in change.arms if arm.label != arm.baseline]
    if not tested:
        return Reason.SAME_GAMES
    if any(subject.is_blind(arm) for arm, _ in arms):
        return Reason.BLIND
    verdict = together(each.answer.verdict for each in subject.tested(group, subject.primary))
    if all(
        0 < len(subject.measures.idle_keys(arm, n)) == len(changes_at(subject.baseline_of(arm).rules, arm.rules, n))
        for arm, n in arms
    ):
        return Reason.NEVER_IN_PLAY
    return Reason.SMALL if verdict is Verdict.WITHIN else Reason.TOO_FEW_GAMES


def steady(subject: Subject) -> Iterator[Steady]:
    """The primary topics that every change leaves nearly alone at most player counts, if no player is blind to one."""
    bounds = []
    for names in subject.topics.values() if not subject.blind else ():
        metric = subject.metric(names[0])
        own = {count: bound for count in subject.players if (bound := _bound(subject, names, count)) is not None}
        if 2 * len(own) > len(subject.players) and any(own.values()) and not metric.name.startswith("win"):
            bounds.append((metric, max(own.values()), list(own)))
    # What players feel in any game comes before what only concerns terrain.
    bounds.sort(key=lambda each: (each[0].is_priced_by("surcharge"), -len(each[2])))
    if bounds:
        yield Steady(bounds[:MOST_STEADY])


def _bound(subject: Subject, names: Sequence[str], players: int) -> float | None:
    """How far any change moves these metrics at most, if that is little enough to be worth stating."""
    tested = subject.tested([change for change in subject.changes if change.players == players], names)
    # A combination of varied rules is no change of its own, but it counts here if it clearly moves the metric.
    effects = (subject.measures.effect(arm, players, name) for arm in subject.compared for name in names)
    tested += [each for each in effects if each and each.clear]
    most = subject.metric(names[0]).noticeable * (1 if any(each.clear for each in tested) else WORTH_STATING)
    bound = max((each.answer.bound for each in tested), default=0.0)
    return bound if bound <= most else None


def skill(subject: Subject) -> Iterator[Skill]:
    """In a tournament, each change that doesn't clearly move the best strategy's win rate."""
    name = subject.best_wins
    for group in subject.groups if name else ():
        change = next((each for each in group if each.players == subject.focus), group[0])
        step = subject.step(change.arms[0], change.arms[-1], change.players, name)
        tested = subject.tested(group, [name])
        if step and tested and not any(each.clear for each in tested) and not subject.blind:
            yield Skill(change, step, max(each.answer.bound for each in tested))


def deterrent(subject: Subject, leads: Sequence[Shift]) -> Deterrent | None:
    cuts = {}
    for shift in leads:
        land, effects = surcharged_land(shift.example.change.name), shift.effects
        halved = shift.counts == list(subject.players) and all(each.new <= each.old / 2 for each in effects)
        if not (land and halved and shift.example.step == (0, 1) and shift.example.direct and shift.metric.use):
            return None
        cuts[land] = 1 - sum(each.new for each in effects) / sum(each.old for each in effects)
    return Deterrent(cuts, leads) if cuts else None


def spare(subject: Subject, lead: Shift) -> Iterator[Spare]:
    """Only where the games show no large effect of the difference, and bound it usefully on every primary metric."""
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
        yield Spare(lead.example.change, lead.example.step[1], counts)


def interaction(subject: Subject) -> Iterator[Interaction]:
    found = subject.measures.comparisons
    if names := dict.fromkeys(key.metric for key in found if key.kind == "interaction" and found[key].clear):
        yield Interaction([subject.metric(name) for name in names])


def blindness(subject: Subject) -> Iterator[Blindness]:
    for tried in (False, True):
        labels = {label for label, own in subject.blind.items() if own is tried}
        if labels & {arm.label for arm in subject.baselines}:
            yield Blindness([], tried)
        elif labels:
            blind = (group for group in subject.groups if any(a.label in labels for each in group for a in each.arms))
            yield Blindness([group[0] for group in blind], tried)
