"""The report of a surcharge study: its files, its figures against the logs, and its page."""

import re
import shutil

import polars as pl
import pytest
from scipy import stats

from chronosim import open_run
from chronosim.runs.store import open as _open
from tests.report.reports import PHONE, markdown, reported, row, show, summary, table, words_in
from tests.runs.helpers import assert_same_rows, invoke, offered_command

STUDY = """
name = "terrain"
players = [2, 5]
games = 30
strategies = ["greedy"]
[vary]
"surcharge.forest" = [0, 1]
"surcharge.mountain" = [0, 3]
"""
FREE = "surcharge.forest=0, surcharge.mountain=0"
TILE = pl.col("verb").is_in(["build", "upgrade"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return reported(tmp_path_factory.mktemp("report"), STUDY)


@pytest.fixture(scope="module")
def report(folder):
    return folder / "report"


def files(report):
    return {path.relative_to(report): path.read_bytes() for path in report.rglob("*") if path.is_file()}


def test_the_csv_files_keep_their_contract(report):
    metrics, effects = table(report, "metrics"), table(report, "effects")
    assert metrics.columns == ["variant", "players", "metric", "value", "low", "high", "games"]
    assert effects.columns == ["variant", "players", "metric", "difference", "low", "high", "significant"]
    primary = {"ecus", "win_seat_0", "win_seat_1", "forest_share", "mountain_share", "surcharge_cards"}
    for frame, value, variants in ((metrics, "value", 5), (effects, "difference", 4)):
        assert not frame.select("variant", "players", "metric").is_duplicated().any()
        assert frame.filter(pl.col("metric").is_in(primary)).height == variants * 2 * len(primary)
        assert frame[value].is_between(frame["low"], frame["high"]).all()
    assert set(metrics["games"]) == {30}
    assert metrics.filter(pl.col("metric").str.contains("_share|win_seat"))["high"].max() <= 1
    assert effects["significant"].dtype == pl.Boolean
    assert effects.filter("significant").select((pl.col("low") * pl.col("high") > 0).all()).item()
    assert effects.filter(metric="win_seat_4")["players"].unique().to_list() == [5]


def test_values_and_paired_intervals_equal_those_of_the_logs(folder, report):
    run = open_run(folder)
    ecus = run.results.filter(players=2).group_by("variant", "deal").agg(pl.col("ecus").mean()).sort("deal").collect()
    free, base = (ecus.filter(variant=name)["ecus"].to_numpy() for name in (FREE, "baseline"))
    effect = row(report, "effects", variant=FREE, players=2, metric="ecus")
    assert effect["difference"] == pytest.approx(free.mean() - base.mean(), rel=1e-6)
    paired = stats.ttest_rel(free, base).confidence_interval()
    assert effect["high"] - effect["low"] == pytest.approx(paired.high - paired.low, rel=0.02)
    forest = run.actions.filter(TILE, variant=FREE, players=5).select(pl.col("forest").mean()).collect().item()
    assert row(report, "metrics", variant=FREE, players=5, metric="forest_share")["value"] == pytest.approx(forest)


def test_a_variant_with_the_baselines_rules_differs_by_exactly_nothing(report):
    same = table(report, "effects").filter(variant=FREE, players=5)
    assert same.select("difference", "low", "high", "significant").unique().rows() == [(0, 0, 0, False)]


def test_a_finding_quotes_the_logs(folder, report):
    pattern = (
        r"\*\*With (no|a) forest surcharge[^,]*, the share of tiles on forest \w+ from ([\d.]+)% to ([\d.]+)% at (\d)"
    )
    change, before, after, players = re.search(pattern, markdown(report)).groups()
    tiles = open_run(folder).actions.filter(TILE, players=int(players)).group_by("variant").agg(pl.mean("forest"))
    shares = {name: 100 * share for name, share in tiles.collect().rows()}
    changed = [share for name, share in shares.items() if f"forest={int(change == 'a')}" in name]
    assert float(before) == pytest.approx(shares["baseline"], abs=0.051)
    assert any(float(after) == pytest.approx(share, abs=0.051) for share in changed)


def test_the_report_says_what_the_published_surcharges_do(report):
    text = markdown(report)
    assert "The surcharges steer tiles off forest at 2 players" in text
    assert re.search(r"equally crowded.* With no surcharges: [\d.]+% and [\d.]+%", text)
    assert "| interaction |" in text


def test_the_terminal_gets_a_short_table(folder):
    lines = summary(folder).splitlines()
    assert lines[0].split()[:3] == ["players", "on", "forest"]
    assert len(lines) < 35
    assert lines[-1].endswith(str(folder / "report" / "index.html"))


def test_two_varied_keys_make_a_heat_map_for_each_player_count(report):
    words = words_in(report / "figures" / "varied-forest-share.svg")
    assert {"2 players", "5 players", "forest surcharge", "mountain surcharge"} <= set(words)
    assert sum("%" in word for word in words) == 8


def test_the_markdown_links_every_file_and_nothing_else(report):
    linked = set(re.findall(r"\]\(([^)]+)\)", markdown(report)))
    assert linked == {path.as_posix() for path in files(report)} - {"index.html", "report.md"}


def test_every_metric_in_the_csv_is_defined(report):
    defined = set(re.findall(r"^\| (\w+) \| .+\. \|$", markdown(report), flags=re.MULTILINE))
    assert set(table(report, "metrics")["metric"]) <= defined


def test_a_moved_folder_read_in_other_batches_gives_the_same_bytes(folder, report, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path / "moved", ignore=shutil.ignore_patterns("report"))
    monkeypatch.setattr(_open, "BATCH_GAMES", 70)
    invoke("report", tmp_path / "moved")
    assert files(tmp_path / "moved" / "report") == files(report)
    assert str(folder.parent).encode() not in b"".join(files(report).values())


def test_the_command_in_the_report_plays_the_same_games(folder, report, tmp_path, monkeypatch):
    monkeypatch.chdir(folder.parent)
    words = offered_command(markdown(report).split("```")[1])
    invoke(*words, "--out", tmp_path / "again", "--no-report", "--workers", 1)
    assert_same_rows(tmp_path / "again", folder)


def test_the_page_has_every_section_and_opens_with_the_findings(page, report):
    show(page, report)
    assert page.locator("h2").all_inner_texts() == [
        *("Findings", "Rule changes", "Terrain", "Fairness", "Economy", "Tension", "Luck and skill", "Dead rules"),
        *("Games to watch", "What was played", "Reading the figures"),
    ]
    assert page.evaluate("[...document.querySelectorAll('nav a')].every(a => document.querySelector(a.hash))")
    second = page.locator(".findings li").nth(1).bounding_box()
    assert second["y"] + second["height"] < PHONE["height"]


def test_the_page_needs_no_other_file_and_prints_within_the_paper(page, report, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    show(page, tmp_path)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 inside its margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


@pytest.mark.parametrize("link", ["A typical game", "The closest game", "The most lopsided game"])
def test_a_linked_game_opens_and_ended_as_the_report_says(page, folder, report, link):
    show(page, report)
    game, _, *ecus = map(int, re.findall(r"\d+", page.locator("#games li", has_text=link).inner_text()))
    assert open_run(folder).results.filter(game=game, variant="baseline").collect()["ecus"].to_list() == ecus
    page.get_by_text(link).click()
    page.wait_for_url("**/game-*.html*")
    assert str(game) in page.title()
