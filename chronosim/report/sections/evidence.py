"""The sections behind the first page: every finding, the targets, the confirmation and the open questions."""

from collections.abc import Iterator

from chronosim.metrics import Estimate, Key, Metric, amount, number, open_questions, places, span
from chronosim.report.findings.advice import arm_of, deciding, unsettled
from chronosim.report.findings.holding import Claim, Status
from chronosim.report.findings.outline import Outline, Part, telling
from chronosim.report.first_page import HEADINGS
from chronosim.report.names import row_name, variant_name, with_seats_named
from chronosim.report.page import Block, Cell, Folded, Paragraph, Section, Table, Text
from chronosim.report.speaker import Speaker
from chronosim.report.subject import Subject
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, counted, rule_name, word
from chronosim.runs import Run
from chronosim.stats import Verdict

MOST_CHANGES = 40
MOST_PLACINGS = 12
MOST_QUESTIONS = 200
POINTS = "A difference between shares is in percentage points."
TARGET_WORDS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}
TARGET_SHADES = {Verdict.WITHIN: 0.0, Verdict.BEYOND: -0.8, Verdict.OPEN: -0.2}
CHECKS = {
    Status.HOLDS: Cell("confirmed", shade=0.35),
    Status.REVERSED: Cell("reversed", strong=True, shade=-0.6),
    Status.ABSENT: Cell("small or absent"),
    Status.UNCLEAR: Cell("too few games"),
}


def value_cell(metric: Metric, estimate: Estimate | None, clear: bool = False) -> Cell:
    """A value above its interval."""
    if estimate is None:
        return Cell("")
    return Cell(amount(metric, estimate.value, places(metric, estimate)), span(metric, estimate), clear)


def difference_cell(metric: Metric, estimate: Estimate, clear: bool = False) -> Cell:
    text = number(metric, estimate.value, places(metric, estimate), signed=True)
    return Cell(text, span(metric, estimate, signed=True), clear)


def findings_section(outline: Outline) -> Iterator[Section]:
    """All that the first page would say if it had the room."""
    speaker, blocks = Speaker(outline.subject), list[Block]()
    moving = sorted(filter(None, outline.shifts), key=lambda shifts: -shifts[0].weight)
    for shifts in moving[:MOST_CHANGES]:
        causes = [shift.cause for shift in shifts]
        sentences = speaker.paragraph([telling(each) for each in sorted(shifts, key=lambda s: causes.index(s.cause))])
        blocks.append(Paragraph(speaker.phrase("change_name", shifts[0].example.change), sentences, bulleted=True))
    if len(moving) > MOST_CHANGES:
        blocks.append(Text(f"These are {MOST_CHANGES} of the {len(moving):,} changes; effects.csv has all."))
    for part, findings in outline.parts.items():
        if part not in (Part.ANSWER, Part.SURE) and (rest := [each for each in findings if each.kind != "Shift"]):
            blocks.append(Paragraph(HEADINGS[part], speaker.paragraph(rest), bulleted=True))
    if blocks:
        yield Section("all", "All findings", blocks)


def targets_section(subject: Subject) -> Iterator[Section]:
    text = (
        "A target is met when its whole interval lies within the limits, and missed when it clearly lies outside. The "
        "variants that meet every target come first, the smallest change before the others. A shaded figure is missed "
        "or undecided."
    )
    if len(subject.settings) > 1:
        text += " Each figure is from the setting where it fares worst."
    blocks: list[Block] = [Text(text)]
    if leeways := deciding(subject):
        blocks.append(Paragraph("How far the targets can move", list(map(Speaker(subject).say, leeways))))
    for ranking in subject.rankings:
        conditions = [each.condition for each in ranking.current.evidence]
        titles = (f"{capital(with_seats_named(each.metric.title))}: {limits_text(each)}" for each in conditions)
        rows: list[list[str | Cell]] = []
        for place, placing in enumerate(ranking.placings):
            if place < MOST_PLACINGS or placing is ranking.current:
                own = {each.condition.name: each for each in placing.evidence}
                cells = (
                    Cell(*evidence_texts(seen), shade=TARGET_SHADES[seen.verdict]) if seen else Cell("")
                    for seen in (own.get(each.name) for each in conditions)
                )
                verdict = Cell(TARGET_WORDS[placing.verdict], strong=True, shade=TARGET_SHADES[placing.verdict])
                rows.append([capital(variant_name(subject, arm_of(placing), ranking.players)), verdict, *cells])
        blocks.append(
            Folded(f"The variants at {at(ranking.players)}", [Table("", ["Variant", "Targets", *titles], rows)])
        )
    if subject.rankings:
        yield Section("targets", "Targets", blocks)


def confirmation_section(outline: Outline) -> Iterator[Section]:
    confirmed = outline.confirmation
    if confirmed and outline.checks:
        text = (
            "The largest of many effects tends to look larger than it is, and may belong to one player. So "
            f"{confirmed.player} played the leading results again, in {confirmed.games:,} games on fresh deals. "
            + POINTS
        )
        rows: list[list[str | Cell]] = [
            [
                _claim_text(outline.subject, check.claim),
                *(difference_cell(check.claim.metric, each) for each in (check.claim.estimate, check.estimate)),
                CHECKS[check.status],
            ]
            for check in outline.checks
        ]
        yield Section(
            "confirmation", "Confirmation", [Text(text), Table("", ["Finding", "Found", "Again", "Verdict"], rows)]
        )


def open_section(subject: Subject, run: Run | None) -> Iterator[Section]:
    keys = open_questions(subject.measures)
    for remedy in unsettled(subject, run):
        rows: list[list[str | Cell]] = [
            [
                f"{capital(with_seats_named(subject.metric(key.metric).title))}: {_question_text(subject, key)}",
                Cell(str(key.players)),
                difference_cell(subject.metric(key.metric), subject.measures.comparisons[key].best.estimate),
            ]
            for key in keys[:MOST_QUESTIONS]
        ]
        text = f"A question is open while the games neither show a difference nor rule out one worth noticing. {POINTS}"
        blocks: list[Block] = [Text(text)]
        if remedy.command:
            blocks.append(Paragraph("All of them at once", [Speaker(subject).say(remedy)]))
        if rows:
            caption = f"The first {MOST_QUESTIONS}." if len(keys) > MOST_QUESTIONS else ""
            table = Table(caption, ["Question", "Players", "Difference so far"], rows)
            blocks.append(Folded(counted(len(keys), "open question"), [table]))
        yield Section("open", "Open questions", blocks)


def _question_text(subject: Subject, key: Key) -> str:
    arms = subject.measures.arms
    if key.kind in ("effect", "step"):
        against = row_name(subject, arms[key.against or arms[key.label].baseline])
    elif key.kind == "lead":
        against = subject.metric(key.against).label
    else:
        against = "the free seats" if key.kind == "worth" else "the fair share"
    return f"{row_name(subject, arms[key.label])} against {against}"


def _claim_text(subject: Subject, claim: Claim) -> str:
    what = f"{capital(with_seats_named(claim.metric.title))} at {at(claim.players)}"
    if claim.before is None:
        return f"{what}, against the fair share"
    for change in subject.changes:
        if change.values and change.players == claim.players and {claim.before, claim.after} <= set(change.arms):
            old, new = (word(change.values[change.arms.index(arm)]) for arm in (claim.before, claim.after))
            return f"{what}, {rule_name(change.name)} from {old} to {new}"
    new, old = (variant_name(subject, arm, claim.players) for arm in (claim.after, claim.before))
    return f"{what}, {new} against {old}"
