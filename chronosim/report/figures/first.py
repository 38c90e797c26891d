"""The chart of a report's first page, with the same numbers as a table for the terminal."""

from collections import Counter
from collections.abc import Sequence

from chronosim.metrics import Metric, Result, distinct, own_value
from chronosim.report.figures.charts import Dot, Line, dots, limits, lines
from chronosim.report.findings.outline import Outline
from chronosim.report.findings.shifts import Shift
from chronosim.report.names import SEATS, baseline_name, plain, row_name, title_of, with_seats_named
from chronosim.report.page import Cell, Figure, Table
from chronosim.report.rows import Row, arm_rows, loss_rows, most_moved, step_rows
from chronosim.report.speaker import figure
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, rule_name, surcharged_land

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
        names = {f"win_seat_{seat}": f"{SEATS[seat]} seat" for seat in range(max(subject.players))}
        names = {f"win[{name}]": name for name in subject.strategies} if subject.tournament else names
        rows = [row for metric, name in names.items() for row in arm_rows(subject, subject.main, metric, name)]
        return _dots(subject.metrics["win_seat_0"], "Games won", rows, "an even share")
    if sweeps := [lead for lead in outline.answered if lead.step]:
        return _curves(subject, sweeps)
    # The main metric of one change, or the one that most changes move.
    shifts = outline.answered or [shift for own in outline.shifts for shift in own]
    moved = Counter(shift.metric for shift in shifts)
    lead = max(shifts, key=lambda shift: (shift.metric.primary, moved[shift.metric]), default=None)
    metric, setting = (lead.metric, lead.change.arms[0]) if lead else (subject.metrics["ecus"], subject.main)
    arms = [arm for arm in subject.measures.arms.values() if arm.baseline == setting.baseline]
    shown = most_moved(subject, arms, [metric.name], MOST_ROWS)
    rows = [row for arm in shown for row in arm_rows(subject, arm, metric.name, row_name(subject, arm))]
    # The dashed line is the baseline, so its own wins are not compared with the fair share here.
    rows = [row._replace(comparison=None) if row.comparison and row.comparison.kind == "fair" else row for row in rows]
    return _dots(metric, title_of(metric), rows, baseline_name(subject))


def fault_chart(fault: Result) -> Figure:
    """The figures that come nearest to showing an audit's fault, beside their limit."""
    worst = fault.suspects[0]
    alike = (each for each in fault.probes if each.limits == worst.limits)  # each player count has its own fair share
    probes = sorted(alike, key=lambda each: -each.gap)[:MOST_PROBES]
    limit, share, rows = worst.threshold, worst.metric.share, []
    for each in probes:
        name = title_of(each.metric) + (f", at {at(each.players)}" if each.players else "")
        rows.append(Dot("The worst fault", name, each.estimate, each.verdict is fault.verdict, limit))
    axis = "share of games" if share else f"{worst.metric.unit or 'times'} a game, per player"
    return Figure("answer", f"The dashed line is where a fault begins. {INTERVALS}", dots(rows, axis, share))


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
        key, metric, setting = lead.change.name, lead.metric, lead.change.arms[0].baseline
        changes = (each for each in subject.measures.changes if (each.name, each.arms[0].baseline) == (key, setting))
        points = {change.players: step_rows(subject, change, metric.name) for change in changes}
        values = sorted({value for own in points.values() for value in own}, key=lambda v: (not isinstance(v, str), v))
        series = []
        for count, own in points.items():
            now = own_value(subject.main, key, count)
            ringed = values.index(now) if now in values else None
            estimates = [own[value].value if value in own else None for value in values]
            series.append(Line(at(count) if ringed is None else f"{at(count)} (now {plain(now)})", estimates, ringed))
        low, high = limits(point for line in series for point in line.estimates)
        heading = capital(with_seats_named(metric.label).removeprefix("the "))
        unit = "cards" if subject.main.rules.surcharge.currency == "cards" else "écus"
        axis = f"{rule_name(key)}: extra {unit} to build" if surcharged_land(key) else key
        panels.append(lines(heading, values, series, (0 if metric.share else low, high), axis, None, metric.share))
        for value in values[:: len(values) // MOST_ROWS + 1]:
            name = f"{title_of(metric)}, with {rule_name(key)} {plain(value)}"
            cells += [(metric, own[value]._replace(name=name)) for own in points.values() if value in own]
    return Figure("answer", f"Rings mark {baseline_name(subject)}. {INTERVALS}", panels, _table("", cells))


def _table(title: str, cells: Sequence[tuple[Metric, Row]]) -> Table:
    texts = {(row.name, row.players): figure(metric, row.value.value) for metric, row in cells}
    names, counts = distinct(name for name, _ in texts), sorted({count for _, count in texts})
    return Table("", [title, *map(at, counts)], [[x, *(Cell(texts.get((x, n), "")) for n in counts)] for x in names])
