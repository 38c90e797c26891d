"""The report of one run, from its folder alone."""

from chronosim.metrics import measure
from chronosim.report.layout import publish
from chronosim.report.sections.about import played
from chronosim.report.subject import Subject
from chronosim.report.wording import counted, listed
from chronosim.runs import Run
from chronosim.studies import Study


def write_report(run: Run) -> str:
    """Write report/ in a run's folder, and return a summary for the terminal."""
    subject, study = Subject(measure(run)), run._study
    alerts = []
    if not run._finished:
        alerts.append(
            f"This run is unfinished. The report uses {run._whole:,} of its {run._planned:,} games: "
            "the whole deals that every variant has played."
        )
    variants = len(study.variants) - 1
    what = f"{counted(variants, 'variant')} against {subject.base_name}" if variants else subject.base_name
    settings = f", in {len(study.settings)} settings" if len(study.settings) > 1 else ""
    subtitle = f"{run._whole:,} simulated games of {what}, at {listed(subject.players)} players{settings}."
    return publish(
        subject, f"Khronos: {_title(subject, study)}", subtitle, alerts, list(played(run)), run, run._folder / "report"
    )


def _title(subject: Subject, study: Study) -> str:
    if study.name != "study":  # which is also what flags alone are called
        return study.name
    if study.varied:
        return f"varying {listed(study.varied)}"
    return "a tournament" if len(set(subject.main.strategies)) > 1 else subject.base_name
