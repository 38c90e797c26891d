"""The section on strategies that share a table: who wins, who beats whom, their ratings, and how each plays."""

from collections.abc import Iterator
from itertools import pairwise

from chronosim.metrics import CLASHES, STYLE, Key, anchor_of, number, span, value_text
from chronosim.report.answer import standing
from chronosim.report.figures.charts import Dot, dots, drawn, limits
from chronosim.report.page import Block, Cell, Figure, Finding, Findings, Folded, Heading, Section, Table
from chronosim.report.sections.cells import BLANK, CLEAR, fair_cell, value_cell
from chronosim.report.sections.play import FAIR_LINE, wins_panels
from chronosim.report.subject import Subject
from chronosim.report.wording import at, listed
from chronosim.studies import Arm

MOST_DRAWN = 12
TRAITS = (
    *("income_might", "income_faith", "income_reason", "taken"),
    *("tiles_might", "tiles_faith", "populates", "renovates"),
    *CLASHES,
)


def tournament_section(subject: Subject) -> Iterator[Section]:
    arms = [arm for arm in subject.measures.digest.described if len(set(arm.strategies)) > 1]
    blocks: list[Block] = []
    for arm in arms:
        if arm is subject.main:
            if subject.compared:  # otherwise the first page has these
                blocks += [*ladder(subject), wins_table(subject, arm), wins_figure(subject, "strategies")]
            blocks += _tables(subject, arm)
        else:
            blocks.append(
                Folded(
                    f"The strategies under {subject.name(arm, setting=True)}",
                    [wins_table(subject, arm), *_tables(subject, arm)],
                )
            )
    if blocks:
        yield Section("strategies", "Strategies", blocks)


def ladder(subject: Subject) -> Iterator[Block]:
    """Which strategies clearly beat the next one down, head to head."""
    measures, main, players = subject.measures, subject.main, subject.focus
    names = ranked(subject, main)
    steps = {pair: Key("fair", main.label, players, f"ahead[{pair[0]} > {pair[1]}]") for pair in pairwise(names)}
    found = {pair: measures.comparisons.get(key) for pair, key in steps.items()}
    clear = [pair for pair, each in found.items() if each and each.clear and each.estimate.value > 0]
    if len(names) < 3 or not clear:
        return
    values = measures.values[main.label, players]
    rates = {pair: value_text(subject.metric(steps[pair].metric), values[steps[pair].metric]) for pair in clear}
    detail = "; ".join(f"{one} finishes ahead of {other} in {rate}" for (one, other), rate in rates.items())
    if len(clear) == len(steps):
        headline = f"At {at(players)} the strategies form a ladder: {', then '.join(names)}."
    else:
        headline = f"At {at(players)}, {listed(f'{one} beats {other}' for one, other in clear)}."
    yield Findings([Finding(headline, f"Of the games where they meet, {detail}.", standing.CLEAR)])


def wins_figure(subject: Subject, name: str) -> Figure:
    rows = {f"win[{strategy}]": strategy for strategy in ranked(subject, subject.main)}
    caption = f"Each strategy's win rate under {subject.scope}, with every deal played from every seat. {FAIR_LINE}"
    return Figure(name, caption, wins_panels(subject, dict.fromkeys(subject.players, rows)))


def ranked(subject: Subject, arm: Arm) -> list[str]:
    """The strategies, from the most wins to the fewest."""

    def wins(strategy: str) -> float:
        values = ((count, subject.measures.value(arm, count, f"win[{strategy}]")) for count in subject.players)
        return round(sum(count * value.value for count, value in values if value), 9)

    return sorted(dict.fromkeys(arm.strategies), key=wins, reverse=True)


def wins_table(subject: Subject, arm: Arm) -> Table:
    counts = subject.players
    rows: list[list[str | Cell]] = [
        [name, *(fair_cell(subject, arm, count, f"win[{name}]") for count in counts)] for name in ranked(subject, arm)
    ]
    fair = (Cell(f"{1 / count:.0%}") for count in counts)
    return Table("", ["Games won", *map(at, counts)], [*rows, ["Fair share", *fair]])


def _tables(subject: Subject, arm: Arm) -> Iterator[Block]:
    names, counts = ranked(subject, arm), subject.players
    head = ["Strategy", *map(at, counts)]
    rows: list[list[str | Cell]]
    yield Heading("Ratings")
    rows = [[name, *(_rating(subject, arm, count, name) for count in counts)] for name in names]
    yield Table(
        f"From the whole finishing order of each game, in points above {anchor_of(arm.strategies)}. As in chess, "
        "a lead of 100 points means finishing ahead 64% of the time, and 400 points 91%. An interval that ends in "
        "\N{INFINITY} means that the games were all won, or all lost.",
        head,
        rows,
    )

    in_order = sorted(counts, key=lambda count: count != subject.focus)
    for title, table in (("Head to head", _head_to_head), ("How each strategy plays", _styles)):
        yield Heading(title)
        if table is _styles and arm is subject.main:
            yield _traits(subject, names[:MOST_DRAWN], in_order[0])
        yield table(subject, arm, names, in_order[0])
        yield from (Folded(f"The same at {at(count)}", [table(subject, arm, names, count)]) for count in in_order[1:])


def _traits(subject: Subject, names: list[str], players: int) -> Figure:
    panels = []
    for metric in map(subject.metric, TRAITS):
        values = (subject.measures.value(subject.main, players, f"{metric.name}[{name}]") for name in names)
        rows = [Dot(name, drawn(metric, value)) for name, value in zip(names, values, strict=True)]
        reach = (0, limits((row.estimate for row in rows), 0)[1])
        panels.append(dots(metric.title, rows, reach, f"{metric.unit or 'times'} a game", bars=True))
    return Figure("styles", f"Where each strategy earns, builds and strikes, at {at(players)}.", panels)


def _rating(subject: Subject, arm: Arm, players: int, strategy: str) -> Cell:
    rating = subject.measures.value(arm, players, f"rating[{strategy}]")
    if rating is None:
        return BLANK
    if strategy == anchor_of(arm.strategies):
        return Cell("0", "by definition")
    metric = subject.metric(f"rating[{strategy}]")
    return Cell(number(metric, rating.value, 0, signed=True), span(metric, rating, decimals=0))


def _head_to_head(subject: Subject, arm: Arm, names: list[str], players: int) -> Table:
    rows: list[list[str | Cell]] = [
        [name, *(fair_cell(subject, arm, players, f"ahead[{name} > {rival}]") for rival in names)] for name in names
    ]
    caption = (
        f"At {at(players)}, how often the row finishes ahead of the column at one table; a tie counts half. {CLEAR}"
    )
    return Table(caption, ["", *names], rows)


def _styles(subject: Subject, arm: Arm, names: list[str], players: int) -> Table:
    rows: list[list[str | Cell]] = []
    for metric in map(subject.metric, STYLE):
        values = [subject.measures.value(arm, players, f"{metric.name}[{name}]") for name in names]
        top = max((value.value for value in values if value), default=0)
        rows.append([metric.title, *(value_cell(metric, v, top) for v in values)])
    return Table(f"At {at(players)}, per game. The bars compare the strategies within a row.", ["", *names], rows)
