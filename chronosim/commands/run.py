"""`run`: play a study into a folder and report on it, say what that would take, or play one of its games."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from chronosim.commands.playing import Where, open_workers, teacher, warn_if_interpreted
from chronosim.inputs import InputError, located
from chronosim.metrics import (
    is_audit,
    measure,
    next_games,
    open_questions,
    settling,
    side_studies,
    with_metrics,
    with_questions,
)
from chronosim.outputs import check_folder
from chronosim.runs import (
    MANIFEST,
    Folder,
    GameFailed,
    RunError,
    describe,
    drop_damaged_games,
    estimate,
    log,
    logging_to,
    open_run,
    play_one_game,
    play_study,
    resume_command,
    saved_run,
)
from chronosim.studies import Study, with_more_varied

BUDGET_TIMES = 16  # the study's games


def run(
    study: Study,
    out: Path | None,
    where: Where,
    say: Callable[[str], object],
    *,
    resume: bool = False,
    until_clear: bool = False,
    budget: int | None = None,
    report: bool = True,
) -> Path:
    """Play the games that the folder lacks, and return the folder. `say` gets each summary as soon as there is one."""
    # The targets of a study that was read back from its folder can't be mended, so they don't stop it.
    study = with_metrics(study) if resume and study.path is None else with_questions(study)
    budget = _budget(study, out if resume else None, until_clear, budget)
    if report and out and (out / "report").exists():
        check_folder(out / "report")
    with open_workers(study, where) as workers, Folder(out) as folder, _saying_how_to_resume(folder, where, report):
        teach = teacher(study, workers, where)
        games = play_study(
            study, folder, workers, next_games, teach=teach, resume=resume, budget=budget, quiet=where.quiet
        )
        for path, side in side_studies(study, folder.path).items() if is_audit(study) else ():
            with Folder(path) as inside:
                play_study(side, inside, workers, resume=True, quiet=where.quiet)
        workers.close()
        if folder.manifest.budget:
            _say_what_is_open(folder.path)
        if report:
            _report(folder, where, say)
        else:
            say(f"{games:,} games are in {folder.path}")
    return folder.path


def _budget(study: Study, resumed: Path | None, until_clear: bool, budget: int | None) -> int | None:
    """None leaves a resumed run with the budget that it has."""
    if budget is not None and not until_clear and not resumed:
        raise InputError("--budget goes with --until-clear.")
    if budget is not None and budget < study.games:
        raise InputError(f"--budget {budget} is less than the {study.games} games that the study begins with.")
    if until_clear and budget is None:
        return (
            saved.budget if resumed and (saved := saved_run(resumed)) and saved.budget else BUDGET_TIMES * study.games
        )
    return budget


def _say_what_is_open(folder: Path) -> None:
    measures = measure(open_run(folder))
    if more := settling(measures):
        command = resume_command(folder, "--until-clear", "--budget", str(more.budget))
        log.warning("the budget is spent, and some questions are still open. To settle them:\n  %s", command)
    elif open_questions(measures):
        log.warning("some questions are still open, and the games are too few to say how many they need")
    else:
        log.info("every primary question is decided")


def _report(folder: Folder, where: Where, say: Callable[[str], object]) -> None:
    from chronosim.commands.confirm import confirm_run  # only now, for the report is slow to load
    from chronosim.report import CONFIRMATION, Report

    for manifest in folder.path.glob(f"{CONFIRMATION}/[0-9]*/{MANIFEST}"):
        drop_damaged_games(manifest.parent)
    run = open_run(folder.path)
    # A confirmation has to count plugins' metrics, and the folder holds only their values.
    report = Report(run, replace(run.study, metrics=folder.manifest.study.metrics))
    with folder.writing():
        summary = report.write()
    say(summary)
    if confirm_run(report, where):
        with folder.writing():
            summary = report.write(again=True)
        say(f"\n{summary}")


def dry_run(study: Study, out: Path | None, where: Where, *, resume: bool = False) -> Iterator[str]:
    """The study as it was read, and then the games, time and disk that it would take."""
    yield from describe(study := with_questions(study))
    with open_workers(study, where) as workers:
        yield from estimate(study, workers, out, resume)
    if is_audit(study):
        yield "Then the audit plays a ladder of players and a tournament of styles, which are not counted here."
    if study.learn or (study.learn is None and any(arm.rules.house or arm.rules.reward for arm in study.arms)):
        yield "First master may have to learn some variants, for a minute or so each, which is not counted here."
    if study.confirm:
        yield f"Then {study.confirm} plays the leading findings again, which is not counted here."


def one_game(study: Study, seed: int, *, debug: bool = False, quiet: bool = False) -> str:
    with logging_to(quiet=quiet):
        warn_if_interpreted()
        return play_one_game(study, seed, debug)


def study_to_resume(study: Study, folder: Path, given: set[str]) -> Study:
    """Return the folder's own study, with any of the flags that only add to it.

    Other flags describe the study anew. Without a STUDY or a plugin, it still has the folder's games, players and
    `learn` unless they are given, so that no default adds games that nobody asked for.
    """
    adding = {"games", "confirm", "players", "learn"}
    if given & {"study", "plugins"} or not (manifest := saved_run(folder)):
        return study
    with located(f"the run in {folder} needs its plugin"):
        saved = manifest.study.with_plugins_read_again()
    if given - adding - {"varies"}:
        return replace(study, **{key: getattr(saved, key) for key in adding - given - {"confirm"}})
    if "varies" in given:
        saved = with_more_varied(saved, study)
    saved = replace(saved, **{key: getattr(study, key) for key in given - {"varies"}})
    for arm in saved.arms:
        for players in saved.players:
            arm.rules.at(players)  # which refuses a count that the rules can't seat
    return saved


@contextlib.contextmanager
def _saying_how_to_resume(folder: Folder, where: Where, report: bool) -> Iterator[None]:
    flags = ["--workers", str(where.workers)] if where.workers else []
    flags += ["--scheduler", where.scheduler] if where.scheduler else []
    flags += ["--timeout", f"{where.timeout:g}"] if where.timeout != Where.timeout else []
    flags += [] if report else ["--no-report"]
    advice = f"The games saved so far are kept. To carry on:\n  {resume_command(folder.path, *flags)}"
    try:
        yield
    except KeyboardInterrupt:
        if not folder.begun:
            raise
        raise KeyboardInterrupt(f"interrupted. {advice}") from None
    except RunError as error:
        if not folder.begun or isinstance(error, GameFailed):  # mending a plugin rules out resuming
            raise
        raise RunError(f"{error}\n{advice}") from None
