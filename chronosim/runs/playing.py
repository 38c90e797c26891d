"""Playing a study into a folder."""

import contextlib
from collections.abc import Callable, Mapping

from chronosim.runs.differences import other_games
from chronosim.runs.dry_run import forecast, time_on
from chronosim.runs.errors import RunError
from chronosim.runs.jobs import Order
from chronosim.runs.learning import Teacher, prepare_players
from chronosim.runs.logs import log, logging_to_file, progress_bar
from chronosim.runs.resume import refuse_to_resume, starting_point
from chronosim.runs.store.folder import LOG, Folder
from chronosim.runs.store.open import Run
from chronosim.runs.store.schedule import Place, Step
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Chunk, Workers
from chronosim.studies import Study

Wanted = Callable[[Run, int], Mapping[Place, int]]  # given a budget, the games that each arm should have
LONG_SECONDS = 15  # a run that is longer says so


def play_study(
    study: Study,
    folder: Folder,
    workers: Workers,
    teach: Teacher | None = None,
    resume: bool = True,
    budget: int | None = None,
    wanted: Wanted | None = None,
) -> None:
    """Play the games that the folder lacks, and with a budget those `wanted` next."""
    manifest = starting_point(folder.path, study, resume, budget)
    if manifest.parts and (manifest.budget or manifest.gaps):
        refuse_to_resume(folder.path, other_games(Run(folder.path, manifest), workers))
    folder.begin(manifest)
    with logging_to_file(folder.path / LOG):
        log.debug("%s", study.command())
        try:
            prepare_players(folder, workers, teach)
            _play(folder, workers)
            while wanted and manifest.budget and _go_on(folder, wanted(Run(folder.path), manifest.budget)):
                _play(folder, workers)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            with contextlib.suppress(RunError, OSError):  # nothing is lost, since readers know the journal too
                folder.note()
            raise


def _go_on(folder: Folder, wanted: Mapping[Place, int]) -> bool:
    """Add the games that are wanted to the folder's schedule. Returns whether there are any."""
    old, reached = folder.manifest, folder.manifest.schedule.reached
    asked = {place: games for place, games in sorted(wanted.items()) if games > reached[place]}
    steps = [Step(games, tuple(each for each in asked if asked[each] == games)) for games in sorted({*asked.values()})]
    if steps:
        looks = {*old.looks, *(reached[place] for place in asked)}
        folder.note(steps=(*old.steps, *steps), looks=tuple(sorted(looks)))
    return bool(steps)


def _play(folder: Folder, workers: Workers) -> None:
    manifest = folder.manifest
    size, left = manifest.size, manifest.games_left
    if not left:
        log.info(f"{folder.path} holds all its {size:,} games already")
        return
    log.info(f"playing {'' if left == size else f'the other {left:,} of '}{size:,} games into {folder.path}")
    order, beginning, needed, seconds = Order.of(folder.path, manifest, as_parquet), [], 0.0, 0.0
    with progress_bar(None, size, size - left) as bar:
        for played in workers.carry_out(Chunk(order, games) for games in manifest.gaps):
            folder.save(played.games, played.value)
            bar.update(len(played.games))
            seconds += played.seconds
            if not needed:
                beginning.append(played)
                if (needed := forecast(manifest, beginning, workers)) > LONG_SECONDS * workers.count:
                    log.info("this will take %s. Ctrl-C keeps the games played so far.", time_on(workers, needed))
    folder.note(seconds_per_game=round(seconds / left, 6))
