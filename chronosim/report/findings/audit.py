"""An audit's findings: each fault, with a command that tries a likely cure on the same rules."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from chronosim.metrics import ACTIONS, Area, Audit, Probe
from chronosim.report.findings import Finding, Parts
from chronosim.report.page import FOLDER
from chronosim.report.replay.replay import replay_game
from chronosim.rules import RULES, Setup
from chronosim.runs import Run
from chronosim.stats import Verdict

LINK = "#audit"
MORE_GAMES, FEWEST_GAMES = 4, 200  # to settle what is open: so many times the games, and at least so many
GAMES_REPLAYED = 12  # to learn which tile runs out, which the log doesn't say
# What each style lives on, and which way to move it so that the style gains less.
CURBS = {
    "warlord": ("bonus.might", -1),
    "abbot": ("bonus.faith", -1),
    "guildmaster": ("renovation.medium", 1),
    "saboteur": ("cost.demolish", 2),
}
PAYING = ("--set", "reward.trial.ecus=0", "--vary", "reward.trial.ecus=3")


def audit_parts(audit: Audit, run: Run) -> Parts:
    """The faults, the worst first; what is open, with a command that plays on; and what is ruled out."""
    faults = {}
    for area, _, _, (worst, *others) in (each for each in audit.results if each.suspects):
        link = LINK if worst.rivals else worst.metric.name
        tile = scarcest(run, worst) if worst.metric.name == "stock_out" else ""
        facts = {"area": area.name, "worst": worst, "others": others, "tile": tile}
        faults[area.name] = [Finding("Fault", link, trial(audit, run, area, worst), **facts)]
    verdicts = {Area.LUCK: Verdict.OPEN, Area.STYLE: Verdict.OPEN} | {each.area: each.verdict for each in audit.results}
    unsettled, fine = ([x.name for x in Area if verdicts.get(x) is own] for own in (Verdict.OPEN, Verdict.WITHIN))
    begun = not (run.finished and audit.ladder and audit.styles) or run.manifest.steps
    more = [] if begun else ["--games", str(max(FEWEST_GAMES, MORE_GAMES * run.study.games))]
    play_on = ["run", "--out", FOLDER, "--resume", *more]
    return {
        "answer": [Finding("Audit", LINK, faults=list(faults), complete=not unsettled)],
        **faults,
        "unsettled": [Finding("NotRuledOut", LINK, play_on, areas=unsettled)] if unsettled else [],
        "fine": [Finding("RuledOut", LINK, areas=fine)] if fine else [],
    }


def trial(audit: Audit, run: Run, area: Area, probe: Probe) -> list[str]:
    """The words after `chronosim`."""
    setup, name = audit.arm.rules.at(probe.players or audit.measures.digest.focus), probe.metric.name
    match area:
        case Area.SEATS:
            change = _for_a_seat(audit, setup, int(name.removeprefix("win_seat_")))
        case Area.LEADER if tuple(setup["income_rounds"]) != (setup["rounds"],):
            change = ["--vary", f"income_rounds=[{setup['rounds']}]"]
        case Area.LEADER:
            change = ["--vary", "turn_order=rotate,poorest_first"]
        case Area.BOARDS if name == "income_reason" and not setup["readings.ruins_score"]:
            change = ["--vary", "readings.ruins_score=true"]
        case Area.BOARDS if name == "income_reason":
            change = _rewarding(setup, "populates")
        case Area.BOARDS:
            change = _moving(setup, f"bonus.{name.removeprefix('income_')}", 2)
        case Area.UNUSED:
            change = _rewarding(setup, name)
        case Area.SHORTAGES:
            change = _moving(setup, "cubes" if name == "cubes_out" else f"buildings.{scarcest(run, probe)}.stock", 10)
        case Area.LUCK:
            change = ["--vary", f"market={'false' if setup['market'] else 'true'}"]
        case Area.STYLE:
            key, step = CURBS[probe.rivals[0]]
            change = _moving(setup, key, step) if setup[key] or step > 0 else _moving(setup, "cost.travel", 1)
    players = [word for rival in probe.rivals for word in ("--strategy", rival)]
    return ["run", *_same_rules(run.study.arguments, bool(players)), *players, "--players", str(setup.players), *change]


def _same_rules(arguments: Sequence[str], other_players: bool) -> list[str]:
    """The audit's own command line. The shipped study adds no rule, so its name is left out."""
    words = arguments[1:] if arguments[:1] == ("audit",) else arguments
    return [word for before, word in pairwise(["", *words]) if not (other_players and "--strategy" in (before, word))]


def _for_a_seat(audit: Audit, setup: Setup, seat: int) -> list[str]:
    """Give the seat the écus by which it trails the others, or take those by which it leads."""
    edge = audit.measures.values[audit.arm.label, setup.players][f"edge_seat_{seat}"].value
    gift, start = -round(edge * setup.players / (setup.players - 1)), setup["start_ecus"]
    if len(set(start)) > 1:
        return ["--vary", f"start_ecus={min(start)}"]
    if gift and _allowed("start_ecus", start[seat] + gift) != start[seat]:
        return ["--vary", f"start_ecus.{seat}={_allowed('start_ecus', start[seat] + gift)}"]
    return ["--vary", "turn_order=rotate,snake"]


def _moving(setup: Setup, key: str, step: int) -> list[str]:
    """By a step or by half its value, whichever is more, and within the rule's limits."""
    move = max(abs(step), setup[key] // 2)
    return ["--vary", f"{key}={_allowed(key, setup[key] + move if step > 0 else setup[key] - move)}"]


def _allowed(key: str, value: int) -> int:
    least, most = RULES[key].span or (value, value)
    return max(least, min(most, value))


def _rewarding(setup: Setup, metric: str) -> list[str]:
    """Make an action or a building cheaper or possible, or else pay for it."""
    kind = metric.removeprefix("built_")
    verb = ACTIONS.get(metric, "build")
    if metric not in ACTIONS and not setup[f"buildings.{kind}.stock"]:
        return _moving(setup, f"buildings.{kind}.stock", 10)
    if f"cost.{verb}" in RULES and setup[f"cost.{verb}"]:
        return ["--vary", f"cost.{verb}=0"]
    if verb == "swap":
        return ["--vary", "market=false"]
    narrowed = [] if metric in ACTIONS else ["--set", f"reward.trial.kind={kind}"]
    return ["--set", f"reward.trial.for={verb}", *narrowed, *PAYING]


def scarcest(run: Run, probe: Probe) -> str:
    """The kind of tile that most often runs out, in a few of the games where one did."""
    short = run.turns.filter(pl.col("empty_stocks") > 0, players=probe.players).select("game").unique().sort("game")
    empty: Counter[str] = Counter()
    for number in short.head(GAMES_REPLAYED).collect()["game"]:
        moments = replay_game(run, number).moments
        empty.update(sorted({kind for each in moments for kind, left in each.game.stock.items() if not left}))
    return empty.most_common(1)[0][0]
