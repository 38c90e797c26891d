"""What `tune` leaves behind: tuned.toml, a report of before, after and the runners-up, and lines for the terminal."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import chronosim
from chronosim.inputs import spell
from chronosim.metrics import Condition, Evidence, lineup_name, scale
from chronosim.report.escape import csv_text, one_line
from chronosim.report.figures.charts import Dot, dots, limits
from chronosim.report.page import Block, Code, Figure, Note, Page, Section, Table, Text
from chronosim.report.render import write_page
from chronosim.report.summary import block_text
from chronosim.report.targets import limits_text, shown_as
from chronosim.report.tuning import words
from chronosim.report.wording import counted, few, listed
from chronosim.rules import describe_differences, published, to_toml
from chronosim.stats import Verdict
from chronosim.tuning import Solution, Trial, Tuner, Tuning

TUNED = "tuned.toml"
CSV_HEAD = "candidate changes players target metric quantity value low high games min max result"
MOST_LISTED = 12
MOST_ROWS = 25  # in a figure


def rules_file(tuning: Tuning) -> str:
    """It names everything that differs from the published game, so it needs no other file."""
    comments = [f"From chronosim tune, for the study {tuning.study.name}.", words.headline(tuning)]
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
    return "\n\n".join("\n".join(block_text(block)) for block in words.answer(tuning))


def write_report(tuning: Tuning, folder: Path, command: str) -> None:
    """index.html, report.md, their figures, and every figure in candidates.csv."""
    arm, to_play = tuning.study.arms[0], Text(f"To play these rules, give {TUNED} to --rules:")
    sections = [Section("answer", "The answer", [*words.answer(tuning), to_play, Code(rules_file(tuning).rstrip())])]
    sections += [Section(_anchor(each), words.where(each), list(_part(each))) for each in tuning.solutions]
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
        rows.append([trial.name, words.change_text(trial), f"{trial.size:g}", games, words.RESULTS[trial.verdict]])
    caption = "The candidates. A change's size is how far its numbers move, added up."
    yield Table(caption, ["candidate", "rules", "size", "games", "targets"], rows)
    yield Text("Each target, with 95% intervals. A shaded figure is outside its limits.")
    yield words.targets_table(trials)


def _trials(solution: Solution) -> list[Trial]:
    repeats = (trial._replace(name=f"after, {trial.name}") for trial in solution.repeats)
    return [solution.before, solution.after, *solution.runners_up, *repeats]


def _figures(solution: Solution, trials: Sequence[Trial]) -> Iterator[Figure]:
    """One for each target, with a panel for each trial. Figures in different units get one each."""
    groups: dict[tuple[int, bool], list[Condition]] = {}
    for condition in solution.part.conditions:
        groups.setdefault((condition.target, shown_as(condition).share), []).append(condition)
    for number, group in enumerate((group for group in groups.values() if len(group) <= MOST_ROWS), 1):
        unit, axis = shown_as(group[0]), "from the average" if group[0].across else ""
        rows = {trial.name: [_dot(each) for each in trial.evidence if each.condition in group] for trial in trials}
        reach = limits(dot.estimate for own in rows.values() for dot in own)
        panels = [dots(name, own, reach, axis, None, unit.share, len(rows)) for name, own in rows.items() if own]
        caption = "On fresh deals, with 95% intervals. A hollow dot is outside its limits."
        yield Figure(f"{_anchor(solution)}-target-{number}", caption, panels)


def _dot(found: Evidence) -> Dot:
    condition = found.condition
    name = f"{condition.metric.title}, {condition.players}p: {limits_text(condition).partition(' of its ')[0]}"
    return Dot(name, found.answer.estimate.scaled(scale(shown_as(condition))), found.inside)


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
    metrics = dict.fromkeys(condition.metric for part in parts for condition in part.conditions)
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
                *(name, words.change_text(trial), condition.players, condition.target, condition.metric.name, quantity),
                *(each if math.isfinite(each) else None for each in numbers),
                _result(found),
            ]


def _result(found: Evidence) -> str:
    if found.verdict is Verdict.OPEN and not math.isnan(found.value):
        return "inside, but undecided" if found.inside else "outside, but undecided"
    return words.RESULTS[found.verdict]
