"""Reports of studies of every shape: one game, 100 variants, several settings, a tournament, an unfinished run."""

import hashlib
import json
import re
from collections import Counter

import polars as pl
import pytest

from chronosim import open_run
from chronosim.rules.data import differences, to_data
from chronosim.runs.store.tables import TABLES
from chronosim.studies.load import load_study
from chronosim.studies.plan import Plan
from tests.report.reports import markdown, reported, row, said, show, summary, table, words_in
from tests.runs.helpers import invoke, offered_command, run

PLUGIN = '''
import chronosim

class Idle(chronosim.Strategy):
    """Ends each turn at once, and so keeps the écus that `random` squanders."""
    name = "idle"

    def choose(self, view):
        actions = view.legal_actions()
        return actions[0] if actions[0].verb in ("choose", "shrink") else "end"
'''


def test_one_game_of_one_variant_claims_nothing(page, tmp_path):
    report = reported(tmp_path, "players = 2\ngames = 1") / "report"
    show(page, report)
    assert page.locator("#findings .tag").all_inner_texts() == ["too few games"]
    assert "stand-in" in page.locator(".subtitle").inner_text()
    assert table(report, "effects").is_empty()
    assert not re.search(r"\b(nan|inf|None)\b", markdown(report))


def test_a_handful_of_deals_neither_claims_nor_denies_a_plain_effect(tmp_path):
    text = 'players = [2, 3]\ngames = 4\nmaps = ["valley", "lakes"]\nstrategies = ["greedy"]'
    folder = reported(tmp_path, text + '\n[vary]\n"surcharge.forest" = [0]')
    words, terminal = markdown(folder / "report"), said(folder)
    assert "No finding is clear yet" in words
    assert "No clear effect yet: forest surcharge from 0 to 1. [too few games]" in terminal
    assert "The maps valley and lakes are stand-ins" in terminal


def test_a_baseline_with_a_further_terrain_is_reported(tmp_path):
    text = 'players = 2\ngames = 2\n[set]\nterrain.swamp.symbol = "s"\nmap = [".ss.H", ".s..f"]'
    words = markdown(reported(tmp_path, text) / "report")
    assert 'terrain.swamp.symbol = "s" (new)' in words
    assert "Tiles on swamp" in words


def test_a_house_rule_that_is_loaded_but_off_is_pointed_out():
    (warning,) = load_study(None, plugins=["tie_break"]).warnings()
    assert warning.endswith("add --vary house.tie_break=true")
    assert not load_study(None, plugins=["tie_break", "catch_up"], vary={"house.tie_break": [True]}).warnings()
    assert not load_study(None, plugins=["tie_break"], set={"house.tie_break": False}).warnings()


def test_100_variants_of_two_keys_stay_readable(page, tmp_path):
    text = f'players = 2\ngames = 4\n[vary]\n"cost.travel" = {list(range(10))}\n"bonus.might" = {list(range(10))}'
    folder = reported(tmp_path, text)
    show(page, folder / "report")
    assert table(folder / "report", "effects")["variant"].n_unique() == 100
    assert page.locator("#findings li").count() <= 10
    assert max(each.locator("tbody tr").count() for each in page.locator("#changes table").all()) <= 25
    assert "heat map" in page.locator("#changes img").first.get_attribute("alt")
    assert len(summary(folder).splitlines()) < 35
    assert (folder / "report" / "index.html").stat().st_size < 600_000


def test_one_varied_key_makes_a_curve_and_named_variants_each_get_a_verdict(page, tmp_path):
    text = """players = 2
        games = 40
        vary = { "bonus.might" = [6, 0, 3] }
        variant = [{ name = "rich", set.start_ecus = 60 }, { name = "only at five", set."surcharge.forest.5p" = 3 }]"""
    report = reported(tmp_path, text) / "report"
    assert "bonus.might" in words_in(report / "figures" / "varied-ecus.svg")
    assert "only at five: same rules" in words_in(report / "figures" / "effect-ecus.svg")
    show(page, report)
    lines = [" ".join(line.split()) for line in page.locator(".card li").all_inner_texts()]
    assert any(re.search(r"“rich”: .*final écus [\d.]+ → ", line) for line in lines)
    assert "Changes no rule here: “only at five”." in lines


def test_a_rule_that_the_games_never_met_is_named(tmp_path):
    text = """players = 2
        games = 6
        plugins = ["idle.py"]
        strategies = ["idle"]
        variant = [{ name = "dear ruins", set.renovation.large = 9 }, { name = "rich", set.start_ecus = 9 }]"""
    (tmp_path / "idle.py").write_text(PLUGIN, encoding="utf-8")
    assert "Never came into play: “dear ruins”. [never in play]" in said(reported(tmp_path, text))


def test_varied_maps_stand_side_by_side_with_their_own_terrains(page, tmp_path):
    text = """players = 2
        games = 4
        set.terrain.swamp = { symbol = "s", surcharge = 1 }
        vary.map = ["lakes", { name = "fen", rows = ["ssss....", "ssss....", "ff..H...", "mm......"] }]"""
    report = reported(tmp_path, text) / "report"
    crowding = row(report, "metrics", variant="map=fen", metric="crowding")["value"]
    assert {"valley", "lakes", "fen", "swamp", f"crowding {crowding:.0%}"} <= set(
        words_in(report / "figures" / "maps-2.svg")
    )
    show(page, report)
    assert page.locator("#maps img").count() == 3


def test_the_economy_names_each_cause_and_the_market(tmp_path):
    text = """players = 2
        games = 10
        plugins = ["alms.py"]
        set = { market = true, surcharge.currency = "ecus", house.alms = true }"""
    alms = "import chronosim\nclass Alms(chronosim.HouseRule):\n    name = 'alms'\n"
    (tmp_path / "alms.py").write_text(
        alms + "    def before_turn(self, table): table.pay(table.seat, 3)", encoding="utf-8"
    )
    words = markdown(reported(tmp_path, text) / "report")
    assert "| Écus from house rules | 21" in words
    assert all(f"| {name} |" in words for name in ("Écus spent on terrain", "Écus spent to travel", "Swap"))


def test_a_barred_seat_loses_what_the_logs_say(page, tmp_path):
    folder = reported(tmp_path, 'players = [2, 3]\ngames = 36\nstrategies = ["greedy"]\nwithout = ["build", "reason"]')
    results = open_run(folder).results.filter(pl.col("variant").str.contains("build"), players=3).collect()
    barred, free = (results.filter(pl.col("strategy").str.contains("without") == side) for side in (True, False))
    show(page, folder / "report")
    ecus, wins = (each.locator("td").last.inner_text() for each in page.locator("#worth tr", has_text="build").all())
    assert float(ecus.split()[0]) == pytest.approx(free["ecus"].mean() - barred["ecus"].mean(), abs=0.051)
    assert float(wins.split()[0]) == pytest.approx(100 * (1 / 3 - barred["win"].mean()), abs=0.51)
    assert "Worth using, by the écus lost without it: build" in said(folder)
    bounds = page.locator("#worth tr", has_text="Reason").first.locator("small").all_inner_texts()
    assert all(float(bound.split()[-1]) > 0.5 for bound in bounds)  # a few deals without it don't show that it is dead
    assert {"2 players", "3 players", "build", "Reason"} <= set(
        words_in(folder / "report" / "figures" / "ecus-lost.svg")
    )


def test_a_study_across_maps_and_tables_marks_its_findings(page, tmp_path):
    text = """players = 2
        games = 30
        plugins = ["idle.py"]
        maps = ["valley", "lakes"]
        tables = [["random"], ["idle"], ["random", "idle"]]
        variant = [{ name = "rich", set.start_ecus = 90 }]"""
    (tmp_path / "idle.py").write_text(PLUGIN, encoding="utf-8")
    report = reported(tmp_path, text) / "report"
    show(page, report)
    line = page.locator(".card li", has_text="“rich”").inner_text()
    assert "Winning margin: holds in 4 of 6 settings. It is small or absent with idle on every map." in line
    assert page.locator("#holds table").first.locator("tbody tr").count() >= 4
    assert " leads at " not in markdown(report)  # the first table has only one
    assert row(report, "effects", variant="rich @ lakes, idle", metric="ecus")["difference"] == 86


def test_a_tournament_has_win_rates_ratings_head_to_head_and_styles(page, tmp_path):
    (tmp_path / "idle.py").write_text(PLUGIN, encoding="utf-8")
    text = 'players = [2, 3]\ngames = 120\nplugins = ["idle.py"]\nstrategies = ["random", "idle", "greedy"]'
    folder = reported(tmp_path, text)
    report, results = folder / "report", open_run(folder).results.filter(players=2).collect()
    for name, wins in results.group_by("strategy").agg(pl.mean("win")).rows():
        assert row(report, "metrics", players=2, metric=f"win[{name}]")["value"] == pytest.approx(wins)
    rating = row(report, "metrics", players=3, metric="rating[idle]")
    assert rating["value"] < rating["high"] < 0
    assert row(report, "metrics", players=3, metric="tiles_might[idle]")["value"] == 0
    assert row(report, "metrics", players=2, metric="explained_by_skill")["low"] > 0.3
    assert {"Income from Reason", "Paradoxes", "Populates", "idle"} <= set(words_in(report / "figures" / "styles.svg"))
    show(page, report)
    assert page.locator("#strategies h3").all_inner_texts() == ["Ratings", "Head to head", "How each strategy plays"]
    findings = page.locator("#findings").inner_text()
    assert "greedy leads at 3 players." in findings
    assert "greedy finishes ahead of" in findings


def test_an_open_lead_asks_for_the_games_that_its_gap_needs(tmp_path):
    text = said(reported(tmp_path, 'players = 2\ngames = 8\nstrategies = ["random", "greedy"]'))
    games = re.search(r"greedy leads so far at 2 players, but not clearly\..* about (\d+) games settle it", text)[1]
    assert int(games) <= 60
    run(tmp_path / "run", "--resume", "--games", games)
    assert "greedy leads at 2 players." in invoke("report", tmp_path / "run").stdout


def cut_short(folder, last):
    """Leave a run as if it had been stopped after this game."""
    manifest = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    tables = {name: getattr(open_run(folder), name).filter(pl.col("game") <= last).collect() for name in TABLES}
    part = {"first": 0, "last": last, "sha256": {}}
    for name, rows in tables.items():
        path = folder / name / f"{0:09}-{last:09}.parquet"
        rows.write_parquet(path)
        part["sha256"][name] = hashlib.sha256(path.read_bytes()).hexdigest()
    (folder / "run.json").write_text(json.dumps(manifest | {"parts": [part]}), encoding="utf-8")


@pytest.fixture
def finished(tmp_path):
    """Three variants, so three games to a deal, and the deals at 2 and 3 players take turns."""
    run(tmp_path / "run", "--players", "2,3", "--games", 10, "--strategy", "random", "--vary", "cost.travel=0,2")
    return tmp_path / "run"


@pytest.mark.parametrize(("last", "games"), [(34, {2: 6, 3: 5}), (4, {2: 1})])
def test_an_unfinished_run_says_so_and_uses_only_whole_deals(page, finished, last, games):
    cut_short(finished, last)
    alert = f"This run is unfinished. The report uses {3 * sum(games.values())} of its 60 games"
    assert alert in invoke("report", finished).stdout
    ecus = table(finished / "report", "metrics").filter(metric="ecus")
    assert set(ecus.select("players", "games").rows()) == set(games.items())
    whole = open_run(finished).results.filter(pl.col("deal") < games[2], players=2, variant="baseline").collect()
    assert ecus.filter(players=2, variant="baseline")["value"].item() == pytest.approx(whole["ecus"].mean())
    show(page, finished / "report")
    assert alert in page.locator(".alert").inner_text()


def test_a_run_without_a_whole_deal_offers_to_go_on(finished):
    cut_short(finished, 1)
    assert "--resume" in offered_command(invoke("report", finished, code=2).stderr)


def test_a_damaged_part_is_named_and_not_reported_on(finished):
    part = next((finished / "turns").iterdir())
    part.write_bytes(part.read_bytes()[:-9])
    assert part.name in invoke("report", finished, code=3).stderr
    assert not (finished / "report").exists()


def test_the_ladder_gives_every_pairing_800_games():
    study = load_study("ladder")
    plan = Plan.of(study)
    pairings = Counter(frozenset(match.seats) for match in plan.matches(range(plan.size(study.games))))
    assert list(pairings.values()) == [800] * 10


def test_the_readings_study_turns_each_reading_once():
    study = load_study("readings")
    turned = [key for variant in study.variants[1:] for key in differences(study.rules, variant.rules)]
    assert sorted(turned) == sorted(key for key in to_data(study.rules) if key.startswith("readings."))
