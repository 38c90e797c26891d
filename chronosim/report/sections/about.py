"""The sections on where the tiles go, the games to watch, what was played, and how to read the figures."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from chronosim.metrics import distinct
from chronosim.report.escape import csv_text
from chronosim.report.figures.boards import boards
from chronosim.report.names import row_name
from chronosim.report.page import Attachment, Block, Code, Figure, Folded, Note, Section, Table, Text
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import replay_game
from chronosim.report.speaker import at_most
from chronosim.report.subject import Subject
from chronosim.report.wording import at, listed, quoted, stand_ins
from chronosim.rules import describe_differences, published
from chronosim.runs import Run

MOST_VARIANTS = 200
EXAMPLES = {"typical": "A typical game", "closest": "The closest game", "lopsided": "The most lopsided game"}


def boards_section(subject: Subject) -> Section:
    measures, blocks = subject.measures, list[Block]()
    use = {place: each.counts / max(1, measures.digest.games[place]) for place, each in measures.digest.places.items()}
    most = max(float(each.max()) for each in use.values()) or 1.0
    for number, label in enumerate(distinct(label for label, _ in use), 1):
        arm = measures.arms[label]
        panels = [boards(at(n), arm.rules, use[label, n] / most) for n in subject.players]
        caption = (
            f"With {row_name(subject, arm)}, on {arm.rules.map.name}: the tiles built or upgraded on Might and Faith, "
            "without their echoes, and the buildings populated or renovated on Reason. A larger square is a cell that "
            f"is used more often, and the largest is {most:.2f} times a game."
        )
        figure = Figure(f"boards-{number}", caption, panels, picture=True)
        blocks.append(Folded(f"The same with {row_name(subject, arm)}", [figure]) if blocks else figure)
    return Section("boards", "Where the tiles go", blocks)


def games_section(subject: Subject, run: Run) -> Section:
    blocks: list[Block] = []
    for kind, (_, game, ecus) in zip(EXAMPLES, subject.measures.digest.examples.picks(), strict=False):
        detail = f"(game {game}, {len(ecus)} players) ended {listed(ecus)} écus, by seat."
        blocks.append(Attachment(f"game-{kind}.html", EXAMPLES[kind], detail, replay_page(replay_game(run, game))))
    note = f"These are games of {row_name(subject, subject.main)}. To watch any other, such as game 0, type"
    replay = Code("chronosim replay . 0 --html game-0.html")
    return Section("games", "Games to watch", [*blocks, Note(f"{note} this in the run's folder:"), replay])


def facts_table(runs: Mapping[str, Run]) -> Table:
    """What some runs played, with a column for each under its name."""
    facts = list(map(_facts, runs.values()))
    rows = ([name, *(own[name] for own in facts)] for name in facts[0])
    return Table("", ["What", *runs], [row for row in rows if any(row[1:])])


def _facts(run: Run) -> dict[str, str]:
    study, manifest = run.study, run.manifest
    maps = distinct(arm.rules.map for arm in study.arms)
    changed = describe_differences(published(), replace(study.rules, map=published().map))  # maps have their own row
    more = f", and up to {manifest.games:,} where a question was still open" if manifest.games > study.games else ""
    asked = "" if manifest.records else f"; {study.games:,} asked for each variant and player count{more}"
    return {
        "Study": study.name,
        "Baseline": f"the published rules, but {'; '.join(changed)}" if changed else "the published rules",
        "Map": "; ".join(
            f"{each.name}, {len(each.rows)} by {len(each.rows[0])}"
            + (" (a stand-in for the published board)" if stand_ins([each]) else "")
            for each in maps
        ),
        "Strategies": "; ".join(" against ".join(distinct(table)) for table in study.tables),
        "Plugins": "; ".join(f"{file_name(each.path)} (SHA-256 {each.digest[:12]})" for each in study.plugins),
        "Players": listed(study.players),
        "Games": f"{run.whole_games:,} in all{asked}",
        "Seed": "" if manifest.records else f"{study.seed}; every variant plays the same deals",
        "Version": f"chronosim {manifest.version}",
    }


def played(run: Run) -> Iterator[Block]:
    """What one run played, and the command that repeats it. No command repeats the games of people."""
    study = run.study
    yield facts_table({"As played": run})
    if run.manifest.records:
        return
    if variants := study.variants[1:]:
        rows = [
            [variant.name, "; ".join(describe_differences(study.rules, variant.rules)) or "nothing"]
            for variant in variants[:MOST_VARIANTS]
        ]
        more = f"The first {MOST_VARIANTS}; run.json has all." if len(variants) > MOST_VARIANTS else ""
        table = Table(more, ["Variant", "What it changes"], rows)
        yield table if len(variants) <= 8 else Folded(f"The {len(variants):,} variants", [table])
    portable = replace(study, arguments=tuple(map(_portable, study.arguments)))
    where = "" if portable.arguments == study.arguments else ", in a folder that holds the files that it names"
    yield Text(f"This plays the same games again{where}:")
    yield Code(portable.command(budget=run.manifest.budget))


def reading_section(subject: Subject) -> Section:
    metrics = subject.measures.counted
    primary = [[each.name, each.definition, at_most(each, each.noticeable)] for each in metrics if each.primary]
    others = [[each.name, each.definition] for each in metrics if not each.primary]
    values, effects = (csv_text(frame.columns, frame.iter_rows()) for frame in subject.measures.tables())
    blocks: list[Block] = [
        Text(
            "Every figure comes from a limited number of deals, so luck moves it a little. The range beside a figure "
            "is its 95% interval. It covers the luck of the deal, and not another map or how people play."
        ),
        Text(
            f"Among many comparisons, some look real by luck. So a difference is called {quoted('clear')} only if it "
            "stands when all of them are allowed for. The chance that any clear difference in a main metric is false "
            "is at most 5%, and the same holds apart for the other metrics. An interval can thus miss 0 and not be "
            "clear."
        ),
        Text(
            "Where two varied rules don't affect each other, the effect of one is averaged over every value of the "
            "other, which makes use of all their games."
        ),
        Folded("The main metrics", [Table("", ["Metric", "Definition", "A difference worth noticing"], primary)]),
        Folded("The other metrics", [Table("", ["Metric", "Definition"], others)]),
        Attachment("metrics.csv", "metrics.csv", "has every value, with its interval.", values),
        Attachment("effects.csv", "effects.csv", "has each variant's differences from its baseline.", effects),
    ]
    return Section("reading", "Reading the figures", blocks)


def _portable(argument: str) -> str:
    """An argument with each absolute path cut to its file's name, since reports are shared."""
    if _is_absolute(argument):
        return file_name(argument)
    key, equals, values = argument.partition("=")
    parts = re.split(r"""([,"'])""", values)
    return key + equals + "".join(file_name(part) if _is_absolute(part.strip()) else part for part in parts)


def _is_absolute(text: str) -> bool:
    return PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()


def file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it takes either slash
