import os

import pytest

from chronosim.runs.backends.cores import default_workers

GIB = str(2**30)


@pytest.mark.parametrize(
    ("groups", "files", "workers"),
    [
        (None, {}, 16),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 16),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/jobs/mine", {"jobs/cpu.max": "400000 100000", "jobs/mine/cpu.max": "max 100000"}, 4),
        ("0::/", {"memory.max": GIB}, 2),
        ("0::/", {"memory.max": "1000"}, 1),
        ("3:cpu,cpuacct:/a", {"cpu,cpuacct/cpu.cfs_quota_us": "500", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 5),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
        ("4:memory:/", {"memory/memory.limit_in_bytes": GIB}, 2),
    ],
)
def test_the_default_respects_affinity_and_container_limits(tmp_path, monkeypatch, groups, files, workers):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {**files, **({"proc/self/cgroup": groups} if groups else {})}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n", encoding="ascii")
    assert default_workers(tmp_path) == workers


def test_a_system_without_affinity_counts_its_cores(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 6)
    assert default_workers(tmp_path) == 6
