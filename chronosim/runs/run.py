"""Playing a study into a folder."""

import contextlib
import sys
import time
from collections.abc import Sequence

from tqdm import tqdm

from chronosim.runs.backends.jobs import Order
from chronosim.runs.logs import log, logging_to_file
from chronosim.runs.store.folder import LOG, Folder, writing
from chronosim.runs.store.manifest import gaps
from chronosim.runs.store.resume import starting_point
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Player
from chronosim.studies import Plan, Study


def play_study(study: Study, folder: Folder, player: Player, *, resume: bool = False, quiet: bool = False) -> int:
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
            _play(plan, lacking, size, folder, player, quiet)
        except BaseException as error:
            log.debug("stopped: %s", str(error) or type(error).__name__)
            raise
    return size


def _play(plan: Plan, lacking: Sequence[range], size: int, folder: Folder, player: Player, quiet: bool) -> None:
    left = sum(map(len, lacking))
    if not left:
        log.info("%s holds all its %s games already", folder.path, f"{size:,}")
        return
    log.info(
        "playing %s games into %s", f"{left:,}" if left == size else f"the other {left:,} of {size:,}", folder.path
    )
    began = time.perf_counter()
    seconds_between = 0.2 if sys.stderr.isatty() else 5  # a redirected bar is a line in a log
    with tqdm(
        total=size,
        initial=size - left,
        unit=" games",
        disable=quiet,
        smoothing=0.05,
        miniters=1,
        mininterval=seconds_between,
        dynamic_ncols=True,
    ) as bar:
        for _, played in player.carry_out([(0, Order(plan, as_parquet, whole_deals=False), lacking)]):
            folder.save(played.games, played.value)
            bar.update(len(played.games))
    log.debug("played %d games in %.1f s", left, time.perf_counter() - began)
