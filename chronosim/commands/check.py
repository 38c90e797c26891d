"""`check`: guard a study's targets, and its metrics against a baseline."""

from collections.abc import Sequence
from pathlib import Path

from chronosim.commands.playing import Where, playing_games
from chronosim.gate import SUFFIX, Baseline, Gate, read_baseline, write_baseline
from chronosim.inputs import InputError
from chronosim.outputs import check_file, write_files
from chronosim.report import check_output as report
from chronosim.studies import Plan, Study, shell_line


def check(
    study: Study,
    where: Where,
    *,
    baseline: Path | None = None,
    narrowed: bool = False,
    strict: bool = False,
    junit: Path | None = None,
    summary: Path | None = None,
    brief: bool = False,
    dry_run: bool = False,
    flags: Sequence[str] = (),
) -> tuple[bool, str]:
    """Whether the study passes, and the text for the terminal. `flags` go into the command that updates a baseline."""
    gate, path = _gate(study, narrowed, baseline)
    known = _fitting(gate, path, flags) if gate.needs_baseline else None
    if dry_run:
        return True, report.plan(gate, known)
    for file in filter(None, (junit, summary)):
        check_file(file)
    with playing_games(study, where, "checking, at most", Plan.of(study).size(study.games)) as play:
        outcome = gate.check(known, play, strict)
    accept = _update_command(study, flags)
    texts = {junit: report.junit(outcome), summary: report.summary(outcome, accept)}
    write_files({file: text for file, text in texts.items() if file})
    return outcome.passed, report.terminal(outcome, accept, tables=not brief)


def update(
    study: Study, where: Where, *, baseline: Path | None = None, narrowed: bool = False, dry_run: bool = False
) -> str:
    """Play a new baseline and write it."""
    gate, path = _gate(study, narrowed, baseline)
    if not gate.needs_baseline:
        return "The study guards no metric, so it needs no baseline."
    games = f"{gate.baseline_games:,} games for each variant and player count"
    if dry_run:
        return f"Would play {games}, and write {path}."
    check_file(path)
    with playing_games(study, where, "baseline", Plan.of(study).size(gate.baseline_games)) as play:
        write_baseline(gate.record(play), path)
    return f"Wrote {path}, from {games}. Commit it beside the study."


def _gate(study: Study, narrowed: bool, baseline: Path | None) -> tuple[Gate, Path]:
    if study.path is None:
        raise InputError("check needs a STUDY, as in: chronosim check ci")
    return Gate(study, narrowed), baseline or study.path.with_name(study.path.stem + SUFFIX)


def _fitting(gate: Gate, path: Path, flags: Sequence[str]) -> Baseline:
    try:
        baseline = read_baseline(path)
        gate.refuse_unfitting(baseline)
    except InputError as error:
        # A baseline that held the change being tried with --set would hide that change.
        mend = _update_command(gate.study, flags, without="--set")
        raise InputError(f"the baseline {path} {error}. To write a new one:\n  {mend}") from None
    return baseline


def _update_command(study: Study, flags: Sequence[str], without: str = "") -> str:
    source, *words = *study.arguments, *flags
    kept = [word for pair in zip(words[::2], words[1::2], strict=True) if pair[0] != without for word in pair]
    return shell_line(["chronosim", "check", source, *kept, "--update"])
