"""The sections on how the game plays: fairness, economy, tension, luck and skill, and dead rules."""

from collections.abc import Iterator

from chronosim.metrics import EXPLAINED, MIN_DEALS, SOURCES, SPENDING, value_text
from chronosim.report.figures.charts import Dot, Line, dots, drawn, legend, limits, lines, stacks
from chronosim.report.page import (
    Beside,
    Block,
    Cell,
    Figure,
    Finding,
    Findings,
    Folded,
    Note,
    Panel,
    Section,
    Table,
    Text,
)
from chronosim.report.sections.cells import BLANK, CLEAR, by_count, fair_cell, value_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, listed
from chronosim.rules import KINDS

FAIR_LINE = "The dashed line is the fair share; a filled dot is clearly off it."
RARE = 0.1  # times a game, by the whole table
USES = {
    "Actions": {
        **{"builds": "build", "upgrades": "upgrade", "demolitions": "demolish", "populates": "populate"},
        **{"renovates": "renovate", "travels": "travel", "exchanges": "exchange", "swaps": "swap"},
    },
    "Buildings": {f"built_{kind}": kind for kind in KINDS},
    "Special rules": {
        **{"echoes": "echo", "joins": "join", "paradoxes": "paradox", "downsizings": "downsizing"},
        "renovations": "finished renovation",
        **{f"stopped_{stop}": f"echo stopped by {stop}" for stop in ("dominion", "hierarchy", "stock", "cubes")},
    },
}


def play_sections(subject: Subject) -> Iterator[Section]:
    yield Section("fairness", "Fairness", list(_fairness(subject)))
    yield Section("economy", "Economy", list(_economy(subject)))
    yield Section("tension", "Tension", list(_tension(subject)))
    yield Section("luck", "Luck and skill", list(_luck(subject)))
    yield Section("dead-rules", "Dead rules", list(_usage(subject)))


def wins_panels(subject: Subject, rows: dict[int, dict[str, str]]) -> list[Panel]:
    """Win rates against the fair share: for each player count, metrics and their rows' names."""
    panels = {}
    for count, names in rows.items():
        cells = {name: fair_cell(subject, subject.main, count, name) for name in names}
        panels[count] = [
            Dot(
                names[name], drawn(subject.metric(name), subject.measures.value(subject.main, count, name)), cell.strong
            )
            for name, cell in cells.items()
            if cell is not BLANK
        ]
    low, high = limits((dot.estimate for panel in panels.values() for dot in panel), *(100 / count for count in rows))
    return [
        dots(at(count), panel, (low, high), "games won", 100 / count, True) for count, panel in panels.items() if panel
    ]


def seats_figure(subject: Subject, name: str) -> Figure:
    rows = {
        count: {
            f"win_seat_{seat}": f"seat {seat}" + {0: " (first)", count - 1: " (last)"}.get(seat, "")
            for seat in range(count)
        }
        for count in subject.players
    }
    caption = f"Each seat's win rate under {subject.scope}. {FAIR_LINE}"
    return Figure(name, caption, wins_panels(subject, rows))


def _fairness(subject: Subject) -> Iterator[Block]:
    if subject.tournament:
        yield Text("Between unequal players, skill hides what a seat is worth. To judge the seats, play one strategy.")
    if subject.compared or subject.tournament:  # otherwise the first page has it
        yield seats_figure(subject, "seats")
    tables = []
    for name, caption in {"win_seat": "Win rate.", "edge_seat": "Final écus above or below the table's mean."}.items():
        rows: list[list[str | Cell]] = [
            [f"Seat {seat}", *(fair_cell(subject, subject.main, count, f"{name}_{seat}") for count in subject.players)]
            for seat in range(max(subject.players))
        ]
        tables.append(Table(caption, ["", *map(at, subject.players)], rows))
    yield Folded("The seats in figures", [Beside(tables), Note(CLEAR)])


def _by_round(subject: Subject, title: str, name: str, last: int) -> Panel:
    rounds, metric = range(1, max(1, last) + 1), subject.metric(f"{name}_1")
    series = [
        Line(at(count), [drawn(metric, subject.measures.value(subject.main, count, f"{name}_{n}")) for n in rounds])
        for count in subject.players
    ]
    top = 100 if metric.share else limits((point for line in series for point in line.estimates), 0)[1]
    return lines(title, list(rounds), series, (0, top), "after round", percent=metric.share, large=True)


def _economy(subject: Subject) -> Iterator[Block]:
    values = [subject.measures.values[subject.main.label, count] for count in subject.players]
    sources = [*SOURCES, *_seen(subject, "house_ecus")]
    parts = [[max(0.0, each[name].value) if name in each else 0.0 for each in values] for name in sources]
    colours = legend([subject.metric(name).title for name in sources])
    counts = list(map(at, subject.players))
    earned = stacks("Écus by source", counts, parts, "écus per player")
    purse = _by_round(subject, "Écus by round", "ecus_round", subject.main.rules.rounds)
    yield Beside(
        [
            Figure("ecus-by-source", f"What a player earns under {subject.scope}.", [earned], colours),
            Figure("ecus-by-round", "What a player has after each round.", [purse]),
        ]
    )
    causes = _seen(subject, *SPENDING)
    cards = ["cards_played", "cards_wasted", *_seen(subject, "house_cards"), "stock_out", "cubes_out"]
    money = by_count(subject, "Per player and game.", [*sources, *causes, "spent", "ecus"])
    yield Beside([money, by_count(subject, "Cards are per player and game.", cards)])


def _seen(subject: Subject, *names: str) -> list[str]:
    """Those of these metrics that aren't always 0."""
    values = [subject.measures.values[subject.main.label, count] for count in subject.players]
    return [name for name in names if any(name in each and each[name].value for each in values)]


def _tension(subject: Subject) -> Iterator[Block]:
    middle = (subject.main.rules.rounds + 1) // 2
    text = "Most écus arrive in the income rounds, so the lead is measured on écus plus the income due."
    if comebacks := subject.measures.value(subject.main, subject.focus, "comebacks"):
        text += (
            f" At {at(subject.focus)} under {subject.scope}, {value_text(subject.metric('comebacks'), comebacks)} "
            f"of the games are won by someone who was behind after round {middle}."
        )
    yield Text(text)
    last = subject.main.rules.rounds - 1
    leader = Figure(
        "leader",
        "How early the winner is known: how often the player who leads after a round goes on to win.",
        [_by_round(subject, "Wins of the leader", "leader_wins_round", last)] if last else [],
    )
    rows = ["margin", "shared_wins", "lead_changes", "comebacks", "decided_round"]
    yield Beside([*[leader] * (last > 0), by_count(subject, "", rows)])


def _luck(subject: Subject) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for metric in EXPLAINED:
        values = [subject.measures.value(subject.main, count, metric.name) for count in subject.players]
        if any(values):
            rows.append([capital(metric.label), *(value_cell(metric, value, bar=1.0) for value in values)])
    if not rows:
        yield Text(f"Too few games to tell luck from skill: that takes at least {MIN_DEALS} deals at a player count.")
        return
    yield Text(
        f"Players at one table end with different écus. Under {subject.scope}, this is how much of that spread each "
        "cause explains. The rest is how the game unfolded: the rivals' moves, and choices between equally good ones."
    )
    yield Table("", ["", *map(at, subject.players)], rows)
    notes = ["The cards' share is a lower bound: it counts only the colours and sets in a player's hands."]
    if any(cell is BLANK for row in rows for cell in row):
        notes.append(f"A dash means too few games: it takes {MIN_DEALS} deals at that player count.")
    if subject.main.rules.readings.keep_cards:
        notes.append("Players keep cards under these rules, so their hands are partly their own doing.")
    if not subject.tournament:
        notes.append("To measure skill, give several strategies, as with --strategy greedy --strategy planner.")
    yield Note(" ".join(notes))


def _usage(subject: Subject) -> Iterator[Block]:
    values = {count: subject.measures.values[subject.main.label, count] for count in subject.players}
    if not subject.main.rules.at(subject.focus)["market"]:
        values = {
            count: {name: value for name, value in each.items() if name != "swaps"} for count, each in values.items()
        }
    scarce: dict[tuple[bool, tuple[int, ...]], list[str]] = {}
    for metric, name in (use for group in USES.values() for use in group.items()):
        times = {count: count * each[metric].value for count, each in values.items() if metric in each}
        if counts := tuple(count for count in times if times[count] < RARE):
            scarce.setdefault((any(times[count] for count in counts), counts), []).append(name)
    findings = [
        Finding(
            f"{f'Seen less than once in {1 / RARE:.0f} games' if seen else 'Never seen'} at {listed(counts)} players: "
            f"{listed(names)}."
        )
        for (seen, counts), names in sorted(scarce.items(), key=lambda item: (-len(item[0][1]), item[0]))
    ]
    yield Text(f"How often each action, building and special rule comes up under {subject.scope}.")
    yield Findings(findings or [Finding("Every one of them comes up regularly.")])
    yield Note(
        f"A rule that {listed(dict.fromkeys(subject.main.strategies))} leaves unused may still be worth using. "
        "The study worth measures that: chronosim run worth."
    )
    tables = []
    for title, group in USES.items():
        top = max((each[metric].value for each in values.values() for metric in group if metric in each), default=0)
        rows: list[list[str | Cell]] = [
            [capital(name), *(value_cell(subject.metric(metric), each.get(metric), top) for each in values.values())]
            for metric, name in group.items()
            if metric in values[subject.focus]
        ]
        tables.append(Table("Times per player and game.", [title, *map(at, subject.players)], rows))
    yield Folded("Each one in figures", [Beside(tables)])
