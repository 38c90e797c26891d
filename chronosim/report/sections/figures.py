"""The sections of tables and pictures that the explorer doesn't replace, or that report.md needs without it."""

from collections.abc import Iterator

from chronosim.metrics import Array, Key, anchor_of
from chronosim.report.figures.boards import boards, legend_of
from chronosim.report.figures.canvas import drawing
from chronosim.report.figures.first import dot_chart, loss_rows
from chronosim.report.names import row_name, with_seats_named
from chronosim.report.page import Block, Cell, Figure, Folded, Heading, Section, Table, Text
from chronosim.report.sections.evidence import POINTS, difference_cell, value_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital
from chronosim.rules import ERAS, Map
from chronosim.studies import Arm

MOST_ROWS = 24
MOST_MAPS = 8
BOLD = "Bold marks a clear difference."


def main_figures(subject: Subject) -> Iterator[Block]:
    """A table for each player count: each baseline's main metrics, and each variant's differences from them."""
    measures, arms = subject.measures, list(subject.measures.arms.values())
    metrics = [subject.metric(name) for name in measures.headline]
    caption = f"A variant's row has its differences from the baseline. {POINTS} {BOLD}" if subject.compared else ""
    if len(arms) > MOST_ROWS:
        caption += f" These are the first {MOST_ROWS} rows; the CSV files have all."
    for players in subject.players:
        rows: list[list[str | Cell]] = []
        for arm in arms[:MOST_ROWS]:
            cells = (
                difference_cell(metric, effect.estimate, effect.clear)
                if (effect := measures.effect(arm, players, metric.name))
                else value_cell(metric, measures.value(arm, players, metric.name))
                for metric in metrics
            )
            rows.append([row_name(subject, arm), *cells])
        head = ["Variant", *(capital(with_seats_named(metric.title)) for metric in metrics)]
        yield Folded(f"The main metrics at {at(players)}, in one table", [Table(caption, head, rows)])


def strategies_section(subject: Subject) -> Iterator[Section]:
    blocks: list[Block] = []
    for arm in subject.measures.digest.described:
        if len(names := subject.strategies(arm)) > 1:
            for players in subject.players:
                caption = (
                    f"At {at(players)}, with {row_name(subject, arm)}. A rating is in points above "
                    f"{anchor_of(arm.strategies)}; a lead of 100 means finishing ahead 64% of the time. The last "
                    "columns say how often the row finishes ahead of each rival. Bold is clearly off an even share."
                )
                rows = [[name, *_results(subject, arm, players, name)] for name in names]
                blocks.append(
                    Table(caption, ["Strategy", "Games won", "Rating", *(f"Ahead of {n}" for n in names)], rows)
                )
    if blocks:
        yield Section("strategies", "Strategies", blocks)


def _results(subject: Subject, arm: Arm, players: int, strategy: str) -> Iterator[str | Cell]:
    rivals = (f"ahead[{strategy} > {rival}]" for rival in subject.strategies(arm))
    for name in (f"win[{strategy}]", f"rating[{strategy}]", *rivals):
        value = subject.measures.value(arm, players, name)
        fair = subject.measures.comparisons.get(Key("fair", arm.label, players, name))
        yield value_cell(subject.metric(name), value, bool(fair and fair.clear)) if value else Cell("")


def worth_section(subject: Subject) -> Iterator[Section]:
    text = (
        "One seat is barred from one thing while the others are free, and every deal is played from every seat. Its "
        f"loss is what that thing is worth to {subject.main.strategies[-1]}. A stronger player, or a person, may get "
        "more from it. A filled dot is a clear loss."
    )
    blocks: list[Block] = [Text(text)]
    for name, side in (("ecus", "écus"), ("win_seat_0", "wins")):
        metric, rows, title = subject.metric(name), loss_rows(subject, name), f"{capital(side)} lost"
        chart, _ = dot_chart(f"{side.replace('é', 'e')}-lost", metric, title, rows, dict.fromkeys(rows, 0))
        cells: dict[str, list[str | Cell]] = {}
        for dot in (dot for own in rows.values() for dot in own):
            cell = difference_cell(metric, dot.estimate, dot.filled) if dot.estimate else Cell("")
            cells.setdefault(dot.name, [dot.name]).append(cell)
        table = Table(POINTS if metric.share else "", ["Without", *map(at, rows)], list(cells.values()))
        blocks += [Heading(title), chart, Folded("The same in figures", [table])]
    yield Section("worth", "What each rule is worth", blocks)


def boards_section(subject: Subject) -> Iterator[Section]:
    """Where the baseline's tiles go, and then those of the variant with no surcharges and of each other map."""
    digest = subject.measures.digest
    first_on: dict[Map, Arm] = {}
    for arm in (arm for arm in subject.measures.arms.values() if (arm.label, subject.focus) in digest.profiles):
        first_on.setdefault(arm.rules.map, arm)
    others = [digest.unsurcharged, *(digest.described[1:2] if subject.comparing else ()), *first_on.values()]
    arms = list({arm.label: arm for arm in (subject.main, *others) if arm}.values())[:MOST_MAPS]
    use: dict[tuple[str, int], Array] = {  # by era, row and column, how often in a game an action covers that cell
        (arm.label, n): digest.profiles[arm.label, n].places.counts / max(1, subject.measures.games(arm, n))
        for arm in arms
        for n in subject.players
    }
    most, blocks = max(float(each.max()) for each in use.values()) or 1.0, list[Block]()
    for place, arm in enumerate(arms):
        with drawing():
            panels = [
                boards(at(n), arm.rules.at(n), list(zip(map(str.title, ERAS), use[arm.label, n] / most, strict=True)))
                for n in subject.players
            ]
        caption = (
            f"With {row_name(subject, arm)}, on {arm.rules.map.name}: the tiles built or upgraded on Might and Faith, "
            "without their echoes, and the buildings populated or renovated on Reason. The largest square is "
            f"{most:.2f} times a game."
        )
        figure = Figure(f"boards-{place + 1}", caption, panels, legend_of([arm.rules.at(subject.focus)]), picture=True)
        blocks.append(Folded(f"The same with {row_name(subject, arm)}", [figure]) if place else figure)
    yield Section("boards", "Where the tiles go", blocks)
