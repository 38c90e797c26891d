"""Puts a report together: its first page, its sections and its two CSV files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chronosim.report.answer.page import Answer
from chronosim.report.figures.canvas import drawing
from chronosim.report.page import Block, Section
from chronosim.report.sections.about import csv_files, games_section, played, reading_section
from chronosim.report.sections.evidence import confirmation_section, holding_section, targets_section
from chronosim.report.sections.play import play_sections, seats_figure
from chronosim.report.sections.terrain import maps_section, terrain_section
from chronosim.report.sections.tournament import ladder, tournament_section, wins_figure, wins_table
from chronosim.report.sections.variants import overview, variants_section
from chronosim.report.sections.worth import worth_sections
from chronosim.report.subject import Subject
from chronosim.runs import Run


def answer_sections(answer: Answer, opening: Sequence[Block]) -> list[Section]:
    """The first page, and the evidence for it."""
    *findings, note = answer.blocks()
    with drawing():
        first = Section("findings", "Findings", [*opening, *findings, *_at_a_glance(answer), note])
    return [first, *targets_section(answer.subject), *confirmation_section(answer), *holding_section(answer)]


def other_sections(subject: Subject, run: Run, about: Sequence[Block]) -> list[Section]:
    """All that follows those. The games that they show are those of `run`."""
    with drawing():
        return [
            *variants_section(subject),
            *maps_section(subject),
            *tournament_section(subject),
            *terrain_section(subject),
            *play_sections(subject),
            *games_section(subject, run),
            Section("played", "What was played", about),
            *reading_section(subject),
        ]


def worth_report(subject: Subject, opening: Sequence[Block], run: Run) -> list[Section]:
    """In such a study no table plays the whole game, so there is no baseline to describe."""
    with drawing():
        first, *others = worth_sections(subject, run)
    about = Section("played", "What was played", [*played(run), *csv_files(subject)])
    return [replace(first, blocks=[*opening, *first.blocks]), *others, about]


def _at_a_glance(answer: Answer) -> Iterator[Block]:
    """A study without variants asks how the game itself plays."""
    subject = answer.subject
    if subject.compared:
        return
    if subject.tournament:
        yield from (*ladder(subject), wins_table(subject, subject.main), wins_figure(subject, "overview"))
    else:
        yield from (overview(subject), seats_figure(subject, "overview"))
