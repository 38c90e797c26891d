"""The sections on the map: where tiles go, what the surcharges cost, and how crowded it gets."""

from collections.abc import Iterator, Sequence

from chronosim.metrics import ACROSS_COUNTS, CLASHES, Array, amount, free_cells
from chronosim.report.answer.standing import about_counts
from chronosim.report.figures.boards import boards, legend_of
from chronosim.report.figures.charts import Line, drawn, legend, limits, lines
from chronosim.report.page import Beside, Block, Cell, Figure, Findings, Folded, Heading, Panel, Section, Table
from chronosim.report.sections.cells import by_count, value_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital
from chronosim.rules import ERAS, Map
from chronosim.studies import Arm

STATES = {"crowding": "equally crowded", "conflict": "equally in conflict"}


def terrain_section(subject: Subject) -> Iterator[Section]:
    yield Section("terrain", "Terrain", [*_where(subject), *_crowding(subject)])


def maps_section(subject: Subject) -> Iterator[Section]:
    """A study's maps side by side, each as its first variant played it."""
    measures = subject.measures
    first: dict[Map, Arm] = {}
    for arm in measures.arms.values():
        if (arm.label, subject.focus) in measures.digest.profiles:
            first.setdefault(arm.rules.map, arm)
    arms = list(first.values())
    if len(arms) < 2:
        return
    crowding, blocks = subject.metric("crowding"), list[Block]()
    for players in sorted(subject.players, key=lambda count: count != subject.focus):
        use = [_use(subject, arm, players)[:-1].sum(axis=0) for arm in arms]
        most, panels = max(float(each.max()) for each in use) or 1.0, []
        for arm, own in zip(arms, use, strict=True):
            value = measures.value(arm, players, crowding.name)
            under = f"{crowding.label} {amount(crowding, value.value, 0)}" if value else ""
            panels.append(boards(arm.rules.map.name, arm.rules.at(players), [(under, own / most)]))
        caption = f"Where tiles go on Might and Faith at {at(players)}. The largest square is {most:.2f} times a game."
        figure = Figure(f"maps-{players}", caption, panels, legend_of(arm.rules.at(players) for arm in arms), True)
        blocks.append(figure if players == subject.focus else Folded(f"The same at {at(players)}", [figure]))
    rows: list[list[str | Cell]] = [
        [arm.rules.map.name, *(value_cell(crowding, measures.value(arm, n, crowding.name)) for n in subject.players)]
        for arm in arms
    ]
    yield Section(
        "maps", "The maps", [*blocks, Table(crowding.definition, ["Crowding", *map(at, subject.players)], rows)]
    )


def _use(subject: Subject, arm: Arm, players: int) -> Array:
    """By era, row and column, how often in a game an action covers that cell."""
    counts: Array = subject.measures.digest.profiles[arm.label, players].places.counts
    return counts / max(1, subject.measures.games(arm, players))


def _where(subject: Subject) -> Iterator[Block]:
    free = subject.measures.digest.unsurcharged
    others = [free] if free else subject.measures.digest.described[1:2] if subject.comparing else []
    use = {(arm.label, n): _use(subject, arm, n) for arm in (subject.main, *others) for n in subject.players}
    most = max(float(each.max()) for each in use.values()) or 1.0

    def figure(name: str, arm: Arm, caption: str) -> Figure:
        panels = []
        for count in subject.players:
            eras = [(era.title(), use[arm.label, count][place] / most) for place, era in enumerate(ERAS)]
            panels.append(boards(at(count), arm.rules.at(count), eras))
        return Figure(name, caption, panels, legend_of([arm.rules.at(subject.focus)]), picture=True)

    yield figure(
        "where-tiles-go",
        subject.main,
        f"Under {subject.scope}: the tiles built or upgraded on Might and Faith, without their echoes, and the "
        f"buildings populated or renovated on Reason. The largest square is {most:.2f} times a game.",
    )
    for arm in others:
        summary = "The same with no surcharges" if free else f"The same in {subject.name(arm)}"
        yield Folded(summary, [figure("where-tiles-go-instead", arm, f"{summary}, on the same scale.")])
    lands = ["forest", "mountain", "river", *(each.name for each in subject.main.rules.at(subject.focus).terrains)]
    shares = [name for name, each in subject.measures.metrics.items() if each.title in (f"Tiles on {x}" for x in lands)]
    paid = by_count(subject, "", [*shares, "surcharge_cards", "surcharge_burden"])
    cells = [Cell(str(free_cells(subject.main.rules.at(count)))) for count in subject.players]
    crowded = by_count(subject, "", ["covered_faith", "crowding", "contested_share", "conflict", *CLASHES, "taken"])
    yield Beside([Table("", paid.head, [*paid.rows, ["Cells free of surcharge", *cells]]), crowded])


def _crowding(subject: Subject) -> Iterator[Block]:
    if len(subject.players) < 2:
        return
    yield Heading("Are the player counts alike?")
    yield Findings([finding for each in STATES.items() for finding in about_counts(subject, *each)])
    arms = [subject.main, *filter(None, [subject.measures.digest.unsurcharged])]
    yield Figure(
        "crowding",
        "A level line would mean that they are.",
        [_across_counts(subject, name, arms) for name in ACROSS_COUNTS],
        legend([capital(subject.base_name), "No surcharges"][: len(arms)]),
    )


def _across_counts(subject: Subject, name: str, arms: Sequence[Arm]) -> Panel:
    """A metric by player count, with a line for each arm."""
    metric = subject.metric(name)
    series = [
        Line("", [drawn(metric, subject.measures.value(arm, count, name)) for count in subject.players]) for arm in arms
    ]
    reach = limits((point for line in series for point in line.estimates), 0)
    return lines(metric.title, subject.players, series, (0, reach[1]), "players", percent=metric.share)
