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
from tests.report.reports import explore, markdown, reported, row, said, show, summary, table, words_in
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
    assert page.locator(".answer").inner_text() == "Too few games to tell anything: 1 deal."
    assert "stand-in" in page.locator(".subtitle").inner_text()
    assert table(report, "effects").is_empty()
    assert not re.search(r"\b(nan|inf|None)\b", markdown(report))


def test_a_handful_of_deals_ranks_no_maps_and_advises_a_command_that_plays_on(tmp_path):
    text = 'players = 2\ngames = 4\nvary.map = ["lakes", "highlands"]\n[[target]]\nmetric = "ecus"\nmin = 3'
    folder = reported(tmp_path, text)
    assert "Too few games to tell anything: 4 deals of each variant." in said(folder)
    assert "The maps valley, lakes and highlands are stand-ins" in said(folder)
    assert not re.search("lakes|highlands", said(folder).partition("Too few")[2])
    words = offered_command(summary(folder).rpartition("\n\n")[0])
    assert "Too few games to tell anything" not in invoke(*words, "--workers", 1).stdout


def test_a_run_with_no_variants_tells_how_the_game_plays(page, tmp_path):
    folder = reported(tmp_path, "players = [2, 3]\ngames = 60\nset.start_ecus = [90, 4, 4, 4, 4]")
    assert re.search(r"At 3 players the first seat wins \d+% of its games, where 33% would be fair", said(folder))
    assert "The seats are also uneven at 2 players." in said(folder)
    assert "The winner leads by" in said(folder)
    show(page, folder / "report")
    assert {"first seat", "third seat"} <= words_in(folder / "report")


def test_a_baseline_with_a_further_terrain_is_reported(tmp_path):
    text = 'players = 2\ngames = 2\n[set]\nterrain.swamp.symbol = "s"\nmap = [".ss.H", ".s..f"]'
    words = markdown(reported(tmp_path, text) / "report")
    assert 'terrain.swamp.symbol = "s" (new)' in words
    assert "swamp_share" in words


def test_a_house_rule_that_is_loaded_but_off_is_pointed_out():
    (warning,) = load_study(None, plugins=["tie_break"]).warnings()
    assert warning.endswith("add --vary house.tie_break=true")
    assert not load_study(None, plugins=["tie_break", "catch_up"], vary={"house.tie_break": [True]}).warnings()
    assert not load_study(None, plugins=["tie_break"], set={"house.tie_break": False}).warnings()


def test_100_variants_of_two_keys_stay_readable(page, tmp_path):
    text = f'players = 2\ngames = 10\n[vary]\n"cost.travel" = {list(range(10))}\n"bonus.might" = {list(range(10))}'
    folder = reported(tmp_path, text)
    show(page, folder / "report")
    assert table(folder / "report", "effects")["variant"].n_unique() == 100
    assert len(explore(page, "ecus")["2"]) >= 100
    assert len(summary(folder).splitlines()) < 45
    assert (folder / "report" / "index.html").stat().st_size < 1_500_000


def test_a_varied_key_and_named_variants_each_get_a_verdict(page, tmp_path):
    text = """players = 2
        games = 40
        vary = { "bonus.might" = [6, 0, 3] }
        variant = [{ name = "rich", set.start_ecus = 60 }, { name = "only at five", set."surcharge.forest.5p" = 3 }]"""
    folder = reported(tmp_path, text)
    show(page, folder / "report")
    assert "Of the 3 changes tried, 2 clearly alter the game." in said(folder)
    assert re.search(r"“rich” raises [^.]+ from", said(folder))
    assert "“only at five” left every rule as it was at 2 players" in said(folder)
    assert {"rich", "published rules"} <= words_in(folder / "report")


def test_variants_that_change_nothing_at_these_player_counts_are_no_answer(tmp_path):
    text = said(reported(tmp_path, 'players = 2\ngames = 10\nvary."surcharge.forest.5p" = [3]'))
    assert "left every rule as it was at 2 players, so there was nothing to compare." in text
    assert "does not move" not in text


def test_a_rule_that_the_games_never_met_is_named(tmp_path):
    text = """players = 2
        games = 10
        plugins = ["idle.py"]
        strategies = ["idle"]
        variant = [{ name = "dear ruins", set.renovation.large = 9 }, { name = "rich", set.start_ecus = 9 }]"""
    (tmp_path / "idle.py").write_text(PLUGIN, encoding="utf-8")
    words = said(reported(tmp_path, text))
    assert "“dear ruins” never came into play." in words
    assert "Nobody built a tile in any game" in words


def test_a_fine_that_the_players_cannot_see_gets_no_verdict_in_a_report_or_a_comparison(tmp_path):
    fine = "import chronosim\nclass Fine(chronosim.HouseRule):\n    name = 'fine'\n"
    fine += (
        "    def after_action(self, table, action):\n        if action.verb == 'renovate': table.pay(table.seat, -1)"
    )
    (tmp_path / "fine.py").write_text(fine, encoding="utf-8")
    (tmp_path / "idle.py").write_text(PLUGIN, encoding="utf-8")
    text = 'players = 2\ngames = 10\nplugins = ["fine.py", "idle.py"]\nstrategies = ["idle"]\nvary.house.fine = [true]'
    folder = reported(tmp_path, text)
    assert "These players cannot respond to “house.fine”." in said(folder)
    assert not re.search("never came into play|no difference|does not move", said(folder))
    assert "cannot respond" in invoke("compare", folder, folder).stdout


def test_varied_maps_stand_side_by_side_with_their_own_terrains(page, tmp_path):
    text = """players = 2
        games = 4
        set.terrain.swamp = { symbol = "s", surcharge = 1 }
        vary.map = ["lakes", { name = "fen", rows = ["ssss....", "ssss....", "ff..H...", "mm......"] }]"""
    report = reported(tmp_path, text) / "report"
    assert "swamp" in words_in(report, "boards-3")
    show(page, report)
    assert page.locator("#boards figure").count() == 3


def test_a_barred_seat_loses_what_the_logs_say(page, tmp_path):
    folder = reported(tmp_path, 'players = [2, 3]\ngames = 36\nstrategies = ["greedy"]\nwithout = ["build", "reason"]')
    results = open_run(folder).results.filter(pl.col("variant").str.contains("build"), players=3).collect()
    barred, free = (results.filter(pl.col("strategy").str.contains("without") == side) for side in (True, False))
    show(page, folder / "report")
    ecus = {each[0]: each[2].split() for each in explore(page, "worth")["3"]}
    assert float(ecus["build"][0]) == pytest.approx(free["ecus"].mean() - barred["ecus"].mean(), abs=0.51)
    page.select_option("#explorer-metric", label="Wins lost without each thing")
    wins = page.locator("#explorer-panels tr", has_text="build").last.locator("td").nth(1).inner_text()
    assert float(wins.partition("%")[0]) == pytest.approx(100 * (1 / 3 - barred["win"].mean()), abs=0.51)
    assert "A player who may not build ends" in said(folder)
    assert "These players clearly do worse without build." in said(folder)
    assert "holds only under our reading that a ruin scores nothing" in said(folder)
    assert float(ecus["Reason"][-1]) > 0.5  # a few deals without it don't show that it is dead
    assert {"2 players", "3 players", "build", "Reason"} <= words_in(folder / "report")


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
    assert "is small or absent with idle on valley and idle on lakes" in page.locator("#all").inner_text()
    assert "wins most" not in markdown(report)  # the first table has only one strategy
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
    show(page, report)
    assert "The strategy greedy wins most at every player count" in page.locator(".answer").inner_text()
    assert "greedy ahead of idle" in {each[0] for each in explore(page, "ahead[greedy > idle]")["3"]}
    assert {each[0] for each in explore(page, "tiles_might[idle]")["3"]} == {"random", "idle", "greedy"}


def test_what_a_variant_does_to_skill_is_a_finding_of_a_tournament(tmp_path):
    text = 'players = 2\ngames = 40\nstrategies = ["random", "greedy"]\n'
    assert "no clear effect on how much skill counts" in said(reported(tmp_path, text + "vary.market = [true]"))
    (tmp_path / "rich").mkdir()
    words = said(
        reported(tmp_path / "rich", text + 'variant = [{ name = "head start", set.start_ecus = [900, 4, 4, 4, 4] }]')
    )
    assert "lowers the win rate of greedy from 100% to 50%. So skill counts for less." in words


def test_an_open_lead_offers_the_command_that_settles_it(tmp_path):
    folder = reported(tmp_path, 'players = 2\ngames = 20\nstrategies = ["random", "random:without=reason"]')
    assert "No strategy clearly wins most" in said(folder)
    assert "It is still open which strategy is best. Settling everything takes up to" in said(folder)
    assert "--until-clear" in offered_command(summary(folder).rpartition("\n\n")[0])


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
    text = invoke("report", finished).stdout
    assert alert in text
    assert offered_command(text.rpartition("\n\n")[0]) == ["run", "--out", str(finished), "--resume"]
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
