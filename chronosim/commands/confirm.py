"""Have a study's confirming player play its leading findings again, on fresh deals."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from chronosim.commands.playing import Where, teacher
from chronosim.report import CONFIRMATION, Report, confirming_runs
from chronosim.runs import Folder, Workers, log, play_study, read_manifest
from chronosim.studies import Arm, Study

FEWEST_GAMES = 20
SHARE = 10  # by default a confirmation has a tenth of the study's games
SEED_STEP = 1_000_003


def confirm_run(report: Report, where: Where) -> bool:
    """Play those games that the run's folder lacks. Returns whether there were any, and so a report to write again."""
    study, root = report.study, report.folder / CONFIRMATION
    if not study.confirm:
        return False
    begun = {run.folder: run for run in confirming_runs(report.folder)}
    free = (root / str(number) for number in count(1) if not (root / str(number)).exists())
    work = {}
    for players, arms in report.to_confirm().items():
        wanted = _confirming(study, study.confirm, players, arms)
        if report.run.manifest.models:
            wanted = replace(wanted, learn=True)
        path = next((path for path, run in begun.items() if _covers(run.study, wanted)), None)
        if path is None:
            path = next(free)
            work[path] = replace(wanted, seed=study.seed + SEED_STEP * int(path.name))
        elif not begun[path].finished or begun[path].study.games < wanted.games:
            saved = read_manifest(path).study
            games = max(saved.games, wanted.games)
            work[path] = replace(saved, plugins=study.plugins, metrics=study.metrics, games=games)
    if not work:
        return False
    with Workers(next(iter(work.values())), where.workers, where.scheduler, where.timeout) as workers:
        log.info("confirming the leading findings with %s, on fresh deals", study.confirm)
        teach = teacher(study, workers, where, report.run)
        for path, confirming in work.items():
            with Folder(path) as folder:
                play_study(confirming, folder, workers, teach=teach, resume=True, quiet=where.quiet)
    return True


def _confirming(study: Study, player: str, players: int, arms: Sequence[Arm]) -> Study:
    """The study of just these arms at one player count, with the confirming player in every seat."""
    return replace(
        study,
        players=(players,),
        games=study.confirm_games or max(FEWEST_GAMES, study.games // SHARE),
        variants=tuple(arm.variant for arm in arms),
        settings=(replace(study.settings[0], strategies=(player,)),),
        varied={},
        targets=(),
        headline=(),
        confirm=None,
        arguments=(),
    )


def _covers(played: Study, wanted: Study) -> bool:
    same = (played.players, played.settings) == (wanted.players, wanted.settings)
    return same and set(wanted.variants) <= set(played.variants)
