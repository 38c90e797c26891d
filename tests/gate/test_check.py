"""The gate's statistics, on invented games whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

from chronosim import InputError, load_rules
from chronosim.gate.gate import Gate
from chronosim.gate.stage import LEAP_SHARE, Guard
from chronosim.metrics.registry import METRICS
from chronosim.metrics.sampling import Sample
from chronosim.report import check_output
from chronosim.stats import Measure, Verdict
from chronosim.studies import Matchup
from tests.metrics.invented_games import Invented, check, moves, passed, study_of

# A metric of each awkward kind, under the names of real ones.
KINDS = {
    "ecus": lambda rng, n: rng.normal(40, 6, n).round().astype(int),
    "margin": lambda rng, n: rng.exponential(7, n).astype(int),
    "win_seat_0": lambda rng, n: rng.binomial(1, 0.25, n),
    "paradoxes": lambda rng, n: rng.poisson(0.005, n),
    "demolitions": lambda rng, n: rng.poisson(0.0003, n),
    "stopped_stock": lambda rng, n: rng.binomial(1, 0.003, n) * rng.integers(1, 9, n),  # rare, but then in a heap
    "stock_out": lambda rng, n: rng.binomial(1, 0.998, n),
    "renovates": lambda rng, n: np.zeros(n, dtype=int),
    "cards_played": lambda rng, n: np.full(n, 28),
    "contested_share": lambda rng, n: (rng.binomial(some := rng.poisson(0.3, n), 0.3), some),
}
ALL = f"metrics = {list(KINDS)}"


def games(seed=0, **changed):
    return Invented(lambda name, setup, rng, n, _: (KINDS | changed).get(name, KINDS["cards_played"])(rng, n), seed)


def gate_of(folder, table=ALL, size=5000, more="", players=4):
    return Gate(study_of(folder, f"players = {players}\ngames = {size}\n[check]\n{table}\n{more}"))


def by_name(outcome):
    return {move.guard.metric.name: move for move in moves(outcome)}


def failed(outcome):
    return {name for name, move in by_name(outcome).items() if move.verdict is Verdict.BEYOND}


@pytest.mark.parametrize("size", [60, 1600])
def test_false_alarms_stay_under_the_error_rate_with_no_tolerance_to_hide_behind(tmp_path, size):
    gate, play = gate_of(tmp_path, f'{ALL}\nerror_rate = 0.1\ntolerance = {{ "*" = 0 }}', size), games()
    alarms = sum(bool(failed(check(gate, gate.record(play), play))) for _ in range(200))
    assert 0 < alarms <= 20  # some, or the test would prove nothing


def test_by_default_unchanged_games_pass_even_strictly_whatever_the_kind_of_metric(tmp_path):
    gate, play = gate_of(tmp_path), games()
    outcomes = [check(gate, gate.record(play), play, strict=True) for _ in range(100)]
    assert not any(map(failed, outcomes))
    assert sum(passed(outcome) for outcome in outcomes) >= 97


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("ecus", lambda rng, n: rng.normal(41, 6, n).round().astype(int)),
        ("win_seat_0", lambda rng, n: rng.binomial(1, 0.17, n)),  # like ecus, a third past its tolerance
        ("renovates", lambda rng, n: rng.poisson(0.005, n)),  # far within its tolerance, but it never happened before
        ("paradoxes", lambda rng, n: np.zeros(n, dtype=int)),
        ("cards_played", lambda rng, n: np.full(n, 27)),
    ],
)
def test_a_real_move_is_caught_and_nothing_else_is_blamed(tmp_path, name, changed):
    gate = gate_of(tmp_path)
    before, after = games(), games(1, **{name: changed})
    assert sum(failed(check(gate, gate.record(before), after)) == {name} for _ in range(40)) >= 39


@pytest.mark.parametrize(("rate", "heap"), [(0.002, 1), (0.01, 1), (0.005, 30)])
def test_a_leap_is_claimed_no_more_often_than_its_error_rate(rate, heap):
    play, claimed = games(joins=lambda rng, n: rng.poisson(rate, n) * rng.integers(1, heap + 1, n)), 0
    table = Matchup("baseline", load_rules(), ("random",))
    for _ in range(1000):
        quotas = [Sample(table, 4, [METRICS["joins"]]).up_to(size) for size in (1600, 400)]
        play(quotas)
        was, now = (sample.measures()["joins"] for sample, _ in quotas)
        claimed += Guard(METRICS["joins"], 4, was, 1, may_leap=False).has_leapt(now, 400, 0.05)
    assert claimed <= 50


@pytest.mark.parametrize(("fold", "least", "most"), [(3, 0, 0), (1 / 3, 0, 0), (4, 0, 2), (12, 195, 200)])
def test_only_a_count_that_has_grown_fourfold_is_said_to_have(fold, least, most):
    rng, claimed = np.random.default_rng(1), 0
    for _ in range(200):
        sides = [(rng.poisson(0.002 * games * times) / games, games) for games, times in ((20_000, 1), (5000, fold))]
        was, now = (Measure(rate, math.sqrt(rate), 1, games, games) for rate, games in sides)
        claimed += now.differs_by(4, was, 1e-4)
    assert least <= claimed <= most


def test_a_tolerance_that_the_study_gives_also_covers_a_leap(tmp_path):
    gate = gate_of(tmp_path, 'metrics = "renovates"\ntolerance = { renovates = 0.1 }')
    assert passed(check(gate, gate.record(games()), games(renovates=lambda rng, n: rng.poisson(0.03, n)), strict=True))


def test_a_certain_move_within_the_tolerance_passes(tmp_path):
    gate = gate_of(tmp_path, 'metrics = "ecus"\ntolerance = { "ec*" = 0.1, ecus = 2, "*" = 0 }')
    baseline = gate.record(games(ecus=lambda rng, n: rng.integers(39, 42, n)))
    move = by_name(check(gate, baseline, games(ecus=lambda rng, n: rng.integers(40, 43, n))))["ecus"]
    assert move.answer.claimed[0] > 0
    assert (move.guard.tolerance, move.verdict) == (2, Verdict.WITHIN)


def test_the_interval_is_student_s_at_this_look_s_share_of_the_error_rate(tmp_path):
    was, now = np.arange(200) % 17, np.arange(50) % 23
    gate = gate_of(tmp_path, 'metrics = ["ecus", "margin"]', 50)
    outcome = check(gate, gate.record(games(ecus=lambda rng, n: was)), games(ecus=lambda rng, n: now))
    rate = 0.01 * (1 - LEAP_SHARE) * 0.8 / 2
    reach = math.hypot(*(stats.t.isf(rate / 2, len(each) - 1) * stats.sem(each) for each in (was, now)))
    assert by_name(outcome)["ecus"].answer.estimate.value == pytest.approx(now.mean() - was.mean())
    assert by_name(outcome)["ecus"].answer.claimed[1] == pytest.approx(now.mean() - was.mean() + reach, rel=0.01)


def test_a_check_never_plays_a_deal_of_its_baseline_nor_any_deal_twice(tmp_path):
    gate, play = gate_of(tmp_path, size=800), games()
    check(gate, gate.record(play), play)
    deals = [deal for _, deals in play.quotas for deal in deals]
    assert deals == list(range(4 * 800 + 800))


def test_each_player_count_stops_once_it_is_decided(tmp_path):
    def truth(name, setup, rng, n, _):
        return rng.normal(40, {2: 1, 3: 12}[setup.players], n).round().astype(int)

    gate, play = gate_of(tmp_path, 'metrics = "ecus"\ntolerance = { ecus = 1 }', players=[2, 3]), Invented(truth)
    outcome = check(gate, gate.record(play), play, strict=True)
    assert passed(outcome)
    two, three = outcome.stages
    assert two.samples[2].games == 157
    assert three.samples[3].games >= 1250


def test_what_is_undecided_fails_only_when_strict_and_the_games_it_asks_for_decide_it(tmp_path):
    gate, play = gate_of(tmp_path, 'metrics = "ecus"', 150, '[[target]]\nmetric = "ecus"\nmin = 9'), games()
    baseline = gate.record(play)
    lenient, strict = check(gate, baseline, play), check(gate, baseline, play, strict=True)
    assert (passed(lenient), passed(strict), len(lenient.found(Verdict.OPEN))) == (True, False, 1)
    larger = gate_of(tmp_path, 'metrics = "ecus"', by_name(lenient)["ecus"].answer.games_needed)
    assert 1500 < larger.study.games < 3000
    assert sum(passed(check(larger, larger.record(play), play, strict=True)) for _ in range(40)) >= 38


def test_the_move_that_could_have_hidden_bounds_the_true_one(tmp_path):
    gate = gate_of(tmp_path, 'metrics = ["ecus", "renovates"]', 1000)
    play = games(
        ecus=lambda rng, n: KINDS["ecus"](rng, n) + rng.binomial(1, 0.4, n),
        renovates=lambda rng, n: rng.poisson(0.002, n),
    )
    found = [by_name(check(gate, gate.record(games(seed + 1)), play)) for seed in range(100)]
    assert sum(0.4 < each["ecus"].answer.bound < 2 for each in found) >= 95
    assert sum(0.002 < each["renovates"].answer.bound < 0.03 for each in found) >= 95


def test_a_handful_of_games_decides_nothing_and_so_does_not_pass(tmp_path):
    gate = gate_of(tmp_path, 'metrics = ["ecus", "cards_played"]', 3)
    outcome = check(gate, gate.record(games()), games(cards_played=lambda rng, n: np.full(n, 3)))
    assert [(move.verdict, move.answer.games_needed) for move in moves(outcome)] == [(Verdict.OPEN, None)] * 2
    assert outcome.verdict is Verdict.OPEN


def test_a_metric_with_nothing_to_count_passes_only_if_it_had_nothing_before_and_decides_no_check(tmp_path):
    def nothing(rng, n):
        return np.zeros(n, dtype=int), np.zeros(n, dtype=int)

    gate, empty = gate_of(tmp_path, 'metrics = "contested_share"', 200), games(contested_share=nothing)
    outcome = check(gate, gate.record(empty), empty)
    assert (len(outcome.found(Verdict.WITHIN)), outcome.verdict) == (1, Verdict.OPEN)
    assert len(check(gate, gate.record(games()), empty).found(Verdict.OPEN)) == 1
    assert len(check(gate, gate.record(empty), games()).found(Verdict.OPEN)) == 1


def test_a_move_on_the_very_tolerance_is_seldom_called_within_it(tmp_path):
    gate = gate_of(tmp_path, 'metrics = "ecus"\ntolerance = { ecus = 1 }', 3200)
    before, after = games(), games(1, ecus=lambda rng, n: KINDS["ecus"](rng, n) + 1)
    assert sum(len(check(gate, gate.record(before), after).found(Verdict.WITHIN)) for _ in range(300)) <= 15


def test_a_further_table_is_guarded_with_its_own_games_and_tolerance(tmp_path):
    def truth(name, setup, rng, n, strategies):
        return rng.normal(40 + (strategies == ("planner",)) * setup["renovation.large"] * 3, 6, n).round().astype(int)

    text = '[check]\nmetrics = "ecus"\n[[check.table]]\nstrategies = "planner"\ngames = 400\nspread_tolerance = 0.3'
    gate, changed = (
        Gate(study_of(tmp_path, f"players = 2\ngames = 5000\n{text}", sets=sets))
        for sets in ([], ["renovation.large=3"])
    )
    baseline = gate.record(Invented(truth))
    assert [record.figures.games for record in baseline.values()] == [20_000, 1600]
    assert passed(check(gate, baseline, Invented(truth, 1), strict=True))
    outcome = check(changed, baseline, Invented(truth, 1))
    assert [(each.label, each.findings[0].verdict.value) for each in outcome.stages] == [
        ("baseline", "within"),
        ("baseline with planner", "beyond"),
    ]
    assert check_output.differences(outcome) == ["renovation.large = 3 (was 2)"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('metrics = ["ecu"]', 'metrics: unknown metric "ecu"; did you mean "ecus"'),
        ("tolerance = { margn = 1 }", 'tolerance: unknown metric "margn"; did you mean "margin"'),
        ("tolerance = { win_seat_0 = 3 }", "for 3% write 0.03"),
        ("tolerance = { ecus = -1 }", "must be at least 0"),
        ("tolerence = {}", 'did you mean "tolerance"'),
        ("metrics = []", "nothing to check"),
        ('[[check.table]]\nstrategies = "gredy"\ngames = 9', 'table 1: .*did you mean "greedy"'),
        ('[[check.table]]\nstrategies = "random"\ngames = 9\nmetric = { name = "x" }', 'table 1: metric "x": table is'),
    ],
)
def test_a_bad_check_table_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        gate_of(tmp_path, table)
