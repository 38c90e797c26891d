"""Worked examples, and whole turns recorded from a separate, literal implementation. Both are model-written."""

import json
import re
import zlib
from collections import Counter
from pathlib import Path

import pytest

from chronosim import Game, IllegalAction, load_rules

CASES = Path(__file__).parent / "cases"
SCENARIOS = json.loads((CASES / "scenarios.json").read_text(encoding="utf-8"))
TURNS = [json.loads(line) for line in (CASES / "turns.jsonl").read_text(encoding="utf-8").splitlines()]


def start(case):
    return Game.from_position(load_rules(None, case["rules"]), case["position"])


@pytest.mark.parametrize("case", SCENARIOS, ids=lambda case: case["name"])
def test_scenario(case):
    game = start(case)
    for action in case["actions"]:
        assert action in game.legal_actions()
        game.apply(action)
    for action in case["then_illegal"]:
        assert action not in game.legal_actions()
        with pytest.raises(IllegalAction, match=re.escape("(rule")):
            game.apply(action)
    assert game.ecus[0] == case["ecus_after"]
    assert game.position()["buildings"] == case["buildings_after"]


@pytest.mark.parametrize("number", range(len(TURNS)))
def test_recorded_turn(number):
    case = TURNS[number]
    game = start(case)
    assert game.position() == case["position"]
    for step in case["steps"]:
        spellings = sorted(map(str, game.legal_actions()))
        assert game.actor == step["actor"]
        assert Counter(text.split()[0] for text in spellings) == step["legal"]
        assert zlib.crc32("\n".join(spellings).encode()) == step["crc32"]
        if step is case["steps"][-1]:
            assert game.position() == case["before_end"]
        game.apply(step["action"])
    assert game.ecus == case["ecus_after"]
