"""A finished check in words: one list of blocks for the terminal and a pull request, and its rows again as JUnit."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

import chronosim
from chronosim.gate import Check, Drift, Gap, plugins_of
from chronosim.metrics import Metric, amount, digits, distinct, number, scale
from chronosim.report.differences import other_plugins, other_table, said_once
from chronosim.report.escape import one_line
from chronosim.report.page import Block, Code, Folded, Heading, Note, Table, Text
from chronosim.report.render import block_markdown, to_text
from chronosim.report.targets import RESULTS, evidence_texts, limits_text
from chronosim.report.wording import at, counted, few, listed, stand_ins
from chronosim.stats import Verdict, round_up, together

TITLE = "Balance check"
UNFOLDED = 6  # rows in view, so that the failures and the verdict fit the last screen
MOST_NAMES = 12  # in a sentence about a gap
MOST_BYTES = 60_000  # of a summary: GitHub takes 65,536 characters in a comment
COLUMNS = ["what", "with", "it is", "it should be", "result"]
DRIFT_RESULTS = {Verdict.WITHIN: "within tolerance", Verdict.BEYOND: "changed", Verdict.OPEN: "undecided"}
CAPTIONS = {
    Verdict.BEYOND: "These have missed their target, or changed by more than their tolerance:",
    Verdict.OPEN: "The games are too few to decide these:",
}

Command = Callable[..., str]  # the check as it was typed, given `games=` or `update=`, or `sets=False` to drop --set


class Row(NamedTuple):
    """One target or metric at one player count."""

    name: str  # of its test case
    verdict: Verdict
    cells: Sequence[str]  # under COLUMNS


def plan(check: Check) -> str:
    """What a check would do, for --dry-run."""
    lines = [f"Would check at most {counted(check.most_games, 'game')}.", *_notes(check)]
    return "\n".join([*map(one_line, lines), *(f"Differs from the baseline: {line}" for line in differences(check))])


def terminal(check: Check, command: Command, brief: bool = False) -> str:
    """The details come first and the verdict last, where a log is read."""
    blocks = sorted(_blocks(check, command), key=lambda block: not isinstance(block, Folded))
    text = to_text(block for block in blocks if not (brief and isinstance(block, Folded)))
    return f"{text}\n\n{headline(check)}"


def summary(check: Check, command: Command) -> str:
    """Markdown for a pull request. A folded table that would make it too long to show is left out."""
    texts = list(map(block_markdown, [Heading(headline(check)), *_blocks(check, command)]))
    while len("\n\n".join(texts).encode(errors="replace")) > MOST_BYTES:
        too_long = Note("A table is too long for this summary. The check's log has it.")
        texts[texts.index(max(texts, key=len))] = block_markdown(too_long)
    return "\n\n".join(texts) + "\n"


def headline(check: Check) -> str:
    if check.verdict is Verdict.OPEN:
        return f"{TITLE} decided nothing, so it has not passed."
    if check.verdict is Verdict.WITHIN:
        text = f"{TITLE} passed." if check.is_complete else f"{TITLE} passed in part."
    else:
        text = f"{TITLE} FAILED." if check.found(Verdict.BEYOND) else f"{TITLE} FAILED under --strict."
    tally = Counter(row.cells[-1] for row in _rows(check))
    return f"{text} Targets and metrics: {listed(f'{count:,} {result}' for result, count in tally.items())}."


def differences(check: Check) -> list[str]:
    """A line for each way in which the study is not what the baseline played."""
    plugins, found = plugins_of(check.study), {}
    for table, *_ in check.gate.tables:
        for players in check.study.players:
            if was := check.baseline.get((table.label, players)):
                lines = [*other_table(was.table, table), *other_plugins(was.plugins, plugins)]
                if was.version != chronosim.__version__:
                    lines.append(f"chronosim {chronosim.__version__} (was {was.version})")
                found[f"{table.label} at {at(players)}"] = lines
    return list(map(one_line, said_once(found)))


def _blocks(check: Check, command: Command) -> Iterator[Block]:
    yield Note(_played(check))
    if differing := differences(check):
        yield from (Text("What differs from the baseline:"), Code("\n".join(differing)))
    rows = _rows(check)
    worst = together(row.verdict for row in rows)  # once something has failed, what is undecided is only a detail
    if worst in CAPTIONS:
        cells = [row.cells[:-1] for row in rows if row.verdict is worst]
        yield Table(CAPTIONS[worst], COLUMNS[:-1], cells[:UNFOLDED])
        if more := len(cells[UNFOLDED:]):
            yield Text(f"And {more:,} more.")
    if worst is Verdict.OPEN:
        yield from _how_to_decide(check, command)
    yield from map(Text, _notes(check))
    changed = check.has_drifted or bool(check.gaps[Gap.RULE])
    if changed or check.has_gaps or check.gaps[Gap.REDEFINED]:
        reason = "If the change is meant" if changed else "To compare everything again"
        yield from (Text(f"{reason}, update the baseline and commit it:"), Code(command(update=True, sets=changed)))
    if cells := [row.cells for row in rows if row.verdict is not Verdict.WITHIN or row.name.startswith("target ")]:
        yield Folded("Every target, and every metric that changed or is undecided", [Table("", COLUMNS, cells)])
    if bounds := _bounds(check):
        table = Table("", ["metric", *map(at, check.study.players)], bounds)
        yield Folded("The largest change that each metric could have hidden", [table])


def _bounds(check: Check) -> list[list[str]]:
    """A row for each metric and table, with a column for each player count."""
    rows: dict[str, dict[int, str]] = {}
    for stage, drift in check.findings:
        if isinstance(drift, Drift):
            metric, players, *_ = drift.guard
            row = rows.setdefault(metric.name + _table_suffix(check, stage.label), {})
            row[players] = _size(metric, drift.answer.bound)
    return [[name, *(row.get(players, "") for players in check.study.players)] for name, row in rows.items()]


def _played(check: Check) -> str:
    study, samples = check.study, [each for stage in check.stages for each in stage.samples.values()]
    players = listed(distinct(name for each in samples for name in each.table.strategies))
    return (
        f"{study.name}: {players} played {counted(sum(each.games for each in samples), 'game')} on seed {study.seed}. "
        f"The chance of a false alarm is at most {100 * check.gate.settings.error_rate:g}%. "
        f"{stand_ins(study.arms)}"
    ).strip()


def _notes(check: Check) -> list[str]:
    """Sentences that say what is not checked, and why."""
    notes = list(check.gate.targets.notes)
    for gap, names in check.gaps.items():
        if names:
            notes.append(f"The check says nothing of {few(sorted(names), MOST_NAMES)}, since {gap.value}.")
    return notes


def _how_to_decide(check: Check, command: Command) -> Iterator[Block]:
    undecided = [(stage, each) for stage, each in check.findings if each.verdict is Verdict.OPEN]
    growths = sorted(needed / stage.games for stage, each in undecided if (needed := each.answer.games_needed))
    if not growths:
        return
    growth = growths[len(growths) * 9 // 10]  # the 90th percentile, since one on a limit would take any number
    games = round_up(check.study.games * growth)
    entry = check.baseline.get((check.study.arms[0].label, check.study.players[0]))
    if entry and games > entry.figures.games / 2 and any(isinstance(each, Drift) for _, each in undecided):
        yield Text("First play a larger baseline, on the rules that you want to compare with:")
        yield Code(command(games=games, update=True, sets=False))
    yield Text(f"About {games:,} games should decide most of what is open, and take up to {growth:.0f} times as long:")
    yield Code(command(games=games))


def _rows(check: Check) -> list[Row]:
    """The targets come first, then the primary metrics, and then the others. The largest drifts lead."""
    rows = []
    for stage, each in sorted(check.findings, key=lambda pair: pair[1].rank if isinstance(pair[1], Drift) else ()):
        asked = each.guard if isinstance(each, Drift) else each.condition
        name = asked.metric.name
        cells = [f"{asked.metric.title} ({name})", at(asked.players) + _table_suffix(check, stage.label)]
        if isinstance(each, Drift):
            cells += [*_drift_texts(each), DRIFT_RESULTS[each.verdict]]
        else:
            name = f"target {each.condition.target}: {name}"
            cells += ["{} ({})".format(*evidence_texts(each)), limits_text(each.condition), RESULTS[each.verdict]]
        rows.append(Row(name, each.verdict, cells))
    return rows


def _table_suffix(check: Check, label: str) -> str:
    """Name the table, unless it is the study's only one."""
    return "" if [arm.label for arm in check.study.arms] == [label] else f", {label.removeprefix('baseline with ')}"


def _size(metric: Metric, size: float) -> str:
    """A size to two digits; a share's is in percentage points."""
    text = f"{float(f'{size * scale(metric):.2g}'):g}"
    return "any" if math.isinf(size) else f"{text} percentage points" if metric.share else text


def _drift_texts(drift: Drift) -> tuple[str, str]:
    """`45.3 (change +4.1 to +6.3)`, and `within 3 of 40.1`."""
    metric, (low, high) = drift.guard.metric, drift.answer.ends
    places = digits(metric, (high - low) / 4)
    was, now = (amount(metric, each.value, places) if each else "not seen" for each in (drift.guard.was, drift.now))
    if drift.leapt and not drift.answer.clear:
        return f"{now} (far {'commoner' if drift.answer.estimate.value > 0 else 'rarer'})", f"near {was}"
    if math.isfinite(high - low):
        now += f" (change {' to '.join(number(metric, end, places, signed=True) for end in (low, high))})"
    return now, f"within {_size(metric, drift.guard.tolerance)} of {was}" if drift.guard.was else was


def junit(check: Check) -> str:
    """A test case for each target and metric at each player count. What is undecided is skipped, or fails if strict."""
    name, differing = one_line(check.study.name), "\n".join(differences(check)[:UNFOLDED])
    sentence = "{} with {} is {}, and should be {}."
    cases = [(row.cells[1], row.name, row.verdict, sentence.format(*row.cells)) for row in _rows(check)]
    if check.has_gaps:
        cases.append(("check", "everything is compared", Verdict.OPEN, " ".join(_notes(check))))
    if check.verdict is Verdict.OPEN:  # a server would show nothing but skipped cases as green
        cases.append(("check", "something is decided", Verdict.BEYOND, headline(check)))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"chronosim check {name}")
    tags = {Verdict.BEYOND: "failure", Verdict.OPEN: "failure" if check.strict else "skipped"}
    for where, title, verdict, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(f"{name}.{where}"), name=one_line(title))
        if verdict in tags:
            ElementTree.SubElement(case, tags[verdict], message=one_line(message)).text = differing
    root.attrib = {"tests": str(len(cases)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= {**root.attrib, "skipped": str(len(suite.findall("*/skipped")))}  # Jenkins allows that only here
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
