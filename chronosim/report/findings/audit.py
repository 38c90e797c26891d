"""An audit's findings: each fault, with a command that tries a likely cure on the same rules."""

from collections import Counter
from itertools import pairwise

import polars as pl

from chronosim.inputs import spell
from chronosim.metrics import ACTIONS, Area, Audit, Probe
from chronosim.report.findings import Finding, Parts
from chronosim.report.page import FOLDER
from chronosim.report.replay.replay import replay_game
from chronosim.rules import KINDS, RULES, Setup
from chronosim.runs import Run
from chronosim.stats import Verdict

LINK = "#audit"
MORE_GAMES, FEWEST_GAMES = 4, 200  # to settle what is open: so many times the games, and at least so many
GAMES_REPLAYED = 12  # to learn which tile runs out, which the log doesn't say
# For a style or a metric, the rule that it depends on and which way to move that.
LEVERS = {
    "warlord": ("bonus.might", -1),
    "abbot": ("bonus.faith", -1),
    "guildmaster": ("renovation.medium", 1),
    "saboteur": ("cost.demolish", 2),
    "income_might": ("bonus.might", 2),
    "income_faith": ("bonus.faith", 2),
    "cubes_out": ("cubes", 10),
}


def audit_parts(audit: Audit, run: Run) -> Parts:
    """The faults, the worst first; what is open, with a command that plays on; and what is ruled out."""
    faults = {}
    for area, _, _, (worst, *others) in (each for each in audit.results if each.suspects):
        link, tile = LINK if worst.rivals else worst.metric.name, scarcest(run, worst)
        command = trial(run, area, worst, tile)
        faults[area.name] = [Finding("Fault", link, command, worst=worst, others=others, tile=tile)]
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


def trial(run: Run, area: Area, probe: Probe, tile: str) -> list[str]:
    """The audit's own command line with a cure added. The shipped study adds no rule, so its name is left out."""
    setup, words = run.study.arms[0].rules.at(probe.players or max(run.study.players)), run.study.arguments
    same = words[1:] if words[:1] == ("audit",) else words
    if probe.rivals:  # they take the place of the audit's own player
        same = tuple(word for before, word in pairwise(["", *same]) if "--strategy" not in (before, word))
    players = [word for rival in probe.rivals for word in ("--strategy", rival)]
    *fixed, varied = _cure(setup, area, probe.rivals[0] if area is Area.STYLE else probe.metric.name, tile)
    sets = [word for each in fixed for word in ("--set", each)]
    return ["run", *same, *players, "--players", str(setup.players), *sets, "--vary", varied]


def _cure(setup: Setup, area: Area, name: str, tile: str) -> list[str]:
    """Any rules to set, and then the one to vary. `name` is that of the metric or the style that is at fault."""
    kind = name.removeprefix("built_")
    if kind in KINDS and not setup[f"buildings.{kind}.stock"]:
        tile = kind
    if tile or name in LEVERS:
        key, step = LEVERS.get(name, (f"buildings.{tile}.stock", 10))
        if step < 0 and not setup[key]:  # it can't go any lower
            key, step = "cost.travel", 1
        value = setup[key] + max(abs(step), setup[key] // 2) * (1 if step > 0 else -1)
        _, most = RULES[key].span or (0, value)
        return [f"{key}={min(value, most)}"]
    if area is Area.SEATS and len(set(setup["start_ecus"])) > 1:
        return [f"start_ecus={min(setup['start_ecus'])}"]
    if area is Area.LEADER and tuple(setup["income_rounds"]) != (setup["rounds"],):
        return [f"income_rounds=[{setup['rounds']}]"]
    if area in (Area.SEATS, Area.LEADER):
        return ["turn_order=rotate,snake,poorest_first"]
    if area is Area.LUCK or name == "swaps":
        return [f"market={spell(not setup['market'])}"]
    if area is Area.BOARDS and not setup["readings.ruins_score"]:
        return ["readings.ruins_score=true"]
    # What is left is a thing that nobody uses, so make it free or else pay for it.
    verb = ACTIONS.get(name, "populate" if area is Area.BOARDS else "build")
    if f"cost.{verb}" in RULES and setup[f"cost.{verb}"]:
        return [f"cost.{verb}=0"]
    only_that_kind = [f"reward.trial.kind={kind}"] if kind in KINDS else []
    return [f"reward.trial.for={verb}", *only_that_kind, "reward.trial.ecus=0", "reward.trial.ecus=3"]


def scarcest(run: Run, probe: Probe) -> str:
    """The kind of tile that is most often lacking, in a few of the games where one ran out; none for other faults."""
    if probe.metric.name != "stock_out":
        return ""
    short = run.turns.filter(pl.col("empty_stocks") > 0, players=probe.players).select("game").unique().sort("game")
    moments = (each for game in short.head(GAMES_REPLAYED).collect()["game"] for each in replay_game(run, game).moments)
    empty = Counter(kind for each in moments for kind, left in each.game.stock.items() if not left)
    return empty.most_common(1)[0][0]
