"""Puts a report together: its first screen, its sections, its two CSV files and its summary for the terminal."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chronosim.metrics import Key
from chronosim.report.escape import write_csv
from chronosim.report.figures.canvas import drawing
from chronosim.report.figures.charts import Dot, dots, drawn, limits
from chronosim.report.figures.effects import axis_name
from chronosim.report.findings import UNSURE, Claim, about_changes, about_counts, about_seats, about_strategies
from chronosim.report.page import Alert, Block, Figure, Findings, Heading, Note, Page, Panel, Section
from chronosim.report.render import write_page
from chronosim.report.sections.about import games_section, reading_section
from chronosim.report.sections.changes import about_others, changes_section, holding_section
from chronosim.report.sections.play import play_sections, seats_figure
from chronosim.report.sections.terrain import about_surcharges, terrain_section
from chronosim.report.sections.tournament import about_order, tournament_section, wins_figure
from chronosim.report.subject import Subject
from chronosim.report.summary import summary
from chronosim.report.wording import listed, word
from chronosim.runs import Run

MOST_PANELS = 4
_OWN_FIGURE = re.compile(
    r"(varied-.*|effect-.*|effects|overview|where-tiles-go.*|crowding|seats|strategies|styles)\.svg"
)


def publish(
    subject: Subject, title: str, subtitle: str, alerts: Sequence[str], played: Sequence[Block], run: Run, folder: Path
) -> str:
    """Write a report's files, and return its summary. The games that it links are those of `run`."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("figures/*.svg"):
        if _OWN_FIGURE.fullmatch(stale.name):
            stale.unlink()
    _write_tables(subject, folder)
    changes = about_changes(subject)
    if not any(claim.key for claim in changes):
        changes = [*about_others(subject), *changes]
    standing = [*about_strategies(subject), *about_order(subject), *about_seats(subject)]
    if _about_terrain(subject):
        standing = [*about_surcharges(subject), *standing]
        standing += [*about_counts(subject, "crowding"), *about_counts(subject, "conflict")]
    with drawing():
        sections = [
            Section("findings", "Findings", [*map(Alert, alerts), *_first_screen(subject, changes, standing)]),
            *holding_section(subject, [*changes, *standing]),
            *changes_section(subject),
            *tournament_section(subject),
            *terrain_section(subject),
            *play_sections(subject),
            *games_section(subject, run, folder),
            Section("played", "What was played", played),
            *reading_section(subject),
        ]
    write_page(Page(title, subtitle, sections), folder)
    return summary(subject, alerts, [claim.finding for claim in (*changes, *standing)], folder)


def _about_terrain(subject: Subject) -> bool:
    """Whether the crowding of the board belongs on the first screen: not when the study asks something else."""
    if not subject.compared:
        return len(set(subject.main.strategies)) == 1
    return any(key.startswith(("surcharge.", "map")) for arm in subject.compared for key in arm.variant.changes)


def _first_screen(subject: Subject, changes: Sequence[Claim], standing: Sequence[Claim]) -> Iterator[Block]:
    keys = [claim.key for claim in changes if claim.key][:MOST_PANELS]
    yield Findings([claim.finding for claim in changes or standing])
    if keys:
        yield Figure("overview", "", [_before_and_after(subject, key) for key in keys])
    elif not changes:
        yield (wins_figure if len(set(subject.main.strategies)) > 1 else seats_figure)(subject, "overview")
    if changes and standing:
        yield Heading(f"Under {subject.scope}")
        yield Findings([claim.finding for claim in standing])
    strategies = dict.fromkeys(name for arm in subject.measures.arms.values() for name in arm.strategies)
    unsure = any(claim.finding.tag == UNSURE for claim in (*changes, *standing))
    needed = "Games needed are for each variant and player count: --resume --games N plays the rest. " * unsure
    yield Note(
        f"Ranges in brackets are 95% intervals. {needed}The players are programs ({listed(strategies)}), and people "
        "may play otherwise: take a finding as something to try at the table."
    )


def _before_and_after(subject: Subject, key: Key) -> Panel:
    arm, metric = subject.measures.arms[key.label], subject.metric(key.metric)
    before, after = (
        drawn(metric, subject.measures.value(each, key.players, key.metric)) for each in (subject.baseline_of(arm), arm)
    )
    changes = subject.changes(arm, key.players)
    name = ", ".join(f"{axis_name(rule)} {word(value)}" for rule, value in changes.items()) or subject.name(arm)
    rows = [Dot(subject.name(subject.baseline_of(arm)), before, filled=False), Dot(name, after)]
    where = f", {arm.setting.label}" if len(subject.baselines) > 1 else ""
    reach = (0, limits([before, after], 0)[1])
    return dots(metric.title, rows, reach, f"{key.players} players{where}", percent=metric.share, bars=True)


def _write_tables(subject: Subject, folder: Path) -> None:
    measures = subject.measures
    write_csv(
        folder / "metrics.csv",
        ("variant", "players", "metric", "value", "low", "high", "games"),
        (
            (label, players, name, each.value, each.low, each.high, measures.digest.games[label, players])
            for (label, players), values in measures.values.items()
            for name, each in values.items()
        ),
    )
    write_csv(
        folder / "effects.csv",
        ("variant", "players", "metric", "difference", "low", "high", "significant"),
        (
            (label, players, name, each.estimate.value, each.estimate.low, each.estimate.high, each.significant)
            for (label, players), values in measures.values.items()
            for name in values
            if (each := measures.comparisons.get(Key("effect", label, players, name)))
        ),
    )
