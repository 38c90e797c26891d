"""The report of one run, from its folder alone."""

from functools import cached_property

import polars as pl

from chronosim.metrics import measure, rank
from chronosim.report import tables
from chronosim.report.answer.confirmation import Confirmation
from chronosim.report.answer.page import Answer
from chronosim.report.changes import changes_of, steps_of
from chronosim.report.layout import answer_sections, other_sections, worth_report
from chronosim.report.page import Alert, Page, Section
from chronosim.report.render import write_page
from chronosim.report.sections.about import played
from chronosim.report.sections.worth import asks_worth
from chronosim.report.subject import Subject
from chronosim.report.summary import confirmation_summary, summary
from chronosim.report.wording import counted, listed, stand_ins
from chronosim.runs import Run
from chronosim.studies import Arm, Study


class Report:
    """A run, read once. `study` is the run's own, or that with other questions asked of the same games."""

    def __init__(self, run: Run, study: Study | None = None) -> None:
        self._run = run
        self.folder = run._folder
        self.study = study = study or run._study
        changes = changes_of(study)
        measures = measure(run, steps_of(changes), study)
        changes = [change for change in changes if change.players in measures.players]
        self.subject = Subject(measures, changes, rank(study, measures) if study.targets else ())

    def tables(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """What metrics.csv and effects.csv hold."""
        return tables.tables(self.subject.measures)

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms that the leading findings rest on."""
        return {} if asks_worth(self.study) else Answer(self.subject).to_confirm()

    def write(self, name: str = "report", *, again: bool = False) -> str:
        """Write it in the run's folder, and return a summary: `again`, only of what the confirmation adds."""
        run, study, subject = self._run, self.study, self.subject
        unfinished = (
            f"This run is unfinished. The report uses {run._whole:,} of its {run._planned:,} games: "
            "the whole deals that every variant has played."
        )
        alerts = [] if run._finished else [Alert(unfinished)]
        title, folder = f"Khronos: {self._title()}", run._folder / name
        if asks_worth(study):
            sections = worth_report(subject, alerts, run)
        else:
            confirmation = Confirmation(study, run._folder) if study.confirm else None
            answer = Answer(subject, confirmation, spent=run._games == run._budget)
            sections = answer_sections(answer, alerts) + self._other_sections
        page = Page(title, self._subtitle(), sections)
        write_page(page, folder)
        return (confirmation_summary if again else summary)(page, folder)

    @cached_property
    def _other_sections(self) -> list[Section]:
        """They take most of the time, and a confirmation changes none of them."""
        return other_sections(self.subject, self._run, list(played(self._run)))

    def _title(self) -> str:
        if self.study.name != "study":  # which is also what flags alone are called
            return self.study.name
        if self.study.varied:
            return f"varying {listed(self.study.varied)}"
        return "a tournament" if self.subject.tournament else self.subject.base_name

    def _subtitle(self) -> str:
        study, subject, variants = self.study, self.subject, len(self.study.variants) - 1
        what = f"{counted(variants, 'variant')} against {subject.base_name}" if variants else subject.base_name
        strategies = listed(dict.fromkeys(name for setting in study.settings for name in setting.strategies))
        settings = f", in {len(study.settings)} settings" if len(study.settings) > 1 else ""
        if asks_worth(study):
            strategies, settings = study.arms[0].strategies[-1], ""
        games = f"{counted(self._run._whole, 'game')} of {what}, played by {strategies}"
        maps = stand_ins(arm.rules.map for arm in study.arms)
        return f"{games} at {listed(subject.players)} players{settings}. {maps}".strip()
