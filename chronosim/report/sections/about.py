"""The sections on what was played, on the games to watch, and on how to read the figures."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from chronosim.report.answer.standing import at_most
from chronosim.report.escape import csv_text
from chronosim.report.page import Attachment, Block, Code, Folded, Note, Section, Table, Text
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import replay_game
from chronosim.report.subject import Subject
from chronosim.report.tables import tables
from chronosim.report.wording import listed, quoted, stand_ins
from chronosim.rules import describe_differences, published
from chronosim.runs import Run

MOST_VARIANTS = 200
EXAMPLES = {"typical": "A typical game", "closest": "The closest game", "lopsided": "The most lopsided game"}


def games_section(subject: Subject, run: Run) -> Iterator[Section]:
    games = [
        Attachment(
            f"game-{kind}.html",
            EXAMPLES[kind],
            f"(game {game.game}, {len(game.ecus)} players) ended {listed(game.ecus)} écus, by seat.",
            replay_page(replay_game(run, game.game)),
        )
        for kind, game in subject.measures.digest.examples.picks().items()
    ]
    if games:
        note = f"These were played under {subject.scope}. To watch any other: chronosim replay DIR GAME --html FILE"
        yield Section("games", "Games to watch", [*games, Note(note)])


def played(run: Run) -> Iterator[Block]:
    """What one run played, and the command that repeats it."""
    study = run._study
    maps = dict.fromkeys(arm.rules.map for arm in study.arms)
    changed = describe_differences(published(), replace(study.rules, map=published().map))  # maps have their own row
    more = f", and up to {run._games:,} where a question was still open" if run._games > study.games else ""
    facts = {
        "Study": study.name,
        "Baseline": f"the published rules, but {'; '.join(changed)}" if changed else "the published rules",
        "Map": "; ".join(
            f"{each.name}, {len(each.rows)} by {len(each.rows[0])}"
            + (" (a stand-in for the published board)" if stand_ins([each]) else "")
            for each in maps
        ),
        "Strategies": "; ".join(
            dict.fromkeys(" against ".join(dict.fromkeys(setting.strategies)) for setting in study.settings)
        ),
        "Plugins": "; ".join(f"{file_name(each.path)} (SHA-256 {each.digest[:12]})" for each in study.plugins),
        "Players": listed(study.players),
        "Games": f"{run._whole:,} in all; {study.games:,} asked for each variant and player count{more}",
        "Seed": f"{study.seed}; every variant plays the same deals",
        "Version": f"chronosim {run._version}",
    }
    yield Table("", ["What", "As played"], [[name, text] for name, text in facts.items() if text])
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
    yield Code(portable.command(budget=run._budget))


def reading_section(subject: Subject) -> Iterator[Section]:
    measures = subject.measures
    used = {name for values in measures.values.values() for name in values}
    metrics = [metric for metric in measures.metrics.values() if metric.name in used]
    primary = [[each.name, each.definition, at_most(each)] for each in metrics if each.primary]
    others = [[each.name, each.definition] for each in metrics if not each.primary]
    blocks: list[Block] = [
        Text(
            "The range beside a figure is its 95% interval. It covers the luck of the deal, and not another map or how "
            f"people play. Among many comparisons some look real by luck, so a difference is {quoted('clear')} only "
            f"after Holm's correction for all of them: {measures.tested[True]:,} on the primary metrics, and apart "
            f"from those {measures.tested[False]:,} exploratory ones. An interval can thus miss 0 and not be clear."
        ),
        Text(
            f"{quoted('No sizeable effect')} and {quoted('almost nothing')} mean that the games rule out a difference "
            f"worth noticing on every primary metric concerned. {quoted('Too few games')} comes with the number, for "
            "each variant and player count, that would show such a difference 4 times in 5."
        ),
        Table("", ["Primary metric", "Definition", "Worth noticing"], primary),
        Folded("The exploratory metrics", [Table("", ["Metric", "Definition"], others)]),
        *csv_files(subject),
    ]
    yield Section("reading", "Reading the figures", blocks)


def csv_files(subject: Subject) -> list[Block]:
    values, effects = (csv_text(frame.columns, frame.iter_rows()) for frame in tables(subject.measures))
    return [
        Attachment("metrics.csv", "metrics.csv", "has every value, with its interval.", values),
        Attachment("effects.csv", "effects.csv", f"has every difference from {subject.base_name}.", effects),
    ]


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
