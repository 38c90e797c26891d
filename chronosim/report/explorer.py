"""The data of the explorer: every metric for each variant and player count, which templates/explorer.js draws."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from chronosim.metrics import Metric, change_texts, value_texts
from chronosim.report.figures.charts import limits
from chronosim.report.names import row_name, setting_name, with_seats_named
from chronosim.report.page import Explorer
from chronosim.report.rows import Row, arm_rows, loss_rows, most_moved, step_rows
from chronosim.report.subject import Subject
from chronosim.report.wording import capital
from chronosim.stats import Verdict

MOST_CELLS = 200  # arms times player counts, which keeps the file small enough to send
VERDICTS = {Verdict.BEYOND: "clear", Verdict.WITHIN: "small", Verdict.OPEN: "not clear"}
LOSSES = {
    "ecus": ("Écus lost without each thing", "How far a seat ends behind the others when it alone may not use that."),
    "win_seat_0": ("Wins lost without each thing", "How far that seat's win rate falls below its fair share."),
}
BY_STRATEGY = {"win": "Wins", "rating": "Rating", "ahead": "Finishing ahead"}  # those that only strategies have


def explorer(subject: Subject) -> Explorer:
    every = list(subject.measures.arms.values())
    arms = most_moved(subject, every, subject.primary, MOST_CELLS // len(subject.players))
    names = {row_name(subject, arm): arm for arm in arms}
    words: dict[str, int] = {}  # each text of a row is stored once
    views = []

    def add(title: str, what: str, metric: Metric, rows: Sequence[Row], links: Sequence[str]) -> None:
        # One scale serves every panel, so that lengths can be compared between player counts.
        marks = [[each.low, each.value, each.high, *([found.old.value] if found else [])] for _, _, each, found in rows]
        low, high = limits(chain(*marks))
        panels: dict[int, list[object]] = {}
        for row, own in zip(rows, marks, strict=True):
            texts = [words.setdefault(text, len(words)) for text in _texts(subject, metric, row)]
            places = [round(100 * (min(max(mark, low), high) - low) / (high - low)) for mark in own]
            panels.setdefault(row.players, []).append([texts, places])
        views.append({"title": title, "definition": with_seats_named(what), "metrics": links, "panels": panels})

    for name, (title, what) in LOSSES.items():
        if lost := loss_rows(subject, name):
            add(title, what, subject.metrics[name], lost, ["worth"])
    for title, members in _families(subject).items():
        rows = [row for metric, member in members.items() for row in _pooled_rows(subject, metric, member)]
        for name, arm in names.items():
            for metric, member in members.items():
                label = f"{name}: {member}" if member and len(names) > 1 else member or name
                rows += arm_rows(subject, arm, metric.name, label)
        metric = next(iter(members))
        what = f"{metric.definition} Likewise for the others." if len(members) > 1 else metric.definition
        add(capital(title), what, metric, rows, [each.name for each in members])
    return Explorer({"words": list(words), "views": views, "partial": len(arms) < len(every)})


def _families(subject: Subject) -> dict[str, dict[Metric, str]]:
    """By title, the metrics that are shown together, each with its seat, round or strategy. Main ones come first."""
    families: dict[str, dict[Metric, str]] = {}
    for metric in sorted(subject.measures.counted, key=lambda metric: not metric.primary):
        title, member = metric.title, ""
        if found := re.fullmatch(r"(\w+)\[(.*)\]", metric.name):
            title = f"{BY_STRATEGY.get(found[1]) or subject.metrics[found[1]].title}, for each strategy"
            member = found[2].replace(" > ", " ahead of ")
        elif found := re.search(r"(seat|round) \d+", title, re.IGNORECASE):
            title, member = title.replace(found[0], f"each {found[1].lower()}"), with_seats_named(found[0])
        families.setdefault(title if member or title not in families else metric.name, {})[metric] = member
    return families


def _pooled_rows(subject: Subject, metric: Metric, member: str) -> Iterator[Row]:
    """A seat's wins over all the variants; or each value of a varied number, averaged over the other rules."""
    for row in arm_rows(subject, subject.main, metric.name, f"all variants together: {member}"):
        if pooled := row.comparison and row.comparison.pooled:
            yield row._replace(value=pooled.new, comparison=pooled)
    for change in () if member else subject.measures.changes:
        rows = step_rows(subject, change, metric.name).values()
        if all(row.comparison.over > 1 for row in rows if row.comparison):
            setting = f" ({setting_name(subject, change.arms[0])})" if subject.several_settings else ""
            yield from (row._replace(name=f"{row.name}, on average{setting}") for row in rows)


def _texts(subject: Subject, metric: Metric, row: Row) -> list[str]:
    """The name, the value and its interval; and then any verdict, with the difference and its interval."""
    texts = [row.name, *value_texts(metric, row.value)]
    if not (found := row.comparison):
        return texts
    verdict = "same games" if found.same else VERDICTS[found.answer.verdict]
    if subject.is_blind(found.arms[1]) and not (found.clear or found.same):
        verdict = "not played for"
    return [*texts, verdict, *change_texts(metric, found.estimate)]
