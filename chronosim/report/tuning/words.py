"""What tuning found, as the blocks that its page and the terminal share."""

import re
from collections.abc import Iterator, Sequence

from chronosim.inputs import spell
from chronosim.metrics import amount, deciding, digits, lineup_name, value_text
from chronosim.report.page import Alert, Block, Cell, Code, Note, Table, Text
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, listed, stand_ins
from chronosim.rules import describe_differences
from chronosim.stats import Verdict, round_up
from chronosim.studies import shell_line
from chronosim.tuning import Solution, Trial, Tuning, value_of

MOST_SIDE_EFFECTS = 6
RESULTS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}
KEPT = {
    Verdict.WITHIN: "keep the rules, since they already meet the targets",
    Verdict.OPEN: "these games give no reason to change the rules",
    Verdict.BEYOND: "the rules miss the targets, and no change did clearly better",
}
CHANGED = {
    Verdict.WITHIN: "{} meets the targets",
    Verdict.OPEN: "{} may meet the targets",
    Verdict.BEYOND: "{} comes nearest, but misses the targets",
}
REPEATED = {
    Verdict.WITHIN: "The targets are met {}.",
    Verdict.OPEN: "The games {} are too few to tell.",
    Verdict.BEYOND: "The targets are missed {}: {}.",
}
SMALLER = {
    Verdict.WITHIN: "met them here too, though it looked less safe in the search",
    Verdict.OPEN: "may also do, but that is not certain",
    Verdict.BEYOND: "is not enough: {}",
}


def answer(tuning: Tuning) -> Iterator[Block]:
    """The verdict, the rules to print, the reasons at each player count, and how to settle what is open."""
    yield (Text if tuning.verdict is Verdict.WITHIN else Alert)(headline(tuning))
    if changes := describe_differences(tuning.study.rules, tuning.rules):
        yield Code("\n".join(changes))
    for solution in tuning.solutions:
        yield Text(" ".join(_outcome(solution)))
        yield targets_table(
            [solution.before, solution.after] if solution.after.changes else [solution.after._replace(name="it is")]
        )
        yield from _side_effects(solution)
    if any(each.after.verdict is Verdict.BEYOND for each in tuning.solutions):
        yield Text("A search with more --games, or with more values to try, may still find an answer.")
    yield from _how_to_settle(tuning)
    yield from map(Note, filter(None, [*tuning.notes, stand_ins([trial.rules.map for trial in tuning.trials])]))


def headline(tuning: Tuning) -> str:
    solutions, first = tuning.solutions, tuning.study.arms[0]
    rules = "the tuned rules" if any(each.after.changes for each in solutions) else "the rules as they stand"
    if tuning.verdict is Verdict.WITHIN:
        return f"{capital(rules)} meet every target."
    if short := [n for each in solutions if each.after.verdict is Verdict.BEYOND for n in each.part.counts]:
        return f"Nothing that the search found meets the targets with {listed(sorted(short))} players."
    if tuning.verdict is Verdict.OPEN:
        return f"The games are too few to tell whether {rules} meet every target."
    missed = dict.fromkeys(trial.name for trial in tuning.trials if trial.verdict is Verdict.BEYOND)
    setting = f"with {lineup_name(first.strategies)} on {first.rules.map.name}"
    return f"The search played {setting}, and {rules} miss the targets {listed(missed)}."


def where(solution: Solution) -> str:
    return f"{listed(solution.part.counts)} players"


def change_text(trial: Trial) -> str:
    """`start_ecus.4p = [4, 5, 5, 6]`: a player count's seats go together."""
    keys = dict.fromkeys(re.sub(r"(?<=\.\dp)\..*", "", key) for key in trial.changes)
    return ", ".join(f"{key} = {spell(value_of(trial.rules, key))}" for key in keys) or "no change"


def _outcome(solution: Solution) -> Iterator[str]:
    """How the winner fared, why the best smaller change lost, and which other candidate is worth a try."""
    after = solution.after
    outcomes = CHANGED if after.changes else KEPT
    yield f"With {where(solution)}, {outcomes[after.verdict].format(change_text(after))}."
    if after.changes and solution.before.verdict is Verdict.OPEN:
        yield "The rules as they stand may meet the targets too."
    for trial in solution.repeats:
        yield REPEATED[trial.verdict].format(trial.name, _figure(trial))
    if smaller := next((trial for trial in solution.runners_up if trial.size < after.size), None):
        yield f"A smaller change, {change_text(smaller)}, {SMALLER[smaller.verdict].format(_figure(smaller))}."
    better = (trial for trial in solution.runners_up if trial.verdict is Verdict.WITHIN and trial is not smaller)
    if after.verdict is not Verdict.WITHIN and (other := next(better, None)):
        yield f"{change_text(other)} met the targets in these games; confirm that on another --seed."


def targets_table(trials: Sequence[Trial]) -> Table:
    """A row for each condition, and a column for each trial. A shaded figure is outside its limits."""
    found = [{each.condition: each for each in trial.evidence} for trial in trials]
    rows: list[list[str | Cell]] = []
    for condition in dict.fromkeys(condition for own in found for condition in own):
        metric, players = condition.metric, condition.players
        rows.append([metric.title, at(players), limits_text(condition).partition(" over ")[0]])
        for each in (own.get(condition) for own in found):
            shade = 0.0 if not each or each.inside else -0.9 if each.verdict is Verdict.BEYOND else -0.3
            rows[-1].append(Cell(*evidence_texts(each), shade=shade) if each else Cell("does not apply"))
        if condition.across:
            values = (trial.samples[players].seen().estimates.get(metric.name) for trial in trials)
            rows.append(["", "", "its own value", *(Cell(value_text(metric, each) if each else "") for each in values)])
    return Table("", ["target", "with", "it should be", *(trial.name for trial in trials)], rows)


def _side_effects(solution: Solution) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for metric, players, before, change, _ in solution.side_effects[:MOST_SIDE_EFFECTS]:
        after, decimals = before + change.value, digits(metric, change.value / 3)
        values = (before, after if metric.signed else max(after, 0))
        rows.append([metric.title, at(players), *(Cell(amount(metric, value, decimals)) for value in values)])
    if rows:
        yield Table("", ["what else changes", "with", "before", "after"], rows)
    elif solution.after.changes:
        yield Text("These games show no sizeable side effect.")


def _figure(trial: Trial) -> str:
    """`it leaves the winning margin at 9.1 with 4 players`."""
    worst = max(trial.evidence, key=lambda each: (each.verdict is Verdict.BEYOND, each.excess))
    metric, value = worst.condition.metric, evidence_texts(worst)[0]
    value += " from the average" if worst.condition.across else ""
    return f"it leaves {metric.label} at {value} with {at(worst.condition.players)}"


def _how_to_settle(tuning: Tuning) -> Iterator[Block]:
    awaited = [deciding(trial.evidence) for trial in tuning.trials]
    growth = max(((each.answer.games_needed or 0) / each.games for each in awaited if each), default=0)
    if growth and tuning.verdict is Verdict.OPEN:
        study = tuning.study
        flags = ["--players", ",".join(map(str, study.players)), "--games", str(round_up(study.games * growth))]
        yield Text(
            f"This should settle it, unless a figure lies on its very limit. It takes {growth:.0f} times as long:"
        )
        yield Code(shell_line(["chronosim", "tune", *study.arguments, *flags]))
