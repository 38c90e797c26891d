"""The report of a surcharge study: its files, its figures against the logs, and its page."""

import re
import shutil

import polars as pl
import pytest
from scipy import stats

from chronosim import open_run
from chronosim.runs.store import open as _open
from tests.report.reports import PHONE, explore, files, markdown, reported, row, said, show, summary, table, words_in
from tests.runs.helpers import assert_same_rows, invoke, offered_command

STUDY = """
name = "terrain"
players = [2, 5]
games = 30
strategies = ["greedy"]
[vary]
"surcharge.forest" = [0, 1]
"surcharge.mountain" = [0, 1]
[[target]]
metric = "forest_share"
max = 0.15
"""
FREE = "surcharge.forest=0, surcharge.mountain=0"
TILE = pl.col("verb").is_in(["build", "upgrade"])
BROKEN_WORDS = """(selector) => [...document.querySelectorAll(selector)].flatMap(({ firstChild: text }) =>
    [...(text?.data ?? "").matchAll(/\\w+/g)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(String))"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return reported(tmp_path_factory.mktemp("report"), STUDY)


@pytest.fixture(scope="module")
def report(folder):
    return folder / "report"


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


def forest_shares(folder, players, *surcharges):
    """From the logs, for each forest surcharge: the share of tiles on forest, in percent, over the whole grid."""
    tiles = open_run(folder).actions.filter(TILE, players=players).collect()
    return [
        100 * tiles.filter(pl.col("variant").str.contains(f"forest={each}"))["forest"].mean() for each in surcharges
    ]


def test_the_terminal_prints_the_first_page_with_the_charts_numbers(page, folder, report):
    text, lines = said(folder), summary(folder).splitlines()
    assert "The map valley is a stand-in for the published board." in text
    assert "Use forest surcharge 1" in text
    shown = [re.search(rf"Tiles on forest, with forest surcharge {each} \S+ (\d+)%", text)[1] for each in (0, 1)]
    assert list(map(float, shown)) == pytest.approx(forest_shares(folder, 5, 0, 1), abs=1.5)
    assert lines[-1].endswith(str(report / "index.html"))
    show(page, report)
    sentences = page.locator("#findings a.sentence").all_inner_texts()
    assert len(sentences) > 5
    assert all(each in text and each in markdown(report).replace("\\", "") for each in sentences)


def test_the_chart_has_a_line_for_each_player_count_and_a_panel_for_each_rule(report):
    words = words_in(report)
    assert {"2 players (now 1)", "5 players (now 0)", "Tiles on forest"} <= words
    assert "mountain surcharge" in words


def test_every_sentence_leads_to_its_figures(page, report):
    page.goto((report / "index.html").as_uri())
    for link in page.locator("#findings a.sentence").all():
        target = link.get_attribute("href")
        link.click()
        if target.startswith("#metric="):
            page.wait_for_function("document.activeElement.id == 'explorer-metric'")
            assert page.locator("#explorer-panels tbody tr").count()
        else:
            assert page.locator(target).count() == 1


def test_the_explorer_shows_what_the_csv_files_hold_and_works_by_keyboard(page, report):
    page.goto((report / "index.html").as_uri())
    *_, value, effect = next(each for each in explore(page, "ecus")["2"] if each[0] == "forest 0, mountain 0")
    for text, name, column in ((value, "metrics", "value"), (effect, "effects", "difference")):
        held = row(report, name, variant=FREE, players=2, metric="ecus")
        shown = [float(each) for each in re.findall(r"-?[\d.]+", text.replace("\N{MINUS SIGN}", "-"))]
        assert shown == pytest.approx([held[column], held["low"], held["high"]], abs=0.06)
    assert len(set(page.eval_on_selector_all(".plot .dot", "dots => dots.map(dot => dot.style.left)"))) > 1
    seats = [each[0] for each in explore(page, "win_seat_0")["2"]]
    assert seats[:2] == ["all variants together: the first seat", "all variants together: the second seat"]
    page.focus("#explorer-metric")
    page.keyboard.type("Conflict")
    page.reload()
    assert "demolitions" in page.locator("#explorer-definition").inner_text()
    offered = page.evaluate("JSON.parse(document.getElementById('explorer-data').textContent).views")
    assert {name for view in offered for name in view["metrics"]} == set(table(report, "metrics")["metric"])


def test_the_commands_that_the_page_advises_work_in_the_runs_folder(folder, report, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    settle = re.search(r"chronosim (run --out [^#\n]*)", markdown(report))[1].split()
    assert f"chronosim run --out {folder} --resume --until-clear --budget {settle[-1]}" in summary(folder)
    assert int(settle[-1]) > 31
    invoke(*settle[:-1], 31, "--workers", 1, "--no-report")  # the whole budget would take minutes
    assert open_run(".").results.collect().height > open_run(folder).results.collect().height


def test_the_markdown_links_every_file_and_nothing_else(report):
    linked = set(re.findall(r"\]\(([^)]+)\)", markdown(report)))
    assert linked == {path.as_posix() for path in files(report)} - {"index.html", "report.md"}


def test_every_metric_in_the_csv_is_defined(report):
    defined = set(re.findall(r"^\| (\w+) \| .+\. \|", markdown(report), flags=re.MULTILINE))
    assert set(table(report, "metrics")["metric"]) <= defined


def test_a_moved_folder_read_in_other_batches_gives_the_same_bytes(folder, report, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path / "moved", ignore=shutil.ignore_patterns("report"))
    monkeypatch.setattr(_open, "BATCH_GAMES", 70)
    invoke("report", tmp_path / "moved")
    assert files(tmp_path / "moved" / "report") == files(report)
    assert str(folder.parent).encode() not in b"".join(files(report).values())


def test_the_command_in_the_report_plays_the_same_games(folder, report, tmp_path, monkeypatch):
    monkeypatch.chdir(folder.parent)
    words = offered_command(markdown(report).partition("## What was played")[2].split("```")[1])
    invoke(*words, "--out", tmp_path / "again", "--no-report", "--workers", 1)
    assert_same_rows(tmp_path / "again", folder)


def test_the_page_has_every_section_and_opens_with_the_findings(page, report):
    show(page, report)
    assert page.locator("h2").all_inner_texts() == [
        *("Explorer", "All findings", "Targets", "Open questions", "Where the tiles go"),
        *("Games to watch", "What was played", "Reading the figures"),
    ]
    assert page.evaluate("[...document.querySelectorAll('nav a')].every(a => document.querySelector(a.hash))")
    chart = page.locator("#findings img").first.bounding_box()
    assert chart["y"] + chart["height"] < PHONE["height"]
    verdict = page.locator("#targets tbody td").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= PHONE["width"]
    assert page.evaluate(BROKEN_WORDS, "#explorer th") == []


def test_the_page_needs_no_other_file_and_prints_within_the_paper(page, report, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    show(page, tmp_path)
    assert page.locator("a:not([href^='#'])").count() == 0
    page.reload()
    folded = page.locator("#targets details table").last
    assert not folded.is_visible()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1031})  # A4 inside its margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 703
    assert page.evaluate("document.querySelector('#findings').getBoundingClientRect().bottom") <= 1031
    assert folded.evaluate("table => table.checkVisibility()")
    assert page.evaluate(BROKEN_WORDS, "#targets :is(th, td)") == []
    assert page.evaluate("[...document.images].every(each => each.width >= 0.7 * each.naturalWidth)")


def test_the_page_turns_dark_but_prints_light(page, report):
    show(page, report)
    for media, light in (("screen", False), ("print", True)):
        page.emulate_media(media=media, color_scheme="dark")
        assert (page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)") == light


def test_each_game_opens_in_the_page_and_ended_as_the_report_says(page, folder, report, tmp_path):
    shutil.copy(report / "index.html", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    games = page.locator("#games details").all()
    ends = (sorted(map(int, re.findall(r"\d+", each.inner_text())[2:])) for each in games)
    typical, close, lopsided = (ecus[-1] - ecus[-2] for ecus in ends)
    assert close < typical < lopsided
    for each in games:
        game, _, *ecus = map(int, re.findall(r"\d+", each.locator("summary").inner_text()))
        assert open_run(folder).results.filter(game=game, variant="baseline").collect()["ecus"].to_list() == ecus
        each.locator("summary").click()
        assert str(game) in each.frame_locator("iframe").locator("h1").inner_text()


def test_a_metric_and_a_target_can_be_added_to_a_finished_run(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    text = (
        '[[metric]]\nname = "idle"\ntable = "turns"\ncount = "cards_played < 4"\n[[target]]\nmetric = "idle"\nmin = 0.9'
    )
    (tmp_path / "more.toml").write_text(text, encoding="utf-8")
    assert "No variant meets every target" in " ".join(
        invoke("report", copy, "--study", tmp_path / "more.toml").stdout.split()
    )
    turns = open_run(folder).turns.filter(variant="baseline", players=2).collect()
    assert "--until-clear" not in markdown(copy / "report-more")  # it would play on for the run's own questions
    assert files(copy / "report") == files(folder / "report")
    idle = row(copy / "report-more", "metrics", variant="baseline", players=2, metric="idle")
    assert idle["value"] == pytest.approx((turns["cards_played"] < 4).mean())
    (tmp_path / "more.toml").write_text("games = 9", encoding="utf-8")
    assert "has no metric" in invoke("report", copy, "--study", tmp_path / "more.toml", code=2).stderr
