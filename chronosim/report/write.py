"""The report of one run, from its folder alone."""

import polars as pl

from chronosim.metrics import barred_from, is_audit, measure, rank, read_audit
from chronosim.report import tables
from chronosim.report.audit.page import audit_page
from chronosim.report.changes import changes_of, steps_of
from chronosim.report.findings.confirmation import Confirmation
from chronosim.report.findings.outline import Outline, Part
from chronosim.report.first_page import HEADINGS
from chronosim.report.layout import report_page
from chronosim.report.names import baseline_name
from chronosim.report.page import Section
from chronosim.report.people import playtests_page
from chronosim.report.render import write_page
from chronosim.report.subject import Subject, blind_arms
from chronosim.report.summary import summary
from chronosim.report.wording import counted, few, listed, stand_ins
from chronosim.runs import Run
from chronosim.studies import Arm, Study


class Report:
    """A run, read once. `study` is the run's own, or that with other questions asked of the same games."""

    def __init__(self, run: Run, study: Study | None = None) -> None:
        self.run = run
        self.folder = run.folder
        self.study = study = study or run.study
        changes = changes_of(study)
        measures = measure(run, steps_of(changes), study)
        changes = [change for change in changes if change.players in measures.players]
        rankings = rank(study, measures) if study.targets else ()
        self.subject = Subject(measures, changes, rankings, blind=blind_arms(run))

    def tables(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """What metrics.csv and effects.csv hold."""
        return tables.tables(self.subject.measures)

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms that the leading findings rest on."""
        return Outline(self.subject).to_confirm()

    def write(self, name: str = "report", *, again: bool = False) -> str:
        """Write it in the run's folder, and return a summary: `again`, only of what the confirmation adds."""
        run, study, folder = self.run, self.study, self.folder / name
        confirmation = Confirmation(study, study.confirm, run.folder) if study.confirm else None
        outline = Outline(self.subject, confirmation)
        unfinished = f"This run is unfinished. The report uses {run.whole_games:,} of its {run.planned_games:,} games."
        alerts = [] if run.finished else [unfinished]
        title, subtitle = self._title(), self._subtitle()
        first, sections = None, list[Section]()
        if run.manifest.records:
            subtitle = stand_ins([study.rules.map])
            first, sections = playtests_page(run)
        elif is_audit(study):
            audit = read_audit(study, run.folder, self.subject.measures)
            first, sections = audit_page(audit, run, outline, alerts, f"{title} {subtitle}")
        page = report_page(outline, run, title, subtitle, alerts=alerts, first=first, sections=sections)
        write_page(page, folder)
        added = [block for each in page.sections if each.anchor == "confirmation" for block in each.blocks]
        added += [each for each in page.first.paragraphs if each.heading == HEADINGS[Part.ADVICE]] if page.first else []
        return summary(page, folder, added if again else ())

    def _title(self) -> str:
        if self.study.name != "study":  # which is also what flags alone are called
            return f"Khronos: {self.study.name}"
        if self.study.varied:
            return f"Khronos: varying {listed(self.study.varied)}"
        return f"Khronos: {'a tournament' if self.subject.tournament else baseline_name(self.subject)}"

    def _subtitle(self) -> str:
        arms = self.study.arms
        names = (name for arm in arms for name in arm.strategies[bool(barred_from(arm.strategies)) :])
        players = f"{counted(self.run.whole_games, 'game')} by computer players ({few(list(dict.fromkeys(names)), 4)})"
        counts = self.subject.players
        if len(counts) == 1 or not self.subject.enough_games:  # otherwise the chart shows them
            players += f", {listed(counts, 'or')} to a table"
        return f"{players}. {stand_ins(arm.rules.map for arm in arms)}".strip()
