"""Puts a report together: its first page, and the sections behind it."""

from collections.abc import Sequence

import chronosim
from chronosim.report.explorer import explorer
from chronosim.report.findings.outline import Outline
from chronosim.report.first_page import first_page
from chronosim.report.page import Block, FirstPage, Page, Section, Sentence
from chronosim.report.sections.about import games_section, played, reading_section
from chronosim.report.sections.boards import boards_section
from chronosim.report.sections.evidence import confirmation_section, findings_section, open_section, targets_section
from chronosim.report.subject import Subject
from chronosim.runs import Run


def report_page(
    outline: Outline,
    run: Run,
    title: str,
    subtitle: str,
    *,
    alerts: Sequence[str] = (),
    opening: Sequence[Sentence] = (),
    about: Sequence[Block] = (),
    first: FirstPage | None = None,
    sections: Sequence[Section] = (),
) -> Page:
    """The games to watch are those of `run`, and `about` stands in for its account of what was played.

    A command that has its own `first` page brings the `sections` that lie behind it, too.
    """
    subject = outline.subject
    evidence: list[Section] = []
    if first is None:
        resumable = run if _can_play_on(subject, run) else None
        first = first_page(outline, f"{title} {subtitle}", alerts, opening, resumable)
        evidence += [*findings_section(outline), *targets_section(subject)]
        evidence += [*confirmation_section(outline), *open_section(subject, resumable)]
    shown = [explorer(subject, [each.link for each in first.answer])]
    # Where one seat is always barred from something, no table plays the whole game, so none is described.
    described = [] if outline.worth else [*boards_section(subject), *games_section(subject, run)]
    ending = [Section("played", "What was played", about or list(played(run))), *reading_section(subject)]
    return Page(
        title, subtitle, [*sections, Section("explorer", "Explorer", shown), *evidence, *described, *ending], first
    )


def _can_play_on(subject: Subject, run: Run) -> bool:
    """Whether `run --resume` would accept the run, and play on for the very questions that the report asks."""
    asked = subject.measures.digest.study
    if subject.comparing or asked is None or run.manifest.version != chronosim.__version__:
        return False
    own = [table["name"] for table in run.study.metrics]
    return (asked.headline, asked.targets, subject.own) == (run.study.headline, run.study.targets, own)
