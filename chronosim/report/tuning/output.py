"""What `tune` leaves behind: tuned.toml, a report of before, after and the runners-up, and lines for the terminal."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import chronosim
from chronosim.inputs import spell
from chronosim.metrics import Condition, Verdict, judge_targets, lineup_name
from chronosim.report.escape import csv_text, one_line
from chronosim.report.page import (
    Alert,
    Block,
    Cell,
    Code,
    Finding,
    Findings,
    Note,
    Page,
    Section,
    Table,
    Text,
)
from chronosim.report.render import write_page
from chronosim.report.targets import evidence_texts, limits_text, verdict_word
from chronosim.report.tuning import words
from chronosim.report.tuning.figure import figures
from chronosim.report.wording import columns, counted, listed, stand_ins
from chronosim.rules import describe_differences, published, to_toml
from chronosim.stats import together
from chronosim.tuning import Answer, Trial, Tuner, Tuning

TUNED = "tuned.toml"
TAGS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}
CSV_HEAD = "candidate changes players target metric quantity value low high games min max result"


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


def _maps(tuning: Tuning) -> str:
    trials = (trial for answer in tuning.answers for trial in (answer.after, *answer.repeats))
    return stand_ins([trial.rules.map for trial in trials])


def terminal(tuning: Tuning) -> str:
    paragraphs = [
        columns([table.head, *([each if isinstance(each, str) else each.text for each in row] for row in table.rows)])
        for table in words.rules_tables(tuning)
    ]
    for answer in tuning.answers:
        details = [words.answer_detail(answer), *words.details(answer), *words.repeat_sentences(answer)]
        paragraphs.append([words.answer_sentence(answer), *(f"  {detail}" for detail in details)])
    paragraphs.append(list(filter(None, [*tuning.notes, _maps(tuning), words.headline(tuning)])))
    return "\n\n".join("\n".join(map(one_line, paragraph)) for paragraph in paragraphs)


def write_report(tuning: Tuning, folder: Path, command: str) -> None:
    """index.html, report.md, their figures, and every figure in candidates.csv."""
    arm = tuning.study.arms[0]
    sections = [Section("answer", "The answer", list(_answer(tuning)))]
    for answer in tuning.answers:
        anchor = f"players-{'-'.join(map(str, answer.part.counts))}"
        sections.append(Section(anchor, words.where(answer), list(_part(answer))))
    sections.append(Section("method", "What was played", list(_method(tuning, command))))
    subtitle = f"Tuned with {lineup_name(arm.strategies)} on the map {arm.rules.map.name}. Brackets hold 95% intervals."
    candidates = {folder / "candidates.csv": csv_text(CSV_HEAD.split(), _csv_rows(tuning))}
    write_page(Page(f"Tuning: {tuning.study.name}", subtitle, sections), folder, candidates)


def _answer(tuning: Tuning) -> Iterator[Block]:
    yield (Text if tuning.verdict is Verdict.WITHIN else Alert)(words.headline(tuning))
    yield from words.rules_tables(tuning)
    yield Findings(
        [
            Finding(
                words.answer_sentence(answer),
                words.answer_detail(answer),
                TAGS[together(trial.verdict for trial in (answer.after, *answer.repeats))],
                " ".join(words.repeat_sentences(answer)),
            )
            for answer in tuning.answers
        ]
    )
    for answer in tuning.answers:
        where = f"{words.where(answer)}. " * (len(tuning.answers) > 1)
        yield from (Text(where + sentence) for sentence in words.details(answer))
    yield words.targets_table(tuning.answers)
    yield from map(Text, filter(None, [*tuning.notes, _maps(tuning)]))
    yield Text(f"To play these rules, give {TUNED} to --rules:")
    yield Code(rules_file(tuning).rstrip())


def _part(answer: Answer) -> Iterator[Block]:
    yield from figures(answer)
    if answer.side_effects:
        yield words.side_effects_table(answer)
    trials = [answer.before, answer.after, *answer.runners_up]
    yield Table(
        "The candidates. A change's size is how far its numbers move, added up.",
        ["candidate", "rules", "size", "games", "targets"],
        [
            [name, words.change_text(trial), Cell(f"{trial.size:g}"), Cell(_games(trial)), TAGS[trial.verdict]]
            for name, trial in _named(answer)
        ],
    )
    head = [name for name, _ in _named(answer)]
    trials += answer.repeats
    rows: list[list[str | Cell]] = []
    for condition in dict.fromkeys(finding.condition for trial in trials for finding in trial.findings):
        limits = limits_text(condition).partition(" over ")[0]
        rows.append([_row_name(answer, condition), limits, *(_cell(trial, condition) for trial in trials)])
    yield Table("Each target. A shaded figure is outside its limits.", ["metric", "target", *head], rows)
    if levelled := [condition for condition in answer.part.conditions if condition.across]:
        rows = [[_row_name(answer, each), *(_own_value(trial, each) for trial in trials)] for each in levelled]
        yield Table("The values behind those distances from the average.", ["metric", *head], rows)


def _named(answer: Answer) -> list[tuple[str, Trial]]:
    own = [(trial.name, trial) for trial in (answer.before, answer.after, *answer.runners_up)]
    return own + [(f"after, {trial.name}", trial) for trial in answer.repeats]


def _row_name(answer: Answer, condition: Condition) -> str:
    return condition.metric.name + (f", {condition.players} players" if len(answer.part.counts) > 1 else "")


def _games(trial: Trial) -> str:
    """At each player count."""
    games = sorted({finding.games for finding in trial.findings})
    return f"{games[0]:,}" if len(games) == 1 else f"{games[0]:,} to {games[-1]:,}"


def _cell(trial: Trial, condition: Condition) -> Cell:
    finding = next((each for each in trial.findings if each.condition == condition), None)
    if finding is None:
        return Cell("does not apply")
    shade = -0.9 if finding.verdict is Verdict.BEYOND else 0.0 if finding.inside else -0.3
    return Cell(*evidence_texts(finding), shade=shade)


def _own_value(trial: Trial, condition: Condition) -> Cell:
    own = Condition(condition.target, condition.metric, condition.players)
    return Cell(*evidence_texts(judge_targets([own], trial.seen)[0]))


def _method(tuning: Tuning, command: str) -> Iterator[Block]:
    study, parts = tuning.study, [answer.part for answer in tuning.answers]
    sizes = listed(f"{part.size:,}" for part in parts)
    apart = f", in {len(parts)} parts that were searched one at a time" if len(parts) > 1 else ""
    yield Text(
        f"The study allows {sizes} candidates{apart}. The search spent {counted(tuning.search_games, 'game')} on them, "
        "and chose the smallest change that was likely to be confirmed, or else the nearest. It samples the "
        "candidates, so a better one may exist. Its own figures flatter its winner, so every figure here comes from "
        "other deals, played after the choice was made."
    )
    yield Text(
        "A target is met when its whole interval lies inside the limits, and missed when the interval lies outside "
        "even after allowing for the number of targets. Otherwise it is undecided. The players are programs: people "
        "may need other values."
    )
    knobs = [knob for part in parts for knob in part.knobs]
    rows = [
        [knob.key, spell(knob.choices[0].recorded), _allowed([each.recorded for each in knob.choices[1:]])]
        for knob in knobs
    ]
    yield Table("The values allowed.", ["key", "before", "others"], rows)
    metrics = dict.fromkeys(condition.metric for part in parts for condition in part.conditions)
    yield Table("The metrics.", ["metric", "definition"], [[metric.name, metric.definition] for metric in metrics])
    if changed := describe_differences(published(), study.rules):
        yield Text(f"Before tuning, the study's rules already differ from the published ones: {'; '.join(changed)}.")
    yield Text("To repeat it:")
    yield Code(command)
    yield Note(f"chronosim {chronosim.__version__}, seed {study.seed}.")


def _allowed(values: Sequence[object]) -> str:
    return ", ".join(map(spell, values if len(values) <= 14 else values[:12])) + (
        f", \N{HORIZONTAL ELLIPSIS} {spell(values[-1])}" if len(values) > 14 else ""
    )


def _csv_rows(tuning: Tuning) -> Iterator[list[str | float | None]]:
    for name, trial in (named for answer in tuning.answers for named in _named(answer)):
        for finding in trial.findings:
            condition = finding.condition
            quantity = "value" if not condition.across else "over average - 1" if condition.relative else "less average"
            numbers = (finding.value, finding.low, finding.high, finding.games, condition.low, condition.high)
            yield [
                *(name, words.change_text(trial), condition.players, condition.target, condition.metric.name, quantity),
                *(each if math.isfinite(each) else None for each in numbers),
                verdict_word(finding),
            ]
