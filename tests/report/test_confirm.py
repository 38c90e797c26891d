"""Leading findings, played again by another player on fresh deals."""

import re
import shutil

import pytest

from chronosim import open_run
from tests.report.reports import files, markdown, show
from tests.runs.helpers import invoke

STUDY = """
players = 2
games = 30
strategies = ["greedy"]
confirm = "{player}"
headline = ["forest_share", "ecus"]
[[variant]]
name = "free forest"
set."surcharge.forest" = 0
[[variant]]
name = "nothing new"
set."surcharge.forest.5p" = 2
[[target]]
metric = "forest_share"
min = 0.15
"""


def played(home, player):
    (home / "study.toml").write_text(STUDY.format(player=player), encoding="utf-8")
    output = invoke("run", home / "study.toml", "--out", home / "run", "--workers", 1).stdout
    return home / "run", " ".join(output.split())


@pytest.fixture(scope="module")
def confirmed(tmp_path_factory):
    return played(tmp_path_factory.mktemp("confirm"), "planner:nodes=200")


def test_the_first_answer_comes_before_the_confirmed_one(confirmed):
    first, _, second = confirmed[1].partition("The player planner:nodes=200 has not checked this yet.")
    assert re.search(r"“free forest” raises the share of tiles on forest from [\d.]+% to [\d.]+%", first)
    assert re.search(r"A second player, planner:nodes=200, confirmed [1-9] of", second)
    assert "Use “free forest”" in second
    assert "misses a target" not in second


def test_only_what_was_found_is_played_again_and_on_fresh_deals(confirmed):
    first, again = (open_run(confirmed[0] / each).results.collect() for each in ("", "confirmation/1"))
    assert set(again.select("variant", "strategy").rows()) == {
        (variant, "planner:nodes=200") for variant in ("baseline", "free forest")
    }
    assert set(first["seed"]).isdisjoint(again["seed"])


def test_the_report_needs_no_games_again(page, confirmed, tmp_path):
    copy = shutil.copytree(confirmed[0], tmp_path / "copy", ignore=shutil.ignore_patterns("report"))
    invoke("report", copy)
    assert files(copy / "report") == files(confirmed[0] / "report")
    show(page, copy / "report")
    assert re.search("planner:nodes=200, confirmed [1-9] of", page.locator("#findings").inner_text())
    assert "holds" in page.locator("#confirmation tr", has_text="Tiles on forest").inner_text()


def test_resuming_plays_only_a_confirmation_that_is_missing(confirmed, tmp_path):
    copy = shutil.copytree(confirmed[0], tmp_path / "copy")
    assert "confirming" not in invoke("run", "--out", copy, "--resume", "--workers", 1).stderr
    shutil.rmtree(copy / "confirmation")
    assert invoke("run", "--out", copy, "--resume", "--workers", 1).stderr.count("confirming") == 1
    assert markdown(copy / "report") == markdown(confirmed[0] / "report")


def test_a_player_that_never_builds_there_does_not_confirm_it(tmp_path):
    folder, output = played(tmp_path, "greedy:without=forest")
    first_page = markdown(folder / "report").partition("##")[0]
    assert "But with greedy:without=forest playing, that misses a target." in first_page
    assert re.search(r"contradicted the effect on [^.]*tiles on forest", output)
    assert re.search(r"Tiles on forest at 2 players, .* small or absent", markdown(folder / "report"))
