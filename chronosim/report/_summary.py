"""A report in a few lines, for the terminal."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from chronosim.report._canvas import label
from chronosim.report._cells import effect_cell, value_cell
from chronosim.report._escape import one_line
from chronosim.report._page import Finding
from chronosim.report._subject import HEADLINE, Subject
from chronosim.runs._study import Arm

WIDTH = 100
MOST_VARIANTS = 12
COLUMNS = dict(zip(HEADLINE, ("on forest", "on mountain", "surcharge", "écus", "margin", "conflict"), strict=True))
COLUMNS["win_seat_0"] = "seat 0 wins"


def summary(subject: Subject, alerts: Sequence[str], findings: Sequence[Finding], folder: Path) -> str:
    rows = [_row(subject, subject.main, count, effects=False) for count in subject.players]
    lines = [*map(one_line, alerts), *_table(["", "players", *COLUMNS.values()], rows + _variants(subject)), ""]
    if subject.compared:
        hidden = len(subject.compared) - MOST_VARIANTS
        more = f" {hidden:,} more are in the report." if hidden > 0 else ""
        lines.insert(
            -1, f"Variants are differences at {subject.focus} players; * is one that chance can't explain.{more}"
        )
    for finding in findings:
        text = one_line(f"{finding.headline} {finding.holds}")
        lines += textwrap.wrap(text, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
    text = "\n".join(lines).replace("\N{MINUS SIGN}", "-")
    return f"{text}\n\nThe report, with intervals and pictures: {folder / 'index.html'}"


def _variants(subject: Subject) -> list[list[str]]:
    return [_row(subject, arm, subject.focus, effects=True) for arm in subject.compared[:MOST_VARIANTS]]


def _row(subject: Subject, arm: Arm, players: int, effects: bool) -> list[str]:
    measures = subject.measures
    cells = [
        effect_cell(subject.metric(name), measures.effect(arm, players, name))
        if effects
        else value_cell(subject.metric(name), measures.value(arm, players, name))
        for name in COLUMNS
    ]
    name = label(subject.name(arm, setting=True), 36)
    return [name, str(players), *(cell.text + ("*" if cell.strong else " ") for cell in cells)]


def _table(head: list[str], rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()
        for name, *figures in (head, *rows)
    ]
