"""The report of one run, from its folder alone."""

import chronosim
from chronosim.metrics import barred_from, distinct, is_audit, measure, read_audit
from chronosim.report import layout
from chronosim.report.findings.holding import Confirmation
from chronosim.report.findings.outline import Outline
from chronosim.report.page import Alert, Page
from chronosim.report.people import add_playtests
from chronosim.report.render import summary, write_page
from chronosim.report.sections.about import played
from chronosim.report.subject import Subject, blind_arms
from chronosim.report.wording import counted, few, listed, stand_ins
from chronosim.runs import Run
from chronosim.studies import Arm, Study


class Report:
    """A run, read once. `study` is the run's own, or that with other questions asked of the same games."""

    def __init__(self, run: Run, study: Study | None = None) -> None:
        self.run = run
        self.folder = run.folder
        self.study = study or run.study
        self.subject = Subject(measure(run, study), blind_arms(run))

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms that the leading findings rest on."""
        return Outline(self.subject).to_confirm()

    def write(self, name: str = "report") -> str:
        """Write it in the run's folder, and return its first page for the terminal."""
        run, study, subject, folder = self.run, self.study, self.subject, self.folder / name
        confirmation = Confirmation(study, run.folder) if study.confirm else None
        outline = Outline(subject, confirmation, run if self._can_play_on() else None)
        unfinished = f"This run is unfinished. The report uses {run.whole_games:,} of its {run.planned_games:,} games."
        page = Page(f"Khronos: {study.name}", self._subtitle(), first=[] if run.finished else [Alert(unfinished)])
        if run.manifest.records:
            add_playtests(page, run)
        elif is_audit(study):
            layout.add_audit(page, outline, read_audit(study, run.folder, subject.measures), run)
        else:
            layout.add_findings(page, outline)
        layout.add_details(page, subject, run, played(run))
        write_page(page, folder)
        return summary(page, folder)

    def _can_play_on(self) -> bool:
        """Whether `run --resume` would accept the run, and play on for the very questions that the report asks."""
        asked, own = (
            (x.headline, x.targets, [table["name"] for table in x.metrics]) for x in (self.study, self.run.study)
        )
        return asked == own and self.run.manifest.version == chronosim.__version__

    def _subtitle(self) -> str:
        arms = self.study.arms
        names = (name for arm in arms for name in arm.strategies[bool(barred_from(arm.strategies)) :])
        players = f"{listed(self.subject.players, 'or')} computer players ({few(distinct(names), 4)})"
        return f"{counted(self.run.whole_games, 'game')} of {players}. {stand_ins(arms)}".strip()
