"""Making a report as users do, and reading it back."""

import xml.etree.ElementTree as ET

import polars as pl

from tests.runs.helpers import invoke, run

PHONE = {"width": 360, "height": 740}


def reported(home, text, *flags):
    """Play a study, by `random` unless it says otherwise, and report on it. Gives the run's folder."""
    players = "" if "strategies" in text or "tables" in text else 'strategies = ["random"]\n'
    (home / "study.toml").write_text(players + text, encoding="utf-8")
    run(home / "run", home / "study.toml", *flags)
    (home / "summary.txt").write_text(invoke("report", home / "run").stdout, encoding="utf-8")
    return home / "run"


def summary(folder):
    return (folder.parent / "summary.txt").read_text(encoding="utf-8")


def said(folder):
    """The summary on one line."""
    return " ".join(summary(folder).split())


def files(report):
    return {path.relative_to(report): path.read_bytes() for path in report.rglob("*") if path.is_file()}


def markdown(report):
    return (report / "report.md").read_text(encoding="utf-8")


def table(report, name):
    return pl.read_csv(report / f"{name}.csv", infer_schema_length=None)


def row(report, name, **equal):
    return table(report, name).filter(**equal).row(named=True, by_predicate=pl.lit(True))


def words_in(report, figure="answer"):
    panels = map(ET.parse, report.glob(f"figures/{figure}-*.svg"))
    return {text.strip() for panel in panels for text in panel.getroot().itertext()}


def explore(page, metric):
    """Lead the explorer to a metric, as a sentence does. Gives the rows of each player count, as lists of texts."""
    page.evaluate("name => location.hash = `metric=${encodeURIComponent(name)}`", metric)
    page.wait_for_function("document.activeElement.id == 'explorer-metric'")
    page.evaluate("document.activeElement.blur()")
    return page.evaluate("""Object.fromEntries([...document.querySelectorAll('#explorer-panels table')].map(table => [
        parseInt(table.rows[0].innerText), [...table.tBodies[0].rows].map(row => [...row.cells].map(c => c.innerText))
    ]))""")


def show(page, report):
    """Open a report with nothing folded, and check that every picture loads and that the page fits a phone."""
    page.goto((report / "index.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("[...document.images].every(each => each.naturalWidth > 0 && each.alt)")
    if page.locator("#findings").count():
        text = " ".join(page.locator("header, #findings").all_inner_texts())
        assert len(text.split()) <= 250
        assert not set(text) & set("→≈±")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert not page.evaluate("[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth + 1)")
