"""What tuning found, as the blocks that its page and the terminal share."""

from collections.abc import Iterable, Iterator

from chronosim.inputs import InputError, spell
from chronosim.metrics import Evidence, amount, deciding, digits, lineup_name
from chronosim.report.page import Alert, Block, Cell, Code, Note, Table, Text
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, listed, stand_ins
from chronosim.rules import COUNTS, Rules, published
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
    yield from _rules_tables(tuning)
    for solution in tuning.solutions:
        yield Text(" ".join([*_outcome(solution), *_alternatives(solution)]))
        yield from (_targets_table(solution), *_side_effects(solution))
    if any(each.after.verdict is Verdict.BEYOND for each in tuning.solutions):
        yield Text("A search with more --games, or with more values to try, may still find an answer.")
    yield from _how_to_settle(tuning)
    trials = (trial for each in tuning.solutions for trial in (each.after, *each.repeats))
    yield from map(Note, filter(None, [*tuning.notes, stand_ins([trial.rules.map for trial in trials])]))


def headline(tuning: Tuning) -> str:
    solutions, first = tuning.solutions, tuning.study.arms[0]
    rules = "the tuned rules" if any(each.after.changes for each in solutions) else "the rules as they stand"
    if tuning.verdict is Verdict.WITHIN:
        return f"{capital(rules)} meet every target."
    if short := [n for each in solutions if each.after.verdict is Verdict.BEYOND for n in each.part.counts]:
        return f"Nothing that the search found meets the targets with {listed(sorted(short))} players."
    if tuning.verdict is Verdict.OPEN:
        return f"The games are too few to tell whether {rules} meet every target."
    missed = dict.fromkeys(
        trial.name for each in solutions for trial in each.repeats if trial.verdict is Verdict.BEYOND
    )
    setting = f"with {lineup_name(first.strategies)} on {first.rules.map.name}"
    return f"The search played {setting}, and {rules} miss the targets {listed(missed)}."


def where(solution: Solution) -> str:
    return f"{listed(solution.part.counts)} players"


def change_text(trial: Trial) -> str:
    """`start_ecus.4p = [4, 5, 5, 6]`: a player count's seats go together."""
    keys = dict.fromkeys(".".join(filter(None, _by_count(key))) for key in trial.changes)
    return ", ".join(f"{key} = {_value(trial.rules, key)}" for key in keys) or "no change"


def _outcome(solution: Solution) -> Iterator[str]:
    after = solution.after
    outcomes = CHANGED if after.changes else KEPT
    yield f"With {where(solution)}, {outcomes[after.verdict].format(change_text(after))}."
    if after.changes and solution.before.verdict is Verdict.OPEN:
        yield "The rules as they stand may meet the targets too."
    for trial in solution.repeats:
        yield REPEATED[trial.verdict].format(trial.name, _figure(trial))


def _alternatives(solution: Solution) -> Iterator[str]:
    """Why the best smaller change lost, or which other candidate is worth a try."""
    after = solution.after
    if smaller := next((trial for trial in solution.runners_up if trial.size < after.size), None):
        yield f"A smaller change, {change_text(smaller)}, {SMALLER[smaller.verdict].format(_figure(smaller))}."
    better = (trial for trial in solution.runners_up if trial.verdict is Verdict.WITHIN and trial is not smaller)
    if after.verdict is not Verdict.WITHIN and (trial := next(better, None)):
        yield f"{change_text(trial)} met the targets in these games; confirm that on another --seed."


def _targets_table(solution: Solution) -> Table:
    """Each target by the figure that fared worst before the change."""
    trials = [solution.before, solution.after] if solution.after.changes else [solution.after]
    rows: list[list[str | Cell]] = []
    for target in dict.fromkeys(each.condition.target for each in solution.after.evidence):
        own = [{each.condition: each for each in trial.evidence if each.condition.target == target} for trial in trials]
        telling = own[-1] if any(each.verdict is not Verdict.WITHIN for each in own[-1].values()) else own[0]
        condition = _worst(
            [each for each in telling.values() if each.condition in own[-1]] or own[-1].values()
        ).condition
        cells = [Cell(evidence_texts(each[condition])[0] if condition in each else "") for each in own]
        rows.append(
            [condition.metric.title, at(condition.players), limits_text(condition).partition(" over ")[0], *cells]
        )
    return Table("", ["target", "with", "it should be", *(["before", "after"] if trials[1:] else ["it is"])], rows)


def _side_effects(solution: Solution) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for metric, players, before, change in solution.side_effects[:MOST_SIDE_EFFECTS]:
        after, decimals = before + change.value, digits(metric, change.value / 3)
        values = (before, after if metric.signed else max(after, 0))
        rows.append([metric.title, at(players), *(Cell(amount(metric, value, decimals)) for value in values)])
    if rows:
        yield Table("", ["what else changes", "with", "before", "after"], rows)
    elif solution.after.changes:
        yield Text("These games show no sizeable side effect.")


def _worst(evidence: Iterable[Evidence]) -> Evidence:
    return max(evidence, key=lambda each: (each.verdict is Verdict.BEYOND, each.verdict is Verdict.OPEN, each.excess))


def _figure(trial: Trial) -> str:
    """`it leaves the winning margin at 9.1 with 4 players`."""
    worst = _worst(trial.evidence)
    metric, value = worst.condition.metric, evidence_texts(worst)[0]
    value += " from the average" if worst.condition.across else ""
    return f"it leaves {metric.label} at {value} with {at(worst.condition.players)}"


def _how_to_settle(tuning: Tuning) -> Iterator[Block]:
    trials = [trial for each in tuning.solutions for trial in (each.after, *each.repeats)]
    awaited = [deciding(trial.evidence) for trial in trials if trial.verdict is Verdict.OPEN]
    growth = max(((each.answer.games_needed or 0) / each.games for each in awaited if each), default=0)
    if growth and tuning.verdict is Verdict.OPEN:
        study = tuning.study
        flags = ["--players", ",".join(map(str, study.players)), "--games", str(round_up(study.games * growth))]
        yield Text(
            f"This should settle it, unless a figure lies on its very limit. It takes {growth:.0f} times as long:"
        )
        yield Code(shell_line(["chronosim", "tune", *study.arguments, *flags]))


def _by_count(key: str) -> tuple[str, str]:
    """`start_ecus.4p.1` is in the rule `start_ecus`, under `4p`."""
    steps = key.split(".")
    place = next((place for place, step in enumerate(steps) if step in COUNTS), None)
    return (key, "") if place is None else (".".join(steps[:place]), steps[place])


def _value(rules: Rules, key: str) -> str:
    try:
        return spell(value_of(rules, key))
    except InputError:  # the published game has no further terrain, and only two income rounds
        return "none"


def _rules_tables(tuning: Tuning) -> Iterator[Table]:
    """The rules that were searched, as tuned beside what they were. Those that go by player count make a grid."""
    keys = list(dict.fromkeys(_by_count(knob.key) for each in tuning.solutions for knob in each.part.knobs))
    before, counts = tuning.study.rules, tuning.study.players
    versions = {
        "published": published(),
        **({} if before == published() else {"before": before}),
        "tuned": tuning.rules,
    }

    def cell(rules: Rules, key: str) -> Cell:
        text = _value(rules, key)
        return Cell(text.strip("[]"), strong=rules is tuning.rules and text != _value(before, key))

    grid: list[list[str | Cell]] = [
        [f"{rule}, {name}", *(cell(rules, f"{rule}.{players}p") for players in counts)]
        for rule in dict.fromkeys(rule for rule, count in keys if count)
        for name, rules in versions.items()
    ]
    if grid:
        yield Table("", ["rule", *map(at, counts)], grid)
    if plain := [key for key, count in keys if not count]:
        yield Table(
            "", ["rule", *versions], [[key, *(cell(rules, key) for rules in versions.values())] for key in plain]
        )
