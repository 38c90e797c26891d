"""The search and its confirmation, on invented games whose truth is known."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from chronosim import InputError
from chronosim.gate import Gate
from chronosim.report import tuning_output
from chronosim.stats import DealSums, Verdict
from chronosim.tuning.space import Knob
from chronosim.tuning.surface import predict
from chronosim.tuning.tuner import Tuner
from tests.metrics.invented_games import Invented, check, study_of, unfair_seats, win_chances


def seats(players, low=0, high=9):
    return "".join(f'"start_ecus.{players}p.{seat}" = {{ min = {low}, max = {high} }}\n' for seat in range(players))


def tuner(folder, target, values, head="players = 4\ngames = 4000", settings="", **flags):
    text = f"{head}\n[[target]]\n{target}\n[tune]\n{settings}\n[tune.values]\n{values}"
    return Tuner(study_of(folder, text, **flags), narrowed="players" in flags)


def tuned(tuner, truth, seed=0):
    play = Invented(truth, seed)
    return tuner.tune(play), play


def noisy(mean, spread=4):
    """Games in which every metric scatters round `mean(setup)`."""
    return lambda name, setup, rng, n, _: rng.normal(mean(setup), spread, n).round().astype(int)


def test_the_model_knows_combinations_that_were_never_played():
    rng, axis = np.random.default_rng(1), list(range(10))
    grid = np.array(list(itertools.product(axis, repeat=3)))
    truth = 20 + grid[:, 0] - 0.1 * (grid[:, 1] - 3) ** 2 + 0.05 * grid[:, 0] * grid[:, 2]
    played = rng.choice(1000, 60, replace=False)
    places = (grid / 4.5 - 1) / 3**0.5
    means, doubts = predict(places, places[played], truth[played] + rng.normal(0, 0.3, 60), np.full(60, 0.09))
    errors, doubt = means - truth, np.sqrt(doubts)
    assert errors.std() < 0.25
    assert np.mean(np.abs(errors) < 2 * doubt) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_fair_seats_among_10_000_candidates_with_about_a_game_for_each(tmp_path, seed):
    search = tuner(tmp_path, "fair_seats = 0.03", seats(4), "players = 4\ngames = 6000", seed=seed)
    tuning, play = tuned(search, unfair_seats, seed)
    (answer,) = tuning.solutions
    assert answer.part.size == 10_000
    assert sum(len(deals) for _, deals in play.quotas if deals.start >= 6000) == pytest.approx(12_000, rel=0.01)
    assert np.abs(win_chances(tuning.rules.at(4)) - 0.25).max() < 0.03
    assert answer.after.size <= 6  # 5 makes the seats exactly equal
    assert answer.before.verdict is Verdict.BEYOND


def test_of_all_the_changes_that_meet_the_target_it_takes_the_smallest(tmp_path):
    values = '"bonus.might" = { min = 0, max = 9 }\n"bonus.faith" = { min = 0, max = 9 }\ncubes = [10, 20, 30]'
    truth = noisy(lambda setup: 30 + setup["bonus.might"] + 4 * setup["bonus.faith"])
    tuning, _ = tuned(tuner(tmp_path, 'metric = "ecus"\nmin = 46.5', values), truth)
    (answer,) = tuning.solutions
    assert answer.after.changes == {"bonus.faith": 4}
    assert tuning.verdict is Verdict.WITHIN
    assert answer.runners_up[0].size < answer.after.size or answer.runners_up[0].verdict is Verdict.WITHIN


def test_rules_that_already_meet_the_target_are_left_alone(tmp_path):
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 38\nmax = 44', '"cost.travel" = { min = 0, max = 5 }')
    tuning, _ = tuned(search, noisy(lambda setup: 38.5 + setup["cost.travel"]))
    assert (tuning.rules, tuning.verdict) == (search.study.rules, Verdict.WITHIN)


def test_when_nothing_meets_the_target_it_gives_the_nearest_and_leaves_idle_keys_alone(tmp_path):
    search = tuner(tmp_path, 'metric = "ecus"\nmax = 20', '"cost.travel" = [0, 2, 3]\n"cost.demolish" = [0, 2, 3]')
    tuning, _ = tuned(search, noisy(lambda setup: 40 - 2 * setup["cost.travel"]))
    assert (list(tuning.solutions[0].after.changes), tuning.rules.cost.travel) == (["cost.travel"], 3)
    assert tuning.verdict is Verdict.BEYOND


def test_it_finds_one_good_combination_that_follows_no_pattern(tmp_path):
    values = '"cost.travel" = [0, 2, 3]\n"cost.demolish" = [0, 2]\nreadings.bonus_by = ["colour"]'
    truth = noisy(
        lambda setup: (
            45 if (setup["cost.travel"], setup["cost.demolish"], setup["readings.bonus_by"]) == (2, 0, "colour") else 40
        )
    )
    rules = tuned(tuner(tmp_path, 'metric = "ecus"\nmin = 44', values), truth)[0].rules
    assert (rules.cost.travel, rules.cost.demolish, rules.readings.bonus_by) == (2, 0, "colour")


def test_a_level_target_is_searched_across_the_player_counts_at_once(tmp_path):
    values = "".join(f'"surcharge.forest.{players}p" = [0, 1, 2, 3]\n' for players in (2, 3, 4))
    search = tuner(tmp_path, 'metric = "conflict"\nlevel = 0.5', values, "players = [2, 3, 4]\ngames = 2000")
    tuning, _ = tuned(search, noisy(lambda setup: 20 + 3 * setup.players + 3 * setup["surcharge.forest"]))
    assert [part.counts for part in search.parts] == [(2, 3, 4)]
    assert tuning.rules.surcharge.forest == (2, 1, 0, 0)


def test_player_counts_with_keys_of_their_own_are_searched_apart_and_a_shared_key_joins_them(tmp_path):
    head, values = "players = [2, 3]", seats(2) + seats(3)
    assert [part.size for part in tuner(tmp_path, "fair_seats = 0.03", values, head).parts] == [100, 1000]
    assert [part.size for part in tuner(tmp_path, "fair_seats = 0.03", values, head, players=3).parts] == [1000]
    joined = tuner(tmp_path, "fair_seats = 0.03", values, head, varies=["cubes=20"])
    assert [(part.counts, part.size) for part in joined.parts] == [((2, 3), 200_000)]


def test_values_that_break_the_rules_together_are_never_played(tmp_path):
    values = '"buildings.keep.value" = [2, 3, 4, 5, 6]\n"buildings.castle.value" = [3, 4, 5]'
    tuning, _ = tuned(
        tuner(tmp_path, 'metric = "ecus"\nmin = 90', values), noisy(lambda setup: 10 * setup["buildings.keep.value"])
    )
    assert (tuning.rules.buildings.keep.value, tuning.rules.buildings.castle.value) == (4, 5)


def test_the_confirmation_shares_no_deal_with_the_search(tmp_path):
    search = tuner(
        tmp_path,
        "fair_seats = 0.03",
        seats(4, 3, 6),
        'players = 4\ntables = [["random"], ["greedy"]]',
        "repeat_factor = 3",
    )
    searching, confirming = Invented(unfair_seats), Invented(unfair_seats)
    search.confirm(search.parts[0], search.search(search.parts[0], searching), confirming)
    searched = [deal for _, deals in searching.quotas for deal in deals]
    assert len(set(searched)) == len(searched)
    assert max(deals.stop for _, deals in confirming.quotas) == 600 <= min(searched)


def test_the_winner_s_figures_are_not_flattered_by_its_having_won(tmp_path):
    values = '"cost.travel" = { min = 0, max = 9 }'
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 40.5', values, "players = 4\ngames = 200", "runners_up = 0")
    found = [tuned(search, noisy(lambda setup: 40), seed)[0].solutions[0].after.evidence[0] for seed in range(30)]
    assert np.mean([finding.value for finding in found]) == pytest.approx(40, abs=0.15)
    assert not any(finding.verdict is Verdict.WITHIN for finding in found)


def test_the_winner_is_tried_in_every_other_setting(tmp_path):
    def truth(name, setup, rng, n, strategies):
        return (
            rng.normal(40 + setup["cost.travel"] * (1 if strategies == ("random",) else -1), 4, n).round().astype(int)
        )

    head = 'players = 4\ngames = 1000\ntables = [["random"], ["greedy"]]\nmaps = ["valley", "lakes"]'
    tuning, play = tuned(tuner(tmp_path, 'metric = "ecus"\nmin = 42.5', '"cost.travel" = [2, 3, 4]', head), truth)
    assert [(trial.name, trial.verdict.value) for trial in tuning.solutions[0].repeats] == [
        ("after, with greedy on valley", "beyond"),
        ("after, with random on lakes", "within"),
        ("after, with greedy on lakes", "beyond"),
    ]
    assert (play.quotas[-1][0].table.rules.map.name, play.quotas[-1][0].table.rules.cost.travel) == ("lakes", 3)
    assert tuning.rules.map.name == "valley"
    assert tuning.verdict is Verdict.BEYOND
    assert "with other players, the tuned rules miss a target." in tuning_output.rules_file(tuning)
    assert "Played with greedy on lakes, it missed the targets" in " ".join(tuning_output.terminal(tuning).split())


def test_check_passes_whatever_tune_calls_met(tmp_path):
    """Both play the same deals, as they do on real games, and the truths lie all round the limits."""
    rng, verdicts = np.random.default_rng(1), []
    for case in range(30):
        spread = 0.5 if case % 5 else 3  # some lie far outside
        tilt, luck = rng.normal(0, spread, 2), np.random.default_rng(case).normal(0, 4, (2, 4, 4000))

        def play(quotas, tilt=tilt, luck=luck):
            for sample, deals in quotas:
                table, players = sample.table, sample.players
                second = int(table.strategies == ("greedy",))
                ecus = 40 + tilt[second] + table.rules.cost.travel / 2 + luck[second, players, deals.start : deals.stop]
                tops = np.repeat(ecus.round()[:, None], len(sample.metrics), axis=1)
                sample.add(DealSums(np.array(deals), np.ones(len(deals)), tops, np.ones_like(tops)))

        head = f'players = [2, 3]\ngames = {rng.choice([40, 300, 600])}\ntables = [["random"], ["greedy"]]'
        target = rng.choice(["min = 41", "min = 40\nmax = 43", "max = 40.5", "level = 0.5"])
        settings = f"runners_up = 0\nrepeat_factor = {rng.choice([0.25, 1])}"
        search = tuner(
            tmp_path, f'metric = "ecus"\n{target}\n[check]\nmetrics = []', '"cost.travel" = [0, 4]', head, settings
        )
        tuning = search.tune(play)
        result = replace(search.study, variants=(replace(search.study.variants[0], rules=tuning.rules),))
        verdicts.append((tuning.verdict, check(Gate(result), {}, play).verdict))
    met = [checked for tune, checked in verdicts if tune is Verdict.WITHIN]
    assert len(met) >= 6
    assert set(met) == {Verdict.WITHIN}
    assert (Verdict.BEYOND, Verdict.BEYOND) in verdicts


def test_it_tells_the_side_effects_and_why_a_smaller_change_lost(tmp_path):
    def truth(name, setup, rng, n, _):
        slope = {"ecus": 2, "travels": -3, "margin": 1}.get(name, 0)
        return rng.normal(30 + slope * setup["cost.travel"], 4, n).round().astype(int)

    tuning, _ = tuned(tuner(tmp_path, 'metric = "ecus"\nmin = 35', '"cost.travel" = [2, 3, 4]'), truth)
    effects = tuning.solutions[0].side_effects
    assert [(each.metric.name, round(each.after - each.before)) for each in effects] == [("margin", 2), ("travels", -6)]
    text = " ".join(tuning_output.terminal(tuning).split())
    assert "a smaller change, cost.travel = 2, which missed the targets, leaving final écus at 3" in text
    assert "what else changes with before after Winning margin 4 players 3" in text


def test_no_change_is_recommended_from_noise_and_the_command_that_is_advised_has_more_games(tmp_path):
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 40', '"cost.travel" = [0, 2, 3]', "players = 4\ngames = 60")
    tunings = [tuned(search, noisy(lambda setup: 40), seed)[0] for seed in range(30)]
    assert sum(tuning.rules != search.study.rules for tuning in tunings) <= 2
    text = tuning_output.terminal(next(each for each in tunings if each.verdict is Verdict.OPEN))
    assert "the games give no reason to change the rules, which may m" in text
    assert "Runner-up" not in text
    assert int(text.partition("--games ")[2].split()[0]) >= 120


def test_no_deal_of_the_confirmation_is_played_twice(tmp_path):
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 30', '"cost.travel" = [0, 2]', "players = 4\ngames = 60")
    play = Invented(noisy(lambda setup: 40))
    solution = search.confirm(search.parts[0], [1, 2], play)
    assert (solution.after.changes, solution.after.evidence[0].games, len(solution.runners_up)) == ({}, 60, 2)
    deals = [(sample.table.rules.cost.travel, deal) for sample, own in play.quotas for deal in own]
    assert len(deals) == len(set(deals)) == 60 + 60 + 30


def test_a_runner_up_is_taken_where_the_winner_is_shown_to_miss(tmp_path):
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 42', '"cost.travel" = [2, 3]', "players = 4\ngames = 200")
    play = Invented(noisy(lambda setup: 35 + 3 * setup["cost.travel"]))
    after = search.confirm(search.parts[0], [0, 1, 2], play).after
    assert (after.rules.cost.travel, after.verdict, after.evidence[0].games) == (3, Verdict.WITHIN, 200)


def test_the_rules_are_not_kept_once_their_further_games_show_that_they_miss(tmp_path):
    """The rules as they stand first play 8 games, which can show nothing, and as the choice they play all 16."""
    search = tuner(tmp_path, 'metric = "ecus"\nmin = 90', '"cost.travel" = [2, 3]', "players = 4\ngames = 16")
    play = Invented(noisy(lambda setup: 20 * setup["cost.travel"]))
    assert search.confirm(search.parts[0], [2, 1], play).after.rules.cost.travel == 3


@pytest.mark.parametrize(("limit", "words"), [(10, "may meet"), (90, "may miss")])
def test_an_undecided_candidate_is_told_by_the_side_that_its_figures_lie_on(tmp_path, limit, words):
    search = tuner(tmp_path, f'metric = "ecus"\nmin = {limit}', '"cost.travel" = [2, 3]', "players = 4\ngames = 8")
    text = " ".join(tuning_output.terminal(tuned(search, noisy(lambda setup: 40))[0]).split())
    assert text.count(words) == text.count(" may ") == 1


def test_a_house_rule_s_fractions_are_searched(tmp_path):
    plugin = "import chronosim\nclass Tax(chronosim.HouseRule):\n    name = 'tax'\n    rate: float = 1.0\n"
    (tmp_path / "tax.py").write_text(f"{plugin}    def after_turn(self, table): pass\n", encoding="utf-8")
    head = 'players = 2\ngames = 900\nplugins = "tax.py"\nset.house.tax = true'
    search = tuner(
        tmp_path, 'metric = "ecus"\nmax = 3.5', '"house.tax.rate" = { min = -0.1, max = 7, step = 0.1 }', head
    )
    assert search.parts[0].knobs[0].choices[:6] == [1, -0.1, 0, 0.1, 0.2, 0.3]
    tuning, _ = tuned(search, noisy(lambda setup: 10 * setup["house.tax.rate"], spread=2))
    assert (tuning.rules.at(2)["house.tax.rate"], tuning.verdict) == (0.3, Verdict.WITHIN)


def test_the_values_of_a_house_rule_that_is_off_keep_their_order():
    off, *numbers = Knob("house.tax.rate", [False, 0, 1, 2]).coordinates.tolist()
    assert (off, numbers) == ([0, 1], [[-1, 0], [0, 0], [1, 0]])


def test_it_names_the_keys_that_no_target_is_for(tmp_path):
    search = tuner(tmp_path, "fair_seats = 0.03\nplayers = 2", seats(2) + '"start_ecus.3p.0" = [5]', "players = [2, 3]")
    assert search.notes == ["Not searched, since no target is for their player count: start_ecus.3p.0."]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ('"cost.travle" = [1, 2]', 'did you mean "cost.travel"'),
        ('"cost.travel" = 3', "needs a list"),
        ('"cost.travel" = [1, -2]', "cost.travel"),
        ('"cost.travel" = { min = 5, max = 2 }', "above max"),
        ('"cost.travel" = { min = 5 }', "max is missing"),
        ('"cost.travel" = { min = 0, max = 2, step = 0.5 }', "cost.travel"),
        ('"cost.travel" = { min = 0, max = 9, step = 1e-9 }', "take a larger step"),
        ('"cost.travel" = [1]', "nothing to try"),
        ('"start_ecus.2p.0" = [1, 2]', "nothing to try"),
        ('start_ecus = [3, 5]\n"start_ecus.4p.1" = [5]', "can both set the same value"),
        ('"start_ecus.1" = [3, 5]\n"start_ecus.4p.1" = [5]', "can both set the same value"),
        (seats(4, 0, 99), "100,000,000 candidates, over the limit of 200,000"),
        ('cubes = [9]\n[[variant]]\nname = "x"', r"no \[\[variant\]\]"),
    ],
)
def test_a_bad_space_is_refused(tmp_path, values, message):
    with pytest.raises(InputError, match=message):
        tuner(tmp_path, "fair_seats = 0.03", values)


def test_a_table_with_a_barred_seat_is_named_briefly_and_its_side_effects_are_the_whole_table_s(tmp_path):
    def truth(name, setup, rng, n, _):
        slope = {"ecus": 2, "ecus[random]": 2, "travels": -3, "travels[random]": -6, "joins[random]": 1}.get(name, 0)
        return rng.normal(30 + slope * setup["cost.travel"], 4, n).round().astype(int)

    head = f"players = 2\ngames = 2000\nstrategies = {['random:without=reason', *['random'] * 4]}"
    tuning, _ = tuned(tuner(tmp_path, 'metric = "ecus"\nmin = 35', '"cost.travel" = [3]', head), truth)
    assert [each.metric.name for each in tuning.solutions[0].side_effects] == ["joins[random]", "travels"]
    tuning_output.write_report(tuning, tmp_path / "report")
    assert "Tuned with random (one seat without reason) on" in (tmp_path / "report/report.md").read_text("utf-8")
