"""`chronosim compare`."""

import json
import re
import shutil

import polars as pl
import pytest
from scipy import stats

from chronosim import open_run
from chronosim.metrics import TwoRuns
from chronosim.runs.fingerprint import CODE
from chronosim.runs.store import open as _open
from tests.report.reports import markdown, row, show, table
from tests.runs.helpers import FORMAT_1, assert_same_rows, invoke, run

PLUGIN = """
import chronosim

class Mine(chronosim.Strategy):
    name = "mine"

    def choose(self, view):
        return view.rng.choice([action for action in view.legal_actions() if action.verb not in {avoided}])
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """`after` has a plugin that no longer pays to travel or exchange. The others differ from `before` as named."""
    home = tmp_path_factory.mktemp("compare")
    for name, avoided in {"before": (), "after": ("travel", "exchange")}.items():
        (home / f"{name}.py").write_text(PLUGIN.format(avoided=avoided), encoding="utf-8")
    runs = {
        "before": ("before", "--games", 40, "--vary", "cost.travel=0"),
        "after": ("after", "--games", 40, "--vary", "cost.travel=0"),
        "reseeded": ("before", "--games", 40, "--seed", 2),
        "shorter": ("before", "--games", 25, "--players", "2,3"),
        "crowd": ("before", "--games", 1, "--players", 5),
    }
    for name, (plugin, *flags) in runs.items():
        run(home / name, "--plugin", home / f"{plugin}.py", "--strategy", "mine", "--players", 2, *flags)
    return home


def compared(*arguments):
    return " ".join(invoke("compare", *arguments).stdout.split())


def ecus(folder):
    results = open_run(folder).results.filter(variant="baseline", players=2)
    return results.group_by("deal").agg(pl.mean("ecus")).sort("deal").collect()["ecus"].to_numpy()


def test_a_change_to_a_plugin_is_paired_on_the_deals(page, home, monkeypatch):
    monkeypatch.setattr(_open, "BATCH_GAMES", 14)
    assert re.search(r"“after” \(for baseline\) (raises|lowers) ", compared(home / "before", home / "after"))
    report = home / "after" / "compared-with-before"
    effect = row(report, "effects", variant="after: baseline", metric="ecus")
    paired = stats.ttest_rel(ecus(home / "after"), ecus(home / "before")).confidence_interval()
    assert (effect["low"], effect["high"]) == pytest.approx(tuple(paired), abs=0.03)
    assert effect["significant"]
    assert set(table(report, "effects")["variant"]) == {"after: baseline", "after: cost.travel=0"}
    show(page, report)
    assert "paired on the 40 deals that they share" in page.locator(".subtitle").inner_text()
    assert (
        "In the second run, the plugin after.py is new; the plugin before.py is gone."
        in page.locator("#findings").inner_text()
    )


def test_runs_of_different_seeds_are_not_paired(home, tmp_path):
    invoke("compare", home / "before", home / "reseeded", "--out", tmp_path)
    effect = row(tmp_path, "effects", metric="ecus")
    apart = stats.ttest_ind(ecus(home / "reseeded"), ecus(home / "before"), equal_var=False).confidence_interval()
    assert (effect["low"], effect["high"]) == pytest.approx(tuple(apart), abs=0.03 * (apart.high - apart.low))
    assert "unpaired, since they share no deals" in markdown(tmp_path)


def test_runs_are_paired_where_they_overlap_and_the_rest_is_named(home, tmp_path):
    output = compared(home / "before", home / "shorter", "--out", tmp_path)
    assert "only “before” played them: “cost.travel=0”." in output
    assert "only “shorter” played them: 3 players." in output
    assert "paired on the 25 deals" in markdown(tmp_path)
    expected = ecus(home / "shorter").mean() - ecus(home / "before").mean()
    assert row(tmp_path, "effects", metric="ecus")["difference"] == pytest.approx(expected, abs=1e-6)
    assert not table(tmp_path, "effects")["significant"].any()


def test_a_run_does_not_differ_from_itself(home, tmp_path):
    assert "runs played the same games" in invoke("compare", home / "crowd", home / "crowd", "--out", tmp_path).stdout
    assert set(table(tmp_path, "effects")["difference"]) == {0}


def test_a_build_that_plays_differently_is_named(home, tmp_path):
    rebuilt = shutil.copytree(home / "crowd", tmp_path / "rebuilt")
    manifest = json.loads((rebuilt / "run.json").read_text(encoding="utf-8"))
    manifest["fingerprint"][CODE][0] = "another"
    (rebuilt / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    invoke("compare", home / "crowd", rebuilt)
    assert f"In the second run, {CODE}." in markdown(rebuilt / "compared-with-crowd")


def test_every_variants_rules_and_house_rules_are_named_under_the_title(tmp_path):
    for name, cost, house in (("one", 0, ""), ("two", 5, "set.house.catch_up.cards = 2")):
        text = f'plugins = ["catch_up"]\n{house}\n[[variant]]\nname = "dear travel"\nset.cost.travel = {cost}'
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        run(tmp_path / name, tmp_path / "study.toml", "--players", 2, "--games", 2, "--strategy", "random")
    assert (
        "In the second run, house.catch_up = true (new); house.catch_up.cards = 2 (new); "
        "cost.travel = 5 (was 0), in “dear travel”."
    ) in compared(tmp_path / "one", tmp_path / "two")


def test_the_one_variant_that_each_run_has_of_its_own_is_compared(tmp_path):
    for cost in (2, 4):
        run(
            tmp_path / str(cost), "--vary", f"cost.travel={cost}", "--players", 2, "--games", 12, "--strategy", "random"
        )
    assert "cost.travel = 4 (was 2)" in compared(tmp_path / "2", tmp_path / "4")
    spent = [open_run(tmp_path / cost).turns.filter(variant=f"cost.travel={cost}").collect()["spent"] for cost in "24"]
    effect = row(tmp_path / "4" / "compared-with-2", "effects", variant="4: cost.travel=4", metric="spent")
    assert effect["difference"] == pytest.approx((spent[1].sum() - spent[0].sum()) / 24, abs=1e-4)


def test_a_variant_on_another_map_is_the_one_described_and_its_games_can_be_played_again(tmp_path):
    for name in ("lakes", "highlands"):
        text = f'plugins = "catch_up"\n[[variant]]\nname = "wet"\nset = {{ map = "{name}", house.catch_up = true }}'
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        run(tmp_path / name, tmp_path / "study.toml", "--players", 2, "--games", 2, "--strategy", "random")
    both = TwoRuns((open_run(tmp_path / "lakes"), open_run(tmp_path / "highlands")))
    assert [arm.rules.map.name for arm in both.measures.digest.described[:2]] == ["lakes", "highlands"]
    invoke("compare", tmp_path / "lakes", tmp_path / "highlands", "--out", tmp_path / "both")
    assert "chronosim run study-a.toml" in markdown(tmp_path / "both")
    run(tmp_path / "again", tmp_path / "both" / "study-a.toml")
    assert_same_rows(tmp_path / "again", tmp_path / "lakes")


def test_a_plugins_metric_that_only_one_run_counted_is_named_or_counted_in_both(home, tmp_path):
    sample = FORMAT_1.with_name("format-3")
    assert "did not count them alike: gains." in compared(home / "before", sample, "--out", tmp_path / "one")
    plugin = tmp_path / "gains.py"
    plugin.write_text("import chronosim, polars as pl\nm = chronosim.Metric('gains', table='turns', count=pl.len())")
    invoke("compare", home / "before", sample, "--out", tmp_path / "two", "--plugin", plugin)
    assert table(tmp_path / "two", "metrics").filter(metric="gains")["value"].to_list() == [14, 14]


def test_only_an_unedited_comparison_of_the_same_runs_is_replaced(home, tmp_path):
    again = ("compare", home / "crowd", home / "crowd", "--out", tmp_path)
    invoke(*again)
    invoke(*again)
    other = invoke("compare", home / "before", home / "after", "--out", tmp_path, code=2)
    assert "not from a comparison of these two runs" in other.stderr
    with (tmp_path / "report.md").open("a", encoding="utf-8") as file:
        file.write("My notes.")
    assert "have been edited" in invoke(*again, code=2).stderr


def test_what_cannot_be_compared_is_refused(home, tmp_path):
    assert "no player count in common" in invoke("compare", home / "before", home / "crowd", code=2).stderr
    assert "no such folder" in invoke("compare", home / "before", tmp_path / "missing", code=2).stderr
    own = invoke("compare", home / "before", home / "after", "--out", home / "after" / "report", code=2)
    assert "own report" in own.stderr
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("mine", encoding="utf-8")
    assert "holds pages" in invoke("compare", home / "crowd", home / "crowd", "--out", tmp_path / "site", code=2).stderr
    (tmp_path / "file").touch()
    under_a_file = invoke("compare", home / "crowd", home / "crowd", "--out", tmp_path / "file" / "report", code=2)
    assert "can't write in" in under_a_file.stderr
    manifest = json.loads((home / "before" / "run.json").read_text(encoding="utf-8"))
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"parts": []}), encoding="utf-8")
    assert "is unfinished" in invoke("compare", tmp_path, home / "after", code=2).stderr
