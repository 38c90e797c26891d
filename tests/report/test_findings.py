"""What whole reports claim, where the truth is known.

Deals are drawn from a pool of real `random` games, so a metric has its real shape and the pool's value is its truth.
"""

import re

import numpy as np
import pytest

from chronosim import open_run
from chronosim.metrics import Comparison, Games, Measures
from chronosim.metrics.digest import Digest
from chronosim.metrics.grid import changes_of
from chronosim.metrics.registry import deal_sums, under
from chronosim.report.findings.holding import Status, status_of
from chronosim.report.findings.outline import Outline
from chronosim.report.findings.variants import alerts
from chronosim.report.layout import MOST_WORDS, first_page
from chronosim.report.page import Page
from chronosim.report.render import to_text
from chronosim.report.speaker import Speaker, rough_time
from chronosim.report.subject import Subject
from chronosim.rules import published
from chronosim.stats import DealSums, Estimate, Question, judge
from chronosim.studies import study_from_flags
from tests.metrics.invented_games import metrics_at
from tests.runs.helpers import run

PLAYERS, POOL = 3, 1000
METRICS = metrics_at(PLAYERS, 7)
PLACE = {metric.name: place for place, metric in enumerate(METRICS)}


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool") / "run"
    run(folder, "--players", PLAYERS, "--games", POOL, "--strategy", "random")
    (batch,) = open_run(folder).batches()
    return under(published().at(PLAYERS), METRICS, deal_sums(Games(*batch), METRICS)["baseline"])


def study_of(folder, text='[vary]\n"cost.travel" = [0, 2, 3]'):
    table = "" if "tables" in text else 'strategies = ["random"]\n'
    (folder / "study.toml").write_text(f"players = {PLAYERS}\n{table}{text}", encoding="utf-8")
    return study_from_flags(folder / "study.toml")


def report(study, pool, rng, deals, diverging=1.0, blind=(), **gains):
    """Each variant plays another game on a share of the deals. `gains` add to a metric's value, by variant."""
    digest = Digest(study)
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
    return Outline(Subject(Measures(digest), dict(blind)))


def said(outline, *parts):
    """The sentences of these parts of the first page, or of all of it, however many they are."""
    found = [each for part, own in outline.parts().items() if part in parts or not parts for each in own]
    sentences = Speaker(outline.subject).sentences([*(() if parts else alerts(outline.subject)), *found])
    return " ".join(each.text for each in sentences)


def travel(*values):
    return {f"cost.travel={cost}": value for cost, value in zip((0, 2, 3), values, strict=True)}


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.mark.parametrize(("deals", "diverging"), [(20, 1), (200, 1), (200, 0.1)])
def test_variants_that_do_not_differ_seldom_yield_a_claim(pool, tmp_path, deals, diverging):
    study, rng, reports = study_of(tmp_path), np.random.default_rng(2), 120
    outlines = (report(study, pool, rng, deals, diverging) for _ in range(reports))
    claimed = sum(any(shift.metric.primary for shift in outline.shifts[0]) for outline in outlines)
    assert claimed / reports <= 0.05 + 2 * (0.05 * 0.95 / reports) ** 0.5


def test_a_sweep_is_told_by_the_step_that_matters_and_says_where_more_adds_little(pool, tmp_path, rng):
    answer = said(report(study_of(tmp_path), pool, rng, 2000, 0.1, ecus=travel(0, 3, 3)), "answer")
    pattern = r"Raising cost.travel from 1 to 2 raises final écus from (\S+) to (\S+)\. Going on to 3 adds little\."
    old, new = map(float, re.fullmatch(pattern, answer).groups())
    assert new - old == pytest.approx(3, abs=0.2)


def test_a_step_below_the_printed_value_is_told_as_lowering_it(pool, tmp_path, rng):
    outline = report(study_of(tmp_path, '[vary]\n"cost.travel" = [0]'), pool, rng, 400, ecus={"cost.travel=0": 3})
    assert said(outline, "answer").startswith("Lowering cost.travel from 1 to 0 raises final écus from ")


def test_a_small_change_is_not_also_said_to_stay_the_same(pool, tmp_path, rng):
    outline = report(study_of(tmp_path), pool, rng, 2000, 0.1, ecus=travel(0, 0.5, 0.5))
    assert "raises final écus" in said(outline, "answer")
    assert "does not move" in said(outline, "same")
    assert "final écus" not in said(outline, "same")


def test_a_house_rule_s_option_is_told_from_off(pool, tmp_path, rng):
    study = study_of(tmp_path, 'plugins = ["catch_up"]\n[vary]\n"house.catch_up.cards" = [1, 2, 3]')
    gains = {f"house.catch_up.cards={cards}": gain for cards, gain in [(1, 3), (2, 6), (3, 6)]}
    answer = said(report(study, pool, rng, 2000, 0.1, ecus=gains), "answer")
    assert re.fullmatch(r"Turning on house.catch_up.cards at 2 raises final écus .* Going on to 3 adds little.", answer)


@pytest.mark.parametrize(("deals", "gains"), [(400, (0, 3, 6)), (2000, (-0.6, 0.6, 1.2))])
def test_a_rule_that_matters_to_its_last_step_does_not_level_off(pool, tmp_path, rng, deals, gains):
    (lead,) = report(study_of(tmp_path), pool, rng, deals, 0.1, ecus=travel(*gains)).leads
    assert (lead.step[1], lead.levels_off) == (3, False)


def test_few_games_never_show_that_more_adds_little(pool, tmp_path, rng):
    noisy = pool._replace(numerators=pool.numerators.copy())
    noisy.numerators[:, PLACE["ecus"]] *= 20
    (lead,) = report(study_of(tmp_path), noisy, rng, 40, ecus=travel(0, 30, 30)).leads
    assert not lead.levels_off


def test_the_use_of_what_a_rule_prices_leads_and_its_cost_comes_last(pool, tmp_path, rng):
    gains = {"spent": travel(0, 50, 50), "conflict": travel(0, 1, 1), "travels": travel(0, 1, 1)}
    (shifts,) = report(study_of(tmp_path), pool, rng, 400, 0, **gains).shifts
    assert [shift.metric.name for shift in shifts] == ["travels", "conflict", "spent"]


def test_a_page_with_much_to_tell_keeps_to_its_words_and_explains_its_metrics(pool, tmp_path, rng):
    names = [f"a variant with a very long name, number {number}" for number in range(9)]
    text = "".join(f'[[variant]]\nname = "{name}"\nset.cubes = {10 + n}\n' for n, name in enumerate(names))
    metrics = ("conflict", "margin", "comebacks", "taken", "echoes", "joins", "cards_wasted", "populates", "ecus")
    gains = {metric: {name: 0.3 if metric == "comebacks" else 9} for metric, name in zip(metrics, names, strict=True)}
    outline = report(study_of(tmp_path, text + '[[target]]\nmetric = "ecus"\nmin = 99'), pool, rng, 400, 0, **gains)
    assert {lead.metric.name for lead in outline.leads} == set(metrics)
    page = first_page(Page("A title", ""), outline.subject, outline.parts(), None)
    assert len(to_text(page).split()) + 2 <= MOST_WORDS
    assert page[0].sentences[0].text == "Of the 9 changes tried, 9 clearly alter the game."
    assert {"What they change", "What we would print", "How sure this is"} <= {each.heading for each in page}
    assert said(outline).count("(clashes between players)") == 1


def test_no_effect_is_told_from_too_few_games(pool, tmp_path, rng):
    handful, few, many = (report(study_of(tmp_path), pool, rng, deals) for deals in (5, 15, 20_000))
    assert said(handful, "answer") == "Too few games to tell anything: 5 deals of each variant."
    assert said(few, "answer") == "The games are too few to tell whether changing cost.travel would make a difference."
    assert "questions are still open, such as" in said(few, "sure")
    assert said(many, "answer") == "Changing cost.travel made no difference worth noticing."
    assert re.search(r"does not move final écus by more than 0\.\d+ écus", said(many, "same"))
    assert [each.kind for each in many.parts()["sure"]] == ["Caveat"]


@pytest.mark.parametrize("tried", [False, True])
def test_players_who_are_blind_to_a_rule_give_no_verdict_on_it(pool, tmp_path, rng, tried):
    text = '[[variant]]\nname = "bounty"\nset.cubes = 24\n[[target]]\nmetric = "ecus"\nmin = 0.1'
    for gains in ({}, {"ecus": {"bounty": 9}}):
        outline = report(study_of(tmp_path, text), pool, rng, 3000, 0, blind={"bounty": tried}, **gains)
        words = said(outline)
        assert ("found no way to profit from “bounty”" if tried else "cannot respond to “bounty”") in words
        assert not re.search("never came into play|no difference|does not move|Keep", words)
        assert not any(arm.label == "bounty" for arms in outline.to_confirm().values() for arm in arms)


def test_a_finding_says_where_it_does_not_hold(pool, tmp_path, rng):
    text = 'maps = ["valley", "highlands", "lakes"]\ntables = [["greedy"], ["random"]]\n[vary]\n"cost.travel" = [0]'
    study = study_of(tmp_path, text)
    gains = {arm.label: 4 for arm in study.arms if arm.label != arm.baseline}
    assert "The answer holds in every setting." in said(report(study, pool, rng, 1000, ecus=gains), "sure")

    gains |= {"cost.travel=0 @ lakes, greedy": 0, "cost.travel=0 @ highlands, random": -4}
    sure = said(report(study, pool, rng, 1000, ecus=gains), "sure")
    assert "but is reversed with random on highlands, and is small or absent with greedy on lakes." in sure


def test_a_finding_takes_the_side_of_most_settings_and_one_that_fails_elsewhere_stays_off_the_page(pool, tmp_path, rng):
    study = study_of(tmp_path, 'maps = ["valley", "highlands", "lakes"]\n[vary]\n"cost.travel" = [0]')
    labels = [arm.label for arm in study.arms if arm.label != arm.baseline]
    ecus, conflict = (dict(zip(labels, gains, strict=True)) for gains in ((-4, 4, 4), (0.6, 0, 0)))
    outline = report(study, pool, rng, 1000, ecus=ecus, conflict=conflict)
    assert "raises final écus" in said(outline, "answer")
    assert "The answer holds on highlands and lakes, but is reversed on valley." in said(outline, "sure")
    assert "conflict" in {shift.metric.name for shift in outline.shifts[0]}
    assert "conflict" not in said(outline, "changes", "same")


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-0.8, 0.05, "ABSENT"), (-0.1, 0.1, "ABSENT"), (-0.05, 0.8, "UNCLEAR"), (-1, 1, "UNCLEAR"), (0.3, 0.4, "HOLDS")],
)
def test_a_finding_is_absent_where_the_games_rule_it_out_on_its_own_side(sign, low, high, expected):
    found = Estimate(0.26, 0.13, 0.38, 0.06, 800).scaled(sign)
    claim = Comparison("change", METRICS[PLACE["conflict"]], PLAYERS, None, None, None, found, primary=True)
    again = Estimate((low + high) / 2, low, high, (high - low) / 4, 80).scaled(sign)
    (answer,) = judge([Question.difference(again, claim.metric.noticeable)])
    assert status_of(claim, answer) is Status[expected]
    assert status_of(claim, answer, blind=True) is Status.UNCLEAR


def test_a_clear_step_never_joins_two_equal_figures(pool, tmp_path, rng):
    for start in np.arange(10, 11, 0.2):
        gains = {"baseline": start, **travel(start, start + 0.4, start + 0.4)}
        answer = said(report(study_of(tmp_path), pool, rng, 400, 0, ecus=gains), "answer")
        old, new = re.search(r"écus from (\S+) to (\S+)\.(?: |$)", answer).groups()
        assert float(new) > float(old)


def advised(pool, folder, settings, ecus, above=10):
    """What the page would print, where the target is so many écus `above` the pool's, and `ecus` are added."""
    least = round(above + pool.numerators[:, PLACE["ecus"]].sum() / pool.denominators[:, PLACE["ecus"]].sum(), 1)
    study = study_of(folder, f'{settings}\n[vary]\n"cost.travel" = [2, 3]\n[[target]]\nmetric = "ecus"\nmin = {least}')
    return said(report(study, pool, np.random.default_rng(8), 400, ecus=ecus), "advice", "look")


def test_a_recommendation_meets_the_targets_on_every_map(pool, tmp_path):
    maps = 'maps = ["valley", "lakes"]'
    ecus = {f"{name} @ valley, random": 20 for name in ("baseline", *travel(0, 0, 0))}
    advice = advised(pool, tmp_path, maps, ecus | {"cost.travel=3 @ lakes, random": 20})
    assert advice.startswith(
        "Use cost.travel 3, the smallest change that meets every target. Under the published rules"
    )
    assert re.search(
        r"The choice depends most on .* our target \(at least \S+\) were .* stricter or .* looser\.", advice
    )
    advice = advised(pool, tmp_path, maps, ecus | {"cost.travel=2 @ lakes, random": 5})
    assert advice.startswith("Keep the published rules: the games give no reason to switch. The target is final écus.")
    assert "No variant meets every target there." in advice


def test_no_change_is_called_the_smallest_while_a_smaller_one_is_undecided(pool, tmp_path):
    assert "the smallest change yet shown to meet" in advised(pool, tmp_path, "", travel(0, 10, 20))
    assert "the smallest change that meets" in advised(pool, tmp_path, "", travel(0, 5, 20))


def test_rules_that_miss_no_target_are_kept_however_well_a_variant_does(pool, tmp_path):
    assert "give no reason to switch" in advised(pool, tmp_path, "", travel(0, 10, 20), above=0)
    assert "Keep the published rules: they meet" in advised(pool, tmp_path, "", travel(0, 10, 20), above=-0.9)


@pytest.mark.parametrize(
    ("vary", "expected"),
    [
        ('"cost.travel" = [3, 0]', [("cost.travel", (0, 1, 3), "")]),
        (
            '"surcharge.forest" = [0, 1]\n"cubes" = [9, 20]',
            [("surcharge.forest", (0, 1), ""), ("cubes", (9, 20, 25), "")],
        ),
        ('"surcharge.forest.5p" = [1, 2]', [("surcharge.forest.5p", (), "")]),
        (
            'map = ["lakes", { name = "valley", rows = ["....", "..H."] }]',
            [("map", (), "lakes"), ("map", (), "valley")],
        ),
        ('"turn_order" = ["fixed", "snake"]', [("turn_order", (), "snake")]),
    ],
)
def test_steps_run_through_the_baselines_own_value(tmp_path, vary, expected):
    study = study_of(tmp_path, f"[vary]\n{vary}")
    changes = changes_of(study.arms, PLAYERS, study.varied)
    assert [(each.name, each.values, each.choice or "") for each in changes] == expected


@pytest.mark.parametrize(("seconds", "text"), [(1, "2 minutes"), (120, "2 minutes"), (200, "4 minutes")])
def test_a_time_is_rounded_up_only_to_the_next_step(seconds, text):
    assert rough_time(seconds) == text
