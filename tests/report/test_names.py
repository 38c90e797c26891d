"""Whatever users call their studies, variants, strategies and files, it stays text."""

import csv
import json
import re
import xml.etree.ElementTree as ET

import pytest

from chronosim.report.escape import csv_text
from chronosim.report.escape import markdown as escaped
from chronosim.report.figures.charts import labels
from tests.report.reports import explore, markdown, reported, show, summary, words_in

TAG = "<img src=x onerror=alert(1)>"
FORMULA = '=HYPERLINK("x","y")'
MARKUP = "a|b *c* [d](e) `f` $\\g$ 森"
STRATEGY = "</svg><script>alert(1)</script>"
PLUGIN = f"""
import chronosim

class Mine(chronosim.Strategy):
    name = {STRATEGY!r}

    def choose(self, view):
        return view.rng.choice(view.legal_actions())
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("names")
    (home / "[a](b) & c.py").write_text(PLUGIN, encoding="utf-8")
    text = f"""name = {json.dumps(f"</title>{TAG}")}
        players = 2
        games = 60
        plugins = ["[a](b) & c.py"]
        strategies = ["random", {json.dumps(STRATEGY)}]
    """
    for place, name in enumerate((TAG, FORMULA, MARKUP)):
        text += f"[[variant]]\nname = {json.dumps(name)}\nset.start_ecus = {50 + 20 * place}\n"
    return reported(home, text)


def test_names_stay_text_in_the_page(page, folder):
    show(page, folder / "report")
    assert page.title() == f"Khronos: </title>{TAG}"
    text = page.locator("main").inner_text()
    assert all(name in text for name in (TAG, FORMULA, MARKUP, STRATEGY, "[a](b) & c.py"))
    assert page.locator("img:not([src^='data:'])").count() == 0
    assert {TAG, FORMULA, MARKUP} <= {each[0] for each in explore(page, "ecus")["2"]}


def test_names_stay_text_in_figures(folder):
    figures = list((folder / "report" / "figures").iterdir())
    assert {TAG, FORMULA, MARKUP} <= words_in(folder / "report")
    tags = {element.tag.rpartition("}")[2] for figure in figures for element in ET.parse(figure).iter()}
    assert not tags & {"script", "img"}
    assert all(re.fullmatch(r"[a-z0-9-]+\.svg", figure.name) for figure in figures)


def test_names_stay_text_in_markdown(folder):
    prose = re.sub(r"```.*?```", "", markdown(folder / "report"), flags=re.DOTALL)
    assert set(re.findall(r"</?(\w+)", prose)) == {"details", "summary"}
    assert r"a\|b \*c\* \[d\](e) \`f\` \$\\g\$ 森" in prose
    for table in re.findall(r"(?:^\|.*\n)+", prose, flags=re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


def test_names_stay_text_in_csv_and_in_the_terminal(folder):
    for name in ("metrics.csv", "effects.csv"):
        with (folder / "report" / name).open(encoding="utf-8", newline="") as file:
            assert {row["variant"] for row in csv.DictReader(file)} - {"baseline"} == {TAG, f"'{FORMULA}", MARKUP}
    assert FORMULA in summary(folder)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+A1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_no_field_starts_a_formula_and_numbers_stay_numbers(name):
    assert re.fullmatch(r"name,value\n'[^\n\r]*,-1.5\n", csv_text(["name", "value"], [[name, -1.5]]))


@pytest.mark.parametrize("name", ["a;=1+1;", 'a;"=1";', "a; @x", "a\t=1", "a;\uff1d1"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(name, delimiter):
    rows = csv.reader(csv_text([name, "value"], [[name, name]]).splitlines(), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.lstrip(' "').startswith(("=", "@", "\uff1d"))]


@pytest.mark.parametrize("most", [8, 20, 42])
def test_names_that_differ_get_labels_that_differ(most):
    start, end = "a very long name that goes on and on ", " and that ends in the same way every time"
    names = [f"{start}{one}{end}{two}{end}" for one in ("cheap", "dear") for two in "xy"] + ["short"]
    shown = labels(names, most)
    assert len(set(shown)) == len(names)
    assert max(map(len, shown)) <= most
    assert "cheap" in labels(names[::2], 20)[0]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("1. first", r"1\. first"), ("# big", r"\# big"), ("_a_ start_ecus", r"\_a\_ start_ecus"), ("a\nb\x1b", "a b")],
)
def test_markdown_shows_a_text_as_it_is(text, shown):
    assert escaped(text) == shown
