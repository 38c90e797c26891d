"""The chart of a report's first page, and the same numbers as a table for the terminal."""

from collections import Counter
from collections.abc import Sequence

from chronosim.metrics import Metric, scale
from chronosim.report.changes import own_value
from chronosim.report.figures.canvas import drawing
from chronosim.report.figures.charts import Dot, Line, dots, drawn, limits, lines
from chronosim.report.findings.outline import MOST_LEADS, Outline
from chronosim.report.findings.shifts import Shift
from chronosim.report.names import SEATS, baseline_name, with_seats_named
from chronosim.report.page import Cell, Figure, Table
from chronosim.report.rows import POOLED, Row, loss_rows, most_moved, step_rows, variant_rows
from chronosim.report.speaker import figure
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, rule_name, surcharged_land, word

MOST_ROWS = 8
INTERVALS = "Bars are margins of error."


def first_chart(outline: Outline) -> tuple[Figure | None, Table | None]:
    subject = outline.subject
    if not subject.enough_games:
        return None, None
    if outline.worth:
        return _dots(subject, subject.metric("ecus"), "Écus lost without it", loss_rows(subject, "ecus"), "no loss")
    if not subject.groups:
        names = {f"win_seat_{seat}": f"{SEATS[seat]} seat" for seat in range(max(subject.players))}
        if subject.tournament:
            names = {f"win[{name}]": name for name in subject.strategies(subject.main)}
        each = {row: variant_rows(subject, [subject.main], subject.metric(name)) for name, row in names.items()}
        rows = [row._replace(name=name) for name, own in each.items() for row in own]
        return _dots(subject, subject.metric("win_seat_0"), "Games won", rows, "an even share")
    few = len(subject.groups) <= MOST_LEADS
    if few and (sweeps := [lead for lead in outline.leads if lead.example.step]):
        return _curves(subject, sweeps)
    # The main metric of one change, or the one that most changes move.
    shifts = outline.leads if few else [shift for own in outline.shifts for shift in own]
    moved = Counter(shift.metric for shift in shifts)
    lead = max(shifts, key=lambda shift: (shift.metric.primary, moved[shift.metric]), default=None)
    metric = lead.metric if lead else subject.metric("ecus")
    baseline = lead.example.after.baseline if lead else subject.main.label
    arms = [arm for arm in subject.measures.arms.values() if arm.baseline == baseline]
    rows = variant_rows(subject, most_moved(subject, arms, [metric.name], MOST_ROWS), metric)
    dashed = "an even share" if metric.name.startswith("win") else baseline_name(subject)
    return _dots(subject, metric, _title(metric), [row for row in rows if row.name != POOLED], dashed)


def _dots(subject: Subject, metric: Metric, title: str, rows: Sequence[Row], dashed: str) -> tuple[Figure, Table]:
    """A panel for each player count, all on one scale."""
    lines_at = {row.players: (row.reference or 0) * scale(metric) for row in reversed(rows)}
    reach, panels = limits((drawn(metric, row.value) for row in rows), *lines_at.values()), []
    for count in sorted(lines_at):
        own = (row for row in rows if row.players == count)
        shown = [Dot(row.name, drawn(metric, row.value), bool(row.comparison and row.comparison.clear)) for row in own]
        with drawing():
            panels.append(dots(at(count), shown, reach, title, lines_at[count], metric.share, len(lines_at)))
    caption = f"The dashed line is {dashed}, and a filled dot is clearly off it. {INTERVALS}"
    return Figure("answer", caption, panels), Table(
        "", [title, *map(at, subject.players)], _cells(subject, metric, rows)
    )


def _curves(subject: Subject, sweeps: Sequence[Shift]) -> tuple[Figure, Table]:
    """A panel for each varied number, with a line for each player count."""
    panels, cells = [], []
    for lead in sweeps:
        key, metric, setting = lead.example.change.name, lead.metric, lead.example.after.baseline
        changes = (each for each in subject.changes if each.name == key and each.arms[0].baseline == setting)
        points = {change.players: step_rows(subject, change, metric) for change in changes}
        values = sorted({value for own in points.values() for value in own}, key=lambda v: (not isinstance(v, str), v))
        series = []
        for count, own in points.items():
            now = own_value(subject.main, key, count)
            ringed = values.index(now) if now in values else None
            estimates = [drawn(metric, own[value].value) if value in own else None for value in values]
            series.append(Line(at(count) if ringed is None else f"{at(count)} (now {word(now)})", estimates, ringed))
        low, high = limits(point for line in series for point in line.estimates)
        heading = capital(with_seats_named(metric.label).removeprefix("the "))
        unit = "cards" if subject.main.rules.surcharge.currency == "cards" else "écus"
        axis = f"{rule_name(key)}: extra {unit} to build" if surcharged_land(key) else key
        with drawing():
            panels.append(lines(heading, values, series, (0 if metric.share else low, high), axis, None, metric.share))
        for value in values[:: len(values) // MOST_ROWS + 1]:
            name = f"{_title(metric)}, with {rule_name(key)} {word(value)}"
            cells += _cells(
                subject, metric, [own[value]._replace(name=name) for own in points.values() if value in own]
            )
    caption = f"Rings mark {baseline_name(subject)}. {INTERVALS}"
    return Figure("answer", caption, panels), Table("", ["", *map(at, subject.players)], cells)


def _cells(subject: Subject, metric: Metric, rows: Sequence[Row]) -> list[list[str | Cell]]:
    texts = {(row.name, row.players): figure(metric, row.value.value) for row in rows}
    names = dict.fromkeys(row.name for row in rows)
    return [[name, *(Cell(texts.get((name, count), "")) for count in subject.players)] for name in names]


def _title(metric: Metric) -> str:
    return capital(with_seats_named(metric.title))
