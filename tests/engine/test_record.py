import json
import pickle
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, HouseRule, InputError, View, load_rules
from chronosim.engine import parse_record, play_back
from tests.engine.odd import lively_action, odd_rules, quick

SAMPLES = Path(__file__).parent / "records"
FLAT = "players: 2\nset: surcharge.forest = 0\n"
TUESDAY = f"""# Tuesday's game
{FLAT}0 MMRC: build might keep c4, travel might faith, build faith chapel d2
1: exchange CC, travel might faith, travel faith might, build might monastery h9
"""


def facts(game):
    return game.position(), game.discards, game.actor, game.over, game.tie, list(game.legal_actions())


def assert_same_from_here(game, other, seed):
    game, dice = game.copy(), random.Random(seed)
    while facts(other) == facts(game) and not game.over:
        action = lively_action(game, dice)
        game.apply(action)
        other.apply(action)
    assert facts(other) == facts(game)


@settings(quick, max_examples=60)
@given(odd_rules(), st.integers(2, 5), st.integers(-5, 10**20), st.sampled_from(["dealt", "sampled", "position"]))
def test_a_record_plays_back_to_the_same_game_with_the_same_later_draws(rules, players, seed, origin):
    game, dice = Game(rules, players, seed), random.Random(seed)
    for _ in range(dice.randrange(90)):
        if not game.over:
            action = lively_action(game, dice)
            game.apply(action)
            if origin == "sampled" and (game.tie or dice.random() < 0.2):
                game = View(game, game.actor, dice.randrange(99)).sample()
            if origin == "position" and action.verb == "end" and not game.over and dice.random() < 0.3:
                game = Game.from_position(rules, game.position(), seed)
    again = Game.from_record(game.record())
    assert again.rules == rules
    assert again.record() == game.record() or origin == "sampled"  # whose hidden hands are made up
    assert_same_from_here(game, again, seed)
    assert_same_from_here(game, pickle.loads(pickle.dumps(game)), seed)


@settings(quick, max_examples=40)
@given(odd_rules(), st.integers(2, 5), st.integers(1, 999), st.sampled_from([0, 0.5, 1]))
def test_a_game_typed_with_any_of_its_hands_comes_to_the_same_end(rules, players, seed, noted):
    game, dice = Game(rules, players, seed), random.Random(seed)
    while not game.over:
        game.apply(lively_action(game, dice))
    text = re.sub(r"(?m)^(format|seed|hands|round).*|, end$|\([MRC-]+\)", "", game.record())
    text = re.sub(r"(?m)^(\d) [MRC]+:", lambda turn: turn[0] if dice.random() < noted else f"{turn[1]}:", text)
    typed = Game.from_record(text)
    assert typed.over
    assert typed.position() | {"hands": None} == game.position() | {"hands": None}
    assert facts(Game.from_record(typed.record())) == facts(typed)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.txt")), ids=lambda path: path.stem)
def test_records_of_every_format_still_open(sample):
    game = Game.from_record(sample.read_text(encoding="utf-8"))
    while not game.over:
        game.apply(game.legal_actions()[-1])
    assert game.position() == json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))


def test_only_the_cards_noted_or_played_are_known():
    moments = play_back(parse_record(TUESDAY))
    assert [moments[index].hands for index in (0, 1, 4, 5, -1)] == [
        ["MMRC", "????"],
        ["RC", "????"],
        ["????", "CC??"],
        ["????", "RRR?"],
        ["????", "????"],
    ]
    assert (moments[-1].game.round, moments[-1].game.ecus) == (2, [4, 1])


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", " \t\r\n\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0 "),
        lambda text: text.replace(" ", ""),
        lambda text: text.replace(",", ";").replace("d2", "d 2, end.  # a chapel"),
        lambda text: text.replace("0 MMRC", "Round 1\nSeat 0 (c r m m)").replace("\n1:", "\nplayer 1 ???? :"),
    ],
)
def test_case_spaces_and_line_endings_do_not_matter(retype):
    assert Game.from_record(retype(TUESDAY)).record() == Game.from_record(TUESDAY).record()


def test_a_rules_file_is_found_beside_the_record(tmp_path):
    (tmp_path / "my house.toml").write_text("cubes = 9\ncost.travel = 3", encoding="utf-8")
    record = parse_record("set: cubes = 7\nplayers: 3\nrules: my house.toml", tmp_path)
    assert record.rules == load_rules(None, {"cubes": 7, "cost.travel": 3})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("0: build might keep j1", r"line 3: .*river \(rule 5.1\)\n  The nearest legal moves: build might keep k1"),
        ("0: build might keep a1 +R", r"line 3: .*rule 5.1\)\n.*: build might keep a1 \+[MRC][MRC]"),
        ("0: build faith keep e5", r"line 3: .*rule 3.3\)\n.*: travel might faith, build faith keep e5"),
        ("0: build might keep a1", r"line 3: .*rule 5.1\)\n.*: build might keep a1 \+MM; build might keep a1 \+MR"),
        (
            "0: travel might faith, build faith watchtower a1",
            r"line 3: .*\n.*: travel might faith, build faith watchtower a1 \+",
        ),
        ("Ann: build might keep e5", r"line 3: a turn begins with its seat's number"),
        ("0: biuld might keep e5", r"line 3: .*rule 10\)\n.*: build might keep e5"),
        ("0 MRRC: build might keep e5", r"line 3: .*rule 4.2\)"),
        ("0: build might castle f4, build might chapel h10", r"line 3: \"build might chapel h10\""),
        ("0 MMRC: exchange C, build might monastery e9", r"line 3: \"build might monastery e9\""),
        ("0: upgrade might keep e5", r"line 3: .*rule 4.3\)"),
        ("0: demolish might z26", r"line 3: .*rule 4.4\)"),
        ("1: end", "line 3: it is seat 0's turn in round 1"),
        ("0:\n1:\nround 3\n0:", "line 6: this turn is in round 2"),
        ("0:\n1: pass\n" * 7 + "0:", "line 17: the game ended"),
        ("0 MMR: end", "line 3: seat 0 holds 4 cards, not 3"),
        ("0 MMRX: end", 'line 3: "MMRX" is no hand'),
        ("set: readings.keep_cards = true\n0: end MM\n1:\n0 RRRR:", "line 6: seat 0 still holds MM"),
        ("0: end, travel might faith", 'line 3: "end" must be the last'),
        ("0: travel might faith, ...\n1: end", "line 4: the turn before this one stops"),
        ("Tuesday", "line 3: cannot read"),
        ("sed: 4", 'line 3: unknown key "sed"'),
        ("players: 3", 'line 3: "players" is given twice'),
        ("set: cost.travle = 2", "line 3: .*cost.travel"),
        ("rules: nowhere.toml", "line 3: there is no rules file"),
        ("name 2: Ann", "line 3: there is no seat 2"),
        ("hands: MMMM", "line 3: hands, discards and draws go together"),
        ("position: {", "line 3: a position is JSON"),
        ("rules: private.txt", 'line 3: "private.txt" is no rules file; name a .toml file'),
        ("rules: /srv/game/house.toml", "line 3: a record names a file by its path from the record's folder"),
        ('set: map = "../private.txt"', "line 3: the map .* is outside the record's folder"),
        ('set: map = "~/private.txt"', "line 3: a record names a file by its path"),
        ("1 CCCC: ...", "line 3: it is seat 0's turn"),
        pytest.param('"\\' * 200_000, "line 3: cannot read", id="400 KB of quotes"),
        pytest.param("a" + " " * 400_000 + "b", "line 3: cannot read", id="400 KB of spaces"),
        pytest.param("house: " + "9" * 400_000 + " after_turn tax pay 0 1", "line 3: .*not what a house", id="digits"),
        ("format: 99", "line 3: the record is in format 99"),
    ],
)
def test_a_fault_is_named_with_its_line(lines, message):
    with pytest.raises(InputError, match=message):
        Game.from_record(FLAT + lines)


@pytest.mark.parametrize("text", ["", "0: end", "players: 9", "players: two", None])
def test_a_record_says_how_many_play(text):
    with pytest.raises(InputError, match=r"players|be text"):
        Game.from_record(text)


@pytest.mark.parametrize(
    ("lines", "hand"),
    [("0 CCCC: ...", "CCCC"), ("0 RRRR: end\n1:\n0 MCCC: ...", "MCCC"), ("0 RRRR: exchange RR, (RRCC) ...", "RRCC")],
)
def test_a_hand_noted_after_the_last_move_is_kept(lines, hand):
    record = parse_record(FLAT + lines)
    assert play_back(record)[-1].hands[0] == hand
    assert Game.from_record(Game.from_record(FLAT + lines).record()).hands[0] == hand


class Whims(HouseRule):
    """Uses every hook, chance and a memory."""

    name = "whims"
    gift: int = 2
    turns = 0

    def order(self, table):
        return table.rng.sample(range(table.players), table.players)

    def before_turn(self, table):
        self.turns += 1
        table.draw(self.turns % 2)
        table.set("surcharge.forest", self.turns % 3)
        table.forbid(table.rng.choice(["exchange", "keep", "reason"]))

    def after_action(self, table, action):
        if action.kind == "hamlet":
            table.draw(1)

    def after_turn(self, table):
        table.pay(table.rng.randrange(table.players), self.gift)

    def winners(self, table):
        return [1]


OPTIONAL = {
    "market": True,
    "readings.keep_cards": True,
    "terrain.swamp": {"symbol": "s", "surcharge": 1, "only": ["hamlet", "town"]},
    "map": ["..H.f..", ".ss....", "~~..H.m", "...f..s", "H....H."],
}


def played(changes, seed, steps=None):
    game, dice = Game(load_rules(None, OPTIONAL | changes), 3, seed), random.Random(seed)
    while not game.over and len(game.steps()) != steps:
        game.apply(lively_action(game, dice))
    return game


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("changes", [{"turn_order": "snake", "surcharge.currency": "ecus"}, {"house.whims.gift": 3}])
def test_optional_rules_and_house_rules_go_on_from_a_record_and_can_be_typed(changes, seed):
    game = played(changes, seed, steps=17 * seed)
    assert_same_from_here(game, Game.from_record(game.record()), seed)
    game = played(changes, seed)
    typed = re.sub(r"(?m)^(format|house):.*|(?<=^\d) [MRC]+|\([MRC-]+\)", "", game.record())
    assert Game.from_record(typed).position() | {"hands": 0} == game.position() | {"hands": 0}


@pytest.mark.parametrize("seed", range(8))
def test_a_pickle_keeps_a_house_rule_and_hides_what_a_sample_hid(seed):
    game = played({"house.whims.gift": 3}, seed, steps=5 * seed)
    for each in game, View(game, game.actor, seed).sample():
        again = pickle.loads(pickle.dumps(each))
        assert again.record() == each.record()
        assert_same_from_here(each, again, seed)


def test_what_a_house_rule_did_needs_no_plugin_but_playing_on_does():
    game = played({"house.whims": True}, 1)
    again = Game.from_record(game.record().replace("whims", "lost"))
    assert (again.position(), again.winners) == (game.position(), [1])
    unfinished = played({"house.whims": True}, 1, steps=30).record()
    with pytest.warns(UserWarning, match='unknown house rule "lost"'):
        Game.from_record(unfinished.replace("whims", "lost"))
    with pytest.warns(UserWarning, match="a house rule has changed"):
        Game.from_record(unfinished.replace("gift = 2", "gift = 5"))
