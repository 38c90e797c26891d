"""The data of the explorer: every metric for each variant and player count, which templates/explorer.js draws."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chronosim.metrics import Comparison, Key, Metric, scale
from chronosim.report.names import baseline_name, row_name, setting_name, with_seats_named
from chronosim.report.page import Explorer
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, word
from chronosim.stats import Estimate, Verdict
from chronosim.studies import Arm

MOST_CELLS = 200  # arms times player counts, which keeps the file small enough to send
VERDICTS = {Verdict.BEYOND: "clear", Verdict.WITHIN: "small", Verdict.OPEN: "not clear"}
POOLED = "all variants together"
OTHER_VERDICTS = ("same games", "not played for")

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


class Row(NamedTuple):
    players: int
    name: str
    value: Estimate
    reference: float | None  # the baseline's value, or the fair share
    comparison: Comparison | None
    blind: bool


def explorer(subject: Subject, first: Sequence[str] = ()) -> Explorer:
    """It opens on the first of these metrics, or else on the study's first."""
    arms = _arms(subject)
    names = {row_name(subject, arm): place for place, arm in enumerate(arms)}
    views = []
    for title, members in _views(subject, first).items():
        rows = [
            [row.players, names.setdefault(row.name, len(names)), place, *_figures(metric, row)]
            for place, metric in enumerate(members)
            for row in [*(() if members[metric] else _steps(subject, metric)), *_variants(subject, arms, metric)]
        ]
        metric = next(iter(members))
        leading = metric.primary or metric.name in first
        view = {
            "title": title,
            "group": "Main metrics" if leading else "For each strategy" if "[" in metric.name else "Other metrics",
            "definition": with_seats_named(metric.definition)
            + (" Likewise for the others." if len(members) > 1 else ""),
            "share": metric.share,
            "metrics": [each.name for each in members],
            "members": [name for name in members.values() if name],
            "rows": rows,
        }
        views.append(view)
    note = (
        f"A bar is the 95% interval. The dashed line is what a difference is from: {baseline_name(subject)}, the fair "
        "share, or for a row that averages over any value of another rule, the first such row. A filled dot "
        "is a clear difference. One that is called small is too small to matter, and one that is not clear needs more "
        "games."
    )
    if len(arms) < len(subject.measures.arms):
        note += f" These are the {len(arms)} variants that move the main metrics most; the CSV files have all."
    verdicts = [*VERDICTS.values(), *OTHER_VERDICTS]
    return Explorer({"names": list(names), "pooled": POOLED, "verdicts": verdicts, "views": views}, note)


def _arms(subject: Subject) -> list[Arm]:
    """In the study's order: the baselines, and as many of the variants that move most as there is room for."""

    def moved(arm: Arm) -> float:
        effects = ((name, subject.measures.effect(arm, n, name)) for n in subject.players for name in subject.primary)
        sizes = (abs(each.estimate.value) / subject.metric(name).noticeable for name, each in effects if each)
        return math.inf if arm.label == arm.baseline else round(max(sizes, default=0), 9)

    arms = list(subject.measures.arms.values())
    kept = {arm.label for arm in sorted(arms, key=moved, reverse=True)[: MOST_CELLS // len(subject.players)]}
    return [arm for arm in arms if arm.label in kept]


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


def _steps(subject: Subject, metric: Metric) -> Iterator[Row]:
    """Each value of each varied number, where a grid lets it be averaged over the other rules."""
    for change in subject.changes:
        setting = f" ({setting_name(subject, change.arms[0])})" if len(subject.baselines) > 1 else ""
        others = " or ".join(
            key.removeprefix("surcharge.") for key in subject.measures.digest.grid.keys if key != change.name
        )
        names = [
            f"{change.name.removeprefix('surcharge.')} {word(each)}, any {others}{setting}" for each in change.values
        ]
        steps = [subject.step(change.arms[0], arm, change.players, metric.name) for arm in change.arms[1:]]
        pooled = [(name, step) for name, step in zip(names[1:], steps, strict=False) if step and step.pooled]
        blind = any(map(subject.is_blind, change.arms))
        for _, step in pooled[:1]:
            yield Row(change.players, names[0], step.old, step.old.value, None, blind)
        yield from (
            Row(change.players, name, step.new, step.old.value, step.comparison, blind) for name, step in pooled
        )


def _variants(subject: Subject, arms: Sequence[Arm], metric: Metric) -> Iterator[Row]:
    measures = subject.measures
    for players in subject.players:
        for arm in arms:
            if value := measures.value(arm, players, metric.name):
                fair = measures.comparisons.get(Key("fair", arm.label, players, metric.name))
                comparison = fair or measures.effect(arm, players, metric.name)
                base = measures.value(subject.baseline_of(arm), players, metric.name) if subject.compared else None
                reference = value.value - fair.estimate.value if fair else base.value if base else None
                yield Row(players, row_name(subject, arm), value, reference, comparison, subject.is_blind(arm))
                if fair and fair.pooled and arm == subject.main:
                    yield Row(players, POOLED, fair.pooled.levels[0], reference, fair.pooled, blind=False)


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
