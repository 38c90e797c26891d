"""How many workers this process may really use, which in a container is not what the machine has."""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

WORKER_BYTES = 300 * 2**20
MOST_ON_WINDOWS = 30  # it waits on 63 handles at most, and each worker has two


def default_workers(root: Path = Path("/")) -> int:
    limits: list[float] = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _control_groups(root):
        quota = _numbers(group / "cpu.max") or _numbers(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(math.ceil(quota[0] / quota[1]))
        for memory in _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes"):
            limits.append(memory // WORKER_BYTES - 1)  # one share is the parent's
    return allowed_workers(max(1, int(min(limits))))


def allowed_workers(workers: int) -> int:
    return min(workers, MOST_ON_WINDOWS) if sys.platform == "win32" else workers


def _control_groups(root: Path) -> Iterator[Path]:
    """This process's Linux control groups (version 1 or 2), and those above them, whose limits bind it too."""
    try:
        lines = (root / "proc/self/cgroup").read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        controllers, _, name = line.partition(":")[2].partition(":")
        group = Path(name.lstrip("/"))
        for each in (group, *group.parents):
            yield root / "sys/fs/cgroup" / controllers / each


def _numbers(*files: Path) -> list[int]:
    """The files' numbers; none if a file is missing or sets no limit."""
    try:
        numbers = [int(word) for file in files for word in file.read_text(encoding="ascii").split()]
    except (OSError, ValueError):
        return []
    return numbers if all(number > 0 for number in numbers) else []
