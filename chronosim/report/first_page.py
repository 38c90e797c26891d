"""A report's first page: the findings that matter most, as many as fit in MOST_WORDS."""

import math

from chronosim.report.findings import Parts, variants
from chronosim.report.page import Alert, Block, Figure, Note, Page
from chronosim.report.speaker import Speaker
from chronosim.report.subject import Subject
from chronosim.report.summary import block_text

MOST_WORDS = 250  # with its title and subtitle
MOST_IN_A_PART = 6
# While a page is too long, the part that most exceeds its share of the findings loses one. Other parts' share is 1.
SHARES = {"answer": math.inf, "sure": 4, "unsettled": 4, "each": 3, "advice": 2, "worth": 2, "strategies": 2, "fine": 2}


def first_page(page: Page, subject: Subject, parts: Parts, chart: Figure | None) -> list[Block]:
    """What the page has so far comes before the answer, and counts towards its words, as its titles do."""
    kept = {part: findings[:MOST_IN_A_PART] for part, findings in parts.items()}
    while True:
        speaker = Speaker(subject)
        alerts = [Alert(each.text) for each in speaker.sentences(list(variants.alerts(subject)))]
        answer, *others = speaker.paragraphs(kept)
        blocks: list[Block] = [*page.first, *alerts, answer, *filter(None, [chart]), *others]
        lines = (block_text(Note(block.caption) if isinstance(block, Figure) else block) for block in blocks)
        words = len(" ".join([page.title, page.subtitle, *(line for own in lines for line in own)]).split())
        if words <= MOST_WORDS or not others:
            return blocks
        kept[max(reversed(kept), key=lambda part: len(kept[part]) / SHARES.get(part, 1))].pop()
