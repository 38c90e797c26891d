"""The map editor in Chromium, by mouse, by touch and by keyboard."""

from pathlib import Path

import numpy as np
import pytest

from chronosim import load_rules
from chronosim.commands.map import open_editor
from chronosim.rules import built_in_map
from tests.play.photos import jpeg, photographed, thirty_painted
from tests.play.test_browser import DESK, PHONE, REACH

SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 340}}
CENTRE = """(view, [column, row]) => {
    view.scrollIntoView({ block: "end" });
    const point = new DOMPoint(10 * column + 5, 10 * row + 5).matrixTransform(view.getScreenCTM());
    return [point.x, point.y];
}"""
SETTLE = "async () => { while (waiting) await queue; return document.documentElement.scrollWidth <= innerWidth; }"


class Painter:
    def __init__(self, page, touch):
        self.page, self.touch = page, touch
        self.hit = page.touchscreen.tap if touch else page.mouse.click
        self.fingers = page.context.new_cdp_session(page)

    def settle(self):
        assert self.page.evaluate(SETTLE), "the page is wider than the screen"

    def press(self, selector):
        self.hit(*self.page.eval_on_selector(selector, REACH))
        self.settle()

    def centre(self, view, *place):
        return self.page.eval_on_selector(view, CENTRE, [int(each) for each in place])

    def drag(self, start, end):
        if self.touch:
            for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
                if kind == "touchEnd":  # a finger that leaves at speed flings, and the next tap then only stops that
                    self.page.wait_for_timeout(200)
                touches = [{"x": x, "y": y} for x, y in points]
                self.fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end)
            self.page.mouse.up()
        self.settle()


@pytest.fixture
def painter(browser, serve):
    faults, contexts = [], []

    def painter(screen):
        server = serve(open_editor(Path("board.txt"), None, [], 0)).server
        contexts.append(browser.new_context(**screen))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(server.url)
        me = Painter(page, "has_touch" in screen)
        me.settle()
        return me

    yield painter
    for context in contexts:
        context.close()
    assert faults == []


def saved_rows():
    return load_rules(None, {"map": "board.txt"}).map.rows


@pytest.mark.parametrize("screen", [DESK, PHONE, SIDEWAYS], ids=["desk", "phone", "sideways"])
def test_a_board_is_traced_from_its_photo_and_a_reload_loses_nothing(painter, screen):
    me, rows, dice = painter(screen), built_in_map("lakes").rows, np.random.default_rng(1)
    page = me.page
    photo, corners = photographed(rows, "painted", "window", dice)
    page.set_input_files("#file", {"name": "board.jpg", "mimeType": "image/jpeg", "buffer": jpeg(photo)})
    page.wait_for_function("() => document.querySelector('img').naturalWidth")
    for index, (x, y) in enumerate(corners):
        ring, box = page.eval_on_selector(f".corner >> nth={index}", REACH), page.locator("img").bounding_box()
        me.drag(ring, (box["x"] + x * box["width"], box["y"] + y * box["height"]))
    cells = np.array([list(row) for row in thirty_painted(rows, dice)])
    for brush, symbol in enumerate(".fm~H"):
        me.press(f"#brushes button >> nth={brush}")
        for row, column in np.argwhere(cells == symbol):
            me.hit(*me.centre("#map", column, row))
    me.settle()
    page.reload()
    me.settle()
    assert (page.locator("#map .dot").count(), page.is_visible("#study")) == (30, False)
    me.press("#save")
    assert np.mean(np.array(list("".join(saved_rows()))) == list("".join(rows))) >= 0.95
    assert (page.is_visible("#study"), "--set map=board.txt" in page.inner_text("#study")) == (True, True)
    me.drag(me.centre("#map", 2, 3), me.centre("#map", 9, 3))
    me.press("#save")
    assert saved_rows()[3][2:10] == "f" * 8
    me.press("[value=undo]")
    assert page.locator("#map .dot").count() == 30


def test_a_map_is_painted_by_keyboard_alone(painter):
    Path("board.txt").write_text("....\n....\n", encoding="utf-8")
    me = painter(DESK)
    page = me.page
    page.focus("#map")
    keys = "3 Space Shift+ArrowRight Shift+ArrowRight 6 Space ArrowDown 5 Enter ArrowRight 4 Space Control+z"
    for key in keys.split():
        page.keyboard.press(key)
    page.press("#save", "Enter")
    me.settle()
    assert (saved_rows(), page.inner_text("#here")) == (("mm..", "..H."), "d2: plain")
