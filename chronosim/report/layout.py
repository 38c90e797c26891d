"""Puts a report together: its first page, and the sections behind it."""

import math
from collections.abc import Iterable

from chronosim.metrics import Audit
from chronosim.report.explorer import explorer
from chronosim.report.figures.first import fault_chart, first_chart
from chronosim.report.findings import Parts, variants
from chronosim.report.findings.audit import audit_parts
from chronosim.report.findings.outline import Outline
from chronosim.report.page import Alert, Block, Figure, Note, Page, Section
from chronosim.report.render import to_text
from chronosim.report.sections import about, evidence
from chronosim.report.speaker import Speaker
from chronosim.report.subject import Subject
from chronosim.runs import Run

MOST_WORDS = 250  # with its title and subtitle
MOST_IN_A_PART = 6
# While a page is too long, the part that most exceeds its share of the findings loses one. Other parts' share is 1.
SHARES = {"answer": math.inf, "sure": 4, "unsettled": 4, "each": 3, "advice": 2, "worth": 2, "fine": 2}


def first_page(page: Page, subject: Subject, parts: Parts, chart: Figure | None) -> list[Block]:
    """The findings that matter most, as many as fit. What the page has so far comes first, and counts too."""
    kept = {part: findings[:MOST_IN_A_PART] for part, findings in parts.items()}
    while True:
        speaker = Speaker(subject)
        alerts = [Alert(each.text) for each in speaker.sentences(variants.alerts(subject))]
        answer, *others = speaker.paragraphs(kept)
        blocks: list[Block] = [*page.first, *alerts, answer, *filter(None, [chart]), *others]
        text = to_text(Note(block.caption) if isinstance(block, Figure) else block for block in blocks)
        words = len(f"{page.title} {page.subtitle} {text}".split())
        if words <= MOST_WORDS or not others:
            return blocks
        kept[max(reversed(kept), key=lambda part: len(kept[part]) / SHARES.get(part, 1))].pop()


def add_findings(page: Page, outline: Outline) -> None:
    parts = outline.parts()
    page.first = first_page(page, outline.subject, parts, first_chart(outline))
    page.add("all", "All findings", evidence.all_findings(outline, parts))
    page.add("targets", "Targets", evidence.targets(outline.subject))
    page.add("confirmation", "Confirmation", evidence.confirmation(outline))
    page.add("open", "Open questions", evidence.still_open(outline.subject))


def add_audit(page: Page, outline: Outline, audit: Audit, run: Run) -> None:
    parts = audit_parts(audit, run)
    page.first = first_page(page, outline.subject, parts, fault_chart(audit) or first_chart(outline))
    page.add("all", "All findings", evidence.all_findings(outline, parts))
    page.add("audit", "All that was checked", evidence.audited(outline.subject, audit))


def add_details(page: Page, subject: Subject, run: Run, played: Iterable[Block]) -> None:
    """Add the sections that every report has. `run` has the games to watch."""
    page.sections.insert(0, Section("explorer", "Explorer", [explorer(subject)]))
    # Where one seat is always barred from something, no table plays the whole game, so none is described.
    if not subject.measures.of_kind("worth"):
        page.add("boards", "Where the tiles go", about.tiles(subject))
        page.add("games", "Games to watch", about.games(subject, run))
    page.add("played", "What was played", played)
    page.add("reading", "Reading the figures", about.reading(subject))
