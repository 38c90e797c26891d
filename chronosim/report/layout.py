"""Puts a report together: its first page, and the sections behind it."""

from collections.abc import Sequence
from dataclasses import replace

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


def findings_page(outline: Outline, title: str, subtitle: str, opening: Sequence[Block]) -> Page:
    parts = outline.parts()
    first = first_page(outline.subject, parts, first_chart(outline), f"{title} {subtitle}", opening)
    sections = [evidence.findings_section(outline, parts), evidence.targets_section(outline.subject)]
    return Page(
        title, subtitle, [*sections, evidence.confirmation_section(outline), evidence.open_section(outline)], first
    )


def audit_page(outline: Outline, audit: Audit, run: Run, title: str, subtitle: str, opening: Sequence[Block]) -> Page:
    parts, worst = audit_parts(audit, run), audit.results[0]
    chart = fault_chart(worst) if worst.suspects and worst.area is not Area.SEATS else first_chart(outline)
    first = first_page(outline.subject, parts, chart, f"{title} {subtitle}", opening)
    sections = [evidence.findings_section(outline, parts), evidence.audit_section(outline.subject, audit)]
    return Page(title, subtitle, sections, first)


def with_details(page: Page, subject: Subject, run: Run, played: Sequence[Block]) -> Page:
    """Add the sections that every report has, and drop any that is empty. `run` has the games to watch."""
    answer = (
        each for block in page.first if isinstance(block, Paragraph) and not block.heading for each in block.sentences
    )
    sections = [Section("explorer", "Explorer", [explorer(subject, [each.link for each in answer])]), *page.sections]
    # Where one seat is always barred from something, no table plays the whole game, so none is described.
    if not subject.measures.of_kind("worth"):
        sections += [about.boards_section(subject), about.games_section(subject, run)]
    sections += [Section("played", "What was played", played), about.reading_section(subject)]
    return replace(page, sections=[each for each in sections if each.blocks])
