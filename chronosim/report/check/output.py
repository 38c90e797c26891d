"""A finished check for the terminal, for a pull request (Markdown) and for a CI server (JUnit)."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from chronosim.gate import Baseline, Gate, Move, Outcome, looks
from chronosim.metrics import Evidence, Verdict
from chronosim.report.check import words
from chronosim.report.check.words import Line, lines
from chronosim.report.escape import one_line
from chronosim.report.page import Block, Cell, Code, Folded, Heading, Note, Table, Text
from chronosim.report.render import block_markdown
from chronosim.report.targets import evidence_texts, limits_text, verdict_word
from chronosim.report.wording import columns, counted, listed

ROWS_UNFOLDED = 12
ACCEPT = "If the change is meant, accept it and commit the baseline:"


def plan(gate: Gate, baseline: Baseline | None) -> str:
    """What a check would do, for --dry-run."""
    study = gate.study
    metrics = sum(len(gate.guarded(arm, players)) for arm in study.arms for players in study.players)
    targets = sum(map(len, gate.targets.conditions.values()))
    sizes = listed(f"{size:,}" for size, _ in looks(study.games))
    differing = baseline.differences(study) if baseline else []
    return "\n".join(
        [
            f"Would check {counted(targets, 'target')} and {counted(metrics, 'metric')}, counting each variant and "
            f"player count, and look after {sizes} games of each.",
            *gate.targets.notes,
            *(f"Differs from the baseline: {line}" for line in differing),
        ]
    )


def _regressed(outcome: Outcome) -> bool:
    return any(isinstance(line.answer, Move) for line in lines(outcome, Verdict.FAILED))


def terminal(outcome: Outcome, update: str, tables: bool = True) -> str:
    """The verdict comes last, where a log is read. `update` is the command that accepts a change."""
    paragraphs = [[caption, *columns(rows)] for caption, rows in words.hidden_tables(outcome)] if tables else []
    groups = {
        "Targets met:": [
            line for line in lines(outcome, Verdict.PASSED) if tables and isinstance(line.answer, Evidence)
        ],
        "Undecided:": lines(outcome, Verdict.UNDECIDED),
        "Failed:": lines(outcome, Verdict.FAILED),
    }
    for title, group in groups.items():
        if group:
            advice = [words.advice(outcome)] if group[0].verdict is Verdict.UNDECIDED else []
            paragraphs.append([title, *(f"  {line.where}: {line.sentence}" for line in group), *advice])
    sentence, differences = words.differences(outcome)
    paragraphs.append([sentence, *(f"  {line}" for line in differences), *outcome.notes])
    if _regressed(outcome):
        paragraphs.append([ACCEPT, f"  {update}"])
    paragraphs.append([words.played(outcome), words.headline(outcome)])
    return "\n\n".join(filter(None, ("\n".join(map(one_line, filter(None, each))) for each in paragraphs)))


def summary(outcome: Outcome, update: str) -> str:
    return "\n\n".join(filter(None, map(block_markdown, _blocks(outcome, update)))) + "\n"


def _blocks(outcome: Outcome, update: str) -> Iterator[Block]:
    yield Heading(words.headline(outcome))
    sentence, differences = words.differences(outcome)
    yield Text(sentence)
    if differences:
        yield Code("\n".join(map(one_line, differences)))
    yield from map(Text, outcome.notes)
    for verdict, targets, metrics in (
        (Verdict.FAILED, "Targets missed", "Metrics that regressed"),
        (Verdict.UNDECIDED, "Targets undecided", "Metrics undecided"),
    ):
        yield from _shortened(_target_table(targets, lines(outcome, verdict)))
        yield from _shortened(_move_table(metrics, lines(outcome, verdict)))
    yield Text(words.advice(outcome))
    if _regressed(outcome):
        yield from (Text(ACCEPT), Code(update))
    if (met := _target_table("", lines(outcome, Verdict.PASSED))).rows:
        yield Folded("Targets met", [met])
    if hidden := [Table(caption, rows[0], rows[1:]) for caption, rows in words.hidden_tables(outcome)]:
        yield Folded(words.HIDDEN, hidden)
    yield Note(words.played(outcome))


def _shortened(table: Table) -> Iterator[Block]:
    if table.rows:
        yield Table(f"{table.caption}:", table.head, table.rows[:ROWS_UNFOLDED])
    if rest := table.rows[ROWS_UNFOLDED:]:
        yield Folded(f"{len(rest):,} more", [Table("", table.head, rest)])


def _target_table(caption: str, group: Sequence[Line]) -> Table:
    rows: list[list[str | Cell]] = []
    for line in group:
        if isinstance(finding := line.answer, Evidence):
            result = words.needs(finding) if line.verdict is Verdict.UNDECIDED else verdict_word(finding, line.verdict)
            name, is_ = finding.condition.metric.name, Cell(*evidence_texts(finding))
            rows.append([name, line.where, is_, limits_text(finding.condition), result])
    return Table(caption, ["metric", "with", "is", "target", "result"], rows)


def _move_table(caption: str, group: Sequence[Line]) -> Table:
    rows: list[list[str | Cell]] = []
    for line in group:
        if isinstance(move := line.answer, Move):
            was, now, moved, interval, tolerance = words.move_texts(move)
            result = words.needs(move) if line.verdict is Verdict.UNDECIDED else words.leap_text(move) or "regressed"
            rows.append([line.name, line.where, was, now, Cell(moved, interval), tolerance, result])
    return Table(caption, ["metric", "with", "was", "is", "change", "tolerance", "result"], rows)


def junit(outcome: Outcome) -> str:
    """A test case for each target and metric at each player count. What is undecided is skipped, or fails if strict."""
    cases = lines(outcome)
    failing = (Verdict.FAILED, Verdict.UNDECIDED) if outcome.strict else (Verdict.FAILED,)
    failures = sum(line.verdict in failing for line in cases)
    skipped = 0 if outcome.strict else outcome.count(Verdict.UNDECIDED)
    name = one_line(outcome.study.name)
    counts = {"tests": str(len(cases)), "failures": str(failures), "errors": "0", "skipped": str(skipped)}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": f"chronosim check {name}", **counts})
    sentence, differences = words.differences(outcome)
    for line in cases:
        case = ElementTree.SubElement(
            suite, "testcase", classname=one_line(f"{name}.{line.where}"), name=one_line(line.name)
        )
        message = one_line(f"{line.where}: {line.sentence}")
        if line.verdict in failing:
            failure = ElementTree.SubElement(case, "failure", message=message, type=line.verdict.value)
            failure.text = "\n".join(map(one_line, filter(None, [message, sentence, *differences])))
        elif line.verdict is Verdict.UNDECIDED:
            ElementTree.SubElement(case, "skipped", message=message)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
