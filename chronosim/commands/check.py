"""`check`: guard a study's targets, and its metrics against a baseline."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from chronosim.commands.playing import Where, playing_games
from chronosim.gate import SUFFIX, Baseline, Check, Gate, players_of, read_baseline, write_baseline
from chronosim.inputs import InputError, decode, located
from chronosim.metrics import distinct
from chronosim.outputs import check_file, write_files
from chronosim.report import check_output as report
from chronosim.report import listed
from chronosim.stats import Verdict
from chronosim.studies import Study, StudyFile, read_study_file, shell_line, study_from_flags

# How each file that check writes begins. It replaces no other file.
OWN_BASELINE = r'(?s).{0,80}"format": \d+,.{0,80}"chronosim":'  # with room for the marks of a merge conflict
OWN_JUNIT = r'<\?xml.*\s*<testsuites.*\s*<testsuite [^>]*name="chronosim check '
OWN_SUMMARY = rf"### {report.TITLE} "


def check_study(
    study: Study,
    given: dict[str, Any],
    update: bool,
    strict: bool,
    baseline: Path | None,
    junit: Path | None,
    summary: Path | None,
    out: Path | None,
    dry_run: bool,
    no_report: bool,
    **flags: Any,
) -> tuple[Verdict, str]:
    """The verdict, and the text for the terminal. A study that names no players keeps those of its baseline."""
    if study.path is None:
        raise InputError("check needs a STUDY, as in: chronosim check ci")
    if update and (junit or summary or out):
        raise InputError("--update checks nothing, so it has no results for --junit, --summary or --out.")
    where, file = Where(**flags), read_study_file(study.path)
    path = baseline or study.path.with_name(study.path.stem + SUFFIX)
    taken, command = [path, study.path], partial(_command, study, file, baseline)
    old: Baseline = {}
    with suppress(InputError):  # a check says what is wrong with it if it needs one, and an update mends it
        old = read_baseline(path)
    if old and not (file.strategies or file.tables or "strategies" in given):
        with located(path):
            study = study_from_flags(**given, strategies=players_of(old))
    gate = Gate(study, "players" in given, scale=study.games / file.games)
    if update:
        return Verdict.WITHIN, _update(gate, study, path, old, where, dry_run)
    try:
        check = Check(gate, old or read_baseline(path) if gate.needs_baseline else {}, strict)
    except InputError as error:
        # A baseline that held the change being tried with --set would hide that change.
        mend = command(update=True, sets=False)
        raise InputError(f"the baseline {path} {error}. To write a new one:\n  {mend}") from None
    if dry_run:
        return Verdict.WITHIN, report.plan(check)

    junit, summary = junit or (out and out / "junit.xml"), summary or (out and out / "summary.md")
    # GitHub gives each step a file to add to, which may already hold the step's own notes.
    adding = str(summary) == os.environ.get("GITHUB_STEP_SUMMARY")
    for result, beginning in ((junit, OWN_JUNIT), (summary, "" if adding else OWN_SUMMARY)):
        if result:
            _check_replaceable(result, beginning, taken)
            taken.append(result)
    with playing_games(study, where, "checking, at most", check.most_games) as play:
        check.carry_out(play)
    notes = decode(summary.read_bytes()) if adding and summary and summary.is_file() else ""
    texts = {junit: report.junit(check), summary: notes + report.summary(check, command)}
    write_files({result: text for result, text in texts.items() if result})
    return check.verdict, report.terminal(check, command, no_report)


def _update(gate: Gate, study: Study, path: Path, old: Baseline, where: Where, dry_run: bool) -> str:
    """Play a new baseline and write it."""
    if not gate.needs_baseline:
        return "The study guards no metric, so it needs no baseline."
    gate.baseline_quotas()  # which refuses too few games
    players = listed(distinct(name for each in gate.tables for name in each.table.strategies))
    games = f"{gate.baseline_games:,} games of {players}"
    if dry_run:
        return f"Would play {games}, and write {path}."
    _check_replaceable(path, "" if old or path.name.endswith(SUFFIX) else OWN_BASELINE)
    with playing_games(study, where, "baseline", gate.baseline_games) as play:
        new = gate.record(play)
    write_baseline(new | {place: entry for place, entry in old.items() if place not in new}, study.seed, path)
    return f"Wrote {path}, from {games}. Commit it beside the study."


def _command(
    study: Study, file: StudyFile, baseline: Path | None, *, games: int = 0, update: bool = False, sets: bool = True
) -> str:
    """The command as it was typed, without the flags that only narrow a check."""
    source, *typed = study.arguments
    words = [word for pair in zip(typed[::2], typed[1::2], strict=True) if sets or pair[0] != "--set" for word in pair]
    if baseline:
        words += ["--baseline", str(baseline)]
    counts = {*study.players, *file.players} if update else set(study.players)
    if counts != set(file.players):
        words += ["--players", ",".join(map(str, sorted(counts)))]
    if games or study.games > file.games:
        words += ["--games", str(max(games, study.games, file.games if update else 0))]
    return shell_line(["chronosim", "check", source, *words, *(["--update"] if update else [])])


def _check_replaceable(path: Path, beginning: str, taken: Sequence[Path] = ()) -> None:
    """Refuse, before any game, a file that can't be written, or whose text is not what check wrote."""
    check_file(path, taken)
    text = path.read_bytes().decode(errors="replace").strip() if path.is_file() and beginning else ""
    if text and not re.match(beginning, text):
        raise InputError(f"{path} holds something that check did not write, and would be lost. Give another path.")
