import os
from dataclasses import replace
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim.runs import Batch
from chronosim.runs.errors import RunError
from chronosim.runs.workers import Request, Workers
from chronosim.studies.load import study_from_flags
from chronosim.studies.plan import deal_seed
from tests.runs.helpers import PLUGIN

STUDY = study_from_flags(plugins=[PLUGIN], strategies=["moody"], varies=["cost.travel=2"])


@pytest.fixture(scope="module")
def workers():
    with Workers(STUDY, workers=2) as workers:
        yield workers


def games_by_deal(batch):
    return batch.results.group_by("variant", "deal").agg(pl.col("game").n_unique()).rows()


def test_requests_give_the_rows_of_a_run(workers, unbroken):
    requests = [Request(STUDY.arms, 3, range(5, 30)), Request(STUDY.arms[1:], 2, range(3))]
    counted = []
    answers = list(workers.play(requests, Batch._make, progress=counted.append))
    assert sum(counted) == 53
    for arms, players, deals in requests:
        ours = pl.concat(batch.actions for batch in answers).filter(players=players)
        theirs = chronosim.open_run(unbroken).actions.filter(
            pl.col("variant").is_in([arm.label for arm in arms]), pl.col("deal").is_in(deals), players=players
        )
        assert_frame_equal(*(rows.drop("game").sort("variant", "deal", "step") for rows in (ours, theirs.collect())))


def test_workers_reduce_whole_deals_of_arms_that_the_study_never_had(workers):
    arms = [STUDY.arms[0], replace(STUDY.arms[1], strategies=("random", "moody"))]
    answers = workers.play([Request(arms, 5, range(10**6, 10**6 + 9))], reduce=games_by_deal)
    expected = [
        (name, 10**6 + deal, games) for name, games in [("baseline", 1), ("cost.travel=2", 5)] for deal in range(9)
    ]
    assert sorted(row for rows in answers for row in rows) == expected


def threads(batch):
    return pl.thread_pool_size()


def test_a_worker_has_one_thread_and_the_parent_keeps_its_own(workers):
    before = dict(os.environ)
    assert list(workers.play([Request(STUDY.arms[:1], 2, range(1))], reduce=threads)) == [1]
    assert dict(os.environ) == before


def ecus(spec, seeds, number, referee):
    seed = seeds[number]
    return list(referee.play(STUDY.rules, [spec, referee.registry.factory(spec)()], seed).ecus)


def test_any_task_is_done_with_the_plugins_and_the_usual_reports(workers, unbroken):
    games = chronosim.open_run(unbroken).results.filter(variant="baseline", players=2)
    seeds, expected = games.group_by("seed").agg("ecus").collect()
    assert workers.map(partial(ecus, "moody", seeds), range(len(seeds)), id) == expected.to_list()
    with pytest.raises(RunError, match=r"the game of seed \d+ failed: the strategy in seat 1 raised ValueError"):
        workers.map(partial(ecus, "moody:fault=raise", range(50)), range(50), id)


def test_it_plays_on_after_a_failure_and_after_a_caller_has_had_enough(workers):
    broken = replace(STUDY.arms[0], strategies=("moody:fault=raise",))
    with pytest.raises(RunError, match="too many swords"):
        list(workers.play([Request([broken], 2, range(50))], Batch._make))
    endless = workers.play([Request(STUDY.arms, 2, range(10**6))], Batch._make)
    next(endless)
    endless.close()
    [batch] = workers.play([Request(STUDY.arms[:1], 2, range(7, 8))], Batch._make)
    assert batch.results["seed"].unique().to_list() == [deal_seed(1, 2, 7)]
