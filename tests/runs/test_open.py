import json
import re
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim.engine import Column
from chronosim.runs.store.tables import COLUMNS, IN_EVERY_TABLE, TYPES, schemas
from tests.runs.helpers import FORMAT_1, invoke

DATA_PAGE = Path(__file__).parents[2] / "docs" / "data.md"


def test_the_tables_have_their_declared_columns_under_an_awkward_path(copy):
    run = chronosim.open_run(str(copy))
    for table, columns in schemas().items():
        assert list(getattr(run, table).collect().schema.items()) == list(columns.items())


def test_the_docs_give_every_column_as_it_is_declared():
    def row(column):
        kind = TYPES[column.kind].base_type()
        type_ = {pl.Int64: "64-bit", pl.Float64: "float", pl.String: "text", pl.Boolean: "boolean"}.get(kind, "enum")
        name = "`swamp`, or your terrain's name" if column.kind == "terrains" else f"`{column.name}`"
        return f"| {name}{f' ({type_})' * (kind != pl.Int32)} | {column.meaning} |"

    sections = dict(re.findall(r"^### (.+)\n((?:(?!#).*\n)+)", DATA_PAGE.read_text(encoding="utf-8"), re.MULTILINE))
    own = {
        table: [each for each in columns.values() if each not in IN_EVERY_TABLE] for table, columns in COLUMNS.items()
    }
    for title, columns in {"In every table": IN_EVERY_TABLE, **own}.items():
        assert re.findall(r"^\| `.*", sections[title], re.MULTILINE) == list(map(row, columns))


def test_a_run_that_lacks_a_newer_column_or_word_opens(monkeypatch):
    before = chronosim.open_run(FORMAT_1).actions.collect()
    monkeypatch.setitem(COLUMNS["actions"], "tolls", Column("tolls", "", "number", 0))
    monkeypatch.setitem(COLUMNS["actions"], "paid", Column("paid", "", "flag", "cards + tolls > 0"))
    monkeypatch.setitem(TYPES, "verb", pl.Enum(["besiege", *TYPES["verb"].categories]))
    after = chronosim.open_run(FORMAT_1).actions.collect()
    assert after.schema == schemas()["actions"]
    assert after["verb"].to_list() == before["verb"].to_list()
    assert (set(after["tolls"]), after["paid"].to_list()) == ({0}, (before["cards"] > 0).to_list())


def test_duckdb_reads_the_same_rows(unbroken):
    query = "select variant, count(*) from read_parquet(?) where verb = 'build' and forest group by all order by all"
    builds = chronosim.open_run(unbroken).actions.filter(verb="build", forest=True).group_by("variant").len()
    found = duckdb.execute(query, [str(unbroken / "actions" / "*.parquet")]).fetchall()
    assert found == builds.sort("variant").collect().rows()
    assert len(found) == 2


def test_batches_are_bounded_and_hold_every_row_once(unbroken, monkeypatch):
    monkeypatch.setattr("chronosim.runs.store.open.BATCH_GAMES", 25)
    run = chronosim.open_run(unbroken)
    batches = list(run.batches())
    for results, _, _ in batches:
        assert results["players"].n_unique() == 1
        assert results["game"].n_unique() == 2 * results["deal"].n_unique() <= 26
    for table, frames in zip(COLUMNS, zip(*batches, strict=True), strict=True):
        assert_frame_equal(pl.concat(frames).sort("game", maintain_order=True), getattr(run, table).collect())
    assert next(run.batches({"actions": ["verb"]})).actions.columns == ["game", "players", "verb"]


@pytest.mark.parametrize(("checksums", "message"), [({}, "its checksum is wrong"), (None, "error for parts")])
def test_a_part_without_its_checksums_is_damaged(copy, checksums, message):
    manifest = json.loads((copy / "run.json").read_text(encoding="utf-8"))
    manifest["parts"][0]["sha256"] = checksums
    (copy / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(chronosim.RunError, match=message):
        chronosim.open_run(copy)


def test_an_unfinished_run_gives_only_deals_that_every_variant_has_played(copy):
    manifest = json.loads((copy / "run.json").read_text(encoding="utf-8"))
    del manifest["parts"][1:]  # games 0 to 23
    for variant in range(3):  # as if a deal were 5 games, and not 2
        manifest["study"]["variants"].append({"name": str(variant), "changes": {}, "rules": {}})
    (copy / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    run = chronosim.open_run(copy)
    assert (run.finished, run.whole_games, run.planned_games) == (False, 20, 300)
    assert sorted({game for batch in run.batches() for game in batch.results["game"]}) == list(range(20))
    with pytest.raises(chronosim.InputError, match=r"has no game 24.*not played them all yet"):
        run.game(24)
    with pytest.raises(chronosim.InputError, match="its games are 0 to 299"):
        run.game(300)


def test_a_folder_that_is_no_run_is_bad_input(tmp_path):
    with pytest.raises(chronosim.InputError, match="not a run's folder"):
        chronosim.open_run(tmp_path)
    with pytest.raises(chronosim.InputError, match="no such folder"):
        chronosim.open_run(tmp_path / "nowhere")


def test_a_run_of_format_1_opens_and_reports(tmp_path):
    run = chronosim.open_run(FORMAT_1)
    assert run.results.collect()["ecus"].to_list() == [26, 27, 32, 30, 28, 16, 28, 17, 28, 24, 37, 25]
    assert (run.turns.collect().height, run.actions.collect().height) == (84, 544)
    folder = shutil.copytree(FORMAT_1, tmp_path / "run")
    invoke("report", folder)
    metrics = pl.read_csv(folder / "report" / "metrics.csv").filter(variant="baseline", metric="ecus")
    assert metrics["value"].item() == pytest.approx(149 / 6, abs=1e-3)
