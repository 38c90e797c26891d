"""The manual's examples run, and its links lead somewhere."""

import re
import shutil

import pytest

from tests.manual import MOST_GAMES, ROOT, Reader, blocks, check_names
from tests.runs.helpers import invoke

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """What a reader has in runs/001, with fewer games."""
    folder = tmp_path_factory.mktemp("manual") / "001"
    invoke(
        "run",
        "surcharges",
        "--players",
        "2,3",
        "--games",
        MOST_GAMES,
        "--workers",
        1,
        "--confirm",
        "none",
        "--out",
        folder,
    )
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_every_block_runs(page, request, tmp_path, monkeypatch):
    if any("runs/001" in block.text for block in blocks(page)):
        shutil.copytree(request.getfixturevalue("first_run"), tmp_path / "runs" / "001")
    monkeypatch.setattr("chronosim.commands.confirm.FEWEST_GAMES", 2)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with Reader() as reader:
        for block in blocks(page):
            try:
                reader.follow(block)
            except Exception as error:
                error.add_note(f"in the block at {page.name}, line {block.line}")
                raise


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_text_name_what_exists(page):
    for command in re.findall(r"(?<!`)`((?:chronosim|python3?) [^`]+)`", page.read_text(encoding="utf-8")):
        check_names(command.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
