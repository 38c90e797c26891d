"""What `tune` leaves behind: tuned.toml, a report of before, after and the runners-up, and lines for the terminal."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import chronosim
from chronosim.inputs import spell
from chronosim.metrics import (
    Evidence,
    amount,
    deciding,
    digits,
    distinct,
    grouped,
    lineup_name,
    value_text,
    worst_of,
)
from chronosim.report.escape import csv_text, one_line
from chronosim.report.figures.charts import Dot, dots
from chronosim.report.page import Alert, Block, Cell, Code, Figure, Note, Page, Section, Table, Text
from chronosim.report.render import write_page
from chronosim.report.summary import block_text
from chronosim.report.targets import RESULTS, evidence_texts, limits_text, shown_as
from chronosim.report.wording import at, capital, counted, few, listed, stand_ins
from chronosim.rules import describe_differences, published, to_toml
from chronosim.stats import Verdict, round_up
from chronosim.studies import shell_line
from chronosim.tuning import Solution, Trial, Tuner, Tuning, value_of

TUNED = "tuned.toml"
CSV_HEAD = "candidate changes players target metric quantity value low high games min max result"
MOST_LISTED = 12
MOST_ROWS = 25  # in a figure
MOST_SIDE_EFFECTS = 6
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


def rules_file(tuning: Tuning) -> str:
    """It names everything that differs from the published game, so it needs no other file."""
    comments = [f"From chronosim tune, for the study {tuning.study.name}.", _headline(tuning)]
    if tuning.rules.house and tuning.study.plugins:
        names = listed(Path(plugin.path).name for plugin in tuning.study.plugins)
        comments.append(f"Its house rules need the study's plugins: {names}.")
    return "".join(f"# {one_line(comment)}\n" for comment in comments) + to_toml(tuning.rules)


def plan(tuner: Tuner) -> str:
    """What tuning would do, for --dry-run."""
    lines = [
        f"{listed(part.counts)} players: {counted(part.size, 'candidate')} of "
        f"{', '.join(knob.key for knob in part.knobs) or 'no key'}"
        for part in tuner.parts
    ]
    return "\n".join([*lines, *tuner.notes, f"Would play at most about {counted(tuner.planned_games, 'game')}."])


def terminal(tuning: Tuning) -> str:
    return "\n\n".join("\n".join(block_text(block)) for block in _answer(tuning))


def write_report(tuning: Tuning, folder: Path, command: str) -> None:
    """index.html, report.md, their figures, and every figure in candidates.csv."""
    arm, to_play = tuning.study.arms[0], Text(f"To play these rules, give {TUNED} to --rules:")
    sections = [Section("answer", "The answer", [*_answer(tuning), to_play, Code(rules_file(tuning).rstrip())])]
    sections += [Section(_anchor(each), _where(each), list(_part(each))) for each in tuning.solutions]
    sections.append(Section("method", "What was played", list(_method(tuning, command))))
    subtitle = f"Tuned with {lineup_name(arm.strategies)} on the map {arm.rules.map.name}."
    candidates = {folder / "candidates.csv": csv_text(CSV_HEAD.split(), _csv_rows(tuning))}
    write_page(Page(f"Tuning: {tuning.study.name}", subtitle, sections), folder, candidates)


def _part(solution: Solution) -> Iterator[Block]:
    trials = _trials(solution)
    yield from _figures(solution, [each for each in trials if each not in solution.runners_up])
    rows = []
    for trial in trials:
        games = listed(f"{games:,}" for games in sorted({each.games for each in trial.evidence}))
        rows.append([trial.name, _change_text(trial), f"{trial.size:g}", games, RESULTS[trial.verdict]])
    caption = "The candidates. A change's size is how far its numbers move, added up."
    yield Table(caption, ["candidate", "rules", "size", "games", "targets"], rows)
    yield Text("Each target, with 95% intervals. A shaded figure is outside its limits.")
    yield _targets_table(trials)


def _trials(solution: Solution) -> list[Trial]:
    repeats = (trial._replace(name=f"after, {trial.name}") for trial in solution.repeats)
    return [solution.before, solution.after, *solution.runners_up, *repeats]


def _figures(solution: Solution, trials: Sequence[Trial]) -> Iterator[Figure]:
    """One for each target, with a panel for each trial. Figures in different units get one each."""
    groups = grouped(solution.part.conditions, lambda each: (each.target, shown_as(each).share)).values()
    for number, group in enumerate((group for group in groups if len(group) <= MOST_ROWS), 1):
        rows = [_dot(trial, each) for trial in trials for each in trial.evidence if each.condition in group]
        panels = dots(rows, "from the average" if group[0].across else "", shown_as(group[0]).share)
        caption = "On fresh deals, with 95% intervals. A hollow dot is outside its limits."
        yield Figure(f"{_anchor(solution)}-target-{number}", caption, panels)


def _dot(trial: Trial, found: Evidence) -> Dot:
    condition = found.condition
    limit = limits_text(condition).partition(" of its ")[0].replace("percentage ", "")  # a panel's title is short
    name = f"{condition.metric.title}, {condition.players}p: {limit}"
    return Dot(trial.name, name, found.answer.estimate, found.inside)


def _anchor(solution: Solution) -> str:
    return "-".join(["players", *map(str, solution.part.counts)])


def _method(tuning: Tuning, command: str) -> Iterator[Block]:
    study, parts = tuning.study, [solution.part for solution in tuning.solutions]
    yield Text(
        f"The search spent {counted(tuning.search_games, 'game')} on {sum(part.size for part in parts):,} candidates, "
        "and chose the smallest change that was likely to meet the targets, or else the nearest. It tries only some "
        "of the candidates, so a better one may exist. Its own figures flatter its winner, so every figure here comes "
        "from fresh deals. A target is met only if its whole interval lies inside the limits. The players are "
        "programs, and people may need other values."
    )
    rows = []
    for knob in (knob for part in parts for knob in part.knobs):
        now, *others = (spell(each.recorded) for each in knob.choices)
        rows.append([knob.key, now, few(others, MOST_LISTED) if others else "none"])
    yield Table("The values allowed.", ["key", "before", "others"], rows)
    metrics = distinct(condition.metric for part in parts for condition in part.conditions)
    yield Table("The metrics.", ["metric", "definition"], [[metric.title, metric.definition] for metric in metrics])
    if changed := describe_differences(published(), study.rules):
        yield Text(f"Before tuning, the study's rules already differ from the published ones: {'; '.join(changed)}.")
    yield from (Text("To repeat it:"), Code(command), Note(f"chronosim {chronosim.__version__}, seed {study.seed}."))


def _csv_rows(tuning: Tuning) -> Iterator[list[str | float | None]]:
    for trial in (trial for solution in tuning.solutions for trial in _trials(solution)):
        for found in trial.evidence:
            condition, name = found.condition, trial.name
            quantity = "value" if not condition.across else "over average - 1" if condition.relative else "less average"
            numbers = (found.value, *found.answer.ends, found.games, condition.low, condition.high)
            yield [
                *(name, _change_text(trial), condition.players, condition.target, condition.metric.name, quantity),
                *(each if math.isfinite(each) else None for each in numbers),
                _result(found),
            ]


def _result(found: Evidence) -> str:
    if found.verdict is Verdict.OPEN and not math.isnan(found.value):
        return "inside, but undecided" if found.inside else "outside, but undecided"
    return RESULTS[found.verdict]


def _answer(tuning: Tuning) -> Iterator[Block]:
    """The verdict, the rules to print, the reasons at each player count, and how to settle what is open."""
    yield (Text if tuning.verdict is Verdict.WITHIN else Alert)(_headline(tuning))
    if changes := describe_differences(tuning.study.rules, tuning.rules):
        yield Code("\n".join(changes))
    for solution in tuning.solutions:
        yield Text(" ".join(_outcome(solution)))
        yield _targets_table(
            [solution.before, solution.after] if solution.after.changes else [solution.after._replace(name="it is")]
        )
        yield from _side_effects(solution)
    if any(each.after.verdict is Verdict.BEYOND for each in tuning.solutions):
        yield Text("A search with more --games, or with more values to try, may still find an answer.")
    yield from _how_to_settle(tuning)
    yield from map(Note, filter(None, [*tuning.notes, stand_ins([trial.rules.map for trial in tuning.trials])]))


def _headline(tuning: Tuning) -> str:
    solutions, first = tuning.solutions, tuning.study.arms[0]
    rules = "the tuned rules" if any(each.after.changes for each in solutions) else "the rules as they stand"
    if tuning.verdict is Verdict.WITHIN:
        return f"{capital(rules)} meet every target."
    if short := [n for each in solutions if each.after.verdict is Verdict.BEYOND for n in each.part.counts]:
        return f"Nothing that the search found meets the targets with {listed(sorted(short))} players."
    if tuning.verdict is Verdict.OPEN:
        return f"The games are too few to tell whether {rules} meet every target."
    missed = distinct(trial.name for trial in tuning.trials if trial.verdict is Verdict.BEYOND)
    setting = f"with {lineup_name(first.strategies)} on {first.rules.map.name}"
    return f"The search played {setting}, and {rules} miss the targets {listed(missed)}."


def _where(solution: Solution) -> str:
    return f"{listed(solution.part.counts)} players"


def _change_text(trial: Trial) -> str:
    """`start_ecus.4p = [4, 5, 5, 6]`: a player count's seats go together."""
    keys = distinct(re.sub(r"(?<=\.\dp)\..*", "", key) for key in trial.changes)
    return ", ".join(f"{key} = {spell(value_of(trial.rules, key))}" for key in keys) or "no change"


def _outcome(solution: Solution) -> Iterator[str]:
    """How the winner fared, why the best smaller change lost, and which other candidate is worth a try."""
    after = solution.after
    outcomes = CHANGED if after.changes else KEPT
    yield f"With {_where(solution)}, {outcomes[after.verdict].format(_change_text(after))}."
    if after.changes and solution.before.verdict is Verdict.OPEN:
        yield "The rules as they stand may meet the targets too."
    for trial in solution.repeats:
        yield REPEATED[trial.verdict].format(trial.name, _figure(trial))
    if smaller := next((trial for trial in solution.runners_up if trial.size < after.size), None):
        yield f"A smaller change, {_change_text(smaller)}, {SMALLER[smaller.verdict].format(_figure(smaller))}."
    better = (trial for trial in solution.runners_up if trial.verdict is Verdict.WITHIN and trial is not smaller)
    if after.verdict is not Verdict.WITHIN and (other := next(better, None)):
        yield f"{_change_text(other)} met the targets in these games; confirm that on another --seed."


def _targets_table(trials: Sequence[Trial]) -> Table:
    """A row for each condition, and a column for each trial. A shaded figure is outside its limits."""
    found = [{each.condition: each for each in trial.evidence} for trial in trials]
    rows: list[list[str | Cell]] = []
    for condition in distinct(condition for own in found for condition in own):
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
    worst = worst_of(trial.evidence)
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
