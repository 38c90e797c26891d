"""A card for each player count, with a line for each change that says what it does."""

from collections.abc import Iterator, Mapping, Sequence

from chronosim.metrics import changes_at
from chronosim.report.answer.confirmation import Check, Confirmation, sentence_of, tag_of
from chronosim.report.answer.holding import Claim, holds
from chronosim.report.answer.lines import MOST_LINES, Line, claim_of, claims_of, groups_of, name_of
from chronosim.report.answer.standing import CLEAR, NONE, UNSURE
from chronosim.report.answer.steps import beyond, course_over, last_that_matters, levels_off
from chronosim.report.changes import Change
from chronosim.report.page import Finding
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, few, listed, small, word
from chronosim.stats import Verdict
from chronosim.studies import Arm

MOST_STEPS = 6
EXPLORATORY, IDLE = "exploratory", "never in play"


def card(
    subject: Subject,
    players: int,
    lines: Sequence[Line],
    checks: Mapping[Claim, Check],
    confirmation: Confirmation | None,
) -> Iterator[Finding]:
    shown = {line.change: line for line in lines[:MOST_LINES]}
    yield from (_finding(subject, shown[change], checks, confirmation) for change in subject.changes if change in shown)
    if others := [name_of(subject, line.change) for line in lines[MOST_LINES:]]:
        yield Finding("Other clear effects:", f"{few(others)}.", CLEAR)
    told = {name_of(subject, line.change) for line in lines}
    quiet: dict[tuple[str, str], list[str]] = {}
    for group in groups_of(subject, players):
        if (name := name_of(subject, group[0])) not in told:
            steps = f" from {word(group[0].values[0])} to {word(group[0].values[-1])}" if group[0].values else ""
            quiet.setdefault(_silence(subject, group), []).append(name + steps)
    yield from (Finding(opening, f"{few(names)}.", tag) for (opening, tag), names in sorted(quiet.items()))


def _finding(subject: Subject, line: Line, checks: Mapping[Claim, Check], confirmation: Confirmation | None) -> Finding:
    change, name = line.change, capital(name_of(subject, line.change))
    if len(subject.settings) > 1:
        name += f" ({subject.where(change.arms[:1])})"
    headline, opening, doubt, level = f"{name}:", "", "", ""
    places: Sequence[int] = range(len(change.arms))
    if len(change.values) == 2:
        headline = f"{name} from {word(change.values[0])} to {word(change.values[1])}:"
    elif change.values:
        last = last_that_matters(subject, change)
        verdict, doubt = beyond(subject, change, last)
        headline = f"{name}: {verdict}."
        level = levels_off(line, last, confirmation) if confirmation and last < len(places) - 1 else ""
        if len(places) > MOST_STEPS:  # only a step, or the way to the last value, has been tested
            places = sorted({*places[: min(last + 1, MOST_STEPS - 1)], places[-1]})
        opening = f"At {listed(word(change.values[place]) for place in places)}: "
    arms = [change.arms[place] for place in places]
    detail = opening + "; ".join(course_over(subject, change, effect, arms) for effect in line.effects) + "."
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


def _silence(subject: Subject, group: Sequence[Change]) -> tuple[str, str]:
    """Why a change has no line: the opening of the sentence that names it, and its tag."""
    measures, players = subject.measures, group[0].players
    pairs = [pair for change in group for pair in change.pairs()]
    keys = subject.keys_between(pairs, players, [name for names in subject.topics.values() for name in names])
    if not subject.keys_between(pairs, players, ["ecus"]):
        return "The same games:" if subject.comparing else "Changes no rule here:", ""
    arms = [arm for change in group for arm in change.arms if arm.label != arm.baseline]
    if all(_never_met(subject, arm, players) for arm in arms):
        return "Never came into play:", IDLE
    if keys and measures.verdict(keys) is Verdict.WITHIN:
        return "No sizeable effect:", NONE
    return "No clear effect yet:", UNSURE


def _never_met(subject: Subject, arm: Arm, players: int) -> bool:
    idle = subject.measures.idle_keys(arm, players)
    return len(idle) == len(changes_at(subject.baseline_of(arm).rules, arm.rules, players)) > 0
