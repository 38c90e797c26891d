"""`tune`: search for the smallest change to the rules that meets a study's targets."""

from pathlib import Path
from typing import Any

from chronosim.commands.playing import Where, playing_games
from chronosim.inputs import InputError, located
from chronosim.outputs import check_folder, write_file
from chronosim.report import tuning_output as report
from chronosim.runs import MANIFEST, new_numbered
from chronosim.studies import Study
from chronosim.tuning import Tuner


def tune_study(
    study: Study, given: dict[str, Any], out: Path | None, dry_run: bool, no_report: bool, **flags: Any
) -> str:
    """Write tuned.toml, and the report's page if it is wanted. Returns the text for the terminal."""
    if study.path is None:
        raise InputError("tune needs a STUDY with a [[target]], as in: chronosim tune fair-seats")
    where, tuner = Where(**flags), Tuner(study, "players" in given)
    if dry_run:
        return report.plan(tuner)
    folder = out or new_numbered()
    with located("--out"):
        check_folder(folder)
        if taken := _taken(folder):
            raise InputError(f"{folder} already holds {taken}, and tune writes over nothing. Give another folder.")
    with playing_games(study, where, "tuning", tuner.planned_games) as play:
        tuning = tuner.tune(play)
    if _taken(folder):  # by another command, while these games were played
        folder = new_numbered()
    write_file(folder / report.TUNED, report.rules_file(tuning))
    lines = [report.terminal(tuning), "", f"Rules: {folder / report.TUNED}"]
    if not no_report:
        report.write_report(tuning, folder / "report")
        lines.append(f"Report: {folder / 'report' / 'index.html'}")
    return "\n".join(lines)


def _taken(folder: Path) -> str | None:
    return next((name for name in (report.TUNED, MANIFEST, "report") if (folder / name).exists()), None)
