"""Verdicts keep their error rate however often the games are read and extended."""

import numpy as np
import pytest

from chronosim.metrics import Metric
from chronosim.stats import Call, Question, Tally, bound_rate, claim_rate, judge

STUDIES, FAMILY = 1500, 4
SIZES = [25 * 2**look for look in range(7)]


def calls(truth, noticeable, sizes=SIZES, allowing=True):
    """By look, study and question, the call on paired differences that scatter round the truth."""
    rng, found = np.random.default_rng(1), []
    tally = Tally([Metric(str(number), "", "", "") for number in range(STUDIES * FAMILY)], (1, -1))
    for look, deals in enumerate(np.diff([0, *sizes])):
        moved = rng.integers(-10, 11, (deals, STUDIES * FAMILY)) + truth
        tally.add([moved, 0 * moved], [np.ones_like(moved)] * 2)
        asked = [Question(each, noticeable, look * allowing) for each in tally.estimates().values()]
        found.append([judge(asked[start : start + FAMILY]) for start in range(0, len(asked), FAMILY)])
    return np.array([[[(each.call is Call.CLEAR, each.bound) for each in study] for study in look] for look in found])


def test_the_looks_share_out_one_error_rate():
    assert sum(map(claim_rate, range(200))) == pytest.approx(0.05)
    assert sum(map(bound_rate, range(200))) / 2 == pytest.approx(0.05)


def test_with_no_effect_at_most_5_studies_in_100_claim_one_at_any_of_seven_looks():
    assert 0.02 < calls(0, 1)[..., 0].any(axis=(0, 2)).mean() <= 0.05
    assert calls(0, 1, SIZES[:3], allowing=False)[..., 0].any(axis=(0, 2)).mean() > 0.08


def test_an_effect_on_the_very_threshold_is_bounded_below_it_at_most_5_times_in_100_and_is_found():
    found = calls(10, 10)
    assert 0.02 < (found[..., 1] < 10).any(axis=0).mean() <= 0.05
    assert found[-1, :, :, 0].mean() > 0.99
