"""A card for each player count, with a line for each change: what it does, and where more of it stops mattering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chronosim.metrics import changes_at
from chronosim.report.answer.confirmation import Check, Confirmation, sentence_of, tag_of
from chronosim.report.answer.effects import MOVES, Effect, course, effects_of, leading, ranked
from chronosim.report.answer.holding import HOLDS, Claim, holds, standings
from chronosim.report.answer.standing import CLEAR, NONE, UNSURE
from chronosim.report.changes import Change, is_varied, whole
from chronosim.report.page import Finding
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, few, listed, quoted, small, word
from chronosim.stats import Call
from chronosim.studies import Arm

MOST_LINES = 5  # on a card
MOST_EFFECTS = 24  # on the whole page, though a line always has room for three
MOST_STEPS = 6
EXPLORATORY, IDLE = "exploratory", "never in play"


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
        players: [line for group in _groups(subject, players) if (line := _best_setting(subject, group))]
        for players in subject.players
    }
    most = min(6, max(3, MOST_EFFECTS // max(1, sum(min(len(lines), MOST_LINES) for lines in found.values()))))
    return {
        players: [
            Line(line.change, leading(line.effects, most)) for line in sorted(lines, key=lambda each: -each.weight)
        ]
        for players, lines in found.items()
    }


def card(
    subject: Subject,
    players: int,
    lines: Sequence[Line],
    checks: Mapping[Claim, Check],
    confirmation: Confirmation | None,
) -> Iterator[Finding]:
    shown = {line.change: line for line in lines[:MOST_LINES]}
    yield from (_finding(subject, shown[change], checks, confirmation) for change in subject.changes if change in shown)
    if others := [_name(subject, line.change) for line in lines[MOST_LINES:]]:
        yield Finding("Smaller effects:", f"{few(others)}.", CLEAR)
    told = {_name(subject, line.change) for line in lines}
    quiet: dict[tuple[str, str], list[str]] = {}
    for group in _groups(subject, players):
        if (name := _name(subject, group[0])) not in told:
            steps = f" from {word(group[0].values[0])} to {word(group[0].values[-1])}" if group[0].values else ""
            quiet.setdefault(_silence(subject, group), []).append(name + steps)
    yield from (Finding(opening, f"{few(names)}.", tag) for (opening, tag), names in sorted(quiet.items()))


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


def _origin(subject: Subject, change: Change) -> str:
    """The varied variants count as one change, and each named one as its own."""
    arm = next(arm for arm in change.arms if arm.label != arm.baseline)
    return "" if is_varied(arm) else arm.label if subject.comparing else arm.variant.name


def _variant(subject: Subject, effect: Effect) -> str:
    where = f" ({effect.after.setting.label})" if len(subject.baselines) > 1 else ""
    return subject.change_name(effect.after, effect.players) + where


def _name(subject: Subject, change: Change) -> str:
    label = change.arms[0].setting.label
    return quoted(label) if subject.comparing and label else change.name


def _groups(subject: Subject, players: int) -> list[list[Change]]:
    """Each change in all the settings."""
    groups: dict[str, list[Change]] = {}
    for change in subject.changes:
        if change.players == players:
            groups.setdefault(_name(subject, change), []).append(change)
    return list(groups.values())


def _best_setting(subject: Subject, group: Sequence[Change]) -> Line | None:
    """A change is told from the first setting whose leading effect most settings share."""
    lines = [Line(change, effects) for change in group if (effects := ranked(effects_of(subject, change)))]

    def shared(line: Line) -> tuple[bool, int]:
        lead = line.effects[0]
        return not lead.direct, sum(each.status == HOLDS for each in standings(subject, claim_of(lead)))

    return max(lines, key=shared) if len(lines) > 1 else next(iter(lines), None)


def _finding(subject: Subject, line: Line, checks: Mapping[Claim, Check], confirmation: Confirmation | None) -> Finding:
    change, name = line.change, capital(_name(subject, line.change))
    if len(subject.settings) > 1:
        name += f" ({subject.where(change.arms[:1])})"
    headline, opening, doubt, level = f"{name}:", "", "", ""
    places: Sequence[int] = range(len(change.arms))
    if len(change.values) == 2:
        headline = f"{name} from {word(change.values[0])} to {word(change.values[1])}:"
    elif change.values:
        last = _last_that_matters(subject, change)
        verdict, doubt = _beyond(subject, change, last)
        headline = f"{name}: {verdict}."
        level = _levels_off(line, last, confirmation) if confirmation and last < len(places) - 1 else ""
        if len(places) > MOST_STEPS:  # only a step, or the way to the last value, has been tested
            places = sorted({*places[: min(last + 1, MOST_STEPS - 1)], places[-1]})
        opening = f"At {listed(word(change.values[place]) for place in places)}: "
    arms = [change.arms[place] for place in places]
    detail = opening + "; ".join(_course(subject, change, effect, arms) for effect in line.effects) + "."
    seen = [checks[claim] for claim in claims_of(subject, line) if claim in checks] if checks else []
    tag = CLEAR if any(effect.metric.primary for effect in line.effects) else EXPLORATORY
    tag, step = tag_of(seen, len(seen) == len(line.effects)) if seen else tag, ""
    if seen and len(change.values) > 2 and (before := seen[0].claim.before):
        step = " from {} to {}".format(
            *(word(change.values[change.arms.index(a)]) for a in (before, seen[0].claim.after))
        )
    idle = [] if change.values else subject.measures.idle_keys(change.arms[-1], change.players)
    notes = [doubt, f"Never came into play: {listed(idle)}." if idle else "", sentence_of(seen, step), level]
    lead, briefly = line.effects[0], len(subject.changes) > 4 * len(subject.settings)
    if where := holds(subject, claim_of(lead), briefly):
        notes.append(f"{lead.metric.title}: {small(where)}" if len(line.effects) > 1 else where)
    return Finding(headline, detail, tag, " ".join(filter(None, notes)))


def _levels_off(line: Line, last: int, confirmation: Confirmation) -> str:
    """What the confirming player saw of the first step that doesn't matter, if it has played that."""
    change = line.change
    before, after = change.arms[last : last + 2]
    seen = [(e.metric, confirmation.between(before, after, change.players, e.metric.name)) for e in line.effects]
    found = [(metric, each) for metric, each in seen if each and metric.primary]
    step = f"from {word(change.values[last])} to {word(change.values[last + 1])}"
    if moved := [small(m.title) for m, each in found if each.significant and abs(each.estimate.value) >= m.noticeable]:
        return f"But with {confirmation.player}, the step {step} still moves {listed(moved)}."
    level = [small(metric.title) for metric, each in found if each.judgement.bound <= metric.noticeable]
    return f"Confirmed as nearly level {step}: {listed(level)}." if level else ""


def _course(subject: Subject, change: Change, effect: Effect, arms: Sequence[Arm]) -> str:
    """An effect that is clear only over several steps is told over just those."""
    text = course(subject, effect, arms)
    if MOVES in text:
        return text
    ends = (word(change.values[change.arms.index(arm)]) for arm in (effect.before, effect.after))
    return f"{course(subject, effect)} from {' to '.join(ends)}"


def plateau(subject: Subject, change: Change) -> int | None:
    """The place of the value beyond which the games rule out any sizeable effect on a primary metric."""
    last = _last_that_matters(subject, change)
    return last if last < len(change.values) - 1 and not _unbounded(subject, change, last) else None


def _last_that_matters(subject: Subject, change: Change) -> int:
    """The place of the first value beyond which no sizeable effect is clear."""
    starts = (change.arms.index(effect.before) for effect in effects_of(subject, change) if effect.sizeable)
    return max(starts, default=-1) + 1


def _beyond(subject: Subject, change: Change, last: int) -> tuple[str, str]:
    """What the values past this one do, and what the games leave open about them."""
    values = list(map(word, change.values))
    if last == len(values) - 1:
        return f"it still matters from {values[-2]} to {values[-1]}", ""
    more = f"more than {values[last]}" if last else f"going from {values[0]} to {values[-1]}"
    if unbounded := _unbounded(subject, change, last):
        return f"{more} shows no sizeable effect", f"Not ruled out: one in {few(unbounded, 3, 'or')}."
    return f"{more} does almost nothing", ""


def _unbounded(subject: Subject, change: Change, start: int) -> list[str]:
    """The topics that may move by more than is worth noticing, from this value on."""
    return [
        topic
        for topic, names in subject.topics.items()
        if (keys := subject.keys_between(change.pairs(start), change.players, names))
        and subject.measures.bound(keys) > subject.metric(names[0]).noticeable
    ]


def _silence(subject: Subject, group: Sequence[Change]) -> tuple[str, str]:
    """Why a change has no line: the opening of the sentence that names it, and its tag."""
    measures, players = subject.measures, group[0].players
    pairs = [pair for change in group for pair in change.pairs()]
    keys = subject.keys_between(pairs, players, [name for names in subject.topics.values() for name in names])
    if not keys:
        return "The same games:" if subject.comparing else "Changes no rule here:", ""
    arms = [arm for change in group for arm in change.arms if arm.label != arm.baseline]
    if all(_never_met(subject, arm, players) for arm in arms):
        return "Never came into play:", IDLE
    if measures.call(keys) is Call.SMALL:
        return "No sizeable effect:", NONE
    return "No clear effect yet:", UNSURE


def _never_met(subject: Subject, arm: Arm, players: int) -> bool:
    idle = subject.measures.idle_keys(arm, players)
    return len(idle) == len(changes_at(subject.baseline_of(arm).rules, arm.rules, players)) > 0
