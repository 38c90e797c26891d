"""A report's first page: the findings that matter most, as many as fit in MOST_WORDS."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from chronosim.report.figures.first import first_chart
from chronosim.report.findings import Finding
from chronosim.report.findings.outline import Outline, Part
from chronosim.report.page import MOST_WORDS, FirstPage, Paragraph, Sentence
from chronosim.report.speaker import Speaker
from chronosim.runs import Run

HEADINGS = {
    Part.EACH: "What they change",
    Part.CHANGES: "What else changes",
    Part.SAME: "What stays the same",
    Part.STRATEGIES: "Who beats whom",
    Part.PLAY: "How it plays",
    Part.WORTH: "What each rule is worth",
    Part.ADVICE: "What we would print",
    Part.LOOK: "Also worth a look",
    Part.SURE: "How sure this is",
}
# While a page is too long, these parts are cut, in this order, down to so many findings.
CUTS = (
    *((Part.CHANGES, 2), (Part.LOOK, 2), (Part.SAME, 2), (Part.PLAY, 3), (Part.STRATEGIES, 3), (Part.EACH, 4)),
    *((Part.CHANGES, 1), (Part.ADVICE, 2), (Part.LOOK, 1), (Part.SAME, 1), (Part.EACH, 3), (Part.WORTH, 2)),
    *((part, 0) for part in (Part.PLAY, Part.SAME, Part.LOOK, Part.CHANGES, *HEADINGS)),
)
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
        cut = next((part for part, kept in CUTS if len(parts.get(part, ())) > kept), None)
        if page.words + len(titles.split()) <= MOST_WORDS or cut is None:
            return page
        parts[cut].pop()


def _worded(outline: Outline, frame: FirstPage, parts: Mapping[Part, Sequence[Finding]]) -> FirstPage:
    speaker = Speaker(outline.subject)
    alerts = [*frame.alerts, *(speaker.say(each).text for each in outline.alerts())]
    answer, *others = (speaker.paragraph(findings) for findings in parts.values())
    paragraphs = [Paragraph(HEADINGS[part], own) for part, own in zip(list(parts)[1:], others, strict=True) if own]
    return replace(frame, answer=answer, paragraphs=[*frame.paragraphs, *paragraphs], alerts=alerts)
