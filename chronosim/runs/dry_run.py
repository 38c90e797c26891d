"""What a study would play, and what that would take."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chronosim.rules import describe_differences, draw_map, published
from chronosim.runs.orders import Order
from chronosim.runs.resume import starting_point
from chronosim.runs.store.manifest import gaps
from chronosim.runs.store.tables import Batch, as_parquet
from chronosim.runs.workers import LARGEST_CHUNK, LONGEST_SECONDS, Workers
from chronosim.studies import Plan, Series, Study

VARIANTS_LISTED = 30
TRIAL_SECONDS = 3.0
TRIAL_GAMES = 256


def describe(study: Study) -> Iterator[str]:
    """The study as it was read."""
    for map in dict.fromkeys(arm.rules.map for arm in study.arms):
        yield f"{draw_map(map)}\n"
    changes = describe_differences(published(), study.rules)
    yield "Rules that differ from the published ones:" + ("".join(f"\n  {line}" for line in changes) or " none")
    if others := study.variants[1:]:
        yield "Variants beside the baseline:"
        for variant in others[:VARIANTS_LISTED]:
            changes = describe_differences(study.rules, variant.rules)
            yield f"  {variant.name}: {'; '.join(changes) or 'the same rules as the baseline'}"
        if len(others) > VARIANTS_LISTED:
            yield f"  and {len(others) - VARIANTS_LISTED:,} more"
    tables = dict.fromkeys(setting.strategies for setting in study.settings)
    yield f"Strategies: {'; then '.join(', '.join(table) for table in tables)}"
    yield f"Players: {', '.join(str(count) for count in study.players)}"
    yield f"Seed: {study.seed}"


def estimate(study: Study, workers: Workers, folder: Path | None, resume: bool) -> Iterator[str]:
    """The games, time and disk, from a short trial of each table of strategies at each player count."""
    manifest = starting_point(folder, study, resume)
    plan, size = manifest.schedule, manifest.schedule.games
    left = sum(map(len, gaps(manifest.parts, size)))
    yield f"Games: {size:,} in all, from {study.games:,} for each variant and player count"
    if left < size:
        yield f"Still to play: {left:,}"
    if not left:
        return
    seconds = disk = 0.0
    for series in plan.series:
        logged = Plan(study.seed, [series]).size(study.games) * left / plan.size(study.games)
        each, game_bytes, part_bytes = _trial(study, series, workers, TRIAL_SECONDS / len(plan.series))
        spent = each * logged * len(series.groups) * series.rotations / series.deal_size  # equal variants play once
        seconds += spent
        disk += logged * game_bytes + part_bytes * max(spent / LONGEST_SECONDS, logged / LARGEST_CHUNK)
    yield f"Time: {time_on(workers, seconds)}, and then the report"
    out = (folder or Path()).absolute()
    free = shutil.disk_usage(next(path for path in (out, *out.parents) if path.exists())).free
    yield f"Disk: about {_size(disk)}, of {_size(free)} free"


def _trial(study: Study, series: Series, workers: Workers, seconds: float) -> tuple[float, float, float]:
    """Seconds and bytes for each game, and bytes for each part. Workers play, lest a plugin hang this process."""
    arm = next(arm for arm in study.arms if arm.strategies == series.strategies)
    order = Order(Plan(study.seed, [Series([arm], series.players)]), _weigh, whole_deals=False)
    games = range(1)
    while True:  # a first game is slow, so go on to ever more of them while there is time
        parts = [played for _, played in workers.carry_out([(0, order, [games])])]
        spent = sum(part.seconds - part.value.extra_seconds for part in parts)
        seconds -= spent
        if len(games) >= TRIAL_GAMES or seconds < spent:
            return spent / len(games), sum(part.value.games for part in parts) / len(games), parts[0].value.part
        games = range(games.stop, games.stop + 4 * len(games))


class _Weight(NamedTuple):
    games: int  # bytes that grow with the games
    part: int  # bytes that any part has
    extra_seconds: float  # that a real run would not have spent


def _weigh(batch: Batch) -> _Weight:
    whole = sum(len(file.content) for file in as_parquet(batch).values())
    began = time.perf_counter()
    least = sum(len(file.content) for file in as_parquet(Batch(*(frame.head(1) for frame in batch))).values())
    return _Weight(whole - least, least, time.perf_counter() - began)


def time_on(workers: Workers, seconds: float) -> str:
    """Such as "about 3 minutes on 2 workers", for work that would take one worker these seconds."""
    return f"about {duration(1 + seconds / workers.count)} on {workers.count} worker{'s' if workers.count > 1 else ''}"


def duration(seconds: float) -> str:
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def _size(count: float) -> str:
    unit, length = next((pair for pair in [("TB", 1e12), ("GB", 1e9), ("MB", 1e6)] if count >= pair[1]), ("kB", 1e3))
    return f"{count / length:,.{1 if count < 10 * length else 0}f} {unit}"
