"""A report's first page: the findings that matter most, as many as fit in MOST_WORDS."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from chronosim.report.figures.first import first_chart
from chronosim.report.findings.finding import Finding
from chronosim.report.findings.outline import Outline, Part
from chronosim.report.page import MOST_WORDS, FirstPage, Paragraph, Sentence
from chronosim.report.speaker import Speaker
from chronosim.runs import Run

# Each part's heading, and its share of the room when the page is too long.
PARTS = {
    Part.EACH: ("What they change", 6),
    Part.CHANGES: ("What else changes", 2),
    Part.SAME: ("What stays the same", 1.5),
    Part.STRATEGIES: ("Who beats whom", 4),
    Part.PLAY: ("How it plays", 4),
    Part.WORTH: ("What each rule is worth", 4),
    Part.ADVICE: ("What we would print", 7),
    Part.LOOK: ("Also worth a look", 1.5),
    Part.SURE: ("How sure this is", 8),
}
MOST_IN_A_PART = 6


def first_page(
    outline: Outline, titles: str, alerts: Sequence[str] = (), opening: Sequence[Sentence] = (), run: Run | None = None
) -> FirstPage:
    """`titles` stand above it, and count towards its words. `opening` says what differs between two runs.

    `run` is the one that can play on to settle what is open, if there is one.
    """
    parts = {part: findings[:MOST_IN_A_PART] for part, findings in outline.parts.items()}
    parts[Part.SURE] = [*parts.get(Part.SURE, ()), *outline.unsettled(run)]
    chart, table = first_chart(outline)
    frame = FirstPage([], chart, [Paragraph("What differs", opening)] if opening else [], table, alerts)
    while True:
        page = _worded(outline, frame, parts)
        spare = [part for part in parts if part is not Part.ANSWER and parts[part]]
        if page.words + len(titles.split()) <= MOST_WORDS or not spare:
            return page
        parts[max(spare, key=lambda part: (len(parts[part]) - 0.9) / PARTS[part][1])].pop()


def _worded(outline: Outline, frame: FirstPage, parts: Mapping[Part, Sequence[Finding]]) -> FirstPage:
    speaker = Speaker(outline.subject)
    alerts = [*frame.alerts, *(speaker.say(each).text for each in outline.alerts())]
    answer, *others = (speaker.paragraph(findings) for findings in parts.values())
    paragraphs = [Paragraph(PARTS[part][0], own) for part, own in zip(list(parts)[1:], others, strict=True) if own]
    return replace(frame, answer=answer, paragraphs=[*frame.paragraphs, *paragraphs], alerts=alerts)
