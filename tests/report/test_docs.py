"""The docs' queries run, and they describe every column."""

import re
from pathlib import Path

import duckdb
import pytest

from chronosim import open_run
from tests.runs.helpers import run

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs") / "run"
    run(folder, "--players", 3, "--games", 5, "--strategy", "random")
    return folder


def examples(page, language, folder):
    text = re.sub(r"runs/(001|first)", folder.as_posix(), (DOCS / page).read_text(encoding="utf-8"))
    return re.findall(rf"```{language}\n(.*?)```", text, flags=re.DOTALL)


@pytest.mark.parametrize("page", ["data.md", "replay.md"])
def test_the_polars_examples_print_tables(folder, capsys, page):
    for example in examples(page, "python", folder):
        exec(example, {})
    assert "shape: (" in capsys.readouterr().out


def test_the_duckdb_example_gives_both_income_rounds(folder):
    (query,) = examples("data.md", "sql", folder)
    assert [row[:2] for row in duckdb.sql(query).fetchall()] == [("baseline", 4), ("baseline", 7)]


@pytest.mark.parametrize("table", ["results", "turns", "actions"])
def test_every_column_is_described(folder, table):
    sections = dict(each.split("\n", 1) for each in (DOCS / "data.md").read_text(encoding="utf-8").split("\n### ")[1:])
    names = re.findall(r"^\| (`[^|]*)\|", sections["In every table"] + sections[table], flags=re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(names))) == set(getattr(open_run(folder), table).collect_schema())
