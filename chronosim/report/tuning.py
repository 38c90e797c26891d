"""What `tune` leaves behind: tuned.toml, a report of before, after and the runners-up, and lines for the terminal."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import chronosim
from chronosim.inputs import spell
from chronosim.metrics import amount, deciding, digits, distinct, lineup_name, worst_of
from chronosim.report.escape import csv_text, one_line
from chronosim.report.page import Alert, Block, Cell, Code, Note, Page, Table, Text
from chronosim.report.render import to_text, write_page
from chronosim.report.targets import RESULTS, evidence_texts, limits_text
from chronosim.report.wording import at, capital, counted, listed, stand_ins
from chronosim.rules import describe_differences, to_toml
from chronosim.stats import Verdict, round_up
from chronosim.tuning import Solution, Trial, Tuner, Tuning, value_of

TUNED = "tuned.toml"
CSV_HEAD = "candidate changes players target metric quantity value low high games min max result"
MOST_SIDE_EFFECTS = 6
METHOD = (
    "The search tries only some of the candidates, so a better one may exist. Its own figures flatter its winner, so "
    "every figure here comes from fresh deals. A target is met only if its whole 95% interval lies inside the limits, "
    "and a shaded figure is outside them. The players are programs, and people may need other values."
)


def rules_file(tuning: Tuning) -> str:
    """It names everything that differs from the published game, so it needs no other file."""
    comments = [f"From chronosim tune, for the study {tuning.study.name}.", _headline(tuning)]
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
    return to_text(_answer(tuning))


def write_report(tuning: Tuning, folder: Path) -> None:
    """index.html, report.md, and every figure in candidates.csv."""
    study, solutions = tuning.study, tuning.solutions
    metrics = distinct(condition.metric for each in solutions for condition in each.part.conditions)
    details: list[Block] = [
        Text(METHOD),
        *(_targets_table(each.trials) for each in solutions),
        Table("", ["metric", "definition"], [[metric.title, metric.definition] for metric in metrics]),
        Text(f"To repeat it with chronosim {chronosim.__version__}:"),
        Code(study.command("tune")),
    ]
    subtitle = f"Tuned with {lineup_name(study.arms[0].strategies)} on the map {study.arms[0].rules.map.name}."
    page = Page(f"Tuning: {study.name}", subtitle)
    page.add("answer", "The answer", _answer(tuning))
    page.add("figures", "Every figure", details)
    write_page(page, folder, {folder / "candidates.csv": csv_text(CSV_HEAD.split(), _csv_rows(tuning))})


def _csv_rows(tuning: Tuning) -> Iterator[list[str | float | None]]:
    for trial in (trial for solution in tuning.solutions for trial in solution.trials):
        for found in trial.evidence:
            condition, name = found.condition, trial.name
            quantity = "value" if not condition.across else "over average - 1" if condition.relative else "less average"
            numbers = (found.value, *found.answer.ends, found.games, condition.low, condition.high)
            yield [
                *(name, _change_text(trial), condition.players, condition.target, condition.metric.name, quantity),
                *(each if math.isfinite(each) else None for each in numbers),
                RESULTS[found.verdict],
            ]


def _answer(tuning: Tuning) -> Iterator[Block]:
    """The verdict, the rules to print, the reasons at each player count, and how to settle what is open."""
    yield (Text if tuning.verdict is Verdict.WITHIN else Alert)(_headline(tuning))
    if changes := describe_differences(tuning.study.rules, tuning.rules):
        yield Code("\n".join(changes))
    for solution in tuning.solutions:
        yield Text(" ".join(_outcome(solution)))
        if solution.after.changes:
            yield from (_targets_table([solution.before, solution.after]), _side_effects(solution))
        else:
            yield _targets_table([solution.after._replace(name="it is")])
    awaited = filter(None, (deciding(trial.evidence) for trial in tuning.trials))
    growth = max(((each.answer.games_needed or 0) / each.games for each in awaited), default=0)
    if growth and tuning.verdict is Verdict.OPEN:
        yield Text(f"This should settle it, unless a figure lies on its limit. It takes {growth:.0f} times as long:")
        yield Code(replace(tuning.study, games=round_up(tuning.study.games * growth)).command("tune"))
    maps = stand_ins(sample.table for trial in tuning.trials for sample in trial.samples.values())
    yield from map(Note, filter(None, [*tuning.notes, maps]))


def _headline(tuning: Tuning) -> str:
    rules = "the rules as they stand" if tuning.rules == tuning.study.rules else "the tuned rules"
    if short := [n for each in tuning.solutions if each.after.verdict is Verdict.BEYOND for n in each.part.counts]:
        return f"Nothing that the search found meets the targets with {listed(short)} players."
    return {
        Verdict.WITHIN: f"{capital(rules)} meet every target.",
        Verdict.OPEN: f"The games are too few to tell whether {rules} meet every target.",
        Verdict.BEYOND: f"On another map or with other players, {rules} miss a target.",
    }[tuning.verdict]


def _outcome(solution: Solution) -> Iterator[str]:
    """How each candidate fared, which also tells why a smaller change lost."""
    after = solution.after
    is_kept = not after.changes and after.verdict is not Verdict.BEYOND
    choice = "the games give no reason to change the rules" if is_kept else f"the choice is {_change_text(after)}"
    yield f"With {listed(solution.part.counts)} players, {choice}, which {_fared(after)}."
    for trial in solution.repeats:
        yield f"Played {trial.name.removeprefix('after, ')}, it {_fared(trial)}."
    if after.changes:
        yield f"The rules as they stand {_fared(solution.before)}."
    for trial in () if is_kept else solution.runners_up:
        smaller = "a smaller change, " if trial.size < after.size else ""
        yield f"{capital(trial.name)} is {smaller}{_change_text(trial)}, which {_fared(trial)}."


def _fared(trial: Trial) -> str:
    """`missed the targets, leaving the winning margin at 9.1 with 4 players`."""
    if trial.verdict is Verdict.WITHIN:
        return "met the targets"
    if trial.verdict is Verdict.OPEN:
        return f"may {'meet' if all(each.inside for each in trial.evidence) else 'miss'} the targets"
    worst = worst_of(trial.evidence)
    value = evidence_texts(worst)[0] + (" from the average" if worst.condition.across else "")
    return f"missed the targets, leaving {worst.condition.metric.label} at {value} with {at(worst.condition.players)}"


def _change_text(trial: Trial) -> str:
    """`start_ecus.4p = [4, 5, 5, 6]`: a player count's seats go together."""
    keys = distinct(re.sub(r"(?<=\.\dp)\..*", "", key) for key in trial.changes)
    return ", ".join(f"{key} = {spell(value_of(trial.rules, key))}" for key in keys) or "no change"


def _targets_table(trials: Sequence[Trial]) -> Table:
    """A row for each condition, and a column for each trial."""
    found = [{each.condition: each for each in trial.evidence} for trial in trials]
    rows: list[list[str | Cell]] = []
    for condition in distinct(condition for own in found for condition in own):
        cells = (
            Cell(*evidence_texts(each), shaded=not each.inside) if each else Cell("does not apply")
            for each in (own.get(condition) for own in found)
        )
        rows.append([condition.metric.title, at(condition.players), limits_text(condition).split(" over ")[0], *cells])
    return Table("", ["target", "with", "it should be", *(trial.name for trial in trials)], rows)


def _side_effects(solution: Solution) -> Block:
    rows: list[list[str | Cell]] = []
    for metric, players, before, after, _ in solution.side_effects[:MOST_SIDE_EFFECTS]:
        cells = (Cell(amount(metric, value, digits(metric, (after - before) / 3))) for value in (before, after))
        rows.append([metric.title, at(players), *cells])
    head = ["what else changes", "with", "before", "after"]
    return Table("", head, rows) if rows else Text("These games show no sizeable side effect.")
