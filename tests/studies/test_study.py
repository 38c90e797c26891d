import json
import pickle
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from chronosim import InputError, load_rules, load_study
from chronosim.cli.options import study_options
from chronosim.inputs.text import shipped_configs
from chronosim.studies.load import study_from_flags
from chronosim.studies.study import Study

FULL = """
Players = "2-3"
games = 50
seed = 7
strategies = "Random"
rules = "house.toml"
plugins = ["thrifty"]

[set]
cost.travel = 2

[VARY]
surcharge.forest = [0, [2, 2, 1, 1]]
"readings.bonus_by" = ["Color"]

[[variant]]
Name = "late seats paid"
set = { start_ecus = [4, 5, 6], map = "small.txt" }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my studies").mkdir()
    Path("my studies/house.toml").write_text("cubes = 9\n[cost]\ntravel = 5\nexchange = 5\n", encoding="utf-8")
    Path("my studies/small.txt").write_text("..\n.H\n", encoding="utf-8")


def study_of(text, **flags):
    Path("my studies/first.toml").write_text(text, encoding="utf-8")
    return study_from_flags("my studies/first.toml", **flags)


def test_the_default_study():
    study = study_from_flags()
    assert (study.players, study.games, study.seed) == ((2, 3, 4, 5), 200, 1)
    assert [(arm.label, arm.rules, arm.strategies) for arm in study.arms] == [("baseline", load_rules(), ("greedy",))]


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in shipped_configs().glob("*.toml")} - {"published", "rio-grande"})
)
def test_every_shipped_study_loads_by_name(name):
    assert (
        study_from_flags(name) == study_from_flags(f"{name.upper()}.toml") == study_from_flags(f"configs/{name}.toml")
    )
    assert study_from_flags(name).warnings() == []


def test_the_surcharge_study():
    study = study_from_flags("surcharges")
    assert study.varied == {"surcharge.forest": [0, 1, 2], "surcharge.mountain": [0, 1, 2]}
    assert len(study.arms) == 10
    assert study.arms[6].label == "surcharge.forest=1, surcharge.mountain=2"
    assert (study.arms[6].rules.at(5)["surcharge.forest"], study.arms[6].rules.at(5)["surcharge.mountain"]) == (1, 2)


def test_a_study_file():
    study = study_of(FULL)
    assert (study.name, study.players, study.games, study.seed) == ("first", (2, 3), 50, 7)
    assert [arm.label for arm in study.arms] == [
        "baseline",
        "surcharge.forest=0, readings.bonus_by=colour",
        "surcharge.forest=[2, 2, 1, 1], readings.bonus_by=colour",
        "late seats paid",
    ]
    assert {(arm.baseline, arm.strategies) for arm in study.arms} == {("baseline", ("random",))}
    house = {"cubes": 9, "cost.exchange": 5, "cost.travel": 2}
    assert study.rules == load_rules(None, house)
    assert study.arms[3].rules == load_rules(None, house | {"start_ecus": [4, 5, 6], "map": ["..", ".H"]})


def test_flags_override_the_file():
    study = study_of(
        FULL,
        players="2",
        games=3,
        seed=0,
        strategies=["THRIFTY: Caution = 2", "random"],
        rules="published",
        sets=["cost.travel=3", "Map=lakes"],
        varies=["surcharge.forest=4", "readings.keep_cards=True,false"],
    )
    assert (study.players, study.games, study.seed) == ((2,), 3, 0)
    assert study.rules == load_rules(None, {"cost.travel": 3, "map": "lakes"})
    assert study.arms[1].strategies == ("thrifty:caution=2", "random")
    assert study.arms[1].label == "surcharge.forest=4, readings.bonus_by=colour, readings.keep_cards=true"


@pytest.mark.parametrize(
    ("text", "counts"),
    [("2-5", (2, 3, 4, 5)), ("5,2", (2, 5)), ("2, 4 - 5", (2, 4, 5)), ("[3,3]", (3,)), ("2..3", (2, 3))],
)
def test_player_counts(text, counts):
    assert study_from_flags(players=text).players == counts


def test_maps_and_tables_repeat_every_variant():
    text = 'maps = ["lakes", "small.txt"]\ntables = [["random"], ["greedy", "random"]]\n[vary]\ncubes = [1]'
    study = study_of(text)
    labels = ["lakes, random", "lakes, greedy vs random", "small, random", "small, greedy vs random"]
    assert [setting.label for setting in study.settings] == labels
    assert [arm.label for arm in study.arms] == [f"{name} @ {at}" for at in labels for name in ("baseline", "cubes=1")]
    last = study.arms[-1]
    assert (last.baseline, last.strategies) == ("baseline @ small, greedy vs random", ("greedy", "random"))
    assert last.rules == load_rules(None, {"cubes": 1, "map": ["..", ".H"]})
    narrowed = study_of(text, strategies=["random"], sets=["map=highlands"])
    assert [(arm.label, arm.rules.map.name) for arm in narrowed.arms] == [
        ("baseline", "highlands"),
        ("cubes=1", "highlands"),
    ]


def test_maps_of_one_name_are_told_apart():
    study = study_of('[vary]\nmap = [[".."], ["ff"]]')
    assert [(arm.label, arm.rules.map.rows) for arm in study.arms[1:]] == [
        ("map=custom 1", ("..",)),
        ("map=custom 2", ("ff",)),
    ]


@pytest.mark.parametrize(
    "text", [FULL, 'maps = ["lakes", "small.txt"]\n[[target]]\nmetric = "ecus"\n[tune]\ngames = 5']
)
def test_a_study_needs_none_of_its_files_once_read(text, tmp_path):
    study = study_of(text)
    Path("my studies").rename("elsewhere")
    for copy in Study.from_data(json.loads(json.dumps(study.to_data()))), pickle.loads(pickle.dumps(study)):
        assert (copy, copy.arms, copy.command()) == (study, study.arms, study.command())


def test_the_command_repeats_the_study():
    study = study_of(FULL, games=9, sets=["income_rounds=[3, 7]"], varies=["cubes=1,2"], strategies=["thrifty"])
    repeated = []
    command = click.command()(study_options(lambda study, given: repeated.append(study)))
    assert CliRunner().invoke(command, shlex.split(study.command())[2:]).exit_code == 0
    assert repeated == [study]


def test_a_last_round_without_income_is_warned_of_once():
    study = study_from_flags(varies=["rounds=7,8", "cubes=1,2"])
    assert study.warnings() == [
        'variant "rounds=8, cubes=1": the last round, 8, has no income: income_rounds is [4, 7]'
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gmaes = 5", 'unknown key "gmaes"; did you mean "games"?'),
        ("strategy = 'random'", 'did you mean "strategies"?'),
        ("games = 5\nGames = 6", '"games" is given twice'),
        ("rounds = 5", "it is a rule, so put it under [set]"),
        ("games = 0", "games must be at least 1, not 0"),
        ("games = '9'", 'games must be a whole number, not "9"'),
        ("games = nan", "games must be a whole number, not nan"),
        ("seed = -1", "seed must be at least 0"),
        ("players = [2, 6]", "players must be counts from 2 to 5"),
        ("players = '5-2'", "players must be counts from 2 to 5"),
        ("strategies = []", "strategies cannot be empty"),
        ("strategies = ['gredy']", 'unknown strategy "gredy"; did you mean "greedy"?'),
        ("strategies = ['random']\ntables = [['random']]", "not both"),
        ("tables = [['random'], ['Random']]", 'tables lists ["random"] twice'),
        (
            "rules = 'huose.toml'",
            'rules: there is no rules file "huose.toml" in my studies; did you mean "house.toml"?',
        ),
        ("plugins = ['mine.py']", 'plugins: there is no plugin file "mine.py"'),
        ("[set]\ncubs = 1", 'set: unknown key "cubs"; did you mean "cubes"?'),
        ("[vary]\ncubes = [1]\ngames = 5", 'vary: unknown key "games": it belongs at the top of a study'),
        ("[vary]\ncubes = 3", "vary: cubes needs a list of values"),
        ("[vary]\ncubes = [1, 1]", "cubes lists 1 twice"),
        ("[vary]\ncubes = [1, 100]", 'variant "cubes=100": cubes is 100, outside its limit of 0 to 99'),
        ("[vary]\nhand_size = [4, 8]", 'variant "hand_size=8": a deck of 33 cards is too small to deal 5 players'),
        ("[[variant]]\nset = {cubes = 1}", "variant 1: name is missing"),
        ("[[variant]]\nname = 'a'\ncubes = 1", 'variant 1: unknown key "cubes"'),
        ("[[variant]]\nname = ' '", "must be one line of text"),
        ("[[variant]]\nname = 'Baseline'", 'with its baseline, the study lists "baseline" twice'),
        ("[[variant]]\nname = 'a'\n[[variant]]\nname = 'a'", 'lists "a" twice'),
        ("maps = ['lakes', 'Lakes']", "listed twice"),
        ("maps = ['lakes', 'valley']\n[vary]\nmap = ['highlands']", "map cannot also be set or varied"),
        ("games = '500'", "leave out the quotes"),
        ("[check]\ntolerance = nan", "cannot hold a date, nan or inf"),
        pytest.param(
            "[vary]\n" + "".join(f"bonus.{key} = {list(range(999))}\n" for key in ("might", "faith", "civil")),
            "more variants than the limit of 10,000",
            id="too many variants",
        ),
    ],
)
def test_a_bad_study_names_the_file_and_key(text, message):
    with pytest.raises(InputError) as caught:
        study_of(text)
    assert str(caught.value).startswith(f"{Path('my studies/first.toml')}: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"source": "surcharge"}, 'there is no study "surcharge"; did you mean "surcharges"?'),
        ({"players": "1"}, "players must be counts from 2 to 5"),
        ({"games": 0}, "games must be at least 1"),
        ({"sets": ["cubes"]}, "--set cubes: write KEY=VALUE"),
        ({"sets": ["cubes=many"]}, '--set: cubes must be a whole number from 0 to 99, not "many"'),
        ({"sets": ["start_ecus=4,5"]}, "--set start_ecus=4,5: write a list in brackets, as start_ecus=[4,5]"),
        ({"source": "rio-grande"}, "rio-grande is a rules file"),
        ({"sets": ["start_ecus=[4,"]}, "--set start_ecus=[4,: the brackets"),
        ({"sets": ["rounds=3"]}, "--set: income_rounds [4, 7] goes past the last round"),
        ({"varies": ["cubs=1,2"]}, '--vary cubs=1,2: unknown key "cubs"; did you mean "cubes"?'),
        ({"varies": ["cubes=1", "cubes=2"]}, "--vary cubes=2: cubes is varied twice"),
        (
            {"strategies": ["greedy,random"]},
            'unknown strategy "greedy,random"; give each strategy on its own',
        ),
    ],
)
def test_a_bad_flag_is_named(flags, message):
    with pytest.raises(InputError) as caught:
        study_from_flags(**flags)
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize(("block", "arms"), [(0, 8), (1, 12)])
def test_the_manuals_studies_load(block, arms):
    assert len(study_of(toml_blocks()[block]).arms) == arms


def toml_blocks():
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
    return re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)


def test_master_at_its_least_effort_plays_unless_a_study_names_its_players(default_player):
    assert load_study().tables == study_from_flags().tables == [("master:effort=1",)]
    assert load_study(tables=[["greedy"]]).tables == [("greedy",)]
