"""Playing a study into a folder."""

import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from chronosim.runs.logs import log, logging_to_file, progress_bar
from chronosim.runs.orders import Order
from chronosim.runs.resume import check_same_games, starting_point
from chronosim.runs.store.folder import LOG, Folder
from chronosim.runs.store.manifest import Manifest, gaps
from chronosim.runs.store.open import Run
from chronosim.runs.store.schedule import Step
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Workers
from chronosim.studies import Study

Wanted = Callable[[Run, int], Mapping[tuple[str, int], int]]  # given a budget, the games by label and player count


def play_study(
    study: Study,
    folder: Folder,
    workers: Workers,
    wanted: Wanted | None = None,
    *,
    resume: bool = False,
    budget: int | None = None,
    quiet: bool = False,
) -> int:
    """Play the games that the folder lacks, and with a budget those `wanted` next. Returns how many it then holds."""
    manifest = starting_point(folder.path, study, resume, budget)
    if manifest.parts and (manifest.budget or gaps(manifest.parts, manifest.schedule.games)):
        check_same_games(Run(folder.path, manifest), workers)
    with contextlib.ExitStack() as stack:
        stack.callback(folder.settle)
        folder.begin(manifest)
        with folder.writing():
            stack.enter_context(logging_to_file(folder.path / LOG))
        log.debug("%s", study.command())
        try:
            _play(folder, workers, quiet)
            while wanted and manifest.budget and (step := _next_step(folder.manifest, Run(folder.path), wanted)):
                log.info("%d variants and player counts go on to %s games", len(step.arms), f"{step.games:,}")
                old = folder.manifest
                folder.begin(replace(old, steps=(*old.steps, step), looks=(*old.looks, old.games)))
                _play(folder, workers, quiet)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            raise
    return folder.manifest.schedule.games


def _next_step(manifest: Manifest, run: Run, wanted: Wanted) -> Step | None:
    """An arm that a step has left out stays out, so that the games of a deal are always together."""
    asked = {
        arm: games
        for arm, games in wanted(run, manifest.budget or 0).items()
        if games > manifest.games and (not manifest.steps or arm in manifest.steps[-1].arms)
    }
    return Step(max(asked.values()), tuple(sorted(asked))) if asked else None


def _play(folder: Folder, workers: Workers, quiet: bool) -> None:
    schedule = folder.manifest.schedule
    size, lacking = schedule.games, gaps(folder.manifest.parts, schedule.games)
    left = sum(map(len, lacking))
    if not left:
        log.info("%s holds all its %s games already", folder.path, f"{size:,}")
        return
    log.info(
        "playing %s games into %s", f"{left:,}" if left == size else f"the other {left:,} of {size:,}", folder.path
    )
    began = time.perf_counter()
    with progress_bar(None, size, done=size - left, quiet=quiet) as bar:
        for _, played in workers.carry_out([(0, Order(schedule, as_parquet, whole_deals=False), lacking)]):
            folder.save(played.games, played.value)
            bar.update(len(played.games))
    folder.settle()
    log.debug("played %d games in %.1f s", left, time.perf_counter() - began)
