"""The compiled core doesn't check for None, so every public function must, or the interpreter would crash."""

import pytest

import chronosim
from chronosim import Action, Game, View, load_rules
from chronosim.engine import Log
from chronosim.env import Policy, env
from chronosim.testing import check_house_rule, check_strategy

RULES = load_rules()
GAME = Game(RULES, 2, 1)
VIEW = View(GAME, 0, 1)
ENV = env()
ENV.reset(seed=1)

# Each function with arguments that it accepts. One given as None may be None.
CALLS = [
    (Game, RULES, 2, 1),
    (Game.from_position, RULES, GAME.position(), 1),
    (Game.from_record, GAME.record(), []),
    *((method, "end") for method in (Action, GAME.apply, GAME.price)),
    *((method, "might") for method in (GAME.income, GAME.domains, VIEW.income, VIEW.domains)),
    (GAME.write_to, Log()),
    (GAME.hold, 0, "MM"),
    (GAME.legal_actions().__getitem__, 0),
    (View, GAME, 0, 1),
    *((method, GAME) for method in (Game.copy, Game.legal_actions, Game.position, Game.steps)),
    *((method, VIEW) for method in (View.sample, View.look_ahead, View.legal_actions, Policy().choose)),
    (load_rules, None, None, []),
    (RULES.at, 2),
    (chronosim.strategy, "greedy"),
    (chronosim.load_study, None),
    (chronosim.run_study, None),
    (chronosim.open_run, "runs/001"),
    (check_strategy, Policy),
    (check_house_rule, chronosim.HouseRule),
    (env, 2, None, None),
    (ENV.step, 0),
    (ENV.observe, "player_0"),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__qualname__)
def test_a_wrong_type_is_a_type_error(call):
    function, *good = call
    for place, argument in enumerate(good):
        for wrong in [1.5, object()] if argument is None else [1.5, object(), None]:
            with pytest.raises(TypeError):
                function(*good[:place], wrong, *good[place + 1 :])
