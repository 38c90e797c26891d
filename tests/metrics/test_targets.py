"""Reading targets, and judging them."""

import math

import numpy as np
import pytest

from chronosim import InputError
from chronosim.gate.gate import Gate
from chronosim.metrics.registry import METRICS
from chronosim.metrics.sampling import Sample
from chronosim.metrics.target_file import read_targets
from chronosim.metrics.targets import Condition, judge_targets
from chronosim.stats import Verdict
from tests.metrics.invented_games import Invented, check, study_of


def conditions(folder, target, **flags):
    study = study_of(folder, f"players = [2, 3, 4]\n[[target]]\n{target}", **flags)
    return read_targets(study, study.arms, narrowed=bool(flags)).conditions["baseline"]


def judged(folder, target, truth, games=4000, seed=0):
    gate = Gate(study_of(folder, f"players = [2, 4]\ngames = {games}\n[check]\nmetrics = []\n[[target]]\n{target}"))
    return check(gate, {}, Invented(lambda name, setup, rng, n, _: truth(setup.players, rng, n), seed))


def find(condition, quotas):
    seen = {sample.players: sample.seen() for sample, _ in quotas}
    return judge_targets([condition], seen)[0]


def test_fair_seats_asks_each_seat_for_its_share(tmp_path):
    found = conditions(tmp_path, "fair_seats = 0.03\nplayers = [2, 4]")
    assert [(each.metric.name, each.players, round(each.low, 9), round(each.high, 9)) for each in found] == [
        *((f"win_seat_{seat}", 2, 0.47, 0.53) for seat in range(2)),
        *((f"win_seat_{seat}", 4, 0.22, 0.28) for seat in range(4)),
    ]


def test_a_target_applies_wherever_its_metric_exists_and_is_read_in_any_case(tmp_path):
    found = conditions(tmp_path, 'Metric = "Win_Seat_2"\nMAX = 0.4\nmin = 0')
    assert [(each.players, each.low, each.high) for each in found] == [(3, -math.inf, 0.4), (4, -math.inf, 0.4)]


def test_a_flag_may_leave_a_target_s_player_count_out_but_the_file_may_not(tmp_path):
    study = study_of(tmp_path, 'players = "2-5"\n[[target]]\nmetric = "ecus"\nmin = 9\nplayers = 5', players="2")
    assert read_targets(study, study.arms, narrowed=True).notes == [
        "Target 1 is left out where its player counts or rounds aren't played."
    ]
    with pytest.raises(InputError, match=r"target 1: it is for 5 players, but the study's players are \[2, 3, 4\]"):
        conditions(tmp_path, 'metric = "ecus"\nmin = 9\nplayers = 5')


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ('metric = "marign"\nmax = 3', 'unknown metric "marign"; did you mean "margin"'),
        ('metric = "ecus"', "exactly one of"),
        ('metric = "ecus"\nmin = 1\nlevel = 2', "exactly one of"),
        ("min = 1", "metric is missing"),
        ('metric = "ecus"\nmin = 5\nmax = 4', "min is 5, which is above max"),
        ('metric = "win_seat_0"\nmin = 20', "for 20% write 0.2"),
        ("fair_seats = 3", "for 3% write 0.03"),
        ('metric = "ecus"\nfair_seats = 0.1', "takes no metric"),
        ('metric = "ecus"\nlevel = 1\nplayers = 2', "two player counts or more"),
        ('metric = "win_seat_4"\nmax = 0.3', "a player count that has"),
        ('metric = "edge_seat_0"\nlevel = 0.1\nrelative = true', "can be negative"),
        ('metric = "ecus"\nmaximum = 3', 'unknown key "maximum"'),
        ('metric = "ecus"\nmax = "3"', "max must be a number"),
    ],
)
def test_a_bad_target_is_refused(tmp_path, target, message):
    with pytest.raises(InputError, match=f"target 1: .*{message}"):
        conditions(tmp_path, target)


@pytest.mark.parametrize(("chance", "verdict"), [(0.25, "within"), (0.35, "beyond"), (0.15, "beyond"), (0.3, "open")])
def test_a_range_is_met_missed_or_too_close_to_call(tmp_path, chance, verdict):
    target = 'metric = "win_seat_0"\nplayers = [4]\nmin = 0.2\nmax = 0.3'
    outcome = judged(tmp_path, target, lambda players, rng, n: rng.binomial(1, chance, n))
    assert [finding.verdict.value for finding in outcome.stages[0].findings] == [verdict]
    assert outcome.verdict.value == verdict


def test_a_truth_on_the_very_limit_fails_no_more_often_than_the_error_rate(tmp_path):
    study = study_of(
        tmp_path,
        'players = 4\ngames = 3200\n[check]\nmetrics = []\nerror_rate = 0.1\n[[target]]\nmetric = "joins"\nmin = 0.02',
    )
    gate, play = Gate(study), Invented(lambda name, setup, rng, n, _: rng.poisson(0.02, n))
    assert sum(len(check(gate, {}, play).found(Verdict.BEYOND)) for _ in range(500)) <= 25  # one side has half the rate


def test_one_event_refutes_never_and_no_games_prove_it(tmp_path):
    target = 'metric = "paradoxes"\nplayers = 2\nmax = 0'
    assert judged(tmp_path, target, lambda players, rng, n: (np.arange(n) == 0) * 1, games=50).found(Verdict.BEYOND)
    (finding,) = judged(tmp_path, target, lambda players, rng, n: np.zeros(n, dtype=int)).stages[0].findings
    assert (finding.verdict, finding.answer.games_needed) == (Verdict.OPEN, None)


@pytest.mark.parametrize(
    ("level", "passed"),
    [
        ("level = 1.2", True),
        ("level = 0.8", False),
        ("level = 0.12\nrelative = true", True),
        ("level = 0.08\nrelative = true", False),
    ],
)
def test_level_is_the_distance_from_the_average_over_the_player_counts(tmp_path, level, passed):
    outcome = judged(
        tmp_path, f'metric = "joins"\n{level}', lambda players, rng, n: rng.poisson(7 + players, n), 20_000
    )
    assert len(outcome.found(Verdict.WITHIN if passed else Verdict.BEYOND)) == 2
    assert len({sample.games for stage in outcome.stages for sample in stage.samples.values()}) == 1


def test_a_rare_thing_that_comes_in_clumps_is_seldom_called_below_its_true_rate(tmp_path):
    arm, condition = study_of(tmp_path, "").arms[0], Condition(1, METRICS["joins"], 2, high=0.05)
    play, met = Invented(lambda name, setup, rng, n, _: 5 * rng.poisson(0.01, n)), 0
    for _ in range(400):
        quota = Sample(arm, 2, [condition.metric]).up_to(200)
        play([quota])
        finding = find(condition, [quota])
        assert finding.answer.ends[1] == quota[0].tally.estimates()["joins"].high
        met += finding.verdict is Verdict.WITHIN
    assert met <= 0.04 * 400


@pytest.mark.parametrize("relative", [False, True])
def test_a_level_s_interval_covers_the_truth_95_times_in_100(tmp_path, relative):
    means, arm = {2: 1.0, 3: 2.0, 5: 6.0}, study_of(tmp_path, "").arms[0]
    play = Invented(lambda name, setup, rng, n, _: rng.poisson(means[setup.players], n))
    condition = Condition(1, METRICS["joins"], 5, -1, 1, (2, 3, 5), relative)
    covered = 0
    for _ in range(1000):
        quotas = [Sample(arm, players, [condition.metric]).up_to(200) for players in means]
        play(quotas)
        finding = find(condition, quotas)
        covered += finding.answer.ends[0] <= (1.0 if relative else 3.0) <= finding.answer.ends[1]
    assert 930 <= covered <= 970


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("rates", [(0.002, 0.01), (0.01, 0.01), (0.005, 0.03), (0.02, 0.06)])
def test_a_level_s_interval_covers_the_truth_of_a_rare_thing_that_comes_in_clumps(tmp_path, rates, relative):
    means, arm = {2: 4 * rates[0], 3: 4 * rates[1]}, study_of(tmp_path, "").arms[0]
    play = Invented(lambda name, setup, rng, n, _: (rng.random(n) < rates[setup.players - 2]) * rng.geometric(0.25, n))
    condition, covered = Condition(1, METRICS["joins"], 3, -0.01, 0.01, (2, 3), relative), 0
    for _ in range(300):
        quotas = [Sample(arm, players, [condition.metric]).up_to(200) for players in means]
        play(quotas)
        finding = find(condition, quotas)
        covered += finding.answer.ends[0] <= condition.quantity(means) <= finding.answer.ends[1]
    assert covered >= 0.93 * 300
