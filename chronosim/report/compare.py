"""The report of one finished run against another."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from chronosim.metrics import TwoRuns, habits_of
from chronosim.outputs import write_file
from chronosim.report.differences import other_plugins, other_table, said_once
from chronosim.report.escape import one_line
from chronosim.report.findings.outline import Outline
from chronosim.report.layout import add_details, add_findings
from chronosim.report.page import Alert, Attachment, Block, Code, Page, Paragraph, Sentence, Table
from chronosim.report.people import Mistakes, add_habits
from chronosim.report.render import write_page
from chronosim.report.sections.about import facts_table, file_name
from chronosim.report.speaker import Speaker
from chronosim.report.subject import Subject, blind_arms
from chronosim.report.summary import summary
from chronosim.report.wording import counted, few, listed, quoted, stand_ins
from chronosim.runs import Run, build_differences
from chronosim.studies import shell_line, study_toml

MOST_NAMED = 5
MOST_SAID = 4  # of the differences, on the first page
STUDY_FILES = ("study-a.toml", "study-b.toml")
WRITTEN = ("index.html", "report.md", "metrics.csv", "effects.csv", "figures/*.svg", "game-*.html", *STUDY_FILES)
RECEIPT = ".comparison.json"  # which runs a folder compares, and the checksums of its files as they were written


def write_comparison(both: TwoRuns, folder: Path, mistakes: Mistakes, alerts: Sequence[str] = ()) -> str:
    """Write the report of the second run minus the first, and return its summary."""
    blind = {
        arm.label: own[played.label]
        for pair, opposite in zip(both.pairs, both.opposites, strict=True)
        for arm, played, own in zip(pair, opposite, map(blind_arms, both.runs), strict=True)
        if played.label in own
    }
    subject, found = Subject(both.measures, blind, comparing=True), list(_differences(both))
    title, differs = f"Khronos: {quoted(both.names[1])} against {quoted(both.names[0])}", _what_differs(both, found)
    page = Page(title, _subtitle(both), first=[*map(Alert, _left_out(both)), *map(Alert, alerts)])
    if len(both.imported) == 1:
        page.first += [Alert(f"The rules differ. {differs}")] if found else []
        add_habits(page, habits_of(both, both.imported[0]), mistakes, Speaker(subject))
    else:
        page.first.append(Paragraph("What differs", [Sentence(differs, "#played")]))
        add_findings(page, Outline(subject))
    about = [Table("", ["What differs"], [[each] for each in found])] if len(found) > MOST_SAID else []
    add_details(page, subject, both.runs[0], [*about, *_played(both)])
    write_page(page, folder)
    write_file(folder / RECEIPT, json.dumps({_identity(both.runs): _checksums(folder)}, indent=1))
    text, _, address = summary(page, folder).rpartition("\n\n")
    worst = [
        "\n".join([f"The costliest mistake of {one_line(name)}:", *own[0]]) for name, own in mistakes.items() if own
    ]
    return "\n\n".join([text, *worst, address])


def foreign_file(runs: tuple[Run, Run], folder: Path) -> Path | None:
    """A file that a comparison would replace, unless an earlier one of the same runs wrote it just as it is."""
    own = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        own = dict(json.loads((folder / RECEIPT).read_bytes())[_identity(runs)])
    return next((folder / name for name, checksum in _checksums(folder).items() if own.get(name) != checksum), None)


def _identity(runs: tuple[Run, Run]) -> str:
    return sha256(ascii([str(run.folder.resolve()) for run in runs]).encode()).hexdigest()


def _checksums(folder: Path) -> dict[str, str]:
    files = (path for pattern in WRITTEN for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path.read_bytes()).hexdigest() for path in files}


def _subtitle(both: TwoRuns) -> str:
    shared = both.shared_deals
    pairing = f"paired on the {shared:,} deals that they share" if shared else "unpaired, since their seeds differ"
    maps = stand_ins(arm.rules.map for arm in both.measures.arms.values())
    if both.imported:
        sizes = (sum(both.measures.games(arm, players) for players in both.players) for arm in both.pairs[0])
        sides = (
            f"{counted(n, 'game')} by {listed(arm.strategies)}" for n, arm in zip(sizes, both.pairs[0], strict=True)
        )
        return f"{listed(sides)}, at {listed(both.players)} players. {maps}".strip()
    games = counted(both.measures.digest.games.total(), "game")
    return f"{games} at {listed(both.players)} players, {pairing}. {maps}".strip()


def _what_differs(both: TwoRuns, found: list[str]) -> str:
    if not found and both.imported:
        return "The rules are the same."
    if not found:
        return "Nothing differs in what is compared." if any(both.lone_arms) else "Nothing differs between the runs."
    more = [f"and more, under {quoted('What was played')}"] if len(found) > MOST_SAID else []
    return f"In the second run, {'; '.join(found[:MOST_SAID] + more)}."


def _differences(both: TwoRuns) -> Iterator[str]:
    """A difference that only some variants have comes with their names."""
    tables = {quoted(now.label): other_table(was, now, not both.imported) for was, now in both.opposites}
    yield from said_once(tables)
    if both.imported:
        return
    yield from other_plugins(*({file_name(each.path): each.digest for each in run.study.plugins} for run in both.runs))
    yield from build_differences(*both.runs)
    first, second = ((run.manifest.version, run.study.seed, run.manifest.games) for run in both.runs)
    for name, was, now in zip(("chronosim's version", "the seed", "the number of games"), first, second, strict=True):
        if was != now:
            yield f"{name} is {now} (was {was})"


def _left_out(both: TwoRuns) -> Iterator[str]:
    for name, arms, counts in zip(both.names, both.lone_arms, both.lone_counts, strict=True):
        if lone := [
            *(quoted(arm.label) for arm in arms if not both.imported),
            *(f"{count} players" for count in counts),
        ]:
            yield f"Left out, since only {quoted(name)} played them: {few(lone, MOST_NAMED)}."
    if both.lone_metrics:
        yield (
            f"Left out, since the runs did not count them alike: {listed(both.lone_metrics)}. "
            "Give their plugin with --plugin to count them in both."
        )


def _played(both: TwoRuns) -> Iterator[Block]:
    """Two runs often come from one study file before and after an edit, so each is written out as it was played."""
    yield facts_table(dict(zip(both.names, both.runs, strict=True)))
    for name, run, file in zip(both.names, both.runs, STUDY_FILES, strict=True):
        if run.manifest.records:
            continue
        plugins = [file_name(plugin.path) for plugin in run.study.plugins]
        needs = f", with {listed(plugins)} beside it as they were then" if plugins else ""
        detail = f"holds the rules of every variant of {quoted(name)}. This plays the same games again{needs}:"
        yield Attachment(file, file, detail, study_toml(run.study))
        more = ["--until-clear", "--budget", str(run.manifest.budget)] if run.manifest.budget else []
        yield Code(shell_line(["chronosim", "run", file, *more]))
