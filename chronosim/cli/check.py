"""`chronosim check`: guard a study's targets, and its metrics against a baseline."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import chronosim
from chronosim.cli.options import study_options, worker_options
from chronosim.cli.playing import narrowed, no_resume_option, playing_games

if TYPE_CHECKING:
    from chronosim.gate import Gate
    from chronosim.studies import Study

CHECK_FAILED = 1
FILE = click.Path(path_type=Path, dir_okay=False)


@click.command("check")
@study_options
@click.option("--update", is_flag=True, help="Play a new baseline and write it, instead of checking.")
@click.option("--strict", is_flag=True, help="Also fail on what is still undecided at the study's games.")
@click.option("--baseline", type=FILE, metavar="FILE", help="The baseline.  [default: STUDY.baseline.json]")
@click.option("--junit", type=FILE, metavar="FILE", help="Write the results as JUnit XML.")
@click.option("--summary", type=FILE, metavar="FILE", help="Write a Markdown summary, for a pull request.")
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write junit.xml and summary.md here.",
)
@worker_options
@click.option("--dry-run", is_flag=True, help="Read the study and the baseline, and say what would be played.")
@click.option("--no-report", is_flag=True, help="Print only the verdict and what failed or is undecided.")
@no_resume_option
def command(
    study: Study,
    update: bool,
    strict: bool,
    baseline: Path | None,
    junit: Path | None,
    summary: Path | None,
    out: Path | None,
    dry_run: bool,
    no_report: bool,
    **_: object,
) -> None:
    """Check a study's targets, and that no metric has moved from its baseline.

    STUDY is a study file, or the name of one that comes with chronosim, such as ci. Flags override it.
    Exits with 0 if the check passes and 1 if it fails.
    """
    from chronosim.gate import SUFFIX, Gate, read_baseline
    from chronosim.report import check_output as report
    from chronosim.report import plan

    if study.path is None:
        raise chronosim.InputError("check needs a STUDY, as in: chronosim check ci")
    gate = Gate(study, narrowed())
    path = baseline or study.path.with_name(study.path.stem + SUFFIX)
    if update:
        if junit or summary or out:
            raise chronosim.InputError("--update checks nothing, so it has no results for --junit, --summary or --out.")
        _update(gate, path, dry_run)
        return
    known = None
    if gate.needs_baseline:
        try:
            known = read_baseline(path)
            gate.refuse_unfitting(known)
        except chronosim.InputError as error:
            # A baseline that held the change being tried with --set would hide that change.
            mend = _update_command(study, without="--set")
            raise chronosim.InputError(f"the baseline {path} {error}. To write a new one:\n  {mend}") from None
    if dry_run:
        click.echo(plan(gate, known))
        return
    junit, summary = junit or (out and out / "junit.xml"), summary or (out and out / "summary.md")
    for file in filter(None, (junit, summary)):
        _make_room(file)
    with playing_games(study, "checking, at most", _in_all(study, study.games)) as play:
        outcome = gate.check(known, play, strict)
    if junit:
        junit.write_text(report.junit(outcome), encoding="utf-8", newline="\n")
    if summary:
        summary.write_text(report.summary(outcome, _update_command(study)), encoding="utf-8", newline="\n")
    click.echo(report.terminal(outcome, _update_command(study), tables=not no_report))
    if not outcome.passed:
        click.get_current_context().exit(CHECK_FAILED)


def _update(gate: Gate, path: Path, dry_run: bool) -> None:
    from chronosim.gate import write_baseline

    if not gate.needs_baseline:
        click.echo("The study guards no metric, so it needs no baseline.")
        return
    games = f"{gate.baseline_games:,} games for each variant and player count"
    if dry_run:
        click.echo(f"Would play {games}, and write {path}.")
        return
    _make_room(path)
    with playing_games(gate.study, "baseline", _in_all(gate.study, gate.baseline_games)) as play:
        baseline = gate.record(play)
    write_baseline(baseline, path)
    click.echo(f"Wrote {path}, from {games}. Commit it beside the study.")


def _update_command(study: Study, without: str = "") -> str:
    """This command as it was typed, with --update."""
    from chronosim.studies import shell_line

    flags, (source, *words) = click.get_current_context().params, study.arguments
    typed = [*zip(words[::2], words[1::2], strict=True)]
    typed += [(f"--{name}", str(flags[name])) for name in ("players", "games", "baseline") if flags[name] is not None]
    kept = [word for pair in typed if pair[0] != without for word in pair]
    return shell_line(["chronosim", "check", source, *kept, "--update"])


def _in_all(study: Study, games: int) -> int:
    from chronosim.studies import Plan

    return Plan.of(study).size(games)


def _make_room(file: Path) -> None:
    """Find out now, and not after the games, that a file can't be written."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        existed = file.exists()
        file.open("ab").close()
        if not existed:
            file.unlink()
    except OSError as error:
        raise chronosim.InputError(f"{file} cannot be written: {error.strerror}") from None
