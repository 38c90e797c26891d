"""Verdicts keep their error rate however often the games are read and extended."""

import numpy as np
import pytest
from scipy import stats

from chronosim.metrics import Metric
from chronosim.stats import (
    Estimate,
    Question,
    Tally,
    Verdict,
    bound_rate,
    early_looks,
    judge,
)
from chronosim.stats.looks import claim_share

STUDIES, FAMILY = 1500, 4
SIZES = [25 * 2**look for look in range(7)]


def calls(truth, noticeable, sizes=SIZES, allowing=True):
    """By look, study and question, the call on paired differences that scatter round the truth."""
    rng, found = np.random.default_rng(1), []
    tally = Tally([Metric(str(number), "", "", "") for number in range(STUDIES * FAMILY)], (1, -1))
    for look, deals in enumerate(np.diff([0, *sizes])):
        moved = rng.integers(-10, 11, (deals, STUDIES * FAMILY)) + truth
        tally.add([moved, 0 * moved], [np.ones_like(moved)] * 2)
        asked = [Question.difference(each, noticeable, look=look * allowing) for each in tally.estimates().values()]
        found.append([judge(asked[start : start + FAMILY]) for start in range(0, len(asked), FAMILY)])
    return np.array([[[(each.clear, each.bound) for each in study] for study in look] for look in found])


def test_the_looks_share_out_one_error_rate():
    assert sum(map(claim_share, range(200))) == pytest.approx(1)
    assert sum(map(bound_rate, range(200))) / 2 == pytest.approx(0.05)


def test_with_no_effect_at_most_5_studies_in_100_claim_one_at_any_of_seven_looks():
    assert 0.02 < calls(0, 1)[..., 0].any(axis=(0, 2)).mean() <= 0.05
    assert calls(0, 1, SIZES[:3], allowing=False)[..., 0].any(axis=(0, 2)).mean() > 0.08


def test_an_effect_on_the_very_threshold_is_bounded_below_it_at_most_5_times_in_100_and_is_found():
    found = calls(10, 10)
    assert 0.02 < (found[..., 1] < 10).any(axis=0).mean() <= 0.05
    assert found[-1, :, :, 0].mean() > 0.99


def normal(value, error=1.0, deals=10**6):
    return Estimate(value, value - 1.96 * error, value + 1.96 * error, error, deals)


@pytest.mark.parametrize(
    ("ps", "clear"),
    [([0.04, 0.012, 0.001, 0.03], [False, True, True, False]), ([0.04, 0.012, 0.001, 0.02], [True] * 4), ([], [])],
)
def test_holm_steps_down_and_stops_at_the_first_failure(ps, clear):
    family = [Question.difference(normal(stats.norm.isf(p * claim_share(0) / 2)), 1) for p in ps]
    assert [answer.clear for answer in judge(family)] == clear


@pytest.mark.parametrize(("value", "verdict"), [(5, "within"), (9, "open"), (11, "open"), (14, "beyond")])
def test_a_target_is_judged_by_its_whole_interval_and_never_on_a_handful_of_deals(value, verdict):
    assert judge([Question(normal(value), (0, 10))])[0].verdict is Verdict(verdict)
    assert judge([Question(normal(value, deals=9), (0, 10))])[0].verdict is Verdict.OPEN


@pytest.mark.parametrize(
    ("truth", "limits", "null"), [(0.5, (-0.5, 0.5), (0, 0)), (2.5, (0, 3), None), (4, (0, 3), None)]
)
def test_the_games_that_a_question_needs_decide_it_4_times_in_5(truth, limits, null):
    def answer(value, games, look):
        return judge([Question(normal(value, 4 / games**0.5, games), limits, games, look, null=null)])[0]

    needed, rng = answer(truth, 70, 0).games_needed, np.random.default_rng(1)
    wanted = Verdict.WITHIN if truth == 2.5 else Verdict.BEYOND
    decided = [answer(value, needed, 1).verdict is wanted for value in rng.normal(truth, 4 / needed**0.5, 1000)]
    assert 0.76 <= np.mean(decided) <= 0.88


def test_a_check_looks_each_time_that_its_games_double():
    assert (early_looks(199), early_looks(900)) == ([199], [113, 225, 450, 900])
