import dataclasses
import html
import re
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from chronosim import Action, Game, open_run
from chronosim.cli.main import main
from chronosim.engine import Record
from chronosim.report.replay.frames import Area, sentence
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import replay_game
from chronosim.report.replay.text import draw_board

HOSTILE = '</script><img src=x onerror="alert(1)"> & co'
PLUGIN = f"""
import chronosim

class Builder(chronosim.Strategy):
    name = {HOSTILE!r}

    def choose(self, view):
        actions = list(view.legal_actions())
        big = [action for action in actions if action.kind in ("keep", "monastery", "town")]
        return view.rng.choice(big if big and view.rng.random() < 0.5 else actions)
"""
STUDY = f"""
players = 3
games = 12
plugins = ["builder.py"]
strategies = [{HOSTILE!r}]

[[variant]]
name = {HOSTILE!r}
set.map = ["..f..~..", ".H..m~..", "........", "f...H...", "..~~....", "m......."]
set.hand_size = 6
set.cards_per_pawn = 3
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A run on a cramped map, whose plugin and study are gone."""
    home = tmp_path_factory.mktemp("replay")
    (home / "builder.py").write_text(PLUGIN, encoding="utf-8")
    (home / "study.toml").write_text(STUDY, encoding="utf-8")
    result = chronosim("run", home / "study.toml", "--workers", 1, "--no-report", "--out", home / "run")
    assert result.exit_code == 0, result.output
    (home / "builder.py").unlink()
    (home / "study.toml").unlink()
    return home / "run"


@pytest.fixture(scope="module")
def number(folder):
    """The variant's game with the most paradoxes, among those with a downsizing."""
    run = open_run(folder)
    games = run.actions.filter(variant=HOSTILE).group_by("game").agg(pl.col("paradoxes", "downsizings").sum())
    games = games.filter(pl.col("paradoxes") > 0, pl.col("downsizings") > 0).sort("paradoxes", "game").collect()
    return games["game"][-1]


@pytest.fixture(scope="module")
def eventful(folder, number):
    return replay_game(open_run(folder), number)


@pytest.fixture
def viewer(page, folder, number, tmp_path):
    path = tmp_path / "new folder" / "game.html"
    assert chronosim("replay", folder, number, "--html", path).exit_code == 0
    page.goto(path.as_uri())
    return page


def chronosim(*arguments, **settings):
    return CliRunner().invoke(main, list(map(str, arguments)), **settings)


def test_every_game_replays_to_its_logged_figures(folder):
    run = open_run(folder)
    for (number,), logged in run.actions.collect().group_by("game"):
        steps = list(pairwise(replay_game(run, number).moments))
        played = [(before.game.round, before.game.actor, str(after.action)) for before, after in steps]
        assert played == logged["round", "seat", "action"].rows()
        assert [sum(event.what == "echo" for event in after.events) for _, after in steps] == logged["echoes"].to_list()


def test_the_text_has_every_turn_action_and_event(folder, number, eventful):
    result = chronosim("replay", folder, number)
    lines = result.stdout.splitlines()
    assert result.exit_code == 0
    assert lines[0] == f"Game {number}: {HOSTILE}, 3 players, seed {eventful.record.seed}"
    turns = [line.partition(" (")[0] for line in lines if line.startswith("Round ")]
    assert turns == [f"Round {round}, seat {seat}" for round in range(1, 8) for seat in range(3)]
    rest = iter(lines)
    for moment in eventful.moments[1:]:
        for words in (str(moment.action), *(event.text for event in moment.events)):
            assert any(words in line for line in rest)
    assert f"with {max(eventful.moments[-1].game.ecus)} écus" in lines[-1]


@pytest.mark.parametrize(("columns", "titles"), [(200, ["Might", "Faith", "Reason"]), (45, ["Might"])])
def test_as_many_boards_stand_abreast_as_fit(folder, columns, titles):
    lines = chronosim("replay", folder, 0, env={"COLUMNS": str(columns)}).stdout.splitlines()
    assert next(line.split() for line in lines if line.startswith("   Might")) == titles


def test_a_text_board():
    buildings = [
        {"era": "might", "kind": "castle", "at": "a1", "owner": 1},
        {"era": "might", "kind": "chapel", "at": "e1", "owner": 0},
        {"era": "might", "kind": "town", "at": "d2"},
        {"era": "reason", "kind": "keep", "at": "a1", "ruin": True},
        {"era": "reason", "kind": "monastery", "at": "c1", "ruin": False},
        {"era": "reason", "kind": "hamlet", "at": "e3", "cubes": [1, 0]},
    ]
    for tile, side in zip(buildings, (3, 1, 2, 2, 2, 1), strict=True):
        tile["area"] = Area(0, "abcde".index(tile["at"][0]), int(tile["at"][1]) - 1, side)
    rows = ("...f.", "....~", "m...H")
    assert draw_board(rows, "might", buildings)[1:] == [
        "a b c d e",
        "[M1  ]f R0",
        "[    ][C ]",
        "[____][__]",
    ]
    assert draw_board(rows, "reason", buildings)[2:] == [
        "[Mx][R+]. ",
        "[__][__]~ ",
        "m . . . H ",
    ]


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("build faith town h9 +R", "Seat 1 builds a town at h9 on Faith, with R for the surcharge."),
        ("upgrade might abbey b3", "Seat 1 upgrades to an abbey at b3 on Might."),
        ("travel might reason", "Seat 1 travels from Might to Reason."),
        ("end MR", "Seat 1 ends the turn, keeping MR."),
    ],
)
def test_actions_in_plain_words(action, words):
    assert sentence(1, Action(action)) == words


def test_what_cannot_be_replayed_is_a_clear_error(folder, tmp_path):
    missing = chronosim("replay", folder, 24)
    assert (missing.exit_code, "0 to 23" in missing.stderr) == (2, True)
    assert chronosim("replay", tmp_path / "nowhere", 0).exit_code == 2
    into_folder = chronosim("replay", folder, 0, "--html", tmp_path)
    assert (into_folder.exit_code, "it is a folder" in into_folder.stderr) == (2, True)


@pytest.mark.parametrize(
    "other_build",
    [
        lambda rules, players, seed: Game(rules, players, seed + 1),
        lambda rules, players, seed: Game(dataclasses.replace(rules, start_ecus=((9,) * 5,) * 4), players, seed),
        lambda rules, players, seed: Game(dataclasses.replace(rules, cubes=0), players, seed),
    ],
    ids=["other cards", "other écus", "an illegal action"],
)
def test_a_build_that_plays_differently_shows_no_false_game(folder, monkeypatch, other_build):
    monkeypatch.setattr(Record, "start", lambda record: other_build(record.rules, record.players, record.seed))
    result = chronosim("replay", folder, 0)
    assert (result.exit_code, result.stdout) == (3, "")
    assert "does not replay as it was logged" in result.stderr


def test_the_page_is_small(eventful):
    assert len(replay_page(eventful).encode()) < 30_000 + 300 * len(eventful.moments)


SCRUB = """() => {
    const slider = document.querySelector("#slider"), all = (selector) => [...document.querySelectorAll(selector)];
    return Array.from({ length: Number(slider.max) + 1 }, (_, index) => {
        slider.value = index;
        slider.dispatchEvent(new Event("input"));
        return {
            tiles: all(".tile").map((tile) => [tile.closest("section").id,
                tile.querySelector("title").textContent.match(/ at (\\w+)/)[1],
                tile.classList.contains("ruin"), [...tile.querySelectorAll(".cube")].map((cube) => +cube.textContent)]),
            marks: all(".mark:not(.is-action)").map((mark) => [mark.closest("section").id, mark.classList[1].slice(3)]),
            tags: all("#log li:last-child .tag").map((tag) => tag.textContent),
            ecus: all(".ecus").map((cell) => +cell.firstChild.textContent),
            hands: all(".hand").map((cell) => cell.textContent),
            pawns: all(".pawns .chip").map((chip) => [chip.closest("section").id, +chip.textContent]),
            told: document.querySelector("#log li:last-child").textContent,
        };
    });
}"""


def told(replay, index):
    return sentence(replay.moments[index - 1].game.actor, replay.moments[index].action)


def in_view(node):
    return node.evaluate("""(node) => new Promise((done) =>
        new IntersectionObserver(([seen]) => done(seen.intersectionRatio > 0.95)).observe(node))""")


def cubes_on(building):
    if "owner" in building:
        return [building["owner"]]
    return [seat for seat, count in enumerate(building.get("cubes", [])) for _ in range(count)]


def test_the_viewer_shows_names_as_text_and_the_engines_position_at_every_step(viewer, eventful, number):
    assert viewer.inner_text("h1") == viewer.title() == f"Game {number}: {HOSTILE}"
    assert HOSTILE in viewer.inner_text("tbody")
    assert viewer.locator("img").count() == 0
    for index, (shown, step) in enumerate(zip(viewer.evaluate(SCRUB), eventful.moments, strict=True)):
        position = step.game.position()
        tiles = [[each["era"], each["at"], each.get("ruin", False), cubes_on(each)] for each in position["buildings"]]
        assert sorted(shown["tiles"]) == sorted(tiles)
        assert sorted(shown["marks"]) == sorted([event.era, event.what] for event in step.events if event.at)
        assert shown["tags"] == [event.what for event in step.events]
        assert (shown["ecus"], shown["hands"]) == (position["ecus"], position["hands"])
        pawns = [[era, seat] for seat, eras in enumerate(position["pawns"]) for era in eras]
        assert sorted(shown["pawns"]) == sorted(pawns)
        assert all(text in shown["told"] for text in (told(eventful, index), *(event.text for event in step.events)))


def test_keys_buttons_and_the_address_move_through_the_game(viewer, eventful):
    ends = [index for index, step in enumerate(eventful.moments) if str(step.action) == "end"]
    slider = viewer.locator("#slider")
    slider.focus()  # where an arrow key must still move one step, not two
    presses = [("ArrowLeft", 0), ("ArrowRight", 1), ("End", ends[-1]), ("ArrowRight", ends[-1]), ("ArrowUp", ends[-2])]
    for key, index in [
        *presses,
        ("Home", 0),
        ("ArrowDown", ends[0]),
        ("ArrowDown", ends[1]),
    ]:
        viewer.keyboard.press(key)
        assert slider.input_value() == str(index), key
    viewer.click("text=Back")
    assert slider.input_value() == str(ends[1] - 1)
    viewer.goto(f"{viewer.url.partition('#')[0]}#5")
    viewer.reload()
    assert viewer.inner_text("#action") == told(eventful, 5)


def test_it_jumps_to_a_round_or_an_income_and_keeps_its_place_and_the_focus(viewer, eventful):
    slider = viewer.locator("#slider")
    viewer.click(".round >> nth=4")
    assert int(slider.input_value()) == [moment.game.round for moment in eventful.moments].index(5) + 1
    viewer.reload()
    assert viewer.inner_text("#now").startswith("Round 5, seat 0's turn")
    assert viewer.inner_text(".round[aria-current=true]") == "5"
    viewer.click("button:text-is('Income')")
    income = [(moment.game.round, moment.game.seat) for moment in eventful.moments].index((7, 1))
    viewer.keyboard.press("ArrowRight")
    viewer.wait_for_url(f"**#{income + 1}")
    viewer.reload()
    assert slider.input_value() == str(income + 1)
    viewer.focus("[value=arrowright]")
    viewer.keyboard.press("End")
    viewer.keyboard.press("Enter")
    assert viewer.evaluate("document.activeElement.value") == "arrowright"


def test_captions_fit_a_small_laptop_and_the_acted_board_shows_on_a_phone(viewer, eventful):
    busiest = max(range(len(eventful.moments)), key=lambda index: len(eventful.moments[index].events))
    viewer.set_viewport_size({"width": 1366, "height": 650})
    viewer.goto(f"{viewer.url}#{busiest}")
    assert len({board.bounding_box()["y"] for board in viewer.locator(".board svg").all()}) == 1
    for caption in viewer.locator("#log li:last-child .event").all():
        assert in_view(caption)
    viewer.set_viewport_size({"width": 360, "height": 740})
    assert viewer.evaluate("document.documentElement.scrollWidth") == 360
    assert in_view(viewer.locator(".is-action"))
    viewer.click("#reason h2")
    assert [board.is_visible() for board in viewer.locator(".board svg").all()] == [False, False, True]


def test_it_follows_dark_mode_and_keeps_its_place_inside_another_page(page, eventful, tmp_path):
    page.emulate_media(color_scheme="dark")
    outer = f'<meta charset=utf-8><iframe id=game-3 width=900 height=600 srcdoc="{html.escape(replay_page(eventful))}">'
    (tmp_path / "index.html").write_text(f"{outer}</iframe>", encoding="utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    inner = page.frame_locator("iframe")
    inner.locator("[value=arrowright]").click()
    page.wait_for_url("**#game-3/1")
    page.reload()
    assert inner.locator("#action").inner_text() == told(eventful, 1)
    paper = inner.locator("body").evaluate("(body) => getComputedStyle(body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 60


def test_a_record_is_replayed_from_its_file(tmp_path, monkeypatch, eventful):
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text(eventful.moments[-1].game.record(), encoding="utf-8")
    assert chronosim("replay", "game.txt").stdout.endswith(f"{max(eventful.moments[-1].game.ecus)} écus.\n")
    Path("typed.txt").write_text("players: 2\n\n0: build might keep j1", encoding="utf-8")
    for arguments, message in [
        (["typed.txt"], "typed.txt: line 3: "),
        (["game.txt", "--html", "game.txt"], "exists already"),
        (["game.txt", 3], "leave out the number"),
        (["."], "give its number too"),
        (["gane.txt"], 'did you mean "game.txt"'),
    ]:
        result = chronosim("replay", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_page_replaces_only_an_earlier_page_of_its_kind(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text("players: 2", encoding="utf-8")
    Path("mine.html").write_text("<p>My own page", encoding="utf-8")
    assert chronosim(command, "game.txt", "--html", "mine.html").exit_code == 2
    assert Path("mine.html").read_text(encoding="utf-8") == "<p>My own page"
    assert [chronosim(command, "game.txt", "--html", "page.html").exit_code for _ in range(2)] == [0, 0]
    assert chronosim("replay", "game.txt", "--html", "page.html").exit_code == (2 if command == "review" else 0)


def test_optional_rules_and_house_rules_are_shown_from_the_folder_alone(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tax.py").write_text(
        "import chronosim\nclass Tax(chronosim.HouseRule):\n name = 'tax'\n"
        " def before_turn(self, table): table.pay(table.seat, -1); table.draw(1)",
        encoding="utf-8",
    )
    rules = ["house.tax=true", "market=true", "turn_order=snake", "terrain.swamp.symbol=s", 'map=["H.s..", "..s.H"]']
    flags = "--players 2 --strategy greedy --games 1 --workers 1 --no-report --out run --plugin tax.py"
    assert chronosim("run", *flags.split(), *(f"--set={rule}" for rule in rules)).exit_code == 0
    Path("tax.py").unlink()
    text = chronosim("replay", "run", 0).stdout
    for words in (
        "s swamp",
        "Order of round 2: seats 1, 0",
        "3 écus, market MRC",
        "The house rule tax has seat 1 draw 1",
    ):
        assert words in text
    assert chronosim("replay", "run", 0, "--html", "game.html").exit_code == 0
    page.goto(Path("game.html").absolute().as_uri())
    assert "The house rule tax takes 1 écu from seat 0." in page.inner_text("#log")
    page.click(".round >> nth=1")
    assert (page.inner_text(".order"), page.locator(".market .card").count()) == ("Order of seats: 1, 0", 3)
    assert page.locator("#might .terrain5 text").count() == 2
