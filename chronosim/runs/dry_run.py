"""What a study would play, and what that would take."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from chronosim.rules import describe_differences, draw_map, published
from chronosim.runs.errors import listed
from chronosim.runs.jobs import Order
from chronosim.runs.referee import Referee
from chronosim.runs.resume import starting_point
from chronosim.runs.store.manifest import Manifest
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import LARGEST_CHUNK, Chunk, Workers
from chronosim.studies import Match, Plan, Study

VARIANTS_LISTED = 30


def describe(study: Study) -> Iterator[str]:
    """The study as it was read."""
    for map in dict.fromkeys(arm.rules.map for arm in study.arms):
        yield f"{draw_map(map)}\n"
    changes = describe_differences(published(), study.rules)
    yield f"Rules that differ from the published ones:{listed(changes, len(changes)) or ' none'}"
    if others := [
        f"{each.name}: {'; '.join(describe_differences(study.rules, each.rules)) or 'the same rules as the baseline'}"
        for each in study.variants[1:]
    ]:
        yield f"Variants beside the baseline:{listed(others, VARIANTS_LISTED)}"
    yield f"Strategies: {'; then '.join(', '.join(table) for table in study.tables)}"
    yield f"Players: {', '.join(str(count) for count in study.players)}"
    yield f"Seed: {study.seed}"


def estimate(study: Study, workers: Workers, folder: Path | None, resume: bool) -> Iterator[str]:
    """The games, time and disk, from a trial. A worker plays it, lest a plugin hang this process."""
    manifest = starting_point(folder, study, resume)
    size, left = manifest.schedule.games, sum(map(len, manifest.gaps))
    yield f"Games: {size:,} in all, from {study.games:,} for each variant and player count"
    if left < size:
        yield f"Still to play: {left:,}"
    if not left:
        return
    sample = _Sample(manifest, min(left, LARGEST_CHUNK))
    # With `whole_deals`, a game that fails ends the trial at once.
    [(_, played)] = workers.carry_out([Chunk(_Trial(as_parquet, sample, whole_deals=True), range(1))])
    tried, seconds, disk = played.value
    share = fmean(1 / len(match.labels) for match in sample.chosen)  # equal variants are played once
    yield f"Time: {time_on(workers, seconds * share * left / tried)}, and then the report"
    out = (folder or Path()).absolute()
    free = shutil.disk_usage(next(path for path in (out, *out.parents) if path.exists())).free
    yield f"Disk: about {tqdm.format_sizeof(disk * left / tried)}B, of {tqdm.format_sizeof(free)}B free"


class _Sample(Plan):
    """Games that are drawn at random from those that a run lacks."""

    def __init__(self, manifest: Manifest, size: int) -> None:
        super().__init__(manifest.study.seed, manifest.schedule.series)
        self.chosen = manifest.schedule.sample(manifest.gaps, size)

    def match(self, game: int) -> Match:
        return self.chosen[game]._replace(game=game, labels=self.chosen[game].labels[:1], rotations_left=0)


class _Trial(Order):
    """As much of a sample as a worker would hand in at once, so that its files are as large as a run's.

    Its result is the number of games, their seconds and their bytes.
    """

    plan: _Sample

    def carry_out(self, games: range, referee: Referee) -> tuple[range, object]:
        super().carry_out(games, referee)  # a worker's first game is slow
        began = time.perf_counter()
        tried, files = super().carry_out(range(len(self.plan.chosen)), referee)
        return games, (len(tried), time.perf_counter() - began, sum(map(len, files.values())))


def time_on(workers: Workers, seconds: float) -> str:
    """Such as "about 3 minutes on 2 workers", for work that would take one worker these seconds."""
    return f"about {duration(1 + seconds / workers.count)} on {workers.count} worker{'s' if workers.count > 1 else ''}"


def duration(seconds: float) -> str:
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
