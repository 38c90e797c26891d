"""Measure the time and peak memory of `chronosim run` and `chronosim report` at several sizes, and the bytes per game.

    python scripts/scale.py 20000 200000 1000000

Each size is the games in all, at 2 to 5 players. A million `random` games need about a gigabyte in the
temporary folder, or in --scratch.
"""

import contextlib
import platform
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

import click
import psutil

PLAYER_COUNTS = 4


class Cost(NamedTuple):
    seconds: float
    own_cpu: float  # seconds, without the workers
    own_peak: int  # bytes resident in the command's own process
    peak: int  # and with its workers


def measure(*words: str) -> Cost:
    began = time.perf_counter()
    process = psutil.Popen([sys.executable, "-m", "chronosim", *words], stdout=DEVNULL)
    own_cpu, own_peak, peak = 0.0, 0, 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            own = process.memory_info().rss
            own_cpu, own_peak = sum(process.cpu_times()[:2]), max(own_peak, own)
            peak = max(peak, own + sum(child.memory_info().rss for child in process.children(recursive=True)))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"chronosim {words[0]} failed with exit code {process.returncode}")
    return Cost(time.perf_counter() - began, own_cpu, own_peak, peak)


def row(games: int, flags: list[str], scratch: str | None) -> list[str]:
    each = games // PLAYER_COUNTS
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        run = measure("run", *flags, "--games", str(each), "--out", folder, "--no-report", "--quiet")
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        report = measure("report", folder)
    return [
        f"{each * PLAYER_COUNTS:,}",
        f"{run.seconds:.1f} s",
        f"{run.peak / 1e6:.0f} MB",
        f"{run.own_peak / 1e6:.0f} MB, {run.own_cpu:.1f} s",
        f"{report.seconds:.1f} s",
        f"{report.peak / 1e6:.0f} MB",
        f"{size / (each * PLAYER_COUNTS):,.0f}",
    ]


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, type=int)
@click.option("--strategy", default="random")
@click.option("--workers", default="2")
@click.option("--scratch", help="Where the runs go, until each has been measured.")
def main(sizes: tuple[int, ...], strategy: str, workers: str, scratch: str | None) -> None:
    print(f"{platform.platform()}, Python {platform.python_version()}, {workers} workers, {strategy}\n")
    head = ["games", "`run`", "peak memory", "parent's memory, CPU", "`report`", "peak memory", "bytes per game"]
    print(f"| {' | '.join(head)} |\n{'| ---: ' * len(head)}|", flush=True)
    for games in sizes or (20_000, 200_000):
        cells = row(games, ["--strategy", strategy, "--workers", workers], scratch)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
