import html
import json
import queue
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from chronosim import Game, InputError
from chronosim.cli.main import main
from chronosim.cli.pages import open_in_browser
from chronosim.engine import read_action
from chronosim.play.choices import SITELESS
from chronosim.play.notes import with_notes
from tests.play.records import starting, tied, tile

GREEDY = {"strategies": ["greedy"]}


def saved(table):
    return Game.from_record(table.sitting.path.read_text(encoding="utf-8"))


def test_only_its_own_page_is_answered(sit):
    table = sit(**GREEDY)
    order = json.dumps({"version": table.state["version"], "seat": 0, "text": "end"}).encode()
    for headers in [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": table.origin, "token": ""},
        {"Origin": table.origin, "token": "%C3%A9"},
        {"Origin": f"http://other.invalid:{table.server.port}", "Host": f"other.invalid:{table.server.port}"},
    ]:
        assert table.request("/act", order, **headers)[0] == 403, headers
    assert [table.request("/", **headers)[0] for headers in ({}, {"token": "x"}, {"Host": "other.invalid"})] == [
        200,
        403,
        403,
    ]
    assert table.request("/act", b"[", Origin=table.origin)[0] == 400
    assert table.request("/act")[0] == 405
    assert saved(table).seat == 0


def test_on_port_80_a_browser_names_no_port(sit):
    table = sit(**GREEDY)
    assert table.request("/", Host="localhost")[0] == 403
    table.server.port = 80  # only for the guard; it still listens where it did
    hosts = ["localhost", "127.0.0.1", "127.0.0.1:80", "localhost:81", "other.invalid"]
    assert [table.request("/state", b"{}", Host=host, Origin=f"http://{host}")[0] for host in hosts] == [
        *[200] * 3,
        *[403] * 2,
    ]


def test_nothing_sent_depends_on_a_hidden_card(sit):
    def all_sent(other_hand, seed):
        table = sit(starting(["MMRC", other_hand], seed=seed), **GREEDY)
        orders = [
            ("preview", "exchange MR"),
            ("preview", "end"),
            ("preview", "build might keep j1"),
            ("hint", ""),
            ("act", "build might keep e5"),
            ("undo", ""),
        ]
        answers = [table.state, *(table.send(*order) for order in orders)]
        page = table.request("/")[1].replace(str(table.sitting.path), "")
        return json.dumps(answers, default=str), page, table.request("/review"), table.state["version"]

    def without_versions(sent):
        text, *rest, last = sent
        for version in range(last - 2, last + 1):
            text = text.replace(str(version), "")
        return text, rest

    assert without_versions(all_sent("MMMM", 1)) == without_versions(all_sent("RRCC", 2))


def test_people_who_share_the_screen_see_a_hand_only_in_its_turn(sit):
    table = sit(starting(["MMRC", "CCCC"]) + "set: readings.keep_cards = true", seats=[0, 1])
    assert (table.state["frame"]["hands"], "M" in table.state["desk"]) == (["????"] * 2, False)
    assert table.send("state", version=None, seat=1)["state"]["hand"] == ""
    assert "refused" in table.send("hint", seat=1)
    assert table.send("state", version=None, seat=0)["state"]["hand"] == "MMRC"
    state = table.send("act", "end MM")["state"]
    assert (state["hand"], state["log"][-1][1]) == ("", "Seat 0 ends the turn.")
    assert table.send("state", version=None, seat=1)["state"]["hand"] == "CCCC"


def test_a_preview_has_the_travel_the_price_the_echoes_and_the_incomes(sit):
    table = sit(starting(["MMRC", "CCCC"]), **GREEDY)
    preview = table.send("preview", "build faith keep e5")["preview"]
    assert preview["move"] == "travel might faith, build faith keep e5"
    assert (preview["cards"], preview["pays"], preview["earns"]) == ("MM", 1, 2)
    assert [event[1] for event in preview["frame"]["events"][2:]] == ["The keep echoes onto Reason at e5."]
    forest = table.send("preview", "build might keep b5")["preview"]
    assert forest["ways"] == ["build might keep b5 +C", "build might keep b5 +R"]
    assert forest["frame"]["incomes"] == [[1, 0, 0], [0, 0, 0]]
    assert saved(table).record() == table.sitting.game.record()
    assert len(table.sitting.moments) == 1


def test_it_marks_the_sites_that_pay_and_a_travel_that_would_collect_more(sit):
    faith = [tile("faith", "city", "m6"), tile("faith", "chapel", "p8", 0)]
    table = sit(starting(["MMRC", "CCCC"], faith, round=4), **GREEDY)
    spots = {tuple(area[:3]): marks for area, marks in table.send("preview", tool="watchtower")["spots"]}
    e6_might, e5_might, e6_faith = spots[0, 4, 5], spots[0, 4, 4], spots[1, 4, 5]
    assert (e6_might, e5_might, e6_faith) == ("build pays", "build near", "build far")
    before = table.send("preview", tool="end")
    table.send("act", "travel might faith")
    after = table.send("preview", tool="end")
    income = after["preview"]["earns"]
    assert before["preview"]["earns"] == 0
    assert f"{income - 1} écus richer after: travel might faith." in before["move"]
    assert (income > 4, "richer" in after["move"]) == (True, False)


def test_ending_warns_of_a_card_that_could_be_played_even_where_cards_may_be_kept(sit):
    table = sit(starting(["MMRC", "CCCC"], lines="set: readings.keep_cards = true"), **GREEDY)
    assert "You could still play a card" in table.send("preview", tool="end")["move"]


def test_every_legal_action_is_offered_and_every_offer_is_taken(sit):
    cramped = ['map=["..H.f.", "......", "~~..Hm", "...f..", "H....."]', "readings.keep_cards=true", "market=true"]
    table, dice = (
        sit(seats=[0, 1], seed=3, sets=[*cramped, "rounds=4", "income_rounds=[4]", "hand_size=6"]),
        random.Random(1),
    )
    sitting = table.sitting
    while not sitting.game.over:
        seat = sitting.game.actor
        choices = sitting.choices(seat)
        offers = {text: offer.travels for offers in choices.offers.values() for text, offer in offers.items()}
        for tool in choices.offers.keys() - SITELESS:  # pointing at the middle of a site picks it
            for text, ((board, column, row, side), *_) in zip(choices.offers[tool], choices.spots(tool), strict=True):
                aimed, _ = choices.aimed_at(tool, board, column + side / 2, row + side / 2)
                assert str(read_action(aimed)) == text
        legal = {str(action).partition(" +")[0] for action in sitting.game.legal_actions()}
        assert {text for text, travels in offers.items() if not travels} == legal
        before = sitting.game.ecus[seat]
        preview = sitting.choices(seat).preview(dice.choice(list(offers)))
        sitting.act(seat, preview["move"])
        assert sitting.game.ecus[seat] == before - preview["pays"] + preview["earns"]
    assert saved(table).position() == sitting.game.position()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("build might keep j1", "rule 5.1"),
        ("build might monastery b5", "its colour's cards"),
        ("upgrade might keep e5", "rule 4.3"),
        ("populate a1", "rule 4.5"),
        ("travel faith reason", "rule 4.1"),
        ("dance", "rule 10"),
    ],
)
def test_a_refusal_names_the_rule(sit, text, reason):
    table = sit(starting(["MMRC", "CCCC"]), **GREEDY)
    assert reason in table.send("preview", text)["refused"]
    assert "rule" in table.send("act", text)["refused"]


def test_undo_goes_back_a_move_at_a_time_as_far_as_the_last_draw(sit):
    table = sit(starting(["MMRC", "CCCC"], ecus=(9, 4)), **GREEDY)
    table.send("act", "exchange C")
    table.send("act", "travel might reason")
    drawn = table.state["hand"]
    table.send("act", "travel might faith, build faith keep e5")
    assert [(table.send("undo"), saved(table).ecus[0])[1] for _ in range(3)] == [6, 7, 7]
    assert (table.state["hand"], table.state["undo"]) == (drawn, False)
    table.send("act", "end")
    assert "refused" in table.send("undo")


@pytest.mark.parametrize(
    "text", ["travel might faith, build might keep j1", "exchange C, travel might faith", "end, travel might faith"]
)
def test_typed_moves_are_played_all_or_none(sit, text):
    table = sit(starting(["MMRC", "CCCC"]), **GREEDY)
    assert "nothing was played" in table.send("act", text)["refused"]
    assert (len(table.sitting.moments), saved(table).ecus) == (1, [4, 4])


def test_a_throw_of_dice_is_neither_previewed_nor_taken_back(sit):
    Path("dice.py").write_text(
        "import chronosim\nclass Dice(chronosim.HouseRule):\n name = 'dice'\n def after_action(self, table, action):\n"
        "  if action.verb == 'travel': table.pay(table.seat, table.rng.randint(2, 6))",
        encoding="utf-8",
    )
    table = sit(starting(["MMRC", "CCCC"], lines="set: house.dice = true"), plugins=["dice.py"], **GREEDY)
    assert "richer" not in table.send("preview", tool="end")["move"]
    for text in "travel might faith", "build faith keep e5":
        preview = table.send("preview", text)["preview"]
        assert [preview[key] for key in ("move", "earns", "dice", "final")] == ["travel might faith", 0, True, True]
        assert [what for what, _, _ in preview["frame"]["events"]] == ["action"]
    assert "nothing was played" in table.send("act", "travel might faith, build faith keep e5")["refused"]
    assert not table.send("act", "travel might faith")["state"]["undo"]
    assert ("refused" in table.send("undo"), table.sitting.game.ecus[0] >= 5) == (True, True)
    assert table.send("act", "build faith keep e5")["state"]["undo"]


def test_a_reward_is_told_previewed_and_replayed(sit):
    lines = "set: reward.toll.for = travel\nset: reward.toll.ecus = 3"
    table = sit(starting(["MMRC", "CCCC"], lines=lines), **GREEDY)
    assert table.sitting.record.rules.reward["toll"].sentence in html.unescape(table.request("/")[1])
    preview = table.send("preview", "travel might faith")["preview"]
    _, (what, words, _) = preview["frame"]["events"]
    assert (what, preview["pays"], preview["earns"]) == ("reward", 1, 3)
    table.send("act", "travel might faith")
    assert f"reward: {words}" in CliRunner().invoke(main, ["replay", str(table.sitting.path)]).stdout


def test_a_rival_settles_its_own_tie_and_undo_passes_over_that(sit):
    table = sit(starting(["MMRC", "CCCC"], tied([1, 1])), **GREEDY)
    tie = table.send("act", "build might hamlet e9")
    assert (tie["tool"], [area for area, *_ in tie["spots"]]) == ("choose", [[0, 2, 7, 2], [0, 5, 7, 2]])
    assert table.send("act", "choose might c8")["state"]["rival"]
    assert "seat 1" in table.send("act", "shrink might c8")["refused"]
    assert not table.send("rival")["state"]["rival"]
    table.send("undo")
    assert len(saved(table).tie) == 2


def test_a_rival_plays_the_same_turn_whether_it_is_watched_or_skipped(sit):
    watched, skipped = (sit(seats=[1], seed=1, strategies=["random"]) for _ in range(2))
    assert len(watched.send("step")["state"]["frame"]["events"]) > 0
    assert len(watched.sitting.moments) == 2
    while watched.state["rival"]:
        watched.send("step")
    assert skipped.send("rival")["state"]["log"] == watched.state["log"]


def test_a_stale_tab_moves_nothing_and_catches_up(sit):
    table = sit(seats=[0, 1], seed=1)
    stale = table.state["version"]
    table.send("act", "travel might faith", seat=0)
    assert len(table.send("act", "travel might faith", version=stale)["state"]["log"]) == 2


def test_a_record_that_somebody_else_changed_is_not_written_over(sit):
    first = sit(seed=1, **GREEDY)
    sit(resume=True).send("act", "travel might faith")
    assert "another program has changed" in first.send("act", "end")["trouble"]
    assert saved(first).ecus[0] == 3


NOTED = """\
# Our first game
format: 1
players: 2  # Ann and I
seed: 5
name 0: "Zoë # 1"
name 1: "Ann"

round 1
0: end   # a "quiet turn
# The exchange felt too dear here.
1: end
# Stopped for tea.
"""


def test_resuming_keeps_every_note_in_its_place_even_one_added_during_the_game(sit):
    table = sit(NOTED)
    path = table.sitting.path
    table.send("act", "travel might faith", seat=0)
    path.write_text(path.read_text(encoding="utf-8").rstrip() + " # bold\n", encoding="utf-8")
    table.send("act", "end")
    text = re.sub(r" [MRC]{4}:", ":", path.read_text(encoding="utf-8"))
    assert text == f"{NOTED}\nround 2\n0: travel might faith, end # bold\n"


def test_a_note_outlives_its_line():
    assert with_notes("a\n", "a # one\nb # two\n# three") == "a # one\n# two\n# three\n"


def test_a_quoted_hash_is_no_note():
    assert with_notes('name 0: "Zoë # 2"', 'name 0: "Zoë # 1" # ours') == 'name 0: "Zoë # 2" # ours\n'


def test_resuming_keeps_the_seats_and_the_names(sit):
    sit(seats=[1], players=3, **GREEDY)
    for flags in {"names": ["Cy"]}, {"names": ["Cy"], "seats": [1]}, {}:
        record = sit(resume=True, **flags).sitting.record
        assert (record.names, record.strategies) == ({1: "Cy"}, {0: "greedy", 2: "greedy"})
    before = Path("games/001.txt").read_bytes()
    for flags, message in ({"names": ["Di"]}, "--name Di: every seat is taken"), ({"seats": [0]}, r"--seat \(was 1\)"):
        with pytest.raises(InputError, match=message):
            sit(resume=True, **flags)
    assert Path("games/001.txt").read_bytes() == before
    sit(names=["Ann", "Bo"])
    assert sit(resume=True, names=["Bo", "Ann"]).sitting.record.names == {0: "Ann", 1: "Bo"}


def test_the_page_tells_the_rules_being_played_and_the_command_that_resumes_them(sit):
    sets = ["house.catch_up=true", "surcharge.forest=3", "surcharge.currency=ecus", "readings.ruins_score=true"]
    table = sit(plugins=["catch_up"], sets=sets, out=Path("my game.txt"), **GREEDY)
    page = " ".join(html.unescape(table.request("/")[1]).split())
    description = type(table.sitting.record.rules.house_rules()[0]).__doc__.split("\n")[0]
    told = ["on forest (5.1): <b>3<", "on mountain (5.1): <b>2<", '<b>"ecus"<', "at full value (9): <b>true<"]
    for words in *told, description, table.server.resume_command:
        assert words in page
    assert table.server.resume_command.replace('"', "'") == (
        "chronosim play --resume --out 'my game.txt' --plugin catch_up"
    )


def test_the_browser_is_opened_for_a_person_at_a_terminal(monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    open_in_browser("the address")
    assert opened.get(timeout=10) == "the address"


def test_a_typed_record_is_carried_on_in_a_new_file(sit):
    table = sit("players: 2  # mine\n0: build might keep e5", **GREEDY)
    table.send("rival")
    assert (table.sitting.path, saved(table).round) == (Path("games/001.txt"), 2)
    assert Path("start.txt").read_text(encoding="utf-8").endswith("# mine\n0: build might keep e5")


def test_a_typed_records_last_hand_is_the_one_played_on(sit):
    assert sit("players: 2\n0: end\n1: end\n0 CCCC: ...", **GREEDY).state["hand"] == "CCCC"
    assert sit(resume=True).state["hand"] == "CCCC"


def test_a_broken_strategy_is_named_and_loses_nothing(sit):
    Path("bad.py").write_text(
        "import chronosim\nclass Bad(chronosim.Strategy):\n name = 'bad'\n def choose(self, view): return 1 / 0",
        encoding="utf-8",
    )
    table = sit(plugins=["bad.py"], strategies=["bad"])
    table.send("act", "end")
    assert "seat 1 raised ZeroDivisionError" in table.send("rival")["trouble"]
    assert sit(resume=True, **GREEDY).send("rival")["state"]["frame"]["turn"] == [2, 0]


def test_a_killed_server_loses_nothing(sit):
    command = [
        sys.executable,
        "-m",
        "chronosim",
        "play",
        "--strategy",
        "greedy",
        "--seat",
        "1",
        "--name",
        "Zoë # 1",
        "--seed",
        "4",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("The table is open at http://127.0.0.1:")
        finally:
            process.kill()
    table = sit(resume=True)
    table.send("rival")
    table.send("act", "travel might faith")
    again = sit(resume=True, seed=4, players=2)
    assert again.state | {"version": 0} == table.state | {"version": 0}
    assert (again.sitting.record.names, again.sitting.record.strategies) == ({1: "Zoë # 1"}, {0: "greedy"})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--players 2 --seat 2", "no seat 2"),
        ("--players 2 --strategy greedy --strategy random", "--strategy random: every seat is taken"),
        ("--strategy gredy", "greedy"),
        ("--set cost.travle=1", "cost.travel"),
        ("--out old.txt", "exists already"),
        ("--out .", "it is a folder"),
        ("--resume", "no game in games"),
        ("--resume --out old.txt --players 3 --set cubes=9", "--players 3 (was 2); cubes = 9 (was 25)"),
    ],
)
def test_a_wrong_flag_is_refused_before_any_file_is_written(tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    Path("old.txt").write_text("players: 2", encoding="utf-8")
    result = CliRunner().invoke(main, ["play", *flags.split()])
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["old.txt"]
