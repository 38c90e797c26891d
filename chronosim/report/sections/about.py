"""The sections on what was played, on the games to watch, and on how to read the figures."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from chronosim.report.findings import at_most
from chronosim.report.page import Block, Code, Folded, Link, Links, Note, Section, Table, Text
from chronosim.report.replay.page import write_replay
from chronosim.report.subject import Subject
from chronosim.report.wording import listed, quoted
from chronosim.rules import BUILT_IN_MAPS, built_in_map, describe_differences, published
from chronosim.runs import Run

MOST_VARIANTS = 200
EXAMPLES = {"typical": "A typical game", "closest": "The closest game", "lopsided": "The most lopsided game"}


def games_section(subject: Subject, run: Run, folder: Path) -> Iterator[Section]:
    """Writes a replay of each game that it links."""
    links = []
    for kind, game in subject.measures.digest.examples.picks().items():
        write_replay(run, game.game, folder / f"game-{kind}.html")
        detail = f"(game {game.game}, {len(game.ecus)} players) ended {listed(game.ecus)} écus, by seat."
        links.append(Link(EXAMPLES[kind], f"game-{kind}.html", detail))
    if links:
        note = f"These were played under {subject.scope}. To watch any other: chronosim replay DIR GAME --html FILE"
        yield Section("games", "Games to watch", [Links(links), Note(note)])


def played(run: Run) -> Iterator[Block]:
    """What one run played, and the command that repeats it."""
    study = run._study
    maps = dict.fromkeys(arm.rules.map for arm in study.arms)
    stand_ins = {built_in_map(name).rows for name in BUILT_IN_MAPS}
    changed = describe_differences(replace(published(), map=study.rules.map), study.rules)
    facts = {
        "Study": study.name,
        "Baseline": f"the published rules, but {'; '.join(changed)}" if changed else "the published rules",
        "Map": "; ".join(
            f"{each.name}, {len(each.rows)} by {len(each.rows[0])}"
            + (" (a stand-in for the published board)" if each.rows in stand_ins else "")
            for each in maps
        ),
        "Strategies": "; ".join(dict.fromkeys(" against ".join(setting.strategies) for setting in study.settings)),
        "Plugins": "; ".join(f"{_file_name(each.path)} (SHA-256 {each.sha256[:12]})" for each in study.plugins),
        "Players": listed(study.players),
        "Games": f"{run._whole:,} in all; {study.games:,} asked for each variant and player count",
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
    yield Code(portable.command())


def reading_section(subject: Subject) -> Iterator[Section]:
    measures = subject.measures
    small = [at_most(metric, metric.noticeable) for metric in map(subject.metric, ("forest_share", "ecus", "conflict"))]
    used = {name for values in measures.values.values() for name in values}
    metrics = [metric for metric in measures.metrics.values() if metric.name in used]
    primary, other = (
        Table(
            "", ["Metric", "Definition"], [[each.name, each.definition] for each in metrics if each.primary == wanted]
        )
        for wanted in (True, False)
    )
    blocks: list[Block] = [
        Text(
            "The range beside a figure is its 95% interval: with endless games, the figure would end up inside it "
            "19 times in 20. That covers the luck of the deal. It doesn't cover another map, or how people play."
        ),
        Text(
            f"Among many comparisons some look real by luck, so a difference is called {quoted('clear')} only after "
            f"Holm's correction for all of them: {measures.tested[True]:,} on the primary metrics below, and apart "
            f"from those {measures.tested[False]:,} exploratory ones. An interval can thus miss 0 and not be clear."
        ),
        Text(
            f"Where nothing is clear, the report says {quoted('no effect larger than')} if the games rule out a "
            f"difference of {small[0]} in a share, of {small[1]}, or of {small[2]} in a count. Otherwise it says "
            f"{quoted('too few games')}, and how many would show such a difference 4 times in 5. That number is for "
            "each variant and player count, as --games is. Findings are ranked by their size against how much the "
            "metric varies from deal to deal."
        ),
        primary,
        Folded("The exploratory metrics", [other]),
        Links(
            [
                Link("metrics.csv", "metrics.csv", "has every value, with its interval."),
                Link("effects.csv", "effects.csv", f"has every difference from {subject.base_name}."),
            ]
        ),
    ]
    yield Section("reading", "Reading the figures", blocks)


def _portable(argument: str) -> str:
    """An argument with each absolute path cut to its file's name, since reports are shared."""
    if _is_absolute(argument):
        return _file_name(argument)
    key, equals, values = argument.partition("=")
    parts = re.split(r"""([,"'])""", values)
    return key + equals + "".join(_file_name(part) if _is_absolute(part.strip()) else part for part in parts)


def _is_absolute(text: str) -> bool:
    return PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it takes either slash
