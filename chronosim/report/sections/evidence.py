"""The sections behind the first page: the variants against the targets, the confirmation, and the other settings."""

from collections.abc import Iterator

from chronosim.metrics import Verdict, change_text
from chronosim.report.answer.advice import SHADES, WORDS, WORST, placing_name, rankings_of
from chronosim.report.answer.confirmation import TAGS
from chronosim.report.answer.holding import HOLDS, REVERSED, Claim, standings
from chronosim.report.answer.lines import MOST_LINES, claim_of
from chronosim.report.answer.page import Answer
from chronosim.report.page import Block, Cell, Folded, Section, Table, Text
from chronosim.report.sections.cells import POINTS, difference_cell
from chronosim.report.subject import Subject
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, small, word

MOST_PLACINGS = 6
MOST_SETTINGS = 24


def targets_section(subject: Subject) -> Iterator[Section]:
    blocks: list[Block] = []
    for players, ranking in rankings_of(subject).items():
        conditions = [each.condition for each in ranking.recommended.evidence]
        head = ["Variant", *(f"{each.metric.title}: {limits_text(each)}" for each in conditions), "Targets"]
        rows: list[list[str | Cell]] = []
        for place, placing in enumerate(ranking.placings):
            if place >= MOST_PLACINGS and ranking.baseline not in placing.arms:
                continue
            own = {each.condition.name: each for each in placing.evidence}
            cells = (
                Cell(*evidence_texts(seen), shade=SHADES[seen.verdict]) if seen else Cell("")
                for seen in (own.get(each.name) for each in conditions)
            )
            verdict = Cell(WORDS[placing.verdict], strong=placing.verdict is Verdict.WITHIN)
            rows.append([capital(placing_name(subject, placing, players)), *cells, verdict])
        blocks.append(Folded(f"The best at {at(players)}", [Table("", head, rows)]))
    if blocks:
        text = (
            "A target is met when its whole interval lies within the limits. Variants that meet every target come "
            "first, the smallest change before the others. A shaded figure is missed or undecided."
        )
        text += f" {WORST}" * (len(subject.settings) > 1)
        yield Section("targets", "Targets", [Text(text), *blocks])


def confirmation_section(answer: Answer) -> Iterator[Section]:
    subject, confirmation = answer.subject, answer.confirmation
    if confirmation is None or not confirmation.games:
        return
    rows: list[list[str | Cell]] = [
        [
            _claim_text(subject, claim),
            *(difference_cell(claim.metric, estimate) for estimate in (claim.estimate, check.estimate)),
            _status(check.status, TAGS[check.status]),
        ]
        for claim, check in answer.checks.items()
    ]
    text = (
        f"The largest of many effects tends to look larger than it is, and may belong to one player. So "
        f"{confirmation.player} played the leading results again, in {confirmation.games:,} games on fresh deals. "
        f"Its figures are free of that bias. {POINTS}"
    )
    table = Table("", ["Finding", "Found", "Again", "Verdict"], rows)
    yield Section("confirmation", "Confirmation", [Text(text), *[table] * bool(rows)])


def holding_section(answer: Answer) -> Iterator[Section]:
    subject = answer.subject
    if len(subject.settings) < 2:
        return
    claims = [claim_of(line.effects[0]) for lines in answer.lines.values() for line in lines[:MOST_LINES]]
    claims += [told.claim for told in answer.standing if told.claim]
    blocks: list[Block] = [
        Text(
            "A finding holds in a setting if the same difference is clear there too. It is small or absent if the "
            "games rule out half of it, or one worth noticing, and unclear if they are too few to tell."
            if claims
            else "No finding is clear yet, so there is none to look for in the other settings."
        )
    ]
    for claim in claims:
        judged = standings(subject, claim)
        rows: list[list[str | Cell]] = [
            [arm.setting.label, change_text(claim.metric, estimate), _status(status, status)]
            for arm, status, estimate in judged[:MOST_SETTINGS]
        ]
        held = f"holds in {sum(each.status == HOLDS for each in judged)} of {len(judged)}"
        table = Table("", ["Setting", "Difference", "Verdict"], rows)
        blocks.append(Folded(f"{_claim_text(subject, claim)}: {held}", [table]))
    yield Section("holds", "Does the finding hold?", blocks)


def _claim_text(subject: Subject, claim: Claim) -> str:
    what, players = small(claim.metric.title), claim.players
    if claim.before is None:
        return f"{at(players)}: {what} against the fair share"
    change = subject.change_name(claim.after, players)
    for each in subject.changes:
        if each.values and each.players == players and claim.before in each.arms and claim.after in each.arms:
            values = (word(each.values[each.arms.index(arm)]) for arm in (claim.before, claim.after))
            change = f"{each.name} {' to '.join(values)}"
    return f"{at(players)}, {change}: {what}"


def _status(status: str, text: str) -> Cell:
    return Cell(text, strong=status == REVERSED, shade={HOLDS: 0.35, REVERSED: -0.6}.get(status, 0.0))
