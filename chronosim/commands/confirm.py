"""Have a study's confirming player play its leading findings again, on fresh deals."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from chronosim.commands.playing import Where, teacher
from chronosim.report import CONFIRMATION, Report, confirming_runs
from chronosim.runs import MANIFEST, Folder, Run, RunError, Teacher, Workers, log, play_study, read_models
from chronosim.studies import Arm, Study, learners

FEWEST_GAMES = 20
SHARE = 10  # by default a confirmation has a tenth of the study's games
SEED_STEP = 1_000_003


def confirm_run(report: Report, where: Where) -> bool:
    """Play those games that the run's folder lacks. Returns whether there were any, and so a report to write again."""
    study, root = report.study, report.folder / CONFIRMATION
    if not study.confirm:
        return False
    begun, has_played = list(confirming_runs(report.folder)), False
    with Workers(study, where.workers, where.scheduler, where.timeout) as workers:
        teach = _as_learned(report.run) if learners(study) & {*study.tables[0]} else teacher(study, workers)
        for players, arms in report.to_confirm().items():
            wanted = _confirming(study, study.confirm, players, arms)
            if run := next((run for run in begun if _covers(run.study, wanted)), None):
                if run.finished and run.study.games >= wanted.games:
                    continue
                path, games = run.folder, max(run.study.games, wanted.games)
                wanted = replace(run.study, plugins=study.plugins, metrics=study.metrics, games=games)
            else:
                number = next(number for number in count(1) if not (root / str(number)).exists())
                path, learn = root / str(number), bool(report.run.manifest.models) or study.learn
                wanted = replace(wanted, seed=study.seed + SEED_STEP * number, learn=learn)
            log.info("confirming the leading findings at %d players with %s, on fresh deals", players, study.confirm)
            with Folder(path) as folder:
                play_study(wanted, folder, workers, teach)
            has_played = True
    return has_played


def _as_learned(run: Run) -> Teacher:
    """A teacher that hands back the models which the run has learned, and teaches nothing new."""
    models = read_models(run.folder, run.manifest.models)
    return lambda arm: models[arm.label].source if arm.label in models else None


def set_aside_damaged(folder: Path) -> None:
    """Rename any of a run's confirmations that can't be read, so that its games are played again."""
    for path in [manifest.parent for manifest in folder.glob(f"{CONFIRMATION}/[0-9]*/{MANIFEST}")]:
        try:
            Run(path)
        except RunError:
            log.warning("%s is damaged, so its games will be played again", path)
            path.rename(path.with_name(f"damaged-{os.urandom(2).hex()}"))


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
