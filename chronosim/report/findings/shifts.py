"""What a change does to a metric, said once for all player counts and settings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from chronosim.metrics import Metric
from chronosim.report.changes import Change
from chronosim.report.findings.effects import Effect, effects_of, family_of
from chronosim.report.findings.holding import Claim, Status, standings
from chronosim.report.subject import Subject
from chronosim.studies import Arm

MOST_OF_IT = 0.7  # a sweep is told by its shortest stretch that has this much of its largest effect
LITTLE = 1 / 3  # of that stretch's effect


@dataclass(frozen=True)
class Shift:
    example: Effect  # the one whose figures are quoted
    effects: Sequence[Effect]  # the same step in the same setting, at each player count where it goes that way
    opposite: Sequence[int]  # the player counts at which it goes the other way
    levels_off: bool  # whether the games show that the rule's further values add little to it
    settings: Mapping[Status, Sequence[Arm]]  # how it fares in each of the study's settings, if there are several

    @property
    def metric(self) -> Metric:
        return self.example.metric

    @property
    def cause(self) -> tuple[object, ...]:
        """A key that is equal for the shifts that one step of one change brings about."""
        change = self.example.change
        return change.name, change.choice, self.example.step, self.example.after.baseline

    @property
    def counts(self) -> list[int]:
        return [effect.players for effect in self.effects]

    @property
    def weight(self) -> float:
        return max(effect.weight for effect in self.effects)

    @property
    def fragile(self) -> bool:
        """Whether another setting contradicts it, or most of the settings don't show it."""
        held, asked = len(self.settings.get(Status.HOLDS, ())), sum(map(len, self.settings.values()))
        return Status.REVERSED in self.settings or Status.ABSENT in self.settings or 0 < 2 * held <= asked


def claim_of(effect: Effect) -> Claim:
    return Claim(effect.metric, effect.players, effect.before, effect.after, effect.estimate)


def shifts_of(subject: Subject, group: Sequence[Change]) -> list[Shift]:
    """What one change does, from its games at each player count and in each setting. The first is its main effect."""
    by_metric: dict[str, list[Effect]] = {}
    for effect in (effect for change in group for effect in effects_of(subject, change)):
        by_metric.setdefault(effect.metric.name, []).append(effect)
    shifts = [
        _shift(subject, effects)
        for effects in by_metric.values()
        if any(effect.metric.primary or effect.large for effect in effects)
    ]
    # A family is told by the member that a designer would ask about: the best strategy's wins, or crowding.
    asked = (subject.best_wins, "crowding")
    families: dict[str, Shift] = {}
    for shift in sorted(shifts, key=lambda each: (each.metric.name not in asked, -each.weight)):
        families.setdefault(family_of(shift.metric), shift)
    return sorted(families.values(), key=_order)


def _order(shift: Shift) -> tuple[bool, bool, bool, bool, float]:
    """First whether players use the thing that the rule prices, then who wins, and last what they pay for it."""
    direct, metric = shift.example.direct, shift.metric
    # That players swap cards once there is a market goes without saying.
    used = direct and metric.use and metric.name != "swaps" and any(effect.large for effect in shift.effects)
    return not used, not metric.name.startswith("win["), shift.fragile, direct, -shift.weight


def _shift(subject: Subject, effects: Sequence[Effect]) -> Shift:
    votes = Counter((effect.step, effect.rises) for effect in effects)
    baselines = [arm.label for arm in subject.baselines]

    def typical(effect: Effect) -> tuple[int, int, bool, bool, float]:
        setting = baselines.index(effect.after.baseline)
        return votes[effect.step, effect.rises], -setting, effect.large, effect.players == subject.focus, effect.weight

    example = max(_shortest_steps(effects), key=typical)
    alike = [each for each in effects if (each.step, each.after.baseline) == (example.step, example.after.baseline)]
    told = [each for each in alike if each.rises == example.rises]
    levels_off = all(_levels_off(subject, effect) for effect in told)
    if not levels_off and all(effect.after.label == effect.after.baseline for effect in told):
        # A designer thinks of a change as leading away from the rules that are printed.
        example, told = example.reversed(), [effect.reversed() for effect in told]
    opposite = [each.players for each in alike if each.players not in {effect.players for effect in told}]
    return Shift(example, told, opposite, levels_off, standings(subject, claim_of(example)))


def _shortest_steps(effects: Sequence[Effect]) -> Iterator[Effect]:
    """For each player count and setting, the shortest stretch of values that has most of the effect."""
    cells: dict[tuple[int, str], list[Effect]] = {}
    for effect in effects:
        cells.setdefault((effect.players, effect.after.baseline), []).append(effect)
    for own in cells.values():
        largest, arms = max(abs(effect.estimate.value) for effect in own), own[0].change.arms
        enough = (effect for effect in own if abs(effect.estimate.value) >= MOST_OF_IT * largest)
        yield min(enough, key=lambda each: (arms.index(each.after) - arms.index(each.before), -each.weight))


def _levels_off(subject: Subject, effect: Effect) -> bool:
    last = effect.change.arms[-1]
    rest = effect.after != last and subject.step(effect.after, last, effect.players, effect.metric.name)
    if not rest:
        return False
    size, further = abs(effect.estimate.value), rest.comparison.answer.bound
    return further <= max(LITTLE * size, min(effect.metric.noticeable, 2 * LITTLE * size))
