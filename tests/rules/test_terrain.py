import json

import pytest

from chronosim import InputError, Rules, load_rules, load_study
from chronosim.engine import VERBS
from chronosim.rules import (
    KINDS,
    describe_differences,
    differences,
    draw_map,
    from_data,
    read_key,
    to_data,
    to_toml,
    with_overrides,
)
from chronosim.rules.terrain import TAKEN
from chronosim.runs.store.tables import COLUMNS
from chronosim.studies import Study

SWAMP = {"terrain.swamp": {"symbol": "S", "surcharge": [2, 2, 1, 1], "only": ["Town", "hamlet"]}, "map": ["s.", "fS"]}


def test_a_terrain_reaches_the_map_and_the_setup():
    rules = load_rules(None, SWAMP | {"terrain.ash.symbol": "a", "terrain.swamp.surcharge.5p": 7})
    assert (rules.map.rows, rules.terrain.swamp.surcharge) == (("s.", "fs"), (2, 2, 1, 7))
    setup = rules.at(4)
    assert (list(setup.symbols.items()), setup.surcharges[2:]) == ([("ash", "a"), ("swamp", "s")], [0, 1])
    assert (setup["terrain.ash.only"], setup["terrain.swamp.only"]) == (KINDS, ("hamlet", "town"))
    assert read_key(rules, "terrain.swamp.surcharge.2p") == 2
    assert "s further terrain: 2" in draw_map(rules.map)


@pytest.mark.parametrize("text", ["ab.\n.ab\n", "a,b,\n,a,b\n", "  a b c\n1 a b .\n2 . a b\n", "abc\nab.\n.ab\n"])
def test_symbols_are_told_from_column_letters(text):
    rules = load_rules(None, {"terrain": {"ash": {"symbol": "a"}, "bog": {"symbol": "b"}}, "map": text.split("\n")})
    assert rules.map.rows == ("ab.", ".ab")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"surcharge.swamp": 1}, 'unknown key "surcharge.swamp"; a further terrain has a table of its own'),
        ({"surcharge.desert": 1}, 'unknown key "surcharge.desert"; a further terrain'),
        ({"terrain.swamp.surchage": 1}, 'did you mean "terrain.swamp.surcharge"?'),
        ({"terrain.swamp.cost": 1}, "choose from terrain.swamp.symbol, terrain.swamp.surcharge, terrain.swamp.only"),
        ({"terrain.swamp.surcharge": 1}, 'unknown terrain "swamp"; to add it, set terrain.swamp.symbol'),
        (SWAMP | {"terrain.swamps.surcharge": 1}, 'unknown terrain "swamps"; did you mean "swamp"?'),
        ({"terrain.swamp": 3}, "takes a table"),
        ({"terrain.swamp.symbol": "f"}, "must be a letter that the map format does not use"),
        ({"terrain.swamp.symbol": "sw"}, "must be a letter"),
        ({"terrain.swamp": {"symbol": "s", "only": ["twon"]}}, 'did you mean "town"?'),
        ({"terrain.swamp": {"symbol": "s", "surcharge": 100}}, "outside its limit of 0 to 99"),
        (SWAMP | {"terrain.sand.symbol": "s"}, 'sand and swamp both have the symbol "s"'),
        ({f"terrain.t{letter}.symbol": letter for letter in "abcde"}, "over the limit of 4"),
        ({"terrain.forest.surcharge": 1}, "whose key is surcharge.forest"),
        ({"terrain.bonus.symbol": "b"}, 'cannot be named "bonus"'),
        ({"terrain.a;b.symbol": "b"}, "a terrain's name is"),
        ({"map": ["s."]}, "A further terrain needs terrain.NAME.symbol"),
        ({"map": {"name": "stored", "rows": ["s."]}}, 'unknown symbol "s"'),
    ],
)
def test_a_bad_terrain_is_named(overrides, message):
    with pytest.raises(InputError) as caught:
        load_rules(None, overrides)
    assert message in str(caught.value)


def test_no_terrain_takes_the_name_of_a_column_or_a_verb():
    assert {*COLUMNS["actions"], *VERBS} <= TAKEN


def test_a_terrain_cannot_leave_while_the_map_has_it():
    with pytest.raises(InputError, match='has cells "s"'):
        with_overrides(load_rules(None, SWAMP), {"terrain.swamp": False})


def test_terrains_are_stored_and_their_differences_go_both_ways(tmp_path):
    rules = load_rules(None, SWAMP)
    (tmp_path / "again.toml").write_text(to_toml(rules), encoding="utf-8")
    assert from_data(json.loads(json.dumps(to_data(rules)))) == load_rules(tmp_path / "again.toml") == rules
    for old, new in ((Rules(), rules), (rules, Rules())):
        assert with_overrides(old, {key: now for key, (_, now) in differences(old, new).items()}) == new
    assert 'terrain.swamp.symbol = "s" (new)' in describe_differences(Rules(), rules)


@pytest.mark.parametrize("keys", [{"maps": ["valley", ["s."]]}, {"vary": {"map": ["valley", ["s."]]}}])
def test_a_studys_maps_may_have_its_terrains(keys):
    study = load_study(set={"terrain.swamp.symbol": "s"}, **keys)
    stored = Study.from_data(json.loads(json.dumps(study.to_data())))
    assert study.arms[-1].rules.map.rows == stored.arms[-1].rules.map.rows == ("s.",)
