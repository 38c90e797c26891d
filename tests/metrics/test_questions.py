"""Playing until the questions are decided, a tournament's leader and the ranking of variants, on invented deals.

For the error rates over more studies: python -m tests.metrics.test_questions STUDIES
"""

import sys
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from chronosim.metrics import Advice, Measures, open_questions, rank, settling
from chronosim.metrics.digest import Digest
from chronosim.metrics.questions import wanted
from chronosim.rules import published
from chronosim.stats import DealSums, Verdict, summed
from tests.metrics.invented_games import study_of

HEAD = 'headline = ["ecus", "margin"]\n'


class Played:
    """A run in which écus and the margin scatter round `means(metric, setup)`, and by default the seats are fair."""

    def __init__(self, study, means, rng, first_seat=lambda setup: 1):
        self.study, self.means, self.rng, self.first_seat = study, means, rng, first_seat
        self.looks, self.parts = [], {}
        self.play({(arm.label, players): study.games for arm in study.arms for players in study.players})

    def play(self, goals):
        """Add games, and read all of them again as a report would."""
        study = self.study
        self.digest = digest = Digest(study)
        for (label, players), goal in goals.items():
            parts = self.parts.setdefault(players, {}).setdefault(label, [])
            deals = np.arange(sum(len(part.deals) for part in parts), goal)
            parts.append(self.draw(digest.arms[label].rules.at(players), digest.metrics[players], deals))
        for players, own in self.parts.items():
            sums = {label: summed(parts) for label, parts in own.items()}
            for label, each in sums.items():
                digest.games[label, players] = len(each.deals)
                digest.levels[label, players].add_sums([each])
            digest.pair(players, sums)
        self.measures = Measures(digest, looks=self.looks)

    def draw(self, setup, metrics, deals):
        tops, bottoms = np.zeros((2, len(deals), len(metrics)))
        odds = np.array([self.first_seat(setup), *[1] * (setup.players - 1)])
        winners = self.rng.choice(setup.players, len(deals), p=odds / odds.sum())
        for place, metric in enumerate(metrics):
            if metric.name in ("ecus", "margin"):
                tops[:, place], bottoms[:, place] = (
                    self.rng.normal(self.means(metric.name, setup), 5, len(deals)).round(),
                    1,
                )
            elif metric.name.startswith("win_seat_"):
                tops[:, place], bottoms[:, place] = 60 * (winners == int(metric.name[-1])), 60
        return DealSums(deals, np.ones(len(deals)), tops, bottoms)

    def until_clear(self, most):
        while goals := wanted(self.measures, most):
            self.looks = sorted({*self.looks, *(self.digest.games[place] for place in goals)})
            self.play(goals)
        return self.measures


def between(measures, before, after, metric="ecus"):
    return measures.between(measures.arms[before], measures.arms[after], 2, metric)


def test_it_stops_when_all_is_decided_and_plays_only_where_games_are_needed(tmp_path):
    variants = '[[variant]]\nname = "loud"\nset.cubes = 9\n[[variant]]\nname = "mute"\nset.cubes = 24'
    variants += '\n[[variant]]\nname = "same"\nset.cubes = 25'
    study = study_of(tmp_path, f"{HEAD}players = 2\ngames = 50\n{variants}")
    run = Played(study, lambda name, setup: 20 + 9 * (setup["cubes"] == 9), np.random.default_rng(1))
    assert open_questions(run.measures)
    measures = run.until_clear(100_000)
    games = {label: measures.digest.games[label, 2] for label in measures.arms}
    assert open_questions(measures) == []
    assert games["loud"] == 50 < games["mute"] <= games["baseline"] == games["same"] < 100_000
    calls = [between(measures, "baseline", label).answer.verdict for label in ("loud", "mute")]
    assert calls == [Verdict.BEYOND, Verdict.WITHIN]


def test_it_stops_at_its_budget_and_says_what_is_left(tmp_path):
    run = Played(study_of(tmp_path, f"{HEAD}players = 4\ngames = 50"), lambda *_: 20, np.random.default_rng(2))
    measures = run.until_clear(300)
    assert (run.looks, measures.digest.games["baseline", 4]) == ([50, 100, 200], 300)
    assert [each.kind for each in open_questions(measures)] == ["fair"]


def test_a_variant_that_was_added_later_catches_up_before_the_others_play_on(tmp_path):
    study = study_of(tmp_path, f"{HEAD}players = 2\ngames = 50\n[vary]\ncubes = [9]")
    run = Played(study, lambda *_: 20, np.random.default_rng(2))
    run.looks = [50]
    run.play({("baseline", 2): 400})
    assert wanted(run.measures, 1000) == {("cubes=9", 2): 100}


def error_rates(folder, studies):
    """Play until clear where the one real effect is exactly the écu that is worth noticing, and see how it ends.

    Gives the share of the studies that claim anything else, and the share that call that effect small.
    """
    study = study_of(folder, f"{HEAD}players = 2\ngames = 50\n[vary]\ncubes = [9, 20, 24]")
    rng, errors = np.random.default_rng(6), []
    for _ in range(studies):
        run = Played(study, lambda name, setup: 20 + (name == "ecus" and setup["cubes"] == 9), rng)
        measures = run.until_clear(3200)
        claims = [each for each in measures.comparisons if each.primary and each.clear]
        false = [each for each in claims if each.metric.name != "ecus" or measures.arms["cubes=9"] not in each.arms]
        errors.append((bool(false), between(measures, "baseline", "cubes=9").answer.verdict is Verdict.WITHIN))
    return np.mean(errors, axis=0)


def test_the_error_rates_hold_wherever_it_stops(tmp_path):
    assert (error_rates(tmp_path, 20) <= 0.15).all()  # at 5%, more than 3 in 20 has a chance of 1.6%


def test_steps_of_a_varied_rule_are_compared_once_and_either_way_round(tmp_path):
    study = study_of(tmp_path, f'{HEAD}players = 2\ngames = 900\n[vary]\n"cost.travel" = [0, 1, 2, 3]')
    measures = Played(
        study, lambda name, setup: 20 - 4 * min(setup["cost.travel"], 2), np.random.default_rng(3)
    ).measures
    steps = list(pairwise(["cost.travel=0", "baseline", "cost.travel=2", "cost.travel=3"]))
    assert [round(between(measures, *step).estimate.value) for step in steps] == [-4, -4, 0]
    for one, other in steps:
        assert between(measures, one, other).estimate.value == -between(measures, other, one).estimate.value
        assert len({(one, other), (other, one)} & measures.digest.contrasts[2].keys()) == 1


def ranked(folder, targets, means, players="[2, 3]"):
    study = study_of(folder, f'players = {players}\ngames = 2000\n[vary]\n"surcharge.forest" = [0, 1, 2, 3]\n{targets}')
    rankings = rank(Played(study, means, np.random.default_rng(4)).measures)
    return {each.players: each for each in rankings}


def forests(ranking):
    return [each.arms[0].rules.at(ranking.players)["surcharge.forest"] for each in ranking.placings]


def test_the_smallest_change_that_meets_the_targets_is_recommended_or_else_none(tmp_path):
    target = '[[target]]\nmetric = "margin"\nmax = 13'
    found = ranked(tmp_path, target, lambda name, setup: 6 + 5 * setup.players - 2 * setup["surcharge.forest"])
    assert [forests(found[2]), forests(found[3])] == [[2, 3, 1, 0], [1, 0, 2, 3]]
    assert [found[count].advice for count in (2, 3)] == [Advice.CHANGE, Advice.NOTHING]
    assert found[2].placings[2].arms[0].label == "baseline"  # which stands for surcharge.forest=1 too


def test_a_level_target_chooses_one_variant_for_each_player_count_together(tmp_path):
    target = '[[target]]\nmetric = "ecus"\nlevel = 0.8'
    found = ranked(tmp_path, target, lambda name, setup: 3 * setup.players + 3 * setup["surcharge.forest"], "[2, 3, 4]")
    assert [forests(each)[0] for each in found.values()] == [2, 1, 0]
    assert all(each.recommended.verdict is Verdict.WITHIN for each in found.values())


def test_a_level_target_holds_on_every_map(tmp_path):
    def means(name, setup):
        return 3 * setup["surcharge.forest"] + 3 * (setup.players == 3 and setup.rows != published().map.rows)

    found = ranked(tmp_path, '[[target]]\nmetric = "ecus"\nlevel = 1.2', means, '[2, 3]\nmaps = ["valley", "lakes"]')
    assert Verdict.WITHIN not in [each.recommended.verdict for each in found.values()]


def test_it_plays_on_while_a_smaller_change_may_meet_the_targets(tmp_path):
    text = '[vary]\ncubes = [9, 20]\n[[target]]\nmetric = "ecus"\nmin = 20'
    study = study_of(tmp_path, f'headline = ["ecus"]\nplayers = 2\ngames = 50\n{text}')
    run = Played(study, lambda name, setup: {25: 5, 20: 20.5, 9: 40}[setup["cubes"]], np.random.default_rng(1))
    assert rank(run.measures)[0].recommended.arms[0].label == "cubes=9"
    assert rank(run.until_clear(100_000))[0].recommended.arms[0].label == "cubes=20"


@pytest.mark.parametrize(("chance", "clear"), [(0.62, False), (0.9, True)])
def test_a_tournament_s_leader_is_clear_only_if_its_gap_is(tmp_path, chance, clear):
    study, rng = study_of(tmp_path, 'players = 2\nstrategies = ["greedy", "planner"]'), np.random.default_rng(5)

    def leader(games, wins):
        digest, deals = Digest(study), games // 2
        tops, bottoms = np.zeros((2, deals, len(digest.metrics[2])))
        places = [[each.name for each in digest.metrics[2]].index(f"win[{name}]") for name in ("greedy", "planner")]
        won = wins.reshape(deals, 2).sum(axis=1)
        tops[:, places], bottoms[:, places] = 60 * np.array([2 - won, won]).T, 120
        digest.games["baseline", 2] = games
        digest.levels["baseline", 2].add([tops], [bottoms])
        digest.gaps["baseline", 2].add(DealSums(np.arange(deals), np.full(deals, 2), tops, bottoms), None)
        return Measures(digest).leader(study.arms[0], 2)

    first = leader(50, rng.permutation(50) < 50 * chance)
    assert (*first.rivals, first.clear) == ("planner", "greedy", clear)
    assert first.estimate.value == pytest.approx(2 * chance - 1)


GRID = f'{HEAD}players = 2\ngames = 100\n[vary]\n"cost.travel" = [1, 2]\n"cost.demolish" = [0, 1, 2, 3]'
TRAVEL = "cost.travel=2, cost.demolish=1"


def test_pooling_a_grid_keeps_its_coverage_and_its_error_rate_and_finds_what_one_pair_cannot(tmp_path):
    study, rng, rows = study_of(tmp_path, GRID), np.random.default_rng(7), []
    for _ in range(100):
        run = Played(study, lambda name, setup: 20 + 1.5 * setup["cost.travel"] * (name == "ecus"), rng)
        claims = [each.metric.name for each in run.measures.comparisons if each.primary and each.best.clear]
        own = between(run.measures, "baseline", TRAVEL)
        pooled = own.pooled or own
        covered = pooled.estimate.low <= 1.5 <= pooled.estimate.high
        rows.append((any(name != "ecus" for name in claims), covered, pooled.over == 4, own.clear, own.best.clear))
    false, covered, pooled, alone, helped = np.mean(rows, axis=0)
    assert false <= 0.05
    assert min(covered, pooled) >= 0.89  # at 95%, fewer than 89 in 100 has a chance of 0.4%
    assert alone < 0.3 < 0.7 < helped


def test_rules_that_interact_are_not_pooled_and_a_pooled_pair_can_be_read_either_way(tmp_path):
    def means(name, setup):
        return 20 + 4 * setup["cost.travel"] * (name == "margin" or setup["cost.demolish"] == 1)

    measures = Played(study_of(tmp_path, GRID), means, np.random.default_rng(1)).measures
    assert between(measures, "baseline", TRAVEL).pooled is None
    assert {each.metric.name for each in measures.of_kind("interaction") if each.clear} == {"ecus"}
    pooled = between(measures, TRAVEL, "baseline", "margin").pooled
    assert [round(each.value) for each in (pooled.estimate, pooled.new, pooled.old)] == [-4, 24, 28]


@pytest.mark.parametrize(("odds", "advice"), [(1, Advice.KEEP), (2.2, Advice.NOTHING)])
def test_seats_are_pooled_over_variants_that_do_not_move_them_and_targets_use_that(tmp_path, odds, advice):
    study = study_of(tmp_path, f"{GRID}\n[[target]]\nfair_seats = 0.08")
    measures = Played(study, lambda *_: 20, np.random.default_rng(1), lambda setup: odds).measures
    pooled = between(measures, "baseline", "baseline", "win_seat_0").pooled
    assert (pooled.over, pooled.clear, rank(measures)[0].advice) == (8, odds > 1, advice)
    assert pooled.new.low < odds / (1 + odds) < pooled.new.high < pooled.new.low + 0.08


@pytest.mark.parametrize(("varied", "odds"), [('"start_ecus.0" = [5, 6]', 1), ("cubes = [9, 20, 21, 22]", 20)])
def test_seats_are_not_pooled_with_a_variant_that_moves_them_or_is_meant_to(tmp_path, varied, odds):
    study = study_of(tmp_path, f"players = 2\ngames = 100\n[vary]\n{varied}")
    run = Played(study, lambda *_: 20, np.random.default_rng(1), lambda setup: odds if setup["cubes"] == 9 else 1)
    assert between(run.measures, "baseline", "baseline", "win_seat_0").pooled is None


def test_the_budget_that_is_advised_settles_the_run_within_the_games_that_were_said(tmp_path):
    study, rng, settled = (
        study_of(tmp_path, f"{HEAD}players = 2\ngames = 50\n[vary]\ncubes = [9]"),
        np.random.default_rng(8),
        0,
    )
    for _ in range(20):
        run = Played(study, lambda *_: 20, rng)
        advised = settling(run.measures)
        measures = run.until_clear(advised.budget)
        assert measures.digest.games.total() - 100 <= advised.games
        settled += settling(measures) is None
    assert settled >= 16


def test_too_few_games_recommend_no_change(tmp_path):
    text = 'players = 2\ngames = 30\n[vary]\nmap = ["lakes", "highlands"]\n[[target]]\nmetric = "margin"\nmax = 20'
    study, rng = study_of(tmp_path, text), np.random.default_rng(9)
    rankings = [rank(Played(study, lambda *_: 20, rng).measures)[0] for _ in range(40)]
    assert {each.recommended.arms[0].label for each in rankings} == {"baseline"}
    assert sum(each.advice is Advice.NO_REASON for each in rankings) >= 35


def test_the_deciding_target_can_move_as_far_as_is_said_and_no_further(tmp_path):
    targets = '[[target]]\nmetric = "ecus"\nmin = 5\n[[target]]\nmetric = "margin"\nmax = 15'
    study = study_of(tmp_path, f'players = 2\ngames = 2000\n[vary]\n"cost.travel" = [2, 3, 4]\n{targets}')
    measures = Played(study, lambda name, setup: 23 - 3 * setup["cost.travel"], np.random.default_rng(4)).measures

    def ranking(limit):
        measures.study = replace(study, targets=(study.targets[0], {"metric": "margin", "max": limit}))
        return rank(measures)[0]

    def recommended(limit):
        return ranking(limit).recommended.arms[0].label

    condition, stricter, looser = ranking(15).leeway
    assert (condition.target, round(stricter), round(looser)) == (2, 1, 2)
    limits = (15 - stricter - 0.01, 15 - stricter + 0.01, 15 + looser - 0.01, 15 + looser + 0.01)
    assert [recommended(limit)[-1] for limit in limits] == ["4", "3", "3", "2"]

    kept = ranking(22)
    assert (kept.advice, kept.leeway.condition.target, kept.leeway.looser) == (Advice.KEEP, 2, np.inf)
    limit = 22 - kept.leeway.stricter
    assert [recommended(limit + 0.01), recommended(limit - 0.01)] == ["baseline", "cost.travel=2"]


def test_no_leeway_is_told_where_the_games_are_too_few_to_miss_any_target(tmp_path):
    study = study_of(tmp_path, 'players = 2\ngames = 8\n[[target]]\nmetric = "margin"\nmax = 15')
    [ranking] = rank(Played(study, lambda name, setup: 90, np.random.default_rng(4)).measures)
    assert (ranking.advice, ranking.leeway) == (Advice.NO_REASON, None)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(
            "a false claim: {:.1%}; a real effect called small: {:.1%}".format(
                *error_rates(Path(folder), int(sys.argv[1]))
            )
        )
