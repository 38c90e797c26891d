"""`run`: play a study into a folder and report on it, say what that would take, or play one of its games."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from chronosim.commands.playing import (
    Where,
    check_count,
    open_workers,
    saying_how_to_resume,
    teacher,
    warn_if_interpreted,
)
from chronosim.inputs import InputError, located
from chronosim.metrics import is_audit, next_games, side_studies, with_metrics, with_questions
from chronosim.outputs import check_folder
from chronosim.runs import (
    Folder,
    Manifest,
    Run,
    describe,
    estimate,
    logging_to,
    play_one_game,
    play_study,
    resume_command,
    saved_run,
)
from chronosim.studies import Plan, Study, with_more_varied

BUDGET_TIMES = 16  # the study's games


@dataclass(frozen=True)
class Options(Where):
    """The flags of `run` that are no part of the study."""

    out: Path | None = None
    resume: bool = False
    until_clear: bool = False
    budget: int | None = None
    report: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("--budget", self.budget)
        if self.resume and not self.out:
            raise InputError("--resume needs the run's folder: add --out DIR.")
        if self.budget and not (self.until_clear or self.resume):
            raise InputError("--budget goes with --until-clear.")

    def saved(self) -> Manifest | None:
        """The run that is being resumed."""
        return saved_run(self.out) if self.out and self.resume else None


def run_command(
    say: Callable[[str], object],
    study: Study,
    given: dict[str, Any],
    dry_run: bool,
    one_game: int | None,
    pdb: bool,
    no_report: bool,
    **flags: Any,
) -> None:
    """Play one game, estimate the study or run it, as the flags ask."""
    if pdb and one_game is None:
        raise InputError("--pdb goes with --one-game SEED.")
    options = Options(**flags, report=not no_report)
    study = study_to_resume(study, options, set(given))
    if one_game is not None:
        with logging_to(quiet=options.quiet):
            warn_if_interpreted()
            say(play_one_game(study, one_game, pdb))
    elif dry_run:
        study = with_questions(study)
        with open_workers(study, options) as workers:
            for line in chain(describe(study), estimate(study, workers, options.out, options.resume)):
                say(line)
        say("Any learning, confirmation, audit of the players or further games of --until-clear would add to that.")
    else:
        run(study, options, say)


def run(study: Study, options: Options, say: Callable[[str], object]) -> Path:
    """Play the games that the folder lacks, and return the folder. `say` gets each summary as soon as there is one."""
    # The targets of a study that was read back from its folder can't be mended, so they don't stop it.
    study = with_metrics(study) if options.resume and study.path is None else with_questions(study)
    budget, out = _budget(study, options), options.out
    if options.report and out and (out / "report").exists():
        check_folder(out / "report")
    flags = options.flags() + ([] if options.report else ["--no-report"])
    with (
        open_workers(study, options) as workers,
        Folder(out) as folder,
        saying_how_to_resume(resume_command(folder.path, *flags), lambda: folder.begun),
    ):
        play_study(study, folder, workers, teacher(study, workers), options.resume, budget, next_games)
        for path, side in side_studies(study, folder.path).items() if is_audit(study) else ():
            with Folder(path) as inside:
                play_study(side, inside, workers)
        workers.close()
        if options.report:
            _report(folder, options, say)
        else:
            say(f"{folder.manifest.size:,} games are in {folder.path}")
    return folder.path


def _budget(study: Study, options: Options) -> int | None:
    """None leaves a resumed run with the budget that it has."""
    if options.budget and options.budget < study.games:
        raise InputError(f"--budget {options.budget} is less than the {study.games} games that the study begins with.")
    if options.until_clear and not options.budget:
        return saved.budget if (saved := options.saved()) and saved.budget else BUDGET_TIMES * study.games
    return options.budget


def _report(folder: Folder, where: Where, say: Callable[[str], object]) -> None:
    from chronosim.commands.confirm import confirm_run, set_aside_damaged  # only now, for the report is slow to load
    from chronosim.report import Report

    set_aside_damaged(folder.path)
    run = Run(folder.path)
    # A confirmation has to count plugins' metrics, and the folder holds only their values.
    report = Report(run, replace(run.study, metrics=folder.manifest.study.metrics))
    say(report.write())
    if confirm_run(report, where):
        say(f"\n{report.write()}")


def study_to_resume(study: Study, options: Options, given: set[str]) -> Study:
    """Return the folder's own study, with any of the flags that only add to it.

    Other flags describe the study anew. Without a STUDY, it still has the folder's games, players and `learn` unless
    they are given, so that no default adds games that nobody asked for.
    """
    adding = {"games", "players", "learn"}
    if "source" in given or not (manifest := options.saved()):
        return study
    if given - adding - {"confirm", "varies"}:
        return replace(study, **{key: getattr(manifest.study, key) for key in adding - given})
    with located(f"the run in {options.out} needs its plugin"):
        plugins = tuple(plugin.read_again() for plugin in manifest.study.plugins)
    saved = replace(manifest.study, plugins=plugins, **{key: getattr(study, key) for key in given - {"varies"}})
    if "varies" in given:
        saved = with_more_varied(saved, study)
    Plan.of(saved)  # which refuses a player count that the rules can't seat
    return saved
