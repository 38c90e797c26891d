"""The interval of every metric, where the truth is known.

Deals are drawn from a pool of real `random` games, so a metric has its real shape and the pool's value is its truth.
"""

import numpy as np
import pytest

from chronosim import load_rules, open_run
from chronosim.metrics.games import Games
from chronosim.metrics.registry import deal_sums, under
from chronosim.stats import Tally
from tests.metrics.invented_games import metrics_at
from tests.runs.helpers import run

PLAYERS, POOL = 3, 3000
METRICS = metrics_at(PLAYERS, 7)


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool") / "run"
    run(folder, "--players", PLAYERS, "--games", POOL, "--strategy", "random")
    (batch,) = open_run(folder).batches()
    return under(load_rules().at(PLAYERS), METRICS, deal_sums(Games(*batch), METRICS)["baseline"])


def test_intervals_cover_the_truth_of_every_metric(pool):
    rng, truths = np.random.default_rng(1), pool.numerators.sum(axis=0) / pool.denominators.sum(axis=0)
    covered = []
    for _ in range(1000):
        tally, rows = Tally(METRICS), rng.integers(POOL, size=200)
        tally.add([pool.numerators[rows]], [pool.denominators[rows]])
        found = tally.estimates().values()
        covered.append([each.low <= truth <= each.high for each, truth in zip(found, truths, strict=True)])
    coverage = dict(zip(METRICS, np.mean(covered, axis=0), strict=True))
    assert {metric.name: share for metric, share in coverage.items() if share < 0.925} == {}  # 3.5 errors below 95%
    assert all(0.93 <= share <= 0.97 for metric, share in coverage.items() if metric.primary)
