"""The intervals against SciPy, and their coverage on made-up deals whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

from chronosim.metrics.games import WIN
from chronosim.metrics.metric import SHARE, Metric
from chronosim.stats import Tally, beside, combined

TRIALS = 4000  # a true coverage of 95% then shows as 94 to 96
DEALS = 200
MEAN = Metric("mean", "", "écus", "")
RATE = Metric("rate", "", SHARE, "")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def many(unit, numerators, denominators, weights=(1,), grain=1, line_ups=None):
    """An estimate for each trial, which is a column of the arrays and goes through the tally as a metric."""
    tally = Tally([Metric(str(trial), "", unit, "", grain=grain) for trial in range(TRIALS)], weights)
    tally.add(numerators, [np.broadcast_to(each, numerators[0].shape) for each in denominators], line_ups)
    return list(tally.estimates().values())


def estimate(metric, numerators, denominators):
    tally = Tally([metric])
    tally.add([numerators[:, None]], [denominators[:, None]])
    return tally.estimates().get(metric.name)


def difference(metric, arm, baseline):
    tally = Tally([metric], (1, -1))
    tally.add([arm[0][:, None], baseline[0][:, None]], [arm[1][:, None], baseline[1][:, None]])
    return tally.estimates()[metric.name]


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def test_a_mean_agrees_with_scipy(rng):
    totals = rng.integers(100, 200, 40)
    found, test = estimate(MEAN, totals, np.full(40, 4)), stats.ttest_1samp(totals / 4, 0)
    assert found.value == pytest.approx(totals.mean() / 4)
    assert (found.low, found.high) == pytest.approx(tuple(test.confidence_interval()), abs=1e-3)


def test_a_paired_difference_agrees_with_scipy(rng):
    before = rng.integers(100, 200, 40)
    after, ones = before + rng.choice([-9, -4, -1, 2, 5, 14], 40), np.ones(40)
    found, test = difference(MEAN, (after, ones), (before, ones)), stats.ttest_rel(after, before)
    assert (found.low, found.high) == pytest.approx(tuple(test.confidence_interval()))
    assert found.interval(0.001) == pytest.approx(tuple(test.confidence_interval(0.999)))


def test_a_rate_agrees_with_scipys_wilson_interval():
    found = estimate(RATE, np.arange(2000) < 460, np.ones(2000))
    expected = stats.binomtest(460, 2000).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=5e-5)
    strict = stats.binomtest(460, 2000).proportion_ci(0.9999, method="wilson")
    assert beside(found, 0.25).interval(1e-4) == pytest.approx((strict.low - 0.25, strict.high - 0.25), abs=2e-4)


def test_a_pooled_ratio_agrees_with_scipys_bootstrap(rng):
    tiles = rng.integers(20, 80, 500)
    forest = rng.binomial(tiles, rng.beta(2, 6, 500))
    expected = stats.bootstrap(
        (forest, tiles), lambda x, y, axis: x.sum(axis) / y.sum(axis), paired=True, n_resamples=4000, rng=rng
    ).confidence_interval
    found = estimate(RATE, forest, tiles)
    assert found.value == forest.sum() / tiles.sum()
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-3)


@pytest.mark.parametrize("deals", [30, DEALS])
def test_coverage_of_a_skewed_mean(rng, deals):
    margins = rng.negative_binomial(3, 0.3, (deals, TRIALS))
    assert 0.93 <= coverage(many("écus", [margins], [1]), 7) <= 0.97


def test_coverage_of_a_share_that_clusters_in_deals(rng):
    tiles = rng.integers(20, 80, (DEALS, TRIALS))
    forest = rng.binomial(tiles, rng.beta(2, 6, tiles.shape))
    assert 0.93 <= coverage(many(SHARE, [forest], [tiles]), 0.25) <= 0.97


def test_coverage_of_a_win_rate_with_shared_wins(rng):
    wins = rng.choice([0, WIN // 2, WIN], (DEALS, TRIALS), p=[0.72, 0.06, 0.22])
    assert 0.93 <= coverage(many(SHARE, [wins], [WIN], grain=WIN), 0.25) <= 0.97


def test_coverage_of_rotated_deals_whose_games_go_alike(rng):
    wins = WIN * rng.binomial(4, rng.beta(0.6, 1.4, (100, TRIALS)))
    assert 0.93 <= coverage(many(SHARE, [wins], [4 * WIN], grain=WIN), 0.3) <= 0.97


@pytest.mark.parametrize(("chances", "most"), [((0.9, 0.2), 0.97), ((0.99, 0.01), 1), ((1, 0.002), 1)])
def test_coverage_of_a_strategy_that_meets_weak_and_strong_rivals_in_turn(rng, chances, most):
    line_ups = np.arange(DEALS)[:, None] % 2
    wins = WIN * rng.binomial(2, np.array(chances)[line_ups], (DEALS, TRIALS))
    estimates = many(SHARE, [wins], [2 * WIN], grain=WIN, line_ups=line_ups)
    assert 0.93 <= coverage(estimates, np.mean(chances)) <= most


@pytest.mark.parametrize("rate", [0.0003, 0.0009, 0.003, 0.008, 0.015, 0.03, 0.999])
def test_coverage_of_rates_near_the_ends(rng, rate):
    assert coverage(many(SHARE, [rng.random((DEALS, TRIALS)) < rate], [1]), rate) >= 0.93


@pytest.mark.parametrize("rate", [0.001, 0.005, 0.015, 0.04, 0.15, 0.6])
@pytest.mark.parametrize("clump", [1, 4])
def test_coverage_of_rare_counts_alone_or_in_clumps(rng, rate, clump):
    counts = (rng.random((DEALS, TRIALS)) < rate) * rng.geometric(1 / clump, (DEALS, TRIALS))
    estimates = many("", [counts], [1])
    assert coverage(estimates, rate * clump) >= 0.93
    assert sum(each.interval(0.002)[0] > rate * clump for each in estimates) <= 0.003 * TRIALS


def test_coverage_of_a_paired_difference_in_shares(rng):
    tiles, leaning = rng.integers(20, 80, (2, DEALS, TRIALS)), rng.beta(2, 6, (DEALS, TRIALS))
    forest = [rng.binomial(tiles[0], leaning * 0.8), rng.binomial(tiles[1], leaning)]
    assert 0.93 <= coverage(many(SHARE, forest, tiles, (1, -1)), -0.05) <= 0.97


@pytest.mark.parametrize(("diverging", "most"), [(0.004, 1), (0.02, 1), (0.1, 1), (0.5, 0.97), (1, 0.97)])
def test_coverage_of_a_change_that_alters_few_games(rng, diverging, most):
    draws = rng.random((3, DEALS, TRIALS))
    before = draws[0] < 0.25
    after = np.where(draws[1] < diverging, draws[2] < 0.7, before)
    estimates = many(SHARE, [WIN * after, WIN * before], [WIN, WIN], (1, -1), WIN)
    assert 0.93 <= coverage(estimates, diverging * 0.45) <= most


@pytest.mark.parametrize("shared", [0, 100])
def test_coverage_of_runs_that_share_some_deals_or_none(rng, shared):
    luck, deal = rng.poisson(30, (300 - shared, TRIALS)), np.arange(300 - shared)[:, None]
    played = [deal >= 100 - shared, deal < 100]
    ecus = [(luck + rng.poisson(mean, luck.shape)) * mask for mean, mask in zip((12, 10), played, strict=True)]
    assert 0.93 <= coverage(many("écus", ecus, played, (1, -1)), 2) <= 0.97


def test_coverage_of_an_interaction(rng):
    luck = rng.poisson(30, (50, TRIALS))
    corners = [luck + rng.poisson(mean, luck.shape) for mean in (5, 7, 8, 13)]
    assert 0.93 <= coverage(many("écus", corners, [1] * 4, (1, -1, -1, 1)), 3) <= 0.97


def test_coverage_of_a_difference_between_player_counts(rng):
    few, more = (many("", [rng.poisson(mean, (DEALS, TRIALS))], [1]) for mean in (3, 8))
    assert (
        0.93 <= coverage((combined([(1, one), (-1, other)]) for one, other in zip(more, few, strict=True)), 5) <= 0.97
    )


def test_what_was_never_seen_is_not_ruled_out():
    zeros, ones = np.zeros(DEALS), np.ones(DEALS)
    assert estimate(RATE, zeros, ones).high == pytest.approx(0.019, abs=1e-3)
    assert estimate(MEAN, zeros, ones).high > 0.05
    assert estimate(MEAN, 28 * ones, ones).low < 27.99
    unmoved = difference(RATE, (zeros, ones), (zeros, ones))
    assert unmoved.low < -0.01 < 0.01 < unmoved.high
    assert unmoved.luck == 1


def test_a_few_deals_that_all_go_one_way_prove_nothing():
    ones = np.ones(4)
    assert difference(MEAN, (ones * 30, ones), (ones * 20, ones)).luck == stats.binomtest(4, 4).pvalue


def test_one_deal_gives_no_interval_and_none_no_value():
    found = estimate(MEAN, np.array([40]), np.array([1]))
    assert (found.value, found.low, found.high) == (40, 0, math.inf)
    assert estimate(RATE, np.zeros(5), np.zeros(5)) is None


def test_batches_do_not_change_the_figures(rng):
    tops, bottoms = rng.integers(0, 50, (2, 90, 1)), rng.integers(50, 99, (2, 90, 1))
    whole, pieces = Tally([RATE], (1, -1)), Tally([RATE], (1, -1))
    whole.add(tops, bottoms)
    for rows in np.split(rng.permutation(90), [1, 8, 60]):
        pieces.add(tops[:, rows], bottoms[:, rows])
    assert pieces.estimates() == whole.estimates()
