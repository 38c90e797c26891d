"""A finished check in words: one list of blocks for the terminal and a pull request, and its rows again as JUnit."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

import chronosim
from chronosim.gate import Check, Drift, Gap, plugins_of
from chronosim.metrics import Evidence, Metric, amount, digits, distinct, number, scale
from chronosim.report.differences import other_plugins, other_table, said_once
from chronosim.report.escape import one_line
from chronosim.report.page import Block, Code, Folded, Heading, Note, Table, Text
from chronosim.report.render import block_markdown
from chronosim.report.summary import block_text
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, counted, few, listed, stand_ins
from chronosim.stats import FEWEST_DEALS, Verdict, early_looks, round_up

TITLE = "Balance check"
UNFOLDED = 6  # rows of each table, so that the failures and the verdict fit the last screen
MOST_NAMES = 12  # in a sentence about a gap
MOST_BYTES = 60_000  # of a summary: GitHub takes 65,536 characters in a comment
COLUMNS = ["what", "with", "it is", "it should be"]
RESULTS = {  # of a target, and of a metric
    Verdict.BEYOND: ("missed", "changed"),
    Verdict.OPEN: ("undecided", "undecided"),
    Verdict.WITHIN: ("met", "within tolerance"),
}
GAPS = {
    Gap.PLAYER: "Not compared, since chronosim has changed these players and not the game: {}.",
    Gap.TABLE: "Not compared, since the baseline lacks these tables: {}.",
    Gap.REDEFINED: "Not compared, since chronosim has corrected how these are measured: {}.",
    Gap.UNMATCHED: "Not compared, since only the baseline's games or only these have them: {}.",
    Gap.RULE: "These games never met {}, so the check says nothing about that.",
}

Command = Callable[..., str]  # the check as it was typed, given `games=` or `update=`, or `sets=False` to drop --set


class Row(NamedTuple):
    """One target or metric at one player count."""

    name: str  # of its test case
    verdict: Verdict
    cells: Sequence[str]  # under COLUMNS
    rank: tuple[bool, float] = (False, -math.inf)  # targets, primary metrics, and the others; the largest drifts first


def plan(check: Check) -> str:
    """What a check would do, for --dry-run."""
    lines = [f"Would ask {counted(sum(stage.questions for stage in check.stages), 'question')}."]
    for label, games in {stage.label: stage.games for stage in check.stages}.items():
        sizes = listed(f"{size:,}" for size in early_looks(games))
        lines.append(f"{label}: it would look after {sizes} games at each player count.")
    lines += [*_notes(check), *(f"Differs from the baseline: {line}" for line in differences(check))]
    return "\n".join(map(one_line, lines))


def terminal(check: Check, command: Command, brief: bool = False) -> str:
    """The details come first and the verdict last, where a log is read."""
    blocks = sorted(_blocks(check, command), key=lambda block: not isinstance(block, Folded))
    parts = ("\n".join(block_text(block)) for block in blocks if not (brief and isinstance(block, Folded)))
    return "\n\n".join([*parts, headline(check)])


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
    for column, (noun, kind) in enumerate([("Targets", Evidence), ("Metrics", Drift)]):
        counts = {RESULTS[each][column]: sum(isinstance(own, kind) for own in check.found(each)) for each in RESULTS}
        if tally := ", ".join(f"{count:,} {result}" for result, count in counts.items() if count):
            text += f" {noun}: {tally}."
    return text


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
    rows, differing = _rows(check), differences(check)
    failed, undecided = ([row.cells for row in rows if row.verdict is each] for each in (Verdict.BEYOND, Verdict.OPEN))
    yield Note(_played(check))
    # Once something has failed, what is undecided is only a detail.
    yield from _listing("The games are too few to decide these:", undecided, _table, 0 if failed else UNFOLDED)
    if undecided and not failed:
        yield from _how_to_decide(check, command)
    yield from _listing("What differs from the baseline:", differing, lambda lines: Code("\n".join(lines)))
    yield from _listing("These have missed their target, or changed by more than their tolerance:", failed, _table)
    if check.has_drifted and not differing:
        yield Text("The rules and the players are the baseline's, so look for a change in the code.")
    yield from map(Text, _notes(check))
    if check.has_drifted or check.gaps[Gap.RULE]:
        yield from (Text("If the change is meant, accept it and commit the baseline:"), Code(command(update=True)))
    elif check.has_gaps or check.gaps[Gap.REDEFINED]:
        yield Text("To compare everything again, update the baseline and commit it:")
        yield Code(command(update=True, sets=False))
    if met := [row.cells for row in rows if row.verdict is Verdict.WITHIN and row.name.startswith("target ")]:
        yield Folded("Targets that are met", [_table(met)])
    if bounds := _bounds_table(check):
        yield Folded("The largest change that each metric could have hidden", [bounds])


def _bounds_table(check: Check) -> Table | None:
    """The largest change that could have gone unseen, with a row for each metric and table."""
    sizes: dict[str, dict[int, str]] = {}
    for stage in check.stages:
        for drift in (each for each in stage.findings if isinstance(each, Drift)):
            metric, players, was, *_ = drift.guard
            size = _size(metric, drift.answer.bound) if drift.now or was else "not seen"
            row = sizes.setdefault(metric.name + _table_suffix(check, stage.label), {})
            row[players] = "changed" if drift.verdict is Verdict.BEYOND else size
    counts = check.study.players
    rows = [[name, *(row.get(players, "") for players in counts)] for name, row in sizes.items()]
    return Table("", ["metric", *map(at, counts)], rows) if rows else None


def _table(rows: Sequence[Sequence[str]]) -> Block:
    return Table("", COLUMNS, rows)


def _listing(
    caption: str, items: Sequence[Sequence[str]], show: Callable[..., Block], unfolded: int = UNFOLDED
) -> Iterator[Block]:
    """The first few items in view, and the others folded away."""
    first, rest = items[:unfolded], items[unfolded:]
    if first:
        yield from (Text(caption), show(first))
    if first and rest:
        yield Text(f"And {len(rest):,} more.")
    if rest:
        yield Folded(f"{caption} (continued)" if first else caption, [show(rest)])


def _played(check: Check) -> str:
    study, samples = check.study, [each for stage in check.stages for each in stage.samples.values()]
    players = listed(distinct(name for each in samples for name in each.table.strategies))
    return (
        f"{study.name}: {players} played {counted(sum(each.games for each in samples), 'game')} on seed {study.seed}. "
        f"The chance of a false alarm is at most {100 * check.gate.settings.error_rate:g}%. "
        f"{stand_ins([arm.rules.map for arm in study.arms])}"
    ).strip()


def _notes(check: Check) -> list[str]:
    """Sentences that say what is not checked, and why."""
    gaps = (
        sentence.format(few(sorted(check.gaps[gap]), MOST_NAMES)) for gap, sentence in GAPS.items() if check.gaps[gap]
    )
    return [*check.gate.targets.notes, *gaps]


def _how_to_decide(check: Check, command: Command) -> Iterator[Block]:
    undecided = [(stage, each) for stage in check.stages for each in stage.findings if each.verdict is Verdict.OPEN]
    growths = sorted(needed / stage.games for stage, each in undecided if (needed := each.answer.games_needed))
    if not growths:
        if any(0 < each.answer.estimate.deals < FEWEST_DEALS for _, each in undecided):
            yield Text(f"Raise the study's games. It takes {FEWEST_DEALS} deals to show even a large change.")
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
    rows = []
    for stage in check.stages:
        for each in stage.findings:
            asked = each.guard if isinstance(each, Drift) else each.condition
            title, name = asked.metric.title, asked.metric.name
            cells = [
                title if title.lower() == name else f"{title} ({name})",
                at(asked.players) + _table_suffix(check, stage.label),
            ]
            if isinstance(each, Drift):
                rank = not asked.metric.primary, -each.severity
                rows.append(Row(name, each.verdict, [*cells, *_drift_texts(each)], rank))
            else:
                cells += ["{} ({})".format(*evidence_texts(each)), limits_text(each.condition)]
                rows.append(Row(f"target {each.condition.target}: {name}", each.verdict, cells))
    return sorted(rows, key=lambda row: row.rank)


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
    name, differing = one_line(check.study.name), differences(check)[:UNFOLDED]
    sentence = "{} with {} is {}, and should be {}."
    cases = [(row.cells[1], row.name, row.verdict, sentence.format(*row.cells)) for row in _rows(check)]
    if check.has_gaps:
        cases.append(("check", "everything is compared", Verdict.OPEN, " ".join(_notes(check))))
    if check.verdict is Verdict.OPEN:  # a server would show nothing but skipped cases as green
        cases.append(("check", "something is decided", Verdict.BEYOND, headline(check)))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"chronosim check {name}")
    for where, title, verdict, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=one_line(f"{name}.{where}"), name=one_line(title))
        if verdict is Verdict.BEYOND or (verdict is Verdict.OPEN and check.strict):
            kind = "failed" if verdict is Verdict.BEYOND else "undecided"
            failure = ElementTree.SubElement(case, "failure", message=one_line(message), type=kind)
            failure.text = "\n".join([one_line(message), *differing])
        elif verdict is Verdict.OPEN:
            ElementTree.SubElement(case, "skipped", message=one_line(message))
    root.attrib = {"tests": str(len(cases)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= {**root.attrib, "skipped": str(len(suite.findall("*/skipped")))}  # Jenkins allows that only here
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
