"""What tuning found, as the blocks that its page and the terminal share."""

from collections.abc import Iterator

from chronosim.inputs import InputError, spell
from chronosim.metrics import Evidence, amount, deciding, digits, lineup_name
from chronosim.report.page import Alert, Block, Cell, Code, Note, Table, Text
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, listed, stand_ins
from chronosim.rules import COUNTS, Rules, published
from chronosim.stats import Verdict, round_up
from chronosim.studies import shell_line
from chronosim.tuning import SideEffect, Solution, Trial, Tuning, value_of

MOST_SIDE_EFFECTS = 4
RESULTS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}


def answer(tuning: Tuning) -> Iterator[Block]:
    """The verdict, the rules to print, the reasons at each player count, and how to settle what is open."""
    yield (Text if tuning.verdict is Verdict.WITHIN else Alert)(headline(tuning))
    yield from _rules_tables(tuning)
    for solution in tuning.solutions:
        yield Text(" ".join([*_outcome(solution), *_alternatives(solution), *_side_effects(solution)]))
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


def from_and_to(effect: SideEffect) -> list[str]:
    decimals, after = digits(effect.metric, effect.change.value / 3), effect.before + effect.change.value
    return [
        amount(effect.metric, each if effect.metric.signed else max(each, 0), decimals)
        for each in (effect.before, after)
    ]


def _outcome(solution: Solution) -> Iterator[str]:
    before, after = solution.before, solution.after
    if not after.changes:
        yield {
            Verdict.WITHIN: f"With {where(solution)}, keep the rules, since they already meet the targets.",
            Verdict.OPEN: f"With {where(solution)}, these games give no reason to change the rules.",
            Verdict.BEYOND: f"With {where(solution)}, the rules miss the targets, and no change did clearly better.",
        }[after.verdict]
        yield f"{capital(_figure(after))}."
    else:
        yield {
            Verdict.WITHIN: f"With {where(solution)}, {change_text(after)} meets the targets.",
            Verdict.OPEN: f"With {where(solution)}, {change_text(after)} may meet the targets.",
            Verdict.BEYOND: f"With {where(solution)}, {change_text(after)} comes nearest, but misses the targets.",
        }[after.verdict]
        yield f"Without it, {_figure(before)}."
        yield f"With it, {_figure(after)}."
        if before.verdict is Verdict.OPEN:
            yield "The rules as they stand may meet the targets too."
    for trial in solution.repeats:
        yield {
            Verdict.WITHIN: f"The targets are met {trial.name}.",
            Verdict.OPEN: f"The games {trial.name} are too few to tell.",
            Verdict.BEYOND: f"The targets are missed {trial.name}, where {_figure(trial)}.",
        }[trial.verdict]


def _alternatives(solution: Solution) -> Iterator[str]:
    """Why the best smaller change lost, or which other candidate is worth a try."""
    after = solution.after
    if smaller := next((trial for trial in solution.runners_up if trial.size < after.size), None):
        yield {
            Verdict.WITHIN: f"A smaller change, {change_text(smaller)}, met them here too, though not in the search.",
            Verdict.OPEN: f"A smaller change, {change_text(smaller)}, may also do, but that is not certain.",
            Verdict.BEYOND: f"A smaller change, {change_text(smaller)}, is not enough: {_figure(smaller)}.",
        }[smaller.verdict]
    better = (trial for trial in solution.runners_up if trial.verdict is Verdict.WITHIN and trial is not smaller)
    if after.verdict is not Verdict.WITHIN and (trial := next(better, None)):
        yield f"{change_text(trial)} met the targets in these games; confirm that on another --seed."


def _side_effects(solution: Solution) -> Iterator[str]:
    texts = []
    for effect in solution.side_effects[:MOST_SIDE_EFFECTS]:
        place = f" with {at(effect.players)}" if solution.part.counts[1:] else ""
        texts.append(f"{effect.metric.label}{place} from {' to '.join(from_and_to(effect))}")
    if solution.after.changes:
        yield f"It also moves {listed(texts)}." if texts else "These games show no sizeable side effect."


def _figure(trial: Trial) -> str:
    """The target that fares worst: `the winning margin is 9.1, and should be at most 8`."""
    missed = [each for each in trial.evidence if each.verdict is Verdict.BEYOND]
    worst: Evidence = max(missed or trial.evidence, key=lambda each: each.excess)
    condition, metric = worst.condition, worst.condition.metric
    place = f" with {at(condition.players)}" if len(trial.seen) > 1 else ""
    value = evidence_texts(worst)[0] + (" from the average" if condition.across else "")
    limits = limits_text(condition).partition(" of its average")[0]
    return f"{metric.label}{place} {'are' if metric.plural else 'is'} {value} (the target is {limits})"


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
