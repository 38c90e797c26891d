"""The contract of a house rule."""

import warnings
from typing import Any

from chronosim.engine import Game, HouseRuleFailed
from chronosim.inputs import fold, name_of, plugin_of_this_process, wrong_type
from chronosim.rules import Draft, HouseRule, Rules
from chronosim.strategies import View
from chronosim.studies import strategy
from chronosim.testing.trials import OPTIONAL_TRIALS, TRIALS, breach

# A hand that is full already would refuse any rule that draws.
GAMES = [
    *((players, {}) for players in (3, 4, 5)),
    *(t for t in TRIALS + OPTIONAL_TRIALS if t[1].get("hand_size") != 8),
]


def check_house_rule(rule: type[HouseRule], /, **options: Any) -> None:
    """Play games under a house rule with these options, at every player count, on the published rules and on odd ones.

    Raises AssertionError, with the rules and the position, unless the rule

    - never raises an error or asks for the impossible,
    - does the same from the same seed, and
    - does the same in a copy of the game, as a player's sample is.

    It warns if the rule changed nothing in any game.
    """
    __tracebackhide__ = True  # pytest then shows the failure at the caller's line
    if not isinstance(rule, type) or not issubclass(rule, HouseRule):
        raise wrong_type("what check_house_rule takes first", "a subclass of chronosim.HouseRule", rule)
    name, plugins = fold(str(name_of(rule))), [plugin_of_this_process(rule)]
    effects = 0
    for seed, (players, overrides) in enumerate(GAMES):
        overrides = {**overrides, f"house.{name}": options or True}
        draft = Draft(plugins=plugins)
        draft.update(overrides)
        for spec in ("greedy", "random"):
            effects += _play(draft.finish(), players, seed, spec, overrides)
    if not effects:
        warnings.warn(f"the house rule {name} changed nothing in {2 * len(GAMES)} games", stacklevel=2)


def _play(rules: Rules, players: int, seed: int, spec: str, overrides: dict[str, Any]) -> int:
    """Play a game three times in step: itself, again from its seed, and in fresh copies. Count the rule's effects."""
    position: object = f"the start of a game of {players} players"
    try:
        game, again = Game(rules, players, seed), Game(rules, players, seed)
        seats = [(strategy(spec), View(game, seat, seed)) for seat in range(players)]
        copy = game
        while True:
            for other, how in ((again, "from the same seed"), (copy, "in a copy of the game")):
                if _outcome(game) != _outcome(other):
                    advice = "draw only from table.rng, and keep state on self"
                    raise breach(f"it did something else {how}; {advice}", overrides, position)
            if game.over:
                return len(game.effects())
            position = game.position()
            try:
                copy = game.copy()
            except Exception as error:
                raise breach(f"its instance cannot be copied: {error}", overrides, position) from error
            player, view = seats[game.actor]
            action = player.choose(view)
            for each in (game, again, copy):
                each.apply(action)
    except HouseRuleFailed as failure:
        raise breach(str(failure), overrides, position) from failure.__cause__


def _outcome(game: Game) -> object:
    return game.effects(), game.ecus, game.hands, game.winners
