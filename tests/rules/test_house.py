import enum
import json
import re
import sys
from pathlib import Path

import pytest

from chronosim import HouseRule, InputError, Rules, load_rules, load_study
from chronosim.rules import differences, for_turn, from_data, read_key, to_data, to_toml, with_overrides
from chronosim.studies import Plan, Study, study_from_flags

TAX = """
import chronosim
class Tax(chronosim.HouseRule):
    name = "tax"
    ecus: int = 1
    def after_turn(self, table):
        return {}
"""


class Mood(enum.Enum):
    MILD, HARSH = "mild", "harsh"


class Levy(HouseRule):
    name = "Royal-Levy"
    rounds: list[int] = [4]  # noqa: RUF012
    mood: Mood = Mood.MILD
    cap: int | None = None
    rates: dict[str, float] = {}  # noqa: RUF012

    def __init__(self, ecus: int = 1):
        if ecus < 0:
            raise ValueError("ecus cannot be negative")
        self.ecus = ecus

    def after_turn(self, table):
        table.pay(table.seat, -self.ecus)


def catching_up(overrides):
    return load_rules(None, overrides, plugins="catch_up")


@pytest.mark.parametrize(
    ("overrides", "cards"),
    [
        ({}, []),
        ({"house": {}}, []),
        ({"house.catch_up": True}, [1]),
        ({"house": {"Catch-Up": {}}}, [1]),
        ({"house.catch_up.cards": 2}, [2]),
        ({"house.catch_up.cards": 2, "house.catch_up": False}, []),
    ],
)
def test_a_house_rule_is_on_where_it_or_an_option_is_set(overrides, cards):
    rules = catching_up(overrides)
    assert [rule.cards for rule in rules.house_rules()] == cards
    assert rules.at(2).house == tuple("catch_up" for _ in cards)
    assert all(rules.at(2)["house.catch_up.cards"] == each for each in cards)
    assert (rules == Rules()) == (rules.at(2) == Rules().at(2)) == (not cards)


def test_a_rule_that_is_turned_on_again_has_the_options_that_it_was_given():
    rules = catching_up({"house.catch_up.cards": 2, "house.catch_up": False})
    assert with_overrides(rules, {"house.catch_up": True}).house.catch_up.cards == 2


def test_keys_of_a_rule_that_is_off_can_be_read():
    assert [read_key(catching_up({}), key) for key in ("house.catch_up", "house.catch_up.cards")] == [False, 1]


def test_options_keep_their_types_through_every_form(tmp_path):
    options = {"rounds": [2, 3], "mood": "Harsh", "rates": {"a b": 1}, "ecus": 2}
    rules = load_rules(None, {"house.royal_levy": options})
    (tmp_path / "again.toml").write_text(to_toml(rules), encoding="utf-8")
    for each in (rules, from_data(json.loads(json.dumps(to_data(rules)))), load_rules(tmp_path / "again.toml")):
        assert (each, hash(each)) == (rules, hash(rules))
        each.house_rules()[0].rounds.append(9)
        (levy,) = each.house_rules()
        assert (levy.rounds, levy.mood, levy.cap, levy.rates, levy.ecus) == ([2, 3], Mood.HARSH, None, {"a b": 1.0}, 2)
    changes = differences(Rules(), rules)
    assert with_overrides(rules, {key: old for key, (old, _) in changes.items()}) == Rules()
    assert (
        with_overrides(rules, {"house.royal_levy.ecus": changes["house.royal_levy.ecus"][0]}).house.royal_levy.ecus == 1
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"house.catchup": True}, 'unknown house rule "catchup"; did you mean "catch_up"?'),
        ({"house.bribes": False}, 'unknown house rule "bribes"; choose from catch_up; add your own with --plugin'),
        ({"house.tie_break": True}, "chronosim comes with it, so add --plugin tie_break"),
        ({"house.catch_up.card": 2}, 'house.catch_up: unknown option "card"; did you mean "cards"?'),
        ({"house.catch_up.cards": "two"}, 'cards cannot be "two": it should be a valid integer'),
        ({"house.catch_up.cards.3p": 2}, 'unknown key "house.catch_up.cards.3p"'),
        ({"house.catch_up": 2}, "house.catch_up must be true or false, not 2"),
        ({"house": True}, '"house" is a table'),
        ({"house.royal_levy.ecus": -1}, "ecus cannot be negative"),
    ],
)
def test_a_bad_key_is_named(overrides, message):
    with pytest.raises(InputError, match=re.escape(message)):
        catching_up(overrides)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "after_turn",
            "after_turns",
            'Tax.after_turns is no hook, and would never be called; did you mean "after_turn"?',
        ),
        ("after_turn", "at_round_end", "never be called; choose from before_turn, after_action"),
        ("after_turn", "_collect", "Tax has no hook"),
        ("ecus: int", "order: int", "Tax.order has the name of a hook"),
        ('"tax"', '"tax.high"', "becomes a key"),
    ],
)
def test_a_rule_that_would_do_nothing_is_refused(tmp_path, old, new, message):
    (tmp_path / "tax.py").write_text(TAX.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=re.escape(message)):
        load_study(plugins=tmp_path / "tax.py")


def test_rules_keep_the_plugin_that_they_were_loaded_with(tmp_path):
    for number in (1, 2):
        (tmp_path / f"tax{number}.py").write_text(TAX.format(number), encoding="utf-8")
    both = [load_rules(None, {"house.tax": True}, plugins=tmp_path / f"tax{number}.py") for number in (1, 2)]
    assert [rules.house_rules()[0].after_turn(None) for rules in both] == [1, 2]
    with pytest.raises(InputError, match='unknown house rule "tax"'):
        load_rules(None, {"house.tax": True})
    with pytest.raises(InputError, match='duplicate house rule name "tax"'):
        load_study(plugins=sorted(tmp_path.glob("*.py")))


def test_an_entry_point_is_found(tmp_path, monkeypatch):
    (tmp_path / "khronos_rules.py").write_text(TAX.replace('"tax"', '"toll"').format(3), encoding="utf-8")
    (info := tmp_path / "khronos_rules-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: khronos-rules\nVersion: 1.0\n", encoding="utf-8")
    (info / "entry_points.txt").write_text("[chronosim.house_rules]\ntoll = khronos_rules:Tax\n", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    assert study_from_flags(sets=["house.toll.ecus=4"]).rules.house_rules()[0].ecus == 4


def test_variants_that_differ_only_in_a_house_rule_are_played_apart():
    study = study_from_flags(plugins=["catch_up"], varies=["house.catch_up=false,true", "house.catch_up.cards=1,2"])
    groups = [
        [label.replace("house.catch_up", "") for label in labels] for _, labels in Plan.of(study).series[0].groups
    ]
    assert groups == [["baseline", "=false, .cards=1", "=false, .cards=2"], ["=true, .cards=1"], ["=true, .cards=2"]]


def test_a_stored_study_needs_its_plugin_only_to_play(tmp_path):
    (path := tmp_path / "tax.py").write_text(TAX.format(5), encoding="utf-8")
    study = study_from_flags(plugins=[path], varies=["house.tax.ecus=2"])
    data = json.loads(json.dumps(study.to_data()))
    assert Study.from_data(data).arms[1].rules.house_rules()[0].ecus == 2
    data["plugins"][0]["path"] = str(tmp_path / "gone.py")
    stored = Study.from_data(data)
    assert [arm.rules.at(3) for arm in stored.arms] == [arm.rules.at(3) for arm in study.arms]
    with pytest.raises(InputError, match=r"gone\.py"):
        stored.arms[1].rules.house_rules()


def test_rules_stored_by_the_first_release_are_those_with_every_option_off():
    stored = json.loads((Path(__file__).parents[1] / "runs/format-1/run.json").read_text(encoding="utf-8"))
    rules = from_data(stored["study"]["rules"])
    today = load_rules(None, stored["study"]["rules"])
    assert "market" not in stored["study"]["rules"]
    assert (rules, rules.at(2), rules.market, rules.house) == (today, today.at(2), False, {})


@pytest.mark.parametrize(
    "key", ["cost.travel", "surcharge.forest", "bonus.renovate", "cards_per_pawn", "terrain.bog.surcharge"]
)
def test_a_price_may_be_set_for_a_turn(key):
    start = {"terrain.bog.symbol": "b"}
    assert for_turn(load_rules(None, start).at(2), key, 3) == load_rules(None, start | {key: 3}).at(2)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("rounds", 3, '"rounds" cannot be set for a turn; only a cost'),
        ("surcharge.currency", "ecus", "cannot be set for a turn; only a cost"),
        ("cost.travle", 3, 'did you mean "cost.travel"?'),
        ("cost.travel", -1, "outside its limit of 0 to 999"),
        ("cost.travel", True, "must be a whole number"),
        ("surcharge.forest", [1], "must be a whole number"),
    ],
)
def test_anything_else_may_not(key, value, message):
    with pytest.raises(InputError, match=re.escape(message)):
        for_turn(Rules().at(2), key, value)
