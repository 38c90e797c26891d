"""The section on terrain: where tiles go, what the surcharges cost, and whether they even out the player counts."""

from collections.abc import Iterator, Sequence

from chronosim.metrics import ACROSS_COUNTS, CLASHES, amount, change_text, free_cells, places
from chronosim.report.figures.boards import LEGEND, boards
from chronosim.report.figures.charts import Line, drawn, legend, limits, lines
from chronosim.report.findings import REAL, Claim, about_counts
from chronosim.report.page import Block, Cell, Figure, Finding, Findings, Folded, Heading, Panel, Section, Table, Text
from chronosim.report.sections.cells import CLEAR, by_count, effect_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, listed
from chronosim.rules import ERAS
from chronosim.studies import Arm


def terrain_section(subject: Subject) -> Iterator[Section]:
    yield Section("terrain", "Terrain", [*_where(subject), *_cost(subject), *_crowding(subject)])


def about_surcharges(subject: Subject) -> list[Claim]:
    """What the baseline's own surcharges do, where one of several variants in a single setting has none."""
    measures, free = subject.measures, subject.measures.digest.unsurcharged
    if free is None or len(subject.compared) < 2 or len(subject.baselines) > 1:
        return []
    kept, details = [], []
    for land in ("forest", "mountain"):
        metric = subject.metric(f"{land}_share")
        effects = {key: measures.comparisons[key] for key in subject.keys("effect", [free], [metric.name])}
        clear = {key: each.estimate for key, each in effects.items() if each.significant and each.estimate.value > 0}
        if clear:
            key = max(clear, key=lambda key: clear[key].value)
            taxed, untaxed = (
                amount(metric, measures.values[arm.label, key.players][metric.name].value, places(metric, clear[key]))
                for arm in (subject.main, free)
            )
            kept.append(f"off {land} at {listed(each.players for each in clear)} players")
            details.append(
                f"tiles on {land} go from {taxed} to {untaxed} at {at(key.players)}, {change_text(metric, clear[key])}"
            )
    if not kept:
        return []
    headline = f"The surcharges steer tiles {', and '.join(kept)}."
    return [Claim(Finding(headline, f"Without them, {'; '.join(details)}.", REAL))]


def across_counts(subject: Subject, name: str, arms: Sequence[Arm]) -> Panel:
    """A metric by player count, with a line for each arm."""
    metric = subject.metric(name)
    series = [
        Line("", [drawn(metric, subject.measures.value(arm, count, name)) for count in subject.players]) for arm in arms
    ]
    reach = limits((point for line in series for point in line.estimates), 0)
    return lines(metric.title, subject.players, series, (0, reach[1]), "players", percent=metric.share)


def _where(subject: Subject) -> Iterator[Block]:
    free = subject.measures.digest.unsurcharged
    others = [free] if free else subject.measures.digest.described[1:2] if subject.comparing else []
    arms = [subject.main, *others]
    use = {
        (arm.label, count): subject.measures.digest.profiles[arm.label, count].places.counts
        / max(1, subject.measures.games(arm, count))
        for arm in arms
        for count in subject.players
    }
    most = max(float(each.max()) for each in use.values()) or 1.0

    def figure(name: str, arm: Arm, caption: str) -> Figure:
        panels = []
        for count in subject.players:
            eras = [(era.title(), use[arm.label, count][place] / most) for place, era in enumerate(ERAS)]
            panels.append(boards(at(count), arm.rules.map.rows, eras))
        return Figure(name, caption, panels, LEGEND)

    idle = max(float(use[subject.main.label, count][-1].max()) for count in subject.players) < most / 10
    yield Heading("Where tiles go")
    yield figure(
        "where-tiles-go",
        subject.main,
        f"Under {subject.scope}: the tiles built or upgraded on Might and Faith, without their echoes, and the "
        f"buildings populated or renovated on Reason. The largest square is {most:.2f} times a game."
        + " Reason looks empty because these players seldom act there."
        * idle,
    )
    for arm in others:
        summary = "The same with no surcharges" if free else f"The same in {subject.name(arm)}"
        yield Folded(summary, [figure("where-tiles-go-instead", arm, f"{summary}, on the same scale.")])
    shares = {name: subject.metric(name).title for name in ("forest_share", "mountain_share", "river_share")}
    yield by_count(
        subject, f"Of the tiles built or upgraded under {subject.scope}, those that cover such a cell.", shares
    )


def _cost(subject: Subject) -> Iterator[Block]:
    setups = [subject.main.rules.at(count) for count in subject.players]
    rows = {"surcharge_cards": "Cards that a player pays in a game", "surcharge_burden": "Share of the cards played"}
    paid = by_count(subject, "", rows)
    table: list[Sequence[str | Cell]] = [
        ["Surcharge on forest", *(Cell(str(setup["surcharge.forest"])) for setup in setups)],
        ["Surcharge on mountain", *(Cell(str(setup["surcharge.mountain"])) for setup in setups)],
        *paid.rows,
    ]
    caption = f"Under {subject.scope}."
    if free := subject.measures.digest.unsurcharged:
        effects = (subject.measures.effect(free, count, "ecus") for count in subject.players)
        table.append(
            ["Final écus gained without them", *(effect_cell(subject.metric("ecus"), each) for each in effects)]
        )
        caption += f" Players also pay by building elsewhere, which the last row includes. {CLEAR}"
    yield Heading("What the surcharges cost a player")
    yield Table(caption, paid.head, table)


def _crowding(subject: Subject) -> Iterator[Block]:
    yield Heading("Are the player counts equally crowded, and equally in conflict?")
    if len(subject.players) > 1:
        yield Text(f"The surcharges seem meant to shrink the board for fewer players. Under {subject.scope}:")
        yield Findings([claim.finding for name in ("crowding", "conflict") for claim in about_counts(subject, name)])
        arms = [subject.main, *filter(None, [subject.measures.digest.unsurcharged])]
        yield Figure(
            "crowding",
            "A level line would mean that the player counts are alike. "
            + " ".join(
                f"{metric.title}: {metric.definition[0].lower()}{metric.definition[1:]}"
                for metric in map(subject.metric, ACROSS_COUNTS)
            ),
            [across_counts(subject, name, arms) for name in ACROSS_COUNTS],
            legend([capital(subject.base_name), "No surcharges"][: len(arms)]),
        )
    else:
        yield Text("To compare the player counts, play several, as with --players 2-5.")
    rows = {
        "covered_faith": "Cells covered on Faith",
        "crowding": "Crowding: covered to free",
        "contested_share": "Contested domains",
        "conflict": "Conflict: clashes per player",
        **{name: f"\N{EN DASH}\N{NO-BREAK SPACE}{name}" for name in CLASHES},
        "taken": "Income that a player takes from rivals",
    }
    table = by_count(subject, "", rows)
    free = [Cell(str(free_cells(subject.main.rules.at(count)))) for count in subject.players]
    yield Table(f"Under {subject.scope}.", table.head, [["Cells free of surcharge", *free], *table.rows])
