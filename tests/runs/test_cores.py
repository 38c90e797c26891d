import pytest

from chronosim.runs.backends.pool import default_workers


@pytest.mark.parametrize(("limit", "workers"), [(None, 16), ("max", 16), (2**30, 2), (1000, 1), (2**40, 16)])
def test_the_default_is_a_worker_for_each_core_that_a_containers_memory_can_hold(tmp_path, monkeypatch, limit, workers):
    monkeypatch.setattr("loky.cpu_count", lambda: 16)
    if limit:
        (tmp_path / "memory.max").write_text(f"{limit}\n", encoding="ascii")
    assert default_workers(tmp_path / "memory.max") == workers
