"""The ratings and the luck fit, on made-up games whose truth is known."""

import math

import numpy as np
import pytest
from scipy import optimize, special

from chronosim.metrics.digest import anchor_of
from chronosim.metrics.luck import Luck
from chronosim.stats.ratings import POINTS, Ratings

NAMES = ["greedy", "strong", "weak"]
STRENGTH = np.array([0.0, 0.8, -0.5])


def tournament(rng, players, deals, rotations=1):
    """Gumbel noise gives Plackett-Luce orders. A deal's rotations repeat one result, the worst case of clustering."""
    seated = np.array([np.resize(rng.permutation(3), players) for _ in range(deals)])
    scores = STRENGTH[seated] + rng.gumbel(size=seated.shape)
    return [np.repeat(each, rotations, axis=0) for each in (np.arange(deals), seated, scores)]


def rate(deals, seated, scores, names=NAMES):
    ratings = Ratings(names, "greedy")
    ratings.add(np.array(deals), np.array(seated), np.array(scores))
    return ratings.estimates()


def test_ratings_agree_with_scipys_maximum_likelihood():
    deals, seated, scores = tournament(np.random.default_rng(1), 4, 300)
    order = np.take_along_axis(seated, np.argsort(-scores), axis=1)

    def misfit(free):
        strength = np.array([0, *free])[order]
        games = sum((special.logsumexp(strength[:, place:], axis=1) - strength[:, place]).sum() for place in range(4))
        return games + sum(np.logaddexp(0, each) - each / 2 for each in free)

    found = rate(deals, seated, scores)
    expected = optimize.minimize(misfit, [0, 0]).x * POINTS
    assert [found[name].value for name in NAMES] == pytest.approx([0, *expected], abs=0.01)


@pytest.mark.parametrize(("players", "rotations"), [(2, 2), (5, 1)])
def test_coverage_of_ratings(players, rotations):
    rng, covered = np.random.default_rng(2), []
    for _ in range(500):
        found = rate(*tournament(rng, players, 120, rotations))
        covered += [found[NAMES[i]].low <= STRENGTH[i] * POINTS <= found[NAMES[i]].high for i in (1, 2)]
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_tie_is_half_a_win():
    scores = [[0, 1]] * 50 + [[1, 1]] * 40 + [[1, 0]] * 10
    found = rate(range(100), [[0, 1]] * 100, scores, NAMES[:2])
    assert found["strong"].value == pytest.approx(400 * math.log10(70.5 / 30.5))


def test_a_strategy_that_never_loses_has_no_upper_bound():
    found = rate(range(100), [[0, 1]] * 100, [[0, 1]] * 100, NAMES[:2])["strong"]
    assert 400 < found.low < found.value < found.high == math.inf


def test_the_anchor_is_never_the_random_player():
    assert anchor_of(["random", "planner", "greedy"]) == "greedy"
    assert anchor_of(["random", "mine", "planner"]) == "mine"


def explain(rng, cards_weight, skill, deals=150):
    luck, cards = Luck(3, 3), rng.integers(0, 2, (deals, 3, 4)) * 2
    seated = np.array([rng.permutation(3) for _ in range(deals)])
    luck.add(
        np.arange(deals), seated, cards, cards_weight * cards[:, :, 0] + skill * seated + rng.normal(size=(deals, 3))
    )
    return luck.estimates()


@pytest.mark.parametrize(("weight", "most"), [(0, 1), (0.6, 0.97)])
def test_coverage_of_the_share_that_cards_explain(weight, most):
    rng, truth = np.random.default_rng(3), weight**2 / (weight**2 + 1)
    found = [explain(rng, weight, 0)["explained_by_cards"] for _ in range(300)]
    assert 0.93 <= np.mean([each.low <= truth <= each.high for each in found]) <= most
    assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=0.006)


def test_skill_and_cards_are_told_apart():
    found = explain(np.random.default_rng(4), 1, 2, deals=5000)
    shares = [found[f"explained_by_{cause}"].value for cause in ("seat", "skill", "cards")]
    assert shares == pytest.approx([0, 4 / 6, 1 / 6], abs=0.015)


def test_too_few_deals_explain_nothing():
    assert explain(np.random.default_rng(5), 1, 2, deals=20) == {}
