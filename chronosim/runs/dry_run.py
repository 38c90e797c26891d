"""What a study would play, and how long a run will take."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from chronosim.rules import describe_differences, draw_map, published
from chronosim.runs.errors import listed
from chronosim.runs.jobs import Order, Played
from chronosim.runs.resume import starting_point
from chronosim.runs.store.manifest import Manifest
from chronosim.runs.store.tables import as_parquet
from chronosim.runs.workers import Chunk, Workers
from chronosim.studies import Study

VARIANTS_LISTED = 30
TIMED_SECONDS = 3  # of the workers' first games, from which the whole run's time is worked out


def describe(study: Study) -> Iterator[str]:
    """The study as it was read."""
    for land in dict.fromkeys(arm.rules.map for arm in study.arms):
        yield f"{draw_map(land)}\n"
    changes = describe_differences(published(), study.rules)
    yield f"Rules that differ from the published ones:{listed(changes, len(changes)) or ' none'}"
    if others := [
        f"{each.name}: {'; '.join(describe_differences(study.rules, each.rules)) or 'the same rules as the baseline'}"
        for each in study.variants[1:]
    ]:
        yield f"Variants beside the baseline:{listed(others, VARIANTS_LISTED)}"
    yield f"Strategies: {'; then '.join(', '.join(table) for table in study.tables)}"
    yield f"Players: {', '.join(map(str, study.players))}"
    yield f"Seed: {study.seed}"


def estimate(study: Study, workers: Workers, folder: Path | None, resume: bool) -> Iterator[str]:
    """The games, time and disk, from the first games, which are not kept."""
    manifest = starting_point(folder, study, resume)
    left = manifest.games_left
    yield f"Games: {left:,} to play, to reach {study.games:,} for each variant and player count"
    order, played = Order.of(folder or Path(), manifest, as_parquet), []
    for chunk in workers.carry_out(Chunk(order, games) for games in manifest.gaps):
        played.append(chunk)
        if seconds := forecast(manifest, played, workers):
            break
    if played:
        size = sum(len(file) for each in played for file in each.value.values())
        yield f"Time: {time_on(workers, seconds or sum(each.seconds for each in played))}, and then the report"
        yield f"Disk: about {tqdm.format_sizeof(size * left / sum(len(each.games) for each in played))}B"


def forecast(manifest: Manifest, played: Sequence[Played], workers: Workers) -> float:
    """The seconds that one worker would need for all that a run lacked, or 0 if too little is played to tell."""

    def work(ranges: Sequence[range]) -> float:
        """About how many seats are played. Variants with the same rules share a game."""
        sample = manifest.schedule.sample(ranges, 1000)
        return sum(map(len, ranges)) * fmean(len(match.seats) / len(match.labels) for match in sample)

    timed = played[workers.count :]  # a worker's first games are slow
    seconds = sum(each.seconds for each in timed)
    return seconds * work(manifest.gaps) / work([each.games for each in timed]) if seconds >= TIMED_SECONDS else 0


def time_on(workers: Workers, seconds: float) -> str:
    """Such as "about 3 minutes on 2 workers", for work that would take one worker these seconds."""
    return f"about {duration(1 + seconds / workers.count)} on {workers.count} worker{'s' if workers.count > 1 else ''}"


def duration(seconds: float) -> str:
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
