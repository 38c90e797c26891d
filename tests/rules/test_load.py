import dataclasses
import json
import pickle
import re
import tomllib

import numpy as np
import pytest

from chronosim import InputError, Rules, load_rules
from chronosim.inputs.text import shipped_configs
from chronosim.rules import KINDS, HouseRules, list_keys
from chronosim.rules.data import describe_differences, from_data, to_data, to_toml
from chronosim.rules.keys import flatten, read_key
from chronosim.rules.model import RULES

ODD = {
    "map": ["..H", "f~m"],
    "start_ecus.4p.2": 9,
    "surcharge.mountain.5p": 7,
    "buildings.city.value": 20,
    "readings.power_by": "era",
    "readings.keep_cards": True,
}


def refusal(overrides, path=None):
    with pytest.raises(InputError) as caught:
        load_rules(path, overrides)
    return str(caught.value)


def test_the_published_file_names_every_key_and_changes_none():
    text = (shipped_configs() / "published.toml").read_text(encoding="utf-8")
    assert text == list_keys(HouseRules([])), "run: chronosim rules > configs/published.toml"
    assert set(flatten(tomllib.loads(text))) == set(RULES)
    assert load_rules("published") == load_rules() == Rules()


def test_setup_picks_out_one_player_count():
    setups = [load_rules().at(players) for players in (2, 3, 4, 5)]
    assert [(setup["surcharge.forest"], setup["surcharge.mountain"]) for setup in setups] == [
        (1, 2),
        (1, 2),
        (0, 1),
        (0, 0),
    ]
    assert setups[1]["start_ecus"] == (4, 4, 4)
    assert [setups[0][f"buildings.{kind}.value"] for kind in KINDS] == [1, 2, 4, 1, 3, 5, 1, 3, 5]
    assert [setups[0][f"buildings.{kind}.stock"] for kind in KINDS] == [20, 24, 9, 20, 20, 9, 20, 24, 9]
    assert [setup.surcharges for setup in setups] == [[1, 2], [1, 2], [0, 1], [0, 0]]


@pytest.mark.parametrize("key", [key for key in RULES if type(read_key(Rules(), key)) in (int, bool)])
def test_every_number_and_switch_reaches_the_setup(key):
    roomy = {f"buildings.{kind}.value": 6 for kind in ("keep", "monastery", "town")}
    roomy |= {f"buildings.{kind}.value": 9 for kind in ("castle", "abbey", "city")} | {"income_rounds": [7]}
    before = load_rules(None, roomy)
    old = read_key(before, key)
    new = not old if isinstance(old, bool) else old + 1
    after = load_rules(None, roomy | {key: new} | ({"income_rounds": [8]} if key == "rounds" else {}))
    assert read_key(after, key) == new
    assert after.at(3) != before.at(3)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"start_ecus": 6}, [(6, 6), (6, 6, 6), (6, 6, 6, 6)]),
        ({"start_ecus": [1, 2, 3, 4, 5, 6]}, [(1, 2), (1, 2, 3), (1, 2, 3, 4)]),
        ({"start_ecus": {"2p": [4, 6], "4P": 0}}, [(4, 6), (4, 4, 4), (0, 0, 0, 0)]),
        ({"start_ecus.4p.0": 9}, [(4, 4), (4, 4, 4), (9, 4, 4, 4)]),
        ({"start_ecus.2": 9}, [(4, 4), (4, 4, 9), (4, 4, 9, 4)]),
        ({"start_ecus.3p.1": 9, "start_ecus": 2}, [(2, 2), (2, 9, 2), (2, 2, 2, 2)]),
    ],
)
def test_start_ecus_in_every_form(overrides, expected):
    rules = load_rules(None, overrides)
    assert [rules.at(players)["start_ecus"] for players in (2, 3, 4)] == expected


def test_single_entries_are_set_and_read():
    rules = load_rules(None, {"surcharge.forest.3p": np.int64(5), "income_rounds.0": 2, "start_ecus.4p.1": 8})
    assert rules.surcharge.forest == (1, 5, 0, 0)
    assert rules.income_rounds == (2, 7)
    assert read_key(rules, "Surcharge.Forest.3P") == 5
    assert read_key(rules, "start_ecus.4p") == [4, 8, 4, 4]
    assert read_key(rules, "start_ecus.4p.1") == 8


def test_keys_and_words_are_read_in_any_case():
    rules = load_rules(None, {"READINGS": {"Bonus_By": "Color"}, "Hand-Size": 5, "Map": "LAKES"})
    assert (rules.readings.bonus_by, rules.hand_size, rules.map.name) == ("colour", 5, "lakes")


@pytest.mark.parametrize(
    ("key", "least", "most"),
    [
        ("hand_size", 1, 8),
        ("cards_per_pawn", 1, 8),
        ("cubes", 0, 99),
        ("deck.civil", 0, 99),
        ("buildings.town.stock", 0, 60),
        ("cost.travel", 0, 999),
        ("bonus.faith", 0, 999),
        ("start_ecus", 0, 999),
        ("surcharge.forest", 0, 99),
        ("renovation.large", 1, 99),
    ],
)
def test_limits_are_inclusive_and_refused_by_name(key, least, most):
    for value in (least, most):
        load_rules(None, {key: value})
    for value in (least - 1, most + 1):
        assert refusal({key: value}) == f"{key} is {value}, outside its limit of {least} to {most}"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"surcharge.forrest": 1}, 'unknown key "surcharge.forrest"; did you mean "surcharge.forest"?'),
        ({"forest": 1}, 'did you mean "surcharge.forest"?'),
        ({"surcharge.forest.3": 1}, 'did you mean "surcharge.forest.3p"?'),
        ({"start_ecus.2p.2": 1}, 'unknown key "start_ecus.2p.2"'),
        ({"deck": 3}, '"deck" is a table; name a key in it, such as "deck.military"'),
        ({"cost.travel.3p": 1}, 'unknown key "cost.travel.3p"; did you mean "cost.travel"?'),
        ({"bonus.reason": 1}, 'unknown key "bonus.reason"; choose from bonus.might, bonus.faith'),
        ({"dek": {}}, 'unknown key "dek"'),
        ({"games": 3}, "belongs at the top of a study"),
        ({"cubes": 1, "Cubes": 2}, '"cubes" is given twice'),
        ({"rounds": 51}, "rounds is 51, outside its limit of 1 to 50"),
        ({"rounds": 5}, "income_rounds [4, 7] goes past the last round, since rounds is 5"),
        ({"income_rounds": [7, 7]}, "each round once"),
        ({"income_rounds": [7, "x"]}, "income_rounds must be a whole number"),
        ({"income_rounds.2": 5}, "has no entry 2"),
        ({"buildings.city.value": 21}, "buildings.city.value is 21, outside its limit of 1 to 20"),
        ({"buildings.keep.value": 4}, "values must rise with size, but buildings.watchtower.value is 1"),
        ({"cubes": True}, "cubes must be a whole number from 0 to 99, not true"),
        ({"cubes": 2.5}, "not 2.5"),
        ({"cubes": float("nan")}, "not nan"),
        ({"cubes": "7"}, "leave out the quotes"),
        ({"surcharge.forest": [1, 2]}, "one number, or four for 2, 3, 4 and 5 players, not [1, 2]"),
        ({"start_ecus": [4, 4, 4, 4, -1]}, "outside its limit"),
        ({"start_ecus": []}, "not an empty list"),
        ({"readings.bonus_by": "colur"}, 'did you mean "colour"?'),
        ({"readings.keep_cards": 1}, "must be true or false, not 1"),
        ({"map": "vally"}, 'there is no map "vally"; did you mean "valley"?'),
        ({"map": 3}, "map must be"),
    ],
)
def test_a_bad_override_is_named(overrides, message):
    assert message in refusal(overrides)


def test_every_unknown_key_of_a_file_is_listed_with_the_file(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text("round = 7\n[surcharge]\nforrest = 0\n", encoding="utf-8")
    assert refusal(None, path).split("\n") == [
        f'{path}: unknown key "round"; did you mean "rounds"?',
        f'{path}: unknown key "surcharge.forrest"; did you mean "surcharge.forest"?',
    ]


def test_overrides_apply_after_the_file_and_may_complete_it(tmp_path):
    (tmp_path / "small.txt").write_text("..\nfH\n", encoding="utf-8")
    (tmp_path / "house.toml").write_text('map = "small.txt"\nrounds = 5\ncubes = 3\n', encoding="utf-8")
    rules = load_rules(tmp_path / "house.toml", {"income_rounds": [5, 2], "cubes": 4})
    assert (rules.map.rows, rules.rounds, rules.income_rounds, rules.cubes) == (("..", "fH"), 5, (2, 5), 4)


@pytest.mark.parametrize(
    ("overrides", "players", "message"),
    [
        ({}, 6, "players must be from 2 to 5"),
        ({}, "3", "players must be from 2 to 5"),
        ({"deck": {"military": 0, "religious": 0}}, 3, "a deck of 11 cards is too small to deal 3 players"),
        ({"market": True, "deck": {"military": 1, "religious": 1}}, 3, "cannot lay one card of each colour"),
        ({"start_ecus": [4, 6]}, 3, "start_ecus [4, 6] has too few seats for 3 players"),
    ],
)
def test_rules_may_suit_only_some_player_counts(overrides, players, message):
    rules = load_rules(None, overrides)
    assert rules.at(2).players == 2
    with pytest.raises(InputError, match=re.escape(message)):
        rules.at(players)


def test_a_last_round_without_income_gets_a_warning():
    with pytest.warns(UserWarning, match="the last round, 9, has no income"):
        assert load_rules(None, {"rounds": 9}).rounds == 9


def test_no_rules_exist_outside_the_limits():
    with pytest.raises(InputError, match="cubes is 1000"):
        dataclasses.replace(Rules(), cubes=1000)
    with pytest.raises(InputError, match="a map is a rectangle"):
        dataclasses.replace(Rules().map, rows=("..", "."))
    with pytest.raises(dataclasses.FrozenInstanceError):
        Rules().cubes = 1000
    with pytest.raises(TypeError, match="read-only"):
        Rules().house["tax"] = {}
    assert json.loads(json.dumps(dataclasses.asdict(Rules())))["cost"]["travel"] == 1


@pytest.mark.parametrize("overrides", [{}, ODD, {"start_ecus": [4, 6], "map": "lakes"}, {"start_ecus": 7}])
def test_rules_survive_pickle_json_and_toml(overrides, tmp_path):
    rules = load_rules(None, overrides)
    (tmp_path / "again.toml").write_text(to_toml(rules), encoding="utf-8")
    copies = pickle.loads(pickle.dumps(rules)), from_data(json.loads(json.dumps(to_data(rules))))
    assert {rules, load_rules(tmp_path / "again.toml"), *copies} == {rules}
    assert [copy.map.name for copy in copies] == [rules.map.name] * 2


def test_differences_read_as_a_rules_file():
    changed = load_rules(None, {"map": "lakes", "start_ecus": [4, 5, 6, 7, 8], "surcharge.forest": 0})
    assert describe_differences(Rules(), changed) == [
        'map = "lakes" (was "valley")',
        "start_ecus = [4, 5, 6, 7, 8] (was 4)",
        "surcharge.forest = [0, 0, 0, 0] (was [1, 1, 0, 0])",
    ]
