"""Fixtures for tests in more than one folder."""

import shutil
import sys

import pytest

from chronosim.studies import building
from chronosim.studies.building import DEFAULT_STRATEGY
from tests import quick_workers

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Each window would load its toolbar as pages, for a second of CPU. This replaces Playwright's list, hence the last two.
UNSEEN = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PaintHolding,OptimizationHints"


@pytest.fixture(scope="session", autouse=True)
def workers_start_quickly():
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":
            patch.setattr("chronosim.runs.backends.pool.SPAWN", quick_workers.Context())
        yield


@pytest.fixture(scope="session", autouse=True)
def greedy_plays_where_no_player_is_named():
    """It is many times faster than the real default, which a test gets back with the fixture `default_player`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "DEFAULT_STRATEGY", "greedy")
        yield


@pytest.fixture
def default_player(monkeypatch):
    monkeypatch.setattr(building, "DEFAULT_STRATEGY", DEFAULT_STRATEGY)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. It lasts one module only, because Playwright holds this thread's event loop meanwhile."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium on PATH to open the pages in")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[UNSEEN])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """An offline tab. The test fails if a page has a script error, opens a dialog or asks for anything but a file."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []
