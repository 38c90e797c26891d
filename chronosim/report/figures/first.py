"""The chart of a report's first page, and the same numbers as a table for the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chronosim.metrics import Key, Metric
from chronosim.report.changes import own_value
from chronosim.report.figures.canvas import drawing
from chronosim.report.figures.charts import Dot, Line, dots, drawn, limits, lines
from chronosim.report.findings.outline import MOST_LEADS, Outline
from chronosim.report.findings.worth import losses
from chronosim.report.names import SEATS, baseline_name, row_name, with_seats_named
from chronosim.report.page import Cell, Figure, Panel, Table
from chronosim.report.speaker import figure
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, rule_name, surcharged_land, word
from chronosim.rules import ERAS
from chronosim.stats import Estimate

MOST_ROWS = 8
INTERVALS = "Bars are margins of error."

Rows = Mapping[int, Sequence[Dot]]  # by player count


class Sweep(NamedTuple):
    """A metric at each value of a varied number, by player count."""

    key: str
    metric: Metric
    points: dict[int, dict[float | str, Estimate]]

    @property
    def values(self) -> list[float | str]:
        found = {value for own in self.points.values() for value in own}
        return sorted(found, key=lambda value: (not isinstance(value, str), value))


def first_chart(outline: Outline) -> tuple[Figure | None, Table | None]:
    subject = outline.subject
    if not subject.enough_games:
        return None, None
    if outline.worth:
        rows = loss_rows(subject, "ecus")
        shown = {count: own[:MOST_ROWS] for count, own in rows.items()}
        return dot_chart("answer", subject.metric("ecus"), "Écus lost without it", shown, dict.fromkeys(rows, 0))
    if not subject.groups:
        return _wins(subject)
    sweeps = [_sweep(subject, lead.example.change.name, lead.metric) for lead in outline.leads if lead.example.step]
    return _curves(subject, sweeps) if 0 < len(sweeps) <= MOST_LEADS >= len(subject.groups) else _variants(outline)


def loss_rows(subject: Subject, metric: str) -> Rows:
    found = {name.title() if name in ERAS else name: own for name, own in losses(subject, metric).items()}
    return {
        count: [Dot(name, own[count].estimate, own[count].clear) for name, own in found.items() if count in own]
        for count in subject.players
    }


def dot_chart(
    name: str, metric: Metric, title: str, rows: Rows, references: Mapping[int, float], dashed: str = ""
) -> tuple[Figure, Table]:
    """A panel for each player count, all on one scale. `dashed` says what the references are."""
    factor = 100 if metric.share else 1
    scaled = {count: [dot._replace(estimate=drawn(metric, dot.estimate)) for dot in own] for count, own in rows.items()}
    reach = limits((dot.estimate for own in scaled.values() for dot in own), *(factor * n for n in references.values()))
    with drawing():
        panels = [
            dots(at(n), own, reach, title, factor * references[n], metric.share, len(rows)) for n, own in scaled.items()
        ]
    cells: dict[str, dict[int, Estimate | None]] = {}
    for count, own in rows.items():
        for dot in own:
            cells.setdefault(dot.name, {})[count] = dot.estimate
    table = Table("", [title, *map(at, rows)], [_row(metric, row, own, list(rows)) for row, own in cells.items()])
    return Figure(name, f"The dashed line is {dashed}. {INTERVALS}" if dashed else INTERVALS, panels), table


def _row(metric: Metric, name: str, cells: Mapping[int, Estimate | None], counts: Sequence[int]) -> list[str | Cell]:
    return [name, *(Cell(figure(metric, each.value) if (each := cells.get(count)) else "") for count in counts)]


def _wins(subject: Subject) -> tuple[Figure, Table]:
    """Of each strategy in a tournament, and otherwise of each seat."""
    measures, main = subject.measures, subject.main
    if subject.tournament:
        names = {f"win[{name}]": name for name in subject.strategies(main)[:MOST_ROWS]}
    else:
        names = {f"win_seat_{seat}": f"{ordinal} seat" for seat, ordinal in enumerate(SEATS)}
    rows = {
        count: [
            Dot(row, measures.value(main, count, name), fair.clear)
            for name, row in names.items()
            if (fair := measures.comparisons.get(Key("fair", main.label, count, name)))
        ]
        for count in subject.players
    }
    shares = {count: 1 / count for count in rows}
    return dot_chart("answer", subject.metric("win_seat_0"), "Games won", rows, shares, "an even share")


def _variants(outline: Outline) -> tuple[Figure | None, Table | None]:
    """The main metric of one change, or the one that most changes move, under the variants that move it most."""
    subject, measures = outline.subject, outline.subject.measures
    shifts = [shift for own in outline.shifts for shift in own] if len(subject.groups) > MOST_LEADS else outline.leads
    moved = Counter(shift.metric for shift in shifts)
    lead = max(shifts, key=lambda shift: (shift.metric.primary, moved[shift.metric]), default=None)
    metric = lead.metric if lead else subject.metric("ecus")
    baseline = subject.baseline_of(lead.example.after) if lead else subject.main
    effects = {
        arm.label: {count: each for count in subject.players if (each := measures.effect(arm, count, metric.name))}
        for arm in subject.compared
        if arm.baseline == baseline.label
    }
    sizes = {
        label: max((abs(each.estimate.value) for each in own.values()), default=0) for label, own in effects.items()
    }
    shown = [label for label in effects if label in sorted(sizes, key=lambda label: -sizes[label])[: MOST_ROWS - 1]]
    bases = {count: base for count in subject.players if (base := measures.value(baseline, count, metric.name))}
    rows = {count: [Dot(row_name(subject, baseline), own, False)] for count, own in bases.items()}
    for count, own in rows.items():
        for arm in (measures.arms[label] for label in shown if count in effects[label]):
            clear = effects[arm.label][count].clear
            own.append(Dot(row_name(subject, arm), measures.value(arm, count, metric.name), clear))
    title, references = capital(with_seats_named(metric.title)), {count: own.value for count, own in bases.items()}
    return dot_chart("answer", metric, title, rows, references, baseline_name(subject)) if rows else (None, None)


def _sweep(subject: Subject, key: str, metric: Metric) -> Sweep:
    points: dict[int, dict[float | str, Estimate]] = {}
    for change in subject.changes:
        if change.name == key and change.values and change.arms[0].baseline == subject.main.label:
            own = points[change.players] = {}
            for value, arm in zip(change.values[1:], change.arms[1:], strict=True):
                if step := subject.step(change.arms[0], arm, change.players, metric.name):
                    own |= {change.values[0]: step.old, value: step.new}
    return Sweep(key, metric, points)


def _curves(subject: Subject, sweeps: Sequence[Sweep]) -> tuple[Figure, Table]:
    panels: list[Panel] = []
    rows: list[list[str | Cell]] = []
    for sweep in sweeps:
        key, metric, values = sweep.key, sweep.metric, sweep.values
        title = capital(with_seats_named(metric.title))
        heading = capital(with_seats_named(metric.label).removeprefix("the "))
        series = []
        for count, own in sweep.points.items():
            printed = own_value(subject.main, key, count)
            ringed = values.index(printed) if printed in values else None
            name = at(count) if ringed is None else f"{at(count)} (now {word(printed)})"
            series.append(Line(name, [drawn(metric, own.get(value)) for value in values], ringed))
        low, high = limits(point for line in series for point in line.estimates)
        reach = (0, high) if metric.share else (low, high)
        with drawing():
            panels.append(lines(heading, values, series, reach, rule_name(key), percent=metric.share))
        for value in values[:: len(values) // MOST_ROWS + 1]:
            cells = {count: own.get(value) for count, own in sweep.points.items()}
            rows.append(_row(metric, f"{title}, with {rule_name(key)} {word(value)}", cells, subject.players))
    caption = f"Rings mark {baseline_name(subject)}. {INTERVALS}"
    if any(surcharged_land(sweep.key) for sweep in sweeps):
        caption = f"A surcharge is the extra cost of building there. {caption}"
    return Figure("answer", caption, panels), Table("", ["", *map(at, subject.players)], rows)
