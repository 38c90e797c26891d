"""What whole reports claim, where the truth is known.

Deals are drawn from a pool of real `random` games, so a metric has its real shape and the pool's value is its truth.
"""

import re
from dataclasses import replace

import numpy as np
import pytest

from chronosim import open_run
from chronosim.metrics import Digest, Games, Measures
from chronosim.metrics.registry import deal_sums, metrics_for
from chronosim.report.findings import NONE, REAL, UNSURE, about_changes
from chronosim.report.holding import holds
from chronosim.report.sections.changes import about_others
from chronosim.report.subject import Subject
from chronosim.stats import DealSums
from chronosim.studies.load import load_study
from tests.runs.helpers import run

PLAYERS, POOL = 3, 3000
METRICS = metrics_for(PLAYERS, 7)
PLACE = {metric.name: place for place, metric in enumerate(METRICS)}


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool") / "run"
    run(folder, "--players", PLAYERS, "--games", POOL, "--strategy", "random")
    (batch,) = open_run(folder)._batches()
    return deal_sums(Games(*batch), METRICS)["baseline"]


def study_of(folder, text='[vary]\n"cost.travel" = [0, 2, 3]'):
    (folder / "study.toml").write_text(f"players = {PLAYERS}\n{text}", encoding="utf-8")
    return load_study(folder / "study.toml")


def report(study, pool, rng, deals, diverging=1.0, gains=None, metric="ecus"):
    """Each variant plays another game on a share of the deals. `gains` add to a player's `metric`, by variant."""
    digest, base, sums = Digest(study.arms, [PLAYERS], study.varied), rng.integers(POOL, size=deals), {}
    for arm in study.arms:
        other = rng.random(deals) < diverging * (arm.label != arm.baseline)
        rows = np.where(other, rng.integers(POOL, size=deals), base)
        own = sums[arm.label] = DealSums(
            np.arange(deals), np.ones(deals), pool.numerators[rows], pool.denominators[rows]
        )
        own.numerators[:, PLACE[metric]] += PLAYERS * (gains or {}).get(arm.label, 0)
        digest.games[arm.label, PLAYERS] = deals
        digest.levels[arm.label, PLAYERS].add([own.numerators], [own.denominators])
    digest.pair(PLAYERS, sums)
    return Subject(Measures(digest))


def findings(subject, tag):
    return [claim.finding for claim in about_changes(subject) if claim.finding.tag == tag]


@pytest.mark.parametrize(("deals", "diverging"), [(20, 1), (200, 1), (200, 0.1)])
def test_variants_that_do_not_differ_seldom_yield_a_claim(pool, tmp_path, deals, diverging):
    study, rng, reports = study_of(tmp_path), np.random.default_rng(2), 200
    subjects = (report(study, pool, rng, deals, diverging) for _ in range(reports))
    claimed = sum(bool(findings(subject, REAL)) for subject in subjects)
    assert claimed / reports <= 0.05 + 2 * (0.05 * 0.95 / reports) ** 0.5


def test_a_planted_effect_is_found_and_named(pool, tmp_path):
    subject = report(study_of(tmp_path), pool, np.random.default_rng(3), 400, gains={"cost.travel=2": -3})
    (found,) = findings(subject, REAL)
    assert found.headline.startswith("With cost.travel = 2, final écus fall from")
    effect = subject.measures.effect(subject.measures.arms["cost.travel=2"], PLAYERS, "ecus").estimate
    assert effect.low < -3 < effect.high < 0


def test_an_effect_on_another_metric_is_told_as_exploratory(pool, tmp_path):
    subject = report(study_of(tmp_path), pool, np.random.default_rng(3), 400, 0, {"cost.travel=2": 2}, "travels")
    (claim,) = about_others(subject)
    assert not findings(subject, REAL)
    assert claim.finding.tag == "exploratory"
    assert re.fullmatch(r"Travels per player \+2\.0+ \(.*\) at 3 players with “cost.travel=2”\.", claim.finding.detail)


def test_no_effect_is_told_from_too_few_games(pool, tmp_path):
    study, rng = study_of(tmp_path), np.random.default_rng(4)
    few, many = (report(study, pool, rng, deals) for deals in (10, 20_000))
    assert "final écus" in findings(few, UNSURE)[0].headline
    assert not findings(many, UNSURE)
    assert re.match(r"No effect larger than .* écus for final écus", findings(many, NONE)[0].headline)


def test_the_games_that_a_report_asks_for_show_the_effect_four_times_in_five(pool, tmp_path):
    study, rng, shown = study_of(tmp_path, '[vary]\n"cost.travel" = [0]'), np.random.default_rng(5), []
    pool = replace(pool, numerators=pool.numerators.copy())
    pool.numerators[:, PLACE["ecus"]] *= 5  # random players all end poor, and a few deals would settle it
    for _ in range(100):
        advice = " ".join(finding.detail for finding in findings(report(study, pool, rng, 30), UNSURE))
        if games := re.search(r"Final écus: [^;]*; to detect 1 écu takes ([\d,]+) games, not 30\.", advice):
            subject = report(study, pool, rng, int(games[1].replace(",", "")), gains={"cost.travel=0": 1})
            shown.append(any("final écus rise" in finding.headline for finding in findings(subject, REAL)))
    assert len(shown) >= 80
    assert np.mean(shown) >= 0.7


def test_a_finding_says_where_it_does_not_hold(pool, tmp_path):
    text = 'maps = ["valley", "highlands", "lakes"]\ntables = [["greedy"], ["random"]]\n[vary]\n"cost.travel" = [0]'
    study, rng = study_of(tmp_path, text), np.random.default_rng(6)
    gains = {arm.label: 4 for arm in study.arms if arm.label != arm.baseline}
    (found,) = findings(report(study, pool, rng, 1000, gains=gains), REAL)
    assert found.holds == "Holds in all 6 settings."

    gains |= {"cost.travel=0 @ lakes, greedy": 0, "cost.travel=0 @ highlands, random": -4}
    subject = report(study, pool, rng, 1000, gains=gains)
    assert holds(subject, about_changes(subject)[0].key) == (
        "Holds in 4 of 6 settings. It is reversed with random on highlands. It is small or absent with greedy on lakes."
    )


def test_a_finding_is_told_from_the_side_that_most_settings_take(pool, tmp_path):
    study = study_of(tmp_path, 'maps = ["valley", "highlands", "lakes"]\n[vary]\n"cost.travel" = [0]')
    gains = dict(zip((arm.label for arm in study.arms if arm.label != arm.baseline), (-4, 4, 4), strict=True))
    (found,) = findings(report(study, pool, np.random.default_rng(7), 1000, gains=gains), REAL)
    assert "final écus rise" in found.headline
    assert found.holds == "Holds in 2 of 3 settings. It is reversed with greedy on valley."
