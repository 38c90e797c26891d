"""What whole reports claim, where the truth is known.

Deals are drawn from a pool of real `random` games, so a metric has its real shape and the pool's value is its truth.
"""

import re
from dataclasses import replace

import numpy as np
import pytest

from chronosim import open_run
from chronosim.metrics import Comparison, Digest, Games, Measures, rank
from chronosim.metrics.registry import deal_sums, metrics_for, under
from chronosim.report.answer.holding import ABSENT, UNCLEAR, Claim, status
from chronosim.report.answer.page import Answer
from chronosim.report.changes import changes_of, steps_of
from chronosim.report.page import Cards, Findings
from chronosim.report.subject import Subject
from chronosim.rules import published
from chronosim.stats import DealSums, Estimate, Question, judge
from chronosim.studies import study_from_flags
from tests.runs.helpers import run

PLAYERS, POOL = 3, 1000
METRICS = metrics_for(PLAYERS, 7)
PLACE = {metric.name: place for place, metric in enumerate(METRICS)}


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool") / "run"
    run(folder, "--players", PLAYERS, "--games", POOL, "--strategy", "random")
    (batch,) = open_run(folder)._batches()
    return under(published().at(PLAYERS), METRICS, deal_sums(Games(*batch), METRICS)["baseline"])


def study_of(folder, text='[vary]\n"cost.travel" = [0, 2, 3]'):
    (folder / "study.toml").write_text(f"players = {PLAYERS}\n{text}", encoding="utf-8")
    return study_from_flags(folder / "study.toml")


def report(study, pool, rng, deals, diverging=1.0, **gains):
    """Each variant plays another game on a share of the deals. `gains` add to a metric's value, by variant."""
    changes = changes_of(study)
    digest = Digest(study.arms, [PLAYERS], study.varied, study=study, pairs=steps_of(changes))
    base, sums = rng.integers(POOL, size=deals), {}
    for arm in study.arms:
        other = rng.random(deals) < diverging * (arm.label != arm.baseline)
        rows = np.where(other, rng.integers(POOL, size=deals), base)
        own = DealSums(np.arange(deals), np.ones(deals), pool.numerators[rows], pool.denominators[rows])
        for metric, added in gains.items():
            own.numerators[:, PLACE[metric]] += own.denominators[:, PLACE[metric]] * added.get(arm.label, 0)
        sums[arm.label], digest.games[arm.label, PLAYERS] = own, deals
        digest.levels[arm.label, PLAYERS].add([own.numerators], [own.denominators])
    digest.pair(PLAYERS, sums)
    measures = Measures(digest)
    return list(Answer(Subject(measures, changes, rank(study, measures))).blocks())


def lines(blocks, tag=None):
    """The findings on the cards."""
    found = [each for block in blocks if isinstance(block, Cards) for card in block.items for each in card.items]
    return [each for each in found if tag in (None, each.tag)]


def below(blocks, tag):
    return [each for block in blocks if isinstance(block, Findings) for each in block.items if each.tag == tag]


def travel(*values):
    return {f"cost.travel={cost}": value for cost, value in zip((0, 2, 3), values, strict=True)}


@pytest.mark.parametrize(("deals", "diverging"), [(20, 1), (200, 1), (200, 0.1)])
def test_variants_that_do_not_differ_seldom_yield_a_claim(pool, tmp_path, deals, diverging):
    study, rng, reports = study_of(tmp_path), np.random.default_rng(2), 120
    claimed = sum(bool(lines(report(study, pool, rng, deals, diverging), "clear")) for _ in range(reports))
    assert claimed / reports <= 0.05 + 2 * (0.05 * 0.95 / reports) ** 0.5


def test_each_step_is_told_and_where_more_stops_mattering(pool, tmp_path):
    (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 2000, 0.1, ecus=travel(0, 3, 3)))
    assert line.headline == "cost.travel: more than 2 does almost nothing."
    values = re.fullmatch(r"At 0, 1, 2 and 3: final écus (\S+) ≈ (\S+) → (\S+) ≈ (\S+)\.", line.detail).groups()
    assert np.diff(list(map(float, values))) == pytest.approx([0, 3, 0], abs=0.2)


def test_a_house_rule_s_option_is_told_in_steps_from_off(pool, tmp_path):
    study = study_of(tmp_path, 'plugins = ["catch_up"]\n[vary]\n"house.catch_up.cards" = [1, 2, 3]')
    gains = {f"house.catch_up.cards={cards}": gain for cards, gain in [(1, 3), (2, 6), (3, 6)]}
    (line,) = lines(report(study, pool, np.random.default_rng(3), 2000, 0.1, ecus=gains))
    assert line.headline == "house.catch_up.cards: more than 2 does almost nothing."
    assert re.fullmatch(r"At off, 1, 2 and 3: final écus \S+ → \S+ → \S+ ≈ \S+\.", line.detail)


def test_a_rule_that_matters_to_its_last_step_has_no_plateau(pool, tmp_path):
    (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 400, ecus=travel(0, 3, 6)))
    assert line.headline == "cost.travel: it still matters from 2 to 3."


def test_small_steady_steps_are_no_plateau(pool, tmp_path):
    gains = travel(-0.6, 0.6, 1.2)
    (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 2000, 0.1, ecus=gains))
    assert line.headline == "cost.travel: it still matters from 2 to 3."


def test_few_games_never_show_that_more_does_nothing(pool, tmp_path):
    (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 40, ecus=travel(0, 30, 30)))
    assert line.headline == "cost.travel: more than 2 shows no sizeable effect."
    assert line.holds.endswith("is not ruled out.")


def test_what_a_rule_prices_is_told_after_its_consequences(pool, tmp_path):
    gains = {"travels": travel(0, 50, 50), "conflict": travel(0, 1, 1)}
    (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 400, 0, **gains))
    assert line.detail.index("conflict") < line.detail.index("travels")


def test_every_large_effect_reaches_the_first_page(pool, tmp_path):
    names = ("income_reason", "comebacks", "lead_changes", "taken", "echoes", "joins", "cards_wasted", "populates")
    gains = {name: travel(0, 0, 0.1 if name == "comebacks" else 9) for name in names}
    blocks = report(study_of(tmp_path), pool, np.random.default_rng(3), 400, 0, **gains)
    text = " ".join(each.detail for each in [*lines(blocks, "exploratory"), *below(blocks, "exploratory")]).lower()
    assert [name for name in names if METRICS[PLACE[name]].title.lower() not in text] == []


def test_no_effect_is_told_from_too_few_games(pool, tmp_path):
    study, rng = study_of(tmp_path), np.random.default_rng(4)
    few, many = (report(study, pool, rng, deals) for deals in (10, 20_000))
    assert "final écus" in below(few, "too few games")[0].headline
    assert [each.tag for each in lines(few)] == ["too few games"]
    assert "--resume and --until-clear" in few[-1].text
    assert not below(many, "too few games")
    assert [each.tag for each in lines(many)] == ["no sizeable effect"]
    assert re.match(r"No effect larger than .* écus for final écus", below(many, "no sizeable effect")[0].headline)


def test_the_games_that_a_report_asks_for_show_the_effect_four_times_in_five(pool, tmp_path):
    study, rng, shown = study_of(tmp_path, '[vary]\n"cost.travel" = [0]'), np.random.default_rng(5), []
    pool = replace(pool, numerators=pool.numerators.copy())
    pool.numerators[:, PLACE["ecus"]] *= 5  # random players all end poor, and a few deals would settle it
    for _ in range(60):
        advice = " ".join(finding.detail for finding in below(report(study, pool, rng, 30), "too few games"))
        if games := re.search(r"(\d[\d,]*) for final écus", advice):
            blocks = report(study, pool, rng, int(games[1].replace(",", "")), ecus={"cost.travel=0": 1})
            shown.append(any("final écus" in finding.detail for finding in lines(blocks, "clear")))
    assert len(shown) >= 48
    assert np.mean(shown) >= 0.7


def test_a_finding_says_where_it_does_not_hold(pool, tmp_path):
    text = 'maps = ["valley", "highlands", "lakes"]\ntables = [["greedy"], ["random"]]\n[vary]\n"cost.travel" = [0]'
    study, rng = study_of(tmp_path, text), np.random.default_rng(6)
    gains = {arm.label: 4 for arm in study.arms if arm.label != arm.baseline}
    (found,) = lines(report(study, pool, rng, 1000, ecus=gains))
    assert found.holds == "Holds in all 6 settings."

    gains |= {"cost.travel=0 @ lakes, greedy": 0, "cost.travel=0 @ highlands, random": -4}
    (found,) = lines(report(study, pool, rng, 1000, ecus=gains))
    assert found.holds == (
        "Holds in 4 of 6 settings. It is reversed with random on highlands. It is small or absent with greedy on lakes."
    )


def test_a_finding_is_told_from_the_side_that_most_settings_take(pool, tmp_path):
    study = study_of(tmp_path, 'maps = ["valley", "highlands", "lakes"]\n[vary]\n"cost.travel" = [0]')
    gains = dict(zip((arm.label for arm in study.arms if arm.label != arm.baseline), (-4, 4, 4), strict=True))
    (found,) = lines(report(study, pool, np.random.default_rng(7), 1000, ecus=gains))
    assert "highlands" in found.headline
    assert found.holds == "Holds in 2 of 3 settings. It is reversed with greedy on valley."


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("low", "high", "expected"), [(-0.8, 0.05, ABSENT), (-0.1, 0.1, ABSENT), (-0.05, 0.8, UNCLEAR), (-1, 1, UNCLEAR)]
)
def test_a_finding_is_absent_where_the_games_rule_it_out_on_its_own_side(sign, low, high, expected):
    found = Estimate(0.26, 0.13, 0.38, 0.06, 800).scaled(sign)
    claim = Claim(METRICS[PLACE["conflict"]], PLAYERS, None, None, found)
    again = Estimate((low + high) / 2, low, high, (high - low) / 4, 80)
    seen = Comparison(again, True, answer=judge([Question.difference(again, claim.small)])[0])
    seen = seen if sign > 0 else seen.reversed()
    assert status(claim, seen.estimate, seen.answer) == expected


def test_a_clear_step_never_joins_two_equal_figures(pool, tmp_path):
    for start in np.arange(10, 11, 0.2):
        gains = {"baseline": start, **travel(start, start + 0.4, start + 9)}
        (line,) = lines(report(study_of(tmp_path), pool, np.random.default_rng(3), 400, 0, ecus=gains))
        assert line.detail.count("→") == 2
        assert not re.search(r" (\S+) → \1 ", line.detail)


def advised(pool, folder, settings, ecus):
    """The opening findings, where the target is 10 écus more than the pool's, and `ecus` are added."""
    least = 10 + pool.numerators[:, PLACE["ecus"]].sum() / pool.denominators[:, PLACE["ecus"]].sum()
    study = study_of(folder, f'{settings}\n[vary]\n"cost.travel" = [2, 3]\n[[target]]\nmetric = "ecus"\nmin = {least}')
    blocks = report(study, pool, np.random.default_rng(8), 400, ecus=ecus)
    return blocks[0].items, lines(blocks)[0]


def test_a_recommendation_meets_the_targets_on_every_map_or_says_where_it_misses(pool, tmp_path):
    maps = 'maps = ["valley", "lakes"]'
    ecus = {f"{name} @ valley, greedy": 20 for name in ("baseline", *travel(0, 0, 0))}
    (opening,), card = advised(pool, tmp_path, maps, ecus | {"cost.travel=3 @ lakes, greedy": 20})
    assert (opening.headline, card.tag) == ("At 3 players use cost.travel 3.", "targets met")
    (opening,), card = advised(pool, tmp_path, maps, ecus | {"cost.travel=2 @ lakes, greedy": 5})
    assert opening.headline == "At 3 players nothing meets every target (nearest: cost.travel 2)."
    assert (card.tag, card.holds) == ("targets missed", "It misses with greedy on lakes.")


def test_no_change_is_called_the_smallest_while_a_smaller_one_is_undecided(pool, tmp_path):
    (opening, doubt), _ = advised(pool, tmp_path, "", travel(0, 10, 20))
    assert opening.detail.startswith("That meets the study's targets")
    assert doubt.detail == "Still undecided: cost.travel 2 at 3 players."
    (opening,), _ = advised(pool, tmp_path, "", travel(0, 5, 20))
    assert opening.detail.startswith("That is the smallest change")


@pytest.mark.parametrize(
    ("vary", "expected"),
    [
        ('"cost.travel" = [3, 0]', [("cost.travel", (0, 1, 3))]),
        (
            '"surcharge.forest" = [0, 1]\n"cubes" = [9, 20]',
            [("forest surcharge (with cubes 20)", (0, 1)), ("cubes", (9, 20, 25))],
        ),
        ('"surcharge.forest.5p" = [1, 2]', [("surcharge.forest.5p", ())]),
        ('map = ["lakes", { name = "valley", rows = ["....", "..H."] }]', [("map lakes", ()), ("map valley", ())]),
        ('"turn_order" = ["fixed", "snake"]', [("turn_order snake", ())]),
    ],
)
def test_steps_run_through_the_baselines_own_value(tmp_path, vary, expected):
    assert [(each.name, each.values) for each in changes_of(study_of(tmp_path, f"[vary]\n{vary}"))] == expected
