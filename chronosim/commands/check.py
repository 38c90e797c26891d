"""`check`: guard a study's targets, and its metrics against a baseline."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from chronosim.commands.playing import Where, playing_games
from chronosim.gate import SUFFIX, Baseline, Gate, may_be_replaced, read_baseline, write_baseline
from chronosim.inputs import InputError
from chronosim.outputs import check_file, write_files
from chronosim.report import check_output as report
from chronosim.report import listed
from chronosim.stats import Verdict
from chronosim.studies import Study, read_study_file, shell_line

MOST_NAMED = 4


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
) -> tuple[Verdict, str]:
    """The verdict, and the text for the terminal."""
    gate, path = _gate(study, narrowed, baseline)
    flags = ["--baseline", str(baseline)] if baseline else []
    known = _fitting(gate, path, flags) if gate.needs_baseline else None
    if dry_run:
        return Verdict.WITHIN, report.plan(gate, known)
    taken = [path, *_sources(study)]
    for file in filter(None, (junit, summary)):
        check_file(file, taken)
        taken.append(file)
    with playing_games(study, where, "checking, at most", gate.most_games) as play:
        outcome = gate.check(known, play, strict)
    accept = _update_command(study, flags)
    texts = {junit: report.junit(outcome), summary: report.summary(outcome, accept)}
    write_files({file: text for file, text in texts.items() if file})
    return outcome.verdict, report.terminal(outcome, accept, tables=not brief)


def update(
    study: Study, where: Where, *, baseline: Path | None = None, narrowed: bool = False, dry_run: bool = False
) -> str:
    """Play a new baseline and write it."""
    gate, path = _gate(study, narrowed, baseline)
    if not gate.needs_baseline:
        return "The study guards no metric, so it needs no baseline."
    quotas, factor = gate.baseline_quotas(), gate.settings.baseline_factor
    games = f"{study.games * factor:,} games for each variant and player count"
    if dry_run:
        return f"Would play {games}, and write {path}."
    check_file(path)
    if not may_be_replaced(path):
        raise InputError(f"{path} is not a baseline, and an update would replace it. Give another --baseline.")
    old = None
    with suppress(InputError):  # an update is what mends a baseline that can't be read
        old = read_baseline(path)
    with playing_games(study, where, "baseline", gate.most_games * factor) as play:
        new = gate.record(play, old)
    write_baseline(new, path)
    text = f"Wrote {path}, from {games}. Commit it beside the study."
    if kept := [place for place in new.records if place not in {(each.table.label, each.players) for each in quotas}]:
        places = [f"{label} at {players} players" for label, players in kept]
        places[MOST_NAMED:] = [f"{len(kept) - MOST_NAMED:,} more"] * (len(kept) > MOST_NAMED)
        text += f"\nIt keeps the old figures of {listed(places)}. To drop them, delete the file before an update."
    return text


def _sources(study: Study) -> list[Path]:
    return [Path(str(study.path)), *(Path(plugin.path) for plugin in study.plugins)]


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
    """The command as it was typed, without the flags that only narrow a check."""
    assert study.path
    file, widening = read_study_file(study.path), []
    if not set(study.players) <= set(file.players):
        widening += ["--players", ",".join(map(str, sorted({*study.players, *file.players})))]
    if study.games > file.games:
        widening += ["--games", str(study.games)]
    source, *words = *study.arguments, *widening, *flags
    kept = [word for pair in zip(words[::2], words[1::2], strict=True) if pair[0] != without for word in pair]
    return shell_line(["chronosim", "check", source, *kept, "--update"])
