"""The clear effects of a change, in the order in which a designer wants to hear of them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chronosim.metrics import Metric, amount, digits, scale
from chronosim.report.changes import Change
from chronosim.report.subject import Subject
from chronosim.report.wording import small
from chronosim.stats import Estimate
from chronosim.studies import Arm

MOVES, STAYS = " \N{RIGHTWARDS ARROW} ", " \N{ALMOST EQUAL TO} "
SLIGHT = 0.05  # of a metric's own size
PRIMARY_WEIGHT = 3
MOST_DECIMALS = 3


@dataclass(frozen=True)
class Effect:
    """A clear difference in one metric, from one arm to another."""

    metric: Metric
    players: int
    before: Arm
    after: Arm
    old: float
    estimate: Estimate
    direct: bool  # whether the changed rule prices this very thing

    @property
    def new(self) -> float:
        return max(round(self.old + self.estimate.value, 12), -math.inf if self.metric.signed else 0)

    @property
    def sizeable(self) -> bool:
        """Whether it is worth noticing; for an exploratory metric, also beside that metric's own size."""
        return self._noticeable >= 1 and (self.metric.primary or self._relative >= SLIGHT)

    @property
    def large(self) -> bool:
        """Something rare that doubles or halves counts too."""
        return self.sizeable or (self._relative >= 1 / 2 and self._noticeable >= 1 / 5)

    @property
    def weight(self) -> float:
        """Its size in a unit that unlike metrics share."""
        weight = max(min(self._noticeable, self._relative / SLIGHT), self.large * self._relative * 2)
        return round(weight * (PRIMARY_WEIGHT if self.metric.primary else 1), 9)

    @property
    def family(self) -> str:
        """Metrics that tell much the same, such as one for each round, are told once."""
        return re.sub(r"_round_\d+$|(?<=_seat)_\d$|(?<=^covered)_.*|(?<=^ahead)\[.*", "", self.metric.name)

    @property
    def _noticeable(self) -> float:
        return round(abs(self.estimate.value) / self.metric.noticeable, 9)

    @property
    def _relative(self) -> float:
        size = max(abs(self.old), abs(self.new), self.metric.noticeable if self.metric.signed else 0)
        return min(1, abs(self.estimate.value) / size) if size else 0.0


def effects_of(subject: Subject, change: Change, start: int = 0) -> list[Effect]:
    """Every clear effect on a primary metric, and every large and clear one on another, from this arm on."""
    measures, found = subject.measures, []
    for before, after in change.pairs(start):
        for name, old in measures.values[before.label, change.players].items():
            comparison = measures.between(after.label, before.label, change.players, name)
            # At a table of one strategy, a metric "for" that strategy is the same metric again.
            if comparison and comparison.clear and ("[" not in name or len(set(after.strategies)) > 1):
                metric = subject.metric(name)
                direct = any(map(metric.is_priced_by, change.rules))
                found.append(Effect(metric, change.players, before, after, old.value, comparison.estimate, direct))
    return [effect for effect in found if effect.metric.primary or effect.large]


def ranked(effects: Iterable[Effect]) -> list[Effect]:
    """The largest of each family, with the consequences of a rule before its effect on the thing that it prices."""
    first: dict[str, Effect] = {}
    for effect in sorted(effects, key=lambda e: (not e.metric.primary, e.metric.name != "covered_faith", -e.weight)):
        first.setdefault(effect.family, effect)
    return sorted(first.values(), key=lambda effect: (effect.direct, -effect.weight))


def leading(effects: Sequence[Effect], most: int) -> list[Effect]:
    """The first of some ranked effects, keeping the last place for a direct one. Slight ones come only alone."""
    direct = [effect for effect in effects if effect.direct][:1]
    others = [effect for effect in effects if not effect.direct and effect.weight >= 1]
    return [*others[: most - len(direct)], *direct] or list(effects[:most])


def course(subject: Subject, effect: Effect, arms: Sequence[Arm] = ()) -> str:
    """`conflict 8.0 → 8.2 ≈ 8.3`: a metric in each of these arms, with an arrow where the step is clear."""
    measures, metric, arms = subject.measures, effect.metric, arms or (effect.before, effect.after)
    steps = [measures.between(b.label, a.label, effect.players, metric.name) for a, b in pairwise(arms)]
    values = [own.value if (own := measures.value(arm, effect.players, metric.name)) else None for arm in arms]
    for place, step in enumerate(steps):
        # With unequal games, two values would differ by more than the deals that they share show.
        unequal = len({measures.games(arm, effect.players) for arm in arms[: place + 2]}) > 1
        if unequal and step and values[place + 1] and (before := values[place]) is not None:
            values[place + 1] = max(before + step.estimate.value, -math.inf if metric.signed else 0)
    few = 0.03 if metric.share else 10  # below this, whole numbers say too little
    rare = any(0 < abs(value) < few for value in values if value)
    decimals = max(digits(metric, effect.estimate.value * (2 if effect.sizeable else 1)), int(rare))
    clear = [pair for pair, step in zip(pairwise(values), steps, strict=True) if step and step.clear]
    while decimals < MOST_DECIMALS and any(_look_equal(metric, pair, decimals) for pair in clear):
        decimals += 1
    first, *others = ("none" if value is None else amount(metric, value, decimals) for value in values)
    signs = (MOVES if step and step.clear else STAYS for step in steps)
    return f"{small(metric.title)} {first}{''.join(map(str.__add__, signs, others))}"


def _look_equal(metric: Metric, values: Iterable[float | None], decimals: int) -> bool:
    return len({value if value is None else round(value * scale(metric), decimals) for value in values}) == 1
