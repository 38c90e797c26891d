"""The sections on where the tiles go, the games to watch, what was played, and how to read the figures."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PureWindowsPath

from chronosim.metrics import distinct, grouped
from chronosim.report.escape import csv_text
from chronosim.report.figures.boards import boards
from chronosim.report.names import row_name
from chronosim.report.page import Attachment, Block, Code, Figure, Folded, Note, Table, Text, folded_table
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import replay_game
from chronosim.report.speaker import at_most
from chronosim.report.subject import Subject
from chronosim.report.wording import at, listed
from chronosim.rules import describe_differences, published
from chronosim.runs import Run

EXAMPLES = {"typical": "A typical game", "closest": "The closest game", "lopsided": "The most lopsided game"}
ROOT = r"(/|[A-Za-z]:[\\/]|\\\\)"  # how an absolute path begins, on any system


def tiles(subject: Subject) -> Iterator[Block]:
    digest = subject.measures.digest
    use = {place: each.counts / max(1, digest.games[place]) for place, each in digest.places.items()}
    most = max(each.max() for each in use.values()) or 1
    yield Text(
        "The tiles built or upgraded on Might and Faith, and the buildings populated or renovated on Reason. A larger "
        f"square is a cell that is used more often, and the largest is {most:.2f} times a game."
    )
    for number, arm in enumerate(distinct(digest.arms[label] for label, _ in use), 1):
        panels = [boards(at(n), arm.rules, use[arm.label, n] / most) for n in subject.players]
        caption = f"With {row_name(subject, arm)}, on {arm.rules.map.name}"
        figure = Figure(f"boards-{number}", f"{caption}.", panels)
        yield figure if number == 1 else Folded(caption, [figure])


def games(subject: Subject, run: Run) -> Iterator[Block]:
    ranked = sorted(subject.measures.digest.examples)
    for kind, place in {"typical": len(ranked) // 2, "closest": 0, "lopsided": -1}.items() if ranked else ():
        _, game, ecus = ranked[place]
        detail = f"(game {game}, {len(ecus)} players) ended {listed(ecus)} écus, by seat."
        yield Attachment(f"game-{kind}.html", EXAMPLES[kind], detail, replay_page(replay_game(run, game)))
    yield Note(f"These are games of {row_name(subject, subject.main)}. The command chronosim replay shows any other.")


def facts_table(runs: Mapping[str, Run]) -> Table:
    """What some runs played, with a column for each under its name."""
    facts = list(map(_facts, runs.values()))
    rows = ([name, *(own[name] for own in facts)] for name in facts[0])
    return Table("", ["What", *runs], [row for row in rows if any(row[1:])])


def _facts(run: Run) -> dict[str, str]:
    study, manifest = run.study, run.manifest
    maps = distinct(arm.rules.map for arm in study.arms)
    changed = describe_differences(published(), replace(study.rules, map=published().map))  # maps have their own row
    return {
        "Study": study.name,
        "Baseline": f"the published rules, but {'; '.join(changed)}" if changed else "the published rules",
        "Map": "; ".join(f"{each.name}, {len(each.rows)} by {len(each.rows[0])}" for each in maps),
        "Strategies": "; ".join(" against ".join(distinct(table)) for table in study.tables),
        "Plugins": "; ".join(f"{file_name(each.path)} (SHA-256 {each.digest[:12]})" for each in study.plugins),
        "Players": listed(study.players),
        "Games": f"{run.whole_games:,}",
        "Seed": "" if manifest.records else str(study.seed),
        "Version": f"chronosim {manifest.version}",
    }


def played(run: Run) -> Iterator[Block]:
    """What one run played, and the command that repeats it. No command repeats the games of people."""
    study = run.study
    yield facts_table({"As played": run})
    if run.manifest.records:
        return
    if rows := [[each.name, "; ".join(describe_differences(study.rules, each.rules))] for each in study.variants[1:]]:
        yield folded_table("The variants", ["Variant", "What it changes"], rows)
    portable = replace(study, arguments=tuple(map(_portable, study.arguments)))
    yield Text("This plays the same games again, in a folder that holds any files that it names:")
    yield Code(portable.command(budget=run.manifest.budget))


def reading(subject: Subject) -> Iterator[Block]:
    yield Text(
        "The range beside a figure is its 95% interval. It covers the luck of the deal, and not another map or how "
        "people play. Among many comparisons, some look real by luck, so a difference is called “clear” only if it "
        "stands when all of them are allowed for. The chance that any clear difference in a main metric is false is at "
        "most 5%, and the same holds apart for the other metrics. An interval can thus miss 0 and not be clear."
    )
    for primary, metrics in grouped(subject.measures.counted, lambda metric: metric.primary).items():
        rows = [[each.name, each.definition, at_most(each, each.noticeable)] for each in metrics]
        title = "The main metrics" if primary else "The other metrics"
        yield folded_table(title, ["Metric", "Definition", "A difference worth noticing"], rows)
    files = {"metrics.csv": "has every value.", "effects.csv": "has each variant's differences from its baseline."}
    for (name, detail), frame in zip(files.items(), subject.measures.tables(), strict=True):
        yield Attachment(name, name, detail, csv_text(frame.columns, frame.iter_rows()))


def _portable(argument: str) -> str:
    """An argument with each absolute path cut to its file's name, since reports are shared."""
    if re.match(ROOT, argument):
        return file_name(argument)
    return re.sub(rf"""(?<=[=,"'])\s*{ROOT}[^,"']*""", lambda path: file_name(path[0]), argument)


def file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it takes either slash
