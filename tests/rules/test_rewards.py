"""Rewards as keys of the rules. The literal model in tests/engine checks what they pay."""

import json
import re

import pytest

from chronosim import Game, InputError, View, load_rules, load_study
from chronosim.bots.players import Random
from chronosim.engine import Log, narrate
from chronosim.rules import differences, from_data, read_key, to_data, to_toml, with_overrides
from chronosim.strategies import play

BOUNTY = {"reward.bounty": {"for": "demolish", "ecus": 3, "era": "Might", "terrain": ["Forest", "plain"]}}


def test_a_reward_survives_every_form_of_the_rules(tmp_path):
    rules, path = load_rules(None, BOUNTY | {"reward.idle": {"for": "join", "ecus": 0}}), tmp_path / "rules.toml"
    path.write_text(to_toml(rules), encoding="utf-8")
    assert load_rules(path) == from_data(json.loads(json.dumps(to_data(rules)))) == rules
    assert Game.from_record(Game(rules, 2).record()).rules == rules
    assert read_key(rules, "reward.bounty.era") == ["might"]
    assert rules.reward.bounty.sentence == "Each demolition (on Might, covering forest or plain) earns 3 écus."
    undoing = {key: new for key, (_, new) in differences(rules, load_rules()).items()}
    assert (
        with_overrides(rules, undoing)
        == with_overrides(rules, {"reward.bounty": False, "reward.idle.for": False})
        == load_rules()
    )


def test_its_ecus_can_be_varied_from_a_baseline_that_pays_nothing():
    study = load_study(None, set={"reward.bounty.for": "demolish"}, vary={"reward.bounty.ecus": [3, -3]})
    assert [variant.rules.reward.bounty.ecus for variant in study.variants] == [0, 3, -3]
    with pytest.raises(InputError, match=r"reward\.bounty\.ecus is missing"):
        load_study(None, set={"reward.bounty.for": "demolish"})


@pytest.mark.parametrize(
    ("reward", "message"),
    [
        ({"for": "demolsh"}, 'did you mean "demolish"?'),
        ({}, 'the reward "r" does not say what it is for'),
        ({"for": "build", "ecu": 1}, 'did you mean "reward.r.ecus"?'),
        ({"for": "build", "ecus": 1000}, "outside its limit of -999 to 999"),
        ({"for": "build", "terrain": "forrest"}, 'unknown terrain "forrest"; did you mean "forest"?'),
        ({"for": "exchange", "era": "might"}, 'reward.r.era cannot narrow a reward for "exchange"'),
        ({"for": "travel", "terrain": "forest"}, 'reward.r.terrain cannot narrow a reward for "travel"'),
        ({"for": "build", "era": ["might", "reason"]}, 'reward.r.era cannot be "reason"'),
        ({"for": "demolish", "kind": "castle"}, "never be paid; choose from watchtower, chapel, hamlet"),
        ({"for": "upgrade", "kind": "chapel"}, 'reward.r.kind cannot be "chapel"'),
        ({"for": "building", "kind": "town"}, 'reward.r.kind cannot be "town"'),
        ({"for": "cube", "era": "faith"}, "choose from reason"),
        ({"for": "build", "kind": "keep", "terrain": "river"}, "only a town or a city may cover river"),
    ],
)
def test_a_reward_that_makes_no_sense_is_refused(reward, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_rules(None, {"reward.r": {"ecus": 1, **reward}})


def test_there_are_at_most_eight():
    with pytest.raises(InputError, match="9 rewards, over the limit of 8"):
        load_rules(None, {f"reward.r{number}": {"for": "build", "ecus": 1} for number in range(9)})


MIXED = {
    "rounds": 3,
    "income_rounds": [3],
    "reward.toll": {"for": "travel", "era": "faith", "ecus": -2},
    "reward.woods": {"for": "build", "terrain": "forest", "ecus": 3},
    "reward.estates": {"for": "building", "terrain": "plain", "ecus": 2},
}


@pytest.mark.parametrize("seed", range(3))
def test_the_log_the_story_and_the_look_ahead_tell_what_rewards_paid(seed):
    rules, log = load_rules(None, MIXED), Log()
    played = play(rules, [Random(), Random()], seed, log)
    game, told = Game(rules, 2, seed), [0, 0]
    for step in played.steps():
        before, ahead = game.ecus[step.seat], View(game, step.seat, 0).look_ahead()
        foreseen = ahead.ecus[game.legal_actions().index(step.action)]
        for event in narrate(game, step.action):
            if gift := re.fullmatch(r"The reward \w+ gives seat (\d) (\d+) écus?\.", event.text):
                told[int(gift[1])] += int(gift[2])
            elif fine := re.fullmatch(r"The fine toll takes (\d+) écus? from seat (\d)\.", event.text):
                told[int(fine[2])] -= int(fine[1])
        assert game.ecus[step.seat] - before == foreseen
    results, turns = log.columns("results"), log.columns("turns")
    assert results["reward_ecus"].tolist() == told != [0, 0]
    for seat in range(2):
        own = {name: column[turns["seat"] == seat] for name, column in turns.items()}
        assert own["reward_ecus"].sum() == told[seat]
        assert (
            own["ecus"][-1] == game.ecus[seat] == 4 + (own["income"] + own["bonus"] - own["spent"]).sum() + told[seat]
        )
