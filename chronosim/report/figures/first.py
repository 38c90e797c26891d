"""The chart of a report's first page, with the same numbers as a table for the terminal."""

import math
from collections.abc import Sequence

from chronosim.metrics import Audit, Metric, distinct, is_number, own_value
from chronosim.report.figures.charts import Dot, Line, dots, lines
from chronosim.report.findings.outline import Outline
from chronosim.report.findings.shifts import Shift
from chronosim.report.names import SEATS, baseline_name, plain, row_name, title_of
from chronosim.report.page import Cell, Figure, Table
from chronosim.report.rows import Row, arm_rows, loss_rows, most_moved, step_rows
from chronosim.report.speaker import figure
from chronosim.report.subject import Subject
from chronosim.report.wording import at, rule_name

MOST_ROWS = 8
MOST_PROBES = 5
INTERVALS = "Bars are margins of error."


def first_chart(outline: Outline) -> Figure | None:
    subject = outline.subject
    if not subject.enough_games:
        return None
    if outline.worth:
        return _dots(subject.metrics["ecus"], "Écus lost without it", loss_rows(subject, "ecus"), "no loss")
    if not subject.groups:
        if subject.tournament:
            names = {f"win[{name}]": name for name in subject.strategies}
        else:
            names = {f"win_seat_{seat}": f"{SEATS[seat]} seat" for seat in range(max(subject.players))}
        rows = [row for metric, name in names.items() for row in arm_rows(subject, subject.main, metric, name)]
        return _dots(subject.metrics["win_seat_0"], "Games won", rows, "an even share")
    if sweeps := [lead for lead in outline.answered if lead.step]:
        return _curves(subject, sweeps)
    lead = max(outline.leads, key=lambda shift: shift.weight, default=None)
    metric, setting = (lead.metric, lead.change.arms[0]) if lead else (subject.metrics["ecus"], subject.main)
    arms = [arm for arm in subject.measures.arms.values() if arm.baseline == setting.baseline]
    shown = most_moved(subject, arms, [metric.name], MOST_ROWS)
    rows = [row for arm in shown for row in arm_rows(subject, arm, metric.name, row_name(subject, arm))]
    # The dashed line is the baseline, so its own wins are not compared with the fair share here.
    rows = [row._replace(comparison=None) if row.comparison and row.comparison.kind == "fair" else row for row in rows]
    return _dots(metric, title_of(metric), rows, baseline_name(subject))


def fault_chart(audit: Audit) -> Figure | None:
    """The figures that come nearest to showing an audit's worst fault, beside their limit."""
    fault = next((result for result in audit.results if result.suspects), None)
    if fault is None:
        return None
    worst, rows = fault.suspects[0], []
    limit = next(filter(math.isfinite, worst.null or worst.limits))
    alike = [each for each in fault.probes if each.limits == worst.limits]  # each player count has its own fair share
    for each in sorted(alike[:MOST_PROBES], key=lambda each: (each.metric != worst.metric, each.players or 0)):
        name = title_of(each.metric) + (f", at {at(each.players)}" if each.players else "")
        rows.append(Dot("The worst fault", name, each.estimate, each in fault.suspects, limit))
    caption = f"A filled dot is clearly on the wrong side of the dashed line. {INTERVALS}"
    return Figure("answer", caption, dots(rows, "What the games show", worst.metric.share))


def _dots(metric: Metric, title: str, rows: Sequence[Row], dashed: str) -> Figure:
    """A panel for each player count."""
    shown = [
        Dot(at(players), name, value, bool(found and found.clear), found.old.value if found else None)
        for name, players, value, found in sorted(rows, key=lambda row: row.players)
    ]
    caption = f"The dashed line is {dashed}, and a filled dot is clearly off it. {INTERVALS}"
    return Figure("answer", caption, dots(shown, title, metric.share), _table(title, [(metric, row) for row in rows]))


def _curves(subject: Subject, sweeps: Sequence[Shift]) -> Figure:
    """A panel for each varied number, with a line for each player count."""
    panels, cells = [], []
    for lead in sweeps:
        key, metric, setting, series = lead.change.name, lead.metric, lead.change.arms[0].baseline, []
        changes = (each for each in subject.measures.changes if (each.name, each.arms[0].baseline) == (key, setting))
        for change in changes:
            if rows := step_rows(subject, change, metric.name):
                now = own_value(subject.main, key, change.players)
                name = f"{at(change.players)} (now {plain(now)})" if is_number(now) else at(change.players)
                series.append(Line(name, {value: row.value for value, row in rows.items()}, now))
                shown = [row._replace(name=f"{title_of(metric)}, with {row.name}") for row in rows.values()]
                cells += [(metric, row) for row in shown[:: len(rows) // MOST_ROWS + 1]]
        panels.append(lines(title_of(metric), series, rule_name(key), metric.share))
    return Figure("answer", f"Rings mark {baseline_name(subject)}. {INTERVALS}", panels, _table("", cells))


def _table(title: str, cells: Sequence[tuple[Metric, Row]]) -> Table:
    texts = {(row.name, row.players): figure(metric, row.value.value) for metric, row in cells}
    names, counts = distinct(name for name, _ in texts), sorted({count for _, count in texts})
    return Table("", [title, *map(at, counts)], [[x, *(Cell(texts.get((x, n), "")) for n in counts)] for x in names])
