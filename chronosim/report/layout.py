"""Puts a report together: its first page, and the sections behind it."""

from collections.abc import Sequence

from chronosim.metrics import Area, Audit
from chronosim.report.explorer import explorer
from chronosim.report.figures.first import fault_chart, first_chart
from chronosim.report.findings.audit import audit_parts
from chronosim.report.findings.outline import Outline
from chronosim.report.first_page import first_page
from chronosim.report.page import Block, Page, Paragraph, Section
from chronosim.report.sections import about, evidence
from chronosim.report.subject import Subject
from chronosim.runs import Run


def add_findings(page: Page, outline: Outline) -> None:
    parts = outline.parts()
    page.first = first_page(page, outline.subject, parts, first_chart(outline))
    page.sections += [
        evidence.findings_section(outline, parts),
        evidence.targets_section(outline.subject),
        evidence.confirmation_section(outline),
        evidence.open_section(outline),
    ]


def add_audit(page: Page, outline: Outline, audit: Audit, run: Run) -> None:
    parts, worst = audit_parts(audit, run), audit.results[0]
    chart = fault_chart(worst) if worst.suspects and worst.area is not Area.SEATS else first_chart(outline)
    page.first = first_page(page, outline.subject, parts, chart)
    page.sections += [evidence.findings_section(outline, parts), evidence.audit_section(outline.subject, audit)]


def add_details(page: Page, subject: Subject, run: Run, played: Sequence[Block]) -> None:
    """Add the sections that every report has, and drop any that is empty. `run` has the games to watch."""
    answer = next(block for block in page.first if isinstance(block, Paragraph) and not block.heading)
    links = [each.link for each in answer.sentences]
    sections = [Section("explorer", "Explorer", [explorer(subject, links)]), *page.sections]
    # Where one seat is always barred from something, no table plays the whole game, so none is described.
    if not subject.measures.of_kind("worth"):
        sections += [about.boards_section(subject), about.games_section(subject, run)]
    sections += [Section("played", "What was played", played), about.reading_section(subject)]
    page.sections = [each for each in sections if each.blocks]
