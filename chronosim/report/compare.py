"""The report of one finished run against another."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from chronosim.metrics import TwoRuns, habits_of
from chronosim.outputs import write_file
from chronosim.report.differences import other_plugins, other_table, said_once
from chronosim.report.findings.outline import Outline
from chronosim.report.layout import add_details, add_findings
from chronosim.report.page import Alert, Attachment, Block, Code, Page, Paragraph, Sentence, Table
from chronosim.report.people import Mistakes, add_habits, mistake_blocks
from chronosim.report.render import summary, write_page
from chronosim.report.sections.about import facts_table, file_name
from chronosim.report.subject import Subject, blind_arms
from chronosim.report.wording import counted, few, listed, quoted, stand_ins
from chronosim.runs import Run, build_differences
from chronosim.studies import shell_line, study_toml

MOST_SAID = 4  # of the differences, on the first page
STUDY_FILES = ("study-a.toml", "study-b.toml")
WRITTEN = ("index.html", "report.md", "metrics.csv", "effects.csv", "figures/*.svg", "game-*.html", *STUDY_FILES)
RECEIPT = ".comparison"  # a checksum of the runs that a folder compares, and of its files as they were written


def write_comparison(both: TwoRuns, folder: Path, mistakes: Mistakes) -> str:
    """Write the report of the second run minus the first, and return its summary."""
    blind = {
        arm.label: own[played.label]
        for pair, opposite in zip(both.pairs, both.opposites, strict=True)
        for arm, played, own in zip(pair, opposite, map(blind_arms, both.runs), strict=True)
        if played.label in own
    }
    subject = Subject(both.measures, blind, comparing=True)
    found, told = list(_differences(both)), mistake_blocks(mistakes)
    title = f"Khronos: {quoted(both.names[1])} against {quoted(both.names[0])}"
    page = Page(title, _subtitle(both), [*map(Alert, _left_out(both))])
    more = f"; and more, under {quoted('What was played')}" if found[MOST_SAID:] else ""
    differs = f"In the second run, {'; '.join(found[:MOST_SAID])}{more}." if found else "Nothing that is compared."
    if len(both.imported) == 1:
        if found:
            page.first.append(Alert(f"The rules differ. {differs}"))
        page.add("mistakes", "Each person's costliest mistakes", told)
        add_habits(page, habits_of(both, both.imported[0]))
    else:
        page.first.append(Paragraph("What differs", [Sentence(differs, "#played")]))
        add_findings(page, Outline(subject))
    about = [Table("", ["What differs"], [[each] for each in found])] if more else []
    add_details(page, subject, both.runs[0], [*about, *_played(both)])
    write_page(page, folder)
    write_file(folder / RECEIPT, _checksum(both.runs, folder))
    return summary(page, folder, told)


def would_lose_work(runs: tuple[Run, Run], folder: Path) -> bool:
    """Whether a comparison would replace any file but those that an earlier one of the same runs left unedited."""
    receipt = folder / RECEIPT
    return bool(_files(folder)) and not (receipt.is_file() and receipt.read_bytes() == _checksum(runs, folder))


def _files(folder: Path) -> list[Path]:
    return sorted(path for pattern in WRITTEN for path in folder.glob(pattern) if path.is_file())


def _checksum(runs: tuple[Run, Run], folder: Path) -> bytes:
    parts = [*(bytes(run.folder.resolve()) for run in runs), *map(Path.read_bytes, _files(folder))]
    return sha256(b"\0".join(parts)).digest()


def _subtitle(both: TwoRuns) -> str:
    shared, games = both.shared_deals, counted(both.measures.digest.games.total(), "game")
    pairing = (
        f"paired on the {counted(shared, 'deal')} that they share" if shared else "unpaired, since they share no deals"
    )
    if both.imported:
        sides = ((sum(both.measures.games(arm, n) for n in both.players), arm.strategies) for arm in both.pairs[0])
        games = listed(f"{counted(size, 'game')} by {listed(players)}" for size, players in sides)
    maps = stand_ins(both.measures.arms.values())
    return f"{games} at {listed(both.players)} players, {pairing}. {maps}".strip()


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
            yield f"Left out, since only {quoted(name)} played them: {few(lone)}."
    if both.lone_metrics:
        yield f"Left out, since the runs did not count them alike: {listed(both.lone_metrics)}."


def _played(both: TwoRuns) -> Iterator[Block]:
    """Two runs often come from one study file before and after an edit, so each is written out as it was played."""
    yield facts_table(dict(zip(both.names, both.runs, strict=True)))
    for name, run, file in zip(both.names, both.runs, STUDY_FILES, strict=True):
        if run.manifest.records:
            continue
        detail = f"is the study of {quoted(name)}. Beside any plugins as they were then, it plays the same games:"
        yield Attachment(file, file, detail, study_toml(run.study))
        more = ["--until-clear", "--budget", str(run.manifest.budget)] if run.manifest.budget else []
        yield Code(shell_line(["chronosim", "run", file, *more]))
