"""An audit's results in words: a first page that ranks the faults, and a section with all that was checked."""

import math
from collections.abc import Iterator, Sequence

from chronosim.metrics import ACTIONS, Area, Audit, Probe, Result, Verdict, scale
from chronosim.report.audit.trials import scarcest, trial
from chronosim.report.figures.canvas import drawing
from chronosim.report.figures.charts import Dot, dots, drawn, limits
from chronosim.report.figures.first import first_chart
from chronosim.report.findings.outline import Outline
from chronosim.report.names import SEATS, with_seats_named
from chronosim.report.page import (
    FOLDER,
    MOST_WORDS,
    Block,
    Cell,
    Figure,
    FirstPage,
    Folded,
    Heading,
    Paragraph,
    Section,
    Sentence,
    Table,
)
from chronosim.report.sections.evidence import value_cell
from chronosim.report.speaker import Speaker, figure
from chronosim.report.wording import at, capital, counted, few, listed
from chronosim.runs import Run

FAULTS = {
    Area.SEATS: "unfair seats",
    Area.LUCK: "luck that outweighs skill",
    Area.LEADER: "a runaway leader",
    Area.STYLE: "a style that dominates",
    Area.BOARDS: "a dead board",
    Area.SHORTAGES: "pieces that run out",
    Area.UNUSED: "dead actions and buildings",
}
WAYS = {"warlord": "Might", "abbot": "Faith", "guildmaster": "Reason", "saboteur": "the rivals' losses"}
VERDICTS = {Verdict.BEYOND: "beyond the limit", Verdict.WITHIN: "fine", Verdict.OPEN: "too few games"}
LINK = "#audit"
MOST_DRAWN = 5
MORE_GAMES = 4  # times as many, to settle what is open
FEWEST_GAMES = 200


def audit_page(
    audit: Audit, run: Run, outline: Outline, alerts: Sequence[str], titles: str
) -> tuple[FirstPage, list[Section]]:
    """`titles` stand above the first page, and count towards its words."""
    alerts = [*alerts, *(Speaker(outline.subject).say(each).text for each in outline.alerts())]
    faults = [each for each in audit.results if each.verdict is Verdict.BEYOND]
    chart = _chart(faults[0]) if faults and faults[0].area is not Area.SEATS else first_chart(outline)[0]
    told = [
        Paragraph(f"{rank}. {capital(FAULTS[each.area])}", [_finding(audit, run, each)])
        for rank, each in enumerate(faults, 1)
    ]
    rest = list(_the_rest(audit, run))
    for shown in range(len(told), -1, -1):
        others = [FAULTS[each.area] for each in faults[shown:]]
        more = [Paragraph("Also found", [Sentence(f"{capital(listed(others))}; see below.", LINK)])] if others else []
        first = FirstPage([_answer(audit, faults)], chart, [*told[:shown], *more, *rest], alerts=alerts)
        if first.words + len(titles.split()) <= MOST_WORDS:
            break
    return first, [Section("audit", "All that was checked", [*told[shown:], *_evidence(audit)])]


def _chart(fault: Result) -> Figure:
    """The figure that shows a fault, beside its limit: at each player count, or beside the others of its kind."""
    worst = fault.suspects[0]
    by_count = fault.area in (Area.LEADER, Area.SHORTAGES)
    probes = [each for each in fault.probes if each[0].metric == worst.metric or not by_count]
    rows = [
        Dot(
            at(each.players or 0) if by_count else _row_name(each),
            drawn(each.metric, each.estimate),
            own is fault.verdict,
        )
        for each, own in sorted(probes, key=lambda each: each[0].estimate.value)[:MOST_DRAWN]
    ]
    limit = scale(worst.metric) * next(end for end in worst.null or worst.limits if math.isfinite(end))
    reach, share = limits((row.estimate for row in rows), limit), worst.metric.share
    axis = "of games" if share else f"{worst.metric.unit or 'times'} a game, per player"
    with drawing():
        panel = dots(capital(FAULTS[fault.area]), rows, reach, axis, limit, share)
    return Figure("answer", "The dashed line is where a fault begins. Bars are margins of error.", [panel])


def _row_name(probe: Probe) -> str:
    _, ahead, rival = probe.metric.name.removesuffix("]").partition(" > ")
    return f"ahead of {rival}" if ahead else _title(probe)


def _answer(audit: Audit, faults: Sequence[Result]) -> Sentence:
    if len(faults) > 1:
        return Sentence(f"The audit found {len(faults)} faults. The worst is {FAULTS[faults[0].area]}.", LINK)
    if faults:
        return Sentence(f"The audit found one fault: {FAULTS[faults[0].area]}.", LINK)
    if [each.verdict for each in audit.results] == [Verdict.WITHIN] * len(Area):
        return Sentence("The audit found nothing wrong.", LINK)
    return Sentence("The audit found no fault, but its games are too few to rule out every one.", LINK)


def _finding(audit: Audit, run: Run, result: Result) -> Sentence:
    worst = result.suspects[0]
    low, high = (figure(worst.metric, end) for end in (worst.estimate.low, worst.estimate.high))
    text = f"{_fact(run, result.area, worst)} That is sure: the true figure is {_between(low, high)}."
    others = {each.players for each in result.suspects if each.players and each.players != worst.players}
    if result.area in (Area.BOARDS, Area.UNUSED) and len(result.suspects) > 1:
        text += f" The same goes for {few([_thing(each) for each in result.suspects[1:]])}."
    elif others:
        text += f" It is a fault at {listed(sorted(others))} players too."
    link = LINK if result.area in (Area.LUCK, Area.STYLE) else worst.metric.name
    return Sentence(f"{text} Try:", link, trial(audit, run, result.area, worst))


def _between(low: str, high: str) -> str:
    return f"about {low}" if low == high else f"between {low} and {high}"


def _fact(run: Run, area: Area, probe: Probe) -> str:
    name, value, where = probe.metric.name, figure(probe.metric, probe.estimate.value), f"At {probe.players} players"
    one, _, other = name.removeprefix("ahead[").removesuffix("]").partition(" > ")
    match area:
        case Area.SEATS:
            fair = f"{sum(probe.limits) / 2:.0%} would be fair"
            return f"{where} the {SEATS[int(name[-1])]} seat wins {value} of its games, where {fair}."
        case Area.LUCK:
            return f"A strong computer player finishes ahead of a simple one in only {value} of games."
        case Area.LEADER:
            return f"{where} only {value} of games are won from behind at halfway."
        case Area.STYLE:
            return (
                f"Playing for {WAYS[one]} beats every other style. It finishes ahead of the nearest, playing for "
                f"{WAYS[other]}, in {value} of games."
            )
        case Area.BOARDS:
            return f"{_thing(probe)} pays a player {value} écus a game."
        case Area.SHORTAGES if name == "cubes_out":
            return f"{where} somebody runs out of cubes in {value} of games."
        case Area.SHORTAGES:
            return f"{where} a kind of tile, mostly the {scarcest(run, probe)}, runs out in {value} of games."
        case Area.UNUSED:
            return f"{capital(_thing(probe))} is all but unused: {value} times a game for each player."


def _thing(probe: Probe) -> str:
    kind, _, name = probe.metric.name.partition("_")
    return f"the {ACTIONS[kind]} action" if kind in ACTIONS else name.title() if kind == "income" else f"the {name}"


def _the_rest(audit: Audit, run: Run) -> Iterator[Paragraph]:
    """What is open, with a command that plays on, and what is ruled out."""
    unsettled = [each for each in audit.results if each.verdict is Verdict.OPEN]
    hinted = [each for each in unsettled if each.suspects][:1]
    texts = [f"{_fact(run, each.area, each.suspects[0])} That may be chance." for each in hinted]
    unplayed = [area for area in (Area.LUCK, Area.STYLE) if area not in [each.area for each in audit.results]]
    if areas := [each.area for each in unsettled if each not in hinted] + unplayed:
        texts.append(f"The games are too few to rule out {listed(map(FAULTS.get, areas), 'or')}.")
    if texts:
        begun = not (run.finished and audit.ladder and audit.styles) or run.manifest.steps
        more = [] if begun else ["--games", str(max(FEWEST_GAMES, MORE_GAMES * run.study.games))]
        command = ["run", "--out", FOLDER, "--resume", *more]
        yield Paragraph("Not settled", [Sentence(" ".join([*texts, "To play on:"]), LINK, command)])
    if fine := [FAULTS[each.area] for each in audit.results if each.verdict is Verdict.WITHIN]:
        yield Paragraph("Ruled out", [Sentence(f"The game doesn't have {listed(fine, 'or')}.", LINK)])


def _evidence(audit: Audit) -> Iterator[Block]:
    for result in audit.results:
        rows: list[list[str | Cell]] = [
            [
                _title(probe),
                str(probe.players or "all"),
                value_cell(probe.metric, probe.estimate),
                _limit(probe),
                VERDICTS[own],
            ]
            for probe, own in result.probes
        ]
        table = Table("", ["What", "Players", "Figure", "Fine", "Verdict"], rows)
        yield Folded(f"{capital(FAULTS[result.area])}: {counted(len(rows), 'check')}", [table])
    if ladder := audit.ladder:
        rungs: list[list[str | Cell]] = []
        for arm in ladder.arms.values():
            name = "ahead[{} > {}]".format(*arm.strategies)
            rungs.append(
                [*arm.strategies, value_cell(ladder.metrics[name], ladder.value(arm, ladder.players[0], name))]
            )
        caption = f"At {ladder.players[0]} players. Where skill counts, each player is well ahead of its simpler rival."
        yield from (Heading("The ladder of players"), Table(caption, ["Player", "Rival", "Finishes ahead"], rungs))
    if styles := audit.styles:
        values, weights = next(iter(styles.values.values())), audit.equilibrium
        matchups: list[list[str | Cell]] = []
        for style, weight in weights.items():
            names = (f"ahead[{style} > {rival}]" for rival in weights)
            cells = (value_cell(styles.metrics[name], values[name]) if name in values else Cell("") for name in names)
            matchups.append([f"{style}, playing for {WAYS[style]}", Cell(f"{weight:.0%}"), *cells])
        caption = (
            f"At {styles.players[0]} players. The equilibrium is how often to choose each style so that no style "
            "beats you. Where the styles are close, a few games more can change it a lot."
        )
        head = ["Style", "Equilibrium", *(f"Ahead of {rival}" for rival in weights)]
        yield from (Heading("The styles"), Table(caption, head, matchups))


def _title(probe: Probe) -> str:
    return capital(with_seats_named(probe.metric.title))


def _limit(probe: Probe) -> str:
    low, high = (figure(probe.metric, end) if math.isfinite(end) else "" for end in probe.limits)
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
