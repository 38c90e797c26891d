"""The data of the explorer: every metric for each variant and player count, which templates/explorer.js draws."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chronosim.metrics import Metric, scale
from chronosim.report.names import baseline_name, setting_name, with_seats_named
from chronosim.report.page import Explorer
from chronosim.report.rows import POOLED, Row, loss_rows, most_moved, step_rows, variant_rows
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, word
from chronosim.stats import Verdict

MOST_CELLS = 200  # arms times player counts, which keeps the file small enough to send
VERDICTS = {Verdict.BEYOND: "clear", Verdict.WITHIN: "small", Verdict.OPEN: "not clear"}
OTHER_VERDICTS = ("same games", "not played for")
LOSSES = {
    "ecus": ("Écus lost without each thing", "How far a seat ends behind the others when it alone may not use that."),
    "win_seat_0": ("Wins lost without each thing", "How far that seat's win rate falls below its fair share."),
}

# Metrics that are shown together. The group in each pattern tells the members apart, and fills in their names.
FAMILIES = {
    r"win_seat_(\d)": ("Wins of each seat", "seat {}"),
    r"edge_seat_(\d)": ("Écus of each seat above the table's mean", "seat {}"),
    r"ecus_round_(\d+)": ("Écus after each round", "round {}"),
    r"leader_wins_round_(\d+)": ("Wins of the leader after each round", "round {}"),
    r"explained_by_(\w+)": ("Luck and skill: what explains the final écus", "{}"),
    r"win\[(.*)\]": ("Wins of each strategy", "{}"),
    r"rating\[(.*)\]": ("Rating of each strategy", "{}"),
    r"ahead\[(.*)\]": ("How often one strategy finishes ahead of another", "{}"),
}


def explorer(subject: Subject, first: Sequence[str] = ()) -> Explorer:
    """It opens on the first of these metrics, or else on the study's first."""
    arms = most_moved(
        subject, list(subject.measures.arms.values()), subject.primary, MOST_CELLS // len(subject.players)
    )
    names: dict[str, int] = {}  # each row's name is stored once

    def view(title: str, group: str, what: str, rows: dict[Metric, list[Row]], members: Sequence[str]) -> object:
        numbered = [
            [row.players, names.setdefault(row.name, len(names)), place, *_figures(metric, row)]
            for place, metric in enumerate(rows)
            for row in rows[metric]
        ]
        share, metrics = next(iter(rows)).share, [metric.name for metric in rows]
        keys = ("title", "group", "definition", "share", "metrics", "members", "rows")
        return dict(zip(keys, (title, group, with_seats_named(what), share, metrics, members, numbered), strict=True))

    views = []
    for name, (title, what) in LOSSES.items():
        if lost := loss_rows(subject, name):
            views.append(view(title, "Main metrics", what, {replace(subject.metric(name), name="worth"): lost}, ()))
    for title, members in _views(subject, first).items():
        metric = next(iter(members))
        rows = {each: variant_rows(subject, arms, each) for each in members}
        if not members[metric]:
            rows[metric][:0] = _pooled_rows(subject, metric)
        leading = metric.primary or metric.name in first
        group = "Main metrics" if leading else "For each strategy" if "[" in metric.name else "Other metrics"
        what = f"{metric.definition} Likewise for the others." if len(members) > 1 else metric.definition
        views.append(view(title, group, what, rows, list(filter(None, members.values()))))
    note = (
        f"A bar is the 95% interval. The dashed line is what a difference is from: {baseline_name(subject)}, the fair "
        "share, or for a row that averages over any value of another rule, the first such row. A filled dot is a clear "
        "difference. One that is called small is too small to matter, and one that is not clear needs more games."
    )
    if len(arms) < len(subject.measures.arms):
        note += f" These are the {len(arms)} variants that move the main metrics most; the CSV files have all."
    verdicts = [*VERDICTS.values(), *OTHER_VERDICTS]
    return Explorer({"names": list(names), "pooled": POOLED, "verdicts": verdicts, "views": views}, note)


def _views(subject: Subject, first: Sequence[str]) -> dict[str, dict[Metric, str]]:
    """By title, the metrics that are shown together, each with its row's name if it is one of a family."""
    counted = {name for values in subject.measures.values.values() for name in values}
    views: dict[str, dict[Metric, str]] = {}
    for metric in (each for each in subject.measures.metrics.values() if each.name in counted):
        title, member = capital(metric.title), ""
        if found := re.fullmatch(r"(\w+)\[(.*)\]", metric.name):
            title, member = f"{subject.measures.metrics.get(found[1], metric).title}, for each strategy", found[2]
        for pattern, (family, name) in FAMILIES.items():
            if found := re.fullmatch(pattern, metric.name):
                title, member = family, with_seats_named(name.format(found[1])).replace(" > ", " ahead of ")
        views.setdefault(title if member or title not in views else metric.name, {})[metric] = member
    leading = [*first, *subject.primary]

    def order(title: str) -> tuple[int, bool, str]:
        places = (leading.index(metric.name) for metric in views[title] if metric.name in leading)
        return min(places, default=len(leading)), "[" in next(iter(views[title])).name, title.replace("É", "E")

    return {title: views[title] for title in sorted(views, key=order)}


def _pooled_rows(subject: Subject, metric: Metric) -> Iterator[Row]:
    """Each value of each varied number, where a grid lets it be averaged over the other rules."""
    keys = {key: key.removeprefix("surcharge.") for key in subject.measures.digest.grid.keys}
    for change in subject.changes if len(keys) > 1 else ():
        setting = f" ({setting_name(subject, change.arms[0])})" if len(subject.baselines) > 1 else ""
        others = " or ".join(name for key, name in keys.items() if key != change.name)
        for value, row in step_rows(subject, change, metric, only_pooled=True).items():
            yield row._replace(name=f"{keys[change.name]} {word(value)}, any {others}{setting}")


def _figures(metric: Metric, row: Row) -> list[object]:
    """The value, the reference, the difference and its verdict's place in the explorer's list."""

    def number(value: float | None) -> float | None:
        return None if value is None or math.isinf(value) else float(f"{round(value * scale(metric), 9):.4g}") + 0.0

    figures: list[object] = [[number(each) for each in (row.value.value, row.value.low, row.value.high)]]
    figures.append(number(row.reference))
    if found := row.comparison:
        verdict = list(VERDICTS).index(found.answer.verdict)
        if found.same or (row.blind and not found.clear):
            verdict = len(VERDICTS) + (not found.same)
        figures += [[number(each) for each in (found.estimate.value, found.estimate.low, found.estimate.high)], verdict]
    return figures
