"""Playing a study into a folder."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from chronosim.runs.dry_run import time_on
from chronosim.runs.evidence import other_games
from chronosim.runs.jobs import Order
from chronosim.runs.learning import Teacher, prepare_players
from chronosim.runs.logs import log, logging_to_file, progress_bar
from chronosim.runs.resume import refuse_to_resume, starting_point
from chronosim.runs.store.folder import LOG, Folder
from chronosim.runs.store.open import Run
from chronosim.runs.store.schedule import Place, Schedule, Step
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Chunk, Workers
from chronosim.studies import Study

Wanted = Callable[[Run, int], Mapping[Place, int]]  # given a budget, the games that each arm should have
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
    if manifest.parts and (manifest.budget or manifest.gaps):
        refuse_to_resume(folder.path, other_games(Run(folder.path, manifest), workers))
    with contextlib.ExitStack() as stack:
        stack.callback(folder.settle)
        folder.begin(manifest)
        with folder.writing():
            stack.enter_context(logging_to_file(folder.path / LOG))
        log.debug("%s", study.command())
        try:
            prepare_players(folder, workers, teach)
            _play(folder, workers, quiet)
            while wanted and manifest.budget and _go_on(folder, wanted(Run(folder.path), manifest.budget)):
                _play(folder, workers, quiet)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            raise
    return folder.manifest.schedule.games


def _go_on(folder: Folder, wanted: Mapping[Place, int]) -> bool:
    """Add the games that are wanted to the folder's schedule. Returns whether there are any."""
    old, reached = folder.manifest, folder.manifest.schedule.reached
    asked = {place: games for place, games in sorted(wanted.items()) if games > reached[place]}
    steps = [Step(games, tuple(each for each in asked if asked[each] == games)) for games in sorted({*asked.values()})]
    for step in steps:
        log.info("%d variants and player counts go on to %s games", len(step.arms), f"{step.games:,}")
    if steps:
        looks = {*old.looks, *(reached[place] for place in asked)}
        folder.begin(replace(old, steps=(*old.steps, *steps), looks=tuple(sorted(looks))))
    return bool(steps)


def _play(folder: Folder, workers: Workers, quiet: bool) -> None:
    schedule, lacking = folder.manifest.schedule, folder.manifest.gaps
    size, left = schedule.games, sum(map(len, lacking))
    if not left:
        log.info("%s holds all its %s games already", folder.path, f"{size:,}")
        return
    log.info(
        "playing %s games into %s", f"{left:,}" if left == size else f"the other {left:,} of {size:,}", folder.path
    )
    order, seconds, timed = Order.of(folder.path, folder.manifest, as_parquet), 0.0, []
    with progress_bar(None, size, done=size - left, quiet=quiet) as bar:
        for _, played in workers.carry_out(Chunk(order, games) for games in lacking):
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


def _work(schedule: Schedule, ranges: Sequence[range]) -> float:
    """About how many seats are played in these games. Variants with the same rules share a game's work."""
    return sum(map(len, ranges)) * fmean(
        len(match.seats) / len(match.labels) for match in schedule.sample(ranges, 1000)
    )
