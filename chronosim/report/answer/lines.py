"""Which effects of which changes the first page tells, and which are left over as side effects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chronosim.report.answer.effects import Effect, effects_of, leading, ranked
from chronosim.report.answer.holding import HOLDS, Claim, standings
from chronosim.report.changes import Change, is_varied, whole
from chronosim.report.subject import Subject
from chronosim.report.wording import quoted

MOST_LINES = 5  # on a card
MOST_EFFECTS = 24  # on the whole page, though a line always has room for three


@dataclass(frozen=True)
class Line:
    """A change, and the effects that are told of it."""

    change: Change
    effects: Sequence[Effect]

    @property
    def weight(self) -> float:
        return max((effect.weight for effect in self.effects if not effect.direct), default=0)


def claim_of(effect: Effect) -> Claim:
    return Claim(effect.metric, effect.players, effect.before, effect.after, effect.estimate)


def claims_of(subject: Subject, line: Line) -> list[Claim]:
    """A line's effects at the one step where they are largest, which is what a confirmation plays again."""
    told = {effect.metric.name for effect in line.effects}
    effects = [effect for effect in effects_of(subject, line.change) if effect.metric.name in told]
    steps = [[each for each in effects if (each.before, each.after) == step] for step in pairwise(line.change.arms)]
    best = max(steps, key=lambda step: sum(effect.weight for effect in step))
    return list(map(claim_of, ranked(best) or line.effects[:1]))


def lines_of(subject: Subject) -> dict[int, list[Line]]:
    """By player count, the changes that have a clear effect, those with the largest consequences first."""
    found = {
        players: [line for group in groups_of(subject, players) if (line := _best_setting(subject, group))]
        for players in subject.players
    }
    most = min(6, max(3, MOST_EFFECTS // max(1, sum(min(len(lines), MOST_LINES) for lines in found.values()))))
    return {
        players: [
            Line(line.change, leading(line.effects, most)) for line in sorted(lines, key=lambda each: -each.weight)
        ]
        for players, lines in found.items()
    }


def side_effects(subject: Subject) -> list[tuple[str, Effect]]:
    """Every large effect of any variant, with the change's name: the largest of its family, largest first."""
    found: dict[str, list[Effect]] = {}
    for arm in subject.compared:
        for players in subject.players:
            change = whole(subject.baseline_of(arm), arm, players)
            found.setdefault(_origin(subject, change), []).extend(e for e in effects_of(subject, change) if e.large)
    effects = [effect for each in found.values() for effect in ranked(each)]
    return [(_variant(subject, each), each) for each in sorted(effects, key=lambda each: (each.direct, -each.weight))]


def untold(subject: Subject, lines: Mapping[int, Sequence[Line]]) -> list[tuple[str, Effect]]:
    """The side effects that no card has, at any player count."""
    shown = (line for each in lines.values() for line in each[:MOST_LINES])
    told = {(_origin(subject, line.change), effect.family) for line in shown for effect in line.effects}
    return [
        (name, effect)
        for name, effect in side_effects(subject)
        if (_origin(subject, whole(effect.before, effect.after, effect.players)), effect.family) not in told
    ]


def name_of(subject: Subject, change: Change) -> str:
    label = change.arms[0].setting.label
    return quoted(label) if subject.comparing and label else change.name


def groups_of(subject: Subject, players: int) -> list[list[Change]]:
    """Each change in all the settings."""
    groups: dict[str, list[Change]] = {}
    for change in subject.changes:
        if change.players == players:
            groups.setdefault(name_of(subject, change), []).append(change)
    return list(groups.values())


def _best_setting(subject: Subject, group: Sequence[Change]) -> Line | None:
    """A change is told from the first setting whose leading effect most settings share."""
    lines = [Line(change, effects) for change in group if (effects := ranked(effects_of(subject, change)))]

    def shared(line: Line) -> tuple[bool, int]:
        lead = line.effects[0]
        return not lead.direct, sum(each.status == HOLDS for each in standings(subject, claim_of(lead)))

    return max(lines, key=shared) if len(lines) > 1 else next(iter(lines), None)


def _origin(subject: Subject, change: Change) -> str:
    """The varied variants count as one change, and each named one as its own."""
    arm = next(arm for arm in change.arms if arm.label != arm.baseline)
    return "" if is_varied(arm) else arm.label if subject.comparing else arm.variant.name


def _variant(subject: Subject, effect: Effect) -> str:
    where = f" ({effect.after.setting.label})" if len(subject.baselines) > 1 else ""
    return subject.change_name(effect.after, effect.players) + where
