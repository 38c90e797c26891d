"""A finished check for the terminal, for a pull request (Markdown) and for a CI server (JUnit)."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from chronosim.gate import Baseline, Gate, Move, Outcome
from chronosim.metrics import Evidence
from chronosim.report.check import words
from chronosim.report.check.words import Line, lines
from chronosim.report.escape import one_line
from chronosim.report.page import Block, Cell, Code, Folded, Heading, Note, Table, Text
from chronosim.report.render import block_markdown
from chronosim.report.targets import evidence_texts, limits_text, verdict_word
from chronosim.report.wording import columns, counted, listed
from chronosim.stats import Verdict, early_looks

ON_SCREEN = 6  # lines of each kind
ROWS_UNFOLDED = 12
ROWS_FOLDED = 100
MOST_BYTES = 60_000  # of a summary: GitHub takes 65,536 characters in a comment, and 1 MiB on a job's page
ACCEPT = "If the change is meant, accept it and commit the baseline:"


def plan(gate: Gate, baseline: Baseline | None) -> str:
    """What a check would do, for --dry-run."""
    study = gate.study
    metrics = sum(len(gate.guarded(each.table, players)) for each in gate.tables for players in study.players)
    targets = sum(map(len, gate.targets.conditions.values()))
    sizes = listed(f"{size:,}" for size in early_looks(study.games))
    return "\n".join(
        [
            f"Would check {counted(targets, 'target')} and {counted(metrics, 'metric')}, counting each variant and "
            f"player count, and look after {sizes} games of each.",
            *(f"{each.table.label} plays at most {each.games:,}." for each in gate.tables if each.further),
            *gate.targets.notes,
            *(f"Differs from the baseline: {line}" for line in gate.differences(baseline)),
        ]
    )


def terminal(outcome: Outcome, update: str, tables: bool = True) -> str:
    """The failures and the verdict come last, and fit a screen. `update` is the command that accepts a change."""
    failed, undecided, passed = (lines(outcome, each) for each in (Verdict.BEYOND, Verdict.OPEN, Verdict.WITHIN))
    paragraphs: list[list[str]] = []
    if tables:
        paragraphs += [[caption, *columns(rows)] for caption, rows in words.hidden_tables(outcome)]
        paragraphs.append(_listing("Targets met:", [line for line in passed if isinstance(line.answer, Evidence)]))
        paragraphs.append(_listing("Further undecided:", undecided[ON_SCREEN:]))
        paragraphs.append(_listing("Further failures:", failed[ON_SCREEN:]))
    rest = "listed above" if tables else "which are listed without --no-report"
    paragraphs.append([*_listing("Undecided:", undecided, ON_SCREEN, rest), words.advice(outcome)])
    paragraphs.append(_listing("Failed:", failed, ON_SCREEN, rest))
    sentence, differences = words.differences(outcome)
    if len(differences) > ON_SCREEN:
        paragraphs.insert(-2, ["Further differences:", *(f"  {line}" for line in differences[ON_SCREEN - 1 :])])
        differences = [*differences[: ON_SCREEN - 1], f"and {len(differences) - ON_SCREEN + 1:,} more, listed above"]
    paragraphs.insert(-2, outcome.notes)
    accept = [ACCEPT, f"  {update}"] if words.regressed(outcome) or outcome.idle else []
    paragraphs.append([sentence, *(f"  {line}" for line in differences), words.idle(outcome), *accept])
    paragraphs.append([words.maps(outcome), words.played(outcome), words.headline(outcome)])
    return "\n\n".join(filter(None, ("\n".join(map(one_line, filter(None, each))) for each in paragraphs)))


def _listing(title: str, group: Sequence[Line], most: int | None = None, rest: str = "") -> list[str]:
    shown = [f"  {line.where}: {line.sentence}" for line in group[:most]]
    more = [f"  and {len(group) - len(shown):,} more, {rest}"] * (len(shown) < len(group))
    return [title, *shown, *more] if group else []


def summary(outcome: Outcome, update: str) -> str:
    """Blocks that would make it too long to show are left out, the folded ones first."""
    blocks = list(_blocks(outcome, update))
    texts, room = [block_markdown(block) for block in blocks], MOST_BYTES
    left_out = False
    for place in sorted(range(len(blocks)), key=lambda place: isinstance(blocks[place], Folded)):
        if (size := len(texts[place].encode(errors="replace")) + 2) > room:
            texts[place], left_out = "", True
        else:
            room -= size
    texts += [block_markdown(Note("Some tables are too long for this summary. The check's log has them."))] * left_out
    return "\n\n".join(filter(None, texts)) + "\n"


def _blocks(outcome: Outcome, update: str) -> Iterator[Block]:
    yield Heading(words.headline(outcome))
    sentence, differences = words.differences(outcome)
    yield Text(sentence)
    if differences:
        more = [f"and {len(differences) - ROWS_FOLDED:,} more"] * (len(differences) > ROWS_FOLDED)
        yield Code("\n".join([*map(one_line, differences[:ROWS_FOLDED]), *more]))
    yield from map(Text, [words.idle(outcome), *outcome.notes])
    for verdict, targets, metrics in (
        (Verdict.BEYOND, "Targets missed", "Metrics that regressed"),
        (Verdict.OPEN, "Targets undecided", "Metrics undecided"),
    ):
        yield from _shortened(_target_table(targets, lines(outcome, verdict)))
        yield from _shortened(_move_table(metrics, lines(outcome, verdict)))
    yield Text(words.advice(outcome))
    if words.regressed(outcome) or outcome.idle:
        yield from (Text(ACCEPT), Code(update))
    if (met := _target_table("", lines(outcome, Verdict.WITHIN))).rows:
        yield Folded("Targets met", [met])
    if hidden := [Table(caption, rows[0], rows[1:]) for caption, rows in words.hidden_tables(outcome)]:
        yield Folded(words.HIDDEN, hidden)
    yield Note(f"{words.maps(outcome)} {words.played(outcome)}".strip())


def _shortened(table: Table) -> Iterator[Block]:
    if table.rows:
        yield Table(f"{table.caption}:", table.head, table.rows[:ROWS_UNFOLDED])
    if rest := table.rows[ROWS_UNFOLDED:]:
        caption = f"The first {ROWS_FOLDED}; the check's log has all." * (len(rest) > ROWS_FOLDED)
        yield Folded(f"{len(rest):,} more", [Table(caption, table.head, rest[:ROWS_FOLDED])])


def _target_table(caption: str, group: Sequence[Line]) -> Table:
    rows: list[list[str | Cell]] = []
    for line in group:
        if isinstance(finding := line.answer, Evidence):
            result = words.needs(finding) if line.verdict is Verdict.OPEN else verdict_word(finding)
            name, is_ = finding.condition.metric.name, Cell(*evidence_texts(finding))
            rows.append([name, line.where, is_, limits_text(finding.condition), result])
    return Table(caption, ["metric", "with", "is", "target", "result"], rows)


def _move_table(caption: str, group: Sequence[Line]) -> Table:
    rows: list[list[str | Cell]] = []
    for line in group:
        if isinstance(move := line.answer, Move):
            was, now, moved, interval, tolerance = words.move_texts(move)
            result = words.needs(move) if line.verdict is Verdict.OPEN else words.leap_text(move) or "regressed"
            rows.append([line.name, line.where, was, now, Cell(moved, interval), tolerance, result])
    return Table(caption, ["metric", "with", "was", "is", "change", "tolerance", "result"], rows)


def junit(outcome: Outcome) -> str:
    """A test case for each target and metric at each player count. What is undecided is skipped, or fails if strict."""
    name = one_line(outcome.study.name)
    cases = [(line.where, line.name, line.verdict, f"{line.where}: {line.sentence}") for line in lines(outcome)]
    cases += [("rules", key, Verdict.OPEN, words.idle(outcome)) for key in outcome.idle]
    cases += [(label, "is in the baseline", Verdict.OPEN, "The baseline lacks it.") for label in outcome.unchecked]
    if outcome.verdict is Verdict.OPEN:  # a server would show nothing but skipped cases as green
        cases.append(("check", "something is decided", Verdict.BEYOND, words.headline(outcome)))
    failing = (Verdict.BEYOND, Verdict.OPEN) if outcome.strict else (Verdict.BEYOND,)
    failures = sum(verdict in failing for _, _, verdict, _ in cases)
    skipped = sum(verdict is not Verdict.WITHIN for _, _, verdict, _ in cases) - failures
    counts = {"tests": str(len(cases)), "failures": str(failures), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)  # the schema of Jenkins' xUnit allows no `skipped` here
    suite = ElementTree.SubElement(root, "testsuite", counts, name=f"chronosim check {name}", skipped=str(skipped))
    sentence, differences = words.differences(outcome)
    for where, title, verdict, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(f"{name}.{where}"), name=one_line(title))
        if verdict in failing:
            failure = ElementTree.SubElement(case, "failure", message=one_line(message), type=verdict.value)
            failure.text = "\n".join(map(one_line, filter(None, [message, sentence, *differences[:ROWS_UNFOLDED]])))
        elif verdict is Verdict.OPEN:
            ElementTree.SubElement(case, "skipped", message=one_line(message))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
