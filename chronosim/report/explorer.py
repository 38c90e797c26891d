"""The data of the explorer: every metric for each variant and player count, which templates/explorer.js draws."""

import math
import re
from collections.abc import Iterator, Sequence
from statistics import median

from chronosim.metrics import Metric, digits, scale
from chronosim.report.names import baseline_name, plain, row_name, setting_name, with_seats_named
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


def explorer(subject: Subject, first: Sequence[str]) -> Explorer:
    """It opens on the first of these metrics, or else on the study's first."""
    every = list(subject.measures.arms.values())
    arms = most_moved(subject, every, subject.primary, MOST_CELLS // len(subject.players))
    names = {row_name(subject, arm): arm for arm in arms}
    words: dict[str, int] = {}  # each row's name and verdict is stored once

    def view(title: str, what: str, metric: Metric, rows: Sequence[Row], links: Sequence[str]) -> object:
        reach = median([(row.value.high - row.value.low) / 2 for row in rows] or [0])
        shown = {"title": title, "definition": with_seats_named(what), "metrics": links}
        shown_rows = [_row(subject, metric, row, words) for row in rows]
        return shown | {"unit": "%" if metric.share else "", "digits": digits(metric, reach), "rows": shown_rows}

    views = []
    for name, (title, what) in LOSSES.items():
        if lost := loss_rows(subject, name):
            views.append(view(title, what, subject.metrics[name], lost, ["worth"]))
    for title, members in _families(subject, first).items():
        rows = [row for metric, member in members.items() for row in _pooled_rows(subject, metric, member)]
        for name, arm in names.items():
            for metric, member in members.items():
                label = f"{name}: {member}" if member and len(names) > 1 else member or name
                rows += arm_rows(subject, arm, metric.name, label)
        metric = next(iter(members))
        what = f"{metric.definition} Likewise for the others." if len(members) > 1 else metric.definition
        views.append(view(title, what, metric, rows, [each.name for each in members]))
    note = (
        f"A bar is the 95% interval. The dashed line is what a difference is from: {baseline_name(subject)}, the fair "
        "share, or for a row that averages over any value of another rule, the first such row. A filled dot is a clear "
        "difference. One that is called small is too small to matter, and one that is not clear needs more games."
    )
    if len(arms) < len(every):
        note += f" These are the {len(arms)} variants that move the main metrics most; the CSV files have all."
    return Explorer({"words": list(words), "views": views}, note)


def _families(subject: Subject, first: Sequence[str]) -> dict[str, dict[Metric, str]]:
    """By title, the metrics that are shown together, each with its seat, round or strategy if it has one."""
    places = {name: place for place, name in enumerate(dict.fromkeys([*first, *subject.primary]))}
    families: dict[str, dict[Metric, str]] = {}
    for metric in subject.measures.counted:
        title, member = metric.title, ""
        if found := re.fullmatch(r"(\w+)\[(.*)\]", metric.name):
            title = f"{BY_STRATEGY.get(found[1]) or subject.metrics[found[1]].title}, for each strategy"
            member = found[2].replace(" > ", " ahead of ")
        elif found := re.search(r"(seat|round) \d+", title, re.IGNORECASE):
            title, member = title.replace(found[0], f"each {found[1].lower()}"), with_seats_named(found[0])
        families.setdefault(title if member or title not in families else metric.name, {})[metric] = member

    def order(title: str) -> tuple[int, str]:
        return min(places.get(metric.name, len(places)) for metric in families[title]), title.replace("É", "E").lower()

    return {capital(title): families[title] for title in sorted(families, key=order)}


def _pooled_rows(subject: Subject, metric: Metric, member: str) -> Iterator[Row]:
    """A seat's wins over all the variants; or each value of a varied number, averaged over the other rules."""
    for row in arm_rows(subject, subject.main, metric.name, f"all variants together: {member}"):
        if pooled := row.comparison and row.comparison.pooled:
            yield row._replace(value=pooled.new, comparison=pooled)
    keys = {change.name: change.name.removeprefix("surcharge.") for change in subject.measures.changes if change.lines}
    for change in subject.measures.changes if len(keys) > 1 and not member else ():
        setting = f" ({setting_name(subject, change.arms[0])})" if subject.several_settings else ""
        others, rows = (
            " or ".join(keys[key] for key in keys if key != change.name),
            step_rows(subject, change, metric.name),
        )
        if all(row.comparison.over > 1 for row in rows.values() if row.comparison):
            yield from (
                row._replace(name=f"{keys[change.name]} {plain(value)}, any {others}{setting}")
                for value, row in rows.items()
            )


def _row(subject: Subject, metric: Metric, row: Row, words: dict[str, int]) -> list[object]:
    """The player count, the name and the value; and then what that is compared with, the difference and its verdict."""

    def numbers(*values: float) -> list[float | None]:
        return [None if math.isinf(each) else float(f"{round(each * scale(metric), 9):.4g}") + 0.0 for each in values]

    cells = [
        row.players,
        words.setdefault(row.name, len(words)),
        numbers(row.value.value, row.value.low, row.value.high),
    ]
    if not (found := row.comparison):
        return cells
    verdict = "same games" if found.same else VERDICTS[found.answer.verdict]
    if subject.is_blind(found.arms[1]) and not (found.clear or found.same):
        verdict = "not played for"
    difference = numbers(found.estimate.value, found.estimate.low, found.estimate.high)
    return [*cells, *numbers(found.old.value), difference, words.setdefault(verdict, len(words))]
