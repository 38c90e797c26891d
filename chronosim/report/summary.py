"""A report in a few lines, for the terminal."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from chronosim.metrics import HEADLINE
from chronosim.report.escape import one_line
from chronosim.report.figures.canvas import label
from chronosim.report.findings import UNSURE
from chronosim.report.page import Finding
from chronosim.report.sections.cells import effect_cell, fair_cell, value_cell
from chronosim.report.sections.changes import most_moved
from chronosim.report.sections.tournament import ranked
from chronosim.report.subject import Subject
from chronosim.report.wording import at, columns
from chronosim.studies import Arm

WIDTH = 100
MOST_VARIANTS = 12
COLUMNS = (*HEADLINE, "win_seat_0")


def summary(subject: Subject, alerts: Sequence[str], findings: Sequence[Finding], folder: Path) -> str:
    rows = [_row(subject, subject.main, count, effects=False) for count in subject.players]
    shown = subject.main
    for arm in most_moved(subject, MOST_VARIANTS):
        if (baseline := subject.baseline_of(arm)) != shown:  # a difference means little without its own baseline
            rows.append(_row(subject, baseline, subject.focus, effects=False))
            shown = baseline
        rows.append(_row(subject, arm, subject.focus, effects=True))
    lines = [
        *map(one_line, alerts),
        *columns([["", "players", *(subject.metric(name).short for name in COLUMNS)], *rows]),
    ]
    if subject.compared:
        hidden = len(subject.compared) - MOST_VARIANTS
        more = f" The report has {hidden:,} more." if hidden > 0 else ""
        lines.append(f"Signed figures are differences, in percentage points for a share; * marks a clear one.{more}")
        if len(subject.players) > 1:
            lines.append(f"Differences are shown at {at(subject.focus)}; the report has every player count.")
    if len(set(subject.main.strategies)) > 1:
        lines += ["", *columns([["games won", *map(at, subject.players)], *_wins(subject)])]
    lines.append("")
    for finding in findings:
        text = one_line(f"{finding.headline} {finding.holds}")
        lines += textwrap.wrap(text, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
    if any(finding.tag == UNSURE for finding in findings):
        lines.append("The report says how many games would tell. `--resume --games N` plays only the rest.")
    text = "\n".join(lines).replace("\N{MINUS SIGN}", "-")
    return f"{text}\n\nThe report, with intervals and pictures: {folder / 'index.html'}"


def _wins(subject: Subject) -> list[list[str]]:
    return [
        [label(name, 36), *(fair_cell(subject, subject.main, count, f"win[{name}]").text for count in subject.players)]
        for name in ranked(subject, subject.main)
    ]


def _row(subject: Subject, arm: Arm, players: int, effects: bool) -> list[str]:
    measures = subject.measures
    cells = [
        effect_cell(subject.metric(name), measures.effect(arm, players, name))
        if effects
        else value_cell(subject.metric(name), measures.value(arm, players, name))
        for name in COLUMNS
    ]
    name = label(subject.name(arm), 36)
    if len(subject.baselines) > 1:
        name += f" ({label(arm.setting.label, 24)})"
    return [name, str(players), *(cell.text + ("*" if cell.strong else " ") for cell in cells)]
