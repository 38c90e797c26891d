"""The table in Chromium, with the mouse alone or by touch alone."""

import random

import pytest
from playwright.sync_api import expect

from chronosim import Game
from chronosim.engine import parse_record
from chronosim.play import Review, review_page
from chronosim.report import Replay
from tests.play.records import starting, tied, tile

DESK = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}
END, CURTAIN = "#holding [value=end]", "[name=lift]"
SIDES = {"keep": 2, "monastery": 2, "town": 2, "castle": 3, "abbey": 3, "city": 3}
POINT = """([era, x, y]) => {
    const board = document.querySelector(`#${era} svg`);
    board.scrollIntoView({ block: "start" });
    const point = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
    return [point.x, point.y];
}"""
# Playwright's own waits draw frames all the while, which costs several times as much as the game.
REACH = """(node) => {
    node.scrollIntoView({ block: "nearest" });
    const box = node.getBoundingClientRect(), centre = [box.x + box.width / 2, box.y + box.height / 2];
    if (!node.contains(document.elementFromPoint(...centre))) throw Error(`out of reach: ${node.outerHTML}`);
    return centre;
}"""
SETTLE = """async () => {
    while (waiting || state.rival) await new Promise((done) => setTimeout(done, 30));
    return [document.documentElement, $("#desk")].every((box) => box.scrollWidth <= box.clientWidth);
}"""


class Person:
    def __init__(self, page, table, touch):
        self.page, self.sitting, self.touch = page, table.sitting, touch
        self.hit = page.touchscreen.tap if touch else page.mouse.click

    def settle(self):
        assert self.page.evaluate(SETTLE), "the page is wider than the screen"

    def press(self, selector):
        self.hit(*self.page.eval_on_selector(selector, REACH))
        self.settle()

    def point(self, era, at, side=1):
        if self.touch:
            self.press(f"#{era} h2")
        centre = 10 * (ord(at[0]) - 97 + side / 2), 10 * (int(at[1:]) - 1 + side / 2)
        self.hit(*self.page.evaluate(POINT, [era, *centre]))
        self.settle()

    def confirm(self, selector="#confirm"):
        version = self.sitting.version
        self.press(selector)
        assert self.sitting.version != version

    def place(self, tool, era, at):
        self.press(f"[name=tool][value={tool}]")
        self.point(era, at, SIDES.get(tool, 1))
        self.confirm()

    def actions(self):
        record = parse_record(self.sitting.path.read_text(encoding="utf-8"))
        return [move.action for move in record.moves]

    def lift_curtain(self):
        self.page.evaluate("curtainFell = -Infinity")  # as if half a second had passed
        self.press(CURTAIN)


@pytest.fixture
def person(browser, sit):
    faults, contexts = [], []

    def person(screen, *record, **flags):
        table = sit(*record, **flags)
        contexts.append(browser.new_context(reduced_motion="reduce", **screen))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith((table.origin, "data:")) or faults.append(request.url)
        )
        page.goto(table.server.url)
        page.evaluate("pace = 0")
        me = Person(page, table, "has_touch" in screen)
        me.settle()
        return me

    yield person
    for context in contexts:
        context.close()
    assert faults == []


@pytest.mark.parametrize(
    ("screen", "sets"),
    [(DESK, ["rounds=4", "income_rounds=[4]"]), (PHONE, ["rounds=3", "income_rounds=[3]"])],
    ids=["desk", "phone"],
)
def test_a_whole_game_against_master_leads_to_its_worst_turn(person, screen, sets):
    me, dice = person(screen, seed=2, sets=sets), random.Random(1)
    page, game = me.page, lambda: me.sitting.game
    while not game().over:
        if game().round == 3 and not game().tie:
            me.press(END)  # a whole turn thrown away
            expect(page.locator("#move")).to_contain_text("You could still play a card")
            me.confirm()
        elif game().round == 1 and (builds := [each for each in game().legal_actions() if each.verb == "build"]):
            action = dice.choice(builds)
            me.place(action.kind, action.era, action.at)
            assert me.actions()[-1].startswith(f"build {action.era} {action.kind} {action.at}")
        else:
            if not page.is_visible("#confirm"):
                me.press("[name=hint]")
            me.confirm()
    assert Game.from_record(me.sitting.path.read_text(encoding="utf-8")).winners == game().winners
    with page.expect_navigation(timeout=120_000):
        me.hit(*page.eval_on_selector("#review", REACH))
    expect(page.locator("#action")).to_contain_text("Played, for a chance")
    me.hit(*page.eval_on_selector(".costly:has-text('Round 3'):has(.seat0) >> text=Better", REACH))
    page.wait_for_url("**-better")
    expect(page.locator("#action")).to_contain_text("Better, for a chance")
    assert page.locator("#log li").all_inner_texts() != ["Seat 0 ends the turn."]
    page.reload()
    expect(page.locator("#action")).to_contain_text("Better, for a chance")


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_every_kind_of_action_can_be_made_without_typing(person, screen):
    buildings = [
        *tied([1, 1]),
        tile("might", "watchtower", "m7", 0),
        tile("might", "chapel", "n5", 1),
        tile("reason", "keep", "m7", ruin=True),
    ]
    rules = ["hand_size = 8", "cards_per_pawn = 8", "readings.keep_cards = true", "market = true"]
    record = starting(
        ["MMRRRCCC", "MMMM"], buildings, "\n".join(f"set: {rule}" for rule in rules), ecus=(20, 4), market="MRC"
    )
    me = person(screen, record, seats=[0, 1])
    page = me.page
    me.lift_curtain()
    me.press("[name=tool][value=swap]")
    me.press("text=Take M for R")
    me.confirm()
    me.press("[name=tool][value=swap]")  # it is greyed out now
    expect(page.locator("#move")).to_contain_text("not possible now")
    me.place("keep", "might", "m7")
    me.place("demolish", "might", "n5")
    me.place("hamlet", "might", "e9")
    expect(page.locator("#move")).to_contain_text("Choose the one that gives way")
    me.point("might", "d9")
    me.confirm()
    expect(page.locator("#move")).to_contain_text("Seat 1's keep at c8 is downsized")
    me.point("might", "c9")
    me.confirm()
    me.lift_curtain()
    me.press("[name=tool][value=travel]")
    me.press("text=From might to faith")
    me.confirm()
    me.confirm("[value=undo]")
    me.place("populate", "reason", "d6")
    me.place("renovate", "reason", "n8")
    me.press(END)
    expect(page.locator("#move")).to_contain_text("Pick any cards in your hand to keep")
    me.press("#hand .R")
    expect(page.locator("#move")).to_contain_text("keeping R")
    me.confirm()
    hidden_from_the_next_person(page)
    me.lift_curtain()
    me.press("[name=tool][value=watchtower]")
    me.point("might", "a1")
    expect(page.locator("#move")).to_contain_text("with MM for the surcharge")
    me.press("text=Cancel")
    me.press("#hand .card >> nth=2")
    me.confirm()
    assert me.actions() == [
        "swap M R",
        "upgrade might keep m7",
        "demolish might n5",
        "build might hamlet e9",
        "choose might c8",
        "shrink might c9",
        "travel might reason",
        "populate d6",
        "renovate m7",
        "end R",
        "exchange M",
    ]


def test_a_site_shows_its_price_or_its_rule_before_anything_is_placed(person):
    faith = [tile("faith", "city", "m6"), tile("faith", "chapel", "p8", 0)]
    me = person(DESK, starting(["MMRC", "CCCC"], faith, round=4), names=["<b>Ann</b>"], strategies=["greedy"])
    page = me.page
    for kind in "watchtower", "keep":
        me.press(f"[name=tool][value={kind}]")
        expect(page.locator("#move")).to_contain_text(f"Pick a site for the {kind}")
    me.point("might", "j1", 2)
    expect(page.locator("#move")).to_contain_text("may cover river (rule 5.1)")
    me.point("might", "b5", 2)
    me.press("text=Surcharge R")
    for words in "with R for the surcharge", "Earns 1 écu", "income on Might goes from 0 to 1", "echoes onto Reason":
        expect(page.locator("#move")).to_contain_text(words)
    assert (page.locator(".tile.military").count(), me.actions()) == (3, [])
    me.point("might", "b5", 2)
    expect(page.locator("[value=undo]")).to_have_attribute("aria-disabled", "false")
    me.press(END)
    me.confirm("text=Travel first")
    assert me.actions() == ["build might keep b5 +R", "travel might faith"]
    assert "<b>Ann</b>" in page.inner_text("#seats")
    assert page.evaluate("document.documentElement.scrollHeight") == 650


@pytest.mark.parametrize("picked", [END, "[name=hint]", "[name=tool][value=keep]", "#hand .card"])
def test_cancel_and_escape_put_a_move_back(person, picked):
    me = person(DESK, starting(["MMRC", "CCCC"]))
    for cancel in lambda: me.press("text=Cancel"), lambda: me.page.keyboard.press("Escape"):
        me.press(picked)
        assert me.page.is_visible("#move")
        cancel()
        me.settle()
        assert me.page.locator("#move *, .spot, [aria-pressed=true]").count() == 0


def test_a_phone_shows_every_round_and_all_ten_pawns(person):
    page = person(PHONE, players=5, strategies=["greedy"]).page
    assert page.eval_on_selector("#rounds", "row => row.scrollWidth <= row.clientWidth && row.clientHeight < 30")
    tab, pawns = page.locator("#might h2").bounding_box(), page.locator("#might .chip").all()
    assert [0 <= pawn.bounding_box()["x"] - tab["x"] < tab["width"] - 8 for pawn in pawns] == [True] * 10


def hidden_from_the_next_person(page):
    assert page.is_visible(CURTAIN)
    assert page.locator("main :is(.hand, #desk) :is(.M, .R, .C), #hand, #typed, #move *").count() == 0


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_pressing_a_button_twice_neither_ends_a_turn_nor_shows_the_next_hand(person, screen):
    me = person(screen, players=3, seats=[0, 2], strategies=["greedy"], seed=1)
    page = me.page
    me.lift_curtain()
    for _ in range(3):
        me.press(END)
    expect(page.locator("#move")).to_contain_text("You could still play a card")
    assert me.actions() == []
    page.evaluate("pace = 1e7")
    me.hit(*page.eval_on_selector("#confirm", REACH))
    page.wait_for_selector("[value=rival]")
    skip = page.eval_on_selector("[value=rival]", REACH)
    while not page.is_visible(CURTAIN):
        me.hit(*skip)
    page.evaluate("curtainFell = -Infinity")
    me.hit(*skip)
    me.settle()
    hidden_from_the_next_person(page)
    page.evaluate("curtainFell = performance.now(); document.querySelector('[name=lift]').click()")
    me.settle()
    hidden_from_the_next_person(page)


def test_no_hint_or_typed_text_outlasts_its_owners_turn(person):
    me = person(DESK, starting(["MMRC", "CCCC"]), seats=[0, 1])
    page = me.page
    me.lift_curtain()
    page.type("#typed", "build might keep e5")
    page.evaluate(
        "document.querySelector('[name=hint]').click(); play('end'); document.querySelector('[name=hint]').click()"
    )
    me.settle()
    hidden_from_the_next_person(page)
    me.lift_curtain()
    page.focus("#typed")
    page.keyboard.press("Control+z")
    assert (page.input_value("#typed"), page.evaluate("answer.hint"), page.is_visible("#move")) == ("", [], False)


@pytest.mark.parametrize(("width", "height"), [(360, 560), (740, 340), (915, 410)])
def test_a_short_phone_shows_the_board_the_hand_and_the_move_together(person, width, height):
    me = person(PHONE | {"viewport": {"width": width, "height": height}}, starting(["MMRC", "CCCC"]))
    me.page.eval_on_selector("#tools", "tools => tools.scrollIntoView()")
    me.press("[name=tool][value=keep]")
    me.point("might", "e5", 2)
    for selector in "#might svg", "#hand", "#confirm":
        expect(me.page.locator(selector)).to_be_in_viewport(ratio=0.99)
        me.page.eval_on_selector(selector, REACH)


def test_a_review_keeps_its_panels_in_one_row_on_a_laptop(page, tmp_path):
    record = starting(["MMRC", "CCCC"], lines="0: end")
    (tmp_path / "review.html").write_text(review_page(Review(Replay(parse_record(record), "game"))), "utf-8")
    page.goto((tmp_path / "review.html").as_uri())
    assert len(set(page.eval_on_selector_all(".panel", "panels => panels.map(panel => panel.offsetTop)"))) == 1


def test_a_reviewed_swap_shows_the_market_beside_the_hand_that_faced_it(page, tmp_path):
    record = starting(["MMRC", "CCCC"], lines="set: market = true\n0: swap C M", market="MRC")
    (tmp_path / "review.html").write_text(review_page(Review(Replay(parse_record(record), "game"))), "utf-8")
    page.goto((tmp_path / "review.html").as_uri())
    for button in "Played", "Better":
        page.click(f"button:text-is('{button}')")
        assert (page.inner_text(".hand"), page.inner_text(".market")) == ("MMRC", "Market MRC")


def test_typed_moves_a_second_tab_and_a_reload(person):
    me = person(DESK, starting(["MMRC", "CCCC"]), strategies=["greedy"])
    page, other = me.page, me.page.context.new_page()
    other.goto(page.url)
    page.fill("#typed", "biuld might keep e5")
    page.keyboard.press("Enter")
    expect(page.locator("#move")).to_contain_text("The nearest legal moves: build might keep e5")
    page.fill("#typed", "Build Faith Keep E5")
    page.keyboard.press("Enter")
    expect(page.locator("#move")).to_contain_text("travels from Might to Faith. Seat 0 builds a keep")
    page.keyboard.press("Enter")
    expect(page.locator("[value=undo]")).to_have_attribute("aria-disabled", "false")
    page.keyboard.type("pass\n")
    expect(page.locator("#log")).to_contain_text("Seat 1 ends the turn")
    expect(page.locator("#typed")).to_be_focused()
    page.reload()
    for tab in page, other:
        expect(tab.locator("#log")).to_contain_text("builds a keep at e5 on Faith")
