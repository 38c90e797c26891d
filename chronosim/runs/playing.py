"""Playing a study into a folder."""

import contextlib
import time
from collections.abc import Sequence

from chronosim.runs.backends.jobs import Order
from chronosim.runs.logs import log, logging_to_file, progress_bar
from chronosim.runs.resume import starting_point
from chronosim.runs.store.folder import LOG, Folder, writing
from chronosim.runs.store.manifest import gaps
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Workers
from chronosim.studies import Plan, Study


def play_study(study: Study, folder: Folder, workers: Workers, *, resume: bool = False, quiet: bool = False) -> int:
    """Play the games that the folder lacks. Returns how many it then holds."""
    plan = Plan.of(study)
    size = plan.size(study.games)
    manifest = starting_point(folder.path, study, plan, resume)
    lacking = gaps(manifest.parts, size)
    with contextlib.ExitStack() as stack:
        stack.callback(folder.settle)
        folder.begin(manifest)
        with writing(folder.path):
            stack.enter_context(logging_to_file(folder.path / LOG))
        log.debug("%s", study.command())
        try:
            _play(plan, lacking, size, folder, workers, quiet)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            raise
    return size


def _play(plan: Plan, lacking: Sequence[range], size: int, folder: Folder, workers: Workers, quiet: bool) -> None:
    left = sum(map(len, lacking))
    if not left:
        log.info("%s holds all its %s games already", folder.path, f"{size:,}")
        return
    log.info(
        "playing %s games into %s", f"{left:,}" if left == size else f"the other {left:,} of {size:,}", folder.path
    )
    began = time.perf_counter()
    with progress_bar(None, size, done=size - left, quiet=quiet) as bar:
        for _, played in workers.carry_out([(0, Order(plan, as_parquet, whole_deals=False), lacking)]):
            folder.save(played.games, played.value)
            bar.update(len(played.games))
    log.debug("played %d games in %.1f s", left, time.perf_counter() - began)
