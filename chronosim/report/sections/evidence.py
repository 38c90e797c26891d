"""The sections behind the first page: all findings, the targets, the confirmation, the open questions and the audit."""

from collections.abc import Iterator

from chronosim.metrics import Audit, Comparison, Condition, Evidence, Probe, change_texts, open_questions, value_texts
from chronosim.report.findings import Parts
from chronosim.report.findings.advice import deciding
from chronosim.report.findings.outline import Outline
from chronosim.report.findings.shifts import telling
from chronosim.report.names import row_name, title_of, variant_name
from chronosim.report.page import Block, Cell, Paragraph, Table, Text, folded_table
from chronosim.report.speaker import Speaker
from chronosim.report.subject import Subject
from chronosim.report.targets import RESULTS, evidence_texts, limits_text
from chronosim.report.wording import at, capital, counted, listed
from chronosim.stats import Verdict

POINTS = "A difference between shares is in percentage points."


def all_findings(outline: Outline, parts: Parts) -> Iterator[Block]:
    """All that the first page would say if it had the room."""
    speaker = Speaker(outline.subject)
    for shifts in filter(None, outline.shifts):
        yield Paragraph(
            speaker.phrase("change_name", shifts[0].change), speaker.sentences(telling(shifts)), bulleted=True
        )
    rest = {part: [each for each in own if each.kind != "Shift"] for part, own in parts.items()}
    yield from speaker.paragraphs(rest | {"answer": []}, bulleted=True)


def targets(subject: Subject) -> Iterator[Block]:
    if not subject.rankings:
        return
    yield Text(
        "A target is met when its whole interval lies within the limits, and missed when it clearly lies outside. A "
        "shaded figure is undecided, or missed if it is bold. Each is from the map and table where it fares worst."
    )
    if leeways := deciding(subject):
        yield Paragraph("How far the targets can move", Speaker(subject).sentences(leeways), bulleted=True)
    for ranking in subject.rankings:
        conditions = [each.condition for each in ranking.current.evidence]
        head = ["Variant", "Targets", *(f"{title_of(each.metric)}: {limits_text(each)}" for each in conditions)]
        rows = []
        for placing in ranking.placings:
            own = {each.condition.name: _figure(each) for each in placing.evidence}
            name = capital(variant_name(subject, placing.arms[0], ranking.players))
            rows.append((name, RESULTS[placing.verdict], *(own.get(each.name, "") for each in conditions)))
        yield folded_table(f"The variants at {at(ranking.players)}", head, rows)


def _figure(evidence: Evidence) -> Cell:
    return Cell(*evidence_texts(evidence), evidence.answer.clear, evidence.verdict is not Verdict.WITHIN)


def confirmation(outline: Outline) -> Iterator[Block]:
    if (confirmed := outline.confirmation) and outline.checks:
        yield Text(f"The player {confirmed.player} played the leading results again, on fresh deals. {POINTS}")
        rows = [
            (*_row(outline.subject, claim), Cell(*change_texts(claim.metric, again)), status.value)
            for claim, again, status in outline.checks
        ]
        yield Table("", ["Finding", "Found", "Again", "So it"], rows)


def still_open(subject: Subject) -> Iterator[Block]:
    if rows := [_row(subject, each.best) for each in open_questions(subject.measures)]:
        yield Text(f"The games neither show these differences nor rule out one worth noticing. {POINTS}")
        yield folded_table(counted(len(rows), "open question"), ["Question", "Difference so far"], rows)


def _row(subject: Subject, comparison: Comparison) -> tuple[str, Cell]:
    """What is compared with what, and the difference."""
    old, new = (row_name(subject, arm) for arm in comparison.arms)
    old = {"fair": "the fair share", "worth": "the free seats"}.get(comparison.kind, old)
    sides = " against ".join(comparison.rivals or (new, old))
    what = f"{title_of(comparison.metric)} at {at(comparison.players)}, {sides}"
    return what, Cell(*change_texts(comparison.metric, comparison.estimate))


def audited(subject: Subject, audit: Audit) -> Iterator[Block]:
    for result in audit.results:
        rows = [
            (*_probe(each), limits_text(Condition(0, each.metric, 0, *each.limits)), RESULTS[each.verdict])
            for each in result.probes
        ]
        title = Speaker(subject).phrase("fault", result.area.name)
        yield folded_table(title, ["What", "Players", "Figure", "Target", "Verdict"], rows)
    if mix := [f"{style} {weight:.0%}" for style, weight in audit.equilibrium.items()]:
        yield Text(f"No style beats a player who chooses among them in these shares: {listed(mix)}.")
    figures = [*audit.ladder.values(), *audit.styles.values()]
    if duels := [_probe(each) for each in figures if each.rivals and each.estimate.value >= 1 / 2]:
        yield Table("The ladder of players, and the styles.", ["What", "Players", "Figure"], duels)


def _probe(probe: Probe) -> tuple[str, str, Cell]:
    return title_of(probe.metric), str(probe.players or "all"), Cell(*value_texts(probe.metric, probe.estimate))
