"""Write a run's report from its folder alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chronosim.inputs import InputError
from chronosim.metrics import with_metrics, with_questions
from chronosim.report import Report
from chronosim.runs import Run
from chronosim.studies import Study, study_from_flags


def report_run(folder: Path, study: str | None = None, plugins: Sequence[str] = ()) -> str:
    """Write report/ in a run's folder, and return a summary for the terminal.

    A report on further questions is named after their files, as report-more/ is for more.toml, so both are kept.
    """
    run = Run(folder)
    files = [study, *plugins] if study else plugins
    report = Report(run, _asking(run.study, study, plugins) if files else None)
    return report.write("-".join(["report", *(Path(file).stem for file in files)]))


def _asking(played: Study, file: str | None, plugins: Sequence[str]) -> Study:
    asked = study_from_flags(file, plugins=plugins)
    metrics = with_metrics(replace(asked, headline=())).metrics
    if not (metrics or asked.headline or asked.targets):
        raise InputError(
            f"{file or plugins[0]} has no metric, headline or target, and `report` takes nothing else from it. "
            "To play other games, use `chronosim run`."
        )
    by_name = {table.get("name"): table for table in (*played.metrics, *metrics)}
    return with_questions(
        replace(
            played,
            metrics=tuple(by_name.values()),
            headline=asked.headline or played.headline,
            targets=asked.targets or played.targets,
            path=asked.path,
        )
    )
