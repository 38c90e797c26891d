"""A study or a run's folder may come from anyone. Opening one runs nothing, and shows or changes no other file."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from chronosim import open_run
from tests.runs.helpers import invoke, posix_only

HERE = Path(__file__).parent
# The samples hold this metric of a plugin, and format 1 holds it as polars 2.1 wrote it. Never write them again.
GAINS = pl.col("ecus").diff().over("seat").clip(0, None)
PICKLE = "\0\x0b\x07cbuiltins\nopen\n(Vmarker.txt\nVw\ntR."
CODE = "polars:" + json.dumps({"RenameAlias": {"function": {"Map": PICKLE}, "expr": {"Column": "ecus"}}})
PEEKS = [
    "ecus IN (SELECT zz FROM read_csv('private.txt'))",
    "ecus IN (FROM read_csv('private.txt'))",
    "EXISTS(SELECT(1)FROM(read_csv('private.txt')))",
    "ecus = ANY((SELECT zz FROM 'private.txt'))",
]


@pytest.fixture(autouse=True)
def private(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("private.txt").write_text("swordfish,is the password\n", encoding="utf-8")
    Path("private.py").write_text("open('marker.txt', 'w')\n", encoding="utf-8")
    yield
    assert not Path("marker.txt").exists()


def foreign_run(change):
    shutil.copytree(HERE / "format-3", "run")
    manifest = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    change(manifest["study"])
    Path("run/run.json").write_text(json.dumps(manifest), encoding="utf-8")


def refused(*words):
    assert "swordfish" not in invoke(*words, code=2).output


@pytest.mark.parametrize("sample", ["format-1-metric", "format-3"])
def test_a_plugins_metric_is_reported_without_the_plugin(sample):
    run = open_run(HERE / sample)
    gains = run.turns.group_by("game").agg(GAINS.sum()).select(pl.sum("ecus")).collect().item()
    assert run.metrics.filter(metric="gains")["value"].item() == pytest.approx(gains / run.turns.collect().height)


@pytest.mark.parametrize("count", [CODE, *PEEKS])
def test_a_metric_can_hold_no_code_and_read_no_file(count):
    table = {"name": "mine", "table": "results", "count": count}
    lines = [f"{key} = {json.dumps(value)}" for key, value in table.items()]
    Path("study.toml").write_text("\n".join(["[[metric]]", *lines]), encoding="utf-8")
    refused("run", "study.toml", "--dry-run")
    foreign_run(lambda study: study.update(metrics=[table]))
    refused("report", "run")
    refused("compare", "run", "run")


@pytest.mark.parametrize(
    "change",
    [
        lambda study: study["rules"].update(map="private.txt"),
        lambda study: study["variants"][0]["rules"].update(Map="private.txt"),
        lambda study: study["settings"][0].update(map="private.txt"),
    ],
)
def test_a_run_cannot_name_a_file_as_its_map(change):
    foreign_run(change)
    assert "may not name a file" in invoke("report", "run", code=3).output


@pytest.mark.parametrize("key", ['set.map = "{}"', 'maps = ["{}"]', 'rules = "{}"', 'strategies = "master:model={}"'])
def test_a_study_cannot_have_another_file_quoted(key):
    Path("study.toml").write_text(key.format("private.txt"), encoding="utf-8")
    refused("run", "study.toml", "--dry-run")


def test_the_plugins_and_models_that_a_run_names_are_not_opened():
    def change(study):
        study["plugins"][0]["path"] = str(Path("private.py").resolve())
        study["rules"]["house.theirs"] = True
        study["confirm"] = "master:model=private.txt"

    foreign_run(change)
    for words in (["report", "run"], ["compare", "run", "run"], ["replay", "run", 0]):
        assert "swordfish" not in invoke(*words).output


@posix_only
def test_a_link_in_a_run_cannot_lead_the_report_over_another_file():
    foreign_run(dict)
    Path("run/report").mkdir()
    Path("run/report/report.md").symlink_to("../../private.txt")
    assert "leads out" in invoke("report", "run", code=2).output
    assert "swordfish" in Path("private.txt").read_text(encoding="utf-8")
