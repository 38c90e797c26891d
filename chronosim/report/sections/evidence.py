"""The sections behind the first page: all findings, the targets, the confirmation, the open questions and the audit."""

import math
from collections.abc import Iterator

from chronosim.metrics import Audit, Comparison, Metric, Probe, amount, number, open_questions, places, span
from chronosim.report.findings import Parts
from chronosim.report.findings.advice import deciding, unsettled
from chronosim.report.findings.holding import Status
from chronosim.report.findings.outline import Outline, telling
from chronosim.report.names import row_name, title_of, variant_name
from chronosim.report.page import Block, Cell, Folded, Paragraph, Section, Table, Text
from chronosim.report.speaker import Speaker, figure
from chronosim.report.subject import Subject
from chronosim.report.targets import RESULTS, evidence_texts, limits_text
from chronosim.report.wording import at, capital, counted, listed
from chronosim.stats import Estimate, Verdict

MOST_CHANGES = 40
MOST_PLACINGS = 12
MOST_QUESTIONS = 200
POINTS = "A difference between shares is in percentage points."
PROBE_WORDS = {Verdict.WITHIN: "fine", Verdict.BEYOND: "beyond the limit", Verdict.OPEN: "too few games"}
SHADES = {Verdict.WITHIN: 0.0, Verdict.BEYOND: -0.8, Verdict.OPEN: -0.2}
CHECKS = {
    Status.HOLDS: Cell("confirmed", shade=0.35),
    Status.REVERSED: Cell("reversed", strong=True, shade=-0.6),
    Status.ABSENT: Cell("small or absent"),
    Status.UNCLEAR: Cell("too few games"),
}


def findings_section(outline: Outline, parts: Parts) -> Section:
    """All that the first page would say if it had the room."""
    speaker, blocks = Speaker(outline.subject), list[Block]()
    moving = sorted(filter(None, outline.shifts), key=lambda shifts: -shifts[0].weight)
    for shifts in moving[:MOST_CHANGES]:
        causes = [shift.cause for shift in shifts]
        sentences = speaker.sentences([telling(each) for each in sorted(shifts, key=lambda s: causes.index(s.cause))])
        blocks.append(Paragraph(speaker.phrase("change_name", shifts[0].change), sentences, bulleted=True))
    if len(moving) > MOST_CHANGES:
        blocks.append(Text(f"These are {MOST_CHANGES} of the {len(moving):,} changes; effects.csv has all."))
    rest = {part: [each for each in own if each.kind != "Shift"] for part, own in parts.items()}
    rest |= {part: [] for part in ("answer", "sure", "unsettled")}
    return Section("all", "All findings", [*blocks, *speaker.paragraphs(rest, bulleted=True)])


def targets_section(subject: Subject) -> Section:
    return Section("targets", "Targets", list(_targets(subject)) if subject.rankings else [])


def _targets(subject: Subject) -> Iterator[Block]:
    yield Text(
        "A target is met when its whole interval lies within the limits, and missed when it clearly lies outside. The "
        "variants that meet every target come first, the smallest change before the others. A shaded figure is missed "
        "or undecided." + (" Each figure is from the setting where it fares worst." if subject.several_settings else "")
    )
    if leeways := deciding(subject):
        yield Paragraph("How far the targets can move", Speaker(subject).sentences(leeways))
    for ranking in subject.rankings:
        conditions = [each.condition for each in ranking.current.evidence]
        head = ["Variant", "Targets", *(f"{title_of(each.metric)}: {limits_text(each)}" for each in conditions)]
        rows: list[list[str | Cell]] = []
        for place, placing in enumerate(ranking.placings):
            if place < MOST_PLACINGS or not placing.size:
                own = {x.condition.name: Cell(*evidence_texts(x), shade=SHADES[x.verdict]) for x in placing.evidence}
                name = capital(variant_name(subject, placing.arms[0], ranking.players))
                verdict = Cell(RESULTS[placing.verdict], strong=True, shade=SHADES[placing.verdict])
                rows.append([name, verdict, *(own.get(each.name, Cell("")) for each in conditions)])
        yield Folded(f"The variants at {at(ranking.players)}", [Table("", head, rows)])


def confirmation_section(outline: Outline) -> Section:
    blocks: list[Block] = []
    if (confirmed := outline.confirmation) and outline.checks:
        text = (
            "The largest of many effects tends to look larger than it is, and may belong to one player. So "
            f"{confirmed.player} played the leading results again, in {confirmed.games:,} games on fresh deals. "
        )
        rows = [
            [*_row(outline.subject, x), _gap(x.metric, again), CHECKS[status]] for x, again, status in outline.checks
        ]
        blocks = [Text(text + POINTS), Table("", ["Finding", "Found", "Again", "Verdict"], rows)]
    return Section("confirmation", "Confirmation", blocks)


def open_section(outline: Outline) -> Section:
    subject, blocks = outline.subject, list[Block]()
    for remedy in unsettled(subject, outline.run):
        text = f"A question is open while the games neither show a difference nor rule out one worth noticing. {POINTS}"
        blocks.append(Text(text))
        if remedy.command:
            blocks.append(Paragraph("All of them at once", Speaker(subject).sentences([remedy])))
        if questions := open_questions(subject.measures):
            caption = f"The first {MOST_QUESTIONS}." if len(questions) > MOST_QUESTIONS else ""
            rows = [_row(subject, each.best) for each in questions[:MOST_QUESTIONS]]
            table = Table(caption, ["Question", "Difference so far"], rows)
            blocks.append(Folded(counted(len(questions), "open question"), [table]))
    return Section("open", "Open questions", blocks)


def _row(subject: Subject, comparison: Comparison) -> list[str | Cell]:
    """What is compared with what, and the difference."""
    old, new = (row_name(subject, arm) for arm in comparison.arms)
    old = {"fair": "the fair share", "worth": "the free seats"}.get(comparison.kind, old)
    sides = " against ".join(comparison.rivals or (new, old))
    what = f"{title_of(comparison.metric)} at {at(comparison.players)}, {sides}"
    return [what, _gap(comparison.metric, comparison.estimate)]


def _gap(metric: Metric, estimate: Estimate) -> Cell:
    return Cell(number(metric, estimate.value, places(metric, estimate), signed=True), span(metric, estimate, True))


def audit_section(subject: Subject, audit: Audit) -> Section:
    blocks: list[Block] = []
    for result in audit.results:
        rows = [[*_probe(each), _limit(each), PROBE_WORDS[each.verdict]] for each in result.probes]
        title = f"{Speaker(subject).phrase('fault', result.area.name)}: {counted(len(rows), 'check')}"
        blocks.append(Folded(title, [Table("", ["What", "Players", "Figure", "Fine", "Verdict"], rows)]))
    mix = [f"{style} {weight:.0%}" for style, weight in audit.equilibrium.items()]
    ladder = "The ladder of players. Where skill counts, each is well ahead of its simpler rival."
    styles = (
        f"The styles. No style beats a player who chooses among them in these shares: {listed(mix or [''])}. Where the "
        "styles are close, a few games more can change those shares a lot."
    )
    for caption, figures in ((ladder, audit.ladder), (styles, audit.styles)):
        if rows := [_probe(each) for each in figures.values() if each.rivals and each.estimate.value >= 1 / 2]:
            blocks.append(Table(caption, ["What", "Players", "Figure"], rows))
    return Section("audit", "All that was checked", blocks)


def _probe(probe: Probe) -> list[str | Cell]:
    metric, _, estimate, *_ = probe
    value = Cell(amount(metric, estimate.value, places(metric, estimate)), span(metric, estimate))
    return [title_of(metric), str(probe.players or "all"), value]


def _limit(probe: Probe) -> str:
    low, high = (figure(probe.metric, end) if math.isfinite(end) else "" for end in probe.limits)
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
