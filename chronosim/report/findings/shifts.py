"""What a change does to a metric, said once for all player counts and settings."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from chronosim.metrics import Change, Comparison, Metric, grouped
from chronosim.report.findings import Finding
from chronosim.report.findings.holding import Status, standings
from chronosim.report.subject import Subject
from chronosim.studies import Arm

MOST_OF_IT = 0.7  # a sweep is told by its shortest stretch that has this much of its largest effect
LITTLE = 1 / 3  # of that stretch's effect
SLIGHT = 0.05  # of a metric's own size
PRIMARY_WEIGHT = 3


@dataclass(frozen=True)
class Shift:
    change: Change
    example: Comparison  # the clear effect whose figures are quoted
    effects: Sequence[Comparison]  # the same step in the same setting, at each player count where it goes that way
    opposite: Sequence[int]  # the player counts at which it goes the other way
    levels_off: bool  # whether the games show that the rule's further values add little to it
    settings: Mapping[Status, Sequence[Arm]]  # how it fares in each of the study's settings, if there are several

    @property
    def metric(self) -> Metric:
        return self.example.metric

    @property
    def step(self) -> tuple[float | str, ...]:
        """The varied rule's value before and after; empty for any other change."""
        return self.change.values_of(self.example.arms)

    @property
    def values(self) -> tuple[float, float]:
        """The metric before and after. They differ by just what was found on the deals that both arms played."""
        old = self.example.old.value
        return old, max(round(old + self.example.estimate.value, 12), -math.inf if self.metric.signed else 0)

    @property
    def direct(self) -> bool:
        """Whether the changed rule puts a price or a reward on this very thing."""
        return any(map(self.metric.is_priced_by, self.change.keys))

    @property
    def weight(self) -> float:
        return max(map(weight, self.effects))

    @property
    def fragile(self) -> bool:
        """Whether another setting contradicts it, or most of the settings don't show it."""
        held, asked = len(self.settings.get(Status.HOLDS, ())), sum(map(len, self.settings.values()))
        return Status.REVERSED in self.settings or Status.ABSENT in self.settings or 0 < 2 * held <= asked


def weight(effect: Comparison) -> float:
    """An effect's size, in a unit that unlike metrics share. From 1 up it is large enough to tell.

    That takes a difference worth noticing that is not slight beside the metric's own size, or else something rare that
    doubles or halves.
    """
    metric, size = effect.metric, abs(effect.estimate.value)
    relative = min(1, size / max(abs(effect.old.value), abs(effect.new.value), metric.noticeable * metric.signed, size))
    usual = min(size / metric.noticeable, relative / SLIGHT)
    rare = 2 * relative if 5 * size >= metric.noticeable else 0
    return round(max(usual, rare) * (PRIMARY_WEIGHT if metric.primary else 1), 9)


def family_of(metric: Metric) -> str:
    """Metrics that tell much the same, such as one for each round, have one family and are told once."""
    name = re.sub(r"_round_\d+$|(?<=_seat)_\d$|\[.*", "", metric.name)
    return "crowding" if name.startswith("covered_") else name


def telling(shifts: Iterable[Shift], as_answer: bool = False) -> Iterator[Finding]:
    """Those that one step of one change brings about come together, so that a page names that step only once."""
    causes = grouped(shifts, lambda x: (x.change.name, str(x.change.choice), x.step, x.change.arms[0].baseline))
    for own in causes.values():
        for shift in own:
            yield Finding("Shift", shift.metric.name, shift=shift, also=shift is not own[0], as_answer=as_answer)


def shifts_of(subject: Subject, group: Sequence[Change]) -> list[Shift]:
    """What one change does, from its games at each player count and in each setting. The first is its main effect."""
    shifts = []
    # Of what a tournament counts for each strategy, only the wins are told. The explorer has the rest.
    for name in (name for name in subject.metrics if "[" not in name or name.startswith("win[")):
        clear = [(change, each) for change in group for each in subject.tested([change], [name]) if each.clear]
        if any(each.metric.primary or weight(each) >= 1 for _, each in clear):
            shifts.append(_shift(subject, clear))
    # A family is told by the member that a designer would ask about: the best strategy's wins, or crowding.
    asked = (subject.best_wins, "crowding")
    families: dict[str, Shift] = {}
    for shift in sorted(shifts, key=lambda each: (each.metric.name not in asked, -each.weight)):
        families.setdefault(family_of(shift.metric), shift)
    return sorted(families.values(), key=_order)


def _order(shift: Shift) -> tuple[bool, bool, bool, bool, float]:
    """First whether players use the thing that the rule prices, then who wins, and last what they pay for it."""
    # That players swap cards once there is a market goes without saying.
    used = shift.direct and shift.metric.use and shift.metric.name != "swaps" and shift.weight >= 1
    return not used, not shift.metric.name.startswith("win["), shift.fragile, shift.direct, -shift.weight


def _shift(subject: Subject, clear: Sequence[tuple[Change, Comparison]]) -> Shift:
    votes = Counter((change.values_of(each.arms), each.rises) for change, each in clear)
    baselines = [arm.label for arm in subject.baselines]

    def typical(change: Change) -> tuple[int, int, bool, bool, float]:
        effect, setting = shortest[change], baselines.index(change.arms[0].baseline)
        support = votes[change.values_of(effect.arms), effect.rises]
        return support, -setting, weight(effect) >= 1, change.players == subject.focus, weight(effect)

    shortest = {change: _shortest(change, [each for own, each in clear if own is change]) for change in dict(clear)}
    main = max(shortest, key=typical)
    step = main.values_of(shortest[main].arms), main.arms[0].baseline
    alike = {change: each for change, each in clear if (change.values_of(each.arms), change.arms[0].baseline) == step}
    told = {change: each for change, each in alike.items() if each.rises == shortest[main].rises}
    levels_off = all(_levels_off(subject, change, each) for change, each in told.items())
    if not levels_off and all(each.arms[1] in subject.baselines for each in told.values()):
        # A designer thinks of a change as leading away from the rules that are printed.
        told = {change: each.reversed() for change, each in told.items()}
    opposite = [change.players for change in alike if change not in told]
    return Shift(main, told[main], list(told.values()), opposite, levels_off, standings(subject, told[main]))


def _shortest(change: Change, effects: Sequence[Comparison]) -> Comparison:
    """The shortest stretch of a rule's values that has most of the effect."""
    largest, place = max(abs(each.estimate.value) for each in effects), change.arms.index
    enough = (each for each in effects if abs(each.estimate.value) >= MOST_OF_IT * largest)
    return min(enough, key=lambda each: (place(each.arms[1]) - place(each.arms[0]), -weight(each)))


def _levels_off(subject: Subject, change: Change, effect: Comparison) -> bool:
    rest = subject.step(effect.arms[1], change.arms[-1], change.players, effect.metric.name)
    size = abs(effect.estimate.value)
    little = max(LITTLE * size, min(effect.metric.noticeable, 2 * LITTLE * size))
    return rest is not None and rest.kind == "change" and rest.answer.bound <= little
