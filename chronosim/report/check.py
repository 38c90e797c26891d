"""A finished check in words: one list of blocks for the terminal and a pull request, and its rows again as JUnit."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from chronosim.gate import Baseline, Gate, Move, Outcome, Plan, Stage
from chronosim.metrics import Evidence, Metric, amount, change, digits, number, scale
from chronosim.report.escape import one_line
from chronosim.report.page import Block, Cell, Code, Folded, Heading, Note, Table, Text
from chronosim.report.render import block_markdown
from chronosim.report.summary import block_text
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, counted, few, listed, stand_ins
from chronosim.stats import FEWEST_DEALS, Leap, Verdict, early_looks, round_up

TITLE = "Balance check"
UNFOLDED = 6  # rows of each table, so that the failures and the verdict fit the last screen
MOST_BYTES = 60_000  # of a summary: GitHub takes 65,536 characters in a comment
TARGET_HEAD = ["target", "with", "it is", "it should be"]
MOVE_HEAD = ["metric", "with", "it was", "it is", "change", "tolerance"]
CAPTIONS = {
    (Evidence, Verdict.BEYOND): "These targets are missed",
    (Move, Verdict.BEYOND): "These have changed by more than their tolerance",
    (Evidence, Verdict.OPEN): "The games are too few to tell whether these targets are met",
    (Move, Verdict.OPEN): "The games are too few to tell whether these have changed",
}
LEAPS = {  # downwards, and upwards
    Leap.FOURFOLD: ("four times rarer", "four times commoner"),
    Leap.ONE_SIDED: ("all but stopped", "started to happen"),
}

Command = Callable[..., str]  # the check as it was typed, given `games=` or `update=`, or `sets=False` to drop --set


class Row(NamedTuple):
    """One target or metric at one player count. Its cells go under TARGET_HEAD or MOVE_HEAD."""

    name: str
    where: str
    finding: Evidence | Move
    cells: list[str | Cell]


def plan(planned: Plan) -> str:
    """What a check would do, for --dry-run."""
    targets = sum(len(stage.conditions) for stage in planned.stages)
    metrics = sum(len(stage.guards) for stage in planned.stages)
    blocks: list[Block] = [Text(f"Would check {counted(targets, 'target')} and {counted(metrics, 'metric')}.")]
    for label, games in {stage.table.label: stage.games for stage in planned.stages}.items():
        sizes = listed(f"{size:,}" for size in early_looks(games))
        blocks.append(Text(f"{label}: it would look after {sizes} games at each player count."))
    return "\n".join(
        line for block in (*blocks, *_notes(planned), *_differences(planned)) for line in block_text(block)
    )


def baseline_games(gate: Gate) -> str:
    players = listed(dict.fromkeys(name for each in gate.tables for name in each.table.strategies))
    return f"{gate.baseline_games:,} games of {players}"


def updated(gate: Gate, baseline: Baseline, path: Path) -> str:
    text = f"Wrote {path}, from {baseline_games(gate)}. Commit it beside the study."
    played = {(each.table.label, players) for each in gate.tables for players in gate.study.players}
    if kept := [f"{label} at {at(players)}" for label, players in baseline.records if (label, players) not in played]:
        text += f"\nIt keeps the old figures of {few(kept)}. To drop them, delete the file before an update."
    return text


def terminal(outcome: Outcome, command: Command, brief: bool = False) -> str:
    """The details come first and the verdict last, where a log is read."""
    blocks = list(_blocks(outcome, command))
    folded = [block for block in blocks if isinstance(block, Folded) and not brief]
    parts = (block_text(block) for block in (*folded, *(each for each in blocks if not isinstance(each, Folded))))
    return "\n\n".join([*("\n".join(lines) for lines in parts if lines), headline(outcome)])


def summary(outcome: Outcome, command: Command) -> str:
    """Markdown for a pull request. A folded table that would make it too long to show is left out."""
    blocks = [Heading(headline(outcome)), *_blocks(outcome, command)]
    texts = list(map(block_markdown, blocks))
    while sum(len(text.encode(errors="replace")) + 2 for text in texts) > MOST_BYTES:
        longest = max(range(len(texts)), key=lambda place: len(texts[place]))
        texts[longest] = block_markdown(Note("A table is too long for this summary. The check's log has it."))
    return "\n\n".join(filter(None, texts)) + "\n"


def headline(outcome: Outcome) -> str:
    if outcome.verdict is Verdict.OPEN:
        return f"{TITLE} decided nothing, so it has not passed."
    if outcome.verdict is Verdict.WITHIN:
        sentences = [f"{TITLE} passed." if outcome.whole else f"{TITLE} passed in part."]
    else:
        sentences = [f"{TITLE} FAILED." if outcome.count(Verdict.BEYOND) else f"{TITLE} FAILED under --strict."]
    for noun, findings, words in (
        ("Targets", outcome.evidence, ("missed", "undecided", "met")),
        ("Metrics", outcome.moves, ("changed", "undecided", "within tolerance")),
    ):
        verdicts = [each.verdict for each in findings]
        counts = zip(map(verdicts.count, (Verdict.BEYOND, Verdict.OPEN, Verdict.WITHIN)), words, strict=True)
        if tally := ", ".join(f"{count:,} {word}" for count, word in counts if count):
            sentences.append(f"{noun}: {tally}.")
    return " ".join(sentences)


def _blocks(outcome: Outcome, command: Command) -> Iterator[Block]:
    planned, rows = outcome.plan, _rows(outcome)
    moved = any(move.verdict is Verdict.BEYOND for move in outcome.moves)
    yield Note(_played(planned))
    yield from _notes(planned)
    if outcome.count(Verdict.BEYOND):  # then what is undecided is only a detail
        yield from _tables(rows, Verdict.OPEN, unfolded=0)
    else:
        yield from (*_tables(rows, Verdict.OPEN), *_how_to_decide(outcome, command))
    yield from _differences(planned)
    yield from _tables(rows, Verdict.BEYOND)
    if moved and not planned.differences:
        yield Text("The rules and the players are the baseline's, so look for a change in the code.")
    if outcome.idle:
        yield Text(_never_met(outcome.idle))
    if moved or outcome.idle:
        yield from (Text("If the change is meant, accept it and commit the baseline:"), Code(command(update=True)))
    elif planned.changed_players or planned.missing_tables or planned.redefined_metrics:
        yield Text("To compare everything again, update the baseline and commit it:")
        yield Code(command(update=True, sets=False))
    if met := [
        row.cells for row in rows if isinstance(row.finding, Evidence) and row.finding.verdict is Verdict.WITHIN
    ]:
        yield Folded("Targets that are met", [Table("", TARGET_HEAD, met)])
    if outcome.moves:
        yield Folded("The largest change that each metric could have hidden", list(_hidden(planned)))


def _played(planned: Plan) -> str:
    study, games = planned.study, sum(each.games for stage in planned.stages for each in stage.samples.values())
    players = listed(dict.fromkeys(name for stage in planned.stages for name in stage.table.strategies))
    return (
        f"{study.name}: {players} played {counted(games, 'game')} on seed {study.seed}. The chance of a false alarm "
        f"is at most {100 * planned.error_rate:g}%. {stand_ins([arm.rules.map for arm in study.arms])}"
    ).strip()


def _notes(planned: Plan) -> Iterator[Text]:
    """On what is not checked, and why."""
    yield from map(Text, planned.notes)
    for sentence, names in (
        ("Not compared, since chronosim has changed these players and not the game: {}.", planned.changed_players),
        ("Not compared, since the baseline lacks these tables: {}.", planned.missing_tables),
        ("Not compared, since chronosim has corrected how these are measured: {}.", planned.redefined_metrics),
        ("Not compared, since only the baseline's games or only these have them: {}.", planned.unmatched_metrics),
    ):
        if names:
            yield Text(sentence.format(few(sorted(names))))


def _differences(planned: Plan) -> Iterator[Block]:
    if lines := list(map(one_line, planned.differences)):
        yield from (Text("What differs from the baseline:"), Code("\n".join(lines[:UNFOLDED])))
    if rest := lines[UNFOLDED:]:
        yield Text(f"And {len(rest):,} more.")
        yield Folded("Further differences", [Code("\n".join(rest))])


def _never_met(keys: Sequence[str]) -> str:
    return f"These games never met {listed(keys)}, so the check says nothing about {'them' if keys[1:] else 'it'}."


def _tables(rows: Sequence[Row], verdict: Verdict, unfolded: int = UNFOLDED) -> Iterator[Block]:
    for kind, head in ((Evidence, TARGET_HEAD), (Move, MOVE_HEAD)):
        cells = [row.cells for row in rows if isinstance(row.finding, kind) and row.finding.verdict is verdict]
        caption, first, rest = CAPTIONS[kind, verdict], cells[:unfolded], cells[unfolded:]
        if first:
            yield Table(f"{caption}:", head, first)
        if first and rest:
            yield Text(f"And {len(rest):,} more.")
        if rest:
            yield Folded(f"{caption}, continued" if first else caption, [Table("", head, rest)])


def _how_to_decide(outcome: Outcome, command: Command) -> Iterator[Block]:
    planned, study = outcome.plan, outcome.plan.study
    undecided = [(stage, each) for stage in planned.stages for each in stage.findings if each.verdict is Verdict.OPEN]
    growths = sorted(needed / stage.games for stage, each in undecided if (needed := each.answer.games_needed))
    if not growths:
        if any(0 < each.answer.estimate.deals < FEWEST_DEALS for _, each in undecided):
            yield Text(f"Raise the study's games. It takes {FEWEST_DEALS} deals to show even a large change.")
        return
    growth = growths[len(growths) * 9 // 10]  # a few that sit on a limit would take any number
    games = round_up(study.games * growth)
    them = "most of them" if undecided[1:] else "it"
    yield Text(f"About {games:,} games should decide {them}, and take up to {growth:.0f} times as long:")
    record = planned.baseline and planned.baseline.records.get((study.arms[0].label, study.players[0]))
    outgrown = record and games > record.games / 2 and any(isinstance(each, Move) for _, each in undecided)
    larger_baseline = [command(games=games, update=True, sets=False)] if outgrown else []
    yield Code("\n".join([*larger_baseline, command(games=games)]))
    if outgrown:
        yield Text("The first command plays a larger baseline, so run it on the rules that you want to compare with.")


def _rows(outcome: Outcome) -> list[Row]:
    """Targets first, then the primary metrics, then the others; those furthest past their tolerance first."""
    targets, moves = [], []
    for stage in outcome.plan.stages:
        for each in stage.evidence:
            condition, where = each.condition, _where(outcome.plan, stage, each.condition.players)
            cells: list[str | Cell] = [_name(condition.metric), where, Cell("{} ({})".format(*evidence_texts(each)))]
            name = f"target {condition.target}: {condition.metric.name}"
            targets.append(Row(name, where, each, [*cells, Cell(limits_text(condition))]))
        for move in stage.moves:
            metric, where = move.guard.metric, _where(outcome.plan, stage, move.guard.players)
            row = Row(metric.name, where, move, [_name(metric), where, *_move_cells(move)])
            moves.append(((not metric.primary, -move.severity), row))
    return [*targets, *(row for _, row in sorted(moves, key=lambda entry: entry[0]))]


def _name(metric: Metric) -> str:
    """A metric in words, with the name that a study's file knows it by."""
    return metric.title if metric.title.lower() == metric.name else f"{metric.title} ({metric.name})"


def _where(planned: Plan, stage: Stage, players: int) -> str:
    alone = [arm.label for arm in planned.study.arms] == [stage.table.label]
    return at(players) if alone else f"{at(players)}, {stage.table.label.removeprefix('baseline with ')}"


def _move_cells(move: Move) -> list[Cell]:
    metric, moved, (low, high) = move.guard.metric, move.answer.estimate.value, move.answer.ends
    places = digits(metric, (high - low) / 4)
    was, now = (Cell(amount(metric, each.value, places) if each else "not seen") for each in (move.guard.was, move.now))
    ends = " to ".join(number(metric, end, places, signed=True) for end in (low, high))
    size = Cell("unknown") if math.isinf(high - low) else Cell(f"{change(metric, moved, places)} ({ends})")
    if move.leap and not move.answer.clear:
        size = Cell(LEAPS[move.leap][moved > 0])
    return [was, now, size, Cell(_size(metric, move.guard.tolerance))]


def _size(metric: Metric, size: float) -> str:
    """A size to two digits; a share's is in points."""
    text = f"{float(f'{size * scale(metric):.2g}'):g}"
    return "any" if math.isinf(size) else f"{text} points" if metric.share else text


def _hidden(planned: Plan) -> Iterator[Table]:
    """For each table of players, a row for each metric and a column for each player count."""
    tables: dict[str, dict[str, dict[int, str]]] = {}
    for stage in planned.stages:
        for move in sorted(stage.moves, key=lambda move: not move.guard.metric.primary):
            guard = move.guard
            text = _size(guard.metric, move.answer.bound) if move.now or guard.was else "not seen"
            row = tables.setdefault(stage.table.label, {}).setdefault(guard.metric.name, {})
            row[guard.players] = "changed" if move.verdict is Verdict.BEYOND else text
    counts = planned.study.players
    for label, rows in tables.items():
        cells: list[list[str | Cell]] = [[name, *(Cell(row.get(n, "")) for n in counts)] for name, row in rows.items()]
        yield Table(f"{label}:" if len(tables) > 1 else "", ["metric", *map(at, counts)], cells)


def junit(outcome: Outcome) -> str:
    """A test case for each target and metric at each player count. What is undecided is skipped, or fails if strict."""
    planned, name = outcome.plan, one_line(outcome.plan.study.name)
    cases = [(row.where, row.name, row.finding.verdict, _sentence(row)) for row in _rows(outcome)]
    cases += [("rules", key, Verdict.OPEN, _never_met([key])) for key in outcome.idle]
    for each in sorted(planned.missing_tables | planned.changed_players):
        cases.append((each, "is in the baseline", Verdict.OPEN, "Update the baseline to compare it."))
    if outcome.verdict is Verdict.OPEN:  # a server would show nothing but skipped cases as green
        cases.append(("check", "something is decided", Verdict.BEYOND, headline(outcome)))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"chronosim check {name}")
    for where, title, verdict, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(f"{name}.{where}"), name=one_line(title))
        if verdict is Verdict.BEYOND or (verdict is Verdict.OPEN and outcome.strict):
            kind = "failed" if verdict is Verdict.BEYOND else "undecided"
            failure = ElementTree.SubElement(case, "failure", message=one_line(message), type=kind)
            failure.text = "\n".join(map(one_line, [message, *planned.differences[:UNFOLDED]]))
        elif verdict is Verdict.OPEN:
            ElementTree.SubElement(case, "skipped", message=one_line(message))
    root.attrib = {"tests": str(len(cases)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= {**root.attrib, "skipped": str(len(suite.findall("*/skipped")))}  # Jenkins allows that only here
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _sentence(row: Row) -> str:
    """`Final écus (ecus) with 4 players: it was 40.1, it is 45.3, change +5.2 écus, tolerance 3`."""
    head = TARGET_HEAD if isinstance(row.finding, Evidence) else MOVE_HEAD
    figures = (f"{word} {cell.text}" for word, cell in zip(head, row.cells, strict=True) if isinstance(cell, Cell))
    return f"{row.cells[0]} with {row.where}: {', '.join(figures)}"
