"""`chronosim.load_study` and `chronosim.strategy`."""

import json
import pickle
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest

from chronosim import HouseRule, InputError, Strategy, load_rules, load_study, strategy
from chronosim.studies import Study, study_from_flags

WORD = "end"


class Idler(Strategy):
    name = "idler"
    times: int = 1

    def choose(self, view):
        return WORD * self.times


class Alms(HouseRule):
    name = "alms"

    def after_turn(self, table):
        return WORD


def test_keys_act_as_their_flags_do():
    keys = {"set": {"cost": {"travel": 2}}, "vary": {"surcharge.forest": np.arange(2), "cubes": range(8, 10)}}
    study = load_study("surcharges", players=(2, 3), games=np.int64(7), strategies="random", rules="rio-grande", **keys)
    flags = {"sets": ["cost.travel=2"], "varies": ["surcharge.forest=0,1", "cubes=8,9"], "strategies": ["random"]}
    typed = study_from_flags("surcharges", players="2,3", games=7, rules="rio-grande", **flags)
    assert study == typed
    assert shlex.split(study.command()) == shlex.split(typed.command())
    assert (study.rules.deck.civil, study.rules.readings.keep_cards) == (19, True)


def test_what_has_no_flag_is_stored_and_repeated_from_python():
    metric = {"name": "idle", "table": "turns", "count": "cards_played = 0"}
    study = load_study(headline=["idle"], metric=metric, confirm="Planner:nodes=9", confirm_games=50)
    stored = Study.from_data(json.loads(json.dumps(study.to_data())))
    assert (stored.headline, stored.metrics, stored.confirm) == (("idle",), (metric,), "planner:nodes=9")
    assert stored == study
    assert stored.command().startswith("chronosim.run_study(chronosim.load_study(None, headline=['idle'], ")


def test_confirmation_can_be_turned_off(tmp_path):
    (path := tmp_path / "study.toml").write_text('confirm = "master"', encoding="utf-8")
    assert load_study(path).confirm == "master"
    assert load_study(path, confirm=None).confirm is None


def test_rules_may_be_given_as_they_were_loaded():
    rules = load_rules(None, {"house.catch_up": True}, plugins="catch_up")
    study = load_study(rules=rules, vary={"house.catch_up.cards": [2]})
    assert (study.rules, study.arms[1].rules.house.catch_up.cards, len(study.plugins)) == (rules, 2, 1)


@pytest.mark.parametrize("keys", [{"strategies": [Idler, "random"], "plugins": Alms}, {"strategies": "idler"}])
def test_classes_of_this_program_reach_another_process(keys, tmp_path):
    study = load_study(set={"house.alms": True}, **keys)
    script = """
import pickle, sys
from chronosim.studies import registry_for
study = pickle.load(sys.stdin.buffer)
print(study.rules.house_rules()[0].after_turn(None))
print(registry_for(study.plugins).factory("idler:times=2")().choose(None))
"""
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(study), capture_output=True, cwd=tmp_path)
    assert done.stdout.split() == [b"end", b"endend"], done.stderr


def test_a_class_is_known_by_what_it_uses(monkeypatch):
    before = load_study(strategies=Idler).plugins
    assert load_study(strategies=Idler).plugins == before
    monkeypatch.setitem(globals(), "WORD", "travel might faith")
    assert load_study(strategies=Idler).plugins != before


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": 3}, 'unknown key "game"; did you mean "games"?'),
        ({"cubes": 3}, "it is a rule"),
        ({"games": 0}, "games must be at least 1"),
        ({"set": {"cube": 3}}, 'set: unknown key "cube"'),
        ({"vary": {"cubes": 3}}, "vary: cubes needs a list"),
        ({"confirm": "planer"}, 'confirm: unknown strategy "planer"; did you mean "planner"?'),
        ({"strategies": [Idler()]}, "strategies 1 must be text"),
        ({"strategies": ["greedy", "random"], "without": "reason"}, "without bars one seat"),
    ],
)
def test_a_bad_key_is_named(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_study(**keys)


def test_strategy_makes_a_new_player_by_name():
    assert strategy("thrifty:caution=3", plugins="thrifty").caution == 3
    assert strategy("greedy") is not strategy("greedy")
    with pytest.raises(InputError, match="unknown option"):
        strategy("planner:depth=3")
