"""Playing a study into a folder."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from chronosim.runs.dry_run import time_on
from chronosim.runs.learning import Teacher, prepare_players
from chronosim.runs.logs import log, logging_to_file, progress_bar
from chronosim.runs.orders import Order
from chronosim.runs.resume import check_same_games, starting_point
from chronosim.runs.store.folder import LOG, Folder
from chronosim.runs.store.manifest import Manifest, gaps
from chronosim.runs.store.open import Run
from chronosim.runs.store.responses import read_models
from chronosim.runs.store.schedule import Step
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Workers
from chronosim.studies import Plan, Study, registry_for, takes_a_model

Wanted = Callable[[Run, int], Mapping[tuple[str, int], int]]  # given a budget, the games by label and player count
TIMED_SECONDS = 4  # of the workers' first games, from which the whole run's time is worked out
LONG_SECONDS = 15  # a run that is longer says so


def play_study(
    study: Study,
    folder: Folder,
    workers: Workers,
    wanted: Wanted | None = None,
    *,
    teach: Teacher | None = None,
    resume: bool = False,
    budget: int | None = None,
    quiet: bool = False,
) -> int:
    """Play the games that the folder lacks, and with a budget those `wanted` next. Returns how many it then holds."""
    manifest = starting_point(folder.path, study, resume, budget)
    if manifest.parts and (manifest.budget or gaps(manifest.parts, manifest.schedule.games)):
        check_same_games(Run(folder.path, manifest), _order(folder, manifest), workers)
    with contextlib.ExitStack() as stack:
        stack.callback(folder.settle)
        folder.begin(manifest)
        with folder.writing():
            stack.enter_context(logging_to_file(folder.path / LOG))
        log.debug("%s", study.command())
        try:
            prepare_players(folder, workers, teach)
            _play(folder, workers, quiet)
            while wanted and manifest.budget and (steps := _next_steps(Run(folder.path), wanted)):
                for step in steps:
                    log.info("%d variants and player counts go on to %s games", len(step.arms), f"{step.games:,}")
                old = folder.manifest
                looks = {*old.looks, *(old.schedule.reached[place] for step in steps for place in step.arms)}
                folder.begin(replace(old, steps=(*old.steps, *steps), looks=tuple(sorted(looks))))
                _play(folder, workers, quiet)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            raise
    return folder.manifest.schedule.games


def _next_steps(run: Run, wanted: Wanted) -> list[Step]:
    reached = run.manifest.schedule.reached
    asked = {place: games for place, games in wanted(run, run.manifest.budget or 0).items() if games > reached[place]}
    return [
        Step(games, tuple(sorted(each for each in asked if asked[each] == games)))
        for games in sorted({*asked.values()})
    ]


def _order(folder: Folder, manifest: Manifest) -> Order:
    registry = registry_for(manifest.study.plugins)
    pupils = {spec for arm in manifest.study.arms for spec in arm.strategies if takes_a_model(registry.factory(spec))}
    return Order(manifest.schedule, as_parquet, False, read_models(folder.path, manifest.models), pupils)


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
    seconds, timed = 0.0, []
    with progress_bar(None, size, done=size - left, quiet=quiet) as bar:
        for _, played in workers.carry_out([(0, _order(folder, folder.manifest), lacking)]):
            folder.save(played.games, played.value)
            bar.update(len(played.games))
            if seconds < TIMED_SECONDS:
                timed.append(played.games)
                if (spent := seconds + played.seconds) >= TIMED_SECONDS:
                    _say_how_long(spent * _work(schedule, lacking) / _work(schedule, timed), workers)
            seconds += played.seconds
    folder.settle()
    folder.begin(replace(folder.manifest, seconds_per_game=round(seconds / left, 6)))
    log.debug("played %d games in %.1f s of the workers' time", left, seconds)


def _say_how_long(seconds: float, workers: Workers) -> None:
    if seconds >= LONG_SECONDS * workers.count:
        log.info("this will take %s. Ctrl-C keeps the games played so far.", time_on(workers, seconds))


def _work(plan: Plan, ranges: Sequence[range]) -> float:
    """About how many seats are played in these games. Variants with the same rules share a game's work."""
    size = sum(map(len, ranges))
    spread = [Random(0).choices(games, k=math.ceil(1000 * len(games) / size)) for games in ranges]
    return size * fmean(len(match.seats) / len(match.labels) for games in spread for match in map(plan.match, games))
